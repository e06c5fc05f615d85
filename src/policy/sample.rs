//! The sample sort.

use std::hash::{BuildHasher, RandomState};

use super::fitting::Policy;
use super::shape::{SMALL_VARIABLES, Shape};
use crate::kernels::wgsl;

/// How lines are cut down to buckets that one workgroup sorts.
#[derive(Clone, Copy)]
pub(crate) struct Cuts {
    /// Its tile never exceeds that of `bucket`, so any one run fits there.
    pub partition: Shape,
    pub bucket: Shape,
    /// Into ranges, if a line has too many buckets for one level.
    pub coarse: Option<Cut>,
    pub fine: Cut,
}

/// One level: see `sample/buckets.wgsl`.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub bucket_bits: u32,
    pub mean_bucket: u32,
    pub least_bucket: u32,
    pub enough_buckets: u32,
    /// The most that a range has.
    pub buckets: u32,
    pub oversampling: u32,
}

impl Cut {
    pub fn samples(self) -> u32 {
        self.buckets * self.oversampling
    }
}

/// With fewer samples for each, too many buckets would overflow.
const LEAST_OVERSAMPLING: u32 = 32;
/// A few lines take a tree of at least this depth and the largest workgroup for their samples, so that they share pipelines.
const FEW_LINES_BITS: u32 = 8;
const LEAST_STRIDE: u32 = 1;
/// A place has 14 bits.
const MOST_SLOTS: u32 = (1 << 14) - 1;

impl Policy {
    /// The tables of a level may take `spare_words`.
    pub fn cuts(&self, lines: u32, length: u32, key_words: u32, spare_words: u32) -> Option<Cuts> {
        let (numbers, items) = (&self.numbers, lines * length);
        let bucket = self.holding(numbers.bucket_slots.at(items), numbers.bucket_items.at(items))?;
        let tile = numbers.partition_slots.at(items).min(bucket.tile());
        let partition = self.holding(tile, numbers.partition_items.at(items))?;

        let cut = |length: u32, mean_bucket: u32, enough_buckets: u32| {
            let least_bucket = numbers.least_bucket.min(mean_bucket / 2).max(LEAST_STRIDE);
            let buckets = length.div_ceil(mean_bucket).max((length / least_bucket).min(enough_buckets));
            let oversampling = numbers.oversampling.at(items).min(least_bucket / LEAST_STRIDE);
            let bucket_bits = buckets.next_power_of_two().ilog2().max(1);
            Cut { bucket_bits, mean_bucket, least_bucket, enough_buckets, buckets, oversampling }
        };
        let table_words = |cut: &Cut, ranges: u32| {
            let tiles = u64::from(items / partition.tile() + ranges);
            let splitters = (u64::from(ranges) * u64::from(key_words + 1)) << cut.bucket_bits;
            tiles * u64::from(cut.buckets / 2 + 2) + splitters + 3 * u64::from(ranges)
        };
        // The sample is halved until its pieces can be joined, and until it fits beside the tables if it has to.
        let fitted = |cut: Cut, ranges: u32, before: Option<Cut>| {
            let has_tree = cut.bucket_bits <= numbers.most_bucket_bits
                && (2 << cut.bucket_bits) + 1 + partition.scan_words() <= self.exchange_words();
            let spare = u64::from(spare_words).checked_sub(has_tree.then(|| table_words(&cut, ranges))?)?;
            let halved = |cut: &Cut| Some(Cut { oversampling: cut.oversampling / 2, ..*cut });
            let mut smaller = std::iter::successors(Some(cut), halved)
                .take_while(|smaller| smaller.oversampling >= cut.oversampling.min(LEAST_OVERSAMPLING));
            smaller.find(|cut| {
                self.sample_piece(cut.samples(), ranges).is_some_and(|(_, piece)| {
                    let stored =
                        if cut.samples() > piece { cut.samples().next_multiple_of(piece) } else { 0 };
                    let words = u64::from(ranges) * u64::from(stored * (key_words + 1));
                    before.is_none_or(|before| words.max(table_words(&before, lines)) <= spare)
                })
            })
        };

        let mean_bucket = (bucket.tile() * numbers.bucket_fill / 100).max(2 * LEAST_STRIDE);
        let only = cut(length, mean_bucket, numbers.enough_buckets / lines);
        let least_bits =
            if lines <= numbers.few_lines { FEW_LINES_BITS.min(numbers.most_bucket_bits) } else { 0 };
        let only = Cut { bucket_bits: only.bucket_bits.max(least_bits), ..only };
        if let Some(fine) = fitted(only, lines, None) {
            return Some(Cuts { partition, bucket, coarse: None, fine });
        }
        (0..8).find_map(|doublings| {
            let range_length = mean_bucket.checked_mul(numbers.buckets_a_range << doublings)?;
            let coarse = cut(length, range_length, 0);
            // There is room for a range of twice the mean. A longer one would have buckets that overflow.
            let fine = cut(range_length.checked_mul(2)?, mean_bucket, 0);
            let fine = Cut { buckets: 1 << fine.bucket_bits, ..fine };
            let coarse = fitted(coarse, lines, None)?;
            let fine = fitted(fine, lines * coarse.buckets, Some(coarse))?;
            Some(Cuts { partition, bucket, coarse: Some(coarse), fine })
        })
    }

    fn exchange_words(&self) -> u32 {
        self.workgroup_words().saturating_sub(SMALL_VARIABLES)
    }

    /// The largest workgroup with up to so many slots. Its threads take more than `items` each only if they are too few.
    fn holding(&self, slots: u32, items: u32) -> Option<Shape> {
        let slots = slots.min(self.exchange_words()).min(MOST_SLOTS);
        let items = items.max(slots / self.max_threads() / 2 * 2).min(self.numbers.most_slot_items);
        let mut shapes = (1..=slots / items).rev().map(|threads| self.shape(threads, items));
        shapes.find(|shape| shape.threads >= 8 && shape.local_sort_words() <= self.workgroup_words())
    }

    /// The workgroup that sorts a sample, and the most that it takes of one: all, or else a piece that half fills it.
    pub fn sample_piece(&self, samples: u32, ranges: u32) -> Option<(Shape, u32)> {
        let items = self.numbers.sample_items;
        let least = if ranges <= self.numbers.few_lines { self.numbers.whole_sample } else { 0 };
        let slots = (samples.div_ceil(items).next_power_of_two().max(64) * items)
            .max(least)
            .min(self.numbers.whole_sample.max(64 * items));
        let whole = self.holding(slots, items)?;
        if samples <= whole.tile().min(self.numbers.whole_sample) {
            return Some((whole, whole.tile()));
        }
        let shape = self.holding(2 * self.numbers.sample_piece.at(samples), items)?;
        let piece = self.piece_shape(shape)?.tile().min(shape.tile() / 2);
        // A thread searches each piece.
        (samples.div_ceil(piece) <= shape.threads).then_some((shape, piece))
    }

    /// The workgroup that sorts a piece, from the one that joins them.
    pub fn piece_shape(&self, joining: Shape) -> Option<Shape> {
        self.holding(joining.tile() / 2, self.numbers.sample_items)
    }

    pub fn random(&self) -> wgsl::Random {
        let seed = self.numbers.sample_seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u32);
        wgsl::Random { seed }
    }
}
