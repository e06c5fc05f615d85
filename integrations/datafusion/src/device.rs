//! Opens the GPU and compiles for it, on threads that may block.

use std::sync::{Arc, OnceLock};

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::task::{JoinError, spawn_blocking};
use wgsort::wgpu::DeviceType;
use wgsort::{Gpu, Sort};

use crate::outcome::Reason;

#[derive(Debug, Default)]
pub(crate) struct Device {
    gpu: OnceLock<Result<Gpu, Reason>>,
    /// Held by the one warm-up that may run. It keeps the last one's failure until a query has reported it.
    warm_up: Arc<Mutex<Option<Reason>>>,
    /// Sorts take turns, so that each finds the buffers of the last, and all the device's memory.
    turn: Arc<Mutex<()>>,
}

impl From<Gpu> for Device {
    fn from(gpu: Gpu) -> Self {
        Self { gpu: OnceLock::from(Ok(gpu)), ..Self::default() }
    }
}

impl Device {
    /// Fails if it is already known that there is no GPU.
    pub fn may_exist(&self) -> Result<(), Reason> {
        self.gpu.get().and_then(|gpu| gpu.as_ref().err()).map_or(Ok(()), |reason| Err(reason.clone()))
    }

    /// The GPU, with this sort's shaders compiled. If they are not, it starts on them.
    pub async fn ready_for(self: &Arc<Self>, sort: &Sort, waits: bool) -> Result<Gpu, Reason> {
        if let Some(gpu) = self.gpu.get() {
            let (gpu, sort) = (gpu.clone()?, sort.clone());
            let if_compiled = move || Ok(gpu.sorter().plan(sort)?.is_compiled().then_some(gpu));
            if let Some(gpu) = off_the_runtime(if_compiled).await? {
                return Ok(gpu);
            }
        }
        let (device, sort) = (self.clone(), sort.clone());
        if waits {
            let only_one = self.warm_up.clone().lock_owned().await;
            return off_the_runtime(move || (device.compile(sort), only_one).0).await;
        }
        let mut failure = self.warm_up.clone().try_lock_owned().map_err(|_| Reason::WarmingUp)?;
        let reason = failure.take().unwrap_or(Reason::WarmingUp);
        // The runtime waits for this before it ends, so the process does not exit under the driver's feet.
        spawn_blocking(move || {
            *failure = device.compile(sort).err().filter(|it| matches!(it, Reason::GpuError(_)));
        });
        Err(reason)
    }

    pub async fn turn(&self) -> OwnedMutexGuard<()> {
        self.turn.clone().lock_owned().await
    }

    fn compile(&self, sort: Sort) -> Result<Gpu, Reason> {
        let gpu = self.gpu.get_or_init(open).clone()?;
        gpu.sorter().plan(sort)?.compile()?;
        Ok(gpu)
    }
}

fn open() -> Result<Gpu, Reason> {
    let gpu = Gpu::new().map_err(|error| Reason::NoGpu(error.to_string()))?;
    let adapter = gpu.device().adapter_info();
    match adapter.device_type {
        DeviceType::Cpu => Err(Reason::NoGpu(format!("there is no GPU, only the software {}", adapter.name))),
        _ => Ok(gpu),
    }
}

/// wgpu panics at some failures of a device, and the query can still be answered.
pub(crate) async fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Reason> + Send + 'static,
) -> Result<T, Reason> {
    spawn_blocking(work).await.map_err(|error: JoinError| Reason::GpuError(error.to_string()))?
}
