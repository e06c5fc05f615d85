//! The method that sorts a job. This table says where each is the fastest, and each method says what it supports.

use crate::algorithms::{Arrangement, FAST_KERNELS_BUFFERS, Method, counting, sample};
use crate::api::sort::Algorithm;
use crate::job::Job;
use crate::policy::{Policy, WIDE_TILE};

/// The first row wins whose condition holds and whose method supports the job. Some row takes any job that has narrow
/// items and keeps them all.
fn method(job: Job<'_>, algorithm: Algorithm) -> Option<Method> {
    use Method::{Bitonic, Counting, Merge, Onesweep, Radix, Sample, TileBitonic};
    let Job { policy, lines, word, item, .. } = job;
    let (numbers, digits) = (&policy.numbers, word.digit_count());
    let forced = forced(policy).filter(|_| algorithm == Algorithm::Auto);
    // Whether the kernels that are slow to compile may be chosen.
    let auto = algorithm == Algorithm::Auto && forced.is_none() && numbers.shortcuts;

    // Long values are better gathered while the cache holds their array.
    let is_gathered =
        item.is_wide() && !word.is_wide() && !word.is_prefix() && lines.items <= numbers.gather_up_to;
    let is_long = lines.length > WIDE_TILE.min(policy.largest_tile() / 2);
    // Integers are often uniform, which spares passes. Up to `short_sort` items then take only one.
    let may_be_uniform = !(word.is_float() || job.makes_indices);
    let short_sort = numbers.onesweep.short_sort;
    let takes_one_pass = may_be_uniform && (short_sort / 2..=short_sort).contains(&lines.items);
    let takes_few_passes =
        digits <= 2 || (lines.items > numbers.small_sort && (digits == 3 || takes_one_pass));
    let needs_two_levels = auto && lines.are_rows() && job.has_long_lines() && !sample::has_one_level(job);
    // Two levels take about as long as four passes, unless those must do without subgroups.
    let passes_beat_two_levels = may_be_uniform || policy.device.subgroup_widths.is_some();

    let table = [
        (TileBitonic, algorithm == Algorithm::Bitonic),
        (Bitonic, algorithm == Algorithm::Bitonic),
        (Radix, algorithm == Algorithm::Radix),
        (forced.unwrap_or(Radix), forced.is_some()),
        (Counting, auto && counting::wins(job)),
        (TileBitonic, true),
        (Merge, true),
        (Sample, auto && item.is_wide() && (lines.segments || (is_long && !is_gathered))),
        (Onesweep, auto && takes_few_passes),
        (Radix, digits <= 2),
        (Onesweep, needs_two_levels && passes_beat_two_levels),
        (Sample, auto && !item.is_wide()),
        (Radix, true),
    ];
    table.into_iter().find_map(|(method, wins)| (wins && method.supports(job)).then_some(method))
}

/// How the lines meet their method, if they have one.
pub(super) fn arrangement(job: Job<'_>, algorithm: Algorithm) -> Option<Arrangement> {
    let (lines, is_plain) = (job.lines, !job.item.is_wide() && job.top.is_none());
    if !is_plain && !job.binds(FAST_KERNELS_BUFFERS) {
        None
    } else if lines.segments {
        let short = if job.counts_segments { Method::Counting } else { Method::TileBitonic };
        let long = if job.has_long_lines() { Some(method(job, algorithm)?) } else { None };
        (is_plain || job.counts_segments).then_some(Arrangement::Segmented { short, long })
    } else if lines.interleaved && job.has_long_lines() && algorithm != Algorithm::Bitonic {
        let can_transpose = !job.item.is_wide() && (is_plain || !lines.count_varies);
        let transposed = Job { lines: lines.transposed(), ..job };
        method(transposed, algorithm).filter(|_| can_transpose).map(Arrangement::Transposed)
    } else {
        method(job, algorithm).map(Arrangement::AsTheyLie)
    }
}

/// What the tuning value `method` names, for tests and measurements.
pub(super) fn forced(policy: &Policy) -> Option<Method> {
    use Method::{Counting, Onesweep, Radix, Sample, TileBitonic};
    policy.numbers.hooks.method.map(|nth| [TileBitonic, Radix, Counting, Sample, Onesweep][nth as usize])
}
