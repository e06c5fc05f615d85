//! naga's MSL for Apple's plans, compiled as C++ and run on the CPU. `scripts/test metal` runs these tests, and
//! `docs/platforms.md` says what they prove.

mod case;
mod machine;
mod source;

use std::path::PathBuf;

use bytemuck::cast_slice;
use rayon::prelude::*;

use super::devices::{DEFAULT_LIMITS, device, large_limits};
use super::shader::Shader;
use crate::__conformance::case::Case;
use crate::__conformance::suite;
use crate::device::Api;
use crate::kernels::Program;
use crate::policy::Policy;
use crate::schedule::workgroup_wgsl;
use crate::{Key, Sort};

fn native() -> Policy {
    device(Api::Metal, "Apple M2", Some(4..=64), large_limits(32))
}

/// Firefox and Deno translate with naga too.
fn browser() -> Policy {
    device(Api::Browser, "", None, DEFAULT_LIMITS)
}

/// `edit` may spoil the MSL. Only a browser zeroes our kernels' workgroup memory.
fn compile(policy: &Policy, program: &Program, edit: impl Fn(String) -> String) -> PathBuf {
    let shader = Shader::new(&program.source(false));
    let msl = edit(shader.msl(policy.device.is_browser()));
    machine::compile(&program.kernel.file["kernels/".len()..], &source::cpp(&shader, &msl))
}

fn check_all(policy: &Policy, cases: &[(String, Case)]) {
    let failure = |(name, case): &(String, Case)| {
        let error = case::check(policy, case, |program| compile(policy, program, |msl| msl)).err()?;
        Some(format!("{name}: {error}\nin {case:?}"))
    };
    let failures: Vec<_> = cases.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} cases failed:\n{}", failures.len(), failures.join("\n"));
    assert!(cases.len() >= 10);
    println!("{} cases are exact", cases.len());
}

/// For a kernel of the tests' own, with one buffer.
fn run_on(words: &[u32], wgsl: &str, workgroups: u32) -> Result<Vec<u32>, String> {
    let (shader, bytes) = (Shader::new(wgsl), cast_slice(words).to_vec());
    let kernel = machine::compile("test", &source::cpp(&shader, &shader.msl(true)));
    let launch = machine::Launch { kernel, workgroups, bindings: vec![(0, 0..bytes.len() as u64)] };
    Ok(machine::run(&[bytes], &[launch])?[0].chunks(4).map(bytemuck::pod_read_unaligned).collect())
}

#[test]
#[ignore = "scripts/test metal runs it"]
fn native_plans_are_exact() {
    let is_full = std::env::var("WGSORT_FULL").is_ok_and(|it| it == "1");
    check_all(&native(), &suite::select(&native(), !is_full));
}

#[test]
#[ignore = "scripts/test metal runs it"]
fn a_sample_of_a_browsers_plans_is_exact() {
    check_all(&browser(), &Vec::from_iter(suite::select(&browser(), true).into_iter().step_by(7)));
}

/// In both ways that a user's entry point may get its `Invocation`. naga has made invalid MSL of builtins in a struct.
#[test]
#[ignore = "scripts/test metal runs it"]
fn the_exported_sort_is_exact_within_a_users_kernel() {
    let sorts = workgroup_wgsl(&Sort::new(Key::U32, 128), &native(), 64, "w_").unwrap();
    let keys: Vec<u32> = (0..128).map(|nth| nth * 37 % 128).collect();
    for (argument, invocation) in [
        ("given: w_Invocation", "given"),
        ("@builtin(local_invocation_index) thread: u32", "w_Invocation(thread)"),
    ] {
        let wgsl = format!(
            "{sorts}
            @group(0) @binding(0) var<storage, read_write> data: array<array<u32, 2>>;
            @compute @workgroup_size(64) fn main({argument}) {{
                let it = {invocation};
                data[it.thread] = w_sort_workgroup(data[it.thread], 128u, it).keys;
            }}"
        );
        assert_eq!(run_on(&keys, &wgsl, 1).unwrap(), Vec::from_iter(0..128));
    }
}

#[test]
#[ignore = "scripts/test metal runs it"]
fn the_stand_ins_do_as_wgsl_says() {
    let wrong = run_on(&[(1 << 18) - 1; 2048], include_str!("builtins.wgsl"), 2).unwrap();
    assert_eq!(wrong.into_iter().fold(0, |all, own| all | own), 0);
}

#[test]
#[ignore = "scripts/test metal runs it"]
fn a_barrier_that_only_some_threads_reach_is_an_error() {
    let wgsl = "@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) thread: u32) {
        if thread < 40u { workgroupBarrier(); }
    }";
    assert!(run_on(&[0], wgsl, 1).unwrap_err().contains("thread 40 has returned"));
}

/// Some barriers matter only on paths that this case does not take.
#[test]
#[ignore = "scripts/test metal runs it"]
fn a_missing_barrier_is_noticed() {
    const BARRIER: &str = "metal::threadgroup_barrier(";
    let (policy, case) = (native(), Case::new(Key::U32, 1000));
    let without = |nth: usize| {
        let spoil = |mut msl: String| {
            if let Some((at, _)) = msl.match_indices(BARRIER).nth(nth) {
                msl.replace_range(at..at + BARRIER.len(), "(void)(");
            }
            msl
        };
        case::check(&policy, &case, |program| compile(&policy, program, spoil))
    };
    without(usize::MAX).unwrap();
    assert!((0..32).any(|nth| without(nth).is_err()));
}
