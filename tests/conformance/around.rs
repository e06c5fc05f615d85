//! The steps around a sort: how a case describes each, and what it must write, by plain loops on the CPU.

use fastrand::Rng;

use super::case::{Case, Count, Operation};
use super::data::{Contents, Data, pack, rubbish};
use super::reference::{Columns, Order, float};
use crate::{Compact, DispatchArgs, Key, Reduce, Scan};

/// Evaluates `$body` with `$name` bound to the case's description, whichever type that has.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_description {
    ($case:expr, |$name:ident| $body:expr) => {{
        use $crate::__conformance::case::Operation::*;
        match $case.operation {
            Sort => (|$name| $body)($case.sort()),
            ExclusiveSum | InclusiveSum => (|$name| $body)($case.scan()),
            Sum | Minimum | Maximum => (|$name| $body)($case.reduce()),
            Compact => (|$name| $body)($case.compact()),
            Search(other) => (|$name| $body)($case.search(other)),
            Merge(other) => (|$name| $body)($case.merge(other)),
            Gather(indices) => (|$name| $body)($case.gather(indices)),
            Scatter(indices) => (|$name| $body)($case.scatter(indices)),
            DispatchArgs { per_workgroup } => (|$name| $body)($case.dispatch_args(per_workgroup)),
        }
    }};
}
pub use __with_description as with_description;

/// Calls each method whose condition holds.
macro_rules! options {
    ($builder:expr, $($wanted:expr => $method:ident($($argument:expr)?),)+) => {{
        let mut builder = $builder;
        $(if $wanted { builder = builder.$method($($argument)?); })+
        builder
    }};
}

/// What `Scan` and `Reduce` share.
macro_rules! over_lines {
    ($kind:ident, $case:expr) => {{
        let (case, key, offsets) = ($case, $case.order.key, $case.layout.offsets());
        let builder = match case.layout.shape[..] {
            [rows, length] => $kind::rows(key, rows, length).row_pitch(length + case.layout.row_gap),
            _ => $kind::new(key, case.layout.length()),
        };
        options!(builder,
            offsets.is_some() => segments(offsets.unwrap_or_default().len() - 1),
            matches!(case.line_count, Count::Cpu(_)) => cpu_line_count(),
            matches!(case.line_count, Count::Gpu(_)) => gpu_line_count(),
            matches!(case.count, Count::Cpu(_)) => cpu_count(),
            matches!(case.count, Count::Gpu(_)) => gpu_count(),
        )
    }};
}

impl Case {
    pub fn scan(&self) -> Scan {
        options!(over_lines!(Scan, self),
            self.operation == Operation::InclusiveSum => inclusive(),
            self.totals => totals(),
            self.outputs => outputs(),
        )
    }

    pub fn reduce(&self) -> Reduce {
        let by_key = |reduce: Reduce, (_, most)| reduce.by_key(self.then_by[0].0.by(), most);
        options!(self.by_key().into_iter().fold(over_lines!(Reduce, self), by_key),
            self.skips_nans => skip_nans(),
            self.operation == Operation::Minimum => minimum(),
            self.operation == Operation::Maximum => maximum(),
        )
    }

    pub fn by_key(&self) -> Option<(Key, usize)> {
        Some((self.then_by.first()?.0.key, self.runs?))
    }

    pub fn compact(&self) -> Compact {
        let compact = Compact::new(self.order.key, self.layout.length());
        options!(self.values.iter().fold(compact, |compact, &size| compact.values_of_size(size)),
            self.indices => indices(),
            self.outputs => outputs(),
            self.top.is_some() => at_most(self.top.unwrap_or(0)),
            self.totals => totals(),
            matches!(self.count, Count::Cpu(_)) => cpu_count(),
            matches!(self.count, Count::Gpu(_)) => gpu_count(),
        )
    }

    pub fn dispatch_args(&self, per_workgroup: usize) -> DispatchArgs {
        DispatchArgs::new(self.layout.length(), per_workgroup)
    }
}

/// An output of `room` items, of which these come first.
fn filled(role: &'static str, item: usize, room: usize, first: &[u8], rng: &mut Rng) -> Contents {
    Contents::new(role, item, rubbish(room * item, rng)).starting_with(first)
}

fn words(role: &'static str, room: usize, first: impl IntoIterator<Item = usize>, rng: &mut Rng) -> Contents {
    filled(role, 4, room, &pack(Key::U32, first.into_iter().map(|word| word as u64)), rng)
}

