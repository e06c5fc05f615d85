//! Top-k by a threshold in each piece of a line, which also sorts what it keeps: see `top_of_pieces.wgsl`.

use super::{minima, segments};
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Bins, Job, StoredKey};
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
    if let Some(bins) = job.bins {
        of_short_segments(graph, job, bins, key, top, order);
        return of_long_segments(graph, job, key, top, order);
    }
    let (rows, teams) = (job.lines.number, job.policy.teams(job.lines.length, top, key.word.key_words()));
    let (mut candidates, mut candidates_slab) = (Array::NOTHING, 0);
    for (length, level) in teams.levels(job.lines.length).zip(0..) {
        let pieces = length.div_ceil(teams.piece());
        let chosen = if pieces == 1 { order } else { graph.scratch(rows * pieces * top) };
        let kernel = wgsl::TopOfPieces {
            is_last: (pieces == 1).into(),
            candidates,
            ..last_level(teams, chosen, outputs)
        };
        let of_rows = wgsl::PiecesOfRows { level, candidates_slab, chosen_slab: pieces * top };
        graph.push(step(job, key, teams, kernel, length, rows * pieces, 0).with(of_rows));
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
    let kernel = wgsl::TopOfPieces { candidates, ..last_level(teams, order, outputs) };
    let of_rows = wgsl::PiecesOfRows { level: 0, candidates_slab: 0, chosen_slab: top };
    graph.push(step(job, key, teams, kernel, top * group, rows, group).with(of_rows));
}

/// Whether the mean segment is worth a team, and a team holds any short one.
pub fn wins_on_segments(job: Job<'_>, top: u32, key_words: u32) -> bool {
    let Job { policy, lines, .. } = job;
    let short = without_windows(job).longest_short_line();
    [lines.length / lines.number.max(1), u32::MAX]
        .iter()
        .all(|&length| policy.thresholds_win(length, top, key_words))
        && policy.teams(short, top, key_words).piece() >= short
}

/// Segments need this before `select`.
pub fn bin<'a>(graph: &mut Graph, job: Job<'a>, key: StoredKey<'_>, top: u32) -> Job<'a> {
    segments::bin(graph, without_windows(job), job.policy.teams(u32::MAX, top, key.word.key_words()).shape)
}

fn without_windows(job: Job<'_>) -> Job<'_> {
    Job { counts_segments: false, ..job }
}

fn of_short_segments(
    graph: &mut Graph,
    job: Job<'_>,
    bins: Bins,
    key: StoredKey<'_>,
    top: u32,
    order: Array,
) {
    let (lines, teams_for) = (job.lines, |length| job.policy.teams(length, top, key.word.key_words()));
    let mut up_to = job.longest_short_line();
    while up_to > 0 {
        let (teams, shorter) = (teams_for(up_to), up_to / job.policy.numbers.team_spread);
        let above = if teams_for(shorter.max(1)).piece() < teams.piece() { shorter } else { 0 };
        if above < lines.length {
            let kernel =
                wgsl::TopOfPieces { short_segments: true, ..last_level(teams, order, Outputs::default()) };
            let most = lines.number.min(lines.length / (above + 1));
            graph.push(step(job, key, teams, kernel, up_to, most, 0).with(bins.listed(above, up_to)));
        }
        up_to = above;
    }
}

/// The levels go back and forth between two columns, within each segment's own range.
fn of_long_segments(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array) {
    if !job.has_long_lines() {
        return;
    }
    let (teams, columns) =
        (job.policy.teams(u32::MAX, top, key.word.key_words()), [order, job.column(graph)]);
    let levels = || teams.levels(job.lines.length);
    for (length, later_levels) in levels().zip((0..levels().count()).rev()) {
        let kernel = wgsl::TopOfPieces {
            is_last: (later_levels == 0).into(),
            candidates: columns[1 - later_levels % 2],
            ..last_level(teams, columns[later_levels % 2], Outputs::default())
        };
        let step = step(job, key, teams, kernel, length, job.tile_count(teams.shape), 0);
        graph.push(step.with(wgsl::PiecesOfLongSegments { later_levels: later_levels as u32 }));
    }
}

fn last_level(Teams { groups, room, .. }: Teams, chosen: Array, outputs: Outputs) -> wgsl::TopOfPieces {
    let (candidates, Outputs { keys: keys_out, indices }) = (Array::NOTHING, outputs);
    wgsl::TopOfPieces {
        short_segments: false,
        groups,
        room,
        is_last: 1,
        candidates,
        chosen,
        keys_out,
        indices,
    }
}

fn step(
    job: Job<'_>,
    key: StoredKey<'_>,
    teams: Teams,
    kernel: wgsl::TopOfPieces,
    length: u32,
    pieces: u32,
    group: u32,
) -> Draft {
    let mut workgroups = pieces.div_ceil(teams.shape.threads / teams.threads);
    if job.lines.segments {
        // Many of these pieces may not exist.
        workgroups = workgroups.min(job.policy.numbers.team_workgroups);
    }
    let levels = wgsl::PiecesLevels { team: teams.threads, group, top: teams.top };
    job.step(format!("keep the first of {length}"), kernel, teams.shape, workgroups).with(key).with(levels)
}
