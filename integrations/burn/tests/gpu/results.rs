//! Values, indices, shapes and dtypes are burn's.

use burn::tensor::{DType, Device, DeviceConfig, Float, Int, IntDType, Tensor, s};
use fastrand::Rng;
use wgsort_burn::GpuSort;

use crate::calls::calls_of;
use crate::common::{any_bits, assert_same, check_all, device, distinct, plain_setup};

#[test]
fn every_dtype_that_the_device_has() {
    use DType::*;
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(1));
    for dtype in [F32, F16, BF16, F64, I32, U32, I64, U64, I16, U16, I8, U8] {
        if !device.supports_dtype(dtype) {
            eprintln!("the device lacks {dtype:?}");
        } else if dtype.is_float() {
            let tensor = any_bits::<2, Float>(&mut rng, [101, 3], dtype, &device);
            check_all(|| tensor.clone(), 0);
        } else {
            let tensor = any_bits::<2, Int>(&mut rng, [101, 3], dtype, &device);
            check_all(|| tensor.clone(), 0);
        }
    }
}

/// burn cannot upload these, so its own `sort` fails on them.
#[test]
fn flexible_floats() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(8));
    let plain = distinct(&mut rng, [101, 3], &device);
    let (values, indices) = plain.clone().cast(DType::Flex32).gpu_sort_with_indices(0);
    assert_eq!(values.dtype(), DType::Flex32);
    assert_same(values.cast(DType::F32), plain.clone().sort(0));
    assert_same(indices, plain.argsort(0));
}

#[test]
fn along_every_dimension() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(2));
    let tensor = any_bits::<4, Float>(&mut rng, [6, 1, 7, 5], DType::F32, &device);
    for dim in 0..4 {
        check_all(|| tensor.clone(), dim);
        assert_same(tensor.clone().gpu_sort(dim as i32 - 4), tensor.clone().sort(dim));
        assert_same(tensor.clone().gpu_median(dim), tensor.clone().median(dim));
    }
}

#[test]
fn long_lines() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(3));
    // The second of each pair finds the first one's keys past its own.
    for shape in [[1, 65_536], [1, 40_001], [4, 16_384], [3, 9_000]] {
        let tensor = any_bits::<2, Float>(&mut rng, shape, DType::F32, &device);
        check_all(|| tensor.clone(), 1);
    }
}

#[test]
fn views_and_fused_inputs() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(4));
    let whole = distinct(&mut rng, [12, 64], &device);
    let views: [fn(Tensor<2>) -> Tensor<2>; 9] = [
        |x| x.transpose(),
        // An offset that burn keeps as a view, and one that it copies.
        |x| x.slice(s![4..9, ..]),
        |x| x.slice(s![1..6, 3..50]),
        |x| x.slice(s![..;2, ..;-1]),
        |x| x.slice(s![2..3, ..]).expand([5, 64]),
        |x| x.slice(s![.., 2..3]).expand([12, 64]),
        |x| x.transpose().reshape([16, 48]),
        |x| (x * 2.0 - 300.0).abs(),
        |x| (x.gpu_sort(0) + 1.0).neg().transpose(),
    ];
    let before = whole.to_data();
    for view in views {
        for dim in 0..2 {
            check_all(|| view(whole.clone()), dim);
        }
    }
    assert_eq!(whole.to_data(), before);
}

#[test]
fn results_fuse_with_what_follows() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(5));
    let tensor = distinct(&mut rng, [12, 64], &device);
    let mix = |(values, indices): (Tensor<2>, Tensor<2, Int>)| (values * 2.0 + indices.float()).transpose();
    assert_same(mix(tensor.clone().gpu_sort_with_indices(1)), mix(tensor.sort_with_indices(1)));
}

#[test]
fn empty_tensors() {
    let (device, _turn) = device();
    for (shape, dim) in [([0, 3], 0), ([0, 3], 1), ([0, 0], 1)] {
        let tensor = Tensor::<2>::empty(shape, &device);
        let (ours, burns) = (tensor.clone().gpu_sort_with_indices(dim), tensor.sort_with_indices(dim));
        assert_same(ours.0, burns.0);
        assert_same(ours.1, burns.1);
    }
    assert_eq!(Tensor::<2>::empty([0, 3], &device).gpu_median(1).into_data().shape().dims(), [0, 1]);
}

#[test]
fn on_an_applications_device_with_wide_indices() {
    let ((_, _turn), mut rng) = (device(), Rng::with_seed(6));
    let mut device = wgsort_burn::init_on(Device::wgpu_options(), plain_setup()).unwrap();
    let int = if device.supports_dtype(DType::I64) { IntDType::I64 } else { IntDType::U32 };
    device.configure(DeviceConfig::default().int_dtype(int)).unwrap();
    let tensor = any_bits::<2, Float>(&mut rng, [3, 101], DType::F32, &device);
    assert_eq!(tensor.clone().gpu_argsort(1).dtype(), int.into());
    check_all(|| tensor.clone(), 1);
}

/// Or the other tests' count of none would prove nothing.
#[test]
fn burns_own_readback_is_counted() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(7));
    assert!(calls_of(&device, || distinct(&mut rng, [9], &device).argsort(0)).1.readbacks > 0);
}
