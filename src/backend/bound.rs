//! Records a sort, and reads its status.

use std::sync::Arc;

use super::engine::{Engine, Ready};
use super::status::Status;
use super::transfer::{Spares, Transfer};
use super::waiting::Wait;
use super::wgpu;
use crate::api::error::{Result, ensure};
use crate::api::fault::Cause;
use crate::array::Counted;
use crate::graph::UNIFORM_SLOT;

/// A sort, or a [step around one](crate::Operation), with its buffers, ready to be recorded any number of times.
///
/// It keeps those buffers alive. When the application replaces one, bind again. A clone sorts the
/// same buffers, with counts of its own, and shares the [status](Self::status_async).
#[derive(Clone, Debug)]
pub struct BoundSort {
    pub(super) engine: Arc<Engine>,
    pub(super) dispatches: Vec<Ready>,
    pub(super) status: Status,
    /// By `Counted`.
    pub(super) cpu_counts: [Option<u32>; 3],
    pub(super) capacities: [u32; 3],
}

impl BoundSort {
    /// Records the sort as one compute pass.
    ///
    /// It only records: nothing is submitted, written to the queue, read back or allocated. So
    /// sorts may share an encoder or a submit. As with any pass, wgpu reports a validation
    /// error if the encoder is another device's, or if a buffer is mapped or destroyed at the submit.
    ///
    /// On Metal, wgpu loses the device once about 2,000 passes await their submit, or 1,300 with copies between
    /// them. For more than a few hundred sorts, submit in between, or have them
    /// [share a pass](Self::record_in_pass).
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
        for dispatch in &self.dispatches {
            let offsets = dispatch.cpu_count.map_or(&[][..], |what| &count_offsets[what as usize]);
            pass.set_pipeline(&dispatch.pipeline);
            pass.set_bind_group(0, &dispatch.bind_group, offsets);
            pass.dispatch_workgroups(dispatch.workgroups, 1, 1);
        }
    }

    /// Sets how many items the next recordings sort. The count starts at the capacity, and
    /// items past it are untouched.
    ///
    /// Each recording keeps the count that it was made with, even within one submit.
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) unless the sort has a
    /// [`cpu_count`](crate::Sort::cpu_count), or if the count is past the capacity. It then stays as it was.
    pub fn set_count(&mut self, count: usize) -> Result<()> {
        self.set(Counted::Items, count, "Sort::cpu_count", Cause::CountPastCapacity)
    }

    /// As [`set_count`](Self::set_count), for how many rows or segments take part.
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) unless the sort has a
    /// [`cpu_line_count`](crate::Sort::cpu_line_count), or if it has fewer lines.
    pub fn set_line_count(&mut self, lines: usize) -> Result<()> {
        self.set(Counted::Lines, lines, "Sort::cpu_line_count", Cause::LineCountPastCapacity)
    }

    /// As [`set_count`](Self::set_count), for the queries of a search or the second array of a merge.
    ///
    /// # Errors
    ///
    /// [`InvalidSort`](crate::ErrorKind::InvalidSort) unless it has a
    /// [`cpu_other_count`](crate::Search::cpu_other_count), or if the count is past the capacity.
    pub fn set_other_count(&mut self, count: usize) -> Result<()> {
        self.set(Counted::Others, count, "Search::cpu_other_count", Cause::OtherCountPastCapacity)
    }

    fn set(&mut self, what: Counted, count: usize, option: &str, excess: Cause) -> Result<()> {
        let own = &mut self.cpu_counts[what as usize];
        ensure!(
            own.is_some(),
            InvalidSort,
            "this count cannot be set: plan with {option}, or that of your operation"
        );
        let capacity = self.capacities[what as usize];
        ensure!(count <= capacity as usize, InvalidSort, "{}", excess.message(&count, capacity));
        *own = Some(count as u32);
        Ok(())
    }

    /// Reads what the GPU found wrong in the latest run that was submitted: a count or an end past the capacity, offsets
    /// that fall, ranges that overlap, or more runs than there is room for. Each run replaces the status of the one before.
    ///
    /// It submits a small copy to `queue`, which is the device's own, and waits for it. An operation that can have
    /// none of these faults, or that has nothing to write, is `Ok` at once.
    ///
    /// ```
    /// use wgsort::{Buffers, Key, Sort, wgpu};
    /// # let gpu = wgsort::Gpu::new()?;
    /// # let (sorter, device, queue) = (gpu.sorter(), gpu.device(), gpu.queue());
    /// # let buffer = |size| device.create_buffer(&wgpu::BufferDescriptor {
    /// #     label: None, size, usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST, mapped_at_creation: false });
    /// # let (keys, count) = (buffer(12), buffer(4));
    ///
    /// let plan = sorter.plan(Sort::new(Key::U32, 3).gpu_count())?;
    /// let sort = plan.bind(Buffers::keys(keys.slice(..)).count(count.slice(..)))?;
    /// queue.write_buffer(&count, 0, &5_u32.to_le_bytes());
    /// let mut encoder = device.create_command_encoder(&Default::default());
    /// sort.record(&mut encoder);
    /// queue.submit([encoder.finish()]);
    ///
    /// let error = sort.status(queue).unwrap_err();
    /// assert_eq!(error.to_string(), "the count is 5, and the capacity 3: plan for more items");
    /// assert_eq!(error.faults()[0].needed(), Some(5));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidData`](crate::ErrorKind::InvalidData), with its [faults](crate::Error::faults).
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) and [`Device`](crate::ErrorKind::Device) if it could not be read.
    #[cfg(not(target_family = "wasm"))]
    pub fn status(&self, queue: &wgpu::Queue) -> Result<()> {
        pollster::block_on(self.read_status(queue, Wait::OnThisThread))
    }

    /// Reads the status without blocking, as a browser must. The copy is submitted in this call, so later runs
    /// do not change the answer, and the future borrows nothing.
    ///
    /// # Errors
    ///
    /// [`InvalidData`](crate::ErrorKind::InvalidData) if the latest run that was submitted had [faults](crate::Error::faults).
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) and [`Device`](crate::ErrorKind::Device) if it could not be read.
    pub fn status_async(&self, queue: &wgpu::Queue) -> impl Future<Output = Result<()>> + use<> {
        self.read_status(queue, Wait::OnAnother)
    }

    fn read_status(&self, queue: &wgpu::Queue, wait: Wait) -> impl Future<Output = Result<()>> + use<> {
        let (engine, status, queue) = (self.engine.clone(), self.status.clone(), queue.clone());
        let (sender, sent) = (engine.clone(), status.clone());
        let submit = move || {
            let mut transfer = Transfer::new(&sender.context, &queue, &Spares::default(), wait);
            sent.download(&mut transfer);
            transfer.submit()
        };
        let trip = (!status.0.is_empty()).then(|| engine.context.catch(submit));
        async move {
            let Some(trip) = trip else { return Ok(()) };
            trip.await?.land(&engine.context, &Spares::default(), wait, |words| status.check(words)).await
        }
    }

    /// Each dispatch as a sort of its own, with its label, for profiling. Not part of the API.
    #[doc(hidden)]
    pub fn __split(mut self) -> impl Iterator<Item = (String, Self)> {
        let dispatches = std::mem::take(&mut self.dispatches);
        dispatches.into_iter().map(move |dispatch| {
            (dispatch.label.clone(), Self { dispatches: vec![dispatch], ..self.clone() })
        })
    }
}
