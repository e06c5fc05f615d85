//! When the device fails or the caller gives up, nothing is lost and nothing hangs.

use std::task::{Context, Waker};

use wgsort::{Buffers, ErrorKind, Gpu, Key, Sort};

use crate::FAST;
use crate::conformance::case::Case;
use crate::conformance::run;
use crate::misuse::assert_refused;

#[test]
fn a_dropped_future_leaves_the_gpu_usable() {
    let mut keys: Vec<u32> = (0..50_000).rev().collect();
    let finished =
        std::pin::pin!(FAST.sort_async(&mut keys)).poll(&mut Context::from_waker(Waker::noop())).is_ready();
    assert!(finished || keys.iter().copied().eq((0..50_000).rev()));
    FAST.sort(&mut keys).unwrap();
    assert!(keys.into_iter().eq(0..50_000));
}

#[test]
fn a_lost_device_is_an_error() {
    let (gpu, mut keys) = (Gpu::new().unwrap(), [2_u32, 1]);
    gpu.device().destroy();
    assert_refused(gpu.sort(&mut keys), ErrorKind::Device, &["device"]);
    assert_eq!(keys, [2, 1]);
}

#[test]
fn a_destroyed_device_binds_and_compiles_nothing() {
    let gpu = Gpu::new().unwrap();
    let keys = run::upload(&gpu, &[2_u32, 1]);
    let plans = [0, 2].map(|capacity| gpu.sorter().plan(Sort::new(Key::U32, capacity)).unwrap());
    gpu.device().destroy();
    for plan in &plans {
        assert_refused(plan.bind(Buffers::keys(keys.slice(..))), ErrorKind::Device, &["destroyed"]);
    }
    assert_refused(plans[1].compile(), ErrorKind::Device, &["destroyed"]);
}

#[test]
fn a_device_lost_in_mid_sort_leaves_the_slice_whole() {
    let (gpu, mut keys) = (Gpu::new().unwrap(), (0..50_000_u32).rev().collect::<Vec<_>>());
    let outcome = {
        let mut sorting = std::pin::pin!(gpu.sort_async(&mut keys));
        let first = sorting.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        gpu.device().destroy();
        if let std::task::Poll::Ready(outcome) = first { outcome } else { pollster::block_on(sorting) }
    };
    match outcome {
        Ok(()) => assert!(keys.into_iter().eq(0..50_000)),
        Err(error) => assert!(error.kind() == ErrorKind::Device && keys.into_iter().eq((0..50_000).rev())),
    }
}

/// `wgsort verify` runs its cases this way.
#[test]
fn a_lost_device_fails_the_cases() {
    let (gpu, cases) = (Gpu::new().unwrap(), [Case::new(Key::U32, 100)]);
    let outcomes = pollster::block_on(run::repeat(&gpu, &cases, 2, || gpu.device().destroy()));
    assert!(outcomes[0].is_err());
    assert!(pollster::block_on(run::check(&gpu, &cases))[0].is_err());
}

/// Runs a test again, with each of these faults of the driver's.
#[cfg(target_os = "linux")]
fn run_in_child(test: &str, faults: &[&str]) {
    let Some(driver) = crate::mock::FailingDriver::build() else { return };
    for fault in faults {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", &format!("faults::{test}")]);
        let report = String::from_utf8(driver.inject(fault, &mut child).output().unwrap().stdout).unwrap();
        assert!(report.contains(" 1 passed"), "fault {fault}: {report}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_pieces_keep_far_below_metals_limit_on_command_buffers() {
    if std::env::var("WGSORT_FAULT").is_err() {
        return run_in_child("many_pieces_keep_far_below_metals_limit_on_command_buffers", &["backlog"]);
    }
    let gpu = crate::with_limits(wgsort::wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 17,
        ..Default::default()
    });
    let mut keys: Vec<u32> = (0..1_600_000).rev().collect();
    assert!(gpu.explain(&wgsort::Sort::of(&keys)).unwrap().contains("in 50 pieces"));
    gpu.sort(&mut keys).unwrap();
    assert!(keys.into_iter().eq(0..1_600_000));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failing_driver_is_an_error() {
    let Ok(fault) = std::env::var("WGSORT_FAULT") else {
        // The keys, their upload, the scratch and the readback.
        return run_in_child("a_failing_driver_is_an_error", &["1", "2", "3", "4", "submit", "wait"]);
    };
    let (gpu, mut keys) = (Gpu::new().unwrap(), (0..300_000_u32).rev().collect::<Vec<_>>());
    let outcome = gpu.sort(&mut keys);
    assert!(keys.iter().copied().eq((0..300_000).rev()));
    if fault.parse::<u32>().is_err() {
        return assert_refused(outcome, ErrorKind::Device, &["device"]);
    }
    assert_refused(outcome, ErrorKind::OutOfMemory, &["out of memory"]);
    gpu.sort(&mut keys).unwrap();
    assert!(keys.into_iter().eq(0..300_000));
}
