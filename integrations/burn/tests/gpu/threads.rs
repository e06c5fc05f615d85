//! Each thread has a stream of burn's, with waiting work and a pool of its own.

use std::thread;

use burn::tensor::Tensor;
use fastrand::Rng;
use wgsort_burn::GpuSort;

use crate::common::{assert_same, device, distinct};

#[test]
fn threads_sort_at_once_while_their_memory_is_reused() {
    let (device, _turn) = device();
    let shared = distinct(&mut Rng::with_seed(0), [8, 128], &device) * 2.0;
    thread::scope(|scope| {
        for seed in 0..4 {
            let (device, shared, mut rng) = (&device, shared.clone(), Rng::with_seed(seed));
            scope.spawn(move || {
                let mut pending = Vec::new();
                for _ in 0..25 {
                    let shape = [rng.usize(1..=8), 4 * rng.usize(17..=32)];
                    let input = distinct(&mut rng, shape, device);
                    // The sort's own input dies with the call, and the next tensors may take its place.
                    let own = (input.clone() * 3.0).gpu_sort_with_indices(1);
                    let litter = [1.0, 2.0].map(|fill| Tensor::<2>::full(shape, fill, device));
                    device.flush().unwrap();
                    drop(litter);
                    pending.push((input, own, shared.clone().gpu_argsort(1)));
                }
                let of_shared = shared.argsort(1);
                for (input, own, ours_of_shared) in pending {
                    let (values, indices) = (input * 3.0).sort_with_indices(1);
                    assert_same(own.0, values);
                    assert_same(own.1, indices);
                    assert_same(ours_of_shared, of_shared.clone());
                }
            });
        }
    });
}

#[test]
fn each_step_may_be_on_another_thread() {
    fn elsewhere<T: Send>(step: impl FnOnce() -> T + Send) -> T {
        thread::scope(|scope| scope.spawn(step).join().unwrap())
    }
    let (device, _turn) = device();
    for seed in 0..10 {
        let make = || distinct(&mut Rng::with_seed(seed), [8, 128], &device);
        let made = elsewhere(make);
        // burn does this in place. Without the flush, its own operations on a third thread read the old numbers too.
        let changed = elsewhere(|| (made * -1.0, device.flush().unwrap()).0);
        let (values, indices) = elsewhere(|| changed.gpu_sort_with_indices(1));
        let burns = (make() * -1.0).sort_with_indices(1);
        assert_same(values + 1.0, burns.0 + 1.0);
        assert_same(indices, burns.1);

        // Here the keys still wait on the stream of the thread that made them.
        let waiting = elsewhere(|| make() * -1.0);
        assert_same(waiting.gpu_argsort(1), (make() * -1.0).argsort(1));
    }
}
