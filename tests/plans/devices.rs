//! Devices to plan for.

use std::ops::RangeInclusive;

use crate::__conformance::around::with_description;
use crate::__conformance::case::{Case, Planner};
use crate::device::{Adapter, Api, Capabilities, Limits};
use crate::policy::Policy;
use crate::schedule::Schedule;
use crate::{Error, Operation};

/// WebGPU's.
pub const DEFAULT_LIMITS: Limits = Limits {
    max_buffer_size: 256 << 20,
    max_storage_buffer_binding_size: 128 << 20,
    max_uniform_buffer_binding_size: 64 << 10,
    max_storage_buffers_per_shader_stage: 8,
    max_uniform_buffers_per_shader_stage: 12,
    max_dynamic_uniform_buffers_per_pipeline_layout: 8,
    min_storage_buffer_offset_alignment: 256,
    min_uniform_buffer_offset_alignment: 256,
    max_compute_invocations_per_workgroup: 256,
    max_compute_workgroup_size_x: 256,
    max_compute_workgroup_storage_size: 16 << 10,
    max_compute_workgroups_per_dimension: 65_535,
};

/// A desktop GPU's, with this much workgroup memory.
pub const fn large_limits(kib: u32) -> Limits {
    Limits {
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_storage_size: kib << 10,
        max_storage_buffer_binding_size: (1 << 31) - 4,
        max_buffer_size: 1 << 40,
        ..DEFAULT_LIMITS
    }
}

/// As Metal shows it: by its name alone.
pub fn adapter(api: Api, name: &str, widths: RangeInclusive<u32>) -> Adapter<'_> {
    Adapter { api, vendor: 0, name, is_software: name == "llvmpipe", widths }
}

pub fn device(api: Api, name: &str, widths: Option<RangeInclusive<u32>>, limits: Limits) -> Policy {
    let has_subgroups = widths.is_some();
    Policy::new(Capabilities::new(&adapter(api, name, widths.unwrap_or(0..=0)), limits, has_subgroups))
}

pub fn without_subgroups(limits: Limits) -> Policy {
    device(Api::Other, "NVIDIA", None, limits)
}

/// Every subgroup width, at large limits and at the defaults, with every class and API among them.
pub fn devices() -> Vec<Policy> {
    let software = |width, limits| device(Api::Other, "llvmpipe", Some(width..=width), limits);
    let mut devices = vec![
        without_subgroups(large_limits(48)),
        device(Api::Other, "NVIDIA", Some(32..=32), large_limits(48)),
        device(Api::Other, "AMD", Some(32..=64), large_limits(64)),
        device(Api::Dx12, "Intel", Some(8..=32), large_limits(32)),
        device(Api::Metal, "Apple", Some(4..=64), large_limits(32)),
        device(Api::Other, "Mali", Some(16..=16), DEFAULT_LIMITS),
        device(Api::Browser, "", None, DEFAULT_LIMITS),
        device(Api::Browser, "", Some(32..=128), DEFAULT_LIMITS),
        device(Api::Browser, "apple metal-3 ", Some(32..=32), large_limits(32)),
    ];
    devices.extend([4, 8, 16].map(|width| software(width, large_limits(32))));
    devices.extend([4, 8].map(|width| software(width, DEFAULT_LIMITS)));
    devices
}

/// Each class at each width that its GPUs have, and with no subgroups, with little memory and with more.
/// The first has FXC.
pub fn classes() -> Vec<Policy> {
    let gpus =
        [("NVIDIA", 32..=32), ("AMD", 64..=64), ("Apple", 4..=64), ("Intel", 8..=32), ("Intel", 16..=32)];
    let gpus = gpus.into_iter().chain([4, 8, 16].map(|width| ("Mali", width..=width)));
    let mut policies = vec![device(Api::Dx12, "NVIDIA", None, large_limits(32))];
    for (name, widths) in gpus {
        for limits in [DEFAULT_LIMITS, large_limits(32)] {
            policies.extend(
                [Some(widths.clone()), None].map(|widths| device(Api::Other, name, widths, limits.clone())),
            );
        }
    }
    policies
}

/// The kinds of device that users have.
pub fn profiles() -> [(&'static str, Policy); 8] {
    [
        ("NVIDIA", device(Api::Other, "NVIDIA", Some(32..=32), large_limits(48))),
        ("AMD", device(Api::Other, "AMD", Some(32..=64), large_limits(64))),
        ("Intel", device(Api::Dx12, "Intel", Some(8..=32), large_limits(32))),
        ("Apple", device(Api::Metal, "Apple", Some(4..=64), large_limits(32))),
        ("mobile", device(Api::Other, "Mali", Some(16..=16), large_limits(32))),
        ("browser defaults", device(Api::Browser, "", Some(32..=32), DEFAULT_LIMITS)),
        ("no subgroups", without_subgroups(large_limits(32))),
        ("software", device(Api::Other, "llvmpipe", Some(8..=8), large_limits(32))),
    ]
}

impl Policy {
    fn tuned_for(&self, case: &Case) -> Result<Self, Error> {
        case.tuning.iter().try_fold(self.clone(), |policy, &(name, value)| policy.with(name, value))
    }

    pub fn plan(&self, case: &Case) -> Result<Schedule, Error> {
        with_description!(case, |described| Schedule::new(&described, &self.tuned_for(case)?))
    }

    pub fn explain_sort(&self, sort: &impl Operation) -> Result<String, Error> {
        Ok(Schedule::new(sort, self)?.explain(sort.task(), self))
    }
}

impl Planner for Policy {
    fn explain(&self, case: &Case) -> Option<String> {
        with_description!(case, |described| self.tuned_for(case).ok()?.explain_sort(&described).ok())
    }

    fn is_software(&self) -> bool {
        self.device.slow_compiler
    }
}