pub fn sums(case: &Case, has_too_many_runs: &mut bool, rng: &mut Rng) -> Vec<Contents> {
    use Operation::*;
    let (key, size, operation) = (case.order.key, case.order.key.size(), case.operation);
    let mut numbers = case.data.keys(key, case.layout.extent(), case.seed);
    let adds_floats = key == Key::F32 && !matches!(operation, Minimum | Maximum);
    if adds_floats {
        // Small whole numbers, whose sum is the same in any order.
        numbers.iter_mut().for_each(|bits| *bits = ((*bits % 17) as f32 - 8.0).to_bits().into());
    }
    let is_nan = |bits| float(key, bits).is_some_and(f64::is_nan);
    let nan = if key == Key::F64 { 0x7ff8 << 48 } else { 0x7fc0_0000 };
    if adds_floats && case.skips_nans {
        numbers.iter_mut().step_by(3).for_each(|bits| *bits = nan);
    }
    let taken = |&bits: &u64| if is_nan(bits) { nan * u64::from(!adds_floats) } else { bits };
    let terms: Vec<_> = numbers.iter().map(taken).collect();
    let by_order = |a: &u64, b: &u64| Order::of(key).compare(*a, *b);
    let add = |a: u64, b: u64| match operation {
        _ if is_nan(a) || is_nan(b) => {
            if is_nan(a) == case.skips_nans {
                b
            } else {
                a
            }
        }
        Minimum => std::cmp::min_by(a, b, by_order),
        Maximum => std::cmp::max_by(a, b, by_order),
        _ if adds_floats => (f32::from_bits(a as u32) + f32::from_bits(b as u32)).to_bits().into(),
        _ => a.wrapping_add(b),
    };
    let [least, greatest] = ends_of(key);
    let nothing = [(Minimum, greatest), (Maximum, least)]
        .iter()
        .find(|(own, _)| *own == operation)
        .map_or(0, |it| it.1);

    if let Some((by, most)) = case.by_key() {
        let order = &case.then_by[0].0;
        let keys = match case.data {
            Data::Extremes => Data::Extremes.keys(by, numbers.len(), !case.seed),
            _ => keys_in_runs(by, numbers.len(), rng),
        };
        let cells = Vec::from_iter(case.lines()[0].cells());
        let runs =
            first_runs(&cells, |a, b| order.compare(keys[a], keys[b]).is_eq(), most, has_too_many_runs);
        let totals = runs.iter().filter_map(|run| run.iter().map(|&cell| terms[cell]).reduce(add));
        return vec![
            filled("values_out", size, most, &pack(key, totals), rng),
            filled("run_keys", by.size(), most, &pack(by, runs.iter().map(|run| keys[run[0]])), rng),
            words("count_out", 1, [runs.len()], rng),
            Contents::new("keys", by.size(), pack(by, keys)),
            Contents::new("values", size, pack(key, numbers)),
        ];
    }

    let (input, is_scan) =
        (pack(key, numbers.iter().copied()), matches!(operation, ExclusiveSum | InclusiveSum));
    let stale = if case.outputs { rubbish(input.len(), rng) } else { input.clone() };
    let (mut scanned, mut totals) = (stale.clone(), Vec::new());
    for line in case.lines() {
        let mut sum = None;
        for cell in line.cells() {
            let before = sum.unwrap_or(0);
            let through = *sum.insert(sum.map_or(terms[cell], |sum| add(sum, terms[cell])));
            let wanted = if operation == InclusiveSum { through } else { before };
            scanned[cell * size..][..size].copy_from_slice(&wanted.to_le_bytes()[..size]);
        }
        totals.push(sum.unwrap_or(nothing));
    }

    let mut all = Vec::new();
    if is_scan {
        all.push(
            Contents::new(if case.outputs { "values_out" } else { "values" }, size, stale)
                .starting_with(&scanned),
        );
    }
    all.extend((case.outputs || !is_scan).then(|| Contents::new("values", size, input)));
    if case.totals || !is_scan {
        let lines = case.layout.line_count();
        all.push(filled(if is_scan { "totals" } else { "values_out" }, size, lines, &pack(key, totals), rng));
    }

    all
}

/// The runs of equal cells that there is room for.
fn first_runs<'a>(
    cells: &'a [usize],
    are_equal: impl Fn(usize, usize) -> bool,
    most: usize,
    has_more: &mut bool,
) -> Vec<&'a [usize]> {
    let mut runs = cells.chunk_by(|&a, &b| are_equal(a, b));
    let first = runs.by_ref().take(most).collect();
    *has_more = runs.next().is_some();
    first
}

