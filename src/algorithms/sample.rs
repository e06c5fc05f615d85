//! The sample sort, which moves each item twice. It partitions each tile where it lies, and a workgroup then gathers each
//! bucket and sorts it. A line with too many buckets for that is first cut into ranges, by the same two moves.

use super::count;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Arrays, DoubleBuffer, Job, Lines, Move, Place, SortedWords};
use crate::kernels::wgsl::{self, RADIX};
use crate::kernels::{Interface, Offers};
use crate::policy::{Cut, Cuts, Ranges, Shape};

fn cuts(job: Job<'_>) -> Option<Cuts> {
    let spare_words = job.affordable_rows(job.allowed_copies()) * RADIX;
    let Job { policy, lines, word, .. } = job;
    let Lines { mut number, length, items, segments, .. } = lines;
    if segments {
        number = number.min(length / (job.longest_short_line() + 1));
    }
    policy.cuts(
        Ranges { number, length, items, are_listed: segments },
        word.key_words(),
        !word.is_reversible() || word.is_prefix(),
        word.tree_words(),
        spare_words,
    )
}

pub fn supports(job: Job<'_>) -> bool {
    let lines = job.lines;
    // With a top, gaps between the rows would take scratch that the outputs do not have.
    let has_levels = match job.top {
        Some(_) => lines.extent == lines.items && has_one_level(job),
        None => cuts(job).is_some(),
    };
    (lines.are_rows() || job.counts_segments) && job.binds(super::FAST_KERNELS_BUFFERS) && has_levels
}

pub fn has_one_level(job: Job<'_>) -> bool {
    cuts(job).is_some_and(|cuts| cuts.coarse.is_none())
}

pub fn sort(graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
    let levels = Levels::new(graph, job);
    sort_in(graph, levels, arrays);
}

/// Any list of the first level must have been filled.
pub fn sort_in(graph: &mut Graph, Levels { coarse, fine: level }: Levels<'_>, mut arrays: Arrays) {
    let job = level.job;
    let aside = Place::aside(graph, job, arrays);
    let second_move = Move::new(job, arrays, aside, Place::of(arrays, |array| array.destination));
    // Indices and addresses rise with the items' positions, so they can break ties whatever order the runs have.
    let payload_rises = arrays.indices.is_some() || arrays.values_rise;
    let sorts_indices = job.word.is_prefix() || (payload_rises && job.word.is_reversible());

    if let Some(first) = coarse {
        first.choose_splitters(graph, arrays);
        // The next level's splitters part equal keys by where they lie then, unless they have their addresses.
        first.partition(graph, arrays, aside, job.keeps_ties && !job.word.is_prefix());
        first.collect(graph, second_move, level);
        arrays = arrays.back_from_alternates().within_destinations();
    }
    level.choose_splitters(graph, arrays);
    level.partition(graph, arrays, aside, job.keeps_ties && !sorts_indices);
    let words = match sorts_indices {
        true => SortedWords::all_given(job.word.key_words() + 1),
        false => SortedWords::by_slot(job, arrays),
    };
    let step = level.on_each_bucket("sort each bucket", wgsl::SampleSort {}, 1);
    graph.push(step.with(words).with(second_move).with(job.kept()));
}

#[derive(Clone, Copy)]
pub struct Levels<'a> {
    coarse: Option<Level<'a>>,
    fine: Level<'a>,
}

impl<'a> Levels<'a> {
    /// All their tables share a handle, and so need only one binding.
    pub fn new(graph: &mut Graph, job: Job<'a>) -> Self {
        let cuts = cuts(job).expect("a job that fits");
        let words = |cut: Cut| cut.table_words(job.word.key_words());
        let mut free = graph.scratch(cuts.coarse.into_iter().chain([cuts.fine]).flat_map(words).sum::<u64>());
        let mut level = |cut: Cut| {
            let [splitters, table, list] = words(cut).map(|words| {
                let rest = Array { offset: free.offset + 4 * words as u32, ..free };
                std::mem::replace(&mut free, rest)
            });
            let list = cut.ranges.are_listed.then(|| (list, graph.state(4)));
            Level { job, cuts, cut, splitters, table, list }
        };
        Self { coarse: cuts.coarse.map(&mut level), fine: level(cuts.fine) }
    }

    /// For the kernel that lists the long segments.
    pub fn listing(self) -> wgsl::SampleListing {
        self.coarse.unwrap_or(self.fine).listing()
    }
}

/// One cut of every range into buckets, and the tables through which its steps talk.
#[derive(Clone, Copy)]
struct Level<'a> {
    job: Job<'a>,
    cuts: Cuts,
    cut: Cut,
    splitters: Array,
    table: Array,
    /// With its totals, unless the ranges are the lines.
    list: Option<(Array, Array)>,
}

