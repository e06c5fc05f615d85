//! The sample sort, which moves each item twice. It partitions each tile where it lies, and a workgroup then gathers each
//! bucket and sorts it. A line with too many buckets for that is first cut into ranges, by the same two moves.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job};
use crate::kernels::wgsl::{self, RADIX};
use crate::kernels::{Interface, Offers};
use crate::policy::{Cut, Cuts, Item, Shape};

fn cuts(job: Job<'_>) -> Option<Cuts> {
    let spare_words = job.affordable_rows(if job.item == Item::Key { 1 } else { 2 }) * RADIX;
    job.policy.cuts(job.lines.number, job.lines.length, job.word.key_words(), spare_words)
}

pub fn fits(job: Job<'_>) -> bool {
    cuts(job).is_some()
}

pub fn has_one_level(job: Job<'_>) -> bool {
    cuts(job).is_some_and(|cuts| cuts.coarse.is_none())
}

pub fn sort(graph: &mut Graph, job: Job<'_>, mut arrays: Arrays) {
    let cuts @ Cuts { coarse, fine, .. } = cuts(job).expect("a job that fits");
    let (reversible, aside) = (job.word.is_reversible(), Place::aside(graph, job, arrays));
    // Indices rise with the items' positions, so they can break ties whatever order the runs have.
    let sorts_indices = arrays.indices.is_some() && reversible;
    let level = Level::new(graph, job, cuts, fine, coarse);
    let output = Place::of(arrays, |array| array.destination);
    if let Some(coarse) = coarse {
        let first = Level::new(graph, job, cuts, coarse, None);
        first.choose_splitters(graph, arrays);
        // The next level's splitters part equal keys by where they lie then.
        first.partition(graph, arrays, aside, job.keeps_ties);
        first.collect(graph, Move { from: aside, to: output, arrays, reversible }, level);
        arrays = arrays.back_from_alternates().within_destinations();
    }
    level.choose_splitters(graph, arrays);
    level.partition(graph, arrays, aside, job.keeps_ties && !sorts_indices);
    level.sort_buckets(graph, Move { from: aside, to: output, arrays, reversible }, sorts_indices);
}

/// Where items lie: see `sample/source.wgsl`.
#[derive(Clone, Copy, Default)]
struct Place {
    pairs: Option<Array>,
    keys: Option<Array>,
    halves: Option<Array>,
    values: Option<Array>,
}

impl Place {
    fn of(arrays: Arrays, stop: fn(DoubleBuffer) -> Array) -> Self {
        let values = arrays.payload().map(stop).filter(|&values| values != Array::NOTHING);
        Self { pairs: None, keys: Some(stop(arrays.keys)), halves: arrays.halves.map(stop), values }
    }

    /// Between the two moves. The pairs take the place of their words' alternate buffers.
    fn aside(graph: &mut Graph, job: Job<'_>, arrays: Arrays) -> Self {
        let apart = Self::of(arrays, |array| array.alternate);
        let has_second_word = job.word.is_wide() || (apart.values.is_some() && arrays.value_words == 1);
        if !has_second_word
            || 8 * u64::from(job.lines.extent) > job.policy.device.max_binding().0
            // Between transposes the alternate buffers are the caller's arrays, and pairs would be a second copy.
            || job.lines.inner > 1
            || !job.policy.numbers.planes
        {
            if let Some(low) = apart.halves.filter(|low| low.stride == 8) {
                let plane = |nth: u32| Some(Array { offset: 4 * nth * job.lines.extent, stride: 4, ..low });
                return Self { keys: plane(0), halves: plane(1), ..apart };
            }
            return apart;
        }
        Self {
            pairs: Some(job.columns(graph, 2)),
            values: apart.values.filter(|_| job.word.is_wide()),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy)]
struct Move {
    from: Place,
    to: Place,
    arrays: Arrays,
    reversible: bool,
}

impl Interface for Move {
    fn offer(self, offers: &mut Offers) {
        let Self { from, to, arrays, reversible } = self;
        arrays.payload_size().offer(offers);
        wgsl::SampleSource {
            pairs_in: from.pairs,
            keys_in: from.keys,
            halves_in: from.halves,
            values_in: from.values,
            reversible,
        }
        .offer(offers);
        let has_values = arrays.payload().is_some();
        wgsl::SampleSink {
            pairs_out: to.pairs,
            keys_out: to.keys,
            halves_out: to.halves,
            values_out: to.values,
            has_values,
        }
        .offer(offers);
    }
}

/// The words of an item in a local sort: see `workgroup/bins.wgsl`.
struct SortedWords {
    given: u32,
    ends_in_slot: bool,
    moved: u32,
}

impl SortedWords {
    fn all_given(words: u32) -> Self {
        Self { given: words, ends_in_slot: false, moved: words }
    }
}

impl Interface for SortedWords {
    fn offer(self, offers: &mut Offers) {
        wgsl::WorkgroupBins { given_words: self.given, slot_words: self.ends_in_slot.into() }.offer(offers);
        wgsl::WorkgroupItem { words: self.moved, comparison: false }.offer(offers);
    }
}

/// One cut of every range into buckets, and the tables through which its steps talk.
#[derive(Clone, Copy)]
struct Level<'a> {
    job: Job<'a>,
    cuts: Cuts,
    cut: Cut,
    ranges: u32,
    tiles: u32,
    splitters: Array,
    table: Array,
    /// Of the ranges and of their tiles, unless the ranges are the lines.
    lists: Option<[Array; 2]>,
}

