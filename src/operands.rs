//! What a sort reads and writes: the caller's buffers or slices, each in a role.

use std::fmt;

use wgpu::BufferSlice;

use crate::Sort;
use crate::error::{Result, ensure};
use crate::sort::Count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Keys,
    KeysOut,
    Values,
    ValuesOut,
    Indices,
    Offsets,
    Count,
    Scratch,
}

impl Role {
    /// The option of [`Sort`] that calls for this role.
    fn option(self) -> &'static str {
        match self {
            Self::Keys | Self::Scratch => "new",
            Self::KeysOut => "outputs",
            Self::Values => "values",
            Self::ValuesOut => "values and Sort::outputs",
            Self::Indices => "indices",
            Self::Offsets => "segments",
            Self::Count => "gpu_count",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Keys => "`keys`",
            Self::KeysOut => "`keys_out`",
            Self::Values => "`values`",
            Self::ValuesOut => "`values_out`",
            Self::Indices => "`indices`",
            Self::Offsets => "`offsets`",
            Self::Count => "`count`",
            Self::Scratch => "`scratch`",
        })
    }
}

/// What a sort asks of one role.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub role: Role,
    pub bytes: u64,
    pub written: bool,
}

impl Sort {
    /// The roles that the caller must fill. Scratch is the plan's business.
    pub(crate) fn needs(&self) -> Vec<Need> {
        let words = self.extent().saturating_mul(4);
        let offsets = (self.segments.unwrap_or(0) as u64).saturating_add(1).saturating_mul(4);
        let (values, outputs) = (self.has_values(), self.outputs);
        [
            (true, Role::Keys, words, !outputs),
            (outputs, Role::KeysOut, words, true),
            (values, Role::Values, words, !outputs),
            (values && outputs, Role::ValuesOut, words, true),
            (self.indices, Role::Indices, words, true),
            (self.segments.is_some(), Role::Offsets, offsets, false),
            (self.count == Count::Gpu, Role::Count, 4, false),
        ]
        .into_iter()
        .filter(|(needed, ..)| *needed)
        .map(|(_, role, bytes, written)| Need { role, bytes, written })
        .collect()
    }
}

/// Pairs each need with the one operand given for it.
pub(crate) fn fill<T>(needs: &[Need], mut given: Vec<(Role, T)>) -> Result<Vec<(Need, T)>> {
    let mut filled = Vec::new();
    for &need in needs {
        let (role, option) = (need.role, need.role.option());
        let found = given.iter().position(|(given, _)| *given == role);
        ensure!(found.is_some(), InvalidBuffer, "{role} is missing: a sort with Sort::{option} needs it");
        filled.extend(found.map(|at| (need, given.remove(at).1)));
    }
    if let Some(&(role, _)) = given.first() {
        let repeated = needs.iter().any(|need| need.role == role);
        ensure!(!repeated, InvalidBuffer, "{role} was given twice: give it once");
        ensure!(
            given.is_empty(),
            InvalidBuffer,
            "{role} was given, but the sort has no use for it: leave it out, or add Sort::{}",
            role.option()
        );
    }
    Ok(filled)
}

/// The GPU buffers of one sort, for [`Plan::bind`](crate::Plan::bind).
///
/// Each needs [`STORAGE`](wgpu::BufferUsages::STORAGE) usage and no other, and starts at a multiple
/// of 4 bytes. A slice may be longer than the sort needs; the rest is untouched. Slices may share a
/// buffer, but what the sort writes must not overlap anything else that it uses.
#[derive(Clone, Debug)]
#[must_use]
pub struct Buffers<'a>(pub(crate) Vec<(Role, BufferSlice<'a>)>);

impl<'a> Buffers<'a> {
    /// The keys, tightly packed.
    pub fn keys(keys: BufferSlice<'a>) -> Self {
        Self(vec![(Role::Keys, keys)])
    }

    /// Where the sorted keys go, for a sort with [`outputs`](Sort::outputs).
    pub fn keys_out(self, keys: BufferSlice<'a>) -> Self {
        self.with(Role::KeysOut, keys)
    }

    /// The values, for a sort with [`values`](Sort::values).
    pub fn values(self, values: BufferSlice<'a>) -> Self {
        self.with(Role::Values, values)
    }

    /// Where the values go, for a sort with [`values`](Sort::values) and [`outputs`](Sort::outputs).
    pub fn values_out(self, values: BufferSlice<'a>) -> Self {
        self.with(Role::ValuesOut, values)
    }

    /// Where the indices go, for a sort with [`indices`](Sort::indices).
    pub fn indices(self, indices: BufferSlice<'a>) -> Self {
        self.with(Role::Indices, indices)
    }

    /// The `u32` offsets of a sort with [`segments`](Sort::segments): one more than there are segments.
    pub fn offsets(self, offsets: BufferSlice<'a>) -> Self {
        self.with(Role::Offsets, offsets)
    }

    /// A slice whose first `u32` is the count, for a sort with [`gpu_count`](Sort::gpu_count).
    pub fn count(self, count: BufferSlice<'a>) -> Self {
        self.with(Role::Count, count)
    }

    /// Working memory of at least [`Plan::scratch_size`](crate::Plan::scratch_size) bytes. Without
    /// it, binding allocates its own.
    ///
    /// What it holds before and after a sort does not matter, so any number of sorts on one queue
    /// can share it.
    pub fn scratch(self, scratch: BufferSlice<'a>) -> Self {
        self.with(Role::Scratch, scratch)
    }

    fn with(mut self, role: Role, slice: BufferSlice<'a>) -> Self {
        self.0.push((role, slice));
        self
    }
}
