//! The gradient follows the indices.

use burn::tensor::{Int, Tensor};
use fastrand::Rng;
use wgsort_burn::GpuSort;

use crate::calls::calls_of;
use crate::common::{assert_same, device, distinct};

type Method = fn(Tensor<2>, usize) -> Tensor<2>;

const OURS_AND_BURNS: [(Method, Method); 6] = [
    (|x, dim| x.gpu_sort(dim), |x, dim| x.sort(dim)),
    (|x, dim| x.gpu_sort_descending(dim), |x, dim| x.sort_descending(dim)),
    (|x, dim| mix(x.gpu_sort_with_indices(dim)), |x, dim| mix(x.sort_with_indices(dim))),
    (|x, dim| x.clone().gpu_argsort(dim).float() * x, |x, dim| x.clone().argsort(dim).float() * x),
    (|x, dim| x.gpu_median(dim), |x, dim| x.median(dim)),
    (|x, dim| mix(x.gpu_median_with_indices(dim)), |x, dim| mix(x.median_with_indices(dim))),
];

fn mix((values, indices): (Tensor<2>, Tensor<2, Int>)) -> Tensor<2> {
    values * (indices + 1).float()
}

#[test]
fn gradients_are_burns() {
    let (plain, _turn) = device();
    for device in [plain.clone().autodiff(), plain.autodiff().gradient_checkpointing()] {
        let gradient = |method: Method, dim| {
            let mut rng = Rng::with_seed(dim as u64);
            let leaf = distinct(&mut rng, [7, 6], &device).require_grad();
            let sorted = method(leaf.clone().transpose() * -2.0, dim);
            let weights = distinct(&mut rng, sorted.dims(), &device);
            leaf.grad(&(sorted * weights).sum().backward()).unwrap()
        };
        for (ours, burns) in OURS_AND_BURNS {
            for dim in 0..2 {
                let (ours, calls) = calls_of(&device, || gradient(ours, dim));
                assert_eq!(calls.readbacks, 0);
                // The sign of a zero is no part of a gradient.
                assert_same(ours + 0.5, gradient(burns, dim) + 0.5);
            }
        }
    }
}

#[test]
fn among_ties_the_gradient_reaches_the_item_that_was_chosen() {
    let (device, _turn) = device();
    let leaf = Tensor::<1>::from_floats([5.0, 9.0, 5.0, 5.0], &device.autodiff()).require_grad();
    let gradient = leaf.grad(&leaf.clone().gpu_median(0).backward()).unwrap();
    assert_eq!(gradient.into_data().try_to_vec::<f32>().unwrap(), [0.0, 0.0, 1.0, 0.0]);
}
