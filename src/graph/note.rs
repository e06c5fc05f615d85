//! The status of an operation is the words that its steps note, in state that they mostly bind anyway.

use crate::api::fault::Cause;
use crate::array::{Array, Memory};

/// A word of state that every run overwrites. It shows a fault if it is greater than the limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub cause: Cause,
    pub memory: Memory,
    pub word: u32,
    /// Where each workgroup has a word of its own, the greatest of so many counts.
    pub words: u32,
    pub limit: u32,
}

impl Note {
    pub fn new(cause: Cause, state: Array, word: u32, limit: u32) -> Self {
        Self { cause, memory: state.memory, word, words: 1, limit }
    }
}
