//! The steps around a sort.

use super::fitting::Policy;
use super::shape::Shape;
use crate::kernels::wgsl::OCTET;

impl Policy {
    /// An odd number of items a thread, each of `words` words.
    pub fn sums(&self, words: u32) -> Shape {
        self.with_cells(self.numbers.sum_threads, self.numbers.sum_items, words)
    }

    /// The same, where the words are those of a key and a number.
    pub fn sums_of_runs(&self, words: u32) -> Shape {
        self.with_cells(self.numbers.run_threads, self.numbers.run_items, words)
    }

    fn with_cells(&self, threads: u32, words_each: u32, words: u32) -> Shape {
        let shape = self.shape(threads, 1);
        let others = 3 * (shape.threads + shape.warps()) + shape.threads + 16;
        let room = self.workgroup_words().saturating_sub(others) / shape.threads;
        Shape { items: ((words_each.min(room) / words).max(1) - 1) | 1, ..shape }
    }

    /// Workgroup memory must hold a padded list of an octet from each thread, and a scan.
    pub fn marks(&self, length: u32) -> Shape {
        let threads = self.numbers.mark_threads.min(self.workgroup_words() / (OCTET + 3));
        self.shape(threads, self.numbers.mark_items.at(length))
    }
}
