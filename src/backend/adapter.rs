//! Finding an adapter, asking it for more, and learning what a device offers.

use super::wgpu::{self, Backend, DeviceType, Features};
use crate::api::custom::OptionalTypes;
use crate::api::error::{Result, ensure};
use crate::device::{Adapter, Api, Capabilities, Limits};
use crate::{Error, ErrorKind};

/// Adds to `descriptor` whatever `adapter` has that makes sorts faster or lets them be longer:
/// subgroups, larger workgroups with more memory, and larger buffers.
///
/// It only ever raises what the descriptor asks for. Sorts are as exact without it.
///
/// ```
/// # use wgsort::wgpu;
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

pub(super) fn capabilities(device: &wgpu::Device) -> Capabilities {
    let info = device.adapter_info();
    let adapter = Adapter {
        api: match info.backend {
            Backend::Metal => Api::Metal,
            Backend::Vulkan if info.driver == "MoltenVK" => Api::Metal,
            Backend::Dx12 => Api::Dx12,
            Backend::BrowserWebGpu => Api::Browser,
            _ => Api::Other,
        },
        vendor: info.vendor,
        name: &info.name,
        is_software: info.device_type == DeviceType::Cpu,
        widths: info.subgroup_min_size..=info.subgroup_max_size,
    };
    let has = |feature| device.features().contains(feature);
    let types = OptionalTypes { f16: has(Features::SHADER_F16), int64: has(Features::SHADER_INT64) };
    Capabilities { types, ..Capabilities::new(&adapter, device.limits().into(), has(Features::SUBGROUP)) }
}

impl From<wgpu::Limits> for Limits {
    fn from(limits: wgpu::Limits) -> Self {
        macro_rules! copy {
            ($($limit:ident),+) => { Self { $($limit: limits.$limit),+ } };
        }
        copy!(
            max_buffer_size,
            max_storage_buffer_binding_size,
            max_uniform_buffer_binding_size,
            max_storage_buffers_per_shader_stage,
            max_uniform_buffers_per_shader_stage,
            max_dynamic_uniform_buffers_per_pipeline_layout,
            min_storage_buffer_offset_alignment,
            min_uniform_buffer_offset_alignment,
            max_compute_invocations_per_workgroup,
            max_compute_workgroup_size_x,
            max_compute_workgroup_storage_size,
            max_compute_workgroups_per_dimension
        )
    }
}

pub(super) async fn find_adapter() -> Result<wgpu::Adapter> {
    ensure!(
        !wgpu::Instance::enabled_backend_features().is_empty(),
        NoAdapter,
        "wgpu was built with no backend: turn on wgsort's feature `backends`, or some of wgpu's own"
    );
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    // wgpu's own helper for this variable panics when nothing matches.
    let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") else {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return instance.request_adapter(&options).await.map_err(|cause| {
            let remedy = "install your GPU's driver, or a software one such as Mesa's lavapipe";
            Error::new(ErrorKind::NoAdapter, format!("no GPU adapter was found: {remedy} ({cause})"))
        });
    };
    let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    let found = names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    found.map(|at| adapters[at].clone()).ok_or_else(|| {
        let message = format!("no GPU adapter matches WGPU_ADAPTER_NAME={wanted}: choose among {names:?}");
        Error::new(ErrorKind::NoAdapter, message)
    })
}
