//! The sample sort, which moves each item twice. It partitions each tile where it lies, and a workgroup then gathers each
//! bucket and sorts it. A line with too many buckets for that is first cut into ranges, by the same two moves.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job, Move, Place, SortedWords};
use crate::kernels::wgsl::{self, RADIX};
use crate::kernels::{Interface, Offers};
use crate::policy::{Cut, Cuts, Shape};

fn cuts(job: Job<'_>) -> Option<Cuts> {
    let spare_words = job.affordable_rows(job.allowed_copies()) * RADIX;
    let Job { policy, lines, word, .. } = job;
    policy.cuts(lines.number, lines.length, word.key_words(), !word.is_reversible(), spare_words)
}

pub fn fits(job: Job<'_>) -> bool {
    cuts(job).is_some()
}

pub fn has_one_level(job: Job<'_>) -> bool {
    cuts(job).is_some_and(|cuts| cuts.coarse.is_none())
}

pub fn sort(graph: &mut Graph, job: Job<'_>, mut arrays: Arrays) {
    let cuts @ Cuts { coarse, fine, .. } = cuts(job).expect("a job that fits");
    let aside = Place::aside(graph, job, arrays);
    let second_move = Move::new(job, arrays, aside, Place::of(arrays, |array| array.destination));
    // Indices rise with the items' positions, so they can break ties whatever order the runs have.
    let sorts_indices = arrays.indices.is_some() && job.word.is_reversible();

    let level = Level::new(graph, job, cuts, fine, coarse);
    if let Some(coarse) = coarse {
        let first = Level::new(graph, job, cuts, coarse, None);
        first.choose_splitters(graph, arrays);
        // The next level's splitters part equal keys by where they lie then.
        first.partition(graph, arrays, aside, job.keeps_ties);
        first.collect(graph, second_move, level);
        arrays = arrays.back_from_alternates().within_destinations();
    }
    level.choose_splitters(graph, arrays);
    level.partition(graph, arrays, aside, job.keeps_ties && !sorts_indices);
    let words = match sorts_indices {
        true => SortedWords::all_given(job.word.key_words() + 1),
        false => SortedWords::by_slot(job, arrays),
    };
    graph
        .push(level.on_each_bucket("sort each bucket", wgsl::SampleSort {}, 1).with(words).with(second_move));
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
        self.job.step(label, kernel, shape, workgroups).with(self.job.word).with(self)
    }

    fn choose_splitters(self, graph: &mut Graph, arrays: Arrays) {
        let Cut { oversampling, drawing, picking, .. } = self.cut;
        let (piece, pieces, words) = (drawing.tile(), self.cut.pieces(), self.job.word.key_words() + 1);
        let workgroups = self.ranges * pieces;
        let samples = picking.map(|_| graph.scratch(workgroups * piece * words));
        let mut push = |step: Draft| {
            let layout = wgsl::SamplePieces { piece, pieces, oversampling, samples };
            graph.push(step.with(layout).with(SortedWords::all_given(words)));
        };

        let halves_in = arrays.halves.map(|low| low.source);
        let draw = wgsl::SampleDraw { keys_in: arrays.keys.source, halves_in };
        push(self.step("sort a sample", draw, drawing, workgroups).with(self.job.policy.random()));
        if let Some(shape) = picking {
            let step = self.step("pick the splitters", wgsl::SamplePick {}, shape, workgroups);
            push(step.with(wgsl::SampleRuns { runs_each: 1 }));
        }
    }

    fn partition(self, graph: &mut Graph, arrays: Arrays, to: Place, stable: bool) {
        let lead =
            self.job.policy.numbers.enough_buckets.saturating_mul(self.cuts.partition.tile()).min(1 << 30);
        let kernel = wgsl::SamplePartition { makes_indices: arrays.indices.is_some(), lead, stable };
        let from = Place::of(arrays, |array: DoubleBuffer| array.source);
        graph.push(
            self.step("partition each tile", kernel, self.cuts.partition, self.tiles)
                .with(SortedWords::all_given(1))
                .with(Move::new(self.job, arrays, from, to)),
        );
    }

    fn collect(self, graph: &mut Graph, items: Move, next: Self) {
        let [next_ranges, next_tile_ranges] = next.lists.expect("a level after another");
        let slices = self.job.policy.slices(self.ranges * self.cut.buckets);
        let kernel = wgsl::SampleCollect { slices, next_ranges, next_tile_ranges };
        graph.push(self.on_each_bucket("collect each bucket", kernel, slices).with(items));
    }

    fn on_each_bucket(self, label: &str, kernel: impl Interface, slices: u32) -> Draft {
        let (shape, buckets) = (self.cuts.bucket, self.ranges * self.cut.buckets * slices);
        // A listed range may have twice the mean's tiles.
        let runs = self.tiles.div_ceil(self.ranges * slices) * if self.lists.is_some() { 2 } else { 1 };
        self.step(label, kernel, shape, buckets)
            .with(wgsl::SampleRuns { runs_each: runs.div_ceil(shape.threads).min(shape.items.div_ceil(3)) })
    }
}

impl Interface for Level<'_> {
    fn offer(self, offers: &mut Offers) {
        let Cut { mean_bucket, least_bucket, enough_buckets, buckets, .. } = self.cut;
        let coarse = self.cuts.coarse.unwrap_or(self.cut);
        wgsl::SampleRanges {
            tile: self.cuts.partition.tile(),
            listed: self.lists.is_some(),
            ranges_are_read: self.lists.is_some() || self.job.lines.ragged,
            range_length: coarse.mean_bucket,
            range_list: self.lists.map(|[ranges, _]| ranges),
            tile_ranges: self.lists.map(|[_, tiles]| tiles),
        }
        .offer(offers);
        wgsl::SampleBuckets { mean_bucket, least_bucket, enough_buckets, most_buckets: buckets }
            .offer(offers);
        wgsl::SampleSplitters { bucket_bits: self.cut.bucket_bits, splitters: self.splitters }.offer(offers);
        wgsl::SampleTable { table_pitch: self.tiles, table: self.table }.offer(offers);
    }
}
