//! Plans for an executor that is not wgpu, as JSON. The package in `js/` is one. It is not part of the API.

mod device;

use std::fmt::Display;

use serde_json::Value;

use crate::api::error::{Error, ErrorKind, Result};
use crate::api::key::Key;
use crate::api::operands::{Need, Role};
use crate::api::operation::{Operation, Task};
use crate::api::sort::Count;
use crate::array::Counted;
use crate::graph::{BufferId, Dispatch, Given, Lowered, NewBuffer, Note, Span, UNIFORM_SLOT};
use crate::kernels::Binding;
use crate::policy::Policy;
use crate::schedule::Schedule;

/// As `json!`, which would add serde's serializer and the messages of its errors to the download.
macro_rules! object {
    ($($name:literal: $value:expr),+ $(,)?) => { object(vec![$(($name, Value::from($value))),+]) };
}

fn object(members: Vec<(&str, Value)>) -> Value {
    members.into_iter().fold(Value::Null, |mut object, (name, value)| {
        object[name] = value;
        object
    })
}

/// The request has the `device`, and may have a `tuning`. The answer describes the plan. If the request has
/// `operands`, it also has all that must be created, bound and dispatched. For `operands: "apart"`, each is taken to
/// have a buffer of its own.
pub fn answer(operation: &impl Operation, request: &Value) -> Result<Value> {
    answer_for(operation.task(), operation, request)
}

/// It is not generic, so the package has it once.
fn answer_for(task: Task<'_>, title: &dyn Display, request: &Value) -> Result<Value> {
    let tune = |policy: Policy, pair: &Value| {
        policy.with(pair[0].as_str().unwrap_or_default(), number(&pair[1]) as u32)
    };
    let policy = Policy::new(device::capabilities(&request["device"]));
    // Only the tests tune, so the package's core is spared the names.
    let tuning = request["tuning"].as_array().filter(|_| cfg!(feature = "wasm-wgsl"));
    let policy = tuning.into_iter().flatten().try_fold(policy, tune)?;
    let schedule = Schedule::of(task, &policy)?;
    #[cfg(feature = "wasm-wgsl")]
    task.items().custom().map_or(Ok(()), |custom| check_nesting(&custom.source))?;
    let (scratch, mut needs) = (schedule.graph.scratch_size(&policy.device), task.needs());
    let mut answer = object! {
        "text": format!("{title}; {scratch} bytes of scratch{}", schedule.explain(task, &policy)),
        "scratchSize": scratch,
        "items": task.items().extent(),
        "rowLength": task.items().length(),
        "cpuCounts": &task.counts().map(|(count, _)| count == Count::Cpu)[..],
        "capacities": &task.counts().map(|(_, most)| most)[..],
        "needs": Value::from_iter(needs.iter().map(|need| describe(need, task))),
        "uniformSlot": UNIFORM_SLOT,
    };

    let operands = match &request["operands"] {
        Value::Null => return Ok(answer),
        Value::Array(operands) => {
            let given = operands.iter().map(operand).collect::<Result<Vec<_>>>()?;
            let has_scratch = given.iter().any(|(role, _)| *role == Role::Scratch);
            needs.extend(has_scratch.then(|| Need::scratch(scratch)));
            task.fill(&needs, given)?
        }
        _ => Given::apart(&needs),
    };
    let Lowered { buffers, dispatches, notes } =
        schedule.graph.lower(&operands, schedule.style, &policy.device)?;
    answer["buffers"] = buffers.iter().map(new_buffer).collect();
    answer["dispatches"] = dispatches.iter().map(dispatch).collect();
    answer["status"] = notes.iter().map(note).collect();
    Ok(answer)
}

/// Tint follows about 127 levels, and a block takes two of them. naga follows more.
#[cfg(feature = "wasm-wgsl")]
fn check_nesting(wgsl: &str) -> Result<()> {
    const DEEPEST: i32 = 120;
    let mut depths = wgsl.bytes().scan(0, |depth, byte| {
        *depth += match byte {
            b'{' => 2,
            b'(' | b'[' => 1,
            b')' | b']' => -1,
            b'}' => -2,
            _ => 0,
        };
        Some(*depth)
    });
    let remedy = "an expression or a chain of `else if` is too long for browsers: split it with `let`, or use `switch`";
    if depths.all(|depth| depth <= DEEPEST) { Ok(()) } else { Err(mistake(remedy.into())) }
}

