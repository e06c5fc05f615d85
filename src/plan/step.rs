//! One dispatch, as plain data.

use std::fmt;

use crate::capabilities::Limits;
use crate::error::{Result, ensure};
use crate::operands::Role;
use crate::shader::Kernel;

/// Memory that a kernel can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Caller(Role),
    /// The nth region of scratch.
    Scratch(usize),
    /// The word that holds the clamped count.
    Count,
    /// The step's own parameters, which start with a fixed count. That saves a cache miss.
    Params,
    /// The nth byte of a CPU count.
    CountByte(u32),
    /// What one kernel decides for later ones: `segments/bins.wgsl` or `sweep/route.wgsl`.
    Decisions,
    /// A sweep's digit counts. They are no scratch, since they must be zero between sorts.
    Totals,
    /// Fills a binding that this dispatch does not use.
    Nowhere,
}

impl Place {
    /// How many `vec4u` hold [`Decisions`](Self::Decisions).
    pub const DECISION_VECTORS: usize = 9;
    /// The bytes of [`Totals`](Self::Totals): a word for each digit in each of eight rows.
    pub const TOTALS_BYTES: u64 = 8 * 256 * 4;
}

/// An array of items in a place: the first at byte `offset`, and each `stride` bytes after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub place: Place,
    pub offset: u32,
    pub stride: u32,
}

impl From<Place> for View {
    fn from(place: Place) -> Self {
        Self { place, offset: 0, stride: 4 }
    }
}

impl From<Place> for Option<View> {
    fn from(place: Place) -> Self {
        Some(place.into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub label: String,
    pub kernel: Kernel,
    pub workgroups: u32,
    /// The fields of the shader's `params`.
    pub params: Vec<(&'static str, u32)>,
    /// What the shader reads as `var<uniform>`. Only these may decide whether it meets a barrier.
    pub uniforms: Vec<(&'static str, Place)>,
    /// Arrays of words, which the shader reaches through `read_NAME` and `write_NAME`.
    pub arrays: Vec<(&'static str, View)>,
}

impl Step {
    pub fn new(label: impl Into<String>, kernel: Kernel, workgroups: u32) -> Self {
        Self { label: label.into(), kernel, workgroups, params: vec![], uniforms: vec![], arrays: vec![] }
    }

    pub fn params(mut self, params: impl IntoIterator<Item = (&'static str, u32)>) -> Self {
        self.params.extend(params);
        self
    }

    pub fn uniform(mut self, name: &'static str, place: Place) -> Self {
        self.uniforms.push((name, place));
        self
    }

    /// Adds the array, if there is a place for it.
    pub fn array(mut self, name: &'static str, view: impl Into<Option<View>>) -> Self {
        self.arrays.extend(view.into().map(|view| (name, view)));
        self
    }

    pub fn dynamic_offsets(&self) -> usize {
        self.uniforms.iter().filter(|(_, place)| matches!(place, Place::CountByte(_))).count()
    }

    fn threads(&self) -> u32 {
        self.kernel.constants.get("THREADS").copied().unwrap_or(1)
    }

    pub fn check(&self, limits: &Limits) -> Result<()> {
        let places: std::collections::HashSet<_> = self.arrays.iter().map(|(_, view)| view.place).collect();
        macro_rules! within {
            ($($limit:ident: $needed:expr,)+) => {$(
                let (needed, allowed, limit) = ($needed as u32, limits.$limit, stringify!($limit));
                ensure!(
                    needed <= allowed,
                    Limit,
                    "this sort needs {limit} to be {needed}, and the device has {allowed}: raise that limit"
                );
            )+};
        }
        within! {
            max_storage_buffers_per_shader_stage: places.len(),
            max_uniform_buffers_per_shader_stage: self.uniforms.len() + 1,
            max_dynamic_uniform_buffers_per_pipeline_layout: self.dynamic_offsets(),
            max_compute_invocations_per_workgroup: self.threads(),
            max_compute_workgroup_size_x: self.threads(),
            max_compute_workgroup_storage_size: self.kernel.workgroup_bytes,
            max_compute_workgroups_per_dimension: self.workgroups.max(1),
        }
        Ok(())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<34} {} workgroups of {} threads", self.label, self.workgroups, self.threads())?;
        if let Some(items) = self.kernel.constants.get("ITEMS") {
            write!(f, " × {items} items")?;
        }
        if self.kernel.has("SUBGROUPS") {
            write!(f, ", with subgroups")?;
        }
        Ok(())
    }
}
