//! What a device offers a sort.

use std::ops::RangeInclusive;

use crate::api::custom::OptionalTypes;
use crate::api::error::{Result, ensure};
use crate::api::operands::Role;

/// Those of wgpu's limits that bear on a sort.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub max_buffer_size: u64,
    pub max_storage_buffer_binding_size: u64,
    pub max_uniform_buffer_binding_size: u64,
    pub max_storage_buffers_per_shader_stage: u32,
    pub max_uniform_buffers_per_shader_stage: u32,
    pub max_dynamic_uniform_buffers_per_pipeline_layout: u32,
    pub min_storage_buffer_offset_alignment: u32,
    pub min_uniform_buffer_offset_alignment: u32,
    pub max_compute_invocations_per_workgroup: u32,
    pub max_compute_workgroup_size_x: u32,
    pub max_compute_workgroup_storage_size: u32,
    pub max_compute_workgroups_per_dimension: u32,
}

/// What lies beneath wgpu, where that changes a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Api {
    /// Also beneath MoltenVK.
    Metal,
    Dx12,
    Browser,
    Other,
}

/// GPUs that share a policy. The tuning value `class` counts them from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Nvidia,
    Amd,
    Intel,
    Apple,
    Mobile,
    Unknown,
}

/// What an adapter shows of itself.
#[derive(Clone, Debug)]
pub(crate) struct Adapter<'a> {
    pub api: Api,
    pub vendor: u32,
    pub name: &'a str,
    pub is_software: bool,
    /// It claims these whether or not the device may use subgroups.
    pub widths: RangeInclusive<u32>,
}

/// Each with its vendors' PCI numbers, and the words in its names. Metal gives only a name. A browser gives a vendor
/// and an architecture, such as `arm valhall` or `img-tec`.
const MAKERS: [(Class, &[u32], &[&str]); 5] = [
    // Qualcomm, Arm, Imagination, Broadcom and Samsung. They come first, since Samsung's names may also have AMD's.
    (
        Class::Mobile,
        &[0x5143, 0x13b5, 0x1010, 0x14e4, 0x144d],
        &["qualcomm", "adreno", "arm", "mali", "img", "imagination", "powervr", "broadcom", "samsung"],
    ),
    (Class::Nvidia, &[0x10de], &["nvidia"]),
    (Class::Amd, &[0x1002], &["amd", "radeon"]),
    (Class::Intel, &[0x8086], &["intel"]),
    (Class::Apple, &[0x106b], &["apple"]),
];

impl Adapter<'_> {
    fn class(&self) -> Class {
        let name = self.name.to_ascii_lowercase();
        let is_in_name = |word: &&str| name.split(|c: char| !c.is_ascii_alphabetic()).any(|own| own == *word);
        let by_vendor = MAKERS.iter().find(|(_, vendors, _)| vendors.contains(&self.vendor));
        let by_name = || MAKERS.iter().find(|(_, _, words)| words.iter().any(is_in_name));
        match by_vendor.or_else(by_name) {
            _ if self.is_software => Class::Unknown,
            Some(&(class, ..)) => class,
            None if self.api == Api::Browser => self.class_by_widths(),
            None => Class::Unknown,
        }
    }

    /// In a browser, wgpu passes on neither vendor nor architecture. Dawn on D3D12 gives 128 as every GPU's greatest
    /// width. Where two makers show the same widths, the class with the smaller shapes serves both.
    fn class_by_widths(&self) -> Class {
        match (self.widths.start(), self.widths.end()) {
            (8 | 16, 32..) => Class::Intel,
            // Or NVIDIA on Vulkan.
            (32, 32) => Class::Apple,
            // Or NVIDIA on D3D12.
            (32, 64..) | (64, 64) => Class::Amd,
            // Or AMD's GCN on D3D12.
            (64.., _) | (_, 1..=16) => Class::Mobile,
            _ => Class::Unknown,
        }
    }

    /// A browser that does not name its GPU may be on any.
    fn may_be_metal(&self) -> bool {
        let is_unnamed = self.api == Api::Browser && self.class() == Class::Unknown && !self.is_software;
        self.api == Api::Metal || self.class() == Class::Apple || is_unnamed
    }
}

/// All that planning knows about a device.
#[derive(Clone, Debug)]
pub(crate) struct Capabilities {
    pub limits: Limits,
    pub api: Api,
    pub class: Class,
    /// The widths that the driver claims. Kernels check for themselves.
    pub subgroup_widths: Option<RangeInclusive<u32>>,
    /// Software drivers and FXC take very long over unrolled kernels.
    pub slow_compiler: bool,
    /// Whether Apple's GPU or compiler may lie beneath, so that kernels must avoid their faults.
    pub may_be_metal: bool,
    pub types: OptionalTypes,
}

impl Capabilities {
    pub fn new(adapter: &Adapter<'_>, limits: Limits, has_subgroups: bool) -> Self {
        let width = |claimed: &u32| (*claimed).clamp(4, 128).next_power_of_two();
        // wgpu does not name its compiler, and claims the driver's widths with either. Only DXC has subgroups.
        let may_be_fxc = adapter.api == Api::Dx12 && !has_subgroups;
        Self {
            limits,
            api: adapter.api,
            class: adapter.class(),
            subgroup_widths: has_subgroups
                .then(|| width(adapter.widths.start())..=width(adapter.widths.end())),
            slow_compiler: adapter.is_software || may_be_fxc,
            may_be_metal: adapter.may_be_metal(),
            types: OptionalTypes::default(),
        }
    }

    pub fn is_browser(&self) -> bool {
        self.api == Api::Browser
    }

    /// Whether nothing shows that `accelerate` has had its turn. Hardly any adapter offers only WebGPU's defaults.
    pub fn may_be_accelerated(&self) -> bool {
        let limits = &self.limits;
        self.max_binding().0 <= 128 << 20
            && self.max_threads() <= 256
            && limits.max_compute_workgroup_storage_size <= 16 << 10
    }

    pub fn max_threads(&self) -> u32 {
        let limits = &self.limits;
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
    }

    pub fn max_workgroups(&self) -> u32 {
        self.limits.max_compute_workgroups_per_dimension
    }

    /// The most bytes in one binding, and the name of the limit that says so.
    pub fn max_binding(&self) -> (u64, &'static str) {
        [
            (self.limits.max_storage_buffer_binding_size, "max_storage_buffer_binding_size"),
            (self.limits.max_buffer_size, "max_buffer_size"),
            (u32::MAX.into(), "32-bit addressing"),
        ]
        .into_iter()
        .reduce(|least, next| if next.0 < least.0 { next } else { least })
        .unwrap_or_default()
    }

    pub fn check_binding(&self, role: Role, bytes: u64) -> Result<()> {
        let (max_bytes, limit) = self.max_binding();
        let remedy =
            if self.may_be_accelerated() { ", or raise the limit with wgsort::accelerate" } else { "" };
        ensure!(
            bytes <= max_bytes,
            Limit,
            "{role} needs {bytes} bytes, and one binding holds {max_bytes} on this device ({limit}), or {} 32-bit items: \
             take fewer{remedy}",
            max_bytes / 4
        );
        Ok(())
    }

    pub fn storage_alignment(&self) -> u64 {
        self.limits.min_storage_buffer_offset_alignment.into()
    }
}
