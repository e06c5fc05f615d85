//! Scans and reductions.

use crate::api::by::{By, Place};
use crate::api::fault::Cause;
use crate::api::key::{Encoding, Key};
use crate::api::sums::Fold;
use crate::array::Array;
use crate::graph::{Draft, Graph, Note};
use crate::job::{Job, Word};
use crate::kernels::wgsl::{
    self, FIRST_TAIL, LAST_OFFSET, OFFSETS_FELL, RUN_TAIL_WORDS, SPAN_STATUS_WORDS, TAIL_WORDS, TAILS_EACH,
};

#[derive(Clone, Copy)]
pub struct Sums {
    pub number: Key,
    pub fold: Fold,
    pub skips_nans: bool,
    pub is_inclusive: bool,
    pub values: Array,
    pub offsets: Option<Array>,
    /// One for each item.
    pub sums: Option<Array>,
    /// One for each line.
    pub totals: Option<Array>,
}

impl Sums {
    fn words(self) -> u32 {
        self.number.size() as u32 / 4
    }

    /// Gives a step the interfaces of `sums/number`, `sums/scan` and `sums/outputs`.
    fn lend(self, step: Draft, restarts: bool) -> Draft {
        let Self { number, fold, skips_nans, values, sums, totals, .. } = self;
        // An extreme is the last number in this order.
        let nans = if skips_nans { Some(Place::First) } else { (fold != Fold::Sum).then_some(Place::Last) };
        step.with(Word::of(&By { descending: fold == Fold::Minimum, nans, ..By::new(number) })[0])
            .with(wgsl::SumsNumber { words: self.words(), is_extreme: fold != Fold::Sum, values })
            .with(wgsl::SumsScan { restarts })
            .with(wgsl::SumsOutputs { sums, totals })
    }
}

/// The keys by which a reduction finds its lines, and where the first of each goes.
pub struct Runs {
    pub keys: Array,
    pub key_words: u32,
    pub room: u32,
    pub run_keys: Array,
    pub count_out: Array,
}

pub fn sum(graph: &mut Graph, job: Job<'_>, work: Sums) {
    let (Job { policy, lines, .. }, numbers) = (job, &job.policy.numbers);
    let (shape, rounds) = (policy.sums(work.words()), numbers.around.one_pass_rounds.at(lines.items));
    let (span, spans) = (rounds * shape.tile(), lines.items.div_ceil(rounds * shape.tile()));
    let is_one_array = lines.number == 1 && !lines.segments && !lines.number_varies;
    // A look-back may read numbers again that a scan in place has replaced, and adds in another order each time.
    let is_exact = work.sums.is_some_and(|sums| sums != work.values) && !work.number.is_float();
    // In a second round of the grid, a workgroup would wait for some that have not started.
    let suits = numbers.shortcuts && lines.items > numbers.around.one_pass_above && job.grid(spans) == spans;
    if !(is_one_array && is_exact && suits) {
        return in_two_passes(graph, job, work);
    }
    let (patience, stalled_tiles) = (numbers.onesweep.patience, numbers.hooks.stalled_tiles);
    let look_back = wgsl::SumsLookBack {
        span,
        patience,
        stalled_tiles,
        statuses: graph.state(spans * SPAN_STATUS_WORDS),
    };
    let kernel = wgsl::SumInOnePass { rounds, is_inclusive: work.is_inclusive };
    graph.push(work.lend(job.step("sum each span", kernel, shape, spans), false).with(look_back));
}

/// The first sums what each block leaves open, and the second carries that into the blocks after it. So no workgroup
/// waits for another, and floats are added in the same order in every run.
fn in_two_passes(graph: &mut Graph, job: Job<'_>, work: Sums) {
    let (Job { policy, lines, .. }, Sums { is_inclusive, offsets, .. }) = (job, work);
    let shape = policy.sums(work.words());
    let blocks =
        job.grid((lines.items + lines.number).div_ceil(shape.tile()).min(policy.numbers.around.sum_blocks));
    let has_tails = blocks > 1 || lines.segments;
    // As state they can hold the status too, for which some devices have no binding to spare.
    let words = FIRST_TAIL + blocks * TAIL_WORDS;
    let tails = if lines.segments { graph.state(words) } else { graph.scratch(words) };
    if lines.segments {
        graph.note(Note::new(Cause::OffsetsFall, tails, OFFSETS_FELL, 0));
        graph.note(Note::new(Cause::EndPastCapacity, tails, LAST_OFFSET, lines.length));
    }

    let is_dense = lines.segments || lines.number == 1 || (lines.are_dense() && !lines.count_varies);
    let mut push = |step: Draft| {
        let step = work.lend(step, lines.are_a_batch()).with(wgsl::SumsLines { is_dense, offsets });
        graph.push(step.with(wgsl::SumsTails { tails }));
    };
    if has_tails {
        let first_stride = shape.threads.pow(lines.number.ilog(shape.threads));
        let end_steps = policy.line_end_steps(lines.items, lines.number);
        push(job.step("sum each block's tail", wgsl::SumTails { first_stride, end_steps }, shape, blocks));
    }
    let empty = of_nothing(work.number, work.fold);
    let (empty_high, empty_low) = ((empty >> 32) as u32, empty as u32);
    let kernel = wgsl::SumLines { has_tails, is_inclusive, empty_high, empty_low };
    push(job.step("sum along each block", kernel, shape, blocks));
}

/// Here too no workgroup waits: see `sums/runs.wgsl`.
pub fn by_key(graph: &mut Graph, job: Job<'_>, work: Sums, runs: Runs) {
    let Runs { keys, key_words: run_key_words, room, run_keys, count_out } = runs;
    let found = graph.state(1);
    graph.note(Note::new(Cause::TooManyRuns, found, 0, room));
    let (policy, items) = (job.policy, job.lines.items);
    let shape = policy.sums_of_runs();
    let blocks = job.grid(items.div_ceil(shape.tile()).clamp(1, policy.numbers.around.run_blocks));
    let listed = items.min(blocks.saturating_mul(room)).max(1);
    let [listed_keys, listed_sums] = [run_key_words, work.words()].map(|words| graph.scratch(listed * words));
    let tails = graph.scratch(blocks.next_multiple_of(TAILS_EACH) * RUN_TAIL_WORDS);
    let lists = wgsl::SumsRuns { run_tile: shape.tile(), longest_list: room, tails };
    let mut push = |step: Draft| graph.push(work.lend(step, true).with(lists.clone()));

    let tile =
        wgsl::SumsTileOfRuns { run_key_words, room, keys, keys_out: listed_keys, sums_out: listed_sums };
    push(job.step("sum each block's runs", wgsl::SumRuns {}, shape, blocks).with(tile));
    let last_listed = listed - 1;
    let kernel = wgsl::CollectRuns {
        run_key_words,
        room,
        last_listed,
        listed_keys,
        listed_sums,
        run_keys,
        count_out,
        found,
    };
    push(job.step("collect the runs", kernel, policy.collection_of_runs(), blocks));
}

/// The result for a line with no items, at the top of 64 bits.
fn of_nothing(number: Key, fold: Fold) -> u64 {
    const SIGN: u64 = 1 << 63;
    let (least, greatest) = match number.encoding() {
        Encoding::Unsigned => (0, u64::MAX),
        Encoding::Signed => (SIGN, !SIGN),
        Encoding::Float { greatest } => (u64::from(greatest) << 32 | SIGN, u64::from(greatest) << 32),
    };
    match fold {
        Fold::Sum => 0,
        Fold::Minimum => greatest,
        Fold::Maximum => least,
    }
}
