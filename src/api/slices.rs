use std::fmt;

use crate::Key;
use crate::api::bounds;
use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};
use crate::api::operation::Task;
use crate::api::sort::Count;
#[cfg(doc)]
use crate::{Compact, Merge, Scan, Search, Sort};

/// The slices of one sort or other operation, for [`Gpu::sort_with`](crate::Gpu::sort_with) and
/// [`Gpu::run`](crate::Gpu::run).
///
/// Keys are the [`Sort`]'s own type of number, or any other `Pod` type that holds their bytes. Rust's own
/// numbers but `u8`, the half floats of the crate `half`, and arrays of either must be of the key's type.
/// Each slice has exactly the size that
/// the sort describes. With a [row pitch](Sort::row_pitch), the last row may have its gap or not.
#[derive(Default)]
#[must_use]
pub struct Slices<'a>(Vec<(Role, Slice<'a>)>);

/// With the name of its items' type, if they are numbers or arrays of them.
type Slice<'a> = (Bytes<'a>, Option<&'static str>);

pub(crate) enum Bytes<'a> {
    Shared(&'a [u8]),
    Mutable(&'a mut [u8]),
}

impl std::ops::Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Shared(bytes) => bytes,
            Self::Mutable(bytes) => bytes,
        }
    }
}

impl<'a> Slices<'a> {
    /// None yet, for an operation that has no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys. Those that are only read may go to [`read_keys`](Self::read_keys) instead.
    pub fn keys<K: bytemuck::Pod>(keys: &'a mut [K]) -> Self {
        Self::new().with(Role::Keys(0), keys)
    }

    /// Keys that do not move, as with [`outputs`](Sort::outputs) or [`leave_keys`](Sort::leave_keys). They may be
    /// `bool`. Each `read_` method stands in for the one without, and is refused if the slice would be written.
    pub fn read_keys<K: bytemuck::NoUninit>(keys: &'a [K]) -> Self {
        Self::new().with_shared(Role::Keys(0), keys)
    }

    /// As [`then_by`](Self::then_by), for keys that are only read.
    pub fn read_then_by<K: bytemuck::NoUninit>(self, keys: &'a [K]) -> Self {
        self.next_shared(|nth| Role::Keys(nth + 1), keys)
    }

    /// As [`values`](Self::values), for values that are only read.
    pub fn read_values<V: bytemuck::NoUninit>(self, values: &'a [V]) -> Self {
        self.next_shared(Role::Values, values)
    }

    /// As [`validity`](Self::validity), for a bitmap that is only read.
    pub fn read_validity(self, bitmap: &'a [u8]) -> Self {
        self.next_shared(Role::Validity, bitmap)
    }

    /// The bitmap of the next key that has [nulls](Sort::nulls). Unlike other slices, it may be longer than is needed.
    pub fn validity(self, bitmap: &'a mut [u8]) -> Self {
        self.next(Role::Validity, bitmap)
    }

    /// Where the next bitmap goes, if its keys go to outputs.
    pub fn validity_out(self, bitmap: &'a mut [u8]) -> Self {
        self.next(Role::ValidityOut, bitmap)
    }

    /// The next further key that has [an array of its own](crate::By::new).
    pub fn then_by<K: bytemuck::Pod>(self, keys: &'a mut [K]) -> Self {
        self.next(|nth| Role::Keys(nth + 1), keys)
    }

    /// The contents of the `var<uniform>` of a [custom order](Sort::key_function).
    pub fn uniform<U: bytemuck::Pod>(self, uniform: &'a U) -> Self {
        self.with_shared(Role::Uniform, bytemuck::bytes_of(uniform))
    }

    /// The contents of the next `var<storage>` of a [custom order](Sort::key_function), laid out as WGSL has it:
    /// a `vec3f` in an array takes 16 bytes. It has any length, in whole words of 4 bytes.
    pub fn storage<T: bytemuck::NoUninit>(self, contents: &'a [T]) -> Self {
        self.next_shared(Role::Storage, contents)
    }

    /// The bytes of the next key that is [strings of any length](Sort::strings).
    pub fn string_bytes(self, bytes: &'a [u8]) -> Self {
        self.next_shared(Role::StringBytes, bytes)
    }

    /// Where the number of items that a [cull](Sort::cull) keeps goes.
    pub fn survivors(self, count: &'a mut u32) -> Self {
        self.with(Role::Survivors, std::slice::from_mut(count))
    }

