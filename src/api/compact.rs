use std::fmt;

use crate::api::error::{Result, ensure};
use crate::api::operands::{Column, Need, Role};
use crate::{Key, Sort};

/// The description of a compaction, which keeps the items whose [flag](crate::Buffers::flags) is not zero, in
/// their order.
///
/// The survivors move to the front of each array of [`values`](Self::values), and the rest of it is untouched.
/// Their number goes to [`count_out`](crate::Buffers::count_out), where a later step or an indirect draw can
/// read it.
///
/// ```
/// use wgsort::{Compact, Key, Slices};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let (is_alive, mut ages, mut alive) = ([false, true, false, true], [9.0, 0.5, 7.0, 1.5_f32], 0);
/// let slices = Slices::new().flags(&is_alive).values(&mut ages).count_out(&mut alive);
/// gpu.run(Compact::new(Key::Bool, 4).values::<f32>(), slices)?;
/// assert_eq!(ages[..alive as usize], [0.5, 1.5]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Compact {
    /// With the flags as keys that stay.
    items: Sort,
    most: Option<usize>,
    pub(crate) totals: bool,
}

impl Compact {
    /// For `capacity` items, or up to that many with a [CPU](Self::cpu_count) or [GPU](Self::gpu_count) count.
    /// Each has a flag of this type: a bool, or an integer of up to 32 bits.
    pub fn new(flag: Key, capacity: usize) -> Self {
        Self { items: Sort::new(flag, capacity).leave_keys(), most: None, totals: false }
    }

    /// Keeps the survivors of an array of values of any size. Call it once for each array, in the order in
    /// which you [give](crate::Buffers::values) them.
    pub fn values<V: bytemuck::Pod>(self) -> Self {
        self.values_of_size(size_of::<V>())
    }

    /// As [`values`](Self::values), for a size in bytes that is only known at run time.
    pub fn values_of_size(self, bytes: usize) -> Self {
        Self { items: self.items.values_of_size(bytes), ..self }
    }

    /// Also writes, as `u32`, the position that each survivor came from.
    pub fn indices(self) -> Self {
        Self { items: self.items.indices(), ..self }
    }

    /// Writes the survivors to [`values_out`](crate::Buffers::values_out), and leaves the values intact. That is
    /// faster than in place, where they go by way of scratch.
    pub fn outputs(self) -> Self {
        Self { items: self.items.outputs(), ..self }
    }

    /// Says that the outputs and the indices have room for this many items, and implies
    /// [`outputs`](Self::outputs). If more survive, the first are kept, and `count_out` says how many those are.
    /// [`totals`](Self::totals) shows whether that happened.
    pub fn at_most(self, items: usize) -> Self {
        Self { most: Some(items), ..self.outputs() }
    }

    /// Also writes how many flags are set, as [one `u32`](crate::Buffers::totals), whether or not their items had
    /// [room](Self::at_most).
    pub fn totals(self) -> Self {
        Self { totals: true, ..self }
    }

    /// As [`Sort::cpu_count`].
    pub fn cpu_count(self) -> Self {
        Self { items: self.items.cpu_count(), ..self }
    }

    /// As [`Sort::gpu_count`]. The count and `count_out` may be the same word.
    pub fn gpu_count(self) -> Self {
        Self { items: self.items.gpu_count(), ..self }
    }

    pub(crate) fn items(&self) -> &Sort {
        &self.items
    }

    /// The items in each output.
    pub(crate) fn room(&self) -> usize {
        self.most.unwrap_or(self.items.length())
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        self.items.columns().split_off(1)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let flag = self.items.keys[0].key;
        ensure!(
            flag.size() <= 4 && !flag.is_float(),
            InvalidSort,
            "a flag cannot be {flag}: make it a bool, or an integer of up to 32 bits"
        );
        self.items.check_values()
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        let (items, room) = (&self.items, self.room() as u64);
        let mut needs = vec![Need::new(Role::Flags, items.extent(), items.record_size(), false)];
        needs.extend(self.columns().into_iter().flat_map(|column| column.needs(items.extent(), room)));
        needs.extend(items.indices.then(|| Need::new(Role::Indices, room, 4, true)));
        needs.push(Need::new(Role::CountOut, 1, 4, true));
        needs.extend(self.totals.then(|| Need::new(Role::Totals, 1, 4, true)));
        needs.extend(items.layout_needs());
        needs
    }

    pub(crate) fn options_for(role: Role) -> Option<&'static str> {
        Some(match role {
            Role::Values(_) => "Compact::values",
            Role::ValuesOut(_) => "Compact::values, and Compact::outputs or Compact::at_most",
            Role::Indices => "Compact::indices",
            Role::Totals => "Compact::totals",
            Role::Count => "Compact::gpu_count",
            _ => return None,
        })
    }
}

impl fmt::Display for Compact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a compaction by ")?;
        self.items.describe_size(f)?;
        write!(f, " {} flags", self.items.keys[0].key)?;
        let most = format!("keeping at most {}", self.room());
        self.items.describe_options(f, &[(self.most.is_some(), &most), (self.totals, "with the total")])
    }
}
