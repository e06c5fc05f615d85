//! The types of the table in `numbers.rs`, and the macro that lets its entries be set by name.

use super::allowed::Allowed;

/// A value that depends on a size: that of the first rung whose bound the size does not pass, else the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BySize<T: 'static>(pub &'static [(u32, T)], pub T);

impl<T: Copy> BySize<T> {
    pub fn at(&self, size: u32) -> T {
        self.0.iter().find(|(bound, _)| size <= *bound).map_or(self.1, |&(_, value)| value)
    }
}

/// An entry that one number can replace.
pub(super) trait Tunable {
    /// Unless the entry says otherwise.
    const ALLOWED: Allowed = Allowed::Whole(0, u32::MAX);

    fn of(value: u32) -> Self;
    /// One for each rung, and none if it is unset.
    fn values(&self) -> Vec<u32>;
}

impl Tunable for u32 {
    fn of(value: u32) -> Self {
        value
    }

    fn values(&self) -> Vec<u32> {
        vec![*self]
    }
}

impl Tunable for bool {
    const ALLOWED: Allowed = Allowed::Whole(0, 1);

    fn of(value: u32) -> Self {
        value != 0
    }

    fn values(&self) -> Vec<u32> {
        vec![(*self).into()]
    }
}

impl<T: Tunable> Tunable for Option<T> {
    const ALLOWED: Allowed = T::ALLOWED;

    fn of(value: u32) -> Self {
        Some(T::of(value))
    }

    fn values(&self) -> Vec<u32> {
        self.iter().flat_map(T::values).collect()
    }
}

impl Tunable for BySize<u32> {
    fn of(value: u32) -> Self {
        Self(&[], value)
    }

    fn values(&self) -> Vec<u32> {
        self.0.iter().map(|&(_, value)| value).chain([self.1]).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry<N> {
    pub name: &'static str,
    pub allowed: Allowed,
    pub set: fn(&mut N, u32),
}

/// Defines the struct `Numbers`, and a constant of it. First come the shapes, and then the named entries.
macro_rules! numbers {
    (
        $class:ident;
        $($shape:ident = [$(..=$bound:expr => $rung:expr),*] else $last:expr),+;
        $($name:ident: $type:ty = $value:expr $(=> $allowed:expr)?,)+
    ) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Numbers {
            $(pub $shape: BySize<(u32, u32)>,)+
            $(pub $name: $type,)+
        }

        pub(super) const $class: Numbers = Numbers { $($shape: BySize(&[$(($bound, $rung)),*], $last),)+ $($name: $value,)+ };

        pub(super) const ENTRIES: &[Entry<Numbers>] = &[$(Entry {
            name: stringify!($name),
            allowed: [$($allowed,)? <$type>::ALLOWED][0],
            set: |numbers, value| numbers.$name = Tunable::of(value),
        }),+];

        impl Numbers {
            /// What the entry of this name holds.
            pub fn values_of(&self, name: &str) -> Vec<u32> {
                match name {
                    $(stringify!($name) => self.$name.values(),)+
                    _ => Vec::new(),
                }
            }
        }
    };
}
pub(super) use numbers;
