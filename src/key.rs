use std::fmt;

/// The type of a sort's keys, as a run-time value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// `u32`.
    U32,
    /// `i32`.
    I32,
    /// `f32`, in the sort's [`FloatOrder`].
    F32,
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

/// A Rust type that can be a key. This trait is sealed.
pub trait KeyType: bytemuck::Pod + sealed::Sealed {
    /// The run-time name of this type.
    const KEY: Key;
}

mod sealed {
    pub trait Sealed {}
}

/// How a key's bits encode its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Unsigned,
    Signed,
    Float,
}

macro_rules! key_types {
    ($($key:ident: $rust:ident, $encoding:ident;)+) => {
        impl Key {
            /// The bytes that one key takes in a buffer.
            pub const fn size(self) -> usize {
                match self { $(Self::$key => size_of::<$rust>(),)+ }
            }

            pub(crate) fn encoding(self) -> Encoding {
                match self { $(Self::$key => Encoding::$encoding,)+ }
            }
        }

        impl fmt::Display for Key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$key => stringify!($rust),)+ })
            }
        }

        $(
            impl sealed::Sealed for $rust {}
            impl KeyType for $rust {
                const KEY: Key = Key::$key;
            }
        )+
    };
}

key_types! {
    U32: u32, Unsigned;
    I32: i32, Signed;
    F32: f32, Float;
}

impl Key {
    pub(crate) fn bits(self) -> u32 {
        self.size() as u32 * 8
    }
}
