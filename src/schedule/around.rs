//! Wires the arrays of a scan, a reduction or a compaction to their algorithms.

use super::runs::{self, SortedKeys};
use crate::algorithms::compact::{Collection, Kept, Marks};
use crate::algorithms::count;
use crate::algorithms::sums::{self, Runs, Sums};
use crate::api::error::{Result, ensure};
use crate::api::fault::Cause;
use crate::api::operands::{Column, Role};
use crate::api::sums::{Fold, Numbers};
use crate::array::Array;
use crate::graph::{Draft, Graph, Note};
use crate::job::{Job, StoredKey};
use crate::kernels::wgsl;
use crate::policy::{Policy, Shape};
use crate::{By, Compact, DispatchArgs, Reduce, Scan, Sort};

/// WebGPU's default limit. Users' kernels then get the same grid on larger devices too.
const WIDEST_GRID: u32 = 65_535;

fn array_if(wanted: bool, role: Role) -> Option<Array> {
    wanted.then(|| Array::caller(role))
}

pub fn scan(graph: &mut Graph, scan: &Scan, policy: &Policy) {
    let work = Sums {
        is_inclusive: scan.inclusive,
        sums: Some(Array::caller(if scan.outputs { Role::ValuesOut(0) } else { Role::Values(0) })),
        totals: array_if(scan.totals, Role::Totals),
        ..reading(&scan.numbers)
    };
    sum(graph, &scan.numbers, policy, work);
}

pub fn reduce(graph: &mut Graph, Reduce { numbers, fold, skips_nans, by_key }: &Reduce, policy: &Policy) {
    let work = Sums {
        fold: *fold,
        skips_nans: *skips_nans,
        totals: Some(Array::caller(Role::ValuesOut(0))),
        ..reading(numbers)
    };
    let Some((ref by, most)) = *by_key else { return sum(graph, numbers, policy, work) };
    let job = count::job_of(graph, &numbers.items, policy);
    if by.place_of_nans().is_some() || !by.takes_all_bits() {
        return by_runs(graph, job, &numbers.items, (by, most), work);
    }
    let [keys, run_keys, count_out] = [Role::Keys(0), Role::RunKeys(0), Role::CountOut].map(Array::caller);
    let runs = Runs { keys, key_words: by.size() as u32 / 4, room: saturate(most), run_keys, count_out };
    sums::by_key(graph, job, work, runs);
}

/// For an order in which keys with different bits may be equal. It lists their runs as a sort does, and reduces those
/// as segments.
fn by_runs(graph: &mut Graph, job: Job<'_>, items: &Sort, (by, most): (&By, usize), work: Sums) {
    let most = most.min(items.length());
    let mut keys = items.clone().already_sorted().runs(most);
    keys.keys[0] = by.clone();
    let sorted = SortedKeys { keys: &[StoredKey::new(&keys, 0, false)], order: None };
    let offsets = graph.scratch(most as u64 + 1);
    let line_count = runs::list(graph, job, &keys, sorted, offsets);
    if most > 0 {
        let segments = Job::new(&items.clone().segments(most).gpu_line_count(), job.policy);
        sums::sum(
            graph,
            Job { count: job.count, line_count, ..segments },
            Sums { offsets: Some(offsets), ..work },
        );
    }
}

/// It writes nothing yet.
fn reading(numbers: &Numbers) -> Sums {
    Sums {
        number: numbers.key(),
        fold: Fold::Sum,
        skips_nans: false,
        is_inclusive: true,
        values: Array::caller(Role::Values(0)),
        offsets: array_if(numbers.items.segments.is_some(), Role::Offsets),
        sums: None,
        totals: None,
    }
}

fn sum(graph: &mut Graph, Numbers { items, .. }: &Numbers, policy: &Policy, work: Sums) {
    if items.line_count() > 0 && (items.extent() > 0 || work.totals.is_some()) {
        let job = count::job_of(graph, items, policy);
        sums::sum(graph, job, work);
    }
}

pub fn compact(graph: &mut Graph, compact: &Compact, policy: &Policy) {
    let items = compact.items();
    let job = count::job_of(graph, items, policy);
    let marks = Marks::new(graph, job, 0);
    let (flags, flags_a_word) = (Array::caller(Role::Flags), 4 / items.record_size() as u32);
    graph.push(marks.mark(job, "mark the flagged items", wgsl::MarkFlags { flags, flags_a_word }, false));

    let kept = |Column { input, output, size }| Kept {
        source: Array { stride: size as u32, ..Array::caller(input) },
        size: size as u32,
        sink: Array::caller(output.unwrap_or(input)),
    };
    let collection = Collection {
        room: saturate(compact.room()),
        arrays: compact.columns().into_iter().map(kept).collect(),
        order: None,
        indices: array_if(items.indices, Role::Indices),
        are_offsets: false,
        count_out: Array::caller(Role::CountOut),
        total: array_if(compact.totals, Role::Totals),
        run_numbers: None,
    };
    marks.collect(graph, job, collection);
}

pub fn dispatch_args(graph: &mut Graph, args: &DispatchArgs, policy: &Policy) -> Result<()> {
    let (capacity, per_workgroup) = (saturate(args.items().length()), saturate(args.per_workgroup));
    let (workgroups, widest) =
        (capacity.div_ceil(per_workgroup), policy.device.max_workgroups().min(WIDEST_GRID));
    ensure!(
        workgroups <= widest * widest,
        Limit,
        "{workgroups} workgroups do not fit a grid of {widest} × {widest} \
         (max_compute_workgroups_per_dimension): give each more items"
    );
    let [count_in, args] = [Role::Count, Role::DispatchArgs].map(Array::caller);
    let given = graph.state(1);
    graph.note(Note::new(Cause::CountPastCapacity, given, 0, capacity));
    let kernel = wgsl::DispatchArgs { capacity, per_workgroup, widest, count_in, args, given };
    graph.push(Draft::new("write the dispatch arguments", kernel, 1).with(policy.build(Shape::ONE_THREAD)));
    Ok(())
}

/// No count on the GPU is greater.
fn saturate(number: usize) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
