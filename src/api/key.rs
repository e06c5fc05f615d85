use std::fmt;

/// The type of a sort's keys, as a run-time value. Keys are tightly packed and little-endian, and no
/// type needs an optional feature.
///
/// ```
/// use wgsort::{Key, Slices, Sort};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let mut wide = [1_i64 << 40, -3, 7];
/// gpu.sort(&mut wide)?;
/// assert_eq!(wide, [-3, 7, 1 << 40]);
///
/// let mut halves = [0x4000_u16, 0xbc00, 0x3c00]; // 2, −1 and 1
/// gpu.sort_with(Sort::new(Key::F16, 3), Slices::keys(&mut halves))?;
/// assert_eq!(halves, [0xbc00, 0x3c00, 0x4000]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// One byte that is 0 or 1.
    Bool,
    /// `u8`.
    U8,
    /// `i8`.
    I8,
    /// `u16`.
    U16,
    /// `i16`.
    I16,
    /// IEEE 754 half precision.
    F16,
    /// The upper half of an `f32`.
    Bf16,
    /// `u32`.
    U32,
    /// `i32`.
    I32,
    /// `f32`.
    F32,
    /// `u64`.
    U64,
    /// `i64`.
    I64,
    /// `f64`.
    F64,
    /// FP8 with 4 bits of exponent and no infinity, whose NaNs are `0x7f` and `0xff`: PyTorch's `float8_e4m3fn`.
    F8E4M3,
    /// FP8 with 5 bits of exponent: the upper half of an [`F16`](Self::F16).
    F8E5M2,
}

/// Where floats' zeros and NaNs go. In either order the keys keep every bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatOrder {
    /// As [`f32::total_cmp`]: −NaN, −∞, …, −0, +0, …, +∞, +NaN.
    #[default]
    Total,
    /// As NumPy: the zeros are equal, and all NaNs are equal and greatest.
    Numpy,
}

/// A Rust type that can be a key. This trait is sealed. The feature `half` adds that crate's `f16` and
/// `bf16`. For the other [`Key`]s, pass the keys'
/// bits to [`Gpu::sort_with`](crate::Gpu::sort_with).
pub trait KeyType: bytemuck::Pod + sealed::Sealed {
    /// The run-time name of this type.
    const KEY: Key;
}

/// A type whose slices sort in one line: any [`KeyType`], and `bool`. This trait is sealed.
pub trait Sortable: bytemuck::NoUninit + sealed::Element {}

impl<K: KeyType> Sortable for K {}
impl Sortable for bool {}

mod sealed {
    use super::{Key, KeyType};

    pub trait Sealed {}

    pub trait Element: Sized {
        #[doc(hidden)]
        const SORTED_AS: Key;

        /// None for bools, since not every byte is one.
        #[doc(hidden)]
        fn as_bytes(slice: &mut [Self]) -> Option<&mut [u8]>;

        /// For a type that cannot be lent as bytes.
        #[doc(hidden)]
        fn copy_from_bytes(_slice: &mut [Self], _bytes: &[u8]) {}
    }

    impl<K: KeyType> Element for K {
        const SORTED_AS: Key = K::KEY;

        fn as_bytes(slice: &mut [Self]) -> Option<&mut [u8]> {
            Some(bytemuck::cast_slice_mut(slice))
        }
    }

    impl Element for bool {
        const SORTED_AS: Key = Key::Bool;

        fn as_bytes(_: &mut [Self]) -> Option<&mut [u8]> {
            None
        }

        fn copy_from_bytes(slice: &mut [Self], bytes: &[u8]) {
            slice.iter_mut().zip(bytes).for_each(|(flag, byte)| *flag = *byte != 0);
        }
    }
}

/// How a key's bits encode its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Unsigned,
    Signed,
    /// With the greatest number that is no NaN, at the top of a word.
    Float {
        greatest: u32,
    },
}

/// A row a type: its name, its bytes, its encoding, and the Rust type if there is one.
macro_rules! key_types {
    ($($key:ident: $name:literal, $size:literal, $encoding:expr $(, $rust:ident)?;)+) => {
        impl Key {
            /// The bytes that one key takes in a buffer.
            pub const fn size(self) -> usize {
                match self { $(Self::$key => $size,)+ }
            }

            pub(crate) fn encoding(self) -> Encoding {
                use Encoding::*;
                match self { $(Self::$key => $encoding,)+ }
            }
        }

        impl fmt::Display for Key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$key => $name,)+ })
            }
        }

        $($(
            impl sealed::Sealed for $rust {}
            impl KeyType for $rust {
                const KEY: Key = Key::$key;
            }
        )?)+
    };
}

key_types! {
    Bool: "bool", 1, Unsigned;
    U8: "u8", 1, Unsigned, u8;
    I8: "i8", 1, Signed, i8;
    U16: "u16", 2, Unsigned, u16;
    I16: "i16", 2, Signed, i16;
    F16: "f16", 2, Float { greatest: 0x7c00_0000 };
    Bf16: "bf16", 2, Float { greatest: 0x7f80_0000 };
    U32: "u32", 4, Unsigned, u32;
    I32: "i32", 4, Signed, i32;
    F32: "f32", 4, Float { greatest: 0x7f80_0000 }, f32;
    U64: "u64", 8, Unsigned, u64;
    I64: "i64", 8, Signed, i64;
    F64: "f64", 8, Float { greatest: 0x7ff0_0000 }, f64;
    F8E4M3: "f8e4m3", 1, Float { greatest: 0x7e00_0000 };
    F8E5M2: "f8e5m2", 1, Float { greatest: 0x7c00_0000 };
}

#[cfg(feature = "half")]
mod halves {
    use super::{Key, KeyType, sealed::Sealed};

    impl Sealed for half::f16 {}
    impl KeyType for half::f16 {
        const KEY: Key = Key::F16;
    }

    impl Sealed for half::bf16 {}
    impl KeyType for half::bf16 {
        const KEY: Key = Key::Bf16;
    }
}

impl Key {
    pub(crate) fn is_float(self) -> bool {
        matches!(self.encoding(), Encoding::Float { .. })
    }

    pub(crate) fn bits(self) -> u32 {
        self.size() as u32 * 8
    }
}
