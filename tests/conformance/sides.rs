//! Searches and merges: how a case describes each, and what it must write.

use fastrand::Rng;

use super::case::{Case, Count, Operation};
use super::data::{Contents, pack, rubbish};
use super::image::{bitmap, inputs, with_bits};
use super::layout::{Layout, Line};
use crate::{Cause, Key, Merge, Search};

/// The queries of each line, or the second array. The case's own sort describes the first side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Other {
    pub length: usize,
    pub count: Count,
    pub answer: Answer,
    pub checks_order: bool,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Lower,
    Upper,
    Matches,
}

/// What the status of a search must show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    QueryOffsetsFall,
    QueryOffsetsEndFar,
    /// The ends of the last line change places. The bounds would mean nothing, so there must be no queries.
    NotSorted,
}

impl Other {
    pub fn new(length: usize) -> Self {
        Self { length, count: Count::Fixed, answer: Answer::Lower, checks_order: false, flaw: None }
    }

    pub fn faults(self) -> impl Iterator<Item = Cause> {
        let is_past = self.count.on_gpu().is_some_and(|count| count as usize > self.length);
        let flaw = self.flaw.map(|flaw| match flaw {
            Flaw::QueryOffsetsFall => Cause::OffsetsFall,
            Flaw::QueryOffsetsEndFar => Cause::QueriesPastCapacity,
            Flaw::NotSorted => Cause::NotSorted,
        });
        is_past.then_some(Cause::OtherCountPastCapacity).into_iter().chain(flaw)
    }
}

macro_rules! describe {
    ($kind:ident, $case:expr, $other:expr) => {{
        let described = $kind::new($case.sort(), $other.length);
        let described = if $other.checks_order { described.check_order() } else { described };
        match $other.count {
            Count::Fixed => described,
            Count::Cpu(_) => described.cpu_other_count(),
            Count::Gpu(_) => described.gpu_other_count(),
        }
    }};
}

impl Case {
    pub fn other(&self) -> Option<Other> {
        match self.operation {
            Operation::Search(other) | Operation::Merge(other) => Some(other),
            _ => None,
        }
    }

    pub fn search(&self, other: Other) -> Search {
        let search = describe!(Search, self, other);
        match other.answer {
            Answer::Lower => search,
            Answer::Upper => search.upper_bound(),
            Answer::Matches => search.matches(),
        }
    }

    /// With `totals`, it writes its count.
    pub fn merge(&self, other: Other) -> Merge {
        let merge = describe!(Merge, self, other);
        if self.totals { merge.count_out() } else { merge }
    }

    /// A search or a merge with the order and the options of a random sort.
    pub fn random_sides(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut case = Self {
            top: None,
            nth: None,
            skips_short_lines: false,
            dense_outputs: false,
            ..Self::random(seed)
        };
        let is_merge = rng.bool();
        if is_merge {
            (case.layout, case.line_count) = (Layout::tensor(&[case.layout.length()], 0), Count::Fixed);
        }
        let lines = if case.layout.segments.is_some() { 1 } else { case.layout.line_count().max(1) };
        let length = rng.u32(..=(1 << rng.clone().u32(4..14)) / lines as u32 + 1);
        let count = rng.u32(..=length * 5 / 4);
        let other = Other {
            count: [Count::Fixed, Count::Cpu(count), Count::Gpu(count)][rng.u32(..3) as usize],
            answer: [Answer::Lower, Answer::Upper, Answer::Matches][rng.u32(..3) as usize],
            checks_order: rng.u32(..3) == 0,
            ..Other::new(length as usize)
        };
        let operation = if is_merge { Operation::Merge(other) } else { Operation::Search(other) };
        Self { operation, totals: is_merge && rng.bool(), ..case }
    }
}

/// The other side's extent, its lines, and any offsets that give those.
fn other_lines(case: &Case, other: Other, rng: &mut Rng) -> (usize, Vec<Line>, Option<Vec<u32>>) {
    let count = other.count.most().min(other.length);
    if case.layout.segments.is_none() {
        let mut shape = if case.layout.shape.is_empty() { vec![1] } else { case.layout.shape.clone() };
        let axis = case.layout.axis.rem_euclid(shape.len() as isize);
        shape[axis as usize] = other.length;
        let layout = Layout::tensor(&shape, axis);
        return (layout.extent(), layout.lines(count), None);
    }
    let segments = case.layout.line_count();
    let mut offsets = Vec::from_iter((0..=segments).map(|_| rng.u32(..=other.length as u32)));
    offsets.sort_unstable();
    match other.flaw {
        Some(Flaw::QueryOffsetsFall) => (offsets[0], offsets[1]) = (1, 0),
        Some(Flaw::QueryOffsetsEndFar) => offsets[segments] = u32::MAX,
        _ => {}
    }
    let line = |ends: &[u32]| {
        let [start, end] = [ends[0], ends[1]].map(|end| count.min(end as usize));
        Line { start, stride: 1, length: end - start }
    };
    let lines = if offsets.is_sorted() { offsets.windows(2).map(line).collect() } else { Vec::new() };
    (other.length, lines, Some(offsets))
}

