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

/// Threads and items a thread. One number gives the items of 256 threads.
pub(super) type Shapes = BySize<(u32, u32)>;

impl Tunable for Shapes {
    const ALLOWED: Allowed = Allowed::Whole(1, 64);

    fn of(items: u32) -> Self {
        Self(&[], (256, items))
    }

    fn values(&self) -> Vec<u32> {
        self.0.iter().map(|&(_, (_, items))| items).chain([self.1.1]).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry<N> {
    pub name: &'static str,
    pub allowed: Allowed,
    pub set: fn(&mut N, u32),
}

/// Defines the struct `Numbers` with the structs within it, a constant of it, and its entries by name.
macro_rules! numbers {
    (
        $class:ident;
        $($shared:ident: $shared_type:ty = $shared_value:expr $(=> $shared_allowed:expr)?,)+
        $([$group:ident: $Group:ident] $($name:ident: $type:ty = $value:expr $(=> $allowed:expr)?,)+)+
    ) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Numbers { $(pub $shared: $shared_type,)+ $(pub $group: $Group,)+ }
        $(#[derive(Clone, Copy, Debug)]
        pub(crate) struct $Group { $(pub $name: $type,)+ })+

        pub(super) const $class: Numbers = Numbers { $($shared: $shared_value,)+ $($group: $Group { $($name: $value,)+ },)+ };

        pub(super) const ENTRIES: &[Entry<Numbers>] = &[
            $(Entry {
                name: stringify!($shared),
                allowed: [$($shared_allowed,)? <$shared_type>::ALLOWED][0],
                set: |numbers, value| numbers.$shared = Tunable::of(value),
            },)+
            $($(Entry {
                name: stringify!($name),
                allowed: [$($allowed,)? <$type>::ALLOWED][0],
                set: |numbers, value| numbers.$group.$name = Tunable::of(value),
            },)+)+
        ];

        impl Numbers {
            /// What the entry of this name holds. Two entries of one name would be an unreachable pattern.
            pub fn values_of(&self, name: &str) -> Vec<u32> {
                match name {
                    $(stringify!($shared) => self.$shared.values(),)+
                    $($(stringify!($name) => self.$group.$name.values(),)+)+
                    _ => Vec::new(),
                }
            }
        }
    };
}
pub(super) use numbers;
