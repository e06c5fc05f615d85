//! A device, with calls that return wgpu's errors in place of a panic.

use super::{adapter, wgpu};
use crate::api::error::{Error, ErrorKind, Result};
use crate::device::Capabilities;

#[derive(Debug)]
pub(super) struct Context {
    pub device: wgpu::Device,
    pub capabilities: Capabilities,
    pub cache: Option<wgpu::PipelineCache>,
}

impl Context {
    pub fn new(device: &wgpu::Device, cache: Option<wgpu::PipelineCache>) -> Self {
        Self { device: device.clone(), capabilities: adapter::capabilities(device), cache }
    }

    /// Runs `work` now. The future gives its outcome, or the first error that it caused in wgpu.
    pub fn catch<T, W>(&self, work: W) -> impl Future<Output = Result<T>> + use<T, W>
    where
        W: FnOnce() -> Result<T>,
    {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [outer, middle, inner] =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        // Memory comes first, since a failed allocation causes validation errors later on.
        let caught = [inner, middle, outer].map(wgpu::ErrorScopeGuard::pop);
        async move {
            for error in caught {
                match error.await {
                    Some(wgpu::Error::OutOfMemory { .. }) => {
                        let message = "the GPU is out of memory: free some, or sort fewer items";
                        return Err(Error::new(ErrorKind::OutOfMemory, message));
                    }
                    Some(error) => return Err(Error::device(error)),
                    None => {}
                }
            }
            outcome
        }
    }

    /// As [`catch`](Self::catch), for callers that cannot wait. A browser reports errors later, so
    /// there they are left to the application's own scopes.
    pub fn catch_now<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.capabilities.is_browser() {
            return work();
        }
        pollster::block_on(self.catch(|| self.check_alive().and_then(|()| work())))
    }

    /// A lost device reports no errors. But natively it refuses to map a buffer, and does so within the call.
    fn check_alive(&self) -> Result<()> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let probe = self.buffer("wgsort probe", 4, wgpu::BufferUsages::MAP_WRITE);
        probe.map_async(wgpu::MapMode::Write, .., move |outcome| _ = sender.send(outcome));
        receiver.try_recv().unwrap_or(Ok(())).map_err(|_| Error::device("it was lost or destroyed"))
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Unlike wgpu's `create_buffer_init`, this does not panic if the allocation fails.
    pub fn buffer_with(
        &self,
        label: &str,
        contents: &[u8],
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let size = contents.len().next_multiple_of(4) as u64;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: true,
        });
        buffer
            .get_mapped_range_mut(..)
            .map_err(Error::device)?
            .slice(..contents.len())
            .copy_from_slice(contents);
        buffer.unmap();
        Ok(buffer)
    }
}
