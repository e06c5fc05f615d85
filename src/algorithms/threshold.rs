//! Top-k by a threshold in each piece of a line: see `top_of_pieces.wgsl`.

use crate::graph::Graph;
use crate::job::{Job, SortedWords, StoredKey};
use crate::kernels::wgsl;

pub fn select(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, outputs: wgsl::SelectOutputs) {
    let (lines, key_words) = (job.lines, key.word.key_words());
    let teams = job.policy.teams(lines.length, top, key_words);
    let (mut candidates, mut candidates_slab) = (None, 0);
    for (length, level) in teams.levels(lines.length).zip(0..) {
        let pieces = length.div_ceil(teams.piece());
        let (next_slab, order) = match pieces {
            1 => (0, outputs.order),
            _ => (pieces * top, graph.scratch(lines.number * pieces * top)),
        };
        let kernel = wgsl::TopOfPieces { groups: teams.groups, room: teams.room, next_slab };
        let workgroups = (lines.number * pieces).div_ceil(teams.shape.threads / teams.threads);
        graph.push(
            job.step(format!("keep the first of {length}"), kernel, teams.shape, workgroups)
                .with(key)
                .with(SortedWords::all_given(key_words + 1))
                .with(wgsl::SelectPieces { team: teams.threads, level, candidates, candidates_slab })
                .with(job.kept())
                .with(wgsl::SelectOutputs { order, ..outputs }),
        );
        (candidates, candidates_slab) = (Some(order), next_slab);
    }
}
