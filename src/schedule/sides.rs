//! Wires the two sides of a search or a merge to their algorithms.

use super::ranges;
use crate::algorithms::merge_arrays::{self, Merging};
use crate::algorithms::search::{self, Queries};
use crate::algorithms::{count, disorder, gather, segments};
use crate::api::fault::Cause;
use crate::api::operands::{Bitmap, Column, Role};
use crate::api::search::Answer;
use crate::api::sort::sides::Sides;
use crate::array::{Array, Bits};
use crate::graph::Graph;
use crate::job::{Field, Job, StoredKey, Word};
use crate::kernels::wgsl;
use crate::policy::{Policy, Shape};
use crate::{Merge, Search, Sort};

pub fn search(graph: &mut Graph, Search { sides, answer }: &Search, policy: &Policy) {
    if sides.other.is_empty() && (sides.first.is_empty() || !sides.checks_order) {
        return;
    }
    let mut both = Both::new(graph, sides, policy);
    let [job, queries] = &mut both.jobs;
    let mut offsets = job.offsets;
    if job.lines.paired {
        [offsets, job.offsets] = ranges::pairs(graph, *job);
    }
    if job.lines.segments {
        *job = segments::check_both(graph, *job, *queries);
    }
    if sides.checks_order {
        both.check_order(graph, 0, Cause::NotSorted);
    }
    // The queries follow the caller's order of the ranges.
    both.jobs[0].offsets = offsets;
    both.search(graph, *answer, Array::caller(Role::Indices));
}

pub fn merge(graph: &mut Graph, merge @ Merge { sides, merged, .. }: &Merge, policy: &Policy) {
    if merged.is_empty() && !merge.writes_count {
        return;
    }
    let both = Both::new(graph, sides, policy);
    let total = (merge.count_varies() || merge.writes_count).then(|| graph.state(1));
    if let Some(total) = total {
        let kernel =
            wgsl::AddCounts { total, count_out: merge.writes_count.then(|| Array::caller(Role::CountOut)) };
        graph.push(
            both.jobs[0]
                .step("add the counts", kernel, Shape::ONE_THREAD, 1)
                .with(both.jobs[1].as_other_side()),
        );
    }
    if sides.checks_order {
        both.check_order(graph, 0, Cause::NotSorted);
        both.check_order(graph, 1, Cause::OtherNotSorted);
    }
    if merged.is_empty() {
        return;
    }

    let mut columns = merged.columns();
    let mut merging = both.keys_to_merge(graph, &mut columns);
    columns.retain(|column| column.output.is_some());
    let moves_bitmaps = merged.moves_keys && !both.bitmaps.is_empty();
    let is_one_word = matches!(columns[..], [Column { size: 4, .. }]) && !merged.indices && !moves_bitmaps;
    if let Some(column) = columns.pop_if(|_| is_one_word && policy.binds(merge_arrays::MOST_BUFFERS)) {
        (merging.values, merging.values_out) =
            (Some(both.arrays(column.input)), column.output.map(Array::caller));
    } else if merged.indices {
        merging.values_out = Some(Array::caller(Role::Indices));
    } else if !columns.is_empty() {
        merging.values_out = Some(graph.scratch(merged.extent()));
    }
    let order = merging.values_out;
    merge_arrays::merge(graph, both.jobs, merging);

    let job = Job { count: total, ..Job::new(merged, policy) };
    for Column { input, output, size } in columns {
        let (source, sink) =
            (Some(both.join(graph, input, size as u32)), Array::caller(output.unwrap_or(input)));
        let items = gather::Items { sink, size: size as u32, source, order };
        gather::items(graph, job, merged, format!("gather {input}"), items);
    }
    for (Bitmap { output, .. }, &(_, source)) in merged.bitmaps().into_iter().zip(&both.bitmaps) {
        let Some(output @ (role, _)) = output else { continue };
        gather::bits(graph, job, merged, format!("gather {role}"), [source, Bits::caller(output)], order);
    }
}

/// The first side and the other, once their counts are read.
struct Both<'a> {
    sides: &'a Sides,
    jobs: [Job<'a>; 2],
    /// For each key with nulls, the bitmaps of both sides end to end, which saves a binding.
    bitmaps: Vec<(usize, Bits)>,
}

impl<'a> Both<'a> {
    fn new(graph: &mut Graph, sides: &'a Sides, policy: &'a Policy) -> Self {
        let first = count::job_of(graph, &sides.first, policy);
        let mut other = Job::new(&sides.other, policy);
        (other.count, other.line_count) =
            (count::of_other_side(graph, &sides.other, policy), first.line_count);
        other.offsets = Array::caller(Role::QueryOffsets);
        let mut both = Self { sides, jobs: [first, other], bitmaps: Vec::new() };
        let join = |bitmap: Bitmap| (bitmap.key, both.join_bits(graph, bitmap.input));
        both.bitmaps = sides.first.bitmaps().into_iter().map(join).collect();
        both
    }

