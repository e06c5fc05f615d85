//! The values that an entry of `numbers.rs` may be set to by name.

use std::fmt;

/// Each has its least and its greatest value.
#[derive(Clone, Copy)]
pub(crate) enum Allowed {
    Whole(u32, u32),
    Even(u32, u32),
    PowerOfTwo(u32, u32),
}
use Allowed::{Even, PowerOfTwo, Whole};

impl Allowed {
    pub(super) fn contains(self, value: u32) -> bool {
        match self {
            Whole(least, most) => (least..=most).contains(&value),
            Even(least, most) => Whole(least, most).contains(value) && value.is_multiple_of(2),
            PowerOfTwo(least, most) => Whole(least, most).contains(value) && value.is_power_of_two(),
        }
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Whole(least, u32::MAX) => write!(f, "at least {least}"),
            Whole(least, most) => write!(f, "from {least} to {most}"),
            Even(least, most) => write!(f, "an even number from {least} to {most}"),
            PowerOfTwo(least, most) => write!(f, "a power of two from {least} to {most}"),
        }
    }
}
