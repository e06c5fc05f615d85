//! Plans for devices that are not at hand.

use super::Schedule;
use crate::capabilities::Capabilities;
use crate::tuning::Tuning;
use crate::wgpu::Limits;
use crate::{Algorithm, By, ErrorKind, FloatOrder, Key, Sort};

pub fn devices() -> Vec<Tuning> {
    let large = Limits {
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_storage_size: 48 << 10,
        max_storage_buffer_binding_size: (1 << 31) - 4,
        max_buffer_size: 1 << 40,
        ..Limits::default()
    };
    let mut devices = Vec::new();
    for limits in [large, Limits::default()] {
        for subgroup_widths in [None, Some(4..=4), Some(8..=8), Some(16..=16), Some(32..=32), Some(4..=128)] {
            let slow_compiler = subgroup_widths.as_ref().is_some_and(|widths| *widths.end() < 32);
            devices.push(Tuning::new(Capabilities {
                limits: limits.clone().into(),
                subgroup_widths,
                slow_compiler,
                browser: false,
            }));
        }
    }
    devices
}

/// Sorts of about this many items, each with the words of scratch that it may take for an item.
pub fn sorts(len: usize) -> Vec<(Sort, u64)> {
    let side = len.isqrt();
    let sorts = [
        (Sort::new(Key::U32, len), 1),
        (Sort::new(Key::I32, len).values::<u32>().bits(0..17).cpu_count(), 2),
        (Sort::new(Key::F32, len).float_order(FloatOrder::Numpy).indices().outputs().gpu_count(), 2),
        (Sort::new(Key::F32, len).values::<u32>().indices(), 2),
        (Sort::tensor(Key::U32, &[side, side]), 1),
        (Sort::tensor(Key::U32, &[len / 2049, 2049]), 1),
        (Sort::tensor(Key::U32, &[len / 8193, 8193]), 1),
        (Sort::tensor(Key::U32, &[side, side - 1]).row_pitch(side).axis(0).values::<u32>().indices(), 3),
        (Sort::new(Key::I64, len / 2), 2),
        (Sort::new(Key::F16, len).indices(), 3),
        (Sort::new(Key::F64, len / 2).values::<u8>().then_by(By::new(Key::U8)), 5),
        (Sort::new(Key::U32, len).segments(len / 2), 2),
        (Sort::tensor(Key::F32, &[side, side]).top(side / 2).indices(), 4),
        (Sort::new(Key::U32, len).segments(1000).values::<u32>(), 2),
    ];
    let algorithms = [Algorithm::Auto, Algorithm::Radix, Algorithm::Bitonic];
    sorts
        .iter()
        .flat_map(|(sort, arrays)| algorithms.map(|algorithm| (sort.clone().algorithm(algorithm), *arrays)))
        .collect()
}

#[test]
fn dispatches_do_not_grow_with_the_lines() {
    for tuning in devices() {
        let steps = |sort: Sort| Schedule::new(&sort.indices(), &tuning).unwrap().steps.len();
        assert_eq!(steps(Sort::new(Key::F32, tuning.largest_tile().min(4096) as usize)), 1);
        assert_eq!(steps(Sort::tensor(Key::F32, &[500_000, 50])), 1);
        assert_eq!(
            steps(Sort::tensor(Key::F32, &[2, 100_000])),
            steps(Sort::tensor(Key::F32, &[300, 100_000]))
        );
        assert_eq!(
            steps(Sort::new(Key::F32, 1 << 24).segments(2)),
            steps(Sort::new(Key::F32, 1 << 24).segments(1 << 23))
        );
    }
}

#[test]
fn lowered_limits_give_a_plan_or_name_the_limit() {
    let lower = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        limits
    };
    for limits in [
        Limits::downlevel_defaults(),
        Limits::downlevel_webgl2_defaults(),
        lower(|limits| limits.max_compute_workgroups_per_dimension = 1),
        lower(|limits| limits.max_compute_invocations_per_workgroup = 100),
        lower(|limits| limits.max_compute_workgroup_size_x = 1),
        lower(|limits| limits.max_compute_workgroup_storage_size = 4096),
        lower(|limits| limits.max_compute_workgroup_storage_size = 0),
        lower(|limits| limits.max_storage_buffer_binding_size = 4096),
    ] {
        let tuning = Tuning::new(Capabilities {
            limits: limits.into(),
            subgroup_widths: None,
            slow_compiler: false,
            browser: false,
        });
        for (sort, _) in [1, 1000, 100_000].into_iter().flat_map(sorts) {
            if let Err(error) = Schedule::new(&sort, &tuning) {
                assert!(
                    error.kind() == ErrorKind::Limit && error.to_string().contains("max_"),
                    "{sort}: {error}"
                );
            }
        }
    }
}

#[test]
fn an_unstable_network_needs_no_scratch() {
    for tuning in devices() {
        for sort in [Sort::new(Key::F32, 1 << 24), Sort::tensor(Key::F32, &[1 << 16, 200]).axis(0)] {
            let sort = sort.values::<u32>().algorithm(Algorithm::Bitonic).unstable();
            assert_eq!(Schedule::new(&sort, &tuning).unwrap().scratch, []);
        }
    }
}

#[test]
fn scratch_keeps_its_bound_up_to_the_longest_sort() {
    for tuning in devices() {
        let most = tuning.device.max_binding().0 as usize / 4;
        let lengths =
            std::iter::successors(Some(1), |&len| (len < most).then(|| most.min(len + len / 3 + 1)));
        for (sort, arrays) in lengths.flat_map(sorts) {
            let schedule = Schedule::new(&sort, &tuning).unwrap();
            let (copy, scratch) = (sort.extent() * 4 * arrays, schedule.scratch_size(&tuning.device));
            assert!(
                scratch <= copy + (copy / 10).max(1 << 20),
                "{sort}: {scratch} bytes with {:?}",
                tuning.device.subgroup_widths
            );
            assert!(schedule.scratch.iter().all(|&(_, region)| region <= most as u64 * 4));
        }
    }
}
