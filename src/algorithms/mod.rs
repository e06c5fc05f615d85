//! The algorithms, a file each. Each is a function from a job and its arrays to steps.
//!
//! This file names those among which a strategy chooses. The other files are parts that several of them use, and the
//! steps around a sort.

mod bitonic;
pub mod compact;
pub mod count;
pub mod counting;
pub mod disorder;
pub mod filter;
pub mod gather;
mod merge;
pub mod merge_arrays;
pub mod nth;
mod onesweep;
mod radix;
pub mod sample;
pub mod search;
pub mod segments;
pub mod strings;
pub mod sums;
mod threshold;
mod tile;
mod transpose;

use crate::graph::Graph;
use crate::job::{Arrays, Job, StoredKey};
use crate::kernels::wgsl;

/// A local sort binds the caller's arrays, their outputs and their alternates, and cannot do with fewer.
/// Nor can a sort that keeps its top, or a selection, which needs two more to write the outputs.
pub(crate) const FAST_KERNELS_BUFFERS: u32 = 6;

/// A way to sort every line of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    TileBitonic,
    Counting,
    Sample,
    Onesweep,
    Radix,
    Bitonic,
    Merge,
}

impl Method {
    /// Whether it sorts the job exactly, however slowly. Of segments, it is asked only for the long ones.
    pub fn supports(self, job: Job<'_>) -> bool {
        let (is_wide, keeps_top, is_compared) =
            (job.item.is_wide(), job.top.is_some(), job.comparison.is_some());
        match self {
            Self::TileBitonic => !is_wide && !job.has_long_lines(),
            Self::Counting => !is_compared && counting::supports(job),
            Self::Sample => !is_compared && sample::supports(job),
            // The others move a word of key and a word of payload, of every item.
            _ if is_wide || keeps_top => false,
            Self::Onesweep => !is_compared && onesweep::supports(job),
            Self::Radix => !is_compared && radix::supports(job),
            Self::Bitonic => job.has_long_lines(),
            Self::Merge => is_compared && job.has_long_lines(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::TileBitonic => "bitonic tile sort",
            Self::Counting => "counting sort",
            Self::Sample => "sample sort",
            Self::Onesweep => "Onesweep",
            Self::Radix => "plain radix sort",
            Self::Bitonic => "bitonic network",
            Self::Merge => "merge sort",
        }
    }

    fn sort(self, graph: &mut Graph, job: Job<'_>, arrays: Arrays) {
        match self {
            Self::TileBitonic => tile::sort(graph, job, arrays),
            Self::Counting => counting::sort(graph, job, arrays),
            Self::Sample => gather::with_one_payload(graph, job, arrays, sample::sort),
            Self::Onesweep => gather::with_one_payload(graph, job, arrays, onesweep::sort),
            Self::Radix => gather::with_one_payload(graph, job, arrays, radix::sort),
            Self::Bitonic => bitonic::sort(graph, job, arrays),
            Self::Merge => gather::with_one_payload(graph, job, arrays, merge::sort),
        }
    }
}

/// How the lines meet their method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrangement {
    AsTheyLie(Method),
    Transposed(Method),
    /// Segments, with a method for each length that they can have.
    Segmented {
        short: Method,
        long: Option<Method>,
    },
}

impl Arrangement {
    /// None if those are short segments.
    pub fn of_longest_lines(self) -> Option<Method> {
        match self {
            Self::AsTheyLie(method) | Self::Transposed(method) => Some(method),
            Self::Segmented { long, .. } => long,
        }
    }

    /// Returns the job with any bins and faults that it has found, which later steps can use.
    pub fn sort<'a>(self, graph: &mut Graph, job: Job<'a>, arrays: Arrays) -> Job<'a> {
        match self {
            Self::AsTheyLie(method) => method.sort(graph, job, arrays),
            Self::Transposed(method) => {
                transpose::around(graph, job, arrays, |graph, job, arrays| method.sort(graph, job, arrays));
            }
            Self::Segmented { short, long } => return segments::sort(graph, job, arrays, short, long),
        }
        job
    }
}

/// A way to find the first items of each line, in order, without sorting the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Thresholds,
    Filter,
}

impl Selection {
    pub fn name(self) -> &'static str {
        match self {
            Self::Thresholds => "thresholds",
            Self::Filter => "filter",
        }
    }

    pub fn select(
        self,
        graph: &mut Graph,
        job: Job<'_>,
        key: StoredKey<'_>,
        top: u32,
        outputs: wgsl::SelectOutputs,
    ) {
        let job = Job { top: Some(top), ..job };
        match self {
            Self::Thresholds => threshold::select(graph, job, key, top, outputs),
            Self::Filter => filter::select(graph, job, key, top, outputs),
        }
    }
}
