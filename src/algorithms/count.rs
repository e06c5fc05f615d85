//! Clamps a count that varies, and puts it where later steps read it.

use crate::api::fault::Cause;
use crate::api::operands::Role;
use crate::api::sort::{Count, Sort};
use crate::array::{Array, Counted, Memory};
use crate::graph::{Draft, Graph, Note};
use crate::job::Job;
use crate::kernels::wgsl::{self, GIVEN_COUNT, GREATEST_END};
use crate::policy::{Policy, Shape};

/// A job for these items, after the steps that read their counts if those vary.
pub fn job_of<'a>(graph: &mut Graph, items: &Sort, policy: &'a Policy) -> Job<'a> {
    let mut job = Job::new(items, policy);
    if job.lines.number_varies {
        let kernel = from(items.lines_counted, Role::LineCount, Counted::Lines, job.lines.number);
        let count = *job.line_count.insert(read(graph, policy, kernel));
        if items.lines_counted == Count::Gpu {
            graph.note(Note::new(Cause::LineCountPastCapacity, count, GIVEN_COUNT, job.lines.number));
        }
    }
    if job.lines.count_varies {
        let mut kernel = from(items.count, Role::Count, Counted::Items, job.lines.length);
        if items.has_lengths {
            kernel = within_ends(graph, job, kernel);
        }
        let count = *job.count.insert(read(graph, policy, kernel));
        if items.count == Count::Gpu {
            graph.note(Note::new(Cause::CountPastCapacity, count, GIVEN_COUNT, job.lines.length));
        }
        if items.has_lengths {
            graph.note(Note::new(Cause::EndPastCapacity, count, GREATEST_END, job.lines.length));
        }
    }
    job
}

/// Reads the count of a search's queries or of a merge's second array, if it varies, and returns where it lies then.
pub fn of_other_side(graph: &mut Graph, other: &Sort, policy: &Policy) -> Option<Array> {
    let capacity = other.length() as u32;
    let kernel = from(other.count, Role::OtherCount, Counted::Others, capacity);
    let count = (other.count != Count::Fixed).then(|| read(graph, policy, kernel))?;
    if other.count == Count::Gpu {
        graph.note(Note::new(Cause::OtherCountPastCapacity, count, GIVEN_COUNT, capacity));
    }
    Some(count)
}

/// The same job, with its count cut to the end of the segments that take part.
pub fn within_segments<'a>(graph: &mut Graph, job: Job<'a>) -> Job<'a> {
    let kernel = within_ends(graph, job, wgsl::ReadCount { count_in: job.count, ..fixed(job.lines.length) });
    Job { count: Some(read(graph, job.policy, kernel)), ..job }
}

/// Starts up to three states of four words from zero, for a dispatch that counts in them.
pub fn clear(graph: &mut Graph, policy: &Policy, states: [Option<Array>; 3]) {
    let [first_state, second_state, third_state] = states;
    let kernel = wgsl::ClearState { first_state, second_state, third_state };
    graph.push(Draft::new("clear the counters", kernel, 1).with(policy.build(Shape::ONE_THREAD)));
}

fn fixed(capacity: u32) -> wgsl::ReadCount {
    wgsl::ReadCount {
        capacity,
        count_in: None,
        count_out: Array::NOTHING,
        count_byte0: None,
        count_byte1: None,
        count_byte2: None,
        count_byte3: None,
        ends: None,
        end_count: None,
        further_ends: 0,
    }
}

/// From a word on the GPU, the CPU's bytes, or neither.
fn from(count: Count, role: Role, what: Counted, capacity: u32) -> wgsl::ReadCount {
    let byte = (count == Count::Cpu).then_some(Memory::CountByte(what));
    wgsl::ReadCount {
        count_in: (count == Count::Gpu).then(|| Array::caller(role)),
        count_byte0: byte,
        count_byte1: byte,
        count_byte2: byte,
        count_byte3: byte,
        ..fixed(capacity)
    }
}

/// Cuts the count to the longest row or the greatest end of a segment, which spares every kernel what lies past it.
fn within_ends(graph: &mut Graph, job: Job<'_>, count: wgsl::ReadCount) -> wgsl::ReadCount {
    let (lines, shape) = (job.lines, job.policy.elementwise());
    let role = match (lines.segments, lines.paired) {
        (false, _) => Role::Lengths,
        (true, false) => Role::Offsets,
        (true, true) => Role::Ends,
    };
    let of_lines = |count| wgsl::ReadCount {
        ends: Some(Array::caller(role)),
        end_count: Some(job.line_count.map_or(Memory::Word(lines.number), |used| used.memory)),
        further_ends: (role == Role::Offsets).into(),
        ..count
    };
    let shares = job.grid(lines.number.div_ceil(4 * shape.tile()).min(shape.tile()));
    if shares <= 1 {
        return of_lines(count);
    }
    let greatest = graph.scratch(shares);
    let kernel = wgsl::ReadCount { count_out: greatest, ..of_lines(fixed(u32::MAX)) };
    graph.push(Draft::new("find the greatest ends", kernel, shares).with(job.policy.build(shape)));
    wgsl::ReadCount { ends: Some(greatest), end_count: Some(Memory::Word(shares)), ..count }
}

/// Returns where the count lies then.
fn read(graph: &mut Graph, policy: &Policy, kernel: wgsl::ReadCount) -> Array {
    let count_out = graph.state(GREATEST_END + 1);
    let shape = if kernel.ends.is_some() { policy.elementwise() } else { Shape::ONE_THREAD };
    graph.push(
        Draft::new("read the count", wgsl::ReadCount { count_out, ..kernel }, 1).with(policy.build(shape)),
    );
    count_out
}
