//! A sort's dispatches and memory as plain data, and their lowering to buffers and bindings.

mod bindings;
mod given;
mod lower;
mod regions;
mod steps;

pub(crate) use bindings::{BufferId, Span};
pub(crate) use given::Given;
pub(crate) use lower::{Dispatch, NewBuffer, Style, UNIFORM_SLOT, byte_table};
pub(crate) use steps::{Draft, Graph};
