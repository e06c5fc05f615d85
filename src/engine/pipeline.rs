//! Declares a kernel's bindings, compiles it, and keeps the result.

use std::fmt::Write;
use std::sync::PoisonError;

use super::Engine;
use crate::error::Result;
use crate::plan::{Place, Step};
use crate::shader::Kernel;

/// A kernel with its interface: all that decides a pipeline.
///
/// Its bindings are `params`, then the uniforms, then the storage buffers. Every storage buffer is
/// read-write, because a dispatch may not bind one buffer both ways, even in disjoint ranges.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    kernel: Kernel,
    params: Vec<&'static str>,
    /// Each with whether it has a dynamic offset.
    uniforms: Vec<(&'static str, bool)>,
    /// Each with the storage buffer that holds it.
    arrays: Vec<(&'static str, usize)>,
}

#[derive(Clone, Debug)]
pub(super) struct Compiled {
    pub layout: wgpu::BindGroupLayout,
    pub pipeline: wgpu::ComputePipeline,
}

impl Program {
    pub fn new(step: &Step, storage_buffers: impl Iterator<Item = usize>) -> Self {
        let is_dynamic = |place| matches!(place, Place::CountByte(_));
        Self {
            kernel: step.kernel.clone(),
            params: step.params.iter().map(|&(name, _)| name).collect(),
            uniforms: step.uniforms.iter().map(|&(name, place)| (name, is_dynamic(place))).collect(),
            arrays: step.arrays.iter().map(|&(name, _)| name).zip(storage_buffers).collect(),
        }
    }

    fn storage_buffers(&self) -> usize {
        self.arrays.iter().map(|(_, buffer)| buffer + 1).max().unwrap_or(0)
    }

    /// The whole WGSL module. `params` ends with the word at which each array starts in its buffer.
    pub fn source(&self, browser: bool) -> String {
        let mut source = String::new();
        // Browsers demand this line, and naga rejects it.
        if browser && self.kernel.has("SUBGROUPS") {
            source += "enable subgroups;\n";
        }
        let params = self.params.iter().map(|name| format!("{name}: u32, "));
        let starts = self.arrays.iter().map(|(name, _)| format!("{name}_start: u32, "));
        _ = writeln!(source, "struct Params {{ {}}}", params.chain(starts).collect::<String>());

        let variables = ["var<uniform> params: Params".into()]
            .into_iter()
            .chain(self.uniforms.iter().map(|(name, _)| format!("var<uniform> {name}: u32")))
            .chain(
                (0..self.storage_buffers())
                    .map(|nth| format!("var<storage, read_write> buffer{nth}: array<u32>")),
            );
        for (binding, variable) in variables.enumerate() {
            _ = writeln!(source, "@group(0) @binding({binding}) {variable};");
        }
        for (name, buffer) in &self.arrays {
            let word = format!("buffer{buffer}[params.{name}_start + i]");
            _ = writeln!(source, "fn read_{name}(i: u32) -> u32 {{ return {word}; }}");
            _ = writeln!(source, "fn write_{name}(i: u32, word: u32) {{ {word} = word; }}");
        }
        source + &self.kernel.compose()
    }

    fn layout_entries(&self) -> Vec<wgpu::BindGroupLayoutEntry> {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let kinds = [(Uniform, false)]
            .into_iter()
            .chain(self.uniforms.iter().map(|&(_, dynamic)| (Uniform, dynamic)))
            .chain((0..self.storage_buffers()).map(|_| (Storage { read_only: false }, false)));
        let entry = |((ty, has_dynamic_offset), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
            count: None,
        };
        kinds.zip(0..).map(entry).collect()
    }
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
        let entries = &program.layout_entries();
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
