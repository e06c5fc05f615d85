//! Tries to give Onesweep a word whose top digits are spread evenly: see `equalize/curve.wgsl`.

use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::job::Job;
use crate::kernels::wgsl::{self, CURVE_BUCKETS, CURVE_CELLS};
use crate::kernels::{Interface, Offers};

/// What the steps that import `onesweep/radix_word.wgsl` are given.
#[derive(Clone, Copy)]
pub enum RadixWord {
    Ordinal,
    MaybeEqualized { curve: Array, verdict: Array },
}

impl Interface for RadixWord {
    fn offer(self, offers: &mut Offers) {
        let mut equalizing = None;
        if let Self::MaybeEqualized { curve, verdict } = self {
            wgsl::EqualizeCurve { curve }.offer(offers);
            equalizing = Some(verdict.memory);
        }
        wgsl::OnesweepRadixWord { equalizing }.offer(offers);
    }
}

/// Uniform integers need no such word, and would pay for the attempt.
pub fn is_worth_trying(Job { policy, lines, word, .. }: Job<'_>) -> bool {
    let is_of_its_size =
        policy.numbers.short_sort < lines.items && lines.items <= policy.numbers.equalize_up_to;
    word.is_float() && word.bit_count() == 32 && !word.is_wide() && is_of_its_size
}

/// The GPU takes the word only if its buckets look no longer than a `chunk`.
pub fn attempt(graph: &mut Graph, job: Job<'_>, keys_in: Array, chunk: u32) -> RadixWord {
    let (policy, numbers) = (job.policy, &job.policy.numbers);
    let (curve, verdict) = (graph.scratch(CURVE_CELLS), graph.state(4));
    let trial = wgsl::EqualizeTrial { keys_in, verdict, tallies: graph.scratch(CURVE_BUCKETS / 4) };
    let mut push = |step: Draft| {
        graph.push(step.with(wgsl::EqualizeCurve { curve }).with(trial.clone()).with(policy.random()))
    };

    let shape = policy.curve_fit();
    let fit = wgsl::EqualizeFit {
        cells_each: CURVE_CELLS.div_ceil(shape.threads),
        least_share: numbers.least_share,
    };
    push(job.step("fit a curve to a sample", fit, shape, (CURVE_BUCKETS / 4).div_ceil(shape.threads)));

    let (shape, most_hits) = (policy.curve_check(), numbers.hits_a_chunk);
    let stride = (chunk / most_hits).max(1);
    let workgroups = (job.lines.items / stride).div_ceil(shape.tile()).max(1);
    push(job.step(
        "check its buckets",
        wgsl::EqualizeCheck { neighbours: numbers.check_neighbours, stride, most_hits },
        shape,
        workgroups,
    ));
    RadixWord::MaybeEqualized { curve, verdict }
}
