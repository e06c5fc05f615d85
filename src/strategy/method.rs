//! The algorithm for one word of key and one of payload.

use crate::algorithms::{Arrangement, Method, onesweep, sample};
use crate::api::sort::Algorithm;
use crate::job::Job;

/// A local sort binds the caller's arrays, their outputs and their alternates, and cannot do with fewer.
/// Nor can a sort that keeps its top, or a selection that sorts, which needs two more to write the outputs.
pub(crate) const FAST_KERNELS_BUFFERS: u32 = 6;
/// The keys, the payload and their alternates.
const MERGE_BUFFERS: u32 = 4;

pub(super) fn arrangement(job: Job<'_>, algorithm: Algorithm) -> Arrangement {
    if job.lines.segments {
        let short = match algorithm {
            _ if job.counts_segments => Method::Window,
            Algorithm::Radix => Method::TileRadix,
            // Most segments are short, where the network is the faster.
            _ => Method::TileBitonic,
        };
        let middling = job.counts_segments.then_some(Method::Counting);
        Arrangement::Binned { short, middling, long: job.has_long_lines().then(|| method(job, algorithm)) }
    } else if job.lines.interleaved && job.has_long_lines() && algorithm != Algorithm::Bitonic {
        Arrangement::Transposed(method(Job { lines: job.lines.transposed(), ..job }, algorithm))
    } else if algorithm == Algorithm::Auto {
        as_they_lie(job, method(job, algorithm))
    } else {
        Arrangement::AsTheyLie(method(job, algorithm))
    }
}

/// Each dispatch takes a tile's time however small the count, so a sort with many of them is spared the smallest.
pub(super) fn as_they_lie(job: Job<'_>, method: Method) -> Arrangement {
    let is_lengthy = (method == Method::Sample && job.lines.has_cpu_count)
        || (method == Method::Radix && job.word.digit_count() > 2);
    if is_lengthy && job.lines.count_varies && may_sort_locally(job) {
        Arrangement::UnlessShort(method)
    } else {
        Arrangement::AsTheyLie(method)
    }
}

pub(super) fn may_sort_locally(job: Job<'_>) -> bool {
    job.policy.numbers.shortcuts && job.lines.are_rows() && job.binds(FAST_KERNELS_BUFFERS)
}

/// The first arm that matches wins.
pub(super) fn method(job: Job<'_>, algorithm: Algorithm) -> Method {
    let Job { policy, lines, .. } = job;
    let (length, items, digits) = (lines.length, lines.items, job.word.digit_count());
    let is_short = !job.has_long_lines();
    let may_count = policy.numbers.shortcuts && lines.are_rows();
    let may_sort_locally = may_sort_locally(job);
    let is_one_array = lines.number == 1 && !lines.number_varies && lines.are_dense();
    let has_few_long_rows = lines.number <= policy.numbers.most_swept_rows
        && !(lines.number_varies || lines.ragged)
        && lines.inner == 1
        && length > policy.numbers.swept_rows_above;
    // In a short sort it can seldom spare floats a pass.
    let suits_onesweep = lines.number == 1 && (digits < 4 || !job.word.is_float());
    let suits_samples = || (lines.number > 1 || job.word.is_float()) && sample::fits(job);
    match algorithm {
        Algorithm::Bitonic if is_short => Method::TileBitonic,
        Algorithm::Bitonic => Method::Bitonic,
        Algorithm::Radix if is_short => Method::TileRadix,
        Algorithm::Radix => Method::Radix,
        _ if policy.numbers.sample && sample::fits(job) => Method::Sample,
        // With fewer digits than these ask for, their own plain passes take no longer.
        _ if may_count && job.binds(MERGE_BUFFERS) && digits > 1 && policy.merge_wins(length, items) => {
            Method::Merge
        }
        _ if is_short && may_count && policy.counting_wins(length, items) => Method::Counting,
        _ if is_short && length.next_power_of_two() < policy.numbers.radix_from.at(items) => {
            Method::TileBitonic
        }
        _ if is_short => Method::TileRadix,
        _ if may_sort_locally && digits > 2 && suits_samples() => Method::Sample,
        _ if may_sort_locally && digits > 1 && is_one_array && onesweep::fits(job) => Method::Onesweep,
        _ if may_sort_locally && digits > 2 && has_few_long_rows && onesweep::fits(job) => Method::Onesweep,
        _ => Method::Radix,
    }
}
