//! What a device offers a sort, and how to ask for more.

use std::ops::RangeInclusive;

use wgpu::{Backend, DeviceType, Features};

/// Adds to `descriptor` whatever `adapter` has that makes sorts faster or lets them be longer:
/// subgroups, larger workgroups with more memory, and larger buffers.
///
/// It only ever raises what the descriptor asks for. Sorts are as exact without it.
///
/// ```
/// # pollster::block_on(async {
/// # let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
/// let mut descriptor = wgpu::DeviceDescriptor::default();
/// wgsort::accelerate(&adapter, &mut descriptor);
/// let (device, queue) = adapter.request_device(&descriptor).await?;
/// # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
/// ```
pub fn accelerate(adapter: &wgpu::Adapter, descriptor: &mut wgpu::DeviceDescriptor<'_>) {
    descriptor.required_features |= adapter.features() & Features::SUBGROUP;
    let (offered, wanted) = (adapter.limits(), &mut descriptor.required_limits);
    macro_rules! raise {
        ($($limit:ident),+) => { $(wanted.$limit = wanted.$limit.max(offered.$limit);)+ };
    }
    raise!(
        max_compute_invocations_per_workgroup,
        max_compute_workgroup_size_x,
        max_compute_workgroup_storage_size,
        max_storage_buffers_per_shader_stage,
        max_storage_buffer_binding_size,
        max_buffer_size
    );
}

/// All that planning knows about a device.
#[derive(Clone, Debug)]
pub(crate) struct Capabilities {
    pub limits: wgpu::Limits,
    /// The widths that the driver claims. Kernels check for themselves.
    pub subgroup_widths: Option<RangeInclusive<u32>>,
    /// Software drivers and FXC take very long over unrolled kernels.
    pub slow_compiler: bool,
    pub browser: bool,
}

impl Capabilities {
    pub fn of(device: &wgpu::Device) -> Self {
        let info = device.adapter_info();
        let subgroups = device.features().contains(Features::SUBGROUP);
        let width = |claimed: u32| claimed.clamp(4, 128).next_power_of_two();
        let fxc = info.backend == Backend::Dx12 && info.subgroup_max_size == 0;
        Self {
            limits: device.limits(),
            subgroup_widths: subgroups.then(|| width(info.subgroup_min_size)..=width(info.subgroup_max_size)),
            slow_compiler: info.device_type == DeviceType::Cpu || fxc,
            browser: info.backend == Backend::BrowserWebGpu,
        }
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

    pub fn storage_alignment(&self) -> u64 {
        self.limits.min_storage_buffer_offset_alignment.into()
    }
}
