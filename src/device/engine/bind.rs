//! Binds a schedule to buffers, and records it.

use std::cell::OnceCell;

use bytemuck::cast_slice;

use super::Engine;
use super::memory::{self, Bindings, Span};
use super::pipeline::Compiled;
use super::wgpu::{self, BufferSlice, BufferUsages};
use crate::error::{Result, ensure};
use crate::operands::{Need, Role};
use crate::plan::{Place, Schedule, Step};
use crate::program::Program;
use crate::sort::{Count, Sort};

/// The spacing of uniforms in a buffer. No device asks for more.
const UNIFORM_SLOT: usize = 256;
/// The bytes bound for a uniform of one word. Some backends take no fewer.
const UNIFORM_WORD: u64 = 16;

/// A sort with its buffers, ready to be recorded any number of times.
///
/// It keeps those buffers alive. When the application replaces one, bind again. A clone sorts the
/// same buffers, with a count of its own.
#[derive(Clone, Debug)]
pub struct BoundSort {
    dispatches: Vec<Dispatch>,
    cpu_count: Option<u32>,
}

#[derive(Clone, Debug)]
struct Dispatch {
    label: String,
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    workgroups: u32,
    takes_cpu_count: bool,
}

impl BoundSort {
    /// Records the sort as one compute pass.
    ///
    /// It only records: nothing is submitted, written to the queue, read back or allocated. So any
    /// number of sorts may share an encoder or a submit. As with any pass, wgpu reports a validation
    /// error if the encoder is another device's, or if a buffer is mapped or destroyed at the submit.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        let descriptor = wgpu::ComputePassDescriptor { label: Some("wgsort"), timestamp_writes: None };
        self.record_in_pass(&mut encoder.begin_compute_pass(&descriptor));
    }

    /// Records the sort into the application's own pass, which may carry timestamp writes.
    ///
    /// It may replace the pass's pipeline, bind groups and immediates.
    pub fn record_in_pass(&self, pass: &mut wgpu::ComputePass<'_>) {
        let count_bytes = self.cpu_count.unwrap_or(0).to_le_bytes();
        let count_offsets = count_bytes.map(|byte| u32::from(byte) * UNIFORM_SLOT as u32);
        for dispatch in &self.dispatches {
            let offsets = if dispatch.takes_cpu_count { &count_offsets[..] } else { &[] };
            pass.set_pipeline(&dispatch.pipeline);
            pass.set_bind_group(0, &dispatch.bind_group, offsets);
            pass.dispatch_workgroups(dispatch.workgroups, 1, 1);
        }
    }

    /// Sets how many items the next recordings sort. The count starts at the capacity and is
    /// clamped to it; items past it are untouched.
    ///
    /// Each recording keeps the count that it was made with, even within one submit.
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) unless the sort has a
    /// [`cpu_count`](Sort::cpu_count).
    pub fn set_count(&mut self, count: usize) -> Result<()> {
        ensure!(
            self.cpu_count.is_some(),
            InvalidSort,
            "this sort's count cannot be set: plan it with Sort::cpu_count"
        );
        self.cpu_count = Some(count.try_into().unwrap_or(u32::MAX));
        Ok(())
    }

    /// Each dispatch as a sort of its own, with its label, for profiling. Not part of the API.
    #[doc(hidden)]
    pub fn __split(self) -> impl Iterator<Item = (String, Self)> {
        let Self { dispatches, cpu_count } = self;
        dispatches
            .into_iter()
            .map(move |dispatch| (dispatch.label.clone(), Self { dispatches: vec![dispatch], cpu_count }))
    }
}

/// The memory behind each [`Place`] of one bound sort.
struct Places<'a> {
    engine: &'a Engine,
    caller: Vec<(Need, Span)>,
    scratch: Vec<Span>,
    count: OnceCell<wgpu::Buffer>,
    decisions: OnceCell<wgpu::Buffer>,
    totals: OnceCell<wgpu::Buffer>,
}

impl Places<'_> {
    fn span(&self, place: Place) -> Result<Span> {
        Ok(match place {
            Place::Caller(role) => find(&self.caller, role).expect("a role that the sort needs").clone(),
            Place::Scratch(region) => self.scratch[region].clone(),
            Place::Count => self.own_buffer(&self.count, "wgsort count", UNIFORM_WORD),
            Place::Decisions => {
                self.own_buffer(&self.decisions, "wgsort decisions", Place::DECISION_VECTORS as u64 * 16)
            }
            Place::Totals => self.own_buffer(&self.totals, "wgsort totals", Place::TOTALS_BYTES),
            Place::Params => unreachable!("each step has its own"),
            Place::CountByte(_) => Span { buffer: self.engine.byte_table()?, bytes: 0..UNIFORM_WORD },
            Place::Nowhere => Span::whole(self.engine.buffer("wgsort unused", 4, BufferUsages::STORAGE)),
        })
    }

    /// A small buffer of this bound sort alone, which starts as zeros.
    fn own_buffer(&self, cell: &OnceCell<wgpu::Buffer>, label: &str, size: u64) -> Span {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM;
        Span::whole(cell.get_or_init(|| self.engine.buffer(label, size, usage)).clone())
    }
}

