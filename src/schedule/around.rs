//! Wires the arrays of a scan, a reduction or a compaction to their algorithms.

use crate::algorithms::compact::{Collection, Kept, Marks};
use crate::algorithms::count;
use crate::algorithms::sums::{self, Runs, Sums};
use crate::api::error::{Result, ensure};
use crate::api::operands::{Column, Role};
use crate::api::sums::{Fold, Numbers};
use crate::array::Array;
use crate::graph::{Draft, Graph};
use crate::kernels::wgsl;
use crate::policy::{Policy, Shape};
use crate::{Compact, DispatchArgs, Reduce, Scan};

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

pub fn reduce(graph: &mut Graph, Reduce { numbers, fold, by_key }: &Reduce, policy: &Policy) {
    let work = Sums { fold: *fold, totals: Some(Array::caller(Role::ValuesOut(0))), ..reading(numbers) };
    let Some((key, most)) = *by_key else { return sum(graph, numbers, policy, work) };
    let [keys, run_keys, count_out] = [Role::Keys(0), Role::RunKeys(0), Role::CountOut].map(Array::caller);
    let runs = Runs { keys, key_words: key.size() as u32 / 4, room: saturate(most), run_keys, count_out };
    let job = count::job_of(graph, &numbers.items, policy);
    sums::by_key(graph, job, work, runs);
}

/// It writes nothing yet.
fn reading(numbers: &Numbers) -> Sums {
    Sums {
        number: numbers.key(),
        fold: Fold::Sum,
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
    let marks = Marks::new(graph, job);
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
    let kernel = wgsl::DispatchArgs { capacity, per_workgroup, widest, count_in, args };
    graph.push(Draft::new("write the dispatch arguments", kernel, 1).with(policy.build(Shape::ONE_THREAD)));
    Ok(())
}

/// No count on the GPU is greater.
fn saturate(number: usize) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
