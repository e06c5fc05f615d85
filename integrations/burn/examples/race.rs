//! Times burn's sorts and ours on the same tensors, and checks that they agree. Run it with `--release`.

use std::time::{Duration, Instant};

use burn::tensor::{Device, Int, Tensor, TensorData};
use wgsort_burn::GpuSort;

const ARGSORTS: [([usize; 2], usize); 11] = [
    ([1, 16], 1),
    ([1, 1 << 10], 1),
    ([1, 1 << 16], 1),
    ([1, 1 << 20], 1),
    ([1, (1 << 20) + 1], 1),
    ([1, 1 << 22], 1),
    ([1, 1 << 24], 1),
    ([1 << 16, 16], 1),
    ([1024, 1024], 1),
    ([1024, 1024], 0),
    ([32, 50_257], 1),
];
const VALUES: [([usize; 2], usize); 2] = [([1, 1 << 20], 1), ([1024, 1024], 1)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = wgsort_burn::init(Device::wgpu_options())?;
    println!("{}\n", device.identity().map(|identity| identity.name).unwrap_or_default());
    println!(
        "| f32 | Shape | `dim` | burn, µs | wgsort, µs | Speed | First call, ms |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for (shape, dim) in ARGSORTS {
        // burn has a faster path for rank 1.
        match shape {
            [1, length] => argsort(random([length], &device), 0),
            _ => argsort(random(shape, &device), dim),
        }
    }
    for (shape, dim) in VALUES {
        match shape {
            [1, length] => sort_and_median(random([length], &device), 0),
            _ => sort_and_median(random(shape, &device), dim),
        }
    }
    Ok(())
}

fn random<const D: usize>(shape: [usize; D], device: &Device) -> Tensor<D> {
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers = (0..shape.iter().product::<usize>()).map(|_| rng.f32() - 0.5).collect();
    Tensor::from_data(TensorData::new(numbers, shape), device)
}

fn argsort<const D: usize>(keys: Tensor<D>, dim: usize) {
    let [burns, ours] = race("argsort", &keys, dim, [Tensor::argsort, Tensor::gpu_argsort]);
    // Ties may differ, so both must pick the same keys, and ours must be a permutation.
    let picked = |indices: Tensor<D, Int>| keys.clone().gather(dim, indices).into_data();
    assert!(picked(ours.clone()) == picked(burns), "the indices pick other keys");
    let indices: Vec<i64> = ours.swap_dims(dim, D - 1).into_data().iter().collect();
    for line in indices.chunks(keys.dims()[dim]) {
        let mut is_seen = vec![false; line.len()];
        assert!(
            line.iter().all(|&index| !std::mem::replace(&mut is_seen[index as usize], true)),
            "an index repeats"
        );
    }
}

fn sort_and_median<const D: usize>(keys: Tensor<D>, dim: usize) {
    for [burns, ours] in [
        race("sort", &keys, dim, [Tensor::sort, Tensor::gpu_sort]),
        race("median", &keys, dim, [Tensor::median, Tensor::gpu_median]),
    ] {
        assert!(ours.into_data() == burns.into_data(), "the values differ");
    }
}

/// Prints each side's median time from one sync to the next, after a first call, and returns each side's last result.
fn race<const D: usize, T>(
    name: &str,
    keys: &Tensor<D>,
    dim: usize,
    sides: [fn(Tensor<D>, usize) -> T; 2],
) -> [T; 2] {
    let device = keys.device();
    let [(burns, slow, _), (ours, fast, first)] =
        [(sides[0], true), (sides[1], false)].map(|(side, is_burns)| {
            let run = || {
                device.sync().unwrap();
                let start = Instant::now();
                let result = side(keys.clone(), dim);
                device.sync().unwrap();
                (result, start.elapsed())
            };
            let (mut result, first) = run();
            // A slow call of burn's has nothing to warm up, and is not repeated.
            let mut times = if is_burns && first > Duration::from_secs(1) { vec![first] } else { Vec::new() };
            let least = |runs| Duration::from_millis(if runs < 3 { 1000 } else { 100 });
            while times.iter().sum::<Duration>() < least(times.len()) {
                let (latest, time) = run();
                result = latest;
                times.push(time);
            }
            times.sort();
            (result, times[times.len() / 2].as_secs_f64() * 1e6, first.as_millis())
        });
    println!("| {name} | {:?} | {dim} | {slow:.0} | {fast:.0} | {:.1} | {first} |", keys.dims(), slow / fast);
    [burns, ours]
}
