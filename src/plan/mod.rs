//! From the description of a sort to its dispatches, as plain data. Nothing here touches a GPU.

mod radix;
mod route;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::error::{Result, ensure};
use crate::key::Encoding;
use crate::operands::Role;
use crate::shader::Kernel;
use crate::sort::Count;
use crate::tuning::{Shape, Tuning};
use crate::{FloatOrder, Sort};

/// Memory that a kernel can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Caller(Role),
    /// The nth region of scratch.
    Scratch(usize),
    /// The word that holds the clamped count.
    Count,
    /// The nth byte of a CPU count.
    CountByte(u32),
    /// Fills a binding that this dispatch does not use.
    Nowhere,
}

/// One dispatch.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub label: String,
    pub kernel: Kernel,
    pub workgroups: u32,
    /// The fields of the shader's `params`.
    pub params: Vec<(&'static str, u32)>,
    /// Words for the shader to read as `var<uniform>`.
    pub uniforms: Vec<(&'static str, Place)>,
    /// Arrays of words, which the shader reaches through `read_NAME` and `write_NAME`.
    pub arrays: Vec<(&'static str, Place)>,
}

/// All the dispatches of a sort, and the scratch that they use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    pub steps: Vec<Step>,
    /// The bytes in each region.
    pub scratch: Vec<u64>,
}

impl Schedule {
    pub fn new(sort: &Sort, tuning: &Tuning) -> Result<Self> {
        sort.check()?;
        let (max_bytes, limit) = tuning.device.max_binding();
        let max_len = max_bytes / sort.key.size() as u64;
        ensure!(
            sort.capacity as u64 <= max_len,
            Limit,
            "{} keys are more than the {max_len} that one binding holds on this device ({limit} allows \
             {max_bytes} bytes): sort fewer, or raise the limit with wgsort::accelerate",
            sort.capacity
        );
        let mut planner = Planner { sort, tuning, len: sort.capacity as u32, schedule: Self::default() };
        if planner.len > 0 {
            planner.set_count();
            planner.radix_sort()?;
        }
        planner.schedule.check_limits(tuning)?;
        Ok(planner.schedule)
    }

    fn check_limits(&self, tuning: &Tuning) -> Result<()> {
        let limits = &tuning.device.limits;
        for step in &self.steps {
            let threads = step.kernel.constants.get("THREADS").copied().unwrap_or(1);
            let (arrays, uniforms) = (step.arrays.len() as u32, step.uniforms.len() as u32);
            let dynamic = step.uniforms.iter().filter(|(_, place)| matches!(place, Place::CountByte(_)));
            macro_rules! within {
                ($($limit:ident: $needed:expr,)+) => {$(
                    let (needed, allowed, limit) = ($needed, limits.$limit, stringify!($limit));
                    ensure!(
                        needed <= allowed,
                        Limit,
                        "this sort needs {limit} to be {needed}, and the device has {allowed}: raise that limit"
                    );
                )+};
            }
            within! {
                max_storage_buffers_per_shader_stage: arrays,
                max_uniform_buffers_per_shader_stage: uniforms + 1,
                max_dynamic_uniform_buffers_per_pipeline_layout: dynamic.count() as u32,
                max_compute_invocations_per_workgroup: threads,
                max_compute_workgroup_size_x: threads,
                max_compute_workgroups_per_dimension: step.workgroups.max(1),
            }
        }
        Ok(())
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (step, number) in self.steps.iter().zip(1..) {
            let constants = &step.kernel.constants;
            let threads = constants.get("THREADS").unwrap_or(&1);
            write!(
                f,
                "\n{number:3}. {:<32} {} workgroups of {threads} threads",
                step.label, step.workgroups
            )?;
            if let Some(items) = constants.get("ITEMS") {
                write!(f, " × {items} items")?;
            }
            if step.kernel.has("SUBGROUPS") {
                write!(f, ", with subgroups")?;
            }
        }
        Ok(())
    }
}

/// A schedule in the making.
struct Planner<'a> {
    sort: &'a Sort,
    tuning: &'a Tuning,
    len: u32,
    schedule: Schedule,
}

