//! Compiles a program, and keeps the result.

use std::sync::PoisonError;

use super::{Engine, wgpu};
use crate::error::Result;
use crate::plan::Place;
use crate::program::Program;

#[derive(Clone, Debug)]
pub(super) struct Compiled {
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
}

impl Engine {
    pub(super) fn pipeline(&self, program: Program) -> Result<Compiled> {
        // The lock is not held while compiling, so that other threads' sorts carry on.
        let pipelines = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(compiled) = pipelines().get(&program) {
            return Ok(compiled.clone());
        }
        let compiled = self.catch_now(|| Ok(self.compile(&program)))?;
        Ok(pipelines().entry(program).or_insert(compiled).clone())
    }

    fn compile(&self, program: &Program) -> Compiled {
        let device = &self.device;
        let label = format!("wgsort {}", program.kernel.file);
        let label = Some(label.as_str());
        let source = wgpu::ShaderSource::Wgsl(program.source(self.capabilities.browser).into());
        let entries = &layout_entries(program);
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                // Kernels write workgroup memory before they read it, and Metal clears it serially.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Compiled { layout, pipeline }
    }
}

fn layout_entries(program: &Program) -> Vec<wgpu::BindGroupLayoutEntry> {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let kinds = [(Uniform, false)]
        .into_iter()
        .chain(program.uniforms.iter().map(|(_, place)| (Uniform, matches!(place, Place::CountByte(_)))))
        .chain((0..program.storage_buffers()).map(|_| (Storage { read_only: false }, false)));
    let entry = |((ty, has_dynamic_offset), binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
        count: None,
    };
    kinds.zip(0..).map(entry).collect()
}
