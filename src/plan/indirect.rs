//! Any sort at all: records, several keys, any values, custom orders and top-k.
//!
//! It sorts (word, address) pairs by each word of each key, the least significant first. Then every
//! array moves once, by a gather.

use super::kernels::shaped;
use super::route::{Route, Routes};
use super::word::Word;
use super::{Place, Planner, Step, View};
use crate::custom::Custom;
use crate::operands::{Role, item_alignment};

/// One word of one of the sort's keys.
#[derive(Clone)]
pub(super) struct KeyWord {
    key: usize,
    pub word: Word,
}

/// What a gather puts in its sink.
#[derive(Clone, Copy)]
enum Source {
    /// Each item's bytes, from `offset` within every `step`.
    Bytes {
        view: View,
        step: u32,
        offset: u32,
    },
    Positions,
}

impl Planner<'_> {
    pub(super) fn sort_indirectly(&mut self) {
        let sort = self.sort;
        // A comparison counts as one word, whatever the key type.
        let most = |key| if key == 0 && self.comparison().is_some() { 1 } else { 2 };
        let of_key = |key| {
            Word::of(&sort.keys[key]).into_iter().take(most(key)).map(move |word| KeyWord { key, word })
        };
        let words: Vec<_> = (0..sort.keys.len()).rev().flat_map(of_key).collect();
        let mut is_ordered = false;
        if self.selects() {
            if let (Some(_), Some(first_key)) = (sort.custom(), words.last()) {
                // Selection reads a key many times. Float code may round otherwise in each pipeline.
                self.computed_keys = Some(self.extract(first_key, true, "computed keys"));
            } else if self.lines.segments {
                // Short segments take no part in the selection, and keep this order.
                self.extract(&words[0], true, "words");
            }
            self.select(&words);
            is_ordered = true;
        }

        let order = self.column("order");
        let in_place = |column| Route::new(column, column);
        self.keeps_ties = sort.stable || words.len() > 1;
        for key_word in &words {
            self.word = key_word.word.extracted();
            self.compares = key_word.key == 0 && self.comparison().is_some();
            if self.compares {
                if !is_ordered {
                    self.extract(key_word, true, "words");
                }
                self.word.bits = 0..32;
                self.sort_lines(Routes { keys: in_place(order), values: None, indices: None });
            } else {
                let column = self.extract(key_word, !is_ordered, "words");
                self.sort_lines(Routes {
                    keys: in_place(column),
                    values: Some(in_place(order)),
                    indices: None,
                });
            }
            is_ordered = true;
        }
        self.move_arrays(order);
    }

    fn move_arrays(&mut self, order: View) {
        for array in self.sort.arrays() {
            let (Some(output), size) = (array.output, array.size as u32) else { continue };
            let whole_items = |view| Source::Bytes { view, step: size, offset: 0 };
            let mut source = whole_items(Place::Caller(array.input).into());
            if output == array.input {
                // The words are idle by now.
                let aside = self
                    .scratch("words", (u64::from(self.lines.extent) * u64::from(size)).div_ceil(4))
                    .into();
                self.gather_items(format!("set {output} aside"), source, None, aside, size);
                source = whole_items(aside);
            }
            self.gather_items(
                format!("gather {output}"),
                source,
                Some(order),
                Place::Caller(output).into(),
                size,
            );
        }
        if self.sort.indices {
            self.gather_items(
                "write the indices".into(),
                Source::Positions,
                Some(order),
                Place::Caller(Role::Indices).into(),
                4,
            );
        }
    }

    /// Packs narrow keys from the tops of words.
    pub(super) fn pack_keys(&mut self, words: View, output: Role, size: u32) {
        let source = Source::Bytes { view: words, step: 4, offset: 4 - size };
        self.gather_items("pack the keys".into(), source, None, Place::Caller(output).into(), size);
    }

    fn extract(&mut self, key_word: &KeyWord, is_first: bool, column: &'static str) -> View {
        let (shape, words, order) = (self.tuning.per_item(), self.column(column), self.column("order"));
        let kernel = shaped("items/extract", shape).switch("is_first", is_first);
        let label = format!("extract bits {:?} of key {}", key_word.word.bits, key_word.key);
        let step = Step::new(label, kernel, self.grid(self.lines.items.div_ceil(shape.threads)));
        self.push(self.reading(key_word, step).array("words", words).array("order", order));
        words
    }

    fn gather_items(&mut self, label: String, source: Source, order: Option<View>, sink: View, size: u32) {
        let (sort, shape) = (self.sort, self.tuning.per_item());
        let part = item_alignment(size as usize);
        let kernel = shaped("items/gather", shape)
            .constant("PARTS", 4 / part)
            .flag("PERMUTE", order.is_some())
            .flag("POSITIONS", matches!(source, Source::Positions))
            .switch("has_one_part", part == size)
            .switch("keeps_top", sort.top.is_some())
            .switch("is_plain_array", sort.extent() == sort.length() as u64);
        let words = (sort.output_extent() * u64::from(size)).div_ceil(4) as u32 + 1;
        let mut step = Step::new(label, kernel, self.grid(words.div_ceil(shape.tile())))
            .params([("size", size), ("top", sort.kept() as u32), ("input_length", sort.length() as u32)])
            .params([
                ("input_row_length", sort.row_length() as u32),
                ("pitch", sort.extent().min((sort.row_length() + sort.row_gap()) as u64) as u32),
            ])
            .array("sink", sink)
            .array("order", order);
        if let Source::Bytes { view, step: source_step, offset } = source {
            step =
                step.array("source", view).params([("source_step", source_step), ("source_offset", offset)]);
        }
        self.push(self.with_offsets(step));
    }

    /// For a kernel that includes `items/key_word.wgsl`.
    pub(super) fn reading(&self, KeyWord { key, word }: &KeyWord, mut step: Step) -> Step {
        let (by, records) = (&self.sort.keys[*key], self.sort.array_of_key(*key));
        let computed = self.computed_keys.filter(|_| *key == 0);
        let function =
            self.sort.custom().filter(|custom| *key == 0 && custom.key.is_some() && computed.is_none());
        let (view, record_size, word) = match computed {
            Some(ordinals) => (ordinals, 4, &word.extracted()),
            None => (Place::Caller(records.input).into(), records.size, word),
        };
        // A comparison has no key: the word is read, and never used.
        let in_record = (by.key.size().min(record_size), by.field.unwrap_or(0));
        let (size, offset) = computed.map_or(in_record, |_| (4, 0));
        step.kernel = step
            .kernel
            .flag("KEY_FUNCTION", function.is_some())
            .switch("is_wide", size == 8)
            .switch("is_word_aligned", (size | offset | record_size) % 4 == 0);
        let step = word
            .give_to(step)
            .params([
                ("record_size", record_size as u32),
                ("key_offset", offset as u32),
                ("key_size", size as u32),
            ])
            .params([("takes_low_word", word.low.into())])
            .array("records", view);
        function.into_iter().fold(step, with_custom)
    }

    pub(super) fn comparison(&self) -> Option<&Custom> {
        self.sort.custom().filter(|custom| custom.key.is_none())
    }
}

/// For a kernel that includes `items/custom.wgsl`.
pub(super) fn with_custom(mut step: Step, custom: &Custom) -> Step {
    step.kernel = step.kernel.constant("RECORD_WORDS", custom.record_size as u32 / 4);
    step.kernel.users_code = Some(custom.source.clone());
    if custom.uniform_size.is_some() {
        step.uniforms.insert(0, ("", Place::Caller(Role::Uniform)));
    }
    step
}
