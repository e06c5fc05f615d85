//! A loop with changing shapes settles, and what is kept for it is bounded.

use burn::tensor::{Device, Tensor};
use fastrand::Rng;
use wgsort_burn::GpuSort;

use crate::calls::{Calls, calls_of};
use crate::common::{assert_same, device, distinct};

#[test]
fn a_training_loop_with_new_shapes_compiles_and_allocates_nothing() {
    let ((device, _turn), mut rng) = (device(), Rng::with_seed(1));
    let device = device.autodiff();
    wgsort_burn::release_memory(&device);
    let mut step = |shape: [usize; 2]| {
        let leaf = distinct(&mut rng, shape, &device).require_grad();
        let loss = leaf.clone().gpu_sort(1) * leaf.clone().gpu_median(1);
        let gradient = leaf.grad(&loss.backward());
        device.sync().unwrap();
        drop(gradient);
    };
    // burn compiles its own kernels for each width of vector that a shape allows, so all lengths here are odd.
    let shapes: Vec<_> =
        (5..=16).flat_map(|rows| (65..256).step_by(38).map(move |length| [rows, length])).collect();
    // Twice, because a workspace that grows drops the sorts that were bound before.
    let first = [[16, 255], [8, 255], [16, 127], [8, 127]].repeat(2);
    let mut run = |shapes: &[[usize; 2]]| {
        let ((), calls) = calls_of(&device, || shapes.iter().copied().for_each(&mut step));
        (calls, device.memory_pool_usage().unwrap().bytes_reserved)
    };
    assert!(run(&first).0.wgsort_buffers > 0);
    let ((new, pool), (again, later_pool)) = (run(&shapes), run(&shapes));
    assert_eq!([new, again], [Calls::default(); 2]);
    assert!(later_pool <= pool, "burn's pool grew from {pool} to {later_pool} bytes");
}

/// How many buffers wgsort makes for an argsort of this shape.
fn buffers_for(shape: [usize; 2], device: &Device) -> usize {
    let tensor = Tensor::<2>::zeros(shape, device);
    calls_of(device, || tensor.gpu_argsort(1)).1.wgsort_buffers
}

#[test]
fn only_the_latest_64_sorts_are_kept() {
    let (device, _turn) = device();
    // Large enough that no later sort outgrows its buffers, which would drop the sorts too.
    buffers_for([1, 65_536], &device);
    let shapes: Vec<_> =
        (0..11).flat_map(|rows| (0..6).map(move |length| [1 << rows, 1 << length])).collect();
    for &shape in &shapes {
        buffers_for(shape, &device);
    }
    let oldest_kept = shapes.len() - 64;
    assert_eq!(buffers_for(shapes[oldest_kept], &device), 0);
    assert!(buffers_for(shapes[oldest_kept - 1], &device) > 0);
}

#[test]
fn releasing_memory_keeps_the_pipelines_and_the_results() {
    let (device, _turn) = device();
    let tensor = distinct(&mut Rng::with_seed(2), [3, 101], &device);
    let before = tensor.clone().gpu_argsort(1);
    device.flush().unwrap();
    wgsort_burn::release_memory(&device);
    let (after, calls) = calls_of(&device, || tensor.clone().gpu_argsort(1));
    assert!(calls.wgsort_buffers > 0 && calls.pipelines == 0, "{calls:?}");
    assert_same(before, tensor.clone().argsort(1));
    assert_same(after, tensor.argsort(1));
}
