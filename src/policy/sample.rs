//! The sample sort: its workgroups, and how many buckets and samples a line gets.

use std::hash::{BuildHasher, RandomState};

use super::fitting::Policy;
use super::shape::{COUNTING_LIMIT, SMALL_VARIABLES, Shape};
use super::tiles::FEW_LINES;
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

/// What a level cuts, at the most.
#[derive(Clone, Copy)]
pub(crate) struct Ranges {
    pub number: u32,
    /// Of one. A longer listed range only has fuller buckets.
    pub length: u32,
    /// In all of them.
    pub items: u32,
    /// Whether only the GPU knows them: see `sample/list.wgsl`. Otherwise they are the lines.
    pub are_listed: bool,
}

/// One level: see `sample/ranges.wgsl` and `sample/pieces.wgsl`.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub ranges: Ranges,
    /// That of the partition.
    pub tile: u32,
    pub mean_bucket: u32,
    pub least_bucket: u32,
    pub enough_buckets: u32,
    /// The most that a range has.
    pub buckets: u32,
    /// The depth of its tree of splitters.
    pub bucket_bits: u32,
    pub oversampling: u32,
    /// Its tile is a piece of the sample.
    pub drawing: Shape,
    /// If there can be several pieces.
    pub picking: Option<Shape>,
}

impl Cut {
    pub fn pieces(self) -> u32 {
        (self.buckets * self.oversampling).div_ceil(self.drawing.tile())
    }

    /// The most tiles, buckets and pieces of the sample that all ranges have.
    pub fn parts(self) -> [u32; 3] {
        let Ranges { number, length, items, are_listed } = self.ranges;
        if !are_listed {
            return [length.div_ceil(self.tile), self.buckets, self.pieces()].map(|each| each * number);
        }
        // Each range may end in a partial one, but a range of one bucket has no sample.
        let (buckets, sampled) = (items / self.mean_bucket, number.min(items / self.mean_bucket));
        let whole_pieces = (buckets + sampled) * self.oversampling / self.drawing.tile();
        [items / self.tile + number, buckets + number, sampled + whole_pieces]
    }

    pub fn list_rows(self) -> u32 {
        if self.ranges.are_listed { self.parts().into_iter().fold(0, u32::max) } else { 0 }
    }

    /// The words of its splitters, of its table and of its list.
    pub fn table_words(self, key_words: u32) -> [u64; 3] {
        let [tiles, buckets, _] = self.parts().map(u64::from);
        let (ranges, rows) = (u64::from(self.ranges.number), u64::from(self.buckets / 2 + 1));
        let (splitters, table) = match self.ranges.are_listed {
            // A range's partial tile has only the rows of its own buckets.
            true => (buckets + 1, (tiles - ranges + 1) * rows + buckets / 2 + ranges),
            false => (ranges << self.bucket_bits, tiles * rows),
        };
        [splitters * u64::from(key_words + 1), table, u64::from(self.list_rows()) * u64::from(wgsl::LIST_ROW)]
    }

    /// Those of a sample that is sorted in pieces.
    pub fn sample_words(self, key_words: u32) -> Option<u64> {
        self.picking.map(|_| u64::from(self.parts()[2]) * u64::from(self.drawing.tile() * (key_words + 1)))
    }
}

/// With so many samples for each, buckets may on average fill this percentage of their workgroup. Their sizes follow a
/// gamma law whatever the keys, and one in 3,000 then overflows.
const FILLS: [(u32, u32); 8] =
    [(128, 75), (64, 67), (46, 63), (32, 58), (24, 54), (16, 48), (12, 44), (8, 38)];
/// Fewer samples leave workgroups so empty that only a sort of a few waves gains by it.
const STEADY: (u32, u32) = FILLS[3];
const FEW_WAVES: u32 = 3;
/// A few lines take a tree of at least this depth, and the largest workgroup for their samples. So sorts of changing
/// shapes share their pipelines.
const FEW_LINES_BITS: u32 = 8;
/// A short sort fills the device with buckets down to this size.
const LEAST_BUCKET: u32 = 768;
/// The samples for each range that a first level leaves.
const RANGE_SAMPLES: u32 = 16;
const COLLECTING_WORKGROUPS: u32 = 4096;
/// The samples that a thread sorts.
const SAMPLE_ITEMS: u32 = 4;
/// A line that is longer than this has so many buckets that fuller ones repay twice the samples.
const AMPLE_SAMPLES_ABOVE: u32 = 1 << 23;

