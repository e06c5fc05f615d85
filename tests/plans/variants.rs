//! Every form of every kernel is valid, fits its device, and translates for each backend.

use std::collections::HashSet;

use rayon::prelude::*;

use super::bounds::sorts;
use super::devices::devices;
use super::shader::{Shader, leave};
use crate::__conformance::case::Case;
use crate::__conformance::suite;
use crate::kernels::Program;
use crate::schedule::{Schedule, workgroup_wgsl};
use crate::{By, Key, Sort};

/// Sorts that reach the kernels, and their flags, which the planner's own tests do not.
pub fn further_sorts(len: usize) -> [Sort; 17] {
    let floats = || Sort::new(Key::F32, len / 8);
    [
        Sort::new(Key::U16, len),
        Sort::new(Key::I32, 20_000).indices(),
        Sort::new(Key::U64, len / 2).outputs(),
        floats().key_function("fn key(at: vec4f) -> f32 { return length(at); }").top(9),
        floats().comparison("fn less(a: vec2f, b: vec2f) -> bool { return a.y < b.y; }"),
        floats().segments(99).top(9).then_by(By::new(Key::I64)),
        floats().records(7, 3).leave_keys().indices(),
        floats().top(9),
        floats().median().indices(),
        Sort::new(Key::I64, len / 2).segments(99).nth(9),
        floats().top(2000.min(len / 8)),
        Sort::tensor(Key::U32, &[len / 100_000, 100_000]).values::<u32>(),
        floats().bits(0..0).indices(),
        Sort::tensor(Key::F64, &[4, len / 16]).lengths().indices(),
        Sort::tensor(Key::F32, &[len / 100_000, 100_000]).lengths().indices(),
        Sort::tensor(Key::F32, &[4, 100_000]).lengths(),
        Sort::tensor(Key::F32, &[2, 9001]).lengths(),
    ]
}

/// With a binding for each array.
pub fn programs_of(schedule: &Schedule) -> Vec<Program> {
    let calls = schedule.graph.steps.iter().map(|step| &step.call);
    calls.map(|call| Program::new(call, (0..call.arrays.len()).collect(), vec![])).collect()
}

fn programs() -> Vec<Program> {
    let (mut programs, devices) = (Vec::new(), devices());
    for policy in &devices {
        for len in [1000, 1 << 25] {
            for sort in sorts(len).into_iter().map(|(sort, _)| sort).chain(further_sorts(len)) {
                programs.extend(programs_of(&Schedule::new(&sort, policy).unwrap()));
            }
        }
        for case in suite::each_step().into_iter().chain(suite::each_table_kernel()) {
            programs.extend(programs_of(
                &policy.plan(&Case { tuning: &[("largest_tile", 1024)], ..case }).unwrap(),
            ));
        }
    }
    // The tour takes every kernel.
    for policy in [&devices[0], &devices[1]] {
        for case in suite::tour(policy) {
            programs.extend(programs_of(&policy.plan(&case).unwrap()));
        }
    }
    let mut seen = HashSet::new();
    programs.retain(|program| seen.insert(program.clone()));
    programs
}

/// With `WGSORT_SHADER_DIR` it leaves sources there: WGSL for Tint, and HLSL for DXC.
#[test]
fn every_variant_is_valid_and_translates() {
    let programs = programs();
    // DX12 has 32 KiB of workgroup memory, so it never gets the larger variants.
    let for_dxc = one_of_each_form(
        programs
            .iter()
            .filter(|Program { kernel, .. }| kernel.has("SUBGROUPS") && kernel.workgroup_bytes <= 32 << 10),
    );
    programs.par_iter().enumerate().for_each(|(nth, program)| {
        let (kernel, shader) = (&program.kernel, Shader::new(&program.source(false)));
        let name = format!("{}-{nth}", &kernel.file["kernels/".len()..]);
        assert_eq!(shader.workgroup_bytes(), kernel.workgroup_bytes, "{program:?}");
        shader.spirv();
        let hlsl = shader.hlsl(kernel.has("SUBGROUPS"));
        if for_dxc.contains(program) {
            leave(&format!("{name}.hlsl"), &hlsl);
        }
        shader.msl(false);
        if kernel.has("ALL_ATOMIC") && kernel.has("UNIFORM_ATOMICS") {
            assert!(shader.has_only_atomics_in_workgroup_memory(), "{program:?}");
        } else {
            // Only native code has the others, whose barriers Tint could not prove uniform.
            leave(&format!("{name}.wgsl"), &program.source(true));
        }
        assert!(kernel.has("UNIFORM_ATOMICS") || !shader.loads_an_atomic_uniformly(), "{program:?}");
    });
}

/// In both ways that a user's entry point may get its `Invocation`.
#[test]
fn the_exported_sorts_translate_within_a_users_kernel() {
    let entries = [
        ("invocation: w_Invocation", "let keys = w_sort_workgroup(data[invocation.thread], 9u, invocation)"),
        (
            "@builtin(local_invocation_index) thread: u32",
            "let keys = w_sort_subgroup(data[thread], 9u, w_Invocation(thread))",
        ),
    ];
    for policy in devices().iter().filter(|policy| !policy.device.is_browser()) {
        let sorts = workgroup_wgsl(&Sort::new(Key::F32, 128), policy, 64, "w_").unwrap();
        for (argument, call) in entries {
            let shader = Shader::new(&format!(
                "{sorts}
                @group(0) @binding(0) var<storage, read_write> data: array<array<f32, 2>>;
                @compute @workgroup_size(64) fn main({argument}) {{ {call}.keys; data[0] = keys; }}"
            ));
            shader.spirv();
            shader.hlsl(policy.device.subgroup_widths.is_some());
            shader.msl(true);
        }
    }
}

/// Arrays that share a binding with an atomic one are read as atomics, and must lose nothing by it.
#[test]
fn narrow_keys_are_read_alike_beside_an_atomic_array() {
    let schedule = Schedule::new(&Sort::new(Key::U16, 1 << 20), &devices()[0]).unwrap();
    let scatter = &schedule.graph.steps[2].call;
    let reader = |buffer_of: fn(&&str) -> usize| {
        let program = Program::new(scatter, scatter.kernel.arrays.iter().map(buffer_of).collect(), vec![]);
        Shader::new(&program.source(false));
        let source = program.source(false);
        source.split("fn read_keys_in").nth(1).unwrap().split("fn ").next().unwrap().trim_end().to_owned()
    };
    let (apart, shared) = (reader(|&name| (name != "keys_in").into()), reader(|_| 0));
    assert!(apart.contains("i * 2u") && shared.contains("atomicLoad"), "{apart}{shared}");
    assert_eq!(shared.replace("atomicLoad(&", "("), apart);
}

/// Each kernel with each set of flags, in one shape, since other compilers take long.
fn one_of_each_form<'a>(programs: impl Iterator<Item = &'a Program>) -> HashSet<&'a Program> {
    let mut seen = HashSet::new();
    programs
        .filter(|Program { kernel, .. }| seen.insert((kernel.file, &kernel.flags, &kernel.arrays)))
        .collect()
}
