//! What every algorithm is given: a `Job`, which says what to sort by and how the items lie, and `Arrays`.

mod arrays;
mod bins;
mod comparison;
mod description;
mod field;
mod lines;
mod long_key;
mod moves;
mod stored_key;
mod word;

pub(crate) use arrays::{Arrays, DoubleBuffer};
pub(crate) use bins::Bins;
pub(crate) use comparison::{Comparison, EitherSide};
pub(crate) use description::Job;
pub(crate) use field::Field;
pub(crate) use lines::Lines;
pub(crate) use long_key::LongKey;
pub(crate) use moves::{Move, Place, SortedWords};
pub(crate) use stored_key::StoredKey;
pub(crate) use word::{Digit, Word};