    /// Where the sorted keys go, for a sort with [`outputs`](Sort::outputs). Give it again for each
    /// [`then_by`](Self::then_by).
    pub fn keys_out<K: bytemuck::Pod>(self, keys: &'a mut [K]) -> Self {
        self.next(Role::KeysOut, keys)
    }

    /// As [`Buffers::values`](crate::Buffers::values).
    pub fn values<V: bytemuck::Pod>(self, values: &'a mut [V]) -> Self {
        self.next(Role::Values, values)
    }

    /// As [`Buffers::values_out`](crate::Buffers::values_out).
    pub fn values_out<V: bytemuck::Pod>(self, values: &'a mut [V]) -> Self {
        self.next(Role::ValuesOut, values)
    }

    /// Where the indices go, for [`Sort::indices`] and [`Compact::indices`].
    pub fn indices(self, indices: &'a mut [u32]) -> Self {
        self.with(Role::Indices, indices)
    }

    /// The indices of a [`Gather`](crate::Gather) or a [`Scatter`](crate::Scatter). None may be out of range.
    pub fn read_indices(self, indices: &'a [u32]) -> Self {
        self.with_shared(Role::Indices, indices)
    }

    /// The offsets of [`segments`](Sort::segments): one more than there are segments.
    /// None may be less than the one before, or past the end of the items.
    pub fn offsets(self, offsets: &'a [u32]) -> Self {
        self.with_shared(Role::Offsets, offsets)
    }

    /// The begins and ends of [`Sort::ranges`]. None may end before it begins or past the items, and no two
    /// may share an item.
    pub fn ranges(self, begins: &'a [u32], ends: &'a [u32]) -> Self {
        self.with_shared(Role::Begins, begins).with_shared(Role::Ends, ends)
    }

    /// Each row's length, for [`Sort::lengths`]. None may be longer than a row.
    pub fn lengths(self, lengths: &'a [u32]) -> Self {
        self.with_shared(Role::Lengths, lengths)
    }

    /// The flags of a [`Compact`].
    pub fn flags<F: bytemuck::NoUninit>(self, flags: &'a [F]) -> Self {
        self.with_shared(Role::Flags, flags)
    }

    /// Where the totals go, for [`Scan::totals`] and [`Compact::totals`].
    pub fn totals<T: bytemuck::Pod>(self, totals: &'a mut [T]) -> Self {
        self.with(Role::Totals, totals)
    }

    /// Where the number of a [`Compact`]'s survivors goes, or of a sort's [`runs`](Sort::runs).
    pub fn count_out(self, count: &'a mut u32) -> Self {
        self.with(Role::CountOut, std::slice::from_mut(count))
    }

    /// Where the table goes, for [`Sort::key_table`]: one more offset than its bound.
    pub fn key_table(self, table: &'a mut [u32]) -> Self {
        self.with(Role::KeyTable, table)
    }

    /// As [`Buffers::run_keys`](crate::Buffers::run_keys).
    pub fn run_keys<K: bytemuck::Pod>(self, keys: &'a mut [K]) -> Self {
        self.next(Role::RunKeys, keys)
    }

    /// Where the offsets of [`Sort::runs`] go: one more than the most runs.
    pub fn run_offsets(self, offsets: &'a mut [u32]) -> Self {
        self.with(Role::RunOffsets, offsets)
    }

    /// Where the numbers go, for [`Sort::run_numbers`]: one for each item.
    pub fn run_numbers(self, numbers: &'a mut [u32]) -> Self {
        self.with(Role::RunNumbers, numbers)
    }

    /// As [`Buffers::queries`](crate::Buffers::queries).
    pub fn queries<K: bytemuck::NoUninit>(self, queries: &'a [K]) -> Self {
        self.next_shared(Role::Queries, queries)
    }

    /// Where each segment's queries start, for a [`Search`]. They have the rules of [`offsets`](Self::offsets).
    pub fn query_offsets(self, offsets: &'a [u32]) -> Self {
        self.with_shared(Role::QueryOffsets, offsets)
    }

    /// As [`Buffers::other_keys`](crate::Buffers::other_keys).
    pub fn other_keys<K: bytemuck::NoUninit>(self, keys: &'a [K]) -> Self {
        self.next_shared(Role::OtherKeys, keys)
    }

    /// The next values of a [`Merge`]'s second array.
    pub fn other_values<V: bytemuck::NoUninit>(self, values: &'a [V]) -> Self {
        self.next_shared(Role::OtherValues, values)
    }

    /// As [`Buffers::other_validity`](crate::Buffers::other_validity).
    pub fn other_validity(self, bitmap: &'a [u8]) -> Self {
        self.next_shared(Role::OtherValidity, bitmap)
    }