fn find(caller: &[(Need, Span)], role: Role) -> Option<&Span> {
    caller.iter().find(|(need, _)| need.role == role).map(|(_, span)| span)
}

impl Engine {
    pub fn bind(
        &self,
        sort: &Sort,
        schedule: &Schedule,
        operands: &[(Need, BufferSlice<'_>)],
    ) -> Result<BoundSort> {
        let caller = memory::check(operands, &self.capabilities)?;
        let capacity = sort.length() as u32;
        let dispatches = self.catch_now(|| {
            // A buffer for each region, since together they may exceed `max_buffer_size`.
            let allocate = |&(_, bytes): &(_, u64)| {
                Span::whole(self.buffer("wgsort scratch", bytes, BufferUsages::STORAGE))
            };
            let scratch = match find(&caller, Role::Scratch) {
                Some(scratch) => memory::carve(scratch, &schedule.scratch, &self.capabilities),
                None => schedule.scratch.iter().map(allocate).collect(),
            };
            let places = Places {
                engine: self,
                caller,
                scratch,
                count: OnceCell::new(),
                decisions: OnceCell::new(),
                totals: OnceCell::new(),
            };
            let locate = |step: &Step| {
                let arrays = step.arrays.iter().map(|&(name, view)| Ok((name, places.span(view.place)?)));
                memory::bindings(
                    &arrays.collect::<Result<Vec<_>>>()?,
                    schedule.shares_bindings,
                    &self.capabilities,
                )
            };
            let bindings = schedule.steps.iter().map(locate).collect::<Result<Vec<_>>>()?;
            let program = |(step, (_, locations)): (_, &Bindings)| {
                Program::new(step, locations.iter().map(|location| location.binding))
            };
            let pipelines =
                self.pipelines(&schedule.steps.iter().zip(&bindings).map(program).collect::<Vec<_>>())?;
            let steps = schedule.steps.iter().zip(bindings).zip(pipelines);
            steps
                .map(|((step, bindings), compiled)| self.bind_step(step, &places, bindings, compiled))
                .collect()
        })?;
        Ok(BoundSort { dispatches, cpu_count: (sort.count == Count::Cpu).then_some(capacity) })
    }

    fn bind_step(
        &self,
        step: &Step,
        places: &Places<'_>,
        (storage, locations): Bindings,
        compiled: Compiled,
    ) -> Result<Dispatch> {
        let mut params: Vec<u32> = step.params.iter().map(|&(_, value)| value).collect();
        for (location, (_, view)) in locations.iter().zip(&step.arrays) {
            params.extend([location.first_byte + view.offset, view.stride]);
        }
        params.resize(params.len().next_multiple_of(4), 0);
        let mut spans = vec![Span::whole(self.buffer_with(
            "wgsort params",
            cast_slice(&params),
            BufferUsages::UNIFORM,
        )?)];
        for &(_, place) in &step.uniforms {
            spans.push(if place == Place::Params { spans[0].clone() } else { places.span(place)? });
        }
        spans.extend(storage);

        let entry = |(span, binding)| wgpu::BindGroupEntry { binding, resource: resource(span) };
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(&format!("wgsort: {}", step.label)),
            layout: &compiled.layout,
            entries: &spans.iter().zip(0..).map(entry).collect::<Vec<_>>(),
        });
        Ok(Dispatch {
            label: step.label.clone(),
            pipeline: compiled.pipeline,
            bind_group,
            workgroups: step.workgroups,
            takes_cpu_count: step.dynamic_offsets() > 0,
        })
    }

    /// The numbers 0 to 255, a slot each: see `common/count.wgsl`.
    fn byte_table(&self) -> Result<wgpu::Buffer> {
        if let Some(table) = self.byte_table.get() {
            return Ok(table.clone());
        }
        let mut slots = vec![[0; UNIFORM_SLOT]; 256];
        slots.iter_mut().zip(0..=255).for_each(|(slot, byte)| slot[0] = byte);
        let table = self.buffer_with("wgsort bytes", slots.as_flattened(), BufferUsages::UNIFORM)?;
        Ok(self.byte_table.get_or_init(|| table).clone())
    }
}

fn resource(span: &Span) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer: &span.buffer,
        offset: span.bytes.start,
        size: wgpu::BufferSize::new(span.len()),
    })
}
