//! Times one compute pass with timestamp queries.

use wasm_bindgen::JsError;
use wgpu::BufferUsages;

use crate::gpu::buffer;
use crate::readback;

pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

impl Timer {
    /// `None` in a browser with no timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let queries =
            wgpu::QuerySetDescriptor { label: Some("sort time"), ty: wgpu::QueryType::Timestamp, count: 2 };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&queries),
            resolved: buffer(device, "sort time", 16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
        })
    }

    pub fn writes(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// The milliseconds of the last pass submitted, unless the GPU left a timestamp unwritten.
    pub fn read(&self, gpu: &wgsort::Gpu) -> impl Future<Output = Result<Option<f64>, JsError>> + use<> {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        gpu.queue().submit([encoder.finish()]);
        let nanoseconds = readback::read::<u64>(gpu, &self.resolved);
        async move {
            Ok(match nanoseconds.await?[..] {
                [start, end] if start != 0 && end >= start => Some((end - start) as f64 / 1e6),
                _ => None,
            })
        }
    }
}
