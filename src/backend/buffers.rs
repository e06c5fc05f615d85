use super::wgpu::{Buffer, BufferSlice};
use crate::api::operands::{Need, Role};
use crate::api::slices::Bytes;
#[cfg(doc)]
use crate::{Compact, DispatchArgs, Merge, Reduce, Scan, Search, Sort};

/// The GPU buffers of one sort or other operation, for [`Plan::bind`](super::Plan::bind).
///
/// Each needs [`STORAGE`](super::wgpu::BufferUsages::STORAGE) usage and no other, and starts at a multiple
/// of 4 bytes; for items of 1 or 2 bytes, or any odd size, their own alignment is enough. A slice
/// may be longer than the sort needs; the rest is untouched. The buffer must reach the end of the last
/// item's 4-byte word. Slices may share a buffer, but what the sort writes must not overlap anything
/// else that it uses.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Buffers<'a>(pub(crate) Vec<(Role, BufferSlice<'a>)>);

impl<'a> Buffers<'a> {
    /// None yet, for an operation that has no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys or records, tightly packed.
    pub fn keys(keys: BufferSlice<'a>) -> Self {
        Self(vec![(Role::Keys(0), keys)])
    }

    /// The next further key that has [a buffer of its own](crate::By::new).
    pub fn then_by(self, keys: BufferSlice<'a>) -> Self {
        self.next(|nth| Role::Keys(nth + 1), keys)
    }

    /// The `var<uniform>` of a [custom order](Sort::key_function). It needs
    /// [`UNIFORM`](super::wgpu::BufferUsages::UNIFORM) usage, an offset that suits a uniform binding, and a
    /// buffer that holds nothing else of this sort.
    pub fn uniform(self, uniform: BufferSlice<'a>) -> Self {
        self.with(Role::Uniform, uniform)
    }

    /// The next `var<storage>` of a [custom order](Sort::key_function), in the order in which its WGSL declares them.
    /// The WGSL sees the whole slice. It needs an offset that suits a storage binding, and a buffer that holds
    /// nothing of this sort but such slices.
    pub fn storage(self, storage: BufferSlice<'a>) -> Self {
        self.next(Role::Storage, storage)
    }

    /// The bytes of the next key that is [strings of any length](Sort::strings). They may start at any byte.
    pub fn string_bytes(self, bytes: BufferSlice<'a>) -> Self {
        self.next(Role::StringBytes, bytes)
    }

    /// Where the number of items that a [cull](Sort::cull) keeps goes, as one `u32`. It may be the
    /// [`count`](Self::count) itself.
    pub fn survivors(self, count: BufferSlice<'a>) -> Self {
        self.with(Role::Survivors, count)
    }

    /// Where the sorted keys go, for a sort with [`outputs`](Sort::outputs). Give it again for each
    /// [`then_by`](Self::then_by).
    pub fn keys_out(self, keys: BufferSlice<'a>) -> Self {
        self.next(Role::KeysOut, keys)
    }

    /// The next values, for [`Sort::values`] and [`Compact::values`], or the numbers of a [`Scan`] or a [`Reduce`].
    pub fn values(self, values: BufferSlice<'a>) -> Self {
        self.next(Role::Values, values)
    }

    /// Where the next values go, for an operation with [`outputs`](Sort::outputs), or the results of a [`Reduce`].
    pub fn values_out(self, values: BufferSlice<'a>) -> Self {
        self.next(Role::ValuesOut, values)
    }

    /// Where the indices go, for [`Sort::indices`] and [`Compact::indices`]. A [`Gather`](crate::Gather) and a
    /// [`Scatter`](crate::Scatter) read theirs here.
    pub fn indices(self, indices: BufferSlice<'a>) -> Self {
        self.with(Role::Indices, indices)
    }

    /// The `u32` offsets of [`segments`](Sort::segments): one more than there are segments.
    pub fn offsets(self, offsets: BufferSlice<'a>) -> Self {
        self.with(Role::Offsets, offsets)
    }

    /// A slice whose first `u32` is the count, for a [`gpu_count`](Sort::gpu_count) and for [`DispatchArgs`].
    pub fn count(self, count: BufferSlice<'a>) -> Self {
        self.with(Role::Count, count)
    }

    /// A slice whose first `u32` is the number of rows or segments, for a [`gpu_line_count`](Sort::gpu_line_count).
    pub fn line_count(self, count: BufferSlice<'a>) -> Self {
        self.with(Role::LineCount, count)
    }

    /// The `u32` begins and ends of [`Sort::ranges`]. They are only read, so they may overlap.
    pub fn ranges(self, begins: BufferSlice<'a>, ends: BufferSlice<'a>) -> Self {
        self.with(Role::Begins, begins).with(Role::Ends, ends)
    }

    /// A `u32` for each row, for [`Sort::lengths`].
    pub fn lengths(self, lengths: BufferSlice<'a>) -> Self {
        self.with(Role::Lengths, lengths)
    }

