//! Checks the caller's buffers.

use super::bindings::{BufferId, Span};
use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role, item_alignment};
use crate::device::Capabilities;

/// The slice of a buffer that the caller gave for one role.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub slice: Span,
    pub buffer_size: u64,
    /// The buffer's usages.
    pub is_storage: bool,
    pub is_uniform: bool,
}

impl Given {
    /// Each in an imagined buffer of its own.
    pub fn apart(needs: &[Need]) -> Vec<(Need, Self)> {
        let imagine = |(number, need): (usize, &Need)| {
            let slice = Span { buffer: BufferId::Caller(number), bytes: 0..need.bytes };
            (*need, Self { slice, buffer_size: u64::MAX, is_storage: true, is_uniform: true })
        };
        needs.iter().enumerate().map(imagine).collect()
    }
}

/// Checks each slice against its need and all against each other, and cuts them to size.
pub(super) fn check(operands: &[(Need, Given)], device: &Capabilities) -> Result<Vec<(Need, Span)>> {
    let mut checked: Vec<(Need, Span)> = Vec::new();
    for &(need, ref given) in operands {
        let (Need { role, bytes, .. }, offset, size) = (need, given.slice.bytes.start, given.slice.size());
        let (has_usage, usage, alignment) = match role {
            Role::Uniform => (given.is_uniform, "UNIFORM", device.limits.min_uniform_buffer_offset_alignment),
            Role::Storage(_) => (given.is_storage, "STORAGE", device.storage_alignment() as u32),
            _ => (given.is_storage, "STORAGE", item_alignment(need.item)),
        };
        ensure!(
            has_usage,
            InvalidBuffer,
            "{role} lacks a usage: create its buffer with BufferUsages::{usage}"
        );
        ensure!(
            offset % u64::from(alignment) == 0,
            InvalidBuffer,
            "{role} starts at byte {offset}: start it at a multiple of {alignment}"
        );
        ensure!(size >= bytes, InvalidBuffer, "{role} is too small: it has {size} bytes, and needs {bytes}");
        ensure!(
            (offset + bytes).next_multiple_of(4) <= given.buffer_size,
            InvalidBuffer,
            "{role} ends in a word that its buffer cuts short: make the buffer's size a multiple of 4"
        );
        let span = Span { buffer: given.slice.buffer, bytes: offset..offset + need.given(size).bytes };
        device.check_binding(role, span.size())?;
        ensure!(
            !matches!(role, Role::Storage(_)) || size % 4 == 0,
            InvalidBuffer,
            "{role} has {size} bytes: make that a multiple of 4"
        );
        for (earlier, other) in &checked {
            ensure!(
                span.buffer != other.buffer || ![role, earlier.role].contains(&Role::Uniform),
                InvalidBuffer,
                "{role} shares a buffer with {}: give the uniform a buffer of its own",
                earlier.role
            );
            // It is bound for reading alone, and one buffer cannot be bound both ways.
            let [is_storage, other_is] = [role, earlier.role].map(|role| matches!(role, Role::Storage(_)));
            ensure!(
                span.buffer != other.buffer || is_storage == other_is,
                InvalidBuffer,
                "{role} shares a buffer with {}: give the WGSL's storage a buffer of its own",
                earlier.role
            );
            // A count is copied before anything is written, so it can be replaced by the new one.
            let pair = [role, earlier.role];
            let replaces_count = (pair.contains(&Role::Count) || pair.contains(&Role::OtherCount))
                && (pair.contains(&Role::CountOut) || pair.contains(&Role::Survivors));
            ensure!(
                !(span.overlaps(other) && (need.written || earlier.written)) || replaces_count,
                InvalidBuffer,
                "{role} (bytes {:?}) overlaps {} (bytes {:?}) in one buffer: give each a range of its own",
                span.bytes,
                earlier.role,
                other.bytes
            );
        }
        checked.push((need, span));
    }
    Ok(checked)
}
