//! From a description and a device to a [`Strategy`].

use std::ops::Range;

use super::items;
use super::selection::{selection, selects_nth};
use super::table::{arrangement, forced};
use crate::algorithms::{Arrangement, Selection};
use crate::api::error::{Result, ensure};
use crate::api::sort::Sort;
use crate::job::{Field, Job, Lines, StoredKey, Word};
use crate::policy::{Item, Policy};

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub way: Way,
    /// The lines that are sorted, or that a selection leaves.
    pub lines: Lines,
    /// Of all keys, the least significant first.
    pub fields: Vec<Field>,
    /// One sort after another, the least significant word first.
    pub words: Vec<WordSort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// The keys themselves are sorted, with their payload.
    Direct,
    /// The same, for narrow integers that are first joined in one word. Gathering each would take three times as long.
    Joined,
    /// Their addresses are sorted, and then every array moves once.
    Addresses {
        /// Whether a top-k first lists them with no gaps between the rows, which would take scratch too.
        closes_gaps: bool,
    },
    /// A top-k finds its items with no sort of the lines.
    Selected(Selection),
    /// The same for the n-th item.
    Nth,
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

impl WordSort {
    fn new(sort: &Sort, job: Job<'_>, fields: Range<usize>) -> Option<Self> {
        let (Job { word, item, makes_indices, .. }, is_compared) = (job, job.comparison.is_some());
        Some(Self {
            fields,
            is_compared,
            makes_indices,
            word,
            item,
            arrangement: arrangement(job, sort.algorithm)?,
        })
    }
}

impl Strategy {
    /// For a checked sort that has items, and fits a binding.
    pub fn new(sort: &Sort, policy: &Policy) -> Self {
        let (job, fields) = (Job::new(&sort.of_survivors(), policy), Field::all(sort));
        if sort.nth.is_some() {
            return match Field::joined(&fields, sort).filter(|_| selects_nth(sort, job)) {
                Some(field) => Self { way: Way::Nth, lines: job.lines, fields: vec![field], words: vec![] },
                None => Self::on_addresses(sort, job, fields),
            };
        }
        let at_once = |job| WordSort::new(sort, job, 0..fields.len());
        let (direct, joined) =
            (items::own(sort, job).and_then(at_once), items::joined(sort, job).and_then(at_once));
        if let Some(field) = sort.top.and(Field::joined(&fields, sort))
            && let Some(selection) = selection(sort, job, field.word, direct.is_some())
        {
            let lines = job.lines.cut_to(sort.kept() as u32);
            return Self { way: Way::Selected(selection), lines, fields: vec![field], words: vec![] };
        }
        match (direct, joined) {
            (Some(word), _) => Self { way: Way::Direct, lines: job.lines, fields, words: vec![word] },
            (_, Some(word)) => Self { way: Way::Joined, lines: job.lines, fields, words: vec![word] },
            _ => Self::on_addresses(sort, job, fields),
        }
    }

    fn on_addresses(sort: &Sort, job: Job<'_>, fields: Vec<Field>) -> Self {
        let closes_gaps = sort.top.is_some() && job.lines.extent > job.lines.items;
        let lines = if closes_gaps { job.lines.cut_to(job.lines.length) } else { job.lines };
        let (job, packed) = (Job { lines, makes_indices: false, ..job }, Field::pack(&fields, sort));
        let long_key = (packed.len() > 1 || sort.has_strings()).then(|| items::long_key(sort, job)).flatten();
        let at_once = long_key.and_then(|job| WordSort::new(sort, job, 0..fields.len()));
        let job = job.word_by_word(sort);
        let by_word = |(own, word): (Range<usize>, Word)| {
            let key = fields[own.start].key;
            let job = match sort.compares_key(key) {
                true => Job { comparison: Some(StoredKey::new(sort, key, false)), ..job },
                // The addresses of one array start as its indices.
                false => Job { word, makes_indices: own.start == 0 && sort.is_one_array(), ..job },
            };
            WordSort::new(sort, job, own).expect("a method for any word")
        };
        let words = at_once.map_or_else(|| packed.into_iter().map(by_word).collect(), |sort| vec![sort]);
        Self { way: Way::Addresses { closes_gaps }, lines, fields, words }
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
}
