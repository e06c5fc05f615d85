//! Compiles a program, and keeps the result.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::context::Context;
use super::threads::side_by_side;
use super::wgpu;
use crate::api::custom::depth::on_deep_stack;
use crate::api::error::{Error, Result};
use crate::kernels::{Binding, Program};

#[derive(Clone, Debug)]
pub(super) struct Compiled {
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
}

#[derive(Debug, Default)]
pub(super) struct Pipelines(Mutex<HashMap<Program, Compiled>>);

impl Pipelines {
    pub fn has(&self, program: &Program) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).contains_key(program)
    }

    /// Compiles those that are new. Each takes the driver long, so they do it side by side if they can.
    pub fn get(&self, context: &Context, programs: &[&Program]) -> Result<Vec<Compiled>> {
        // The lock is not held while compiling, so that other threads' sorts carry on.
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let new: HashSet<_> =
            programs.iter().copied().filter(|program| !known().contains_key(program)).collect();
        let compile = |program: &Program| -> Result<()> {
            let work = || context.catch_now(|| Ok(compile(context, program)));
            let has_users_wgsl = !program.kernel.wgsl.is_empty();
            let compiled = if has_users_wgsl { on_deep_stack(work).map_err(Error::device)? } else { work() }?;
            known().insert(program.clone(), compiled);
            Ok(())
        };
        // OpenGL's context serves one thread at a time.
        let is_gl = new.len() > 1 && context.device.adapter_info().backend == wgpu::Backend::Gl;
        side_by_side(Vec::from_iter(new), if is_gl { 1 } else { usize::MAX }, compile)?;
        Ok(programs.iter().map(|&program| known()[program].clone()).collect())
    }
}

fn compile(Context { device, capabilities, cache }: &Context, program: &Program) -> Compiled {
    let label = format!("wgsort {}", program.kernel.file);
    let label = Some(label.as_str());
    let source = wgpu::ShaderSource::Wgsl(program.source(capabilities.is_browser()).into());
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
        cache: cache.as_ref(),
    });
    Compiled { layout, pipeline }
}

fn layout_entries(program: &Program) -> Vec<wgpu::BindGroupLayoutEntry> {
    let kinds = program.bindings().map(|binding| match binding {
        Binding::Uniform { has_dynamic_offset } => (wgpu::BufferBindingType::Uniform, has_dynamic_offset),
        Binding::Storage { read_only } => (wgpu::BufferBindingType::Storage { read_only }, false),
    });
    let entry = |((ty, has_dynamic_offset), binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
        count: None,
    };
    kinds.zip(0..).map(entry).collect()
}
