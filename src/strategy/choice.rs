//! From a description and a device to a [`Strategy`].

use std::ops::Range;

use super::method::{arrangement, forced};
use super::selection::{keeping_top, selection};
use super::wide;
use crate::algorithms::{Arrangement, Selection};
use crate::api::error::{Result, ensure};
use crate::api::sort::Sort;
use crate::job::{Field, Job, Lines, StoredKey, Word};
use crate::policy::{Item, Policy};

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    /// How a top-k finds its items, if it does not sort its lines.
    pub selection: Option<Selection>,
    /// Whether a top-k first lists its items with no gaps between the rows, which would take scratch too.
    pub closes_gaps: bool,
    /// The lines that are sorted, or that a selection leaves.
    pub lines: Lines,
    pub items: Items,
    /// Of all keys, the least significant first.
    pub fields: Vec<Field>,
    /// One sort after another, the least significant word first.
    pub words: Vec<WordSort>,
}

/// What goes through the sorts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Items {
    /// The keys themselves, with their payload.
    Direct,
    /// (word, address) pairs, and then every array moves once. It says what stands in the way of the others.
    Indirect(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct WordSort {
    /// Which of the fields make the word.
    pub fields: Range<usize>,
    pub is_compared: bool,
    pub makes_indices: bool,
    pub word: Word,
    pub item: Item,
    pub arrangement: Arrangement,
}

impl Strategy {
    /// For a checked sort that has items, and fits a binding.
    pub fn new(sort: &Sort, policy: &Policy) -> Self {
        let job = Job { top: sort.top.map(|_| sort.kept() as u32), ..Job::new(sort, policy) };
        let whole = Self::of_all_items(sort, job);
        if sort.top.is_none() {
            return whole;
        }
        let WordSort { word, item, arrangement, .. } = whole.words[0];
        let direct = (whole.items == Items::Direct)
            .then(|| keeping_top(sort, Job { word, item, ..job }, arrangement))
            .flatten();
        let items = match whole.items {
            Items::Indirect(_) => whole.items,
            _ => Items::Indirect(if sort.only_dense { "dense outputs" } else { "a top-k" }),
        };
        if let Some(field) = Field::joined(&whole.fields, sort)
            && let Some(selection) = selection(sort, job, field.word, direct.is_some())
        {
            let (lines, fields) = (job.lines.cut_to(sort.kept() as u32), vec![field]);
            return Self {
                selection: Some(selection),
                closes_gaps: false,
                lines,
                items,
                fields,
                words: vec![],
            };
        }
        match direct {
            Some(arrangement) => {
                Self { words: vec![WordSort { arrangement, ..whole.words[0].clone() }], ..whole }
            }
            None => Self::by_words(sort, job, items, job.lines.extent > job.lines.items),
        }
    }

    pub fn has_long_key(&self) -> bool {
        self.words.iter().any(|sort| sort.word.is_prefix())
    }

    /// A test or a measurement that names a method must not get another in silence.
    pub fn check_forced(&self, policy: &Policy) -> Result<()> {
        let Some(method) = forced(policy) else { return Ok(()) };
        ensure!(
            self.words.iter().any(|word| word.arrangement.of_longest_lines() == Some(method)),
            InvalidSort,
            "the tuning value `method` names the {}, which cannot take this sort: leave it out",
            method.name()
        );
        Ok(())
    }

    /// As if it were no top-k.
    fn of_all_items(sort: &Sort, job: Job<'_>) -> Self {
        let items = items(sort);
        if items != Items::Direct
            && need_for_addresses(sort).is_none()
            && let Some((Job { word, item, lines, .. }, arrangement)) = wide::choose(sort, job)
        {
            let fields = Field::all(sort);
            let whole = WordSort {
                fields: 0..fields.len(),
                is_compared: false,
                makes_indices: sort.indices,
                word,
                item,
                arrangement,
            };
            return Self {
                selection: None,
                closes_gaps: false,
                lines,
                items: Items::Direct,
                fields,
                words: vec![whole],
            };
        }
        Self::by_words(sort, job, items, false)
    }

    fn by_words(sort: &Sort, mut job: Job<'_>, items: Items, closes_gaps: bool) -> Self {
        let fields = Field::all(sort);
        job.lines = if closes_gaps { job.lines.cut_to(job.lines.length) } else { job.lines };
        let packed = Field::pack(&fields, sort);
        if packed.len() > 1
            && let Some(whole) = wide::of_long_key(sort, job)
        {
            return Self {
                selection: None,
                closes_gaps,
                lines: job.lines,
                items,
                fields,
                words: vec![whole],
            };
        }
        let word_sort = |(own, word): (Range<usize>, Word)| {
            let is_compared = fields[own.start].key == 0 && sort.has_comparison();
            let comparison = is_compared.then(|| StoredKey::new(sort, 0, false));
            let word = if is_compared { Word::UNSIGNED } else { word };
            // The addresses of one array start as its indices.
            let makes_indices = match items {
                Items::Direct => sort.indices,
                Items::Indirect(_) => own.start == 0 && !is_compared && !closes_gaps && sort.is_one_array(),
            };
            let arrangement = arrangement(Job { word, makes_indices, comparison, ..job }, sort.algorithm);
            WordSort { fields: own, is_compared, makes_indices, word, item: job.item, arrangement }
        };
        let words = packed.into_iter().map(word_sort).collect();
        Self { selection: None, closes_gaps, lines: job.lines, items, fields, words }
    }
}

/// What only a sort of addresses can do.
fn need_for_addresses(sort: &Sort) -> Option<&'static str> {
    let by = &sort.keys[0];
    let needs = [
        (by.nulls.is_some(), "nulls"),
        (by.string_width.is_some(), "strings"),
        (sort.custom().is_some(), "a custom order"),
    ];
    needs.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
}

/// For the sorts that move one word of key and one more.
fn items(sort: &Sort) -> Items {
    let (by, records) = (&sort.keys[0], sort.record_size());
    let size = by.key.size();
    let is_word_in_record = size == 4 && !sort.moves_keys && (by.field.unwrap_or(0) | records) % 4 == 0;
    let is_one_word = size == 4 && records == 4 && sort.keys.len() == 1;
    if sort.has_comparison() && is_one_word && matches!(sort.value_sizes[..], [] | [4]) {
        return Items::Direct;
    }
    if let Some(cause) = need_for_addresses(sort) {
        return Items::Indirect(cause);
    }
    match sort.value_sizes[..] {
        _ if sort.keys.len() > 1 => Items::Indirect("several keys"),
        _ if records != size && !is_word_in_record => Items::Indirect("records"),
        [] | [4] if size <= 4 => Items::Direct,
        _ if size <= 4 => Items::Indirect("values other than one array of 4 bytes"),
        _ => Items::Indirect("64-bit keys"),
    }
}
