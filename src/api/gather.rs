//! Moving items by indices.

use std::fmt;

use crate::api::error::{Result, ensure};
use crate::api::operands::{Column, Need, Role};
use crate::{Key, Sort};

/// The description of a gather: `values_out[i] = values[indices[i]]`, for items of any size.
///
/// An index out of range leaves its item of the output as it was, and shows in the
/// [status](crate::BoundSort::status). On slices it is an error.
///
/// ```
/// use wgsort::{Gather, Slices};
/// # let gpu = wgsort::Gpu::new()?;
///
/// // Two of the three items in each of two rows.
/// let (letters, mut picked) = ([*b"abc", *b"xyz"], [0_u8; 4]);
/// let slices = Slices::new().read_indices(&[2, 0, 1, 1]).read_values(&letters).values_out(&mut picked);
/// gpu.run(Gather::new(2, 3).rows(2).values::<u8>(), slices)?;
/// assert_eq!(&picked, b"cayy");
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Gather(pub(crate) Indexing);

/// The description of a scatter: `values_out[indices[i]] = values[i]`, for items of any size.
///
/// Items of the output that no index names are untouched. Where an index repeats, its last item wins, as in NumPy.
/// An index out of range writes nothing, and shows in the [status](crate::BoundSort::status). On slices it is an error.
///
/// ```
/// use wgsort::{Scatter, Slices};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let mut slots = [0_i16; 4];
/// let slices = Slices::new().read_indices(&[3, 0, 3]).read_values(&[7_i16, 8, 9]).values_out(&mut slots);
/// gpu.run(Scatter::new(3, 4).values::<i16>(), slices)?;
/// assert_eq!(slots, [8, 0, 0, 9]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Scatter(pub(crate) Indexing);

/// What a gather and a scatter share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Indexing {
    /// With the indices as keys that stay.
    pub items: Sort,
    /// The items of a row that the indices point into.
    pub length: usize,
    pub is_unique: bool,
}

macro_rules! indexing {
    ($kind:ident, $noun:literal) => {
        impl $kind {
            /// For `capacity` [indices](crate::Buffers::indices), each a `u32` below `length`. With a
            /// [CPU](Self::cpu_count) or [GPU](Self::gpu_count) count there are up to that many.
            pub fn new(capacity: usize, length: usize) -> Self {
                let items = Sort::new(Key::U32, capacity).leave_keys().outputs();
                Self(Indexing { items, length, is_unique: false })
            }

            /// Takes so many rows, each with `capacity` indices into its own `length` items. Those are the indices
            /// that a sort of rows writes. A count says how many indices of each row take part.
            pub fn rows(mut self, rows: usize) -> Self {
                self.0.items.shape = vec![rows, self.0.items.length()];
                self
            }

            /// Moves an array of [values](crate::Buffers::values) of any size to
            /// [its output](crate::Buffers::values_out). Call it once for each array, in the order in which you give them.
            pub fn values<V: bytemuck::Pod>(self) -> Self {
                self.values_of_size(size_of::<V>())
            }

            /// As [`values`](Self::values), for a size in bytes that is only known at run time.
            pub fn values_of_size(self, bytes: usize) -> Self {
                Self(Indexing { items: self.0.items.values_of_size(bytes), ..self.0 })
            }

            /// As [`Sort::cpu_count`], for the indices.
            pub fn cpu_count(self) -> Self {
                Self(Indexing { items: self.0.items.cpu_count(), ..self.0 })
            }

            /// As [`Sort::gpu_count`], for the indices.
            pub fn gpu_count(self) -> Self {
                Self(Indexing { items: self.0.items.gpu_count(), ..self.0 })
            }

            pub(crate) fn items(&self) -> &Sort {
                &self.0.items
            }

            pub(crate) fn check(&self) -> Result<()> {
                ensure!(
                    !self.items().value_sizes.is_empty(),
                    InvalidSort,
                    concat!("this ", $noun, " has nothing to move: add ", stringify!($kind), "::values")
                );
                self.items().check_values()
            }

            pub(crate) fn options_for(role: Role) -> Option<&'static str> {
                match role {
                    Role::Values(_) | Role::ValuesOut(_) => Some(concat!(stringify!($kind), "::values")),
                    Role::Count => Some(concat!(stringify!($kind), "::gpu_count")),
                    _ => None,
                }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a {} by ", $noun)?;
                self.items().describe_size(f)?;
                write!(f, " indices below {}", self.0.length)?;
                self.items().describe_options(f, &[(self.0.is_unique, "all different")])
            }
        }
    };
}

indexing!(Gather, "gather");
indexing!(Scatter, "scatter");

impl Gather {
    pub(crate) fn needs(&self) -> Vec<Need> {
        self.0.needs(self.0.indexed_items(), self.items().extent())
    }
}

impl Scatter {
    /// Says that no index repeats within its row, as in a sort's indices. The scatter is then faster, and needs no
    /// scratch. Should one repeat after all, its item of the output may get any bytes.
    pub fn unique_indices(self) -> Self {
        Self(Indexing { is_unique: true, ..self.0 })
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        self.0.needs(self.items().extent(), self.0.indexed_items())
    }
}

impl Indexing {
    /// In all rows.
    pub fn indexed_items(&self) -> u64 {
        self.items.line_count().saturating_mul(self.length as u64)
    }

    pub fn columns(&self) -> Vec<Column> {
        self.items.columns().split_off(1)
    }

    fn needs(&self, items_in: u64, items_out: u64) -> Vec<Need> {
        let mut needs = vec![Need::new(Role::Indices, self.items.extent(), 4, false)];
        needs.extend(self.columns().into_iter().flat_map(|column| column.needs(items_in, items_out)));
        needs.extend(self.items.layout_needs());
        needs
    }
}
