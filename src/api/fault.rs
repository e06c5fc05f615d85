//! What only the GPU can find wrong with an operation's data.

use std::fmt;

/// One finding of an operation's [status](crate::BoundSort::status).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) cause: Cause,
    /// The word that the GPU noted, which is greater than the limit.
    pub(crate) found: u32,
    pub(crate) limit: u32,
}

/// The causes of a [`Fault`], each with what the operation did about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// An offset is less than the one before. No segment was sorted or summed.
    OffsetsFall,
    /// Two ranges share an item. None was sorted.
    RangesOverlap,
    /// The last offset or a range's end is past the capacity, or a length is past its row. It was clamped.
    EndPastCapacity,
    /// The count on the GPU is past the capacity. It was clamped.
    CountPastCapacity,
    /// The count of rows or segments on the GPU is past those described. It was clamped.
    LineCountPastCapacity,
    /// A line has no item at the place of [`Sort::nth`](crate::Sort::nth), or none at all for a quantile. Its outputs
    /// are untouched.
    LineTooShort,
    /// There are more runs than the outputs have room for. The first were written.
    TooManyRuns,
    /// An index of a gather or a scatter is out of range. Its item did not move, and all others did.
    IndexOutOfRange,
    /// The count of a search's queries or of a merge's second array is past its capacity. It was clamped.
    OtherCountPastCapacity,
    /// The last offset of the queries is past their capacity. It was clamped.
    QueriesPastCapacity,
    /// [A check](crate::Search::check_order) found keys that are not sorted. The outputs mean nothing.
    NotSorted,
    /// The same, of a merge's second array.
    OtherNotSorted,
    /// A string's offsets fall, or lie past its key's bytes. They were clamped.
    StringOutOfBounds,
    /// A software driver ended the comparison of two strings early, so the order is wrong. Mesa 22 does so if many
    /// share hundreds of bytes.
    ComparisonCutShort,
}

impl Fault {
    /// What is wrong.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The count or the number of runs that did not fit, if that is the cause.
    pub fn needed(&self) -> Option<usize> {
        self.cause.has_number().then_some(self.found as usize)
    }
}

impl Cause {
    pub(crate) fn has_number(self) -> bool {
        matches!(self, Self::CountPastCapacity | Self::LineCountPastCapacity | Self::TooManyRuns)
            || matches!(self, Self::OtherCountPastCapacity | Self::QueriesPastCapacity)
    }

    pub(crate) fn message(self, found: &dyn fmt::Display, limit: u32) -> String {
        match self {
            Self::OffsetsFall => "an offset falls, so no segment was done: offsets must not fall".into(),
            Self::RangesOverlap => {
                "two ranges share an item, so none was sorted: they must not overlap".into()
            }
            Self::EndPastCapacity => {
                format!(
                    "a row or segment ends past the capacity, {limit}: shorten it, or plan for more items"
                )
            }
            Self::CountPastCapacity => {
                format!("the count is {found}, and the capacity {limit}: plan for more items")
            }
            Self::LineCountPastCapacity => {
                format!("the line count is {found}, and there are {limit} rows or segments: plan for more")
            }
            Self::StringOutOfBounds => {
                "a string ends before it begins, or past the bytes: offsets must not fall, or exceed those"
                    .into()
            }
            Self::ComparisonCutShort => {
                "this software driver cannot compare strings that share so many bytes: use a newer one".into()
            }
            Self::IndexOutOfRange => {
                "an index is out of range, so its item did not move: keep each below the length".into()
            }
            Self::LineTooShort => {
                "a line is too short to have the item to keep: allow that with Sort::skip_short_lines".into()
            }
            Self::TooManyRuns => format!("there are {found} runs, and room for {limit}: allow for more"),
            Self::OtherCountPastCapacity => {
                format!("the other count is {found}, and the capacity {limit}: plan for more items")
            }
            Self::QueriesPastCapacity => {
                format!("the queries' offsets end at {found}, and their capacity at {limit}: plan for more")
            }
            Self::NotSorted | Self::OtherNotSorted => {
                let keys = if self == Self::NotSorted { "keys" } else { "second array's keys" };
                format!(
                    "the {keys} are not sorted: item {found} precedes the one before it in its line. \
                     Sort them, or describe the order that they have"
                )
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause.message(&self.found, self.limit))
    }
}
