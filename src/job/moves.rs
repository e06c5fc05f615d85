//! An item as a sequence of words: the Rust side of `sample/source.wgsl`, `sample/sink.wgsl` and `workgroup/bins.wgsl`.

use super::arrays::{Arrays, DoubleBuffer};
use super::description::Job;
use crate::array::Array;
use crate::graph::Graph;
use crate::kernels::{Interface, Offers, wgsl};

/// Where items lie. Their first two words are either in `pairs`, or in arrays of their own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pairs: Option<Array>,
    keys: Option<Array>,
    halves: Option<Array>,
    values: Option<Array>,
}

impl Place {
    /// At this stop of each array's way.
    pub fn of(arrays: Arrays, stop: fn(DoubleBuffer) -> Array) -> Self {
        let [keys, halves, values] = [Some(arrays.keys), arrays.halves, arrays.payload()]
            .map(|array| array.map(stop).filter(|&array| array != Array::NOTHING));
        Self { pairs: None, keys, halves, values }
    }

    fn has_keys(self) -> bool {
        self.pairs.or(self.keys).is_some()
    }

    pub fn for_a_sample(self, job: Job<'_>) -> wgsl::SampleDraw {
        let addresses = self.values.filter(|_| job.word.is_prefix());
        wgsl::SampleDraw { keys_in: self.keys, halves_in: self.halves, addresses }
    }

    /// In scratch. Pairs take the place of their words' alternate buffers, if they fit a binding.
    pub fn aside(graph: &mut Graph, job: Job<'_>, arrays: Arrays) -> Self {
        let (apart, is_wide) = (Self::of(arrays, |array| array.alternate), job.word.is_wide());
        let has_second_word = is_wide || (apart.values.is_some() && arrays.value_words == 1);
        // Between transposes the alternate buffers are the caller's arrays, and pairs would be a second copy.
        let has_room = job.lines.inner == 1 && job.pairs_fit();
        if !(has_second_word && has_room) {
            return apart;
        }
        let values = apart.values.filter(|_| is_wide);
        Self { pairs: Some(job.columns(graph, 2)), values, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    from: Place,
    to: Place,
    arrays: Arrays,
    reversible: bool,
}

impl Move {
    pub fn new(job: Job<'_>, arrays: Arrays, from: Place, to: Place) -> Self {
        Self { from, to, arrays, reversible: job.word.is_reversible() }
    }
}

impl Interface for Move {
    fn offer(self, offers: &mut Offers) {
        let Self { from, to, arrays, reversible } = self;
        arrays.payload_size().offer(offers);
        let Place { pairs: pairs_in, keys: keys_in, halves: halves_in, values: values_in } = from;
        wgsl::SampleSource {
            pairs_in,
            keys_in,
            halves_in,
            values_in,
            reversible,
            by_address: !from.has_keys(),
        }
        .offer(offers);
        let Place { pairs: pairs_out, keys: keys_out, halves: halves_out, values: values_out } = to;
        let has_values = arrays.payload().is_some();
        wgsl::SampleSink {
            pairs_out,
            keys_out,
            halves_out,
            values_out,
            has_values,
            to_addresses: !to.has_keys(),
        }
        .offer(offers);
    }
}

/// The words by which a local sort orders an item, and those that it moves.
pub(crate) struct SortedWords {
    given: u32,
    ends_in_slot: bool,
    moved: u32,
}

impl SortedWords {
    /// For items that all differ.
    pub fn all_given(words: u32) -> Self {
        Self { given: words, ends_in_slot: false, moved: words }
    }

    /// Equal keys go by their slots. Those move along if anything is to follow them.
    pub fn by_slot(job: Job<'_>, arrays: Arrays) -> Self {
        let (given, others_follow) =
            (job.word.key_words(), !job.word.is_reversible() || arrays.payload().is_some());
        Self { given, ends_in_slot: true, moved: given + u32::from(others_follow) }
    }
}

impl Interface for SortedWords {
    fn offer(self, offers: &mut Offers) {
        wgsl::WorkgroupBins { given_words: self.given, slot_words: self.ends_in_slot.into() }.offer(offers);
        wgsl::WorkgroupItem { words: self.moved, comparison: false }.offer(offers);
    }
}
