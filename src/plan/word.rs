//! Kernels sort by one word at a time. This is how a key falls into words.

use std::ops::Range;

use super::Step;
use crate::By;
use crate::key::Encoding;
use crate::tuning::RADIX_BITS;

/// The order of one word: the Rust side of `common/key.wgsl`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Word {
    /// The high word of infinity, for a float.
    pub infinity: Option<u32>,
    pub numpy: bool,
    pub flip: u32,
    /// Narrow keys lie at the top of the word.
    pub bits: Range<u32>,
    /// Whether this is the less significant half of a 64-bit key.
    pub low: bool,
}

impl Word {
    /// The key's words that have bits to compare, the least significant first. Always at least one.
    pub fn of(by: &By) -> Vec<Self> {
        let encoding = by.key.encoding();
        let sign = u32::from(encoding == Encoding::Signed) << 31;
        let word = |bits, low| Self {
            infinity: if let Encoding::Float { exponent_bits } = encoding {
                Some(((1 << exponent_bits) - 1) << (31 - exponent_bits))
            } else {
                None
            },
            numpy: by.in_numpy_order(),
            flip: if by.descending { !sign } else { sign },
            bits,
            low,
        };
        let [start, end] = [by.bits.start, by.bits.end].map(|bit| bit + 64 - by.key.bits());
        let halves =
            [word(start.min(32)..end.min(32), true), word(start.max(32) - 32..end.max(32) - 32, false)];
        let words: Vec<_> = halves.into_iter().filter(|word| !word.bits.is_empty()).collect();
        if words.is_empty() { vec![word(0..0, false)] } else { words }
    }

    /// The same bits of a word that is already an ordinal.
    pub fn extracted(&self) -> Self {
        Self { bits: self.bits.clone(), ..Self::default() }
    }

    /// Whether a key can be had back from its ordinal.
    pub fn is_reversible(&self) -> bool {
        self.bits == (0..32) && !self.numpy
    }

    pub fn mask(&self) -> u32 {
        mask_of(&self.bits)
    }

    /// The bits of each digit, the least significant first.
    pub fn digits(&self) -> Vec<Range<u32>> {
        self.bits
            .clone()
            .step_by(RADIX_BITS as usize)
            .map(|low| low..self.bits.end.min(low + RADIX_BITS))
            .collect()
    }

    pub fn give_to(&self, mut step: Step) -> Step {
        step.kernel =
            step.kernel.switch("is_float", self.infinity.is_some()).switch("in_numpy_order", self.numpy);
        step.params([
            ("flip", self.flip),
            ("infinity", self.infinity.unwrap_or(0)),
            ("key_mask", self.mask()),
        ])
    }
}

pub(super) fn mask_of(bits: &Range<u32>) -> u32 {
    ((1_u64 << bits.end) - (1 << bits.start)) as u32
}

/// The parameters that pick a digit out of a word.
pub(super) fn digit_params(bits: &Range<u32>) -> [(&'static str, u32); 2] {
    [("shift", bits.start), ("mask", (1 << bits.len()) - 1)]
}
