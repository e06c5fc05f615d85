//! The argsort as an operation of burn's, through its layers: dispatch, autodiff, fusion and CubeCL.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::tensor::{FloatTensor, IntTensor};
use burn::backend::{Autodiff, Backend, TensorMetadata, backend_extension};
use burn::tensor::{DType, Shape};
use burn_cubecl::CubeBackend;
use burn_cubecl::cubecl::wgpu::{AutoCompiler, WgpuServer};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;

use crate::engine::Engine;
use crate::job::Job;

#[backend_extension(Cube, Fusion, Autodiff)]
pub(crate) trait Argsort: Backend {
    #[fusion(dtype = DType::I32, shape = shape_of_indices(keys, job))]
    fn wgsort_floats(keys: FloatTensor<Self>, job: Job, engine: Arc<Engine>) -> IntTensor<Self>;

    #[fusion(dtype = DType::I32, shape = shape_of_indices(keys, job))]
    fn wgsort_ints(keys: IntTensor<Self>, job: Job, engine: Arc<Engine>) -> IntTensor<Self>;
}

/// Indices have no gradient.
impl<B: Argsort, C: CheckpointStrategy> Argsort for Autodiff<B, C> {
    fn wgsort_floats(keys: FloatTensor<Self>, job: Job, engine: Arc<Engine>) -> IntTensor<Self> {
        B::wgsort_floats(keys.into_primitive(), job, engine)
    }

    fn wgsort_ints(keys: IntTensor<Self>, job: Job, engine: Arc<Engine>) -> IntTensor<Self> {
        B::wgsort_ints(keys, job, engine)
    }
}

impl Argsort for CubeBackend {
    fn wgsort_floats(keys: CubeTensor, job: Job, engine: Arc<Engine>) -> CubeTensor {
        argsort(keys, &job, &engine)
    }

    fn wgsort_ints(keys: CubeTensor, job: Job, engine: Arc<Engine>) -> CubeTensor {
        argsort(keys, &job, &engine)
    }
}

fn shape_of_indices(keys: &Shape, job: &Job) -> Shape {
    let mut shape = keys.clone();
    shape[job.dim] = job.class.order.kept_of(job.length);
    shape
}

fn argsort(keys: CubeTensor, job: &Job, engine: &Engine) -> CubeTensor {
    let (client, shape) = (keys.client.clone(), shape_of_indices(&keys.shape(), job));
    let keys = into_contiguous(keys);
    let indices = empty_device_contiguous_dtype(client.clone(), keys.device, shape, DType::I32);

    // Getting a resource submits all that waits on this stream and on the one that owns the memory. So what writes the keys
    // runs before the sort, and so does what last used the indices' memory. While a resource is held, burn neither reuses
    // nor moves its memory. Whatever it does with that afterwards is behind the sort in the one queue.
    let [from, to] = [keys.handle, indices.handle.clone()].map(|handle| {
        let resource = client.get_resource::<WgpuServer<AutoCompiler>>(handle);
        resource.unwrap_or_else(|error| panic!("wgsort-burn could not get a tensor's memory: {error}"))
    });
    engine
        .submit(job, from.resource().as_wgpu_bind_resource(), to.resource().as_wgpu_bind_resource())
        .unwrap_or_else(|error| panic!("wgsort-burn could not sort: {error}"));
    indices
}
