//! The user's own order, in WGSL.

#[cfg(any(not(target_family = "wasm"), feature = "wasm-wgsl"))]
mod chains;
#[cfg_attr(all(target_family = "wasm", not(feature = "wasm-wgsl")), path = "no_compiler.rs")]
pub(crate) mod compiler;
pub(crate) mod depth;

use std::sync::Arc;

use crate::api::operands::Role;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Custom {
    /// Defines `user_wgsort_key` or `user_wgsort_less`, which take records as arrays of words.
    pub source: Arc<str>,
    /// The WGSL type that a key function returns. A comparison has none.
    pub key: Option<String>,
    /// The bytes that the WGSL reads, and their spacing in a WGSL array.
    pub record_size: usize,
    pub record_stride: usize,
    /// Its uniform and its storage buffers in the order of their bindings, from 1 up, each with the least bytes that it takes.
    pub variables: Vec<(Role, u64)>,
    /// Whether it also defines `user_wgsort_keep`.
    pub can_cull: bool,
    pub types: OptionalTypes,
}

/// The types of WGSL that take a feature of the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct OptionalTypes {
    pub f16: bool,
    pub int64: bool,
}

impl OptionalTypes {
    /// The feature of one that is not on offer.
    pub fn lacking_in(self, offered: Self) -> Option<&'static str> {
        let features =
            [(self.f16 && !offered.f16, "SHADER_F16"), (self.int64 && !offered.int64, "SHADER_INT64")];
        features.into_iter().find_map(|(is_lacking, name)| is_lacking.then_some(name))
    }
}

/// What is wrong with the user's WGSL.
pub(crate) type Complaint = String;

impl Custom {
    pub fn is_comparison(&self) -> bool {
        self.key.is_none()
    }

    pub fn uniform_size(&self) -> Option<u64> {
        self.variables.iter().find_map(|&(role, bytes)| (role == Role::Uniform).then_some(bytes))
    }

    pub fn key_function(wgsl: &str) -> Result<Self, Complaint> {
        Self::adapt(wgsl, "key", "fn key(record: YourRecord) -> f32, i32, u32, i64, u64 or vec2u")
    }

    pub fn comparison(wgsl: &str) -> Result<Self, Complaint> {
        Self::adapt(wgsl, "less", "fn less(a: YourRecord, b: YourRecord) -> bool")
    }

    fn adapt(wgsl: &str, name: &str, signature: &str) -> Result<Self, Complaint> {
        depth::on_deep_stack(|| compiler::adapt(wgsl, name, signature)).map_err(|error| error.to_string())?
    }
}