impl Policy {
    /// None if the device is too small. The tables may take `spare` words.
    pub fn cuts(
        &self,
        ranges: Ranges,
        key_words: u32,
        rereads: bool,
        tree_words: u32,
        spare: u32,
    ) -> Option<Cuts> {
        let (numbers, items) = (&self.numbers.sample, ranges.items);
        let slots = numbers.bucket_slots.at(items).min(self.workgroup_words());
        let [most_sorted, most_partitioned] = match key_words {
            1 if ranges.are_listed => [numbers.segment_bucket_items, u32::MAX],
            1 => [u32::MAX; 2],
            _ if rereads => [numbers.reread_bucket_items, numbers.wide_partition_items],
            _ => [numbers.wide_bucket_items, numbers.wide_partition_items],
        };
        let held = slots.min(most_sorted.saturating_mul(self.max_threads()));
        let bucket = self.holding(held, numbers.bucket_items.at(slots).min(most_sorted))?;
        let each = numbers.partition_items.at(items).min(most_partitioned);
        let tile = numbers.partition_slots.at(items).min(bucket.tile()).min(each.saturating_mul(1024));
        let partition = self.holding(tile, each).filter(|shape| shape.tile() <= bucket.tile())?;
        let tile = partition.tile();
        let fits = |levels: &[Cut]| {
            let tables: u64 = levels.iter().flat_map(|cut| cut.table_words(key_words)).sum();
            // A first level's sample lies where the items will.
            let samples = levels.iter().zip([items.into(), 0]).filter_map(|(cut, free): (_, u64)| {
                cut.sample_words(key_words).map(|words| words.saturating_sub(free))
            });
            let tree_fits = |cut: &Cut| {
                cut.bucket_bits <= numbers.most_bucket_bits
                    && ((tree_words + 1) << cut.bucket_bits) + 1 + partition.scan_words() + SMALL_VARIABLES
                        <= self.workgroup_words()
            };
            levels.iter().all(tree_fits) && tables + samples.max().unwrap_or(0) <= spare.into()
        };

        if let Some(fine) = self.only_cut(ranges, tile, bucket).filter(|&only| fits(&[only])) {
            return Some(Cuts { partition, bucket, coarse: None, fine });
        }
        let mean_bucket = self.mean_bucket(bucket, STEADY.1);
        (0..8).find_map(|doublings| {
            let range_length = mean_bucket.checked_mul(numbers.buckets_a_range << doublings)?;
            let coarse = self.cut(ranges, tile, range_length, 0, RANGE_SAMPLES)?;
            // There is room for a range of twice the mean.
            let length = range_length.checked_mul(2)?;
            let buckets = Ranges { number: coarse.parts()[1], length, items, are_listed: true };
            let fine = self.cut(buckets, tile, mean_bucket, 0, STEADY.0)?;
            fits(&[coarse, fine]).then_some(Cuts { partition, bucket, coarse: Some(coarse), fine })
        })
    }

    /// The workgroups that copy each of so many ranges.
    pub fn slices(&self, ranges: u32) -> u32 {
        (COLLECTING_WORKGROUPS / ranges).clamp(1, 16).next_power_of_two()
    }

    fn mean_bucket(&self, bucket: Shape, fill: u32) -> u32 {
        (bucket.tile() * self.numbers.hooks.bucket_fill.unwrap_or(fill) / 100).max(2)
    }

