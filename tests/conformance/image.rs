//! Every byte of a case's buffers, before the sort and after it.

use std::ops::Range;

use fastrand::Rng;

use super::around;
use super::case::{Case, Count, Memory, Operation, SALT};
use super::data::{Contents, Data, rubbish, stale_scratch};
use super::reference::{Columns, Tie, expect_equal};

/// A range of a buffer that the sort is given.
#[derive(Clone)]
pub struct Operand {
    /// The method of `Buffers` that takes it.
    pub role: &'static str,
    pub buffer: usize,
    pub bytes: Range<usize>,
    item: usize,
    written: bool,
}

/// One item's bytes in every output, joined.
type Item = Vec<u8>;

#[derive(Default)]
pub struct Image {
    pub operands: Vec<Operand>,
    pub before: Vec<Vec<u8>>,
    after: Vec<Vec<u8>>,
    /// Whether the status must say so.
    pub has_too_many_runs: bool,
    /// The same for an index out of range.
    pub has_strays: bool,
    /// The runs of output cells whose order is free, each with the items that may fill it, sorted.
    ties: Vec<(Vec<usize>, Vec<Item>)>,
}

/// A role, the size of its items, and its bytes.
type Input = (&'static str, usize, Vec<u8>);

/// The inputs, and the keys that lie in them.
pub(super) fn inputs(case: &Case, rng: &mut Rng) -> (Vec<Input>, Columns) {
    let extent = case.layout.extent();
    let size = case.record.map_or(case.order.size(), |(size, _)| size);
    let mut arrays = vec![("keys", size, rubbish(extent * size, rng))];
    let first = (case.order.clone(), Some(case.record.map_or(0, |(_, offset)| offset)));
    let mut columns = Vec::new();
    for (nth, (order, field)) in [first].into_iter().chain(case.then_by.clone()).enumerate() {
        // Earlier keys must tie, or the later ones would not count.
        let data =
            if nth < case.then_by.len() && case.data != Data::Extremes { Data::Few } else { case.data };
        let keys = data.keys(order.drawn_as(), extent, case.seed + nth as u64);
        let salt = if nth == 0 && case.custom.is_some() { SALT.into() } else { 0_u64 };
        let packed = order.pack(keys.iter().map(|key| key ^ salt));
        match (field, order.pack_strings(&keys)) {
            (_, Some([offsets, bytes])) => {
                if nth == 0 {
                    arrays.clear();
                }
                arrays.extend([
                    (if nth == 0 { "keys" } else { "then_by" }, 4, offsets),
                    ("string_bytes", 1, bytes),
                ]);
            }
            (None, _) => arrays.push(("then_by", order.size(), packed)),
            (Some(offset), _) => {
                let fields = arrays[0].2.chunks_mut(size).zip(packed.chunks(order.size()));
                fields.for_each(|(record, key)| record[offset..][..key.len()].copy_from_slice(key));
            }
        }
        columns.push((order, keys));
    }
    arrays.extend(case.values.iter().map(|&size| ("values", size, rubbish(extent * size, rng))));
    (arrays, Columns(columns))
}

/// With rubbish before bit `first`, and after the last.
pub(super) fn bitmap(first: usize, bits: &[u8], rng: &mut Rng) -> Contents {
    Contents::new("validity", 1, with_bits(&rubbish((first + bits.len()).div_ceil(8), rng), first, bits))
}

/// From bit `first` on, the lowest bit of each of `bits`.
pub(super) fn with_bits(bytes: &[u8], first: usize, bits: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (at, bit) in (first..).zip(bits) {
        bytes[at / 8] = bytes[at / 8] & !(1 << (at % 8)) | (bit & 1) << (at % 8);
    }
    bytes
}

impl Image {
    pub fn of(case: &Case, scratch_bytes: usize) -> Self {
        let rng = &mut Rng::with_seed(!case.seed);
        let mut image = Self::default();
        let mut all = match case.operation {
            Operation::Sort => image.sort(case, rng),
            Operation::Search(other) | Operation::Merge(other) => super::sides::contents(case, other, rng),
            Operation::Compact => around::compaction(case, rng),
            Operation::Gather(indices) | Operation::Scatter(indices) => {
                super::gather::moves(case, indices, &mut image.has_strays, rng)
            }
            Operation::DispatchArgs { per_workgroup } => around::dispatch_args(case, per_workgroup, rng),
            _ => around::sums(case, &mut image.has_too_many_runs, rng),
        };
        if let Count::Gpu(count) = case.count {
            all.insert(0, Contents::new("count", 4, count.to_le_bytes().into()));
        }
        let line_count = case.line_count.on_gpu().map(|lines| ("line_count", vec![lines]));
        for (role, words) in case.layout.bounds().into_iter().chain(line_count) {
            all.push(Contents::new(role, 4, words.into_iter().flat_map(u32::to_le_bytes).collect()));
        }
        all.extend(case.scratch.then(|| Contents::new("scratch", 4, stale_scratch(scratch_bytes, rng))));
        all.into_iter().for_each(|contents| image.add(case.memory, contents, rng));
        image.guard(4, 4, rng);
        if case.has_storage {
            image.add_storage(rng);
        }
        image
    }

    /// What a sort reads and writes. It notes any ties.
    fn sort(&mut self, case: &Case, rng: &mut Rng) -> Vec<Contents> {
        let (arrays, columns) = inputs(case, rng);
        let lines = case.lines();
        let (outputs, output_items) = case.layout.outputs(&lines, case.kept());
        let (_, size, records) = &arrays[0];
        let survives = |cell: usize| case.cull.is_none_or(|most| u32::from(records[cell * size + 3]) < most);
        let arrangement = columns.arrange_some(lines.clone(), outputs, &survives, case.nth);

        let moves = |role| role == "values" || !case.leave_keys;
        if !case.stable {
            let item = |(cell, position): (usize, u32)| {
                let moving = arrays.iter().filter(|(role, ..)| moves(*role));
                let bytes = moving.flat_map(|(_, size, bytes)| &bytes[cell * size..][..*size]).copied();
                bytes.chain(position.to_le_bytes().into_iter().filter(|_| case.indices)).collect()
            };
            for Tie { outputs, candidates } in columns.ties(&arrangement, &survives) {
                let mut items: Vec<Item> = candidates.into_iter().map(item).collect();
                items.sort_unstable();
                self.ties.push((outputs, items));
            }
        }
        let (mut all, has_output) =
            (Vec::new(), case.outputs || case.kept().is_some() || case.cull.is_some());
        for (role, size, input) in arrays {
            let after = |before: &Vec<u8>| Some(arrangement.items(size, &input, before.clone()));
            if moves(role) && has_output {
                let (role, stale) = (
                    if role == "values" { "values_out" } else { "keys_out" },
                    rubbish(output_items * size, rng),
                );
                all.push(Contents { after: after(&stale), ..Contents::new(role, size, stale) });
            }
            let after = if moves(role) && !has_output { after(&input) } else { None };
            all.push(Contents { after, ..Contents::new(role, size, input) });
        }
        for (order, keys) in &columns.0 {
            let Some((_, first)) = order.nulls else { continue };
            let are_valid: Vec<u8> = keys.iter().map(|&key| u8::from(!order.is_null(key))).collect();
            let (mut input, stale) = (bitmap(first, &are_valid, rng), rubbish(output_items, rng));
            if has_output && !case.leave_keys {
                let output = bitmap(0, &stale, rng);
                let after = with_bits(&output.before, 0, &arrangement.items(1, &are_valid, stale));
                all.push(Contents { role: "validity_out", after: Some(after), ..output });
            } else if !case.leave_keys {
                input.after = Some(with_bits(
                    &input.before,
                    first,
                    &arrangement.items(1, &are_valid, are_valid.clone()),
                ));
            }
            all.push(input);
        }
        if case.indices {
            let stale = rubbish(output_items * 4, rng);
            all.push(Contents {
                after: Some(arrangement.indices(stale.clone())),
                ..Contents::new("indices", 4, stale)
            });
        }
        if case.cull.is_some() {
            let after = Some((arrangement.sources().len() as u32).to_le_bytes().into());
            all.push(Contents { after, ..Contents::new("survivors", 4, rubbish(4, rng)) });
        }
        if case.key_table.is_some() || case.runs.is_some() {
            let sorted = if case.already_sorted { lines[0].cells().collect() } else { arrangement.sources() };
            all.extend(around::runs(case, &columns, &sorted, &mut self.has_too_many_runs, rng));
        }
        all
    }

    /// Adds a range with guard bytes before it. Narrow items share words with their guards.
    fn add(&mut self, memory: Memory, Contents { role, item, before, after }: Contents, rng: &mut Rng) {
        let is_apart = memory == Memory::Apart;
        if is_apart || self.before.is_empty() {
            if is_apart && !self.before.is_empty() {
                self.guard(280, 4, rng);
            }
            self.before.push(Vec::new());
            self.after.push(Vec::new());
        }
        self.guard(rng.usize(..if is_apart { 400 } else { 6 }), 1 << item.trailing_zeros().min(2), rng);
        let buffer = self.before.len() - 1;
        let start = self.before[buffer].len();
        self.operands.push(Operand {
            role,
            buffer,
            bytes: start..start + before.len(),
            item,
            written: after.is_some(),
        });
        self.after[buffer].extend(after.as_ref().unwrap_or(&before));
        self.before[buffer].extend(before);
    }

    /// Both slices lie in one more buffer. The last word of the first is the only word of the second.
    fn add_storage(&mut self, rng: &mut Rng) {
        let (mut bytes, buffer) = (rubbish(1024, rng), self.before.len());
        bytes.copy_within(276..280, 512);
        self.before.push(bytes.clone());
        self.after.push(bytes);
        let storage = |bytes| Operand { role: "storage", buffer, bytes, item: 4, written: false };
        self.operands.extend([256..280, 512..516].map(storage));
    }

    /// Adds at least this many bytes to the last buffer, up to a multiple of `alignment`.
    fn guard(&mut self, bytes: usize, alignment: usize, rng: &mut Rng) {
        let last = self.before.len() - 1;
        let end = self.before[last].len();
        let guard = rubbish((end + bytes).next_multiple_of(alignment) - end, rng);
        self.before[last].extend(&guard);
        self.after[last].extend(&guard);
    }

    /// Holds the buffers that came back to what they should be.
    pub fn compare(&self, mut actual: Vec<Vec<u8>>) -> Result<(), String> {
        if actual == self.after {
            return Ok(());
        }
        let expected = &self.after;
        for Operand { buffer, bytes, .. } in
            self.operands.iter().filter(|operand| operand.role == "scratch").cloned()
        {
            actual[buffer][bytes.clone()].copy_from_slice(&expected[buffer][bytes]);
        }
        for (cells, candidates) in &self.ties {
            self.accept_any_order(&mut actual, cells, candidates);
        }
        for Operand { role, buffer, bytes, item, .. } in self.operands.iter().cloned() {
            expect_equal(role, item, &actual[buffer][bytes.clone()], &expected[buffer][bytes])?;
        }
        actual
            .iter()
            .zip(expected)
            .try_for_each(|(actual, expected)| expect_equal("outside the sort's ranges", 1, actual, expected))
    }

    /// If `cells` hold whole candidates and none twice, replaces them with what a stable sort gives.
    fn accept_any_order(&self, buffers: &mut [Vec<u8>], cells: &[usize], candidates: &[Item]) {
        let bytes_of = |cell: usize| {
            let outputs = self.operands.iter().filter(|operand| {
                operand.written && !operand.role.starts_with("validity") && operand.role != "survivors"
            });
            outputs.flat_map(move |output| {
                (0..output.item)
                    .map(move |byte| (output.buffer, output.bytes.start + cell * output.item + byte))
            })
        };
        let mut items: Vec<Item> = cells
            .iter()
            .map(|&cell| bytes_of(cell).map(|(buffer, at)| buffers[buffer][at]).collect())
            .collect();
        items.sort_unstable();
        let mut unused = candidates.iter();
        if items.iter().all(|item| unused.any(|candidate| candidate == item)) {
            for (buffer, at) in cells.iter().flat_map(|&cell| bytes_of(cell)) {
                buffers[buffer][at] = self.after[buffer][at];
            }
        }
    }
}
