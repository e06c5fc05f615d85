//! From a description and a device to a [`Strategy`].

use std::ops::Range;

use super::method::{FAST_KERNELS_BUFFERS, arrangement, forced};
use super::selection::selection;
use super::wide;
use crate::algorithms::{Arrangement, Selection};
use crate::api::by::By;
use crate::api::error::{Result, ensure};
use crate::api::sort::{Algorithm, Sort};
use crate::job::{Field, Job, Lines, Word};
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
    /// The same, for narrow integers that are first joined in one word.
    Joined,
    /// Each half of a 64-bit integer, with the other as its payload.
    Halves,
    /// (word, address) pairs, and then every array moves once. It says what stands in the way of the others.
    Indirect(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct WordSort {
    /// Which of the fields make the word.
    pub fields: Range<usize>,
    pub is_compared: bool,
    pub word: Word,
    pub item: Item,
    pub arrangement: Arrangement,
}

impl Strategy {
    /// For a checked sort that has items, and fits a binding.
    pub fn new(sort: &Sort, policy: &Policy) -> Self {
        let job = Job::new(sort, policy);
        let whole = Self::of_all_items(sort, job);
        if sort.top.is_none() {
            return whole;
        }
        let is_direct = whole.items == Items::Direct
            && whole.words[0].arrangement.can_keep_top()
            && policy.binds(FAST_KERNELS_BUFFERS);
        let items = match whole.items {
            Items::Indirect(_) => whole.items,
            _ => Items::Indirect(if sort.only_dense { "dense outputs" } else { "a top-k" }),
        };
        if let Some(field) = Field::joined(&whole.fields, sort)
            && let Some(selection) = selection(sort, job, field.word, is_direct)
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
        if is_direct { whole } else { Self::by_words(sort, job, items, job.lines.extent > job.lines.items) }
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
        let items = items(sort, job.policy);
        if items != Items::Direct
            && need_for_addresses(sort).is_none()
            && let Some((Job { word, item, lines, .. }, arrangement)) = wide::choose(sort, job)
        {
            let fields = Field::all(sort);
            let whole = WordSort { fields: 0..fields.len(), is_compared: false, word, item, arrangement };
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
        job.makes_indices &= !matches!(items, Items::Indirect(_));
        if items == Items::Joined && sort.value_sizes.is_empty() && !sort.indices {
            job.item = Item::Key;
        }
        let word_sort = |(own, word): (Range<usize>, Word)| {
            let is_compared = fields[own.start].key == 0 && sort.has_comparison();
            let algorithm = if is_compared { Algorithm::Bitonic } else { sort.algorithm };
            WordSort {
                fields: own,
                is_compared,
                word,
                item: job.item,
                arrangement: arrangement(Job { word, ..job }, algorithm),
            }
        };
        let words = pack(sort, items, &fields).into_iter().map(word_sort).collect();
        Self { selection: None, closes_gaps, lines: job.lines, items, fields, words }
    }
}

/// Neighbouring fields share a word while they fit, and so one sort. Halves travel as they are.
fn pack(sort: &Sort, items: Items, fields: &[Field]) -> Vec<(Range<usize>, Word)> {
    if items == Items::Joined {
        return vec![(0..fields.len(), Word::of_joined(&sort.keys))];
    }
    let mut words: Vec<(Range<usize>, Word)> = Vec::new();
    for (nth, field) in fields.iter().enumerate() {
        let may_share = items != Items::Halves && !(field.key == 0 && sort.has_comparison());
        match words.last_mut() {
            Some((shared, word)) if may_share && word.bit_count() + field.word.bit_count() <= 32 => {
                (shared.end, *word) = (nth + 1, Word::in_bits(0..word.bit_count() + field.word.bit_count()));
            }
            _ => words.push((nth..nth + 1, field.word)),
        }
    }
    words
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
fn items(sort: &Sort, policy: &Policy) -> Items {
    let (by, records) = (&sort.keys[0], sort.record_size());
    let (size, is_float) = (by.key.size(), by.key.is_float());
    let is_word_in_record = size == 4 && !sort.moves_keys && (by.field.unwrap_or(0) | records) % 4 == 0;
    if let Some(cause) = need_for_addresses(sort) {
        return Items::Indirect(cause);
    }
    match sort.value_sizes[..] {
        [] | [4] if can_be_joined(sort) && policy.binds(wide::SEVERAL_KEYS_BUFFERS) => Items::Joined,
        _ if sort.keys.len() > 1 => Items::Indirect("several keys"),
        _ if records != size && !is_word_in_record => Items::Indirect("records"),
        [] | [4] if size <= 4 => Items::Direct,
        _ if size <= 4 => Items::Indirect("values other than one array of 4 bytes"),
        // A float's low word cannot be ordered without its sign.
        _ if is_float => Items::Indirect("64-bit floats"),
        [] if !sort.indices && sort.moves_keys => Items::Halves,
        [] if !sort.indices => Items::Indirect("64-bit keys that are left"),
        _ => Items::Indirect("64-bit keys with values or indices"),
    }
}

/// One mask must order the word, and a float's order needs more.
fn can_be_joined(sort: &Sort) -> bool {
    let is_whole_integer =
        |by: &By| by.is_plain_number() && by.field.is_none() && !by.key.is_float() && by.takes_all_bits();
    let bytes: usize = sort.keys.iter().map(By::size).sum();
    sort.keys.len() > 1 && bytes <= 4 && !sort.has_records() && sort.keys.iter().all(is_whole_integer)
}
