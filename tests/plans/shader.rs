//! Valid WGSL, and what naga makes of it for each backend.

use std::path::PathBuf;

use naga::back::{hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Block, Handle, Module, ResourceBinding, Statement, Type, TypeInner};

/// Where a kernel in MSL gets the sizes of its buffers. Each of those has the slot of its binding's number.
pub const SIZES_SLOT: u8 = 30;

pub struct Shader {
    module: Module,
    info: ModuleInfo,
}

/// Writes a file to `WGSORT_SHADER_DIR`, if that is set.
pub fn leave(name: &str, text: &str) {
    if let Some(folder) = std::env::var_os("WGSORT_SHADER_DIR") {
        std::fs::write(PathBuf::from(folder).join(name), text).unwrap();
    }
}

impl Shader {
    pub fn new(source: &str) -> Self {
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP)
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        Self { module, info }
    }

    pub fn spirv(&self) -> Vec<u32> {
        let options = spv::Options { lang_version: (1, 3), ..Default::default() };
        spv::write_vec(&self.module, &self.info, &options, None).unwrap()
    }

    pub fn hlsl(&self, has_subgroups: bool) -> String {
        let shader_model = if has_subgroups { hlsl::ShaderModel::V6_0 } else { hlsl::ShaderModel::V5_1 };
        let (options, mut hlsl) = (hlsl::Options { shader_model, ..Default::default() }, String::new());
        let written =
            hlsl::Writer::new(&mut hlsl, &options, &Default::default()).write(&self.module, &self.info, None);
        assert!(written.unwrap().entry_point_names.iter().all(Result::is_ok));
        hlsl
    }

    /// With the bounds checks that wgpu asks for.
    pub fn msl(&self, zero_initialize_workgroup_memory: bool) -> String {
        let restrict = BoundsCheckPolicy::Restrict;
        let slot = |at: ResourceBinding| {
            (at, msl::BindTarget { buffer: Some(at.binding as u8), mutable: true, ..Default::default() })
        };
        let resources = msl::EntryPointResources {
            resources: self
                .module
                .global_variables
                .iter()
                .filter_map(|(_, it)| it.binding)
                .map(slot)
                .collect(),
            sizes_buffer: Some(SIZES_SLOT),
            ..Default::default()
        };
        let options = msl::Options {
            per_entry_point_map: [("main".into(), resources)].into(),
            lang_version: (2, 1),
            bounds_check_policies: BoundsCheckPolicies {
                index: restrict,
                buffer: restrict,
                ..Default::default()
            },
            zero_initialize_workgroup_memory,
            ..Default::default()
        };
        let (msl, written) =
            msl::write_string(&self.module, &self.info, &options, &Default::default()).unwrap();
        assert!(written.entry_point_names.iter().all(Result::is_ok));
        msl
    }

    pub fn threads(&self) -> u32 {
        let [threads, 1, 1] = self.module.entry_points[0].workgroup_size else {
            panic!("several dimensions")
        };
        threads
    }

    /// The numbers of those whose length is known only when they are bound, in the order of their declarations.
    pub fn sized_bindings(&self) -> impl Iterator<Item = u32> {
        let (types, variables) = (&self.module.types, self.module.global_variables.iter());
        let sized = variables.filter(|(_, variable)| types[variable.ty].inner.is_dynamically_sized(types));
        sized.filter_map(|(_, variable)| Some(variable.binding?.binding))
    }

    fn workgroup_types(&self) -> impl Iterator<Item = Handle<Type>> {
        let variables = self.module.global_variables.iter().map(|(_, variable)| variable);
        variables.filter(|variable| variable.space == AddressSpace::WorkGroup).map(|variable| variable.ty)
    }

    /// As WebGPU adds it up.
    pub fn workgroup_bytes(&self) -> u32 {
        let size = |ty| self.module.types[ty].inner.size(self.module.to_ctx()).next_multiple_of(16);
        self.workgroup_types().map(size).sum()
    }

    fn is_atomic(&self, ty: Handle<Type>) -> bool {
        match &self.module.types[ty].inner {
            TypeInner::Array { base, .. } => self.is_atomic(*base),
            TypeInner::Struct { members, .. } => members.iter().all(|member| self.is_atomic(member.ty)),
            other => matches!(other, TypeInner::Atomic(_)),
        }
    }

    pub fn has_only_atomics_in_workgroup_memory(&self) -> bool {
        self.workgroup_types().all(|ty| self.is_atomic(ty))
    }

    pub fn has_only_atomics_in_workgroup_arrays(&self) -> bool {
        let is_array = |ty: &Handle<Type>| matches!(self.module.types[*ty].inner, TypeInner::Array { .. });
        self.workgroup_types().filter(is_array).all(|ty| self.is_atomic(ty))
    }

    pub fn loads_an_atomic_uniformly(&self) -> bool {
        let mut functions =
            self.module.functions.iter().map(|(handle, function)| (function, &self.info[handle]));
        let entry = (&self.module.entry_points[0].function, self.info.get_entry_point(0));
        let does =
            |(function, info): (&naga::Function, _)| self.has_atomic_uniform_load(&function.body, info);
        does(entry) || functions.any(does)
    }

    fn has_atomic_uniform_load(&self, block: &Block, info: &FunctionInfo) -> bool {
        let within = |block| self.has_atomic_uniform_load(block, info);
        block.iter().any(|statement| match statement {
            Statement::WorkGroupUniformLoad { pointer, .. } => {
                info[*pointer].ty.inner_with(&self.module.types).is_atomic_pointer(&self.module.types)
            }
            Statement::Block(block) => within(block),
            Statement::If { accept, reject, .. } => within(accept) || within(reject),
            Statement::Loop { body, continuing, .. } => within(body) || within(continuing),
            Statement::Switch { cases, .. } => cases.iter().any(|case| within(&case.body)),
            _ => false,
        })
    }
}