/// For a mistake that the executor's own side has found.
pub fn mistake(message: String) -> Error {
    Error::new(ErrorKind::InvalidSort, message)
}

/// In place of an answer.
pub fn refusal(error: Error) -> Value {
    object! { "error": error.to_string(), "kind": format!("{:?}", error.kind()) }
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn describe(need @ &Need { role, bytes, written, .. }: &Need, task: Task<'_>) -> Value {
    use Role::*;
    let are_words = matches!(
        role,
        Indices
            | Offsets
            | QueryOffsets
            | OtherCount
            | Begins
            | Ends
            | Lengths
            | Count
            | LineCount
            | CountOut
            | Survivors
            | KeyTable
            | RunOffsets
            | DispatchArgs
    );
    let (name, nth) = role.name();
    let number = task.type_of(role).or(are_words.then_some(Key::U32)).map(|key| key.to_string());
    object! {
        "role": name,
        "nth": nth,
        "bytes": bytes,
        "paddedBytes": task.padded_size(need),
        "written": written,
        "type": number,
    }
}

fn operand(given: &Value) -> Result<(Role, Given)> {
    let name = given["role"].as_str().unwrap_or_default();
    let unknown = || {
        let which = if Role::named(name, 0).is_some() { "more than one" } else { "a" };
        Error::new(ErrorKind::InvalidBuffer, format!("no operation takes {which} buffer called `{name}`"))
    };
    let role = Role::named(name, number(&given["nth"]) as usize).ok_or_else(unknown)?;
    let (buffer, offset) = (BufferId::Caller(number(&given["buffer"]) as usize), number(&given["offset"]));
    let given = Given {
        slice: Span { buffer, bytes: offset..offset + number(&given["size"]) },
        buffer_size: number(&given["bufferSize"]),
        is_storage: given["isStorage"] == true,
        is_uniform: given["isUniform"] == true,
    };
    Ok((role, given))
}

fn new_buffer(buffer: &NewBuffer) -> Value {
    match buffer {
        NewBuffer::Scratch(size) => object! { "kind": "scratch", "size": *size },
        NewBuffer::State(size) => object! { "kind": "state", "size": *size },
        NewBuffer::Params(words) => {
            object! { "kind": "params", "size": 4 * words.len(), "words": &words[..] }
        }
    }
}

/// The message has `{}` in place of the word.
fn note(&(Note { cause, word, words, limit, .. }, buffer): &(Note, BufferId)) -> Value {
    object! {
        "nth": owner(buffer).1,
        "offset": 4 * word,
        "words": words,
        "limit": limit,
        "cause": format!("{cause:?}"),
        "hasNumber": cause.has_number(),
        "message": cause.message(&"{}", limit),
    }
}

fn owner(buffer: BufferId) -> (&'static str, usize) {
    match buffer {
        BufferId::Caller(nth) => ("caller", nth),
        BufferId::New(nth) => ("new", nth),
        BufferId::ByteTable => ("byteTable", 0),
    }
}

fn dispatch(Dispatch { label, program, bindings, workgroups, cpu_count }: &Dispatch) -> Value {
    let binding = |(span, kind): (&Span, _)| {
        let (owner, nth) = owner(span.buffer);
        let (kind, has_dynamic_offset) = match kind {
            Binding::Uniform { has_dynamic_offset } => ("uniform", has_dynamic_offset),
            Binding::Storage { read_only: true } => ("read-only-storage", false),
            Binding::Storage { read_only: false } => ("storage", false),
        };
        object! {
            "owner": owner,
            "nth": nth,
            "offset": span.bytes.start,
            "size": span.size(),
            "layout": object! { "type": kind, "hasDynamicOffset": has_dynamic_offset },
        }
    };
    object! {
        "label": &label[..],
        "file": program.kernel.file,
        "code": program.source(true),
        "bindings": Value::from_iter(bindings.iter().zip(program.bindings()).map(binding)),
        "workgroups": *workgroups,
        "cpuCount": cpu_count.map(|what: Counted| what as usize),
    }
}
