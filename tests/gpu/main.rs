//! Every test that needs an adapter. With none, they fail.

mod around;
mod culls;
mod draws;
mod faults;
mod gather;
mod groups;
mod limits;
mod misuse;
#[cfg(target_os = "linux")]
#[path = "../mock/mod.rs"]
mod mock;
mod nth;
mod onesweep;
mod recording;
mod sides;
mod slices;
mod status;
mod strings;
mod tables;
mod users_wgsl;

use std::sync::LazyLock;

use wgsort::wgpu::{Features, Limits};
use wgsort::{__conformance as conformance, BoundSort, Gpu};

use conformance::case::Case;
use conformance::run;

/// With all that the adapter has.
static FAST: LazyLock<Gpu> = LazyLock::new(fast);

/// With no optional feature, at default limits.
static PORTABLE: LazyLock<Gpu> = LazyLock::new(portable);

fn fast() -> Gpu {
    Gpu::new().unwrap()
}

fn portable() -> Gpu {
    with_limits(Limits::default())
}

fn with_limits(limits: Limits) -> Gpu {
    Gpu::new_with(|adapter, descriptor| {
        descriptor.required_features = Features::empty();
        descriptor.required_limits = limits.or_worse_values_from(&adapter.limits());
    })
    .unwrap()
}

fn submit(gpu: &Gpu, sort: &BoundSort) {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    sort.record(&mut encoder);
    gpu.queue().submit([encoder.finish()]);
}

fn check(gpu: &Gpu, cases: &[Case]) {
    assert!(!cases.is_empty());
    for batch in cases.chunks(run::BATCH) {
        for (case, outcome) in batch.iter().zip(pollster::block_on(run::check(gpu, batch))) {
            outcome.unwrap_or_else(|error| panic!("{error}\nin {case:?}"));
        }
    }
}

#[test]
fn the_devices_are_the_ones_meant() {
    assert!(!PORTABLE.device().features().contains(Features::SUBGROUP));
    assert_eq!(PORTABLE.device().limits().max_compute_workgroup_storage_size, 16_384);
    if let Ok(width) = std::env::var("WGSORT_TEST_WIDTH") {
        assert!(FAST.device().features().contains(Features::SUBGROUP));
        assert_eq!(FAST.device().adapter_info().subgroup_max_size.to_string(), width);
    }
}
