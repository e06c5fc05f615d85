//! The numbers of `plan/counting.rs`.

use super::{SMALL_SORT, Shape, Tuning};

/// Beyond this a lone workgroup is slower than a merge.
const LONGEST_PIECE: u32 = 4096;

impl Tuning {
    /// A tile of at least this many slots if the device has room for it, and else its largest.
    pub(super) fn counting_shape(&self, slots: u32, items: u32) -> Shape {
        let lanes = self.lanes();
        let fits = |shape: &Shape| {
            let words = shape.counting_stage_words().next_multiple_of(4) + shape.scan_words();
            shape.threads <= self.device.max_threads()
                && words + Shape::COUNTING_VARIABLES <= self.workgroup_words()
        };
        let with_items =
            |items| Shape { threads: slots.div_ceil(items).next_multiple_of(lanes), items, lanes };
        let with_teams = |teams| Shape { threads: teams * lanes, items: 16, lanes };
        let more_items = [items, 8, 16].into_iter().filter(|&more| more >= items).map(with_items);
        let fewer_teams = (1..with_items(16).teams()).rev().map(with_teams);
        more_items.chain(fewer_teams).find(fits).unwrap_or(with_teams(1))
    }

    /// The tile for stretches of this length, in a sort of `items` in all.
    pub fn counting(&self, length: u32, items: u32) -> Shape {
        let each = match (length, items <= SMALL_SORT) {
            (..=128, _) | (..=2048, true) => 4,
            (..=1024, _) | (_, true) => 8,
            _ => 16,
        };
        self.counting_shape(length, self.pick("counting_items", each))
    }

    /// Shorter lines leave most of a workgroup idle, where the network packs many into a tile.
    pub fn counting_wins(&self, length: u32, items: u32) -> bool {
        (self.pick("counting_from", 100)..=self.largest_tile()).contains(&length)
            && self.counting(length, items).tile() >= length
    }

    /// The sizes of the fullest bin that `workgroup/counting.wgsl` acts on. Even keys fill it to about 7.
    pub fn bin_limits(&self) -> [(&'static str, u32); 3] {
        [("refine_above", 14), ("refine_up_to", 256), ("fullest_bin", 40)]
            .map(|(name, value)| (name, self.pick(name, value)))
    }

    /// A power of two. Short pieces are sorted sooner, but each item searches every piece.
    pub fn merged_piece(&self, length: u32) -> u32 {
        self.pick("merged_piece", (length / 16).next_power_of_two().clamp(1024, LONGEST_PIECE))
            .min(self.largest_tile())
    }

    pub fn merging_wins(&self, length: u32, items: u32) -> bool {
        let piece = self.merged_piece(length);
        let searches = u64::from(items) * u64::from(length.div_ceil(piece));
        length > self.largest_tile().min(LONGEST_PIECE)
            && searches <= self.pick("merge_searches", 3 << 19).into()
            && self.counting(piece, items).tile() == piece
    }

    /// A thread's items are the pieces that it searches at once.
    pub fn merge(&self, pieces: u32) -> Shape {
        self.shape(
            self.pick("merge_threads", 256),
            self.pick("merge_items", pieces.next_multiple_of(4).min(16)),
        )
    }
}
