use std::fmt;

use crate::Sort;
use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};
use crate::api::sort::Count;
use crate::api::sort::sides::Sides;

/// The description of a merge of two sorted arrays into outputs. It is stable: of equal keys, the first array's come first.
///
/// A [`Sort`] describes the first array, and may be the very one that ordered it. The
/// [second](crate::Buffers::other_keys) has the same key types, orders, records and values. The merge writes what that
/// sort would write with [`outputs`](Sort::outputs): the keys unless it [leaves](Sort::leave_keys) them, and any values and
/// indices. An index is a position in the first array, or that array's capacity plus a position in the second.
/// If that sort moves its keys to [`outputs`](Sort::outputs), their bitmaps are read from bit 0, where it wrote them.
///
/// If the keys are not sorted, the outputs still hold items of the inputs, but some may be missing and others repeated.
///
/// ```
/// use wgsort::{Merge, Slices, Sort};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let (first, second, mut merged, mut order) = ([1, 4, 4], [2, 4], [0; 5], [0; 5]);
/// let slices = Slices::read_keys(&first).other_keys(&second).keys_out(&mut merged).indices(&mut order);
/// gpu.run(Merge::new(Sort::of(&first).indices(), second.len()), slices)?;
/// assert_eq!((merged, order), ([1, 2, 4, 4, 4], [0, 3, 1, 2, 4]));
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Merge {
    pub(crate) sides: Sides,
    /// A sort of both arrays together, which has the merge's outputs.
    pub(crate) merged: Sort,
    pub(crate) writes_count: bool,
}

impl Merge {
    /// With a second array of `capacity` items.
    pub fn new(first: Sort, capacity: usize) -> Self {
        let sides = Sides::new(first.clone(), capacity, false);
        let mut merged = sides.other.clone().outputs();
        merged.shape = vec![first.length().saturating_add(capacity)];
        (merged.moves_keys, merged.indices) = (first.moves_keys || first.is_sorted, first.indices);
        merged.value_sizes = first.value_sizes;
        Self { sides, merged, writes_count: false }
    }

    /// Also writes the number of merged items to [`count_out`](crate::Buffers::count_out), which may be the word of
    /// either count.
    pub fn count_out(self) -> Self {
        Self { writes_count: true, ..self }
    }

    /// As [`Search::check_order`](crate::Search::check_order), for both arrays.
    pub fn check_order(mut self) -> Self {
        self.sides.checks_order = true;
        self
    }

    /// Lets [`BoundSort::set_other_count`](crate::BoundSort::set_other_count) say how many items the second array has.
    pub fn cpu_other_count(mut self) -> Self {
        self.sides.other = self.sides.other.cpu_count();
        self
    }

    /// Reads how many items the second array has from [a word on the GPU](crate::Buffers::other_count), as
    /// [`Sort::gpu_count`] does for the first.
    pub fn gpu_other_count(mut self) -> Self {
        self.sides.other = self.sides.other.gpu_count();
        self
    }

    pub(crate) fn items(&self) -> &Sort {
        &self.sides.first
    }

    pub(crate) fn count_varies(&self) -> bool {
        self.sides.first.count != Count::Fixed || self.sides.other.count != Count::Fixed
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.sides.check()?;
        ensure!(
            self.items().is_one_array(),
            InvalidSort,
            "a merge takes two whole arrays, with no rows or segments: describe the first with Sort::new"
        );
        self.merged.check()
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        let (Sides { first, other, .. }, mut needs) = (&self.sides, self.sides.needs());
        for (nth, &size) in self.merged.value_sizes.iter().enumerate() {
            needs.push(Need::new(Role::Values(nth), first.extent(), size, false));
            needs.push(Need::new(Role::OtherValues(nth), other.extent(), size, false));
        }
        needs.extend(self.merged.needs().into_iter().filter(|need| need.written));
        needs.extend(self.writes_count.then(|| Need::new(Role::CountOut, 1, 4, true)));
        needs
    }

    pub(crate) fn options_for(role: Role) -> Option<&'static str> {
        match role {
            Role::Values(_) | Role::OtherValues(_) | Role::ValuesOut(_) => Some("Sort::values"),
            Role::Indices => Some("Sort::indices"),
            Role::CountOut => Some("Merge::count_out"),
            _ => Sides::options_for(role),
        }
    }
}

impl fmt::Display for Merge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a merge of ")?;
        self.sides.other.describe_size(f)?;
        f.write_str(" items into ")?;
        self.sides.describe(f)?;
        let payload = [(!self.merged.value_sizes.is_empty(), "values"), (self.merged.indices, "indices")];
        payload.iter().filter(|(chosen, _)| *chosen).try_for_each(|(_, name)| write!(f, ", with {name}"))
    }
}
