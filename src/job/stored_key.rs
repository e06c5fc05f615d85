//! One field of a key where the caller keeps it: the Rust side of `key_word.wgsl` and `custom.wgsl`.

use super::field::{Field, Part};
use super::word::Word;
use crate::api::by::Place;
use crate::api::custom::Custom;
use crate::api::operands::Role;
use crate::api::sort::Sort;
use crate::array::{Array, Bits};
use crate::kernels::{Interface, Offers, wgsl};

#[derive(Clone, Copy)]
pub(crate) struct StoredKey<'a> {
    pub word: Word,
    pub custom: Option<&'a Custom>,
    part: Part,
    pub records: Array,
    /// Those of the other side, with the number of their first item.
    pub other: Option<(Array, u32)>,
    record_size: u32,
    /// The whole key's bytes in a record.
    offset: u32,
    size: u32,
    pub validity: Option<Bits>,
    nulls: Option<Place>,
    /// Of strings of any length, whose offsets are the records: their bytes, and how many those are.
    pub text: Option<(Array, u32)>,
    /// Where their comparison tells the status that the driver has ended it early.
    pub cut_short: Option<Array>,
}

impl<'a> StoredKey<'a> {
    /// The sort's keys among its inputs, or where the sort leaves them.
    pub fn all(sort: &'a Sort, have_moved: bool) -> Vec<Self> {
        (0..sort.keys.len()).map(|nth| Self::new(sort, nth, have_moved)).collect()
    }

    pub fn new(sort: &'a Sort, nth: usize, has_moved: bool) -> Self {
        let (by, column) = (&sort.keys[nth], sort.column_of_key(nth));
        let bitmap = sort.bitmaps().into_iter().find(|bitmap| bitmap.key == nth);
        Self {
            word: Word::of(by)[0],
            custom: sort.custom().filter(|_| nth == 0),
            part: Part::Number,
            other: None,
            records: Array::caller(column.output.filter(|_| has_moved).unwrap_or(column.input)),
            record_size: column.size as u32,
            offset: by.field.unwrap_or(0) as u32,
            size: by.size() as u32,
            nulls: by.nulls,
            cut_short: None,
            text: sort
                .string_keys()
                .find_map(|(key, role, bytes)| (key == nth).then(|| (Array::caller(role), bytes as u32))),
            validity: bitmap
                .map(|bitmap| Bits::caller(bitmap.output.filter(|_| has_moved).unwrap_or(bitmap.input))),
        }
    }

    pub fn field(self, Field { part, word, .. }: Field) -> Self {
        Self { part, word, ..self }
    }

    /// One word of the key, with no order put on it.
    pub fn raw(self, is_low: bool) -> Self {
        Self { word: Word::UNSIGNED.in_half(is_low), validity: None, ..self }
    }

    /// The same key, from an array with a word for each, or two. A narrow one is at the top of its word.
    pub fn in_words(self, records: Array) -> Self {
        let record_size = self.size.max(4);
        Self { custom: None, records, record_size, offset: record_size - self.size, ..self }
    }

    /// For kernels that hold the records themselves, a word each.
    pub fn in_hand(self) -> Self {
        Self { records: Array::NOTHING, ..self }
    }

    /// The same, from this byte of each word.
    pub fn within_words(self, records: Array, offset: u32) -> Self {
        Self { offset, ..self.in_words(records) }
    }

    /// Where the key's bytes lie.
    pub fn bytes(self) -> Array {
        Array { offset: self.offset, stride: self.record_size, ..self.records }
    }

    /// Those that the user's WGSL declares.
    pub fn storage_buffers(self) -> u32 {
        let variables = self.custom.into_iter().flat_map(|custom| &custom.variables);
        variables.filter(|(role, _)| matches!(role, Role::Storage(_))).count() as u32
    }

    pub fn is_compared(self) -> bool {
        self.custom.is_some_and(Custom::is_comparison)
    }

    pub fn records(self) -> wgsl::Records {
        let is_word_aligned = (self.record_size | self.read().0 | self.read().1).is_multiple_of(4);
        let (other_records, first_other) =
            self.other.map_or((None, 0), |(records, first)| (Some(records), first));
        wgsl::Records {
            records: self.records,
            other_records,
            record_size: self.record_size,
            first_other,
            is_word_aligned,
        }
    }

    /// The offset and the size of what a kernel reads of a record. A custom order reads it from its start.
    fn read(self) -> (u32, u32) {
        match self.part {
            _ if self.custom.is_some() => (0, 4),
            Part::Number | Part::Text => (self.offset, self.size),
            Part::Letters { first, length } => (self.offset + first, length),
            Part::Nulls => (self.offset, self.size.min(4)),
        }
    }

    pub fn users_code(self) -> Option<wgsl::Custom> {
        self.custom.map(|custom| wgsl::Custom {
            users_code: custom.source.clone(),
            users_variables: custom.variables.iter().map(|&(role, _)| role).collect(),
            record_words: custom.record_size.div_ceil(4) as u32,
            uses_f16: custom.types.f16,
            by_address: self.records != Array::NOTHING,
        })
    }

    pub(super) fn interface(self) -> wgsl::KeyWord {
        let (Self { word, part, validity, .. }, (key_offset, key_size)) = (self, self.read());
        let key_function = self.custom.is_some() && !self.is_compared();
        wgsl::KeyWord {
            key_function,
            has_two_words: key_size == 8,
            is_text: matches!(part, Part::Letters { .. }),
            ranks_nulls: part == Part::Nulls,
            key_offset,
            key_size,
            takes_low_word: word.is_low.into(),
            null_word: if self.nulls == Some(Place::Last) { u32::MAX } else { 0 },
            first_validity_bit: validity.map_or(0, |bits| bits.first),
            validity: validity.map(|bits| bits.words),
        }
    }
}

impl Interface for StoredKey<'_> {
    fn offer(self, offers: &mut Offers) {
        self.word.offer(offers);
        self.records().offer(offers);
        self.users_code().offer(offers);
        self.interface().offer(offers);
    }
}
