//! Sorts whose keys, and at most one array of words beside them, move through the kernels themselves.

use super::route::{Route, Routes};
use super::word::Word;
use super::{Place, Planner, View};
use crate::key::Encoding;
use crate::operands::{Array, Role};
use crate::sort::Count;

impl Planner<'_> {
    /// Plans the sort if it is of this kind.
    pub(super) fn sort_directly(&mut self) -> bool {
        let sort = self.sort;
        let ([by], None, None) = (&sort.keys[..], sort.custom(), sort.top) else { return false };
        let (keys, size, offset) = (sort.arrays()[0], by.key.size(), by.field.unwrap_or(0));
        let word_in_record = size == 4 && keys.output.is_none() && (offset | keys.size) % 4 == 0;
        let is_float = matches!(by.key.encoding(), Encoding::Float { .. });
        match sort.value_sizes[..] {
            [] | [4] if size <= 4 && (keys.size == size || word_in_record) => {
                self.sort_one_word(keys, offset as u32)
            }
            // A float's low word cannot be ordered without its sign.
            [] if keys.size == 8 && size == 8 && !is_float && !sort.indices => self.sort_two_words(keys),
            _ => return false,
        }
        true
    }

    fn sort_one_word(&mut self, keys: Array, offset: u32) {
        let (sort, by) = (self.sort, &self.sort.keys[0]);
        let caller = |role| View::from(Place::Caller(role));
        let source = View { offset, stride: keys.size as u32, ..caller(keys.input) };
        self.word = Word::of(by).remove(0);
        // Kernels write whole words, so narrow keys are packed afterwards. Only a second scatter can
        // do that itself, and only where a run's places are neighbours.
        let scatter_packs = self.word.digits().len() == 2 && self.takes_plain_radix_passes();
        let direct_output = keys.output.filter(|_| keys.size == 4 || scatter_packs);
        let destination = direct_output.map_or_else(
            || self.column("sorted keys"),
            |role| View { stride: source.stride, ..caller(role) },
        );
        let values = sort
            .arrays()
            .get(1)
            .map(|values| Route::new(caller(values.input), caller(values.output.unwrap_or(values.input))));
        let indices = sort.indices.then(|| Route::new(Place::Nowhere.into(), caller(Role::Indices)));

        let equal_items_differ =
            values.is_some() || sort.indices || by.in_numpy_order() || !by.takes_all_bits();
        self.keeps_ties = sort.stable && equal_items_differ;
        self.sort_lines(Routes { keys: Route::new(source, destination), values, indices });
        if let (Some(output), None) = (keys.output, direct_output) {
            self.pack_keys(destination, output, keys.size as u32);
        }
    }

    /// Whether every item goes through the radix passes, with no gap or transpose on its way.
    fn takes_plain_radix_passes(&self) -> bool {
        let lines = self.lines;
        let is_dense = !lines.segments && !lines.interleaved && lines.extent == lines.items;
        is_dense
            && lines.length > self.longest_short_line()
            && !self.long_lines_are_bitonic()
            && !self.merges()
    }

    /// Sorts by each half in turn, with the other half as its value.
    fn sort_two_words(&mut self, keys: Array) {
        let by = &self.sort.keys[0];
        let halves = |role, high_offset, stride| {
            [0, high_offset].map(|offset| View { place: Place::Caller(role), offset, stride })
        };
        let output = keys.output.unwrap_or(keys.input);
        let (mut source, sorted) = (halves(keys.input, 4, 8), halves(output, 4, 8));
        let words = Word::of(by);
        let low_flip = 0_u32.wrapping_sub(by.descending.into());
        self.word = words[words.len() - 1].clone();
        if by.takes_all_bits() && self.takes_plain_radix_passes() && self.sweeps(8) {
            self.keeps_ties = false;
            let [low, high] = [0, 1].map(|half| Route::new(source[half], sorted[half]));
            return self.sweep(high, Some(low), Some(Word { flip: low_flip, ..words[0].clone() }));
        }
        // Between radix passes the halves can lie apart, which halves the traffic. That takes an output
        // that is all ours to scramble.
        let lie_apart = self.sort.count == Count::Fixed
            && self.takes_plain_radix_passes()
            && by.takes_all_bits()
            && !self.sweeps(4);
        let between = if lie_apart { halves(output, 4 * self.lines.extent, 4) } else { sorted };

        self.keeps_ties = true;
        for (nth, word) in words.iter().enumerate() {
            let destination = if nth + 1 == words.len() { sorted } else { between };
            let route =
                |half: usize| Route { between: between[half], ..Route::new(source[half], destination[half]) };
            let half = usize::from(!word.low);
            let flip = if word.low { low_flip } else { word.flip };
            self.word = Word { flip, ..word.clone() };
            self.sort_lines(Routes { keys: route(half), values: Some(route(1 - half)), indices: None });
            source = destination;
        }
    }
}
