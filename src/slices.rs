use std::fmt;

use crate::Sort;
use crate::error::{Result, ensure};
use crate::operands::{self, Need, Role};

/// The slices of one sort, for [`Gpu::sort_with`](crate::Gpu::sort_with).
///
/// Each is taken as bytes, and has exactly the size that the [`Sort`] describes. With a
/// [row pitch](Sort::row_pitch), the last row may have its gap or not.
#[must_use]
pub struct Slices<'a>(Vec<(Role, Bytes<'a>)>);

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
    /// The keys.
    pub fn keys<K: bytemuck::Pod>(keys: &'a mut [K]) -> Self {
        Self(Vec::new()).with(Role::Keys, keys)
    }

    /// Where the sorted keys go, for a sort with [`outputs`](Sort::outputs).
    pub fn keys_out<K: bytemuck::Pod>(self, keys: &'a mut [K]) -> Self {
        self.with(Role::KeysOut, keys)
    }

    /// The values, for a sort with [`values`](Sort::values).
    pub fn values<V: bytemuck::Pod>(self, values: &'a mut [V]) -> Self {
        self.with(Role::Values, values)
    }

    /// Where the values go, for a sort with [`values`](Sort::values) and [`outputs`](Sort::outputs).
    pub fn values_out<V: bytemuck::Pod>(self, values: &'a mut [V]) -> Self {
        self.with(Role::ValuesOut, values)
    }

    /// Where the indices go, for a sort with [`indices`](Sort::indices).
    pub fn indices(self, indices: &'a mut [u32]) -> Self {
        self.with(Role::Indices, indices)
    }

    /// The offsets of a sort with [`segments`](Sort::segments): one more than there are segments.
    /// None may be less than the one before, or past the end of the keys.
    pub fn offsets(mut self, offsets: &'a [u32]) -> Self {
        self.0.push((Role::Offsets, Bytes::Shared(bytemuck::cast_slice(offsets))));
        self
    }

    /// Pairs each slice with what the sort needs of it.
    pub(crate) fn check(self, sort: &Sort) -> Result<Vec<(Need, Bytes<'a>)>> {
        let slices = operands::fill(&sort.needs(), self.0)?;
        for (Need { role, bytes, .. }, slice) in &slices {
            let (size, last_gap) = (slice.len() as u64, (sort.row_gap() as u64).saturating_mul(4));
            let fits = size == *bytes || size == bytes.saturating_add(last_gap);
            ensure!(fits, InvalidBuffer, "{role} has {size} bytes, and this sort needs exactly {bytes}");
            if *role == Role::Offsets {
                check_offsets(bytemuck::cast_slice(slice), sort.extent())?;
            }
        }
        Ok(slices)
    }

    fn with<T: bytemuck::Pod>(mut self, role: Role, slice: &'a mut [T]) -> Self {
        self.0.push((role, Bytes::Mutable(bytemuck::cast_slice_mut(slice))));
        self
    }
}

impl fmt::Debug for Slices<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = self.0.iter().map(|(role, bytes)| (role, bytes.len()));
        f.debug_map().entries(sizes).finish()
    }
}

fn check_offsets(offsets: &[u32], keys: u64) -> Result<()> {
    let mut previous = 0;
    for (nth, &offset) in offsets.iter().enumerate() {
        ensure!(
            offset >= previous,
            InvalidBuffer,
            "offset {nth} falls from {previous} to {offset}: offsets must not fall"
        );
        ensure!(
            u64::from(offset) <= keys,
            InvalidBuffer,
            "offset {nth} is {offset}, past the end of the {keys} keys"
        );
        previous = offset;
    }
    Ok(())
}
