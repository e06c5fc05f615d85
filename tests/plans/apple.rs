//! Wherever Apple's GPU or compiler may lie beneath, kernels avoid the faults that are known there.

use std::collections::HashSet;

use rayon::prelude::*;

use super::bounds::sorts;
use super::devices::{DEFAULT_LIMITS, device, large_limits};
use super::shader::Shader;
use super::variants::{further_sorts, programs_of};
use crate::__conformance::suite;
use crate::device::Api;
use crate::kernels::Program;
use crate::policy::Policy;
use crate::schedule::Schedule;
use crate::{Key, Sort};

fn maybe_apple() -> [Policy; 7] {
    [
        device(Api::Metal, "Apple M2", Some(4..=64), large_limits(32)),
        device(Api::Metal, "Intel(R) UHD Graphics 630", Some(4..=64), large_limits(32)),
        // A Vulkan driver.
        device(Api::Other, "Apple M2", Some(32..=32), large_limits(32)),
        // The npm package in Chrome or Node, and in Deno.
        device(Api::Browser, "apple metal-3 ", Some(32..=32), large_limits(32)),
        device(Api::Browser, "0  Apple M2", None, DEFAULT_LIMITS),
        // wgpu in Chrome, and either in Firefox.
        device(Api::Browser, "", Some(32..=32), DEFAULT_LIMITS),
        device(Api::Browser, "", None, DEFAULT_LIMITS),
    ]
}

/// Those of sorts of many sizes, and of the conformance cases but those with narrower warps than any of these GPUs get.
fn programs(policy: &Policy) -> HashSet<Program> {
    let long = [1000, 1 << 20, 1 << 25].into_iter().flat_map(sorts).map(|(sort, _)| sort);
    let rows =
        (1..13).flat_map(|bits| [3, 5000].map(|rows| Sort::tensor(Key::F32, &[rows, (1 << bits) + 1])));
    let sorts = long.chain(further_sorts(1 << 25)).chain(rows.flat_map(|sort| [sort.clone().top(2), sort]));
    let cases = suite::select(policy, false)
        .into_iter()
        .filter(|(_, case)| !case.tuning.contains(&("lanes", 4)))
        .map(|(name, case)| (name, policy.plan(&case)));
    let plans = sorts.map(|sort| (sort.to_string(), Schedule::new(&sort, policy))).chain(cases);
    plans
        .flat_map(|(name, plan)| programs_of(&plan.unwrap_or_else(|error| panic!("{name}: {error}"))))
        .collect()
}

#[test]
fn no_kernel_with_a_barrier_has_fewer_than_64_threads() {
    maybe_apple().par_iter().for_each(|policy| {
        for program in programs(policy).iter().filter(|program| program.kernel.threads() < 64) {
            let source = program.source(false);
            let has_barrier = source.contains("Barrier(") || source.contains("workgroupUniformLoad(");
            assert!(!has_barrier, "{} on {:?}", program.kernel, policy.device);
        }
    });
}

#[test]
fn workgroup_memory_is_atomic_there_and_nowhere_else() {
    let has_only_atomic_arrays = |policy: &Policy| {
        let schedule = Schedule::new(&Sort::new(Key::U32, 1 << 22).indices(), policy).unwrap();
        let mut shaders =
            programs_of(&schedule).into_iter().map(|program| Shader::new(&program.source(false)));
        shaders.all(|shader| shader.has_only_atomics_in_workgroup_arrays())
    };
    for policy in maybe_apple() {
        assert!(has_only_atomic_arrays(&policy), "{:?}", policy.device);
    }
    for (api, name, widths) in [
        (Api::Other, "NVIDIA", 32..=32),
        (Api::Other, "MTT S80", 32..=32),
        (Api::Browser, "nvidia hopper ", 32..=32),
        (Api::Browser, "", 32..=128),
        (Api::Browser, "llvmpipe", 8..=8),
    ] {
        assert!(!has_only_atomic_arrays(&device(api, name, Some(widths), large_limits(32))), "{name}");
    }
}