    /// A sample that one workgroup sorts saves a dispatch, which is worth some more buckets.
    fn only_cut(&self, ranges: Ranges, tile: u32, bucket: Shape) -> Option<Cut> {
        let Ranges { number: lines, length, .. } = ranges;
        let in_pieces = &FILLS[usize::from(length <= AMPLE_SAMPLES_ABOVE)];
        if ranges.are_listed {
            let with = |&(oversampling, fill): &(u32, u32)| {
                self.cut(ranges, tile, self.mean_bucket(bucket, fill), 0, oversampling)
            };
            return with(&STEADY).filter(|cut| cut.picking.is_none()).or_else(|| with(in_pieces));
        }
        let wave = self.numbers.sample.enough_buckets.max(1);
        let with = |&(oversampling, fill): &(u32, u32)| {
            let needed = length.div_ceil(self.mean_bucket(bucket, fill));
            // Whole waves of workgroups take no longer than partial ones.
            let waves = needed.saturating_mul(lines).div_ceil(wave);
            // But a long line takes no deeper tree for that.
            let most = if waves <= FEW_WAVES { u32::MAX } else { needed.next_power_of_two() };
            let enough = (waves.saturating_mul(wave) / lines).min(most);
            let cut = self.cut(
                ranges,
                tile,
                self.mean_bucket(bucket, FILLS[0].1),
                enough.max(needed),
                oversampling,
            )?;
            Some((cut, waves))
        };
        let whole = FILLS[1..].iter().filter_map(with).filter(|(cut, waves)| {
            cut.picking.is_none() && (*waves <= FEW_WAVES || cut.oversampling >= STEADY.0)
        });
        // Of those with the fewest waves, the last has the smallest sample.
        let best =
            whole.reduce(|best, next| if next.1 <= best.1 && next.1 <= FEW_WAVES { next } else { best });
        Some(best.or_else(|| with(in_pieces))?.0)
    }

    fn cut(
        &self,
        ranges: Ranges,
        tile: u32,
        mean_bucket: u32,
        enough_buckets: u32,
        oversampling: u32,
    ) -> Option<Cut> {
        let (numbers, length) = (&self.numbers, ranges.length);
        let least_bucket = LEAST_BUCKET.min(mean_bucket / 2);
        let buckets = length.div_ceil(mean_bucket).max((length / least_bucket).min(enough_buckets));
        let oversampling = numbers.hooks.oversampling.unwrap_or(oversampling).min(least_bucket);
        let is_few = ranges.number <= FEW_LINES;
        let least_bits = if is_few { FEW_LINES_BITS.min(numbers.sample.most_bucket_bits) } else { 1 };
        let cut = |oversampling, drawing, picking| Cut {
            ranges,
            tile,
            mean_bucket,
            least_bucket,
            enough_buckets,
            buckets,
            bucket_bits: buckets.next_power_of_two().ilog2().max(least_bits),
            oversampling,
            drawing,
            picking,
        };

        let (samples, items) = (buckets.checked_mul(oversampling)?, SAMPLE_ITEMS);
        let wanted =
            if is_few { numbers.sample.whole_sample } else { samples.min(numbers.sample.whole_sample) };
        let whole =
            self.holding(wanted.next_power_of_two().min(numbers.sample.whole_sample).max(64 * items), items)?;
        if samples <= whole.tile().min(numbers.sample.whole_sample) {
            return Some(cut(oversampling, whole, None));
        }
        // A share of the sample is as long as a piece on average, and a thread finds its run in each piece.
        let picking = self.holding(2 * numbers.sample.sample_piece.at(samples), items)?;
        let drawing = self.holding(picking.tile() / 2, items)?;
        let most = picking.threads * drawing.tile() / buckets;
        (most > 0).then(|| cut(oversampling.min(most), drawing, Some(picking)))
    }

    /// The largest workgroup with up to so many slots. Its threads take more than `items` each only if they are too few.
    fn holding(&self, slots: u32, items: u32) -> Option<Shape> {
        let slots = slots.min(self.workgroup_words()).min(COUNTING_LIMIT - 1);
        let items = items.max(slots / self.max_threads() / 2 * 2).min(self.numbers.sample.most_slot_items);
        let mut shapes = (1..=slots / items).rev().map(|threads| self.shape(threads, items));
        shapes.find(|shape| shape.threads >= 8 && shape.local_sort_words() <= self.workgroup_words())
    }

    pub fn random(&self) -> wgsl::Random {
        let seed = self.numbers.hooks.sample_seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u32);
        wgsl::Random { seed }
    }
}
