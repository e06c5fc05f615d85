//! Devices with less than WebGPU's defaults sort exactly, or name the limit when planning.

use wgsort::wgpu::Limits;
use wgsort::{Algorithm, ErrorKind, Key};

use crate::conformance::case::{Case, Count};
use crate::conformance::layout::{Layout, Segments};
use crate::misuse::assert_refused;
use crate::{check, with_limits};

fn cases() -> Vec<Case> {
    let pairs = |layout| Case { layout, values: vec![4], ..Case::new(Key::F32, 0) };
    vec![
        pairs(Layout::tensor(&[300, 20], 1)),
        Case { count: Count::Gpu(15_000), ..pairs(Layout::tensor(&[16_000], 0)) },
        Case { algorithm: Algorithm::Bitonic, ..pairs(Layout::tensor(&[9000], 0)) },
        Case { outputs: true, indices: true, ..pairs(Layout::tensor(&[5000], 0)) },
        Case::new(Key::U32, 9000),
        pairs(Layout::tensor(&[1500, 10], 0)),
        pairs(Layout::segmented(12_000, Segments::PowerLaw(5000))),
        Case { top: Some(10), ..pairs(Layout::tensor(&[2, 8000], 1)) },
        Case { top: Some(1100), ..pairs(Layout::tensor(&[2, 8000], 1)) },
        pairs(Layout::tensor(&[100_000], 0)),
    ]
}

/// Returns how many sorts were refused.
fn sort_or_refuse(limits: Limits, limit: &str) -> usize {
    let gpu = with_limits(limits);
    let plan = |case: &Case| gpu.sorter().plan(case.sort());
    let (planned, refused): (Vec<_>, Vec<_>) = cases().into_iter().partition(|case| plan(case).is_ok());
    refused.iter().for_each(|case| assert_refused(plan(case), ErrorKind::Limit, &[limit]));
    check(&gpu, &planned);
    refused.len()
}

#[test]
fn few_workgroups_a_dimension() {
    assert_eq!(
        sort_or_refuse(Limits { max_compute_workgroups_per_dimension: 2, ..Limits::default() }, ""),
        0
    );
}

#[test]
fn small_bindings() {
    let limits = Limits { max_storage_buffer_binding_size: 1 << 16, ..Limits::default() };
    assert_eq!(sort_or_refuse(limits, "max_storage_buffer_binding_size"), 1);
}

#[test]
fn small_workgroups() {
    let limits = Limits {
        max_compute_invocations_per_workgroup: 64,
        max_compute_workgroup_storage_size: 4096,
        ..Limits::default()
    };
    assert_eq!(sort_or_refuse(limits, ""), 0);
}

/// Four storage buffers do not suffice for long lines with values.
#[test]
fn downlevel_defaults() {
    assert_eq!(sort_or_refuse(Limits::downlevel_defaults(), "max_storage_buffers_per_shader_stage"), 5);
}