impl<'a> Level<'a> {
    /// Its ranges are the buckets of the cut `before` it. The tables share a handle, and so need only one binding.
    fn new(graph: &mut Graph, job: Job<'a>, cuts: Cuts, cut: Cut, before: Option<Cut>) -> Self {
        let (lines, tile) = (job.lines, cuts.partition.tile());
        let ranges = lines.number * before.map_or(1, |before| before.buckets);
        let tiles = match before {
            Some(_) => lines.number * (lines.length / tile) + ranges,
            None => lines.number * lines.length.div_ceil(tile),
        };
        let listed = u32::from(before.is_some());
        let words = [
            (ranges * (job.word.key_words() + 1)) << cut.bucket_bits,
            tiles * (cut.buckets / 2 + 1),
            listed * 3 * ranges,
            listed * tiles,
        ];
        let memory = graph.scratch(words.iter().sum::<u32>());
        let part = |nth: usize| Array { offset: 4 * words[..nth].iter().sum::<u32>(), ..memory };
        let lists = before.map(|_| [part(2), part(3)]);
        Self { job, cuts, cut, ranges, tiles, splitters: part(0), table: part(1), lists }
    }

    fn step(self, label: &str, kernel: impl Interface, shape: Shape, workgroups: u32) -> Draft {
        self.job.step(label, kernel, shape, workgroups).with(self)
    }

    fn choose_splitters(self, graph: &mut Graph, arrays: Arrays) {
        let Job { policy, word, .. } = self.job;
        let (shape, piece) =
            policy.sample_piece(self.cut.samples(), self.ranges).expect("less than a bucket's workgroup");
        let pieces = self.cut.samples().div_ceil(piece);
        let words = word.key_words() + 1;
        let samples = (pieces > 1).then(|| graph.scratch(self.ranges * pieces * piece * words));
        let on_each_piece = |step: Draft| {
            let oversampling = self.cut.oversampling;
            step.with(wgsl::SamplePieces { piece, pieces, oversampling, samples })
                .with(SortedWords::all_given(words))
        };

        let draw =
            wgsl::SampleDraw { keys_in: arrays.keys.source, halves_in: arrays.halves.map(|low| low.source) };
        let drawing = if pieces > 1 { policy.piece_shape(shape).expect("a piece that fits") } else { shape };
        graph.push(
            on_each_piece(self.step("sort a sample", draw, drawing, self.ranges * pieces))
                .with(policy.random()),
        );
        if pieces > 1 {
            let step = self.step("pick the splitters", wgsl::SamplePick {}, shape, self.ranges * pieces);
            graph.push(on_each_piece(step).with(wgsl::SampleRuns { runs_each: 1 }));
        }
    }

    fn partition(self, graph: &mut Graph, arrays: Arrays, to: Place, stable: bool) {
        let makes_indices = arrays.indices.is_some();
        let kernel =
            wgsl::SamplePartition { many_tiles: self.job.loops_over(self.tiles), makes_indices, stable };
        graph.push(
            self.step("partition each tile", kernel, self.cuts.partition, self.tiles)
                .with(wgsl::SampleSearch { bucket_bits: self.cut.bucket_bits })
                .with(SortedWords::all_given(1))
                .with(Move {
                    from: Place::of(arrays, |array| array.source),
                    to,
                    arrays,
                    reversible: self.job.word.is_reversible(),
                }),
        );
    }

    fn collect(self, graph: &mut Graph, items: Move, next: Self) {
        let [next_ranges, next_tile_ranges] = next.lists.expect("a level after another");
        let kernel = wgsl::SampleCollect { next_ranges, next_tile_ranges };
        graph.push(self.on_each_bucket("collect each bucket", kernel).with(items));
    }

    fn sort_buckets(self, graph: &mut Graph, items: Move, sorts_indices: bool) {
        let (given, reversible) = (self.job.word.key_words(), self.job.word.is_reversible());
        let words = match sorts_indices {
            true => SortedWords::all_given(given + 1),
            false => {
                let others_follow = !reversible || items.arrays.payload().is_some();
                SortedWords { given, ends_in_slot: true, moved: given + u32::from(others_follow) }
            }
        };
        graph.push(self.on_each_bucket("sort each bucket", wgsl::SampleSort {}).with(words).with(items));
    }

    fn on_each_bucket(self, label: &str, kernel: impl Interface) -> Draft {
        let (shape, buckets) = (self.cuts.bucket, self.ranges * self.cut.buckets);
        let runs = self.tiles.div_ceil(self.ranges) * if self.lists.is_some() { 2 } else { 1 };
        self.step(label, kernel, shape, buckets)
            .with(wgsl::SampleEachBucket { many_buckets: self.job.loops_over(buckets) })
            .with(wgsl::SampleRuns { runs_each: runs.div_ceil(shape.threads).min(shape.items.div_ceil(3)) })
    }
}

impl Interface for Level<'_> {
    fn offer(self, offers: &mut Offers) {
        let Cut { bucket_bits, mean_bucket, least_bucket, enough_buckets, .. } = self.cut;
        let coarse = self.cuts.coarse.unwrap_or(self.cut);
        wgsl::SampleRanges {
            tile: self.cuts.partition.tile(),
            listed: self.lists.is_some(),
            ranges_are_read: self.lists.is_some() || self.job.lines.ragged,
            range_length: coarse.mean_bucket,
            most_ranges: coarse.buckets,
            range_list: self.lists.map(|[ranges, _]| ranges),
            tile_ranges: self.lists.map(|[_, tiles]| tiles),
        }
        .offer(offers);
        wgsl::SampleBuckets { bucket_bits, mean_bucket, least_bucket, enough_buckets }.offer(offers);
        wgsl::SampleSplitters { splitters: self.splitters }.offer(offers);
        wgsl::SampleTable { table_pitch: self.tiles, table: self.table }.offer(offers);
    }
}
