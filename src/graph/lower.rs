//! From steps and the caller's buffers to all that a backend must create, bind and dispatch.

use super::bindings::{self, BufferId, Span};
use super::given::{self, Given};
use super::note::Note;
use super::steps::{Graph, Step};
use crate::api::error::Result;
use crate::api::operands::{Need, Role};
use crate::array::{Counted, Memory};
use crate::device::Capabilities;
use crate::kernels::Program;

/// The spacing of uniforms in a buffer. No device asks for more.
pub(crate) const UNIFORM_SLOT: usize = 256;
/// A uniform binding has a multiple of this many words. Some backends take no fewer.
const VECTOR: usize = 4;

pub(crate) struct Lowered {
    pub buffers: Vec<NewBuffer>,
    pub dispatches: Vec<Dispatch>,
    /// Each with the buffer that holds its word.
    pub notes: Vec<(Note, BufferId)>,
}

pub(crate) enum NewBuffer {
    /// Storage of this many bytes.
    Scratch(u64),
    /// Zeros, as storage, as a uniform and as the source of a copy.
    State(u64),
    /// A uniform with these contents.
    Params(Vec<u32>),
}

pub(crate) struct Dispatch {
    pub label: String,
    pub program: Program,
    /// In the program's order.
    pub bindings: Vec<Span>,
    pub workgroups: u32,
    /// Which count its dynamic offsets carry, if it has any.
    pub cpu_count: Option<Counted>,
}

/// The numbers 0 to 255, a slot each: see `read_count.wgsl`.
pub(crate) fn byte_table() -> Vec<u8> {
    (0..=255).flat_map(|byte| [byte].into_iter().chain([0; UNIFORM_SLOT - 1])).collect()
}

/// How arrays are bound. Either of these makes a pipeline depend on which buffers the caller gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// Arrays that lie close in one buffer share a binding.
    pub share: bool,
    /// A buffer that a dispatch does not write is bound for reading alone.
    pub read_only: bool,
}

impl Graph {
    pub fn lower(&self, operands: &[(Need, Given)], style: Style, device: &Capabilities) -> Result<Lowered> {
        let caller = given::check(operands, device)?;
        let spans = caller.into_iter().map(|(need, span)| (Memory::Caller(need.role), span)).collect();
        let mut lowering = Lowering { graph: self, device, style, buffers: Vec::new(), spans };
        lowering.place_scratch();
        let dispatches = self.steps.iter().map(|step| lowering.dispatch(step)).collect::<Result<_>>()?;
        let notes = self.notes.iter().map(|&note| (note, lowering.span(note.memory).buffer)).collect();
        Ok(Lowered { buffers: lowering.buffers, dispatches, notes })
    }
}

struct Lowering<'a> {
    graph: &'a Graph,
    device: &'a Capabilities,
    style: Style,
    buffers: Vec<NewBuffer>,
    spans: Vec<(Memory, Span)>,
}

impl Lowering<'_> {
    fn create(&mut self, buffer: NewBuffer) -> Span {
        let size = match &buffer {
            NewBuffer::Scratch(bytes) | NewBuffer::State(bytes) => *bytes,
            NewBuffer::Params(words) => 4 * words.len() as u64,
        };
        self.buffers.push(buffer);
        Span { buffer: BufferId::New(self.buffers.len() - 1), bytes: 0..size }
    }

    /// Cuts the regions from the caller's scratch. Without that, each gets a buffer, since together they
    /// may exceed `max_buffer_size`.
    fn place_scratch(&mut self) {
        let mut unused = self.placed(Memory::Caller(Role::Scratch)).cloned();
        for region in self.graph.regions() {
            let (buffer, start) = match &mut unused {
                Some(unused) => {
                    let start = unused.bytes.start.next_multiple_of(self.device.storage_alignment());
                    unused.bytes.start = start + region.bytes;
                    (unused.buffer, start)
                }
                None => (self.create(NewBuffer::Scratch(region.bytes)).buffer, 0),
            };
            for (handle, _) in region.handles {
                let bytes = start..start + self.graph.scratch[handle];
                self.spans.push((Memory::Scratch(handle), Span { buffer, bytes }));
            }
        }
    }

    fn placed(&self, memory: Memory) -> Option<&Span> {
        self.spans.iter().find_map(|(known, span)| (*known == memory).then_some(span))
    }

    fn span(&mut self, memory: Memory) -> Span {
        let span = match (self.placed(memory), memory) {
            // A binding cannot be empty.
            (Some(span), _) if span.size() == 0 => return self.span(Memory::Nothing),
            (Some(span), _) => return span.clone(),
            (_, Memory::State(handle)) => self.create(NewBuffer::State(self.graph.state[handle])),
            (_, Memory::Nothing) => self.create(NewBuffer::Scratch(4)),
            (_, Memory::CountByte(_)) => Span { buffer: BufferId::ByteTable, bytes: 0..4 * VECTOR as u64 },
            _ => unreachable!("a step names {memory:?}, which the sort does not have"),
        };
        self.spans.push((memory, span.clone()));
        span
    }

    fn dispatch(&mut self, Step { label, workgroups, call }: &Step) -> Result<Dispatch> {
        let named = call.kernel.arrays.iter().zip(&call.arrays);
        let arrays: Vec<_> = named.map(|(&name, array)| (name, self.span(array.memory))).collect();
        let (storage, holders) = bindings::bind(&arrays, self.style.share, self.device)?;
        // A dispatch may not bind one buffer both ways, even in disjoint ranges.
        let is_read_only = |&nth: &usize| {
            let mut in_its_buffer = arrays.iter().filter(|(_, span)| span.buffer == storage[nth].buffer);
            self.style.read_only && in_its_buffer.all(|(name, _)| call.kernel.only_reads(name))
        };
        let read_only = (0..storage.len()).filter(is_read_only).collect();

        let word = |memory: &Memory| if let Memory::Word(word) = *memory { Some(word) } else { None };
        let mut params = vec![call.uniforms.iter().find_map(word).unwrap_or(0)];
        params.extend(&call.params);
        for ((array, (_, span)), &holder) in call.arrays.iter().zip(&arrays).zip(&holders) {
            params.extend([
                (span.bytes.start - storage[holder].bytes.start) as u32 + array.offset,
                array.stride,
            ]);
        }
        params.resize(params.len().next_multiple_of(VECTOR), 0);
        let params = self.create(NewBuffer::Params(params));

        let whole = |memory| if word(&memory).is_some() { params.clone() } else { self.span(memory) };
        let users = call.kernel.users_variables.iter().map(|&role| Memory::Caller(role));
        let whole = users.chain(call.uniforms.iter().copied()).map(whole);
        let bindings = [params.clone()].into_iter().chain(whole).chain(storage).collect();
        Ok(Dispatch {
            label: label.clone(),
            program: Program::new(call, holders, read_only),
            bindings,
            workgroups: *workgroups,
            cpu_count: call.uniforms.iter().find_map(|memory| match *memory {
                Memory::CountByte(what) => Some(what),
                _ => None,
            }),
        })
    }
}
