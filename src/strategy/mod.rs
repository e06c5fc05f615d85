//! The whole choice of how a sort is carried out. It depends on the description and the device alone.
//!
//! `choice.rs` tries each form that `items.rs` has for the items, until `table.rs` has a method for one.

mod choice;
mod explain;
mod items;
mod selection;
mod table;

pub(crate) use choice::{Strategy, Way, WordSort};
