//! Keys as applications have them, and keys that are made to mislead a sort.

use fastrand::Rng;
use wgsort::Key;

use super::options::float_bytes;
use crate::conformance::data::normal;

/// Makes the bits of so many keys, given a scene's depths.
type Make = fn(&mut Rng, usize, &[f32]) -> Vec<u64>;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub name: &'static str,
    pub key: Key,
    pub make: Make,
}

const fn recipe(name: &'static str, key: Key, make: Make) -> Recipe {
    Recipe { name, key, make }
}

pub const RECIPES: [Recipe; 19] = [
    recipe("depths", Key::F32, |rng, len, scene| depths(rng, len, scene).into_iter().map(bits).collect()),
    recipe("nearly-sorted", Key::F32, nearly_sorted),
    recipe("ties", Key::F32, |rng, len, _| {
        let distinct = each(50, || bits(normal(rng) as f32));
        each(len, || distinct[rng.usize(..distinct.len())])
    }),
    recipe("copies", Key::F32, copies),
    // Positive, and with an eighth of the bits set, which leaves gaps at every scale.
    recipe("gaps", Key::F32, |rng, len, _| each(len, || rng.u64(..1 << 31) & rng.u64(..) & rng.u64(..))),
    recipe("tile-depth", Key::U64, |rng, len, scene| {
        // A 1920 × 1088 frame has 8,160 tiles of 16 × 16.
        depths(rng, len, scene).into_iter().map(|depth| rng.u64(..8160) << 32 | bits(depth)).collect()
    }),
    recipe("morton", Key::U64, |rng, len, _| each(len, || morton_code(point_on_torus(rng)))),
    recipe("cells", Key::U32, |rng, len, _| {
        let mut coordinate = || (64.0 + 16.0 * normal(rng)).clamp(0.0, 127.0) as u64;
        each(len, || coordinate() << 14 | coordinate() << 7 | coordinate())
    }),
    recipe("ids", Key::I64, |rng, len, _| each(len, || rng.u64(..1_000_000))),
    recipe("signed-small", Key::I64, |rng, len, _| each(len, || rng.i64(-1000..1000) as u64)),
    recipe("timestamps", Key::I64, |rng, len, _| {
        const NANOSECONDS_A_DAY: u64 = 86_400_000_000_000;
        each(len, || 20_000 * NANOSECONDS_A_DAY + rng.u64(..NANOSECONDS_A_DAY))
    }),
    // A Pareto draw, rounded down, which is close to Zipf's law with exponent 1.2.
    recipe("zipf", Key::U32, |rng, len, _| each(len, || (1.0 - rng.f64()).powf(-5.0) as u64 % (1 << 32))),
    recipe("twin-bytes", Key::U32, |rng, len, _| {
        each(len, || rng.u64(..256) * 0x0101_0000 + rng.u64(..1 << 16))
    }),
    recipe("twin-6-bits", Key::U64, |rng, len, _| {
        each(len, || rng.u64(..64) * (0x01_0101 << 40) + rng.u64(..1 << 40))
    }),
    recipe("float-bytes", Key::I64, pairs_of_floats),
    recipe("float-bytes", Key::F64, pairs_of_floats),
    recipe("zeros", Key::U64, zeros),
    recipe("clusters", Key::U32, |rng, len, _| clusters(rng, len, 2000, 4096)),
    recipe("hashed-ids", Key::U32, |rng, len, _| clusters(rng, len, 500, 1)),
];

/// Stands in for the depths of a real scene: an object about three units from the camera.
pub fn made_up_scene() -> Vec<f32> {
    let rng = &mut Rng::with_seed(0);
    (0..250_000).map(|_| (3.0 + 0.55 * normal(rng)) as f32).collect()
}

fn each(len: usize, draw: impl FnMut() -> u64) -> Vec<u64> {
    std::iter::repeat_with(draw).take(len).collect()
}

fn bits(float: f32) -> u64 {
    float.to_bits().into()
}

fn pairs_of_floats(_: &mut Rng, len: usize, _: &[f32]) -> Vec<u64> {
    bytemuck::pod_collect_to_vec(&float_bytes(8 * len, 0))
}

/// The scene again and again, with noise of 1% of its deviation so that no depth repeats.
fn depths(rng: &mut Rng, len: usize, scene: &[f32]) -> Vec<f32> {
    let mean = |of: &dyn Fn(f64) -> f64| {
        scene.iter().map(|&depth| of(depth.into())).sum::<f64>() / scene.len() as f64
    };
    let centre = mean(&|depth| depth);
    let noise = mean(&|depth| (depth - centre).powi(2)).sqrt() / 100.0;
    scene.iter().cycle().take(len).map(|depth| (depth + (noise * normal(rng)) as f32).abs()).collect()
}

/// The last frame's order, after the camera has moved a little.
fn nearly_sorted(rng: &mut Rng, len: usize, scene: &[f32]) -> Vec<u64> {
    let mut depths = depths(rng, len, scene);
    depths.sort_unstable_by(f32::total_cmp);
    depths.into_iter().map(|depth| bits(depth + (1e-4 * normal(rng)) as f32)).collect()
}

/// Each key 64 times, in any order.
fn copies(rng: &mut Rng, len: usize, _: &[f32]) -> Vec<u64> {
    let mut keys = each(len.div_ceil(64), || bits(normal(rng) as f32)).repeat(64);
    rng.shuffle(&mut keys);
    keys.truncate(len);
    keys
}

/// Within the unit cube.
fn point_on_torus(rng: &mut Rng) -> [f64; 3] {
    let [around, across] = [(); 2].map(|()| std::f64::consts::TAU * rng.f64());
    let radius = 0.35 + 0.14 * across.cos();
    [radius * around.cos(), radius * around.sin(), 0.14 * across.sin()].map(|coordinate| coordinate + 0.5)
}

/// Interleaves 21 bits of each coordinate.
fn morton_code(point: [f64; 3]) -> u64 {
    let cells = point.map(|coordinate| (coordinate * f64::from(1 << 21)) as u64);
    (0..63).fold(0, |code, bit| code | (cells[bit % 3] >> (bit / 3) & 1) << bit)
}

/// Hashes of which 2.5% are missing. One is merely small, so that the zeros never have a bucket to themselves.
fn zeros(rng: &mut Rng, len: usize, _: &[f32]) -> Vec<u64> {
    let mut keys = each(len, || if rng.u32(..40) == 0 { 0 } else { rng.u64(..) });
    keys[0] = rng.u64(..1 << 40);
    keys
}

fn clusters(rng: &mut Rng, len: usize, clusters: usize, width: u64) -> Vec<u64> {
    let starts = each(clusters, || rng.u64(..=(1 << 32) - width));
    each(len, || starts[rng.usize(..clusters)] + rng.u64(..width))
}
