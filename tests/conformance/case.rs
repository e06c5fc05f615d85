//! One operation to check: its description, its input, and how its buffers lie.

use super::data::Data;
use super::gather::Indices;
use super::layout::{Layout, Line};
use super::nth::Nth;
use super::reference::Order;
use super::sides::Other;
use crate::{Algorithm, By, Cause, Key, Sort};

pub const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Radix, Algorithm::Bitonic];
pub const KEYS: [Key; 15] = {
    use Key::*;
    [U32, I32, F32, Bool, U8, I8, U16, I16, F16, Bf16, U64, I64, F64, F8E4M3, F8E5M2]
};

/// A custom order's keys lie in their records XORed with this, which its uniform undoes.
pub const SALT: u32 = 0x9e37_79b9;

/// The size of the struct that a custom order reads, and its key's offset.
pub const CUSTOM_RECORD: (usize, usize) = (16, 4);
/// The same, for a struct that holds nothing but the key.
pub const ONE_WORD: (usize, usize) = (4, 0);

#[derive(Clone, Copy, Debug)]
pub enum Custom {
    KeyFunction,
    Comparison,
}

/// Which items a key function keeps: those whose record's first word has less than this in its top byte.
pub type Cull = u32;

/// The steps around a sort take their numbers or flags from the case's key and data, and a compaction its room
/// from `top`. A reduction with `runs` is by key, and has the first of `then_by` for its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Sort,
    ExclusiveSum,
    InclusiveSum,
    Sum,
    Minimum,
    Maximum,
    Compact,
    Gather(Indices),
    Scatter(Indices),
    Search(Other),
    Merge(Other),
    DispatchArgs { per_workgroup: usize },
}

#[derive(Clone, Debug)]
pub struct Case {
    pub operation: Operation,
    pub order: Order,
    pub layout: Layout,
    pub algorithm: Algorithm,
    pub stable: bool,
    /// The size of a record, and the first key's offset in it.
    pub record: Option<(usize, usize)>,
    /// Further keys, each with its offset if it lies in the record.
    pub then_by: Vec<(Order, Option<usize>)>,
    pub custom: Option<Custom>,
    /// Whether its WGSL also reads two storage buffers, whose words cancel each other.
    pub has_storage: bool,
    pub cull: Option<Cull>,
    pub leave_keys: bool,
    pub top: Option<usize>,
    /// It replaces the top.
    pub nth: Option<Nth>,
    pub skips_short_lines: bool,
    /// The size of each array of values.
    pub values: Vec<usize>,
    pub indices: bool,
    pub outputs: bool,
    pub key_table: Option<usize>,
    pub runs: Option<usize>,
    pub runs_by: Option<usize>,
    pub run_numbers: bool,
    pub already_sorted: bool,
    pub totals: bool,
    pub skips_nans: bool,
    pub count: Count,
    pub line_count: Count,
    pub dense_outputs: bool,
    pub data: Data,
    pub seed: u64,
    pub memory: Memory,
    /// Whether the caller supplies scratch, full of rubbish.
    pub scratch: bool,
    pub tuning: Tuning,
    /// Words of the strategy that the case is there to test, on the devices that the tests open.
    pub strategy: Option<&'static str>,
}

/// Values that replace the library's measured ones, to reach other shapes with short inputs.
pub type Tuning = &'static [(&'static str, u32)];

/// A `Sorter` of any major of wgpu, for the cases whose lengths follow the device.
pub trait Planner {
    /// The case's plan as it prints, or `None` if the device cannot run it.
    fn explain(&self, case: &Case) -> Option<String>;

    /// Only a software driver is given what is safe on NVIDIA's GPUs alone.
    fn is_software(&self) -> bool;

    fn strategy(&self, case: &Case) -> Option<String> {
        self.explain(case)?.lines().find_map(|line| line.strip_prefix("strategy: ")).map(String::from)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed,
    Cpu(u32),
    Gpu(u32),
}

impl Count {
    pub fn on_gpu(self) -> Option<u32> {
        if let Self::Gpu(count) = self { Some(count) } else { None }
    }

    pub fn most(self) -> usize {
        match self {
            Self::Fixed => usize::MAX,
            Self::Cpu(count) | Self::Gpu(count) => count as usize,
        }
    }
}

/// How the caller's ranges lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// A buffer each, with guard words at both ends.
    Apart,
    /// All in one buffer, with a few guard words between them or none.
    Packed,
}

