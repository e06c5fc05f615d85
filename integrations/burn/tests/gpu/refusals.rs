//! Bad input gets a clear panic.

use burn::tensor::{Device, Tensor};
use wgsort_burn::GpuSort;

use crate::common::{device, plain_setup};

#[test]
#[should_panic = "get the device from wgsort_burn::init"]
fn a_device_that_burn_opened() {
    let (_, _turn) = device();
    let device = Device::wgpu_options().setup(plain_setup()).init().unwrap();
    _ = Tensor::<1>::empty([3], &device).gpu_sort(0);
}

#[test]
fn a_device_that_is_open_already() {
    let (_, _turn) = device();
    assert!(pollster::block_on(wgsort_burn::init_async(Device::wgpu_options())).is_err());
}

#[test]
#[should_panic = "wgsort-burn cannot sort: "]
fn a_dimension_out_of_range() {
    let (device, _turn) = device();
    _ = Tensor::<2>::empty([3, 3], &device).gpu_sort(-3);
}

#[test]
#[should_panic = "dimension 1 is empty, so it has no median"]
fn the_median_of_nothing() {
    let (device, _turn) = device();
    _ = Tensor::<2>::empty([3, 0], &device).gpu_median(1);
}

#[test]
#[should_panic = "items of F32, not 8589934592"]
fn more_items_than_a_binding_holds() {
    let (device, _turn) = device();
    _ = Tensor::<2>::zeros([1, 1], &device).expand([1 << 16, 1 << 17]).gpu_argsort(1);
}

#[test]
#[should_panic = "dequantize it first"]
fn a_quantized_tensor() {
    let (device, _turn) = device();
    let scheme = device.settings().quantization.scheme;
    _ = Tensor::<1>::ones([32], &device).quantize_dynamic(&scheme).gpu_sort(0);
}

#[test]
#[should_panic = "cannot sort in a captured graph"]
fn a_captured_graph() {
    let (_, _turn) = device();
    let device = wgsort_burn::init_on(Device::wgpu_options(), plain_setup()).unwrap();
    let tensor = Tensor::<1>::from_floats([2.0, 1.0], &device);
    _ = burn::tensor::capture(&device, || tensor.clone().gpu_sort(0));
}
