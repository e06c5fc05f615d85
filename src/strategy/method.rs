//! The algorithm that sorts a job.

use crate::algorithms::{Arrangement, Method, counting, onesweep, sample};
use crate::api::sort::Algorithm;
use crate::job::Job;
use crate::policy::{Policy, WIDE_TILE};

/// A local sort binds the caller's arrays, their outputs and their alternates, and cannot do with fewer.
/// Nor can a sort that keeps its top, or a selection that sorts, which needs two more to write the outputs.
pub(crate) const FAST_KERNELS_BUFFERS: u32 = 6;

pub(super) fn arrangement(job: Job<'_>, algorithm: Algorithm) -> Arrangement {
    if job.lines.segments {
        let short = if job.counts_segments { Method::Counting } else { Method::TileBitonic };
        Arrangement::Segmented { short, long: job.has_long_lines().then(|| method(job, algorithm)) }
    } else if job.lines.interleaved && job.has_long_lines() && algorithm != Algorithm::Bitonic {
        Arrangement::Transposed(method(Job { lines: job.lines.transposed(), ..job }, algorithm))
    } else {
        Arrangement::AsTheyLie(method(job, algorithm))
    }
}

pub(super) fn may_sort_locally(job: Job<'_>) -> bool {
    job.policy.numbers.shortcuts
        && (job.lines.are_rows() || job.counts_segments)
        && job.binds(FAST_KERNELS_BUFFERS)
}

/// What the tuning value `method` names, for tests and measurements. The network has `Algorithm::Bitonic`.
pub(super) fn forced(policy: &Policy) -> Option<Method> {
    use Method::{Counting, Onesweep, Radix, Sample, TileBitonic};
    let methods = [TileBitonic, Radix, Counting, Sample, Onesweep];
    policy.numbers.hooks.method.map(|nth| methods[nth as usize])
}

/// Whether the method sorts the job exactly, however slowly.
pub(super) fn can_take(method: Method, job: Job<'_>) -> bool {
    let Job { policy, lines, item, .. } = job;
    let is_one_array = lines.number == 1 && !lines.number_varies && lines.are_dense();
    let has_buffers = job.binds(FAST_KERNELS_BUFFERS);
    match method {
        Method::Counting => {
            lines.are_rows()
                && (has_buffers || !item.is_wide())
                && policy.counting_of_lines(lines.length, lines.number, item).tile() >= lines.length
        }
        Method::Sample => (lines.are_rows() || job.counts_segments) && has_buffers && sample::fits(job),
        _ if item.is_wide() => false,
        Method::Onesweep => is_one_array && has_buffers && job.word.digit_count() > 1 && onesweep::fits(job),
        Method::TileBitonic => !job.has_long_lines(),
        // Each line has a row of its tables, so many short ones would pass the bound on scratch.
        Method::Radix if !job.has_long_lines() => {
            lines.are_rows() && job.binds(5) && lines.number <= job.affordable_rows(1)
        }
        Method::Radix | Method::Bitonic | Method::Merge => job.has_long_lines(),
    }
}

/// The first arm that matches wins. Wide items that their method cannot take are sorted a word at a time.
pub(super) fn method(job: Job<'_>, algorithm: Algorithm) -> Method {
    use Method::{Bitonic, Counting, Merge, Onesweep, Radix, Sample, TileBitonic};
    let Job { policy, lines, word, .. } = job;
    let (numbers, length, items, digits) = (&policy.numbers, lines.length, lines.items, word.digit_count());
    let (is_short, is_wide) = (!job.has_long_lines(), job.item.is_wide());
    // Integers are often uniform, which spares passes. Up to `short_sort` items then take only one.
    let may_be_uniform = !(word.is_float() || job.makes_indices);
    let suits_passes = digits == 3
        || (may_be_uniform
            && (numbers.onesweep.short_sort / 2..=numbers.onesweep.short_sort).contains(&items));
    let may = |method| numbers.shortcuts && can_take(method, job);
    match (algorithm, forced(policy)) {
        (Algorithm::Bitonic, _) if is_short => TileBitonic,
        (Algorithm::Bitonic, _) => Bitonic,
        _ if job.comparison.is_some() && is_short => TileBitonic,
        _ if job.comparison.is_some() => Merge,
        (Algorithm::Radix, _) if is_short && !can_take(Radix, job) => TileBitonic,
        (Algorithm::Radix, _) => Radix,
        (_, Some(forced)) if is_wide || can_take(forced, job) => forced,

        _ if counting::stretch_of_rows(job).is_some() && may(Counting) => Counting,

        // Wide items. Long values are gathered instead while the cache holds their array.
        _ if is_wide && lines.segments => Sample,
        _ if is_wide && policy.wide_counting_wins(length) && may(Counting) => Counting,
        _ if is_wide && length <= WIDE_TILE.min(policy.largest_tile() / 2) => Radix,
        _ if is_wide && !word.is_wide() && items <= numbers.gather_up_to => Radix,
        _ if is_wide => Sample,

        // Short lines.
        _ if policy.counting_wins(length, items) && may(Counting) => Counting,
        _ if is_short => TileBitonic,

        // Long lines. Onesweep takes only one array, and by two digits or more.
        _ if digits <= 2 && may(Onesweep) => Onesweep,
        _ if digits <= 2 => Radix,
        _ if suits_passes && items > numbers.small_sort && may(Onesweep) => Onesweep,
        _ if may(Sample) && sample::has_one_level(job) => Sample,
        // Two levels take about as long as four passes, unless those must do without subgroups.
        _ if (may_be_uniform || policy.device.subgroup_widths.is_some()) && may(Onesweep) => Onesweep,
        _ if may(Sample) => Sample,
        _ => Radix,
    }
}
