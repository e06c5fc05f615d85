//! The steps around a sort.

use super::fitting::Policy;
use super::shape::Shape;
use crate::kernels::wgsl::{LARGEST_BATCH, OCTET};

impl Policy {
    /// An odd number of items a thread, each of `words` words.
    pub fn sums(&self, words: u32) -> Shape {
        let shape = self.shape(self.numbers.around.sum_threads, 1);
        let others = (words + 1) * (shape.threads + shape.warps()) + shape.threads + 16;
        let room = self.workgroup_words().saturating_sub(others) / shape.threads;
        Shape { items: ((self.numbers.around.sum_items.min(room) / words).max(1) - 1) | 1, ..shape }
    }

    /// Fewer where the steps of all lines would not fit 31 bits.
    pub fn line_end_steps(&self, items: u32, lines: u32) -> u32 {
        ((u32::MAX / 2).saturating_sub(items) / lines).clamp(1, self.numbers.around.line_end_steps)
    }

    /// Odd too. Workgroup memory must hold a word of each item, and a padded scan of three.
    pub fn sums_of_runs(&self) -> Shape {
        let items = (self.numbers.around.run_items - 1) | 1;
        self.shape(
            self.numbers
                .around
                .run_threads
                .min(self.workgroup_words().saturating_sub(12) * 4 / (4 * items + 15)),
            items,
        )
    }

    pub fn collection_of_runs(&self) -> Shape {
        self.shape(self.numbers.around.run_threads.min(self.workgroup_words() / 4), 2)
    }

    /// The largest grid of a gather or a scatter, whose workgroups each have a word of the status.
    pub fn watchful_workgroups(&self) -> u32 {
        self.max_workgroups(true)
    }

    /// The shape of a gather in windows, if that pays. In a source of many times `far_from`, few loads share a line.
    pub fn far_gather(&self, indices: u32, source_words: u32) -> Option<Shape> {
        let least = self.numbers.around.far_from;
        let pays = indices >= least && (1..=16).contains(&(source_words / least));
        pays.then(|| self.shape(256, 32))
    }

    /// The shape of a search in one array, and the levels of its tree, whose keys have so many words.
    pub fn tree_search(&self, queries: u32, words: u32) -> (Shape, u32) {
        let numbers = &self.numbers.sides;
        let shape = self.shape(numbers.search_threads.at(queries), 1);
        (shape, numbers.tree_levels.at(queries).min((self.workgroup_words() / words).ilog2()))
    }

    /// Whether an index of the keys pays. Building it reads them all.
    pub fn indexes(&self, keys: u32, queries: u32) -> bool {
        keys.min(queries) > self.numbers.sides.index_above && queries >= keys / 64
    }

    /// An odd number of items a thread needs no padding. Workgroup memory holds all of their keys' words.
    pub fn merge_of_arrays(&self, items: u32, words: u32) -> Shape {
        let shape = self.shape(self.numbers.sides.merge_threads.at(items), 1);
        let beside_keys = LARGEST_BATCH + 5;
        let room = (self.workgroup_words() - beside_keys) / words / (shape.threads + 2);
        let wanted = (self.numbers.sides.merge_items.at(items) / words) | 1;
        Shape { items: wanted.min((room.max(1) - 1) | 1), ..shape }
    }

    /// Whole waves of them. A batch has one split more than it has tiles, and a thread finds each.
    pub fn merge_batches(&self, items: u32, shape: Shape, has_values: bool) -> u32 {
        let (tiles, wave) = (items.div_ceil(shape.tile()), self.numbers.sides.merge_wave.at(items));
        let fewest = tiles.div_ceil(LARGEST_BATCH.min(shape.threads - 1));
        fewest.next_multiple_of(if has_values { wave - wave / 3 } else { wave }).min(tiles)
    }

    /// Workgroup memory must hold a padded list of an octet from each thread, and a scan.
    pub fn marks(&self, length: u32) -> Shape {
        let threads = self.numbers.around.mark_threads.min(self.workgroup_words() / (OCTET + 3));
        self.shape(threads, self.numbers.around.mark_items.at(length))
    }
}