    /// The other side's items are numbered from here on.
    fn first_other(&self) -> u32 {
        self.jobs[0].lines.extent
    }

    fn roles(&self, role: Role) -> [Role; 2] {
        [role, self.sides.other_role(role).unwrap_or(role)]
    }

    fn arrays(&self, role: Role) -> [Array; 2] {
        self.roles(role).map(Array::caller)
    }

    /// Each side that has items, as one array with a fixed count, after its place among the sides and its first item's number.
    fn wholes(&self) -> impl Iterator<Item = (usize, u32, Sort)> {
        let whole = |(nth, job): (usize, &Job<'_>)| {
            (nth, nth as u32 * self.first_other(), Sort::new(crate::Key::U32, job.lines.extent as usize))
        };
        self.jobs.iter().enumerate().map(whole).filter(|(.., whole)| !whole.is_empty())
    }

    fn items(&self) -> u64 {
        self.jobs.iter().map(|job| u64::from(job.lines.extent)).sum()
    }

    /// Copies a merge's two columns end to end, so that one gather can read both.
    fn join(&self, graph: &mut Graph, role: Role, size: u32) -> Array {
        let joined = graph.scratch((self.items() * u64::from(size)).div_ceil(4));
        for (nth, first, whole) in self.wholes() {
            let source = Some(Array { stride: size, ..self.arrays(role)[nth] });
            let items =
                gather::Items { sink: Array { offset: first * size, ..joined }, size, source, order: None };
            gather::items(graph, self.jobs[nth], &whole, format!("copy {}", self.roles(role)[nth]), items);
        }
        Array { stride: size, ..joined }
    }

    fn join_bits(&self, graph: &mut Graph, (role, first_bit): (Role, usize)) -> Bits {
        let words = graph.scratch(self.items().div_ceil(32));
        for (nth, first, whole) in self.wholes() {
            let (role, job) = (self.roles(role)[nth], Job::new(&whole, self.jobs[nth].policy));
            let sink = Bits { words: Array { offset: first / 32 * 4, ..words }, first: first % 32 };
            let source = Bits::caller((role, [first_bit, 0][nth]));
            gather::bits(graph, job, &whole, format!("copy {role}"), [source, sink], None);
        }
        Bits { words, first: 0 }
    }

    /// Each field on the first side, with the other side's array. The least significant comes first.
    fn fields(&self) -> impl Iterator<Item = (StoredKey<'a>, Array)> {
        let sort = &self.sides.first;
        Field::whole(sort).into_iter().map(|field| {
            let mut key = StoredKey::new(sort, field.key, false).field(field);
            key.validity = self.bitmaps.iter().find(|(nth, _)| *nth == field.key).map(|&(_, bits)| bits);
            (key, self.arrays(sort.column_of_key(field.key).input)[1])
        })
    }

    fn check_order(&self, graph: &mut Graph, side: usize, cause: Cause) {
        let on_side = |(mut key, other): (StoredKey<'a>, Array)| {
            if side == 1 {
                key.records = other;
                key.validity.iter_mut().for_each(|bits| bits.first = self.first_other());
            }
            key
        };
        let sort = [&self.sides.first, &self.sides.other][side];
        disorder::find(graph, self.jobs[side], sort, &Vec::from_iter(self.fields().map(on_side)), cause);
    }

    fn search(&self, graph: &mut Graph, answer: Answer, bounds: Array) {
        let on_both = |(mut key, other): (StoredKey<'a>, Array)| {
            key.other = Some((other, self.first_other()));
            key
        };
        if !self.sides.other.is_empty() {
            let queries = Queries { job: self.jobs[1], answer, bounds };
            search::search(graph, self.jobs[0], &Vec::from_iter(self.fields().map(on_both)), queries);
        }
    }

    /// Plain numbers of whole words are merged themselves, and leave the columns. For any other key, an item of the second
    /// array is merged by its upper bound in the first.
    fn keys_to_merge(&self, graph: &mut Graph, columns: &mut Vec<Column>) -> Merging {
        let (sort, [first, second]) = (&self.sides.first, self.arrays(Role::Keys(0)));
        let (word, first_keys, second_keys, keys_out) = match &sort.keys[..] {
            [by] if by.is_plain_number() && by.size() >= 4 && !sort.has_records() => {
                (Word::whole(by), Some(first), second, columns.remove(0).output.map(Array::caller))
            }
            _ => {
                let bounds = graph.scratch(self.jobs[1].lines.length);
                self.search(graph, Answer::UpperBound, bounds);
                (Word::UNSIGNED, None, bounds, None)
            }
        };
        Merging { word, first_keys, second_keys, keys_out, values: None, values_out: None }
    }
}