    /// The bitmap of the next key that has [nulls](Sort::nulls). It may start at any byte.
    pub fn validity(self, bitmap: BufferSlice<'a>) -> Self {
        self.next(Role::Validity, bitmap)
    }

    /// Where the next bitmap goes, if its keys go to outputs.
    pub fn validity_out(self, bitmap: BufferSlice<'a>) -> Self {
        self.next(Role::ValidityOut, bitmap)
    }

    /// The flags of a [`Compact`], tightly packed.
    pub fn flags(self, flags: BufferSlice<'a>) -> Self {
        self.with(Role::Flags, flags)
    }

    /// Where the totals go, for [`Scan::totals`] and [`Compact::totals`].
    pub fn totals(self, totals: BufferSlice<'a>) -> Self {
        self.with(Role::Totals, totals)
    }

    /// Where the number of a [`Compact`]'s survivors goes, or of the runs of a [sort](Sort::runs) or a
    /// [reduction](Reduce::by_key), as one `u32`.
    pub fn count_out(self, count: BufferSlice<'a>) -> Self {
        self.with(Role::CountOut, count)
    }

    /// Where the table goes, for [`Sort::key_table`]: one more `u32` than its bound.
    pub fn key_table(self, table: BufferSlice<'a>) -> Self {
        self.with(Role::KeyTable, table)
    }

    /// Where the keys of [`Sort::runs`] or [`Reduce::by_key`] go, tightly packed. Give it again for each
    /// [`Sort::then_by`], a field included.
    pub fn run_keys(self, keys: BufferSlice<'a>) -> Self {
        self.next(Role::RunKeys, keys)
    }

    /// Where the `u32` offsets of [`Sort::runs`] go: one more than the most runs.
    pub fn run_offsets(self, offsets: BufferSlice<'a>) -> Self {
        self.with(Role::RunOffsets, offsets)
    }

    /// Where a `u32` for each item goes, for [`Sort::run_numbers`].
    pub fn run_numbers(self, numbers: BufferSlice<'a>) -> Self {
        self.with(Role::RunNumbers, numbers)
    }

    /// Where the three `u32` of [`DispatchArgs`] go. For a dispatch to read them, the buffer also needs
    /// [`INDIRECT`](super::wgpu::BufferUsages::INDIRECT) usage.
    pub fn dispatch_args(self, args: BufferSlice<'a>) -> Self {
        self.with(Role::DispatchArgs, args)
    }

    /// The queries of a [`Search`], of the keys' type. Give it again for each [`then_by`](Self::then_by).
    pub fn queries(self, queries: BufferSlice<'a>) -> Self {
        self.next(Role::Queries, queries)
    }

    /// The `u32` offsets of each segment's queries, for a [`Search`]: one more than there are segments.
    pub fn query_offsets(self, offsets: BufferSlice<'a>) -> Self {
        self.with(Role::QueryOffsets, offsets)
    }

    /// The keys of a [`Merge`]'s second array. Give it again for each [`then_by`](Self::then_by).
    pub fn other_keys(self, keys: BufferSlice<'a>) -> Self {
        self.next(Role::OtherKeys, keys)
    }

    /// The next values of a [`Merge`]'s second array.
    pub fn other_values(self, values: BufferSlice<'a>) -> Self {
        self.next(Role::OtherValues, values)
    }

    /// As [`validity`](Self::validity), for the queries or the second array. It starts at bit 0.
    pub fn other_validity(self, bitmap: BufferSlice<'a>) -> Self {
        self.next(Role::OtherValidity, bitmap)
    }

    /// As [`count`](Self::count), for [`Search::gpu_other_count`] and [`Merge::gpu_other_count`].
    pub fn other_count(self, count: BufferSlice<'a>) -> Self {
        self.with(Role::OtherCount, count)
    }

    /// Working memory of at least [`Plan::scratch_size`](super::Plan::scratch_size) bytes. Without
    /// it, binding allocates its own.
    ///
    /// What it holds before and after a sort does not matter, so any number of sorts on one queue
    /// can share it.
    pub fn scratch(self, scratch: BufferSlice<'a>) -> Self {
        self.with(Role::Scratch, scratch)
    }

    /// For buffers that hold these slices, and may be longer. The user's WGSL can see the length of its storage.
    pub(super) fn of_slices(buffers: &'a [(Role, Buffer)], slices: &[(Need, Bytes<'_>)]) -> Self {
        let cut = |(role, buffer): &'a (Role, Buffer)| {
            let storage =
                slices.iter().find(|(need, _)| need.role == *role && matches!(role, Role::Storage(_)));
            (*role, buffer.slice(..storage.map_or(buffer.size(), |(need, _)| need.bytes)))
        };
        Self(buffers.iter().map(cut).collect())
    }

    fn next(self, kind: fn(usize) -> Role, slice: BufferSlice<'a>) -> Self {
        let role = Role::next(kind, &self.0);
        self.with(role, slice)
    }

    fn with(mut self, role: Role, slice: BufferSlice<'a>) -> Self {
        self.0.push((role, slice));
        self
    }
}
