//! Keys to sort, the same for the same seed.

use fastrand::Rng;
use half::{bf16, f16};

use crate::Key;

/// How the keys are distributed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Data {
    /// Every bit pattern is as likely, so floats include NaNs of both signs.
    Uniform,
    /// A bell curve around zero.
    Normal,
    /// Even between 0 and 1.
    Unit,
    /// Nearly all −∞, as masked logits are.
    Masked,
    /// This many uniform keys ANDed together, which leaves few bits set.
    And(u32),
    /// Uniform in these bits, and zero in the others.
    Bits(u64),
    /// Sixteen distinct keys.
    Few,
    /// Clusters of every width around sixteen keys, which are themselves common.
    Clusters,
    /// Every length in bits is as likely, which leaves gaps at every scale.
    Scales,
    Sorted,
    Reversed,
    Constant,
    /// The least and greatest of every type, zeros, infinities and NaNs.
    Extremes,
}

/// Zero, the least and greatest magnitudes, and those around each float type's infinity, with
/// either sign bit.
fn extremes(key: Key) -> Vec<u64> {
    let sign = 1_u64 << (key.size() * 8 - 1);
    let infinity = match key {
        Key::F16 => f16::INFINITY.to_bits().into(),
        Key::Bf16 => bf16::INFINITY.to_bits().into(),
        Key::F32 => f32::INFINITY.to_bits().into(),
        Key::F64 => f64::INFINITY.to_bits(),
        Key::F8E4M3 => 0x7e,
        Key::F8E5M2 => 0x7c,
        _ => sign / 2,
    };
    let magnitudes =
        [0, 1, sign - 1 - infinity, infinity - 1, infinity, infinity + 1, infinity | infinity >> 1, sign - 1];
    magnitudes.into_iter().flat_map(|magnitude| [magnitude, magnitude | sign]).collect()
}

pub fn rubbish(bytes: usize, rng: &mut Rng) -> Vec<u8> {
    let mut rubbish = vec![0; bytes];
    rng.fill(&mut rubbish);
    rubbish
}

/// Half its words are small, since a kernel may see that any other is no count of its own.
pub fn stale_scratch(bytes: usize, rng: &mut Rng) -> Vec<u8> {
    let word = || if rng.bool() { rng.u32(..) } else { rng.u32(1..8) };
    std::iter::repeat_with(word).flat_map(u32::to_le_bytes).take(bytes).collect()
}

/// What one range of a buffer holds.
pub struct Contents {
    /// The method of `Buffers` that takes it.
    pub role: &'static str,
    /// The bytes of an item.
    pub item: usize,
    pub before: Vec<u8>,
    /// None if it is only read.
    pub after: Option<Vec<u8>>,
}

impl Contents {
    pub fn new(role: &'static str, item: usize, before: Vec<u8>) -> Self {
        Self { role, item, before, after: None }
    }

    /// It is written, and these bytes replace its first.
    pub fn starting_with(self, first: &[u8]) -> Self {
        Self { after: Some([first, &self.before[first.len()..]].concat()), ..self }
    }
}

/// Keys as they lie in a buffer.
pub fn pack(key: Key, keys: impl IntoIterator<Item = u64>) -> Vec<u8> {
    let keys = keys.into_iter();
    match key.size() {
        1 => keys.map(|bits| bits as u8).collect(),
        2 => keys.flat_map(|bits| (bits as u16).to_le_bytes()).collect(),
        4 => keys.flat_map(|bits| (bits as u32).to_le_bytes()).collect(),
        _ => keys.flat_map(u64::to_le_bytes).collect(),
    }
}

impl Data {
    pub const ALL: [(&str, Self); 13] = [
        ("uniform", Self::Uniform),
        ("normal", Self::Normal),
        ("unit", Self::Unit),
        ("masked", Self::Masked),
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
    pub fn keys(self, key: Key, len: usize, seed: u64) -> Vec<u64> {
        let mut rng = Rng::with_seed(seed);
        let all = if key == Key::Bool { 1 } else { u64::MAX >> (64 - key.size() * 8) };
        let (few, extremes): ([u64; 16], _) = (std::array::from_fn(|_| rng.u64(..)), extremes(key));
        let rising = |at: usize| (at as f64 / len as f64 * (all / 4) as f64) as u64;
        let draw = |at: usize| match self {
            Self::Uniform => rng.u64(..),
            Self::Normal => encode(key, normal(&mut rng)),
            Self::Unit => encode(key, rng.f64()),
            Self::Masked => {
                encode(key, if rng.u32(..5000) == 0 { normal(&mut rng) } else { f64::NEG_INFINITY })
            }
            Self::And(times) => (0..times).fold(u64::MAX, |bits, _| bits & rng.u64(..)),
            Self::Bits(mask) => rng.u64(..) & mask,
            Self::Few => few[rng.usize(..few.len())],
            Self::Clusters => {
                let nth = rng.usize(..few.len());
                few[nth].wrapping_add(if rng.u32(..4) == 0 { 0 } else { rng.u64(..) >> (4 * nth + 3) })
            }
            Self::Scales => (rng.u64(..) & all) >> rng.u32(..=all.ilog2()),
            Self::Sorted => rising(at + 1),
            Self::Reversed => rising(len - at),
            Self::Constant => few[0],
            Self::Extremes => extremes[rng.usize(..extremes.len())],
        };
        (0..len).map(draw).map(|bits| bits & all).collect()
    }
}

fn encode(key: Key, value: f64) -> u64 {
    match key {
        Key::F16 => f16::from_f64(value).to_bits().into(),
        Key::Bf16 => bf16::from_f64(value).to_bits().into(),
        Key::F32 => (value as f32).to_bits().into(),
        Key::F64 => value.to_bits(),
        _ => (value * 1e6) as i64 as u64,
    }
}

/// By the Box-Muller transform.
pub fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}
