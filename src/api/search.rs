use std::fmt;

use crate::Sort;
use crate::api::error::Result;
use crate::api::operands::{Need, Role};
use crate::api::sort::sides::Sides;

/// The description of a search of sorted keys. For each [query](crate::Buffers::queries) it writes to
/// [`indices`](crate::Buffers::indices) how many keys precede it: its lower bound, as NumPy's `searchsorted` gives it.
///
/// A [`Sort`] describes the keys, and may be the very one that ordered them. Its key types, orders, records, layout and
/// counts apply, and what it would write does not. A query has the form of a key: with records it is a record.
/// If that sort moves its keys to [`outputs`](Sort::outputs), their bitmaps are read from bit 0, where it wrote them.
///
/// Each line has its own queries, and a bound is a position within the line. The queries and the bounds of a tensor
/// have its shape with another length along the sorted axis, and no gaps. Those of segment `i` run from
/// [`query_offsets`](crate::Buffers::query_offsets)`[i]` up to `query_offsets[i + 1]`, and other bounds are untouched. If
/// either kind of offsets falls, nothing is searched, and the [status](crate::BoundSort::status) says so.
///
/// If the keys are not sorted, each bound is some position from 0 to its line's length.
///
/// ```
/// use wgsort::{Key, Search, Slices, Sort};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let (rows, queries, mut bounds) = ([[9, 7, 7, 1], [8, 6, 4, 2]], [[7, 0], [5, 9]], [0; 4]);
/// let search = Search::new(Sort::tensor(Key::I32, &[2, 4]).descending(), 2).upper_bound();
/// gpu.run(search, Slices::read_keys(&rows).queries(&queries).indices(&mut bounds))?;
/// assert_eq!(bounds, [3, 4, 2, 0]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Search {
    pub(crate) sides: Sides,
    pub(crate) answer: Answer,
}

/// Which keys a search counts for each query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Answer {
    LowerBound,
    UpperBound,
    Matches,
}

impl Search {
    /// For so many queries in each line of a tensor, or in all segments together.
    pub fn new(sorted: Sort, queries: usize) -> Self {
        Self { sides: Sides::new(sorted, queries, true), answer: Answer::LowerBound }
    }

    /// Also counts the keys that equal the query, as NumPy's `side="right"` does.
    pub fn upper_bound(self) -> Self {
        Self { answer: Answer::UpperBound, ..self }
    }

    /// Counts only the keys that equal the query: the upper bound less the lower. It takes about as long as both.
    pub fn matches(self) -> Self {
        Self { answer: Answer::Matches, ..self }
    }

    /// Also reads every key, and shows in the [status](crate::BoundSort::status) if they are
    /// [not sorted](crate::Cause::NotSorted). That takes a word of scratch for each. Slices are always checked.
    pub fn check_order(mut self) -> Self {
        self.sides.checks_order = true;
        self
    }

    /// Lets [`BoundSort::set_other_count`](crate::BoundSort::set_other_count) say how many queries take part.
    pub fn cpu_other_count(mut self) -> Self {
        self.sides.other = self.sides.other.cpu_count();
        self
    }

    /// Reads how many queries take part from [a word on the GPU](crate::Buffers::other_count), as [`Sort::gpu_count`]
    /// does for keys.
    pub fn gpu_other_count(mut self) -> Self {
        self.sides.other = self.sides.other.gpu_count();
        self
    }

    pub(crate) fn items(&self) -> &Sort {
        &self.sides.first
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.sides.check()
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        [self.sides.needs(), vec![Need::new(Role::Indices, self.sides.other.extent(), 4, true)]].concat()
    }

    pub(crate) fn options_for(role: Role) -> Option<&'static str> {
        match role {
            Role::QueryOffsets => Some("Sort::segments or Sort::ranges"),
            Role::Offsets | Role::Begins | Role::Ends | Role::Lengths | Role::LineCount => {
                Sort::options_for(role)
            }
            _ => Sides::options_for(role),
        }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a search for the {} of ",
            ["lower bounds", "upper bounds", "matches"][self.answer as usize]
        )?;
        self.sides.other.describe_size(f)?;
        f.write_str(" queries among ")?;
        self.sides.describe(f)
    }
}
