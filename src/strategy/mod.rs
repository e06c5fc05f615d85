//! The whole choice of how a sort is carried out. It depends on the description and the device alone.

mod choice;
mod explain;
mod method;
mod selection;
mod wide;

pub(crate) use choice::{Items, Strategy, WordSort};
pub(crate) use method::FAST_KERNELS_BUFFERS;
