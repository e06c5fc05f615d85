//! The numbers of `plan/groups.rs`.

use super::{Shape, Tuning};

impl Tuning {
    /// A thread for each group of a top-k. Larger groups leave fewer minima, but more survivors.
    /// A descent has room for 16.
    pub fn minima(&self) -> Shape {
        let group = self.pick("group", 16).min(16);
        self.shape((self.largest_tile().min(4096) / group).max(1), group)
    }

    /// Whether a workgroup has a thread for each chosen group.
    pub fn descent_wins(&self, top: u32) -> bool {
        top <= self.descent(self.pick("descent_up_to", 1024)).threads
    }

    /// Beyond this many groups, another level of minima costs less than a larger workgroup.
    pub fn most_groups(&self) -> u32 {
        self.descent(self.pick("most_groups", 512)).threads
    }

    pub fn descent(&self, groups: u32) -> Shape {
        self.shape(groups.next_power_of_two().max(self.pick("descent_threads", 128)), self.minima().items)
    }

    /// Whether the groups that survive are a small part of their line.
    pub fn groups_win(&self, top: u32, length: u32) -> bool {
        u64::from(top) * u64::from(self.minima().items * 32) <= length.into()
    }
}
