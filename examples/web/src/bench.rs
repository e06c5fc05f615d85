//! The ways of sorting that the page times.

use wasm_bindgen::prelude::*;
use wgpu::{BufferSlice, BufferUsages};
use wgsort::{BoundSort, Buffers, Key, Sort};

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
        Self::with(gpu, Sort::of(&keys).outputs(), keys, |buffers, output| buffers.keys_out(output))
    }

    /// Its output is the keys' order. They may be the bits of floats.
    pub fn argsort(gpu: &Gpu, keys: Vec<u32>, are_floats: bool) -> Result<Self, JsError> {
        let sort = Sort::new(if are_floats { Key::F32 } else { Key::U32 }, keys.len());
        Self::with(gpu, sort.leave_keys().indices(), keys, |buffers, output| buffers.indices(output))
    }

    /// The sort leaves its input as it is, so that every repeat does the same work.
    fn with(
        gpu: &Gpu,
        sort: Sort,
        keys: Vec<u32>,
        with_output: for<'a> fn(Buffers<'a>, BufferSlice<'a>) -> Buffers<'a>,
    ) -> Result<Self, JsError> {
        let (gpu, size) = (gpu.wgsort.clone(), size_of_val(&keys[..]));
        let plan = gpu.sorter().plan(sort)?;
        let input = buffer(gpu.device(), "keys", size, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let output = buffer(gpu.device(), "output", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        gpu.queue().write_buffer(&input, 0, bytemuck::cast_slice(&keys));
        let sort = plan.bind(with_output(Buffers::keys(input.slice(..)), output.slice(..)))?;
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
        // On Metal, a pass each would come near wgpu's limit on command buffers.
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for _ in 0..repeats {
            self.sort.record_in_pass(&mut pass);
        }
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
    }

    /// What `submit` left on the GPU.
    pub async fn output(&self) -> Result<Vec<u32>, JsError> {
        readback::read(&self.gpu, &self.output).await
    }
}
