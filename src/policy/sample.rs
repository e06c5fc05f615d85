//! The sample sort.

use std::hash::{BuildHasher, RandomState};

use super::fitting::Policy;
use super::radix::Item;
use super::shape::Shape;
use crate::kernels::wgsl::{self, RADIX};

/// How a line is cut down to what a workgroup sorts.
#[derive(Clone, Copy)]
pub(crate) struct Cuts {
    pub levels: u32,
    /// Each level cuts each of its parts into 2^`bucket_bits` buckets.
    pub bucket_bits: u32,
    pub sample: Shape,
    pub local_sort: Shape,
}

impl Policy {
    /// As few levels as leave buckets that seldom exceed a chunk.
    pub fn cuts(&self, length: u32, item: Item) -> Cuts {
        let numbers = &self.numbers;
        let bits_for = |bucket: u32| length.div_ceil(bucket.max(1)).next_power_of_two().ilog2().max(1);
        let cuts = |levels, bucket_bits: u32, samples: u32, bucket| {
            let (largest, each) = if item.is_wide() {
                (numbers.wide_tile, numbers.wide_bucket_items)
            } else {
                (u32::MAX, numbers.bucket_items)
            };
            let tile = numbers.local_tile.unwrap_or(numbers.bucket_tile.at(bucket).min(largest));
            let quantiles = item.key_words() << bucket_bits;
            Cuts {
                levels,
                bucket_bits,
                sample: self.counting_beside(samples << bucket_bits, numbers.sample_items, quantiles),
                local_sort: self.counting_shape(tile, numbers.local_items.unwrap_or(each)),
            }
        };
        // Packing takes a thread for each bucket.
        let most_bits = numbers.most_bucket_bits.min(self.division().threads.ilog2()).max(1);
        let bits = bits_for(numbers.bucket).min(most_bits);
        let one = cuts(1, bits, numbers.samples, length >> bits);
        if length <= numbers.sample_up_to.unwrap_or((one.local_sort.tile() / numbers.buckets_a_chunk) << bits)
        {
            return one;
        }
        let deep = |bucket| {
            let with_levels = |levels, bits| cuts(levels, bits, numbers.deep_samples, bucket);
            let all_bits = bits_for(self.deep_bucket(with_levels(2, 1).local_sort));
            let levels = all_bits.div_ceil(most_bits).max(2);
            with_levels(levels, all_bits.div_ceil(levels))
        };
        // The smallest chunks are sorted soonest, but are not worth a further level.
        std::cmp::min_by_key(deep(0), deep(u32::MAX), |cuts| cuts.levels)
    }

    /// The mean size that several levels aim for.
    pub fn deep_bucket(&self, local_sort: Shape) -> u32 {
        local_sort.tile() / self.numbers.deep_buckets_a_chunk
    }

    /// For items that the other sorts can move too.
    pub fn sample_sort_wins(&self, length: u32, lines: u32, item: Item) -> bool {
        lines >= self.numbers.sample_lines && self.cuts(length, item).levels <= self.numbers.narrow_levels
    }

    /// It also holds the splitters.
    pub fn sample_scatter(&self, items: u32, item: Item) -> Shape {
        let (threads, each) = self.numbers.sample_scatter.at(items);
        let each = if item.is_wide() { each.min(self.numbers.wide_scatter_items) } else { each };
        self.fitting_scatter((threads, each), item.key_words() * RADIX)
    }

    pub fn division(&self) -> Shape {
        self.shape(self.numbers.division_threads, 1)
    }

    pub fn random(&self) -> wgsl::Random {
        let seed = self.numbers.sample_seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u32);
        wgsl::Random { seed }
    }
}
