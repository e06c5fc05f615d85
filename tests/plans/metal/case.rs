//! Runs a conformance case on the CPU, as `backend/` would on a GPU.

use std::path::PathBuf;

use super::machine::{self, Launch};
use crate::__conformance::around::with_description;
use crate::__conformance::case::{Case, SALT};
use crate::__conformance::data::rubbish;
use crate::__conformance::image::Image;
use crate::api::operands::{Need, Role};
use crate::graph::{BufferId, Dispatch, Given, Lowered, NewBuffer, Note, Span, UNIFORM_SLOT, byte_table};
use crate::kernels::Program;
use crate::policy::Policy;
use crate::{Cause, Operation};

/// Holds every byte and the status to the reference. `compile` gives the path of a program's kernel.
pub fn check(policy: &Policy, case: &Case, compile: impl Fn(&Program) -> PathBuf) -> Result<(), String> {
    let schedule = policy.plan(case).map_err(|error| error.to_string())?;
    let scratch = schedule.graph.scratch_size(&policy.device);
    let image = Image::of(case, scratch as usize);
    let mut needs = with_description!(case, |described| needs_of(&described));
    needs.extend(case.scratch.then(|| Need::scratch(scratch)));

    // The case's own buffers come first, then its uniform, the table of bytes and those of the plan.
    let (uniform, table) = (image.before.len(), image.before.len() + 1);
    let mut buffers = [&image.before[..], &[SALT.to_le_bytes().into(), byte_table()]].concat();
    let give = |need: Need| {
        let (name, nth) = need.role.name();
        let (buffer, bytes) = match image.operands.iter().filter(|operand| operand.role == name).nth(nth) {
            Some(operand) => (operand.buffer, operand.bytes.start as u64..operand.bytes.end as u64),
            None if need.role == Role::Uniform => (uniform, 0..4),
            None => panic!("the case lacks {}", need.role),
        };
        let slice = Span { buffer: BufferId::Caller(buffer), bytes };
        (need, Given { slice, buffer_size: buffers[buffer].len() as u64, is_storage: true, is_uniform: true })
    };
    let operands: Vec<_> = needs.into_iter().map(give).collect();
    let Lowered { buffers: new, dispatches, notes } =
        schedule.graph.lower(&operands, schedule.style, &policy.device).map_err(|error| error.to_string())?;
    buffers.extend(new.iter().map(contents));

    let number = |buffer| match buffer {
        BufferId::Caller(nth) => nth,
        BufferId::ByteTable => table,
        BufferId::New(nth) => table + 1 + nth,
    };
    let counts = case.cpu_counts();
    let launch = |Dispatch { program, bindings, workgroups, cpu_count, .. }: &Dispatch| {
        let mut count =
            cpu_count.and_then(|what| counts[what as usize]).unwrap_or(0).to_le_bytes().into_iter();
        let place = |Span { buffer, bytes }: &Span| {
            let slot = if *buffer == BufferId::ByteTable { count.next().unwrap() } else { 0 };
            let offset = u64::from(slot) * UNIFORM_SLOT as u64;
            (number(*buffer), offset + bytes.start..offset + bytes.end)
        };
        Launch {
            kernel: compile(program),
            workgroups: *workgroups,
            bindings: bindings.iter().map(place).collect(),
        }
    };
    let mut after = machine::run(&buffers, &Vec::from_iter(dispatches.iter().map(launch)))?;

    let is_fault = |&&(Note { word, limit, .. }, buffer): &&(Note, BufferId)| {
        bytemuck::pod_read_unaligned::<u32>(&after[number(buffer)][4 * word as usize..][..4]) > limit
    };
    let mut found: Vec<_> = notes.iter().filter(is_fault).map(|(note, _)| note.cause).collect();
    found.sort_by_key(|&cause| cause as u8);
    let mut faults = if dispatches.is_empty() { Vec::new() } else { case.faults() };
    faults.extend(image.has_too_many_runs.then_some(Cause::TooManyRuns));
    if found != faults {
        return Err(format!("the status has {found:?}, and should have {faults:?}"));
    }
    after.truncate(image.before.len());
    image.compare(after)
}

fn needs_of(operation: &impl Operation) -> Vec<Need> {
    operation.task().needs()
}

fn contents(buffer: &NewBuffer) -> Vec<u8> {
    match buffer {
        NewBuffer::Scratch(bytes) => rubbish(*bytes as usize, &mut fastrand::Rng::with_seed(*bytes)),
        NewBuffer::State(bytes) => vec![0; *bytes as usize],
        NewBuffer::Params(words) => bytemuck::cast_slice(words).into(),
    }
}