impl Level<'_> {
    fn step(self, label: &str, kernel: impl Interface, shape: Shape, parts: u32) -> Draft {
        // All segments may be short. An idle workgroup of the largest tile costs 5 ns, which adds up to more than a loop does.
        let of_segments = if shape.tile() <= 2560 { 2112 } else { 528 };
        let most = if self.job.lines.segments { of_segments } else { u32::MAX };
        self.job
            .step_within(label, kernel, shape, parts.max(1), most)
            .with(self.job.word)
            .with(self.job.long_key)
            .with(self)
    }

    fn listing(self) -> wgsl::SampleListing {
        let (cut, (next_list, next_totals)) = (self.cut, self.list.expect("listed ranges"));
        wgsl::SampleListing {
            next_tile: cut.tile,
            next_mean_bucket: cut.mean_bucket,
            next_most_buckets: cut.buckets,
            next_oversampling: cut.oversampling,
            next_piece: cut.drawing.tile(),
            next_sole_bucket: self.cuts.bucket.tile(),
            next_rows: cut.list_rows(),
            next_list,
            next_totals,
        }
    }

    fn choose_splitters(self, graph: &mut Graph, arrays: Arrays) {
        let Cut { oversampling, drawing, picking, .. } = self.cut;
        let (key_words, [.., workgroups]) = (self.job.word.key_words(), self.cut.parts());
        let samples = self.cut.sample_words(key_words).map(|words| graph.scratch(words));
        let mut push = |step: Draft| {
            let layout = wgsl::SamplePieces { piece: drawing.tile(), oversampling, samples };
            graph.push(step.with(layout).with(SortedWords::all_given(key_words + 1)));
        };

        let draw = Place::of(arrays, |array| array.source).for_a_sample(self.job);
        push(self.step("sort a sample", draw, drawing, workgroups).with(self.job.policy.random()));
        if let Some(shape) = picking {
            let step = self.step("pick the splitters", wgsl::SamplePick {}, shape, workgroups);
            push(step.with(wgsl::SampleRuns { runs_each: 1 }));
        }
    }

    fn partition(self, graph: &mut Graph, arrays: Arrays, to: Place, stable: bool) {
        let lead = self
            .job
            .policy
            .numbers
            .sample
            .enough_buckets
            .saturating_mul(self.cuts.partition.tile())
            .min(1 << 30);
        let kernel = wgsl::SamplePartition { makes_indices: arrays.indices.is_some(), lead, stable };
        let from = Place::of(arrays, |array: DoubleBuffer| array.source);
        graph.push(
            self.step("partition each tile", kernel, self.cuts.partition, self.cut.parts()[0])
                .with(SortedWords::all_given(1))
                .with(Move::new(self.job, arrays, from, to)),
        );
    }

    fn collect(self, graph: &mut Graph, items: Move, next: Self) {
        let (listing, slices) = (next.listing(), self.job.policy.slices(self.cut.parts()[1]));
        count::clear(graph, self.job.policy, [Some(listing.next_totals), None, None]);
        let step = self.on_each_bucket("collect each bucket", wgsl::SampleCollect { slices }, slices);
        graph.push(step.with(items).with(listing));
    }

    fn on_each_bucket(self, label: &str, kernel: impl Interface, slices: u32) -> Draft {
        let (shape, buckets) = (self.cuts.bucket, self.cut.parts()[1] * slices);
        let runs = self.cut.ranges.length.div_ceil(self.cut.tile).div_ceil(slices);
        self.step(label, kernel, shape, buckets)
            .with(wgsl::SampleRuns { runs_each: runs.div_ceil(shape.threads).min(shape.items.div_ceil(3)) })
    }
}

impl Interface for Level<'_> {
    fn offer(self, offers: &mut Offers) {
        let Cut { mean_bucket, least_bucket, enough_buckets, buckets, .. } = self.cut;
        wgsl::SampleRanges {
            tile: self.cut.tile,
            mean_bucket,
            least_bucket,
            enough_buckets,
            most_buckets: buckets,
            pieces: self.cut.pieces(),
            listed: self.list.is_some(),
            ranges_are_read: self.list.is_some() || self.job.lines.ragged,
            range_list: self.list.map(|(list, _)| list),
            totals: self.list.map(|(_, totals)| totals.memory),
        }
        .offer(offers);
        wgsl::SampleSplitters { bucket_bits: self.cut.bucket_bits, splitters: self.splitters }.offer(offers);
        wgsl::SampleTable { table_pitch: self.cut.parts()[0], table: self.table }.offer(offers);
    }
}
