//! What is read from an adapter, and what each class and API then gets.

use super::devices::{DEFAULT_LIMITS, adapter, classes, profiles};
use crate::device::{Adapter, Api, Capabilities, Class};
use crate::policy::{Item, Policy};
use crate::schedule::Schedule;
use crate::{Key, Sort};

#[test]
fn a_class_is_known_by_vendor_then_by_name_and_in_a_browser_by_widths() {
    let class = |adapter: Adapter<'_>| Capabilities::new(&adapter, DEFAULT_LIMITS, true).class;
    for (api, vendor, name, widths, expected) in [
        (Api::Other, 0x10de, "Tesla T4", 32..=32, Class::Nvidia),
        (Api::Other, 0x1002, "Unnamed (RADV NAVI31)", 32..=64, Class::Amd),
        (Api::Dx12, 0x8086, "Arc A770", 8..=32, Class::Intel),
        (Api::Other, 0x144d, "Samsung Xclipse 920 (AMD RDNA 2)", 32..=64, Class::Mobile),
        (Api::Dx12, 0x4d4f_4351, "Qualcomm(R) Adreno(TM) X1-85 GPU", 64..=128, Class::Mobile),
        (Api::Metal, 0, "Apple M2 Pro", 4..=64, Class::Apple),
        (Api::Metal, 0, "AMD Radeon Pro 5500M", 4..=64, Class::Amd),
        (Api::Metal, 0, "Intel(R) UHD Graphics 630", 4..=64, Class::Intel),
        (Api::Other, 0x1ed5, "MTT S80", 8..=32, Class::Unknown),
        (Api::Browser, 0, "", 8..=32, Class::Intel),
        (Api::Browser, 0, "", 32..=64, Class::Amd),
        (Api::Browser, 0, "", 16..=16, Class::Mobile),
        (Api::Browser, 0, "", 64..=128, Class::Mobile),
        (Api::Browser, 0, "", 32..=32, Class::Apple),
        // Dawn on D3D12.
        (Api::Browser, 0, "", 32..=128, Class::Amd),
        (Api::Browser, 0, "", 16..=128, Class::Intel),
        // The npm package joins vendor, architecture and description.
        (Api::Browser, 0, "amd gcn-5 ", 64..=128, Class::Amd),
        (Api::Browser, 0, "nvidia ampere ", 32..=128, Class::Nvidia),
        (Api::Browser, 0, "intel gen-12lp ", 8..=128, Class::Intel),
        (Api::Browser, 0, "apple metal-3 ", 32..=32, Class::Apple),
        (Api::Browser, 0, "arm valhall ", 4..=128, Class::Mobile),
        (Api::Browser, 0, "img-tec  ", 32..=32, Class::Mobile),
        (Api::Browser, 0, "qualcomm  ", 4..=128, Class::Mobile),
        (Api::Browser, 0, "samsung rdna-2 ", 32..=64, Class::Mobile),
        (Api::Browser, 0, "0  Apple M2", 4..=64, Class::Apple),
        (Api::Other, 0, "Swarm 9", 32..=32, Class::Unknown),
        (Api::Browser, 0, "", 4..=128, Class::Unknown),
        (Api::Browser, 0, "", 0..=0, Class::Unknown),
    ] {
        assert_eq!(
            class(Adapter { vendor, ..adapter(api, name, widths.clone()) }),
            expected,
            "{name} {widths:?}"
        );
    }
    assert_eq!(class(Adapter { is_software: true, ..adapter(Api::Browser, "", 4..=4) }), Class::Unknown);
}

#[test]
fn fxc_is_known_whatever_widths_the_driver_claims() {
    let is_slow = |api, widths, has_subgroups| {
        Capabilities::new(&adapter(api, "NVIDIA", widths), DEFAULT_LIMITS, has_subgroups).slow_compiler
    };
    assert!(is_slow(Api::Dx12, 0..=0, false) && is_slow(Api::Dx12, 32..=32, false));
    assert!(!is_slow(Api::Dx12, 32..=32, true) && !is_slow(Api::Other, 32..=32, false));
}

#[test]
fn warps_fit_the_subgroups_that_each_class_runs() {
    let [nvidia, amd, intel, apple, mobile, ..] = profiles();
    for ((name, policy), lanes) in [(nvidia, 32), (amd, 32), (intel, 8), (apple, 32), (mobile, 16)] {
        let warps = policy.warps(policy.elementwise());
        assert!(warps.subgroups && warps.rarely_portable && warps.lanes == lanes, "{name}");
    }
}

#[test]
fn every_class_has_onesweep_for_bare_keys_where_its_memory_allows() {
    let has_room = |policy: &&Policy| policy.device.limits.max_compute_workgroup_storage_size >= 32 << 10;
    for policy in classes().iter().filter(has_room).filter(|policy| !policy.device.slow_compiler) {
        for len in [1 << 21, 3 << 20, 1 << 24] {
            let plan =
                policy.clone().with("method", 4).unwrap().explain_sort(&Sort::new(Key::U32, len)).unwrap();
            assert!(plan.contains("strategy: Onesweep"), "{:?}{plan}", policy.device);
        }
    }
}

#[test]
fn no_class_leaves_a_scatter_few_threads_with_many_items() {
    for policy in classes() {
        let shape = policy.scatter(1 << 24, Item::Pair);
        assert!(shape.threads >= 192 && shape.items <= 16, "{shape:?} on {:?}", policy.device);
    }
}

#[test]
fn no_class_needs_more_buffers_for_rows_that_fit_its_memory() {
    for Policy { mut device, .. } in classes() {
        device.limits.max_storage_buffers_per_shader_stage = 4;
        let row = device.limits.max_compute_workgroup_storage_size as usize / 8;
        Schedule::new(&Sort::tensor(Key::U32, &[1000, row]).values::<u32>(), &Policy::new(device)).unwrap();
    }
}
