//! The kernels before and after a sort.
//!
//! burn's tensors lie anywhere in its pool, and a sort that was bound to them would have to be bound again for each call.
//! So sorts stay bound to a workspace, and these kernels move the keys in and the indices out.

use wgsort::wgpu30::wgpu::{self, BindingResource};

use crate::job::Job;

/// As in the shader.
const THREADS: usize = 256;
/// Within every device's limit on a side of a dispatch.
const GRID_WIDTH: usize = 1 << 15;

pub(crate) struct Movers {
    pub keys_to_rows: Mover,
    pub indices_from_rows: Mover,
    layout: wgpu::Buffer,
}

pub(crate) struct Mover {
    device: wgpu::Device,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::Buffer,
}

impl Movers {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("movers.wgsl"));
        let layout = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("wgsort-burn layout"),
            size: 32,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let [keys_to_rows, indices_from_rows] = ["keys_to_rows", "indices_from_rows"].map(|name| {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: None,
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            });
            Mover { device: device.clone(), pipeline, layout: layout.clone() }
        });
        Self { keys_to_rows, indices_from_rows, layout }
    }

    /// Sets the job for whatever is submitted next.
    pub fn describe(&self, queue: &wgpu::Queue, job: &Job) {
        let Job { lines, length, stride, item_size, class, .. } = *job;
        let [kept, index_pitch] = [length, class.pitch].map(|items| class.order.kept_of(items));
        let words = [lines, length, stride, item_size, class.pitch, kept, index_pitch].map(|n| n as u32);
        queue.write_buffer(&self.layout, 0, bytemuck::cast_slice(&words));
    }
}

impl Mover {
    pub fn record(
        &self,
        pass: &mut wgpu::ComputePass,
        from: BindingResource,
        to: BindingResource,
        items: usize,
    ) {
        let entries = [(0, self.layout.as_entire_binding()), (1, from), (2, to)];
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
        });
        let workgroups = items.div_ceil(THREADS);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(
            workgroups.min(GRID_WIDTH) as u32,
            workgroups.div_ceil(GRID_WIDTH) as u32,
            1,
        );
    }
}
