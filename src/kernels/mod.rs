//! The files of `shaders/` as Rust sees them: their typed interfaces, and the kernels that they make.

mod arithmetic;
mod compose;
mod files;
mod interface;
mod link;
mod program;

pub(crate) use interface::{Interface, Offers};
pub(crate) use link::Call;
pub(crate) use program::{Binding, Program};

/// A struct for each shader file's interface, and the constants that the files export. See `generate.rs`.
pub(crate) mod wgsl {
    #![allow(clippy::useless_conversion, reason = "optional and other fields are passed alike")]
    use std::sync::Arc;

    use super::interface::{Argument, File, Interface, Offers};
    use crate::api::operands::Role;
    use crate::array::{Array, Memory};

    include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));

    pub(crate) const RADIX: u32 = 1 << RADIX_BITS;
}
