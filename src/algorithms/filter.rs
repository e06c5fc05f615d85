//! Top-k by a filter. A random sample of each row gives a threshold that a few times k items reach, and one read
//! marks those.

use super::threshold::Outputs;
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Job, StoredKey};
use crate::kernels::Interface;
use crate::kernels::wgsl::{self, HEADING_WORDS};
use crate::policy::{Sampling, Shape};

/// Leaves the survivors in their first order, for a sort.
pub fn select(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array) {
    let filter = Filter::new(graph, job, key, top, false);
    let room = filter.sampling.room;
    filter.choose(graph);
    filter.mark(graph, None);
    let collect = wgsl::FilterCollect { room, order };
    graph.push(filter.step(&format!("list {room} survivors"), collect, filter.marking, filter.tiles));
}

/// For so few survivors that each can count those before it.
pub fn select_and_rank(
    graph: &mut Graph,
    job: Job<'_>,
    key: StoredKey<'_>,
    top: u32,
    order: Array,
    outputs: Outputs,
) {
    let filter = Filter::new(graph, job, key, top, true);
    let room = filter.sampling.room;
    let entries = graph.scratch(3 * job.lines.number * room);
    filter.choose(graph);
    filter.mark(graph, Some(entries));
    graph.push(
        filter.ranking(&format!("keep the first of {room}"), entries, room, top, Some(order)).with(outputs),
    );
}

/// What the steps of one share.
struct Filter<'a> {
    job: Job<'a>,
    key: StoredKey<'a>,
    top: u32,
    sampling: Sampling,
    marking: Shape,
    tiles: u32,
    marks: Array,
}

/// A thread marks a word's worth of items.
fn tile_of(marking: Shape) -> Shape {
    Shape { items: u32::BITS, ..marking }
}

impl<'a> Filter<'a> {
    fn new(graph: &mut Graph, job: Job<'a>, key: StoredKey<'a>, top: u32, lists: bool) -> Self {
        let marking = job.policy.marking(key.word.key_words());
        let tiles = job.tile_count(tile_of(marking));
        let of_tiles = if lists { 0 } else { tiles * (2 + marking.threads) };
        Self {
            job,
            key,
            top,
            sampling: job.policy.sampling(job.lines.length, top),
            marking,
            tiles,
            marks: graph.scratch(job.lines.number * HEADING_WORDS + of_tiles),
        }
    }

    fn step(&self, label: &str, kernel: impl Interface, shape: Shape, workgroups: u32) -> Draft {
        let Self { job, key, marking, tiles, marks, .. } = *self;
        let step = job.step(label, kernel, shape, workgroups).with(key);
        step.with(job.tiles(tile_of(marking))).with(wgsl::FilterLayout { tiles, marks })
    }

    /// Returns the groups' minima.
    fn draw(&self, graph: &mut Graph) -> Array {
        let (policy, Sampling { groups, members, draws, span, .. }) = (self.job.policy, self.sampling);
        let (all_groups, shape) = (self.job.lines.number * groups, policy.drawing());
        let minima = graph.scratch(3 * all_groups);
        let draw = wgsl::FilterDraw { groups, members, draws, span_mask: span - 1, minima };
        let workgroups = (all_groups * members).div_ceil(shape.threads);
        graph.push(self.step("draw groups of items", draw, shape, workgroups).with(policy.random()));
        minima
    }

    fn choose(&self, graph: &mut Graph) {
        let (Job { policy, lines, .. }, label) = (self.job, "choose the thresholds");
        let (Sampling { groups, rank, .. }, minima) = (self.sampling, self.draw(graph));
        graph.push(if lines.number <= policy.numbers.ranked_minima / groups / groups {
            self.ranking(label, minima, groups, rank, None).with(Outputs::default())
        } else {
            let (kernel, shape) = (wgsl::FilterChoose { groups, rank, minima }, policy.choosing());
            let item = wgsl::WorkgroupItem { words: self.key.word.key_words() + 1, comparison: false };
            self.step(label, kernel, shape, (lines.number * groups).div_ceil(shape.tile())).with(item)
        });
    }

    fn ranking(&self, label: &str, entries: Array, room: u32, rank: u32, order: Option<Array>) -> Draft {
        let (shape, owners) = self.job.policy.ranking_of_entries();
        let workgroups = self.job.lines.number * room.div_ceil(owners);
        self.step(label, wgsl::FilterRank { owners, room, rank, entries, order }, shape, workgroups)
    }

    fn mark(&self, graph: &mut Graph, entries: Option<Array>) {
        let Self { job, top, sampling, marking, tiles, .. } = *self;
        let steps = [
            self.step("mark the items that reach them", wgsl::FilterMark {}, marking, tiles),
            self.step("count the marks", wgsl::FilterSettle { top }, marking, job.lines.number),
        ];
        for step in steps {
            graph.push(step.with(wgsl::FilterMarking { room: sampling.room, entries }));
        }
    }
}
