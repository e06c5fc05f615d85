//! Opens the browser's GPU.

use wasm_bindgen::prelude::*;
use wgpu::Features;

/// The one device that the renderer, the cases and the benchmark share.
#[wasm_bindgen]
pub struct Gpu {
    pub(crate) instance: wgpu::Instance,
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) wgsort: wgsort::Gpu,
}

#[wasm_bindgen]
impl Gpu {
    /// Asks for whatever makes sorts faster, and for timestamps.
    pub async fn open(allow_subgroups: bool) -> Result<Gpu, JsError> {
        console_error_panic_hook::set_once();
        let instance = wgpu::Instance::default();
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;

        let mut descriptor = wgpu::DeviceDescriptor::default();
        wgsort::accelerate(&adapter, &mut descriptor);
        descriptor.required_features |= adapter.features() & Features::TIMESTAMP_QUERY;
        if !allow_subgroups {
            descriptor.required_features.remove(Features::SUBGROUP);
        }
        let (device, queue) = adapter.request_device(&descriptor).await?;
        Ok(Self { instance, adapter, wgsort: wgsort::Gpu::from_device(&device, &queue) })
    }

    /// The browser's own object, which says more about the adapter than wgpu passes on.
    #[wasm_bindgen(getter, unchecked_return_type = "GPUDevice")]
    pub fn device(&self) -> JsValue {
        self.wgsort.device().as_webgpu().map_or(JsValue::UNDEFINED, JsValue::from)
    }
}

pub fn buffer(device: &wgpu::Device, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let label = Some(label);
    device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}
