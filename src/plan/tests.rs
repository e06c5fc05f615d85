//! Plans for devices that are not at hand.

use wgpu::Limits;

use super::Schedule;
use crate::capabilities::Capabilities;
use crate::engine::{Program, scratch_size};
use crate::tuning::Tuning;
use crate::{FloatOrder, Key, Sort};

fn devices() -> Vec<Tuning> {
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
            devices.push(Tuning::new(Capabilities { limits: limits.clone(), subgroup_widths, slow_compiler, browser: false }));
        }
    }
    devices
}

/// Sorts of this length, each with how many arrays it may copy.
fn sorts(len: usize) -> [(Sort, u64); 4] {
    [
        (Sort::new(Key::U32, len), 1),
        (Sort::new(Key::I32, len).values::<u32>().bits(0..17).cpu_count(), 2),
        (Sort::new(Key::F32, len).float_order(FloatOrder::Numpy).indices().outputs().gpu_count(), 2),
        (Sort::new(Key::F32, len).values::<u32>().indices(), 2),
    ]
}

#[test]
fn scratch_keeps_its_bound_up_to_the_longest_sort() {
    for tuning in devices() {
        let most = tuning.device.max_binding().0 as usize / 4;
        let lengths = std::iter::successors(Some(1), |&len| (len < most).then(|| most.min(len + len / 8 + 1)));
        for (sort, arrays) in lengths.flat_map(sorts) {
            let schedule = Schedule::new(&sort, &tuning).unwrap();
            let (copy, scratch) = (sort.capacity as u64 * 4 * arrays, scratch_size(&schedule.scratch, &tuning.device));
            assert!(scratch <= copy + (copy / 10).max(1 << 20), "{sort}: {scratch} bytes on {tuning:?}");
            assert!(schedule.scratch.iter().all(|&region| region <= most as u64 * 4));
        }
    }
}

#[test]
fn every_kernel_is_valid_and_fits_its_device() {
    let mut seen = std::collections::HashSet::new();
    for tuning in devices() {
        let allowed = tuning.device.limits.max_compute_workgroup_storage_size;
        for (sort, _) in [1000, 1 << 20, 1 << 25].into_iter().flat_map(sorts) {
            for step in Schedule::new(&sort, &tuning).unwrap().steps {
                let program = Program::new(&step, 0..);
                if seen.insert((program.clone(), allowed)) {
                    assert!(workgroup_bytes(&program.source(false)) <= allowed, "{step:?}");
                }
            }
        }
    }
}

/// Validates a shader, and adds up its workgroup memory as WebGPU does.
fn workgroup_bytes(source: &str) -> u32 {
    let module = naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::SUBGROUP);
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let shared = module.global_variables.iter().filter(|(_, variable)| variable.space == naga::AddressSpace::WorkGroup);
    shared.map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx()).next_multiple_of(16)).sum()
}
