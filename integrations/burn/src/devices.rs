//! Opens devices, and keeps an engine for each.
//!
//! burn hands out a device's wgpu handles only when it opens the device, and never closes one.

use std::sync::{Arc, PoisonError, RwLock};

use burn::backend::DispatchDevice;
use burn::tensor::Device;
use burn::tensor::wgpu::{WgpuInitError, WgpuOptions, WgpuSetup};

use crate::engine::Engine;

static ENGINES: RwLock<Vec<(Device, Arc<Engine>)>> = RwLock::new(Vec::new());

/// Opens a wgpu device whose tensors can use [`GpuSort`](crate::GpuSort). It takes the place of `options.init()`.
///
/// # Errors
///
/// Those of [`WgpuOptions::init`]: there is no adapter, or burn has already opened this device.
#[cfg(not(target_family = "wasm"))]
pub fn init(options: WgpuOptions) -> Result<Device, WgpuInitError> {
    options.init_with_setup().map(register)
}

/// As [`init`], without blocking, as a browser must.
///
/// # Errors
///
/// As for [`init`].
pub async fn init_async(options: WgpuOptions) -> Result<Device, WgpuInitError> {
    options.init_with_setup_async().await.map(register)
}

/// As [`init`], on a wgpu device that your application has opened. It takes the place of `options.setup(setup).init()`.
///
/// # Errors
///
/// Those of [`WgpuSetupOptions::init`](burn::tensor::wgpu::WgpuSetupOptions::init).
pub fn init_on(options: WgpuOptions, setup: WgpuSetup) -> Result<Device, WgpuInitError> {
    options.setup(setup.clone()).init().map(|device| register((device, setup)))
}

/// Frees the working memory that this crate keeps on the device. The next sort allocates anew, and compiles nothing again.
///
/// # Panics
///
/// If this crate did not open the device.
pub fn release_memory(device: &Device) {
    engine_of(device).release_memory();
}

fn register((device, setup): (Device, WgpuSetup)) -> Device {
    let engine = Arc::new(Engine::new(setup));
    ENGINES.write().unwrap_or_else(PoisonError::into_inner).push((device.clone(), engine));
    device
}

pub(crate) fn engine_of(device: &Device) -> Arc<Engine> {
    let engines = ENGINES.read().unwrap_or_else(PoisonError::into_inner);
    match engines.iter().find(|(known, _)| known == device) {
        Some((_, engine)) => engine.clone(),
        None => panic!("wgsort-burn did not open {device:?}: get the device from wgsort_burn::init"),
    }
}

/// Whether this thread's work on the device goes into a graph.
pub(crate) fn is_capturing(device: &Device) -> bool {
    let device = device.clone().without_autodiff();
    matches!(device.as_dispatch(), DispatchDevice::Cube(device) if device.client().is_capturing())
}
