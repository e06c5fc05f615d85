//! How a sort's keys fall into fields, each of which a kernel reads as one word.

use std::ops::Range;

use super::word::Word;
use crate::api::by::By;
use crate::api::key::Key;
use crate::api::sort::Sort;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// Which of the sort's keys it belongs to.
    pub key: usize,
    pub part: Part,
    pub word: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// A number, or half of one.
    Number,
    /// Up to four bytes of a string.
    Letters { first: u32, length: u32 },
    /// A null's other fields are the least or the greatest. This bit follows them, and parts it from a key that is so too.
    Nulls,
    /// A whole string of any length, with its null.
    Text,
}

impl Field {
    /// The one field that has all of these, if they are one, or the halves of a number.
    pub fn joined(fields: &[Self], sort: &Sort) -> Option<Self> {
        match *fields {
            [only] if only.part != Part::Text => Some(only),
            [Self { part: Part::Number, .. }, high @ Self { part: Part::Number, .. }]
                if sort.keys.len() == 1 =>
            {
                Some(Self { word: Word::whole(&sort.keys[0]), ..high })
            }
            _ => None,
        }
    }

    /// The least significant first.
    pub fn all(sort: &Sort) -> Vec<Self> {
        let of_key = |(key, by): (usize, &By)| {
            let field = |part, word| Self { key, part, word };
            if by.has_offsets() {
                let word = Word::of(&By { descending: by.descending, ..By::new(Key::U32) })[0];
                return vec![field(Part::Text, word)];
            }
            let fields: Vec<_> = match by.string_width {
                // A comparison counts as one word, whatever the key type.
                _ if key == 0 && sort.has_comparison() => vec![field(Part::Number, Word::of(by)[0])],
                None => Word::of(by).into_iter().map(|word| field(Part::Number, word)).collect(),
                Some(width) => {
                    let letters = |first: u32| {
                        let length = (width as u32 - first).min(4);
                        let top =
                            By { descending: by.descending, ..By::new(Key::U32).bits(32 - 8 * length..32) };
                        field(Part::Letters { first, length }, Word::of(&top)[0])
                    };
                    (0..width as u32).step_by(4).rev().map(letters).collect()
                }
            };
            by.nulls.map(|_| field(Part::Nulls, Word::in_bits(31..32))).into_iter().chain(fields).collect()
        };
        sort.keys.iter().enumerate().rev().flat_map(of_key).collect()
    }

    /// The same, with the halves of each number as one field.
    pub fn whole(sort: &Sort) -> Vec<Self> {
        let mut fields = Self::all(sort);
        fields.dedup_by(|a, b| a.key == b.key && a.part == b.part);
        for field in fields.iter_mut().filter(|field| field.part == Part::Number) {
            field.word = Word::whole(&sort.keys[field.key]);
        }
        fields
    }

    /// Neighbouring fields share a word while they fit. Returns the fields of each word, the least significant first.
    pub fn pack(fields: &[Self], sort: &Sort) -> Vec<(Range<usize>, Word)> {
        let mut words: Vec<(Range<usize>, Word)> = Vec::new();
        // The first words are filled first, since they decide most.
        for (nth, field) in fields.iter().enumerate().rev() {
            let may_share = |shared: &Range<usize>| {
                !sort.compares_key(fields[shared.start].key) && !sort.compares_key(field.key)
            };
            match words.last_mut() {
                Some((shared, word))
                    if may_share(shared) && word.bit_count() + field.word.bit_count() <= 32 =>
                {
                    (shared.start, *word) =
                        (nth, Word::in_bits(0..word.bit_count() + field.word.bit_count()));
                }
                _ => words.push((nth..nth + 1, field.word)),
            }
        }
        words.reverse();
        words
    }
}
