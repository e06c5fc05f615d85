use crate::kernels::wgsl::RADIX;

/// The bitonic merges need room for more than their near bits and one thread's items.
pub(super) const SMALLEST_TILE: u32 = 256;
/// The counting sort has 14 bits for a tile's length.
pub(super) const COUNTING_LIMIT: u32 = 1 << 14;
pub(super) const LARGEST_TILE: u32 = COUNTING_LIMIT / 2;

/// The words of the variables beside `exchange`, in a kernel with a local sort.
pub(super) const SMALL_VARIABLES: u32 = 20;

/// How a kernel's workgroups are built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub threads: u32,
    /// Items a thread.
    pub items: u32,
    /// Threads a logical warp: see `workgroup/warp.wgsl`.
    pub lanes: u32,
}

impl Shape {
    pub const ONE_THREAD: Self = Self { threads: 1, items: 1, lanes: 1 };

    pub fn tile(self) -> u32 {
        self.threads * self.items
    }

    pub fn warps(self) -> u32 {
        self.threads / self.lanes
    }

    /// The items that one round of the ranking's loop takes.
    pub fn ranking_batch(self) -> u32 {
        if self.items >= 8 && self.items.is_multiple_of(2) { self.items / 2 } else { self.items }
    }

    /// The workgroup words of `workgroup/rank.wgsl`, with an exchange of at least `slots`.
    pub(super) fn ranking_words(self, slots: u32) -> u32 {
        let exchange = slots.max(self.warps() * RADIX + self.lanes);
        exchange.next_multiple_of(4) + (self.threads + self.warps()).next_multiple_of(4)
    }

    /// Those of `workgroup/any_scan.wgsl`.
    pub(super) fn scan_words(self) -> u32 {
        self.threads + self.warps()
    }

    /// Those of `workgroup/local_sort.wgsl`, for items of up to three words.
    pub(super) fn local_sort_words(self) -> u32 {
        let padding = if self.items.is_power_of_two() { self.tile() / 32 } else { 0 };
        (self.tile() + padding).max(6 * self.threads).max(self.scan_words()) + SMALL_VARIABLES
    }
}
