//! All of a sort's keys as one sequence of words: the Rust side of `long_key.wgsl`.

use super::field::{Field, Part};
use super::stored_key::StoredKey;
use super::word::Word;
use crate::api::sort::Sort;
use crate::array::Array;
use crate::kernels::wgsl::{self, ADDRESS_BITS};
use crate::kernels::{Interface, Offers};

const MOST_COLUMNS: usize = 8;
/// Each is compiled into every read of a word.
const MOST_FIELDS: usize = 24;

/// The words of the shortest string of any length: see `strings.wgsl`.
const LEAST_STRING_WORDS: usize = 2;

#[derive(Default)]
pub(crate) struct LongKey {
    /// If all strings are as short as can be.
    words: u32,
    /// Of each key that is strings of any length.
    string_bytes: Vec<u32>,
    columns: Vec<Array>,
    /// In WGSL.
    fields: Vec<String>,
}

impl LongKey {
    pub fn prefix(&self) -> Word {
        Word::prefix_of(if self.string_bytes.is_empty() { self.words } else { u32::MAX })
    }

    /// The arrays that a kernel binds to read it, unless it is too much for one.
    pub fn bindings(&self, sort: &Sort) -> Option<u32> {
        // What a key function returns takes one more.
        let columns = self.columns.len() + usize::from(sort.custom().is_some() && sort.keys.len() > 1);
        (columns <= MOST_COLUMNS && self.fields.len() <= MOST_FIELDS).then_some(columns as u32)
    }

    pub fn new(sort: &Sort, keys: &[StoredKey<'_>]) -> Self {
        let (all, mut key) = (Field::all(sort), Self::default());
        let mut words: Vec<_> = Field::pack(&all, sort).into_iter().rev().map(|(own, _)| &all[own]).collect();
        let bits = |word: &[Field]| word.iter().map(|field| field.word.bit_count()).sum::<u32>();
        let has_short_end = matches!(words[1..], [last] | [_, last] if bits(last) <= 32 - ADDRESS_BITS);
        let above_address = words.pop_if(|_| has_short_end && !sort.has_strings());
        let are_letters =
            |word: &[Field]| matches!(word, [Field { part: Part::Letters { length: 4, .. }, .. }]);
        for alike in words.chunk_by(|a, b| are_letters(a) && are_letters(b) && a[0].key == b[0].key) {
            let repeats = if alike[0][0].part == Part::Text { LEAST_STRING_WORDS } else { alike.len() };
            key.add_word(keys, alike[0], repeats, 0);
            key.words += repeats as u32;
        }
        key.add_word(keys, above_address.unwrap_or_default(), 1, ADDRESS_BITS);
        key
    }

    /// Of one key that is strings of any length.
    pub fn of_strings(strings: StoredKey<'_>) -> Self {
        let mut key = Self::default();
        key.add(strings, LEAST_STRING_WORDS, 0);
        Self { words: LEAST_STRING_WORDS as u32, ..key }
    }

    fn add_word(&mut self, keys: &[StoredKey<'_>], fields: &[Field], repeats: usize, mut to_bit: u32) {
        for &field in fields {
            self.add(keys[field.key].field(field), repeats, to_bit);
            to_bit += field.word.bit_count();
        }
    }

    fn add(&mut self, field: StoredKey<'_>, words: usize, to_bit: u32) {
        let (word, first_word) = (field.word, self.words);
        let wgsl::Key { is_float, has_equal_nans, flip, greatest, zeros_below, nan_word, .. } =
            word.interface();
        let wgsl::Records { records, record_size, .. } = field.records();
        let wgsl::KeyWord {
            key_offset,
            key_size,
            is_text,
            validity,
            first_validity_bit,
            ranks_nulls,
            null_word,
            ..
        } = field.interface();
        let (column, validity) = (self.column(records), validity.map_or(u32::MAX, |bits| self.column(bits)));
        let (text, nth_text) =
            (field.text.map_or(u32::MAX, |(bytes, _)| self.column(bytes)), self.string_bytes.len());
        self.string_bytes.extend(field.text.map(|(_, bytes)| bytes));
        let (low_bit, mask, is_low, to_bit) = (word.low_bit, word.mask(), word.is_low, to_bit % 32);
        self.fields.push(format!(
            "Field({first_word}, {words}, {to_bit}, {low_bit}, {mask}, \
             KeyOrder({is_float}, {has_equal_nans}, {flip}, {greatest}, {zeros_below}, {nan_word}), \
             {column}, {record_size}, {key_offset}, {key_size}, {is_text}, {is_low}, \
             {validity}, {first_validity_bit}, {ranks_nulls}, {null_word}, {text}, {nth_text})"
        ));
    }

    fn column(&mut self, array: Array) -> u32 {
        let known = self.columns.iter().position(|&known| known == array);
        known.unwrap_or_else(|| {
            self.columns.push(array);
            self.columns.len() - 1
        }) as u32
    }
}

impl Interface for &LongKey {
    fn offer(self, offers: &mut Offers) {
        let column = |nth: usize| self.columns.get(nth).copied();
        let bytes = |nth: usize| self.string_bytes.get(nth).copied().unwrap_or(0);
        wgsl::LongKey {
            has_strings: !self.string_bytes.is_empty(),
            bytes0: bytes(0),
            bytes1: bytes(1),
            bytes2: bytes(2),
            bytes3: bytes(3),
            key_length: self.words,
            field_count: self.fields.len() as u32,
            fields: format!("const FIELDS = array({});\n", self.fields.join(",\n")).into(),
            column0: self.columns[0],
            column1: column(1),
            column2: column(2),
            column3: column(3),
            column4: column(4),
            column5: column(5),
            column6: column(6),
            column7: column(7),
        }
        .offer(offers);
    }
}
