//! Top-k by a threshold in each piece of a row, which also sorts what it keeps: see `top_of_pieces.wgsl`.

use super::minima;
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Job, StoredKey};
use crate::kernels::wgsl;
use crate::policy::Teams;

/// Those of the caller's outputs that need no gather afterwards.
#[derive(Clone, Copy, Default)]
pub struct Outputs {
    /// Whole records, of whole words.
    pub keys: Option<Array>,
    pub indices: Option<Array>,
}

pub fn select(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array, outputs: Outputs) {
    let (rows, teams) = (job.lines.number, job.policy.teams(job.lines.length, top, key.word.key_words()));
    let (mut length, mut candidates, mut candidates_slab) = (job.lines.length, Array::NOTHING, 0);
    for level in 0.. {
        let pieces = length.div_ceil(teams.piece());
        let chosen = if pieces == 1 { order } else { graph.scratch(rows * pieces * top) };
        let kernel = wgsl::TopOfPieces {
            level,
            is_last: (pieces == 1).into(),
            candidates_slab,
            chosen_slab: pieces * top,
            candidates,
            ..of_one_piece(teams, top, chosen, outputs)
        };
        let workgroups = (rows * pieces).div_ceil(teams.shape.threads / teams.threads);
        graph
            .push(job.step(format!("keep the first of {length}"), kernel, teams.shape, workgroups).with(key));
        if pieces == 1 {
            return;
        }
        length = length / teams.piece() * top + top.min(length % teams.piece());
        (candidates, candidates_slab) = (chosen, pieces * top);
    }
}

/// The same among the members of the groups that a descent chooses. The policy must have teams for those.
pub fn select_in_groups(
    graph: &mut Graph,
    job: Job<'_>,
    key: StoredKey<'_>,
    top: u32,
    order: Array,
    outputs: Outputs,
) {
    let (rows, teams) = (job.lines.number, job.policy.teams_for_groups(top).expect("one piece"));
    let (candidates, group) = (graph.scratch(rows * top), job.policy.minima().items);
    minima::choose_groups(graph, job, key, top, candidates);
    let kernel = wgsl::TopOfPieces { group, candidates, ..of_one_piece(teams, top, order, outputs) };
    let workgroups = rows.div_ceil(teams.shape.threads / teams.threads);
    graph.push(
        job.step(format!("keep the first of {}", top * group), kernel, teams.shape, workgroups).with(key),
    );
}

fn of_one_piece(teams: Teams, top: u32, chosen: Array, outputs: Outputs) -> wgsl::TopOfPieces {
    wgsl::TopOfPieces {
        team: teams.threads,
        group: 0,
        top,
        groups: teams.groups,
        room: teams.room,
        level: 0,
        is_last: 1,
        candidates_slab: 0,
        chosen_slab: top,
        candidates: Array::NOTHING,
        chosen,
        keys_out: outputs.keys,
        indices: outputs.indices,
    }
}