impl Case {
    /// Uniform keys alone, ascending and in place.
    pub fn new(key: Key, capacity: usize) -> Self {
        Self {
            operation: Operation::Sort,
            order: Order::of(key),
            layout: Layout::tensor(&[capacity], 0),
            algorithm: Algorithm::Auto,
            stable: true,
            record: None,
            then_by: Vec::new(),
            custom: None,
            has_storage: false,
            cull: None,
            leave_keys: false,
            top: None,
            nth: None,
            skips_short_lines: false,
            values: Vec::new(),
            indices: false,
            outputs: false,
            key_table: None,
            runs: None,
            runs_by: None,
            run_numbers: false,
            already_sorted: false,
            totals: false,
            skips_nans: false,
            count: Count::Fixed,
            line_count: Count::Fixed,
            dense_outputs: false,
            data: Data::Uniform,
            seed: capacity as u64,
            memory: Memory::Apart,
            scratch: false,
            tuning: &[],
            strategy: None,
        }
    }

    pub fn taking(self, strategy: &'static str) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Panics unless the plan has the case's strategy, so that a change of tuning leaves no kernel untested.
    pub fn assert_strategy(&self, planner: &dyn Planner) {
        let Some(expected) = self.strategy else { return };
        let taken = planner.strategy(self).unwrap_or_default();
        assert!(taken.contains(expected), "this case takes `{taken}` in place of `{expected}`: {self:?}");
    }

    /// The same order, from WGSL. The key has 32 or 64 bits, and `u32` for a comparison.
    pub fn in_wgsl(self, custom: Custom) -> Self {
        Self { custom: Some(custom), record: Some(CUSTOM_RECORD), ..self }
    }

    pub fn sort(&self) -> Sort {
        type Option = fn(Sort) -> Sort;
        let options: [(bool, Option); 10] = [
            (self.dense_outputs, Sort::dense_outputs),
            (matches!(self.line_count, Count::Cpu(_)), Sort::cpu_line_count),
            (matches!(self.line_count, Count::Gpu(_)), Sort::gpu_line_count),
            (self.already_sorted, Sort::already_sorted),
            (!self.stable, Sort::unstable),
            (self.leave_keys, Sort::leave_keys),
            (self.indices, Sort::indices),
            (self.outputs, Sort::outputs),
            (matches!(self.count, Count::Cpu(_)), Sort::cpu_count),
            (matches!(self.count, Count::Gpu(_)), Sort::gpu_count),
        ];
        let mut sort = self.order.sort(&self.layout).algorithm(self.algorithm);
        sort = options.into_iter().filter(|(chosen, _)| *chosen).fold(sort, |sort, (_, option)| option(sort));
        sort = self.values.iter().fold(sort, |sort, &size| sort.values_of_size(size));
        sort = self.cull.into_iter().fold(sort, |sort, _| sort.cull());
        sort = self.top.into_iter().fold(sort, Sort::top);
        sort = self.nth.into_iter().fold(sort, |sort, nth| nth.tell(sort));
        sort = if self.skips_short_lines { sort.skip_short_lines() } else { sort };
        sort = self.key_table.into_iter().fold(sort, Sort::key_table);
        sort = self.runs.into_iter().fold(sort, Sort::runs);
        sort = self.runs_by.into_iter().fold(sort, Sort::runs_by);
        sort = if self.run_numbers { sort.run_numbers() } else { sort };
        for (order, field) in &self.then_by {
            let by = order.string_bytes(self.layout.extent()).into_iter().fold(order.by(), By::strings);
            sort = sort.then_by(field.iter().fold(by, |by, &offset| by.field(offset)));
        }
        sort = self.order.string_bytes(self.layout.extent()).into_iter().fold(sort, Sort::strings);
        if let Some((size, _)) = self.custom.and(self.record).filter(|&record| record != CUSTOM_RECORD) {
            sort = sort.records(size, 0);
        }
        match (self.custom.zip(self.wgsl()), self.record) {
            (Some((Custom::KeyFunction, wgsl)), _) => sort.key_function(&wgsl),
            (Some((Custom::Comparison, wgsl)), _) => sort.comparison(&wgsl),
            (None, Some((size, offset))) => sort.records(size, offset),
            (None, None) => sort,
        }
    }

    /// Of a custom order.
    pub fn wgsl(&self) -> Option<String> {
        // These names are also the kernels' own.
        let members = match self.record {
            Some(ONE_WORD) => "count: u32",
            _ => "thread: u32, count: u32, rest: vec2i",
        };
        let shared = match self.has_storage {
            true => {
                "@group(0) @binding(9) var<storage> buffer0: array<vec2u>;
                @group(3) @binding(7) var<uniform> params: u32;
                @group(0) @binding(0) var<storage, read> marks: u32;
                fn ordinal(item: Item) -> u32 { return item.count ^ params ^ marks ^ buffer0[arrayLength(&buffer0) - 1].y; }"
            }
            false => {
                "@group(3) @binding(7) var<uniform> params: u32;
                fn ordinal(item: Item) -> u32 { return item.count ^ params; }"
            }
        };
        let first_word = if self.record == Some(ONE_WORD) { "count" } else { "thread" };
        // Threads leave its loop at different times, which FXC must allow before the kernel's barriers.
        let keep = |most| {
            format!(
                "fn keep(item: Item) -> bool {{
                    var top_byte = 0u;
                    for (var bits = item.{first_word} >> 24; bits != 0; bits &= bits - 1) {{
                        top_byte += bits & ~(bits - 1);
                        if top_byte >= {most} {{ return false; }}
                    }}
                    return top_byte < {most};
                }}"
            )
        };
        let keep = self.cull.map(keep).unwrap_or_default();
        let key = self.order.key;
        let own = match self.custom? {
            Custom::KeyFunction if key.size() == 8 => {
                "fn key(item: Item) -> vec2u { return vec2(ordinal(item), bitcast<u32>(item.rest.x)); }"
            }
            Custom::KeyFunction => {
                &format!("fn key(item: Item) -> {key} {{ return bitcast<{key}>(ordinal(item)); }}")
            }
            Custom::Comparison => "fn less(a: Item, b: Item) -> bool { return ordinal(a) < ordinal(b); }",
        };
        Some(format!("struct Item {{ {members} }} {shared} {own} {keep}"))
    }

    pub fn lines(&self) -> Vec<Line> {
        self.layout.first_lines(self.count.most(), self.line_count.most())
    }

    /// What to give `set_count`, `set_line_count` and `set_other_count`, which refuse more than the capacity.
    pub fn cpu_counts(&self) -> [Option<u32>; 3] {
        let other = self.other().map_or((Count::Fixed, 0), |other| (other.count, other.length));
        [(self.count, self.layout.length()), (self.line_count, self.layout.line_count()), other].map(
            |(count, capacity)| matches!(count, Count::Cpu(_)).then(|| count.most().min(capacity) as u32),
        )
    }

    /// What the status must hold, in the order of `Cause`. The image knows whether the runs are too many.
    pub fn faults(&self) -> Vec<Cause> {
        let (layout, lines) = (&self.layout, self.line_count.most());
        let is_past = |count: Option<u32>, capacity| count.is_some_and(|count| count as usize > capacity);
        let ends =
            layout.ranges().map(|ranges| ranges.iter().map(|range| range[1]).collect()).or(layout.lengths());
        let mut ends = ends.unwrap_or_default().into_iter().take(lines);
        let is_unsound = layout.segments.is_some() && ends.len() > 0 && self.lines().is_empty();
        let end = if layout.is_ragged { ends.max() } else { ends.next_back() };
        let is_short = |line: &Line| self.nth.is_some_and(|nth| nth.place_in(line.length).is_none());
        let faults = [
            (is_unsound && !layout.is_ragged, Cause::OffsetsFall),
            (is_unsound && layout.is_ragged, Cause::RangesOverlap),
            (is_past(end, layout.length()), Cause::EndPastCapacity),
            (is_past(self.count.on_gpu(), layout.length()), Cause::CountPastCapacity),
            (is_past(self.line_count.on_gpu(), layout.line_count()), Cause::LineCountPastCapacity),
            (!self.skips_short_lines && self.lines().iter().any(is_short), Cause::LineTooShort),
        ];
        let faults = faults.into_iter().filter_map(|(holds, cause)| holds.then_some(cause));
        let mut faults = Vec::from_iter(faults.chain(self.other().into_iter().flat_map(Other::faults)));
        faults.sort_by_key(|&cause| cause as u8);
        faults
    }

    /// A sort with dense outputs has them laid out as for a top of all.
    pub fn kept(&self) -> Option<usize> {
        self.nth.map(|_| 1).or(self.top).or(self.dense_outputs.then_some(usize::MAX))
    }
}
