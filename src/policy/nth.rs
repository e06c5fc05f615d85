//! The n-th item of each line.

use super::fitting::Policy;
use super::shape::Shape;
use crate::kernels::wgsl::MOST_BUCKETS;

/// A line with at most this part of all items is left to one workgroup, since the others have as much to do.
const FAIR_SHARE: u32 = 512;
/// A bucket has room for the items of half as many, and expects those of about six.
const DRAWS_A_BUCKET: u32 = 64;

/// More would take longer to clear and to sum than they save.
const MOST_BINS: u32 = 2048;

impl Policy {
    /// The longest line that gets no buckets.
    pub fn longest_whole(&self, length: u32, items: u32, lengths_differ: bool) -> u32 {
        let is_fair = lengths_differ || length <= items / FAIR_SHARE;
        self.numbers.nth.longest_whole.max(if is_fair { items / FAIR_SHARE } else { 0 })
    }

    /// A thread has a bit of two words for each item. Of lines that are all longer, it only looks at the length.
    pub fn thread_a_line(&self, length: u32, mean: u32, words: u32, lengths_differ: bool) -> Shape {
        let most = self.numbers.nth.tiny_words / (words - 1);
        let wanted =
            if lengths_differ { length.min(2 * mean).next_power_of_two().clamp(16, most) } else { length };
        self.shape(128, if wanted <= most { wanted.next_multiple_of(8) } else { 1 })
    }

    /// A workgroup with a slot for each draw, the buckets, and the draws from one splitter to the next.
    pub fn splitters_around(&self, length: u32) -> (Shape, u32, u32) {
        let slots = self.numbers.nth.draws.at(length);
        let shape = self.counting_shape(slots, if slots <= 2 * self.max_threads() { 2 } else { 4 });
        // A rank in the sample has a deviation of at most half the root of its size.
        let span = (self.numbers.filter.filter_deviations * shape.tile().isqrt() / 10).min(shape.tile() / 2);
        let buckets = (shape.tile() / DRAWS_A_BUCKET).clamp(2, MOST_BUCKETS);
        (shape, buckets, span.div_ceil(buckets - 1).max(1))
    }

    /// A workgroup that holds so many candidates, if any can, and its bins a thread. A short sort ends sooner with
    /// fewer items a thread.
    pub fn selecting(&self, length: u32, items: u32) -> (Shape, u32) {
        let usual = if items <= self.numbers.small_sort { 4 } else { 8 };
        let threads = length.div_ceil(usual).next_power_of_two().min(self.workgroup_words() / 4);
        let shape = self.of_whole_bits(threads.max(self.thread_step()), 1);
        let shape = Shape { items: length.div_ceil(shape.threads).next_power_of_two().clamp(2, 8), ..shape };
        let bins = shape.tile().min(self.workgroup_words() * 5 / 8).min(MOST_BINS);
        (shape, 1 << (bins / shape.threads).max(1).ilog2())
    }
}
