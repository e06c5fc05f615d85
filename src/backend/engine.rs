//! Creates what a lowered schedule asks for: its buffers, pipelines and bind groups.

use std::sync::OnceLock;

use super::context::Context;
use super::pipelines::{Compiled, Pipelines};
use super::status::Status;
use super::wgpu::{self, BufferSlice, BufferUsages};
use crate::api::error::Result;
use crate::api::operands::Need;
use crate::array::Counted;
use crate::graph::{self, BufferId, Dispatch, Given, Lowered, NewBuffer, Span};
use crate::kernels::Program;
use crate::schedule::Schedule;

/// What all sorts on one device share.
#[derive(Debug)]
pub(super) struct Engine {
    pub context: Context,
    pipelines: Pipelines,
    byte_table: OnceLock<wgpu::Buffer>,
}

/// A dispatch that is ready to be recorded.
#[derive(Clone, Debug)]
pub(super) struct Ready {
    pub label: String,
    pub pipeline: wgpu::ComputePipeline,
    pub bind_group: wgpu::BindGroup,
    pub workgroups: u32,
    pub cpu_count: Option<Counted>,
}

impl Engine {
    pub fn new(device: &wgpu::Device, cache: Option<wgpu::PipelineCache>) -> Self {
        Self {
            context: Context::new(device, cache),
            pipelines: Pipelines::default(),
            byte_table: OnceLock::new(),
        }
    }

    pub fn bind(
        &self,
        schedule: &Schedule,
        operands: &[(Need, BufferSlice<'_>)],
    ) -> Result<(Vec<Ready>, Status)> {
        // A buffer's number is that of the first operand in it.
        let given = |(need, slice): &(Need, BufferSlice<'_>)| {
            let (buffer, usage) = (slice.buffer(), slice.buffer().usage());
            let number = operands.iter().take_while(|(_, other)| other.buffer() != buffer).count();
            let bytes = slice.offset()..slice.offset() + slice.size();
            let given = Given {
                slice: Span { buffer: BufferId::Caller(number), bytes },
                buffer_size: buffer.size(),
                is_storage: usage.contains(BufferUsages::STORAGE),
                is_uniform: usage.contains(BufferUsages::UNIFORM),
            };
            (*need, given)
        };
        let given: Vec<_> = operands.iter().map(given).collect();
        let Lowered { buffers: new, dispatches, notes } =
            schedule.graph.lower(&given, schedule.style, &self.context.capabilities)?;

        self.context.catch_now(|| {
            let new = new.iter().map(|buffer| self.create(buffer)).collect::<Result<Vec<_>>>()?;
            let buffer = |id| match id {
                BufferId::Caller(number) => Ok(operands[number].1.buffer()),
                BufferId::New(nth) => Ok(&new[nth]),
                BufferId::ByteTable => self.byte_table(),
            };
            let programs: Vec<_> = dispatches.iter().map(|dispatch| &dispatch.program).collect();
            let compiled = self.pipelines.get(&self.context, &programs)?;
            let ready = dispatches
                .iter()
                .zip(compiled)
                .map(|(dispatch, compiled)| self.ready(dispatch, compiled, buffer));
            let notes = notes.iter().map(|&(note, id)| Ok((note, buffer(id)?.clone())));
            Ok((ready.collect::<Result<_>>()?, Status(notes.collect::<Result<_>>()?)))
        })
    }

    pub fn compile(&self, schedule: &Schedule, needs: &[Need]) -> Result<()> {
        let programs = self.programs(schedule, needs)?;
        self.pipelines.get(&self.context, &Vec::from_iter(&programs)).map(drop)
    }

    pub fn has_compiled(&self, schedule: &Schedule, needs: &[Need]) -> bool {
        self.programs(schedule, needs)
            .is_ok_and(|programs| programs.iter().all(|program| self.pipelines.has(program)))
    }

    /// With each operand in a buffer of its own.
    fn programs(&self, schedule: &Schedule, needs: &[Need]) -> Result<Vec<Program>> {
        let given = Given::apart(needs);
        let Lowered { dispatches, .. } =
            schedule.graph.lower(&given, schedule.style, &self.context.capabilities)?;
        Ok(dispatches.into_iter().map(|dispatch| dispatch.program).collect())
    }

    fn create(&self, buffer: &NewBuffer) -> Result<wgpu::Buffer> {
        let (context, storage, uniform) = (&self.context, BufferUsages::STORAGE, BufferUsages::UNIFORM);
        match buffer {
            NewBuffer::Scratch(bytes) => Ok(context.buffer("wgsort scratch", *bytes, storage)),
            NewBuffer::State(bytes) => {
                Ok(context.buffer("wgsort state", *bytes, storage | uniform | BufferUsages::COPY_SRC))
            }
            NewBuffer::Params(words) => {
                context.buffer_with("wgsort params", bytemuck::cast_slice(words), uniform)
            }
        }
    }

    fn byte_table(&self) -> Result<&wgpu::Buffer> {
        if let Some(table) = self.byte_table.get() {
            return Ok(table);
        }
        let table = self.context.buffer_with("wgsort bytes", &graph::byte_table(), BufferUsages::UNIFORM)?;
        Ok(self.byte_table.get_or_init(|| table))
    }

    fn ready<'a>(
        &self,
        Dispatch { label, bindings, workgroups, cpu_count, .. }: &Dispatch,
        Compiled { layout, pipeline }: Compiled,
        buffer: impl Fn(BufferId) -> Result<&'a wgpu::Buffer>,
    ) -> Result<Ready> {
        let entry = |(span, binding): (&Span, _)| {
            let (buffer, size) = (buffer(span.buffer)?, wgpu::BufferSize::new(span.size()));
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: span.bytes.start, size });
            Ok(wgpu::BindGroupEntry { binding, resource })
        };
        let bind_group = self.context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(&format!("wgsort: {label}")),
            layout: &layout,
            entries: &bindings.iter().zip(0..).map(entry).collect::<Result<Vec<_>>>()?,
        });
        Ok(Ready {
            label: label.clone(),
            pipeline,
            bind_group,
            workgroups: *workgroups,
            cpu_count: *cpu_count,
        })
    }
}
