//! Devices, random tensors, and the comparison with burn.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use burn::tensor::kind::Ordered;
use burn::tensor::wgpu::{WgpuSetup, wgpu};
use burn::tensor::{DType, Device, Int, Tensor, TensorData};
use fastrand::Rng;
use wgsort_burn::GpuSort;

use crate::calls::calls_of;

/// The shared device, and the turn to use it: calls to wgpu are counted for the whole process.
pub fn device() -> (Device, MutexGuard<'static, ()>) {
    static DEVICE: LazyLock<Device> = LazyLock::new(|| wgsort_burn::init(Device::wgpu_options()).unwrap());
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    (DEVICE.clone(), turn)
}

/// An application's own device, with WebGPU's default limits and no subgroups.
pub fn plain_setup() -> WgpuSetup {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_features = adapter.features() & wgpu::Features::SHADER_INT64;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    WgpuSetup { backend: adapter.get_info().backend, instance, adapter, device, queue }
}

/// Half are any bits at all. The rest tie often, on the extremes, both zeros, both infinities and NaNs of both signs.
pub fn any_bits<const D: usize, K: Ordered>(
    rng: &mut Rng,
    shape: [usize; D],
    dtype: DType,
    device: &Device,
) -> Tensor<D, K> {
    let sign = 1_u64 << (8 * dtype.size() - 1);
    let infinity = match dtype {
        DType::F16 => 0x7c00,
        DType::BF16 => 0x7f80,
        DType::F64 => f64::INFINITY.to_bits(),
        _ => f32::INFINITY.to_bits().into(),
    };
    let bytes = (0..shape.iter().product::<usize>()).flat_map(|_| {
        let special = [0, 1, infinity, sign - 1][rng.usize(..4)] | (sign * rng.u64(..2));
        let bits = if rng.bool() { special } else { rng.u64(..) };
        bits.to_le_bytes().into_iter().take(dtype.size())
    });
    Tensor::from_data(TensorData::from_bytes_vec(bytes.collect(), shape, dtype), (device, dtype))
}

/// Whole numbers with no ties, so that burn's indices are ours, and arithmetic is exact.
pub fn distinct<const D: usize>(rng: &mut Rng, shape: [usize; D], device: &Device) -> Tensor<D> {
    let mut numbers: Vec<_> = (0..shape.iter().product::<usize>()).map(|n| n as f32 - 50.0).collect();
    rng.shuffle(&mut numbers);
    Tensor::from_data(TensorData::new(numbers, shape), device)
}

/// Bit for bit.
#[track_caller]
pub fn assert_same<const D: usize, K: Ordered>(ours: Tensor<D, K>, burns: Tensor<D, K>) {
    let (ours, burns) = (ours.into_data(), burns.into_data());
    assert_eq!((ours.shape(), ours.dtype()), (burns.shape(), burns.dtype()));
    assert!(ours.as_bytes() == burns.as_bytes(), "{:?} of {:?} differ", ours.shape(), ours.dtype());
}

/// Every method, on a fresh tensor from `make` each, so that fusion still has that tensor's operations waiting.
pub fn check_all<const D: usize, K: Ordered>(make: impl Fn() -> Tensor<D, K>, dim: usize) {
    let (device, middle) = (make().device(), (make().dims()[dim] - 1) / 2);
    let ((rising, falling, median), calls) = calls_of(&device, || {
        (
            (make().gpu_sort(dim), make().gpu_argsort(dim), make().gpu_sort_with_indices(dim)),
            (
                make().gpu_sort_descending(dim),
                make().gpu_argsort_descending(dim),
                make().gpu_sort_descending_with_indices(dim),
            ),
            (make().gpu_median(dim), make().gpu_median_with_indices(dim)),
        )
    });
    assert_eq!(calls.readbacks, 0);

    let (values, indices) = stable(make().sort_with_indices(dim), dim);
    assert_same(median.0, values.clone().narrow(dim, middle, 1));
    assert_same(median.1.0, values.clone().narrow(dim, middle, 1));
    assert_same(median.1.1, indices.clone().narrow(dim, middle, 1));
    for (ours, (values, indices)) in
        [(rising, (values, indices)), (falling, stable(make().sort_descending_with_indices(dim), dim))]
    {
        assert_same(ours.0, values.clone());
        assert_same(ours.1, indices.clone());
        assert_same(ours.2.0, values);
        assert_same(ours.2.1, indices);
    }
}

/// burn's sort leaves ties in any order. This makes the indices of each run of equal values rise.
fn stable<const D: usize, K: Ordered>(
    (values, indices): (Tensor<D, K>, Tensor<D, Int>),
    dim: usize,
) -> (Tensor<D, K>, Tensor<D, Int>) {
    let (device, dtype, length) = (indices.device(), indices.dtype(), indices.dims()[dim]);
    let (keys, indices) =
        (values.clone().swap_dims(dim, D - 1).into_data(), indices.swap_dims(dim, D - 1).into_data());
    let mut items: Vec<_> = keys.as_bytes().chunks(keys.dtype().size()).zip(indices.iter::<i64>()).collect();
    for line in items.chunks_mut(length) {
        line.chunk_by_mut(|a, b| a.0 == b.0).for_each(<[_]>::sort);
    }
    let ordered = TensorData::new(items.iter().map(|item| item.1).collect(), indices.shape().clone());
    (values, Tensor::<D, Int>::from_data(ordered, (&device, dtype)).swap_dims(dim, D - 1))
}