/// Stretches of lone keys, of short runs and of long ones. Neighbouring runs differ in one bit.
fn keys_in_runs(key: Key, len: usize, rng: &mut Rng) -> Vec<u64> {
    let (mut keys, mut bits) = (Vec::new(), rng.u64(..));
    while keys.len() < len {
        let longest = [1, 1, 4, 40, len / 8 + 1][rng.usize(..5)];
        for _ in 0..rng.usize(1..=(200 / longest).max(1)) {
            bits ^= 1 << rng.usize(..8 * key.size());
            keys.resize(keys.len() + rng.usize(1..=longest), bits);
        }
    }
    keys.truncate(len);
    keys
}

/// The bits of the type's least and greatest number.
fn ends_of(key: Key) -> [u64; 2] {
    match key {
        Key::I32 => [i32::MIN, i32::MAX].map(|end| end as u64),
        Key::I64 => [i64::MIN, i64::MAX].map(|end| end as u64),
        Key::F32 => [f32::NEG_INFINITY, f32::INFINITY].map(|end| end.to_bits().into()),
        Key::F64 => [f64::NEG_INFINITY, f64::INFINITY].map(f64::to_bits),
        _ => [0, u64::MAX],
    }
}

pub fn compaction(case: &Case, rng: &mut Rng) -> Vec<Contents> {
    let (key, length) = (case.order.key, case.layout.length());
    let (flags, room) = (case.data.keys(key, length, case.seed), case.top.unwrap_or(length));
    let flagged: Vec<_> = case.lines()[0].cells().filter(|&cell| flags[cell] != 0).collect();
    let kept = &flagged[..flagged.len().min(room)];

    let mut all =
        vec![Contents::new("flags", key.size(), pack(key, flags)), words("count_out", 1, [kept.len()], rng)];
    for &size in &case.values {
        let values = Contents::new("values", size, rubbish(length * size, rng));
        let survivors: Vec<_> =
            kept.iter().flat_map(|cell| &values.before[cell * size..][..size]).copied().collect();
        match case.outputs || case.top.is_some() {
            true => all.extend([values, filled("values_out", size, room, &survivors, rng)]),
            false => all.push(values.starting_with(&survivors)),
        }
    }
    all.extend(case.indices.then(|| words("indices", room, kept.iter().copied(), rng)));
    all.extend(case.totals.then(|| words("totals", 1, [flagged.len()], rng)));
    all
}

pub fn dispatch_args(case: &Case, per_workgroup: usize, rng: &mut Rng) -> Vec<Contents> {
    let workgroups = case.lines()[0].length.div_ceil(per_workgroup);
    let rows = workgroups.div_ceil(65_535).max(1);
    vec![words("dispatch_args", 3, [workgroups.div_ceil(rows), rows, 1], rng)]
}

/// `sorted` has the cells of the keys, in their order.
pub fn runs(
    case: &Case,
    columns: &Columns,
    sorted: &[usize],
    has_too_many_runs: &mut bool,
    rng: &mut Rng,
) -> Vec<Contents> {
    let mut all = Vec::new();
    if let Some(bound) = case.key_table {
        let (order, keys) = &columns.0[0];
        let mut table = vec![0; bound + 1];
        for key in sorted.iter().map(|&cell| order.field(keys[cell])).filter(|&key| key < bound as i128) {
            table[key as usize + 1] += 1;
        }
        (0..bound).for_each(|key| table[key + 1] += table[key]);
        all.push(words("key_table", bound + 1, table, rng));
    }
    if let Some(most) = case.runs {
        let columns = Columns(columns.0[..case.runs_by.unwrap_or(columns.0.len())].into());
        let are_equal = |a, b| columns.compare(0, a, b).is_eq();
        if case.run_numbers {
            let runs = sorted.chunk_by(|&a, &b| are_equal(a, b)).enumerate();
            let numbers = runs.flat_map(|(number, run)| vec![number; run.len()]);
            all.push(words("run_numbers", case.layout.extent(), numbers, rng));
        }
        let runs = first_runs(sorted, are_equal, most, has_too_many_runs);
        for (order, keys) in &columns.0 {
            let firsts = order.pack(runs.iter().map(|run| keys[run[0]]));
            all.push(filled("run_keys", order.size(), most, &firsts, rng));
        }
        let mut offsets = vec![0];
        runs.iter().for_each(|run| offsets.push(offsets[offsets.len() - 1] + run.len()));
        offsets.resize(most + 1, sorted.len());
        all.extend([words("run_offsets", most + 1, offsets, rng), words("count_out", 1, [runs.len()], rng)]);
    }
    all
}