/// Items are drawn once, and each cell of either side names one. Only the cells that take part are sorted.
pub fn contents(case: &Case, other: Other, rng: &mut Rng) -> Vec<Contents> {
    let is_merge = matches!(case.operation, Operation::Merge(_));
    let (lines, extent) = (case.lines(), case.layout.extent());
    let (other_extent, other_lines, query_offsets) = other_lines(case, other, rng);
    let values = if is_merge { case.values.clone() } else { Vec::new() };
    let drawn = Case { layout: Layout::tensor(&[extent + other_extent], 0), values, ..case.clone() };
    let (arrays, columns) = inputs(&drawn, rng);
    let compare = |a: &usize, b: &usize| columns.compare(0, *a, *b);
    let items_of = |side: &[usize], line: Line| Vec::from_iter(line.cells().map(|cell| side[cell]));
    let sort = |side: &mut [usize], line: Line| {
        let mut items = items_of(side, line);
        items.sort_by(compare);
        line.cells().zip(items).for_each(|(cell, item)| side[cell] = item);
    };
    let (mut first, mut second) = (Vec::from_iter(0..extent), Vec::from_iter(extent..extent + other_extent));
    lines.iter().for_each(|&line| sort(&mut first, line));
    if let (Some(Flaw::NotSorted), Some(line)) = (other.flaw, lines.last()) {
        first.swap(line.cell(0), line.cell(line.length - 1));
    }

    let words = |words: &[usize]| pack(Key::U32, words.iter().map(|&word| word as u64));
    let mut all = Vec::new();
    // The items of a merge's outputs.
    let mut merged = Vec::new();
    if is_merge {
        sort(&mut second, other_lines[0]);
        let mut order =
            Vec::from_iter(lines[0].cells().chain(other_lines[0].cells().map(|cell| extent + cell)));
        let both = [&first[..], &second].concat();
        order.sort_by(|&a, &b| compare(&both[a], &both[b]));
        merged.extend(order.iter().map(|&cell| both[cell]));
        let mut output =
            |role, room, first| Contents::new(role, 4, rubbish(4 * room, rng)).starting_with(&words(first));
        let total = [order.len()];
        all.extend(case.indices.then(|| output("indices", both.len(), &order)));
        all.extend(case.totals.then(|| output("count_out", 1, &total)));
    } else {
        let stale = rubbish(4 * other_extent, rng);
        let mut bounds = stale.clone();
        for (&line, queries) in lines.iter().zip(other_lines) {
            let keys = items_of(&first, line);
            for cell in queries.cells() {
                if !keys.is_empty() && rng.bool() {
                    second[cell] = keys[rng.u32(..keys.len() as u32) as usize];
                }
                let lower = keys.partition_point(|key| compare(key, &second[cell]).is_lt());
                let upper = keys.partition_point(|key| compare(key, &second[cell]).is_le());
                let answer = [lower, upper, upper - lower][other.answer as usize];
                bounds[4 * cell..][..4].copy_from_slice(&words(&[answer]));
            }
        }
        all.push(Contents::new("indices", 4, stale).starting_with(&bounds));
    }

    let (room, moves_keys) = (extent + other_extent, is_merge && !case.leave_keys);
    for (role, size, bytes) in arrays {
        let of = |items: &[usize]| {
            Vec::from_iter(items.iter().flat_map(|item| &bytes[item * size..][..size]).copied())
        };
        let (other_role, output) = match role {
            "values" => ("other_values", Some("values_out")),
            _ => (if is_merge { "other_keys" } else { "queries" }, moves_keys.then_some("keys_out")),
        };
        all.extend([Contents::new(role, size, of(&first)), Contents::new(other_role, size, of(&second))]);
        all.extend(
            output
                .map(|role| Contents::new(role, size, rubbish(room * size, rng)).starting_with(&of(&merged))),
        );
    }
    for (order, keys) in &columns.0 {
        let Some((_, first_bit)) = order.nulls else { continue };
        let of =
            |items: &[usize]| Vec::from_iter(items.iter().map(|&item| u8::from(!order.is_null(keys[item]))));
        // The first side is what the case's sort would have written.
        let is_an_output = case.outputs && !case.leave_keys;
        all.push(bitmap(if is_an_output { 0 } else { first_bit }, &of(&first), rng));
        all.push(Contents { role: "other_validity", ..bitmap(0, &of(&second), rng) });
        let stale = rubbish(room.div_ceil(8), rng);
        let after = with_bits(&stale, 0, &of(&merged));
        all.extend(moves_keys.then(|| Contents::new("validity_out", 1, stale).starting_with(&after)));
    }
    let given =
        [("query_offsets", query_offsets), ("other_count", other.count.on_gpu().map(|count| vec![count]))];
    let given = given
        .into_iter()
        .filter_map(|(role, words)| Some((role, words?.into_iter().flat_map(u32::to_le_bytes))));
    all.extend(given.map(|(role, bytes)| Contents::new(role, 4, bytes.collect())));
    all
}
