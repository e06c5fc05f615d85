//! Matches what a step offers with what its kernel's files declare.
//!
//! The panics here are mistakes in the library, which `tests/plans/` finds with no GPU.

use std::fmt;
use std::sync::Arc;

use super::arithmetic::Constants;
use super::files::{Reader, gather};
use super::interface::{Argument, File, Offers};
use crate::api::operands::Role;
use crate::array::{Array, Memory};

/// One variant of a shader file: all of its interface that the WGSL depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    pub file: &'static str,
    pub constants: Vec<(&'static str, u32)>,
    pub flags: Vec<(&'static str, bool)>,
    /// `None` reads the parameter of that name.
    pub switches: Vec<(&'static str, Option<bool>)>,
    pub params: Vec<&'static str>,
    /// What the user's WGSL declares, in the order of its bindings.
    pub users_variables: Vec<Role>,
    pub uniforms: Vec<Uniform>,
    pub arrays: Vec<&'static str>,
    pub atomic_arrays: Vec<&'static str>,
    pub pair_arrays: Vec<&'static str>,
    /// What its files list under `#writes`.
    written: Vec<&'static str>,
    pub wgsl: Vec<Arc<str>>,
    /// What its workgroup variables take, as WebGPU adds it up.
    pub workgroup_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Uniform {
    pub name: &'static str,
    pub wgsl_type: &'static str,
    pub has_dynamic_offset: bool,
}

impl Kernel {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(&(flag, true))
    }

    pub fn only_reads(&self, array: &str) -> bool {
        !self.written.contains(&array) && !self.atomic_arrays.contains(&array)
    }

    pub fn users_storage(&self) -> u32 {
        self.users_variables.iter().filter(|&&role| role != Role::Uniform).count() as u32
    }

    pub fn constant(&self, name: &str) -> u32 {
        Constants { given: &self.constants, lines: &[] }.named(name)
    }

    pub fn threads(&self) -> u32 {
        self.constant("THREADS")
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.file.trim_start_matches("kernels/");
        write!(f, "{name} {}x{}", self.threads(), self.constant("ITEMS"))?;
        if self.has("SUBGROUPS") { write!(f, " lanes={}", self.constant("LANES")) } else { Ok(()) }
    }
}

/// A kernel with the values of its parameters, uniforms and arrays, each in the kernel's order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Call {
    pub kernel: Kernel,
    pub params: Vec<u32>,
    pub uniforms: Vec<Memory>,
    pub arrays: Vec<Array>,
}

struct Linker<'a> {
    offers: &'a Offers,
    /// Those of the files that are open so far.
    arguments: Vec<(&'static str, &'a Argument)>,
}

impl Reader for Linker<'_> {
    fn open(&mut self, file: &'static File) -> &'static str {
        let mut offers = self.offers.iter().filter(|(name, _)| *name == file.name);
        match offers.next() {
            Some((_, arguments)) => self.arguments.extend(file.declared.split(' ').zip(arguments)),
            None if file.declared.is_empty() => {}
            None => panic!("{} imports {}, whose interface its step lacks", self.offers[0].0, file.name),
        }
        assert!(offers.next().is_none(), "a step of {} is given {} twice", self.offers[0].0, file.name);
        file.outline
    }

    fn holds(&self, condition: &str) -> bool {
        match self.arguments.iter().find(|(name, _)| *name == condition) {
            Some((_, Argument::Flag(on))) => *on,
            Some((_, Argument::Array(array))) => array.is_some(),
            Some((_, Argument::Uniform(_, memory))) => memory.is_some(),
            _ => panic!(
                "{} tests {condition}, which is no flag, array or uniform of its own or its imports'",
                self.offers[0].0
            ),
        }
    }
}

impl Call {
    /// The first offer is the kernel's own.
    pub fn link(offers: &Offers) -> Self {
        let root = offers[0].0;
        let mut linker = Linker { offers, arguments: Vec::new() };
        let outline = gather(root, &mut linker);

        let mut call = Self { kernel: Kernel { file: root, ..Kernel::default() }, ..Self::default() };
        for (name, argument) in linker.arguments {
            call.add(name, argument);
        }
        let constants = Constants { given: &call.kernel.constants, lines: &outline };
        call.kernel.workgroup_bytes = outline.iter().map(|line| workgroup_bytes(line, &constants)).sum();
        let marked = |mark| {
            outline
                .iter()
                .filter_map(|line| line.strip_prefix(mark))
                .flat_map(|names| names.split(", "))
                .collect()
        };
        (call.kernel.atomic_arrays, call.kernel.pair_arrays) = (marked("#atomic "), marked("#pairs "));
        call.kernel.written = marked("#writes ");
        call
    }

    fn add(&mut self, name: &'static str, argument: &Argument) {
        let kernel = &mut self.kernel;
        match *argument {
            Argument::Const(value) => kernel.constants.push((name, value)),
            Argument::Flag(on) => kernel.flags.push((name, on)),
            Argument::Switch(on) if kernel.has("SPECIALIZE") => kernel.switches.push((name, Some(on))),
            Argument::Switch(on) => {
                kernel.switches.push((name, None));
                self.add(name, &Argument::Param(on.into()));
            }
            Argument::Param(value) => {
                kernel.params.push(name);
                self.params.push(value);
            }
            Argument::Array(Some(array)) => {
                kernel.arrays.push(name);
                self.arrays.push(array);
            }
            Argument::Uniform(wgsl_type, Some(memory)) => {
                // Mesa 22's lavapipe crashes if a branch depends on any but the first word of a fourth uniform.
                let at = match wgsl_type {
                    "u32" => self.uniforms.len(),
                    _ => kernel.uniforms.iter().take_while(|other| other.wgsl_type != "u32").count(),
                };
                let has_dynamic_offset = matches!(memory, Memory::CountByte(_));
                kernel.uniforms.insert(at, Uniform { name, wgsl_type, has_dynamic_offset });
                self.uniforms.insert(at, memory);
            }
            Argument::Wgsl(ref text) => kernel.wgsl.push(text.clone()),
            Argument::Bindings(ref roles) => kernel.users_variables.extend(roles),
            Argument::Array(None) | Argument::Uniform(_, None) => {}
        }
    }
}

/// An array holds words, and any other variable is at most one vector. WebGPU rounds each up to 16 bytes.
fn workgroup_bytes(line: &str, constants: &Constants<'_>) -> u32 {
    let length = match (line.strip_prefix("#shared "), line.strip_prefix("var<workgroup> ")) {
        (Some(array), _) => array.split_once(':'),
        (_, Some(variable)) => variable.split_once(','),
        _ => return 0,
    };
    length.map_or(16, |(_, length)| (4 * constants.value(length)).next_multiple_of(16))
}
