//! Checks the caller's buffers, lays out scratch, and turns byte ranges into bindings.

use std::ops::Range;

use super::wgpu::{Buffer, BufferSlice, BufferUsages};
use crate::capabilities::Capabilities;
use crate::error::{Result, ensure};
use crate::operands::{Need, Role, item_alignment};
use crate::plan::Region;

/// Bytes of a buffer.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub buffer: Buffer,
    pub bytes: Range<u64>,
}

impl Span {
    pub fn whole(buffer: Buffer) -> Self {
        Self { bytes: 0..buffer.size(), buffer }
    }

    pub fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.buffer == other.buffer
            && self.bytes.start.max(other.bytes.start) < self.bytes.end.min(other.bytes.end)
    }

    /// Reaches out to where a binding may start and end.
    fn aligned(&self, device: &Capabilities) -> Self {
        let start = self.bytes.start - self.bytes.start % device.storage_alignment();
        Self { buffer: self.buffer.clone(), bytes: start..self.bytes.end.next_multiple_of(4) }
    }
}

/// Checks each slice against its need and all against each other, and cuts them to size.
pub(super) fn check(
    operands: &[(Need, BufferSlice<'_>)],
    device: &Capabilities,
) -> Result<Vec<(Need, Span)>> {
    let mut checked: Vec<(Need, Span)> = Vec::new();
    for &(need, slice) in operands {
        let (Need { role, bytes, .. }, offset, size) = (need, slice.offset(), slice.size());
        let (usage, usage_name, alignment) = match role {
            Role::Uniform => {
                (BufferUsages::UNIFORM, "UNIFORM", device.limits.min_uniform_buffer_offset_alignment.into())
            }
            _ => (BufferUsages::STORAGE, "STORAGE", u64::from(item_alignment(need.item))),
        };
        ensure!(
            slice.buffer().usage().contains(usage),
            InvalidBuffer,
            "{role} lacks a usage: create its buffer with BufferUsages::{usage_name}"
        );
        ensure!(
            offset % alignment == 0,
            InvalidBuffer,
            "{role} starts at byte {offset}: start it at a multiple of {alignment}"
        );
        ensure!(
            size >= bytes,
            InvalidBuffer,
            "{role} is too small: it has {size} bytes, and this sort needs {bytes}"
        );
        ensure!(
            (offset + bytes).next_multiple_of(4) <= slice.buffer().size(),
            InvalidBuffer,
            "{role} ends in a word that its buffer cuts short: make the buffer's size a multiple of 4"
        );
        let span = Span { buffer: slice.buffer().clone(), bytes: offset..offset + bytes };
        for (earlier, other) in &checked {
            ensure!(
                span.buffer != other.buffer || ![role, earlier.role].contains(&Role::Uniform),
                InvalidBuffer,
                "{role} shares a buffer with {}: give the uniform a buffer of its own",
                earlier.role
            );
            ensure!(
                !(span.overlaps(other) && (need.written || earlier.written)),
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

/// Cuts aligned regions from the caller's scratch.
pub(super) fn carve(scratch: &Span, regions: &[Region], device: &Capabilities) -> Vec<Span> {
    let mut end = scratch.bytes.start;
    let region = |(_, bytes): &Region| {
        let start = end.next_multiple_of(device.storage_alignment());
        end = start + bytes;
        Span { buffer: scratch.buffer.clone(), bytes: start..end }
    };
    regions.iter().map(region).collect()
}

/// Where a kernel finds one of its arrays.
pub(super) struct Location {
    pub binding: usize,
    pub first_byte: u32,
}

/// A dispatch's storage bindings, and where each of its arrays lies in them.
pub(super) type Bindings = (Vec<Span>, Vec<Location>);

/// Gives each named array a place in a binding.
///
/// Bindings start at aligned offsets, so those of neighbours in one buffer can overlap, which
/// WebGPU forbids. With `share`, such neighbours share a binding, at the cost of another pipeline.
pub(super) fn bindings(arrays: &[(&str, Span)], share: bool, device: &Capabilities) -> Result<Bindings> {
    let (max_bytes, limit) = device.max_binding();
    let alignment = device.storage_alignment();
    let mut bindings: Vec<Span> = Vec::new();
    for (name, span) in arrays {
        let mut binding = span.aligned(device);
        ensure!(
            binding.len() <= max_bytes,
            Limit,
            "`{name}` does not fit one binding from its offset, {} ({limit} allows {max_bytes} bytes): \
             start it at a multiple of {alignment}",
            span.bytes.start
        );
        let mut at = 0;
        while let Some(other) = bindings.get(at) {
            let union = binding.bytes.start.min(other.bytes.start)..binding.bytes.end.max(other.bytes.end);
            if share && other.overlaps(&binding) && union.end - union.start <= max_bytes {
                binding.bytes = union;
                bindings.remove(at);
                continue;
            }
            ensure!(
                !(other.overlaps(&binding) && device.browser),
                Limit,
                "`{name}` and its neighbour in one buffer are too large to share a binding ({limit} allows \
                 {max_bytes} bytes): start each at a multiple of {alignment}"
            );
            at += 1;
        }
        bindings.push(binding);
    }
    let locate = |(nth, (_, span)): (usize, &(&str, Span))| {
        let holds = |binding: &Span| {
            binding.buffer == span.buffer
                && binding.bytes.start <= span.bytes.start
                && span.bytes.end <= binding.bytes.end
        };
        let binding = if share { bindings.iter().position(holds).expect("bindings only grow") } else { nth };
        Location { binding, first_byte: (span.bytes.start - bindings[binding].bytes.start) as u32 }
    };
    let locations = arrays.iter().enumerate().map(locate).collect();
    Ok((bindings, locations))
}
