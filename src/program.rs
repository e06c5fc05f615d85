//! Declares a kernel's bindings, which makes it a whole WGSL module.

use std::fmt::Write;

use crate::operands::Role;
use crate::plan::{Place, Step, View};
use crate::shader::Kernel;

/// STRIDE is the bytes between items. Narrow items can only be read, and come at the top of a word.
const ACCESSORS: &str = "
fn read_NAME(i: u32) -> u32 {
    if STRIDE >= 4u { return WORD; }
    let byte = params.NAME_start + i * STRIDE;
    return (BUFFER[byte / 4u] >> (byte % 4u * 8u)) << ((32u - STRIDE % 4u * 8u) % 32u);
}
fn write_NAME(i: u32, word: u32) { WORD = word; }
";
const ATOMIC_ACCESSORS: &str = "
fn read_NAME(i: u32) -> u32 { return atomicLoad(&WORD); }
fn write_NAME(i: u32, word: u32) { atomicStore(&WORD, word); }
fn replace_NAME(i: u32, mask: u32, bits: u32) { atomicAnd(&WORD, ~mask); atomicOr(&WORD, bits); }
fn add_NAME(i: u32, more: u32) -> u32 { return atomicAdd(&WORD, more); }
";

/// A kernel with its interface: all that decides a pipeline.
///
/// Its bindings are `params`, then the uniforms, then the storage buffers. Every storage buffer is
/// read-write, because a dispatch may not bind one buffer both ways, even in disjoint ranges.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub kernel: Kernel,
    params: Vec<&'static str>,
    pub uniforms: Vec<(&'static str, Place)>,
    arrays: Vec<Array>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Array {
    name: &'static str,
    buffer: usize,
    /// A constant, in a kernel that is built for speed.
    stride: Option<u32>,
}

impl Program {
    pub fn new(step: &Step, storage_buffers: impl Iterator<Item = usize>) -> Self {
        let specialize = step.kernel.has("SPECIALIZE");
        let array = |(&(name, view), buffer): (&(_, View), _)| Array {
            name,
            buffer,
            stride: specialize.then_some(view.stride),
        };
        // These two are bound alike, and so share a pipeline.
        let uniform =
            |&(name, place): &(_, Place)| (name, if place == Place::Params { Place::Count } else { place });
        Self {
            kernel: step.kernel.clone(),
            params: step.params.iter().map(|&(name, _)| name).collect(),
            uniforms: step.uniforms.iter().map(uniform).collect(),
            arrays: step.arrays.iter().zip(storage_buffers).map(array).collect(),
        }
    }

    pub fn storage_buffers(&self) -> usize {
        self.arrays.iter().map(|array| array.buffer + 1).max().unwrap_or(0)
    }

    /// A kernel asks for atomic access to an array with the flag `ATOMIC_NAME`.
    fn is_atomic(&self, buffer: usize) -> bool {
        let asked = |name: &str| self.kernel.has(&format!("ATOMIC_{}", name.to_uppercase()));
        self.arrays.iter().any(|array| array.buffer == buffer && asked(array.name))
    }

    /// The whole WGSL module. `params` ends with each array's first byte in its buffer, and its stride.
    pub fn source(&self, browser: bool) -> String {
        let mut source = self.kernel.directives(browser).to_owned();
        let params = self.params.iter().map(|name| format!("{name}: u32, "));
        let starts =
            self.arrays.iter().map(|Array { name, .. }| format!("{name}_start: u32, {name}_stride: u32, "));
        _ = writeln!(source, "struct Params {{ {}}}", params.chain(starts).collect::<String>());

        let uniform = |&(name, place): &(&str, Place)| match place {
            Place::Decisions => format!("var<uniform> {name}: array<vec4u, {}>", Place::DECISION_VECTORS),
            // The user's code declares its own.
            Place::Caller(Role::Uniform) => String::new(),
            _ => format!("var<uniform> {name}: u32"),
        };
        let storage = |nth| {
            let word = if self.is_atomic(nth) { "atomic<u32>" } else { "u32" };
            format!("var<storage, read_write> buffer{nth}: array<{word}>")
        };
        let variables = ["var<uniform> params: Params".into()]
            .into_iter()
            .chain(self.uniforms.iter().map(uniform))
            .chain((0..self.storage_buffers()).map(storage));
        for (binding, variable) in variables.enumerate().filter(|(_, variable)| !variable.is_empty()) {
            _ = writeln!(source, "@group(0) @binding({binding}) {variable};");
        }
        for &Array { name, buffer, stride } in &self.arrays {
            source += &if self.is_atomic(buffer) { ATOMIC_ACCESSORS } else { ACCESSORS }
                .replace("WORD", "BUFFER[params.NAME_start / 4u + i * (STRIDE / 4u)]")
                .replace("STRIDE", &stride.map_or("params.NAME_stride".into(), |stride| format!("{stride}u")))
                .replace("BUFFER", &format!("buffer{buffer}"))
                .replace("NAME", name);
        }
        source + &self.kernel.compose()
    }
}
