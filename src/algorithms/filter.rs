//! Top-k by a filter. A random sample of each row gives a threshold that a few times k items reach, and one read
//! marks those.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Job, StoredKey};
use crate::kernels::wgsl::{self, HEADING_WORDS};
use crate::policy::{Sampling, Shape};

pub fn sampling(job: Job<'_>, top: u32) -> Sampling {
    job.policy.sampling(job.lines.length, top)
}

pub fn select(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array) {
    let (policy, rows, key_words) = (job.policy, job.lines.number, key.word.key_words());
    let Sampling { groups, members, draws, span, rank, room } = sampling(job, top);
    let marking = policy.marking(key_words);
    let tile = Shape { items: u32::BITS, ..marking };
    let tiles = job.tile_count(tile);
    let minima = graph.scratch(3 * rows * groups);
    let marks = graph.scratch(rows * HEADING_WORDS + tiles * (2 + tile.threads));
    let mut push = |step: Draft| {
        graph.push(step.with(key).with(job.tiles(tile)).with(wgsl::FilterLayout { tiles, marks }));
    };

    let (draw, shape) =
        (wgsl::FilterDraw { groups, members, draws, span_mask: span - 1, minima }, policy.drawing());
    let workgroups = (rows * groups * members).div_ceil(shape.threads);
    push(job.step("draw groups of items", draw, shape, workgroups).with(policy.random()));

    let (choose, shape) = (wgsl::FilterChoose { groups, rank, minima }, policy.choosing());
    let step = job.step("choose the thresholds", choose, shape, (rows * groups).div_ceil(shape.tile()));
    push(step.with(wgsl::WorkgroupItem { words: key_words + 1, comparison: false }));

    push(job.step("mark the items that reach them", wgsl::FilterMark {}, marking, tiles));
    push(job.step("sum the marks", wgsl::FilterSettle { top, room }, marking, rows));
    push(job.step(format!("list {room} survivors"), wgsl::FilterCollect { room, order }, marking, tiles));
}
