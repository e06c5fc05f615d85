//! The two ways of sorting that the page times.

use wasm_bindgen::prelude::*;
use wgpu::BufferUsages;
use wgsort::{BoundSort, Buffers, Sort};

use crate::gpu::{Gpu, buffer};
use crate::readback;

/// One array of keys, with a copy on the GPU.
#[wasm_bindgen]
pub struct Trial {
    gpu: wgsort::Gpu,
    keys: Vec<u32>,
    sort: BoundSort,
    output: wgpu::Buffer,
}

#[wasm_bindgen]
impl Trial {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, keys: Vec<u32>) -> Result<Self, JsError> {
        let (gpu, size) = (gpu.wgsort.clone(), size_of_val(&keys[..]));
        // With outputs the input stays unsorted, so that every repeat does the same work.
        let plan = gpu.sorter().plan(Sort::of(&keys).outputs())?;
        let input = buffer(gpu.device(), "keys", size, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let output =
            buffer(gpu.device(), "sorted keys", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        gpu.queue().write_buffer(&input, 0, bytemuck::cast_slice(&keys));
        let sort = plan.bind(Buffers::keys(input.slice(..)).keys_out(output.slice(..)))?;
        Ok(Self { gpu, keys, sort, output })
    }

    /// Uploads the keys, sorts them and reads them back.
    #[wasm_bindgen(js_name = roundTrip)]
    pub async fn round_trip(&self) -> Result<Vec<u32>, JsError> {
        let mut keys = self.keys.clone();
        self.gpu.sort_async(&mut keys).await?;
        Ok(keys)
    }

    /// Sorts the GPU's copy this many times, in one submit.
    pub fn submit(&self, repeats: u32) {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        for _ in 0..repeats {
            self.sort.record(&mut encoder);
        }
        self.gpu.queue().submit([encoder.finish()]);
    }

    /// What `submit` left on the GPU.
    pub async fn output(&self) -> Result<Vec<u32>, JsError> {
        readback::read(&self.gpu, &self.output).await
    }
}
