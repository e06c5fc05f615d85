//! Runs jobs on one wgpu device.

use std::sync::{Mutex, PoisonError};

use burn::tensor::wgpu::WgpuSetup;
use wgsort::Key;
use wgsort::wgpu30::Sorter;
use wgsort::wgpu30::wgpu::{self, BindingResource};

use crate::job::Job;
use crate::movers::Movers;
use crate::workspace::Workspace;

pub(crate) struct Engine {
    device: wgpu::Device,
    queue: wgpu::Queue,
    sorter: Sorter,
    movers: Movers,
    /// Locked until a job is submitted. From then on the queue keeps jobs apart.
    workspace: Mutex<Option<Workspace>>,
}

impl Engine {
    pub fn new(WgpuSetup { device, queue, .. }: WgpuSetup) -> Self {
        let (sorter, movers) = (Sorter::new(&device), Movers::new(&device));
        Self { device, queue, sorter, movers, workspace: Mutex::default() }
    }

    pub fn most_items(&self, key: Key) -> usize {
        self.sorter.max_capacity(key)
    }

    pub fn release_memory(&self) {
        *self.workspace.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// Submits the argsort of `keys` into `indices`, which both lie in row-major order.
    pub fn submit(
        &self,
        job: &Job,
        keys: BindingResource,
        indices: BindingResource,
    ) -> Result<(), wgsort::Error> {
        let mut kept = self.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        // Taken out, so that a job that fails leaves no invalid buffer to the next.
        let mut workspace = kept.take().unwrap_or_else(|| Workspace::new(&self.device));
        let mut sort = workspace.sort_of(job.class, &self.sorter)?;
        sort.set_count(job.length)?;
        if job.class.rows > 1 {
            sort.set_line_count(job.lines)?;
        }

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let descriptor = wgpu::ComputePassDescriptor { label: Some("wgsort-burn"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        let (key_count, index_count) =
            (job.lines * job.length, job.lines * job.class.order.kept_of(job.length));
        self.movers.keys_to_rows.record(&mut pass, keys, workspace.keys.as_entire_binding(), key_count);
        sort.record_in_pass(&mut pass);
        self.movers.indices_from_rows.record(
            &mut pass,
            workspace.indices.as_entire_binding(),
            indices,
            index_count,
        );
        drop(pass);

        self.movers.describe(&self.queue, job);
        self.queue.submit([encoder.finish()]);
        *kept = Some(workspace);
        Ok(())
    }
}
