use super::RADIX;

/// How a kernel's workgroups are built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub threads: u32,
    /// Items a thread.
    pub items: u32,
    /// Threads a team: see `workgroup/team.wgsl`.
    pub lanes: u32,
}

impl Shape {
    /// The words that a kernel's few scalar workgroup variables take, with their padding.
    pub const SMALL_VARIABLES: u32 = 8;

    /// Those that `workgroup/counting.wgsl` adds.
    pub const COUNTING_VARIABLES: u32 = 16;

    pub fn tile(self) -> u32 {
        self.threads * self.items
    }

    pub fn teams(self) -> u32 {
        self.threads / self.lanes
    }

    /// The words of a tile with one of padding in every 32.
    pub fn padded_tile(self) -> u32 {
        self.tile() + self.tile() / 32
    }

    /// The items that one round of the ranking's loop takes.
    pub fn ranking_batch(self) -> u32 {
        if self.items >= 8 && self.items.is_multiple_of(2) { self.items / 2 } else { self.items }
    }

    /// The words that hold first each team's counters, and then the tile.
    pub fn ranking_stage_words(self) -> u32 {
        self.tile().max(self.teams() * RADIX + self.lanes)
    }

    /// The words that hold a bin for each slot, or what ranking needs.
    pub fn counting_stage_words(self) -> u32 {
        self.padded_tile().max(self.ranking_stage_words())
    }

    /// The workgroup words of `workgroup/scan.wgsl`.
    pub fn scan_words(self) -> u32 {
        (self.threads + self.teams()).next_multiple_of(4)
    }
}
