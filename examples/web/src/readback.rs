//! Reads a buffer without blocking.

use futures_intrusive::channel::shared::oneshot_channel;
use wasm_bindgen::JsError;

/// What `buffer` holds after the work that has been submitted so far.
pub fn read<T: bytemuck::Pod + Send>(
    gpu: &wgsort::Gpu,
    buffer: &wgpu::Buffer,
) -> impl Future<Output = Result<Vec<T>, JsError>> + use<T> {
    let (sender, receiver) = oneshot_channel();
    wgpu::util::DownloadBuffer::read_buffer(gpu.device(), gpu.queue(), &buffer.slice(..), move |bytes| {
        _ = sender.send(bytes.map(|bytes| bytemuck::pod_collect_to_vec(&bytes)));
    });
    async move { Ok(receiver.receive().await.ok_or_else(|| JsError::new("the GPU did not answer"))??) }
}
