//! Top-k by a threshold in each piece of a line, which also sorts what it keeps: see `top_of_pieces.wgsl`.

use super::{minima, segments};
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::{Bins, Job, StoredKey};
use crate::kernels::{Interface, Offers, wgsl};
use crate::policy::Teams;

/// `top_of_tiny.wgsl` reads 8 keys at a time.
const SMALLEST_TINY_PIECE: u32 = 8;

/// Those of the caller's outputs that need no gather afterwards.
#[derive(Clone, Copy, Default)]
pub struct Outputs {
    /// Whole records, of whole words.
    pub keys: Option<Array>,
    pub indices: Option<Array>,
    /// Then nothing needs the items' addresses.
    pub are_all: bool,
}

impl Interface for Outputs {
    fn offer(self, offers: &mut Offers) {
        wgsl::TopOutputs { keys_out: self.keys, indices: self.indices }.offer(offers);
    }
}

pub fn select(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array, outputs: Outputs) {
    if let Some(bins) = job.bins {
        let steps = [
            of_short_segments(job, bins, key, top, order, outputs),
            of_long_segments(graph, job, key, top, order),
        ];
        return steps.into_iter().flatten().for_each(|step| graph.push(step.with(outputs)));
    }
    let (rows, teams) = (job.lines.number, job.policy.teams(job.lines.length, top, key.word.key_words()));
    let (mut candidates, mut candidates_slab) = (Array::NOTHING, 0);
    for (length, level) in teams.levels(job.lines.length).zip(0..) {
        let pieces = length.div_ceil(teams.piece());
        let chosen = if pieces == 1 { order } else { graph.scratch(rows * pieces * top) };
        let kernel =
            wgsl::TopOfPieces { is_last: (pieces == 1).into(), candidates, ..last_level(teams, chosen) };
        let of_rows = wgsl::PiecesOfRows { level, candidates_slab, chosen_slab: pieces * top };
        graph.push(step(job, key, teams, kernel, length, rows * pieces, 0).with(of_rows).with(outputs));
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
    let kernel = wgsl::TopOfPieces { candidates, ..last_level(teams, order) };
    let of_rows = wgsl::PiecesOfRows { level: 0, candidates_slab: 0, chosen_slab: top };
    graph.push(step(job, key, teams, kernel, top * group, rows, group).with(of_rows).with(outputs));
}

/// Whether any segment or at least the mean one is worth a team, and a team holds any short one.
pub fn wins_on_segments(job: Job<'_>, top: u32, key_words: u32) -> bool {
    let Job { policy, lines, .. } = job;
    let (short, wins_at) = (without_windows(job).longest_short_line(), |length| {
        policy.thresholds_win(length, top, key_words, false)
    });
    (top <= policy.numbers.top_of_any_segments || wins_at(lines.length / lines.number.max(1)))
        && wins_at(u32::MAX)
        && policy.teams(short, top, key_words).piece() >= short
}

/// Segments need this before `select`.
pub fn bin<'a>(graph: &mut Graph, job: Job<'a>, key: StoredKey<'_>, top: u32) -> Job<'a> {
    segments::bin(graph, without_windows(job), job.policy.teams(u32::MAX, top, key.word.key_words()).shape)
}

fn without_windows(job: Job<'_>) -> Job<'_> {
    Job { counts_segments: false, ..job }
}

/// A dispatch for each size of team.
fn of_short_segments(
    job: Job<'_>,
    bins: Bins,
    key: StoredKey<'_>,
    top: u32,
    order: Array,
    outputs: Outputs,
) -> Vec<Draft> {
    let (Job { policy, lines, .. }, key_words) = (job, key.word.key_words());
    let (mut up_to, mut steps, tiny) =
        (job.longest_short_line(), Vec::new(), policy.numbers.tiny_top_segment);
    while up_to > 0 {
        let most = |above| lines.number.min(lines.length / (above + 1));
        let (above, step) = if up_to <= tiny {
            let above = if up_to > SMALLEST_TINY_PIECE { up_to / 2 } else { 0 };
            let teams = policy.tiny_teams(up_to.max(SMALLEST_TINY_PIECE), top, key_words);
            let kernel = wgsl::TopOfTiny { chosen: (!outputs.are_all).then_some(order) };
            (above, step(job, key, teams, kernel, up_to, most(above), 0))
        } else {
            let (teams, shorter) = (policy.teams(up_to, top, key_words), up_to / policy.numbers.team_spread);
            let is_smaller = shorter > tiny && policy.teams(shorter, top, key_words).piece() < teams.piece();
            let above = if is_smaller { shorter } else { tiny };
            let kernel = wgsl::TopOfPieces { short_segments: true, ..last_level(teams, order) };
            (above, step(job, key, teams, kernel, up_to, most(above), 0))
        };
        steps.extend((above < lines.length).then(|| step.with(bins.listed(above, up_to))));
        up_to = above;
    }
    steps
}

/// The levels go back and forth between two columns, within each segment's own range.
fn of_long_segments(
    graph: &mut Graph,
    job: Job<'_>,
    key: StoredKey<'_>,
    top: u32,
    order: Array,
) -> Vec<Draft> {
    if !job.has_long_lines() {
        return Vec::new();
    }
    let (teams, columns) =
        (job.policy.teams(u32::MAX, top, key.word.key_words()), [order, job.column(graph)]);
    let levels = || teams.levels(job.lines.length);
    let level = |(length, later_levels): (u32, usize)| {
        let kernel = wgsl::TopOfPieces {
            is_last: (later_levels == 0).into(),
            candidates: columns[1 - later_levels % 2],
            ..last_level(teams, columns[later_levels % 2])
        };
        let step = step(job, key, teams, kernel, length, job.tile_count(teams.shape), 0);
        step.with(wgsl::PiecesOfLongSegments { later_levels: later_levels as u32 })
    };
    levels().zip((0..levels().count()).rev()).map(level).collect()
}

fn last_level(Teams { groups, room, .. }: Teams, chosen: Array) -> wgsl::TopOfPieces {
    wgsl::TopOfPieces { short_segments: false, groups, room, is_last: 1, candidates: Array::NOTHING, chosen }
}

fn step(
    job: Job<'_>,
    key: StoredKey<'_>,
    teams: Teams,
    kernel: impl Interface,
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
    job.step(format!("keep the first of {length}"), kernel, teams.shape, workgroups)
        .with(key)
        .with(levels)
        .with(job.tiles(teams.shape))
}
