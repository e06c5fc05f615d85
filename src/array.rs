//! What kernels read and write, before any buffer exists.

use crate::api::operands::Role;

/// Memory that a kernel can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    Caller(Role),
    /// A handle from `Graph::scratch`.
    Scratch(usize),
    /// A handle from `Graph::state`.
    State(usize),
    /// A uniform that the plan knows. It lies with the step's parameters, which saves a cache miss.
    Word(u32),
    /// A uniform that holds one byte of a CPU count.
    CountByte(Counted),
    /// Fills a binding that this dispatch does not use, so that it can share another's pipeline.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Counted {
    Items,
    Lines,
    /// The queries of a search, or the second array of a merge.
    Others,
}

/// Items in memory: the first at byte `offset`, and each `stride` bytes after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Array {
    pub memory: Memory,
    pub offset: u32,
    pub stride: u32,
}

impl Array {
    pub const NOTHING: Self = Self::words(Memory::Nothing);

    pub const fn words(memory: Memory) -> Self {
        Self { memory, offset: 0, stride: 4 }
    }

    pub fn caller(role: Role) -> Self {
        Self::words(Memory::Caller(role))
    }

    /// The low and the high words of the 64 bits with which each item starts.
    pub fn halves(self) -> [Self; 2] {
        [0, 4].map(|offset| Self { offset: self.offset + offset, stride: self.stride.max(8), ..self })
    }
}

/// A bit for each item, from bit `first` of the words on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub words: Array,
    pub first: u32,
}

impl Bits {
    pub fn caller((role, first): (Role, usize)) -> Self {
        Self {
            words: Array { offset: (first / 32 * 4) as u32, ..Array::caller(role) },
            first: (first % 32) as u32,
        }
    }
}
