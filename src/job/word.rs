//! Kernels sort by one word at a time. This is how a key falls into words, and a word into digits.

use std::fmt;
use std::ops::Range;

use crate::api::by::{By, Place};
use crate::api::key::Encoding;
use crate::kernels::wgsl::{self, RADIX_BITS};
use crate::kernels::{Interface, Offers};

/// The order of one word: the Rust side of `key.wgsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    /// The high word of a float's greatest number.
    greatest: Option<u32>,
    has_equal_zeros: bool,
    /// Where NaNs go, if they are equal.
    nans: Option<Place>,
    flip: u32,
    /// The bits that count. Narrow keys lie at the top of the word.
    pub low_bit: u32,
    pub high_bit: u32,
    /// Whether this is the less significant half of a 64-bit key.
    pub is_low: bool,
    /// If the key's low half comes along, and the same sort orders it too: the bits of that which count.
    half_mask: Option<u32>,
    /// If that half is a key of its own.
    second: Option<SecondKey>,
    /// If it is the prefix of a long key: the words of that.
    long_key: Option<u32>,
}

/// As in `second_key.wgsl`.
#[derive(Clone, Copy, Debug)]
struct SecondKey {
    flip: u32,
    is_float: bool,
}

const SIGN: u32 = 1 << 31;

impl Word {
    /// All 32 bits, ascending.
    pub const UNSIGNED: Self = Self {
        greatest: None,
        has_equal_zeros: false,
        nans: None,
        flip: 0,
        low_bit: 0,
        high_bit: 32,
        is_low: false,
        half_mask: None,
        second: None,
        long_key: None,
    };

    pub fn prefix_of(long_key: u32) -> Self {
        Self { half_mask: (long_key > 1).then_some(u32::MAX), long_key: Some(long_key), ..Self::UNSIGNED }
    }

    /// The key's words that have bits to compare, the least significant first. Always at least one.
    pub fn of(by: &By) -> Vec<Self> {
        let halves @ [_, high] = Self::halves(by);
        let words: Vec<_> = halves.into_iter().filter(|word| word.low_bit < word.high_bit).collect();
        if words.is_empty() { vec![Self { low_bit: 0, high_bit: 0, ..high }] } else { words }
    }

    /// The key's high word, with any low one coming along.
    pub fn whole(by: &By) -> Self {
        let [low, high] = Self::halves(by);
        Self { half_mask: (by.key.size() == 8).then(|| low.mask()), ..high }
    }

    /// Two keys of one word each, as one of two words. The second must have no equal NaNs.
    pub fn of_two(first: &By, second: &By) -> Self {
        let (high, low) = (Self::whole(first), Self::whole(second));
        let second = SecondKey { flip: low.flip, is_float: low.is_float() };
        Self { half_mask: Some(low.mask()), second: Some(second), ..high }
    }

    /// Narrow integers side by side, as `join_keys.wgsl` leaves them.
    pub fn of_joined(keys: &[By]) -> Self {
        keys.iter().fold(Self::in_bits(0..0), |earlier, by| {
            let Self { flip, low_bit, .. } = Self::whole(by);
            let bits = by.key.bits();
            Self {
                flip: earlier.flip << bits | flip >> low_bit,
                high_bit: earlier.high_bit + bits,
                ..earlier
            }
        })
    }

    fn halves(by: &By) -> [Self; 2] {
        let encoding = by.key.encoding();
        let sign = if encoding == Encoding::Signed { SIGN } else { 0 };
        let word = |low_bit, high_bit, is_low| Self {
            greatest: if let Encoding::Float { greatest } = encoding { Some(greatest) } else { None },
            has_equal_zeros: by.in_numpy_order(),
            nans: by.place_of_nans(),
            flip: if by.descending { !sign } else { sign },
            low_bit,
            high_bit,
            is_low,
            ..Self::UNSIGNED
        };
        let [start, end] = [by.bits.start, by.bits.end].map(|bit| bit + 64 - by.key.bits());
        [word(start.min(32), end.min(32), true), word(start.max(32) - 32, end.max(32) - 32, false)]
    }

    /// Unsigned and ascending.
    pub fn in_bits(bits: Range<u32>) -> Self {
        Self { low_bit: bits.start, high_bit: bits.end, ..Self::UNSIGNED }
    }

    /// The same bits of a word that is already an ordinal.
    pub fn extracted(self) -> Self {
        Self::in_bits(self.low_bit..self.high_bit)
    }

    pub fn in_half(self, is_low: bool) -> Self {
        Self { is_low, ..self }
    }

    pub fn bit_count(self) -> u32 {
        self.high_bit - self.low_bit
    }

    pub fn mask(self) -> u32 {
        ((1_u64 << self.high_bit) - (1 << self.low_bit)) as u32
    }

    pub fn is_prefix(self) -> bool {
        self.long_key.is_some()
    }

    /// Of each splitter, in the tree that a sample sort searches.
    pub fn tree_words(self) -> u32 {
        self.long_key.map_or(1, |words| if words == 2 { 3 } else { 2 })
    }

    pub fn is_wide(self) -> bool {
        self.half_mask.is_some()
    }

    pub fn key_words(self) -> u32 {
        1 + u32::from(self.is_wide())
    }

    pub fn is_descending(self) -> bool {
        self.flip % 2 == 1
    }

    pub fn is_float(self) -> bool {
        self.greatest.is_some()
    }

    /// Whether a key can be had back from its ordinal.
    pub fn is_reversible(self) -> bool {
        self.ordinal_tells(32) && self.half_mask.is_none_or(|mask| mask == u32::MAX)
    }

    /// The same, for a key of so many bits.
    pub fn ordinal_tells(self, bits: u32) -> bool {
        self.bit_count() == bits && self.nans.is_none()
    }

    pub fn digit_count(self) -> u32 {
        self.bit_count().div_ceil(RADIX_BITS)
    }

    /// The least significant is 0.
    pub fn digit(self, place: u32) -> Digit {
        let shift = self.low_bit + place * RADIX_BITS;
        Digit { shift, mask: (1 << RADIX_BITS.min(self.high_bit - shift)) - 1 }
    }

    pub(super) fn interface(self) -> wgsl::Key {
        let Self { flip, low_bit, high_bit, .. } = self;
        wgsl::Key {
            is_float: self.is_float(),
            has_equal_nans: self.nans.is_some(),
            wide: self.is_wide(),
            key_words: self.key_words(),
            long_key: self.is_prefix(),
            has_later_words: self.long_key > Some(self.key_words()),
            two_keys: self.second.is_some(),
            flip,
            greatest: self.greatest.unwrap_or(0),
            zeros_below: self.has_equal_zeros.into(),
            nan_word: if (self.nans == Some(Place::First)) == self.is_descending() { u32::MAX } else { 0 },
            low_bit,
            high_bit,
            key_mask: self.mask(),
            half_mask: self.half_mask.unwrap_or(0),
        }
    }
}

impl Interface for Word {
    fn offer(self, offers: &mut Offers) {
        self.interface().offer(offers);
        let second = self.second.map(|SecondKey { flip, is_float }| match is_float {
            true => wgsl::SecondKey { second_flip: flip ^ SIGN, second_magnitude: !SIGN },
            false => wgsl::SecondKey { second_flip: flip, second_magnitude: 0 },
        });
        second.offer(offers);
    }
}

/// The digit is `(word >> shift) & mask`.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    pub shift: u32,
    pub mask: u32,
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bits {}..{}", self.shift, self.shift + self.mask.count_ones())
    }
}