    /// Pairs each slice with what the operation needs of it.
    pub(crate) fn check(self, task: Task<'_>) -> Result<Vec<(Need, Bytes<'a>)>> {
        let (items, needs, noun) = (task.items(), task.needs(), task.noun());
        ensure!(
            task.counts().iter().all(|&(count, _)| count == Count::Fixed),
            InvalidSort,
            "slices have no changing count: describe the {noun} without one, or plan it for buffers"
        );
        let check = |(need @ Need { role, bytes, .. }, (slice, given)): (Need, Slice<'a>)| {
            given
                .zip(task.type_of(role))
                .map_or(Ok(()), |(given, wanted)| check_type(role, given, wanted))?;
            let size = slice.len() as u64;
            let fits = size == bytes || task.padded_size(&need).map_or(size > bytes, |padded| size == padded);
            let how = if task.padded_size(&need).is_some() { "exactly" } else { "at least" };
            ensure!(fits, InvalidBuffer, "{role} has {size} bytes, and this {noun} needs {how} {bytes}");
            ensure!(
                !need.written || matches!(slice, Bytes::Mutable(_)),
                InvalidBuffer,
                "{role} is read-only, and the {noun} would write it: lend it mutably, or add `outputs`"
            );
            Ok((need.given(size), slice))
        };
        let slices = task.fill(&needs, self.0)?.into_iter().map(check).collect::<Result<Vec<_>>>()?;
        let words = |role| {
            let found = slices.iter().find(|(need, _)| need.role == role);
            found.map_or(&[][..], |(_, slice)| bytemuck::cast_slice(slice))
        };
        if let Task::Gather(crate::Gather(indexing)) | Task::Scatter(crate::Scatter(indexing)) = task {
            bounds::check_indices(words(Role::Indices), indexing.length)?;
        }
        bounds::check_offsets(words(Role::Offsets), items.extent())?;
        bounds::check_offsets(words(Role::QueryOffsets), task.counts()[2].1.into())?;
        bounds::check_ranges(words(Role::Begins), words(Role::Ends), items.extent())?;
        bounds::check_lengths(words(Role::Lengths), items.length())?;
        Ok(slices)
    }

    fn next<T: bytemuck::Pod>(self, kind: fn(usize) -> Role, slice: &'a mut [T]) -> Self {
        let role = Role::next(kind, &self.0);
        self.with(role, slice)
    }

    fn next_shared<T: bytemuck::NoUninit>(self, kind: fn(usize) -> Role, slice: &'a [T]) -> Self {
        let role = Role::next(kind, &self.0);
        self.with_shared(role, slice)
    }

    fn with<T: bytemuck::Pod>(mut self, role: Role, slice: &'a mut [T]) -> Self {
        self.0.push((role, (Bytes::Mutable(bytemuck::cast_slice_mut(slice)), number_in::<T>())));
        self
    }

    fn with_shared<T: bytemuck::NoUninit>(mut self, role: Role, slice: &'a [T]) -> Self {
        self.0.push((role, (Bytes::Shared(bytemuck::cast_slice(slice)), number_in::<T>())));
        self
    }
}

impl fmt::Debug for Slices<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = self.0.iter().map(|(role, (bytes, _))| (role, bytes.len()));
        f.debug_map().entries(sizes).finish()
    }
}

/// The name of a type of number, or of the one in arrays. Only their name shows what arrays hold.
fn number_in<T>() -> Option<&'static str> {
    const NUMBERS: &str = "bool char i8 u16 i16 u32 i32 u64 i64 u128 i128 usize isize f16 bf16 f32 f64";
    let path = std::any::type_name::<T>().trim_start_matches('[').split(';').next()?;
    path.rsplit("::").next().filter(|&name| NUMBERS.split(' ').any(|number| number == name))
}

/// Bytes suit any type, and have no name here. Half floats may come as `u16`.
fn check_type(role: Role, given: &str, wanted: Key) -> Result<()> {
    let stands_in = match (given, wanted) {
        ("u16", Key::F16 | Key::Bf16) | ("bool", Key::U8 | Key::I8) | ("char", Key::U32) => true,
        ("usize", Key::U32 | Key::U64) | ("isize", Key::I32 | Key::I64) => wanted.bits() == usize::BITS,
        _ => false,
    };
    ensure!(
        stands_in || given == wanted.to_string(),
        InvalidBuffer,
        "{role} holds {given}, and was described as {wanted}: make them agree, or pass bytes"
    );
    Ok(())
}
