//! Records a sort.

use super::wgpu;
use crate::api::error::{Result, ensure};
use crate::array::Counted;
use crate::graph::UNIFORM_SLOT;

/// A sort, or a [step around one](crate::Operation), with its buffers, ready to be recorded any number of times.
///
/// It keeps those buffers alive. When the application replaces one, bind again. A clone sorts the
/// same buffers, with counts of its own.
#[derive(Clone, Debug)]
pub struct BoundSort {
    pub(super) dispatches: Vec<Ready>,
    /// By `Counted`.
    pub(super) cpu_counts: [Option<u32>; 2],
}

/// A dispatch that is ready to be recorded.
#[derive(Clone, Debug)]
pub(super) struct Ready {
    pub label: String,
    pub pipeline: wgpu::ComputePipeline,
    pub bind_group: wgpu::BindGroup,
    pub workgroups: u32,
    pub least_count: u32,
    pub cpu_count: Option<Counted>,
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
        let count_offsets = self
            .cpu_counts
            .map(|count| count.unwrap_or(0).to_le_bytes().map(|byte| u32::from(byte) * UNIFORM_SLOT as u32));
        let items = self.cpu_counts[Counted::Items as usize].unwrap_or(u32::MAX);
        for dispatch in self.dispatches.iter().filter(|dispatch| dispatch.least_count <= items) {
            let offsets = dispatch.cpu_count.map_or(&[][..], |what| &count_offsets[what as usize]);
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
    /// [`cpu_count`](crate::Sort::cpu_count).
    pub fn set_count(&mut self, count: usize) -> Result<()> {
        self.set(Counted::Items, count, "Sort::cpu_count")
    }

    /// As [`set_count`](Self::set_count), for how many rows or segments take part.
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) unless the sort has a
    /// [`cpu_line_count`](crate::Sort::cpu_line_count).
    pub fn set_line_count(&mut self, lines: usize) -> Result<()> {
        self.set(Counted::Lines, lines, "Sort::cpu_line_count")
    }

    fn set(&mut self, what: Counted, count: usize, option: &str) -> Result<()> {
        let own = &mut self.cpu_counts[what as usize];
        ensure!(
            own.is_some(),
            InvalidSort,
            "this count cannot be set: plan with {option}, or that of your operation"
        );
        *own = Some(count.try_into().unwrap_or(u32::MAX));
        Ok(())
    }

    /// Each dispatch as a sort of its own, with its label, for profiling. Not part of the API.
    #[doc(hidden)]
    pub fn __split(self) -> impl Iterator<Item = (String, Self)> {
        let Self { dispatches, cpu_counts } = self;
        dispatches
            .into_iter()
            .map(move |dispatch| (dispatch.label.clone(), Self { dispatches: vec![dispatch], cpu_counts }))
    }
}