impl Planner<'_> {
    fn scratch(&mut self, words: u32) -> Place {
        self.schedule.scratch.push(u64::from(words) * 4);
        Place::Scratch(self.schedule.scratch.len() - 1)
    }

    /// How many workgroups to start for this many pieces of work. Kernels loop over the rest.
    fn grid(&self, pieces: u32) -> u32 {
        pieces.min(self.tuning.max_workgroups(self.sort.count != Count::Fixed))
    }

    /// Adds a dispatch that reads the count.
    fn push(
        &mut self,
        label: String,
        kernel: Kernel,
        workgroups: u32,
        params: &[(&'static str, u32)],
        arrays: &[(&'static str, Place)],
    ) {
        let mut kernel = kernel;
        for x in ["X_MATCH", "X_REREAD", "X_TRUST", "X_LATE"] {
            if kernel.file == "radix/scatter" { kernel = kernel.constant(x, self.tuning.overrides.get(x).copied().unwrap_or(0)); } else { kernel = kernel.constant(x, 0); }
        }
        self.schedule.steps.push(Step {
            label,
            kernel: kernel.flag("UNROLL", self.tuning.unroll()),
            workgroups,
            params: params.to_vec(),
            uniforms: vec![("count", Place::Count)],
            arrays: arrays.to_vec(),
        });
    }

    fn set_count(&mut self) {
        const BYTES: [&str; 4] = ["count_byte0", "count_byte1", "count_byte2", "count_byte3"];
        let (mut uniforms, mut arrays) = (vec![], vec![("count_out", Place::Count)]);
        match self.sort.count {
            Count::Fixed => return,
            Count::Cpu => uniforms.extend(BYTES.into_iter().zip((0..).map(Place::CountByte))),
            Count::Gpu => arrays.push(("count_in", Place::Caller(Role::Count))),
        }
        self.schedule.steps.push(Step {
            label: "read the count".into(),
            kernel: Kernel::new("common/count").flag("FROM_GPU", self.sort.count == Count::Gpu),
            workgroups: 1,
            params: vec![("capacity", self.len)],
            uniforms,
            arrays,
        });
    }

    /// Fills `sink` from `source`, or with positions; through `order`, if there is one.
    fn gather(&mut self, label: &str, source: Option<Place>, order: Option<Place>, sink: Place) {
        let Shape { threads, items, .. } = self.tuning.gather();
        let kernel = Kernel::new("common/gather")
            .constant("THREADS", threads)
            .flag("POSITIONS", source.is_none())
            .flag("PERMUTE", order.is_some());
        let mut arrays = vec![("sink", sink)];
        arrays.extend(source.map(|source| ("source", source)));
        arrays.extend(order.map(|order| ("order", order)));
        let workgroups = self.grid(self.len.div_ceil(threads * items));
        self.push(label.into(), kernel, workgroups, &[], &arrays);
    }

    /// A kernel that includes `workgroup/team.wgsl`.
    fn team_kernel(&self, file: &'static str, shape: Shape) -> Kernel {
        let max_width = self.tuning.max_width();
        shaped(file, shape)
            .constant("LANES", shape.lanes)
            .constant("TEAMS", shape.teams())
            .constant("MAX_WIDTH", max_width.unwrap_or(0).max(shape.lanes))
            .flag("SUBGROUPS", max_width.is_some())
    }

    /// Sets the flags of `common/key.wgsl`.
    fn keyed(&self, kernel: Kernel) -> Kernel {
        let float = self.sort.key.encoding() == Encoding::Float;
        let numpy = float && self.sort.float_order == FloatOrder::Numpy;
        kernel.flag("FLOAT", float).flag("NUMPY_ORDER", numpy)
    }

    /// The `flip` of `common/key.wgsl`.
    fn flip(&self) -> u32 {
        let sign = u32::from(self.sort.key.encoding() == Encoding::Signed) << 31;
        if self.sort.descending { !sign } else { sign }
    }
}

fn shaped(file: &'static str, shape: Shape) -> Kernel {
    Kernel::new(file).constant("THREADS", shape.threads).constant("ITEMS", shape.items)
}
