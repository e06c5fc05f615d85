//! Declares a kernel's bindings, which makes it a whole WGSL module.

use std::fmt::Write;

use super::link::{Call, Kernel, Uniform};
use crate::api::operands::Role;

const READ_WORDS: &str = "
fn read_NAME(i: u32) -> u32 { return LOAD(WORD); }";
/// STRIDE is the bytes between items. Narrow items can only be read, and come at the top of a word.
/// It has no branch, since a slow compiler would take a tenth longer over a second load at each call.
const READ_ANY: &str = "
fn read_NAME(i: u32) -> u32 {
    let byte = params.NAME_start + i * STRIDE;
    let below = select(0u, byte % 4u * 8u, STRIDE < 4u);
    return (LOAD(BUFFER[byte / 4u]) >> below) << ((32u - STRIDE % 4u * 8u) % 32u);
}";
const WRITE: &str = "
fn write_NAME(i: u32, word: u32) { WORD = word; }
";
const ATOMIC_WRITES: &str = "
fn write_NAME(i: u32, word: u32) { atomicStore(&WORD, word); }
fn replace_NAME(i: u32, mask: u32, bits: u32) { atomicAnd(&WORD, ~mask); atomicOr(&WORD, bits); }
fn add_NAME(i: u32, more: u32) -> u32 { return atomicAdd(&WORD, more); }
fn raise_NAME(i: u32, least: u32) { atomicMax(&WORD, least); }
";
/// An array of pairs starts its binding, unless it shares that.
const PAIRS: &str = "
fn read_NAME(i: u32) -> vec2u { return BUFFER[i]; }
fn write_NAME(i: u32, pair: vec2u) { BUFFER[i] = pair; }
";
const PAIRS_AS_WORDS: &str = "
fn read_NAME(i: u32) -> vec2u { return vec2(BUFFER[FIRST], BUFFER[FIRST + 1u]); }
fn write_NAME(i: u32, pair: vec2u) { BUFFER[FIRST] = pair.x; BUFFER[FIRST + 1u] = pair.y; }
";

/// A kernel with its arrays in bindings: all that decides a pipeline.
///
/// Its bindings are `params`, then the variables of the user's WGSL, the uniforms and the storage buffers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub kernel: Kernel,
    /// The storage buffer of each array.
    buffers: Vec<usize>,
    /// Those that are bound for reading alone.
    read_only: Vec<usize>,
    /// Each array's stride, in a kernel that is built for speed.
    strides: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Uniform { has_dynamic_offset: bool },
    Storage { read_only: bool },
}

impl Program {
    pub fn new(call: &Call, buffers: Vec<usize>, read_only: Vec<usize>) -> Self {
        let stride = |stride| call.kernel.has("SPECIALIZE").then_some(stride);
        let strides = call.arrays.iter().map(|array| stride(array.stride)).collect();
        Self { kernel: call.kernel.clone(), buffers, read_only, strides }
    }

    pub fn bindings(&self) -> impl Iterator<Item = Binding> {
        let plain = Binding::Uniform { has_dynamic_offset: false };
        let users =
            move |&role| if role == Role::Uniform { plain } else { Binding::Storage { read_only: true } };
        let uniform = |&Uniform { has_dynamic_offset, .. }| Binding::Uniform { has_dynamic_offset };
        let storage = |nth| Binding::Storage { read_only: self.read_only.contains(&nth) };
        [plain]
            .into_iter()
            .chain(self.kernel.users_variables.iter().map(users))
            .chain(self.kernel.uniforms.iter().map(uniform))
            .chain((0..self.storage_buffers()).map(storage))
    }

    fn storage_buffers(&self) -> usize {
        self.buffers.iter().max().map_or(0, |last| last + 1)
    }

    /// An array that shares its buffer with an atomic one is atomic too.
    fn is_atomic(&self, buffer: usize) -> bool {
        let mut arrays = self.kernel.arrays.iter().zip(&self.buffers);
        arrays.any(|(name, &own)| own == buffer && self.kernel.atomic_arrays.contains(name))
    }

    fn has_only_pairs(&self, buffer: usize) -> bool {
        let mut arrays = self.kernel.arrays.iter().zip(&self.buffers);
        arrays.all(|(name, &own)| own != buffer || self.kernel.pair_arrays.contains(name))
    }

    /// The functions that read and write one array.
    fn accessors(&self, name: &str, buffer: usize, stride: Option<u32>) -> String {
        let only_reads = self.kernel.only_reads(name);
        if self.kernel.pair_arrays.contains(&name) {
            let both = if self.has_only_pairs(buffer) { PAIRS } else { PAIRS_AS_WORDS };
            let wanted = both.split_inclusive('\n').take(if only_reads { 2 } else { 3 });
            return wanted.collect::<String>().replace("FIRST", "params.NAME_start / 4u + 2u * i");
        }
        let (load, writes) = match self.is_atomic(buffer) {
            true => ("atomicLoad(&", ATOMIC_WRITES),
            false => ("(", if only_reads { "\n" } else { WRITE }),
        };
        let read = if stride >= Some(4) { READ_WORDS } else { READ_ANY };
        (read.replace("LOAD(", load) + writes)
            .replace("WORD", "BUFFER[params.NAME_start / 4u + i * (STRIDE / 4u)]")
            .replace("STRIDE", &stride.map_or("params.NAME_stride".into(), |stride| format!("{stride}u")))
    }

    /// The whole WGSL module. `params` starts with the step's `Memory::Word`, and ends with each array's
    /// first byte in its buffer and its stride.
    pub fn source(&self, browser: bool) -> String {
        let kernel = &self.kernel;
        let mut source = kernel.directives(browser);
        let starts: String =
            kernel.arrays.iter().map(|name| format!("{name}_start: u32, {name}_stride: u32, ")).collect();
        _ = writeln!(source, "struct Params {{ word: u32, {}{starts}}}", kernel.param_members());

        let uniform =
            |Uniform { name, wgsl_type, .. }: &Uniform| Some(format!("var<uniform> {name}: {wgsl_type}"));
        let storage = |nth| {
            let word = match self.is_atomic(nth) {
                true => "atomic<u32>",
                false if self.has_only_pairs(nth) => "vec2u",
                false => "u32",
            };
            let access = if self.read_only.contains(&nth) { "read" } else { "read_write" };
            Some(format!("var<storage, {access}> buffer{nth}: array<{word}>"))
        };
        let variables = [Some("var<uniform> params: Params".into())]
            .into_iter()
            .chain(kernel.users_variables.iter().map(|_| None))
            .chain(kernel.uniforms.iter().map(uniform))
            .chain((0..self.storage_buffers()).map(storage));
        for (binding, variable) in variables.enumerate() {
            source.extend(variable.map(|variable| format!("@group(0) @binding({binding}) {variable};\n")));
        }
        for ((name, &buffer), stride) in kernel.arrays.iter().zip(&self.buffers).zip(&self.strides) {
            source += &self
                .accessors(name, buffer, *stride)
                .replace("BUFFER", &format!("buffer{buffer}"))
                .replace("NAME", name);
        }
        source + &kernel.compose()
    }
}
