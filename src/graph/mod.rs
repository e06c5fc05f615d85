//! A sort's dispatches and memory as plain data, and their lowering to buffers and bindings.

mod bindings;
mod given;
mod lower;
mod note;
mod regions;
mod steps;

pub(crate) use bindings::{BufferId, Span};
pub(crate) use given::Given;
pub(crate) use lower::{Dispatch, Lowered, NewBuffer, Style, UNIFORM_SLOT, byte_table};
pub(crate) use note::Note;
pub(crate) use steps::{Draft, Graph};
