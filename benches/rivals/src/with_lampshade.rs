//! lampshade, on wgpu 30.

use crate::measure::{Library, Output, Payload, Sort, micros_between};
use anyhow::Result;
use lampshade::{KeyValueSoaSorter, KeyValueSorter, Sorter};
use wgpu::{Buffer, BufferUsages, CommandEncoder};
use wgpu30 as wgpu;

pub struct Lampshade {
    device: wgpu::Device,
    queue: wgpu::Queue,
    timestamps: wgpu::QuerySet,
}

/// Pairs have two sorters, and which is faster depends on the device.
#[derive(Clone, Copy)]
enum Layout {
    Keys,
    InterleavedPairs,
    SeparatePairs,
}

type Record = Box<dyn FnMut(&mut CommandEncoder) -> Result<(), lampshade::Error>>;

struct LampshadeSort<'a> {
    gpu: &'a Lampshade,
    layout: Layout,
    record: Record,
    /// A pristine copy of each of `inputs`.
    unsorted: Vec<Buffer>,
    inputs: Vec<Buffer>,
    outputs: Vec<Buffer>,
    resolved: Buffer,
}

impl Lampshade {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let subgroups = adapter.features() & wgpu::Features::SUBGROUP;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::TIMESTAMP_QUERY | subgroups,
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let timestamps = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        Ok(Self { device, queue, timestamps })
    }

    fn prepare(&self, layout: Layout, count: u32) -> Option<LampshadeSort<'_>> {
        let Self { device, queue, .. } = self;
        let item_bytes = match layout {
            Layout::Keys | Layout::SeparatePairs => 4,
            Layout::InterleavedPairs => 8,
        };
        let bytes = u64::from(count) * item_bytes;
        if bytes > device.limits().max_storage_buffer_binding_size {
            return None;
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let (first, second) = (self.buffer(bytes, usage), self.buffer(bytes, usage));
        let (inputs, outputs) = match layout {
            Layout::Keys | Layout::InterleavedPairs => (vec![first.clone()], vec![second.clone()]),
            Layout::SeparatePairs => {
                let in_place = vec![first.clone(), second.clone()];
                (in_place.clone(), in_place)
            }
        };
        let mut record: Record = match layout {
            Layout::Keys => {
                let mut sorter = Sorter::new_for_adapter(device, queue, &device.adapter_info());
                Box::new(move |encoder| sorter.record_sort(encoder, &first, &second, count))
            }
            Layout::InterleavedPairs => {
                let mut sorter = KeyValueSorter::new_for_adapter(device, queue, &device.adapter_info());
                Box::new(move |encoder| sorter.record_sort(encoder, &first, &second, count))
            }
            Layout::SeparatePairs => {
                let mut sorter = KeyValueSoaSorter::new(device, queue);
                Box::new(move |encoder| sorter.record_sort(encoder, &first, &second, count))
            }
        };
        // lampshade refuses a length only when it is asked to record.
        let mut encoder = self.encoder();
        record(&mut encoder).ok()?;
        queue.submit([encoder.finish()]);
        Some(LampshadeSort {
            gpu: self,
            layout,
            record,
            unsorted: inputs.iter().map(|_| self.buffer(bytes, usage)).collect(),
            inputs,
            outputs,
            resolved: self.buffer(16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
        })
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

    /// The library records its own passes, so an empty one carries the timestamp.
    fn timestamp(&self, encoder: &mut CommandEncoder, index: u32) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.timestamps,
                beginning_of_pass_write_index: Some(index),
                end_of_pass_write_index: None,
            }),
        });
    }

    fn download(&self, source: &Buffer) -> Result<Vec<u32>> {
        let staging = self.buffer(source.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, source.size());
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::cast_slice(&staging.get_mapped_range(..)?).to_vec())
    }
}

impl Library for Lampshade {
    fn sorts(&self, count: u32, payload: Payload) -> Vec<Box<dyn Sort + '_>> {
        let layouts: &[Layout] = match payload {
            Payload::None => &[Layout::Keys],
            Payload::Values => &[Layout::InterleavedPairs, Layout::SeparatePairs],
        };
        let sorts = layouts.iter().filter_map(|&layout| self.prepare(layout, count));
        sorts.map(|sort| Box::new(sort) as _).collect()
    }
}

impl Sort for LampshadeSort<'_> {
    fn load(&mut self, keys: &[u32]) {
        let positions = 0..keys.len() as u32;
        let contents: Vec<Vec<u32>> = match self.layout {
            Layout::Keys => vec![keys.to_vec()],
            Layout::InterleavedPairs => vec![positions.flat_map(|i| [keys[i as usize], i]).collect()],
            Layout::SeparatePairs => vec![keys.to_vec(), positions.collect()],
        };
        for (buffer, words) in self.unsorted.iter().zip(&contents) {
            self.gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(words));
        }
    }

    fn submit(&mut self) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        for (unsorted, input) in self.unsorted.iter().zip(&self.inputs) {
            encoder.copy_buffer_to_buffer(unsorted, 0, input, 0, unsorted.size());
        }
        self.gpu.timestamp(&mut encoder, 0);
        (self.record)(&mut encoder)?;
        self.gpu.timestamp(&mut encoder, 1);
        encoder.resolve_query_set(&self.gpu.timestamps, 0..2, &self.resolved, 0);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait_micros(&self) -> Result<f64> {
        let timestamps = self.gpu.download(&self.resolved)?;
        Ok(micros_between(&timestamps, self.gpu.queue.get_timestamp_period()))
    }

    fn output(&self) -> Result<Output> {
        let first = self.gpu.download(&self.outputs[0])?;
        let (keys, values) = match self.layout {
            Layout::Keys => (first, None),
            Layout::InterleavedPairs => {
                let (keys, values) = first.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
                (keys, Some(values))
            }
            Layout::SeparatePairs => (first, Some(self.gpu.download(&self.outputs[1])?)),
        };
        Ok(Output { keys, values })
    }
}
