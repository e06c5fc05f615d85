//! wgpu_sort, on wgpu 0.19.

use crate::measure::{Library, Output, Payload, Sort, micros_between};
use anyhow::{Context, Result};
use std::num::NonZeroU32;
use wgpu::{Buffer, BufferUsages, CommandEncoder};
use wgpu_sort::{GPUSorter, HISTO_BLOCK_KVS, SortBuffers};
use wgpu19 as wgpu;

/// What wgpu_sort allocates and binds for each key: four times the key's size.
const BOUND_BYTES_PER_KEY: u64 = 16;

pub struct WgpuSort {
    sorter: GPUSorter,
    timestamps: wgpu::QuerySet,
    queue: wgpu::Queue,
    device: wgpu::Device,
}

struct PairSort<'a> {
    gpu: &'a WgpuSort,
    buffers: SortBuffers,
    unsorted_keys: Buffer,
    unsorted_values: Buffer,
    resolved: Buffer,
}

impl WgpuSort {
    /// Opens the adapter that a newer wgpu chose, as only that one can tell its subgroup size.
    pub fn open(chosen: &wgpu30::AdapterInfo) -> Result<Self> {
        let backends = wgpu::util::parse_backends_from_comma_list(chosen.backend.to_str());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..Default::default() });
        let adapter = (instance.enumerate_adapters(backends).into_iter())
            .find(|adapter| adapter.get_info().name == chosen.name)
            .with_context(|| format!("wgpu 0.19 does not find {}", chosen.name))?;
        let descriptor = wgpu::DeviceDescriptor {
            label: None,
            required_features: wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor, None))?;
        let subgroup_size = if chosen.subgroup_min_size == chosen.subgroup_max_size {
            chosen.subgroup_min_size.max(1)
        } else {
            pollster::block_on(wgpu_sort::utils::guess_workgroup_size(&device, &queue))
                .context("wgpu_sort finds no subgroup size that works")?
        };
        let timestamps = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        Ok(Self { sorter: GPUSorter::new(&device, subgroup_size), timestamps, queue, device })
    }

    /// wgpu_sort checks no limit itself, and would panic past one.
    fn fits(&self, count: u32) -> bool {
        let limits = self.device.limits();
        let blocks = count.div_ceil(HISTO_BLOCK_KVS);
        let key_bytes = u64::from(blocks) * u64::from(HISTO_BLOCK_KVS) * BOUND_BYTES_PER_KEY;
        blocks <= limits.max_compute_workgroups_per_dimension
            && key_bytes <= limits.max_buffer_size.min(limits.max_storage_buffer_binding_size.into())
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    fn download(&self, source: &Buffer, bytes: u64) -> Vec<u32> {
        let staging = self.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, bytes);
        self.queue.submit([encoder.finish()]);
        staging.slice(..).map_async(wgpu::MapMode::Read, |_| {});
        self.device.poll(wgpu::Maintain::Wait);
        bytemuck::cast_slice(&staging.slice(..).get_mapped_range()).to_vec()
    }
}

impl Library for WgpuSort {
    fn sorts(&self, count: u32, payload: Payload) -> Vec<Box<dyn Sort + '_>> {
        let accepted = payload == Payload::Values && self.fits(count);
        let Some(count) = NonZeroU32::new(count).filter(|_| accepted) else {
            return Vec::new();
        };
        let buffers = self.sorter.create_sort_buffers(&self.device, count);
        let bytes = buffers.keys_valid_size();
        let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        vec![Box::new(PairSort {
            gpu: self,
            buffers,
            unsorted_keys: self.buffer(bytes, usage),
            unsorted_values: self.buffer(bytes, usage),
            resolved: self.buffer(16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
        })]
    }
}

impl Sort for PairSort<'_> {
    fn load(&mut self, keys: &[u32]) {
        let positions: Vec<u32> = (0..keys.len() as u32).collect();
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.unsorted_keys, 0, bytemuck::cast_slice(keys));
        queue.write_buffer(&self.unsorted_values, 0, bytemuck::cast_slice(&positions));
    }

    fn submit(&mut self) -> Result<()> {
        let Self { gpu, buffers, .. } = self;
        let bytes = buffers.keys_valid_size();
        let mut encoder = gpu.encoder();
        encoder.copy_buffer_to_buffer(&self.unsorted_keys, 0, buffers.keys(), 0, bytes);
        encoder.copy_buffer_to_buffer(&self.unsorted_values, 0, buffers.values(), 0, bytes);
        encoder.write_timestamp(&gpu.timestamps, 0);
        gpu.sorter.sort(&mut encoder, &gpu.queue, buffers, None);
        encoder.write_timestamp(&gpu.timestamps, 1);
        encoder.resolve_query_set(&gpu.timestamps, 0..2, &self.resolved, 0);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait_micros(&self) -> Result<f64> {
        let timestamps = self.gpu.download(&self.resolved, self.resolved.size());
        Ok(micros_between(&timestamps, self.gpu.queue.get_timestamp_period()))
    }

    fn output(&self) -> Result<Output> {
        let bytes = self.buffers.keys_valid_size();
        Ok(Output {
            keys: self.gpu.download(self.buffers.keys(), bytes),
            values: Some(self.gpu.download(self.buffers.values(), bytes)),
        })
    }
}
