//! The harness's own small compute shaders.

use wgsort::wgpu::{self, Buffer, ComputePass};

pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
}

impl Kernel {
    /// The shader's bindings are `buffers`, in order.
    pub fn new(device: &wgpu::Device, shader: wgpu::ShaderModuleDescriptor<'_>, buffers: &[&Buffer]) -> Self {
        let label = shader.label;
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(shader),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = buffers
            .iter()
            .zip(0..)
            .map(|(buffer, binding)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries.collect::<Vec<_>>());
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
        Self { pipeline, bind_group }
    }

    pub fn dispatch(&self, pass: &mut ComputePass<'_>, workgroups: u32) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }
}
