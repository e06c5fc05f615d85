//! How Rust fills in the names that a shader file declares.

use std::sync::Arc;

use crate::api::operands::Role;
use crate::array::{Array, Memory};

pub(crate) struct File {
    /// Its path below `shaders/`, with no extension.
    pub name: &'static str,
    pub text: &'static str,
    /// The few lines of the text that linking needs.
    pub outline: &'static str,
    /// The names that it declares, each before a space.
    pub declared: &'static str,
}

/// The value of one declared name.
pub(crate) enum Argument {
    Const(u32),
    Flag(bool),
    Switch(bool),
    Param(u32),
    Array(Option<Array>),
    /// With its type in WGSL.
    Uniform(&'static str, Option<Memory>),
    Wgsl(Arc<str>),
    /// Those that the user's WGSL declares.
    Bindings(Vec<Role>),
}

/// Files, each with an argument for every name. A kernel needs exactly one for each file that it imports and that
/// declares anything, and ignores the others.
pub(crate) type Offers = Vec<(&'static str, Vec<Argument>)>;

/// A struct of `wgsl`, or anything that stands for some of them.
pub(crate) trait Interface {
    fn offer(self, offers: &mut Offers);
}

impl<I: Interface> Interface for Option<I> {
    fn offer(self, offers: &mut Offers) {
        if let Some(interface) = self {
            interface.offer(offers);
        }
    }
}
