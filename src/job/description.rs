//! One sort of a batch of lines by one word, and the steps that it starts.

use super::bins::Bins;
use super::lines::Lines;
use super::long_key::LongKey;
use super::stored_key::StoredKey;
use super::word::Word;
use crate::api::operands::Role;
use crate::api::sort::{Algorithm, Sort};
use crate::array::{Array, Memory};
use crate::device::Api;
use crate::graph::{Draft, Graph};
use crate::kernels::{Interface, wgsl};
use crate::policy::{Item, Policy, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub policy: &'a Policy,
    pub lines: Lines,
    pub item: Item,
    /// Whether its payload is indices, which a sample sort moves for less than values.
    pub makes_indices: bool,
    /// What to sort by.
    pub word: Word,
    /// The whole key, if the word is its prefix.
    pub long_key: Option<&'a LongKey>,
    /// Whether equal words must keep their order.
    pub keeps_ties: bool,
    /// With this, the words are records or their addresses, and the user's function compares those.
    pub comparison: Option<StoredKey<'a>>,
    /// Holds the clamped count, if that varies.
    pub count: Option<Array>,
    /// The same for the count of lines.
    pub line_count: Option<Array>,
    /// Of any segments.
    pub offsets: Array,
    /// Whether its short segments take the counting sort.
    pub counts_segments: bool,
    /// What is wrong with the offsets, once they are checked: see `segments/checks.wgsl`.
    pub faults: Option<Array>,
    /// Segments have these, once they are binned.
    pub bins: Option<Bins>,
    /// How many items of each line the outputs take, if not all in their own layout: see `kept.wgsl`.
    pub top: Option<u32>,
}

impl<'a> Job<'a> {
    /// For a checked sort that fits a binding.
    pub fn new(sort: &Sort, policy: &'a Policy) -> Self {
        let item = match (sort.is_bare(), sort.keys[0].key.size()) {
            (true, 1 | 2) => Item::NarrowKey,
            (true, 4) => Item::Key,
            _ => Item::Pair,
        };
        let (lines, word) = (Lines::of(sort), Word::UNSIGNED);
        let may_count = lines.segments && sort.algorithm == Algorithm::Auto && !sort.has_comparison();
        Self {
            policy,
            lines,
            item,
            makes_indices: sort.indices,
            word,
            long_key: None,
            keeps_ties: true,
            comparison: None,
            count: None,
            line_count: None,
            offsets: Array::caller(Role::Offsets),
            counts_segments: may_count && policy.counts_segments(),
            faults: None,
            bins: None,
            top: None,
        }
    }

    /// The same, if the keys take one sort after another. Strings are then compared, which the counting sort cannot do.
    pub fn word_by_word(self, sort: &Sort) -> Self {
        Self { counts_segments: self.counts_segments && !sort.has_strings(), ..self }
    }

    /// A step with a workgroup for each of so many tasks, or as many as the grid allows.
    ///
    /// It has the interfaces that follow from the job and the shape alone: see `lend`. Add those of the kernel's
    /// other imports with [`Draft::with`].
    pub fn step(&self, label: impl Into<String>, kernel: impl Interface, shape: Shape, tasks: u32) -> Draft {
        self.step_within(label, kernel, shape, tasks, u32::MAX)
    }

    /// The same with at most `most` workgroups, where many of the tasks may not exist.
    pub fn step_within(
        &self,
        label: impl Into<String>,
        kernel: impl Interface,
        shape: Shape,
        tasks: u32,
        most: u32,
    ) -> Draft {
        let entry = wgsl::WorkgroupEntry { loops: self.loops_over(tasks) || most < tasks };
        self.lend(Draft::new(label, kernel, self.grid(tasks).min(most)).with(entry), shape)
    }

    /// A step whose tasks are the lines' tiles.
    pub fn step_on_tiles(&self, label: impl Into<String>, kernel: impl Interface, shape: Shape) -> Draft {
        self.step(label, kernel, shape, self.tile_count(shape)).with(self.tiles(shape))
    }

