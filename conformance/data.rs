//! Keys to sort, the same for the same seed.

use wgsort::Key;

/// How the keys are distributed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Data {
    /// Every bit pattern is as likely, so floats include NaNs of both signs.
    Uniform,
    /// A bell curve around zero.
    Normal,
    /// This many uniform keys ANDed together, which leaves few bits set.
    And(u32),
    /// Sixteen distinct keys.
    Few,
    Sorted,
    Reversed,
    Constant,
    /// The least and greatest of every type, zeros, infinities and NaNs.
    Extremes,
}

const EXTREMES: [u32; 14] = [
    0,
    1,
    0x007f_ffff,
    0x7f7f_ffff,
    0x7f80_0000,
    0x7f80_0001,
    0x7fc0_0000,
    0x7fff_ffff,
    0x8000_0000,
    0x8000_0001,
    0xff80_0000,
    0xff80_0001,
    0xffc0_0000,
    0xffff_ffff,
];

impl Data {
    pub const ALL: [(&str, Self); 11] = [
        ("uniform", Self::Uniform),
        ("normal", Self::Normal),
        ("and2", Self::And(2)),
        ("and3", Self::And(3)),
        ("and4", Self::And(4)),
        ("and5", Self::And(5)),
        ("few", Self::Few),
        ("sorted", Self::Sorted),
        ("reversed", Self::Reversed),
        ("constant", Self::Constant),
        ("extremes", Self::Extremes),
    ];

    /// The bits of `len` keys.
    pub fn keys(self, key: Key, len: usize, seed: u64) -> Vec<u32> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let few: [u32; 16] = std::array::from_fn(|_| rng.u32(..));
        let stride = (u32::MAX as usize / 4 / len.max(1)).max(1);
        let draw = |at: usize| match self {
            Self::Uniform => rng.u32(..),
            Self::Normal if key == Key::F32 => (normal(&mut rng) as f32).to_bits(),
            Self::Normal => (normal(&mut rng) * 1e6) as i32 as u32,
            Self::And(times) => (0..times).fold(u32::MAX, |bits, _| bits & rng.u32(..)),
            Self::Few => few[rng.usize(..few.len())],
            Self::Sorted => ((at + 1) * stride) as u32,
            Self::Reversed => ((len - at) * stride) as u32,
            Self::Constant => few[0],
            Self::Extremes => EXTREMES[rng.usize(..EXTREMES.len())],
        };
        (0..len).map(draw).collect()
    }
}

/// By the Box-Muller transform.
fn normal(rng: &mut fastrand::Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}