    /// Apart from `step`, which is compiled once for each kernel.
    fn lend(&self, step: Draft, shape: Shape) -> Draft {
        let Self { policy, lines, .. } = self;
        let count = self.count.map_or(Memory::Word(lines.length), |count| count.memory);
        // A network has a thousand comparisons. Those of strings are loops, and would compile for minutes.
        let (build, compares_strings) =
            (policy.build(shape), self.comparison.is_some_and(|key| key.text.is_some()));
        step.with(wgsl::Shape { specialize: build.specialize && !compares_strings, ..build })
            .with(lines.interface(count, self.line_count.map(|count| count.memory)))
            .with(wgsl::SegmentsOffsets { is_paired: lines.paired, offsets: self.offsets })
            .with(policy.warps(shape))
            .with(policy.ranking(shape.ranking_batch()))
            .with(self.bins)
            .with(self.faults.map(|faults| wgsl::SegmentsFaults { faults: faults.memory }))
    }

    /// Numbers the lines' tiles by this shape.
    pub fn tiles(&self, shape: Shape) -> wgsl::Tiles {
        let tile_lines = self.bins.map(|bins| bins.tile_lines);
        wgsl::Tiles {
            tile: shape.tile(),
            tiles_are_read: self.lines.segments || self.lines.ragged,
            tile_lines,
        }
    }

    /// For a step of another job, to which these items are the queries or the second array.
    pub fn as_other_side(&self) -> wgsl::OtherCount {
        let counted_others = self.count.map(|count| count.memory);
        wgsl::OtherCount { counted_others, other_capacity: self.lines.length }
    }

    pub fn kept(&self) -> wgsl::Kept {
        wgsl::Kept { keeps_top: self.top.is_some(), top: self.top.unwrap_or(0) }
    }

    /// How many numbers `tiles.wgsl` hands out at most.
    pub fn tile_count(&self, shape: Shape) -> u32 {
        match self.bins {
            Some(bins) => self.lines.length / bins.spacing,
            None => self.lines.number * self.lines.length.div_ceil(shape.tile()),
        }
    }

    /// How many workgroups a step gets for so many tasks.
    pub fn grid(&self, tasks: u32) -> u32 {
        tasks.min(self.policy.max_workgroups(self.lines.vary()))
    }

    /// Whether a kernel must loop over so many tasks. A software driver always does, and so compiles
    /// fewer kernels. FXC would take nearly twice as long over each.
    pub fn loops_over(&self, tasks: u32) -> bool {
        self.grid(tasks) < tasks || (!self.policy.numbers.specialize && self.policy.device.api != Api::Dx12)
    }

    /// Whether a kernel may bind so many arrays, beside any lengths of the rows or offsets of the segments.
    pub fn binds(&self, arrays: u32) -> bool {
        self.policy.binds(arrays + u32::from(self.lines.ragged || self.lines.segments))
    }

    /// A word of scratch for each item.
    pub fn column(&self, graph: &mut Graph) -> Array {
        self.columns(graph, 1)
    }

    pub fn columns(&self, graph: &mut Graph, words: u32) -> Array {
        graph.scratch(u64::from(self.lines.extent) * u64::from(words))
    }

    /// The shape of the plain radix sort's scatter, which other passes over long lines take too.
    pub fn scatter_shape(&self) -> Shape {
        self.policy.scatter(self.lines.items, self.item)
    }

    /// How many lines a tile must take at once for its reads and writes to coalesce.
    pub fn lines_abreast(&self) -> u32 {
        let inner = self.lines.inner.next_power_of_two();
        if self.lines.interleaved { self.policy.lines_abreast().min(inner) } else { 1 }
    }

    /// The longest line that one workgroup sorts.
    pub fn longest_short_line(&self) -> u32 {
        match self.lines.segments {
            true if self.counts_segments => self.policy.longest_stretch(self.lines.mean_length()),
            true => self.policy.segment_tile(self.lines.items, self.item),
            false => self.policy.largest_tile() / self.lines_abreast(),
        }
    }

    pub fn has_long_lines(&self) -> bool {
        self.lines.length > self.longest_short_line()
    }

    /// How many rows of a table, with a word for each digit, stay within the promised 10% of so many copies of
    /// the items or 1 MiB, with a little to spare.
    pub fn affordable_rows(&self, copies: u32) -> u32 {
        (self.lines.extent / 11 * copies).max(250_000) / wgsl::RADIX
    }

    /// The copies that scratch may take: two for all but bare 32-bit keys.
    pub fn allowed_copies(&self) -> u32 {
        if self.item == Item::Key { 1 } else { 2 }
    }

    /// Whether two words for each item fit one binding.
    pub fn pairs_fit(&self) -> bool {
        8 * u64::from(self.lines.extent) <= self.policy.device.max_binding().0
    }
}
