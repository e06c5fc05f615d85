//! One sort to check: its description, its input, and how its buffers lie.

use fastrand::Rng;
use wgsort::{Algorithm, FloatOrder, Key, Sort, Sorter};

use super::data::Data;
use super::layout::{Layout, Line, Segments};
use super::reference::Order;

pub const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Radix, Algorithm::Bitonic];
pub const KEYS: [Key; 3] = [Key::U32, Key::I32, Key::F32];

#[derive(Clone, Debug)]
pub struct Case {
    pub order: Order,
    pub layout: Layout,
    pub algorithm: Algorithm,
    pub stable: bool,
    pub values: bool,
    pub indices: bool,
    pub outputs: bool,
    pub count: Count,
    pub data: Data,
    pub seed: u64,
    pub memory: Memory,
    /// Whether the caller supplies scratch, full of rubbish.
    pub scratch: bool,
    pub tuning: Tuning,
}

/// Values that replace the library's measured ones, to reach other shapes with short inputs.
pub type Tuning = &'static [(&'static str, u32)];

#[derive(Clone, Copy, Debug)]
pub enum Count {
    Fixed,
    Cpu(u32),
    Gpu(u32),
}

/// How the caller's ranges lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// A buffer each, with guard words at both ends.
    Apart,
    /// All in one buffer, with a few guard words between them or none.
    Packed,
}

impl Case {
    /// Uniform keys alone, ascending and in place.
    pub fn new(key: Key, capacity: usize) -> Self {
        Self {
            order: Order::of(key),
            layout: Layout::tensor(&[capacity], 0),
            algorithm: Algorithm::Auto,
            stable: true,
            values: false,
            indices: false,
            outputs: false,
            count: Count::Fixed,
            data: Data::Uniform,
            seed: capacity as u64,
            memory: Memory::Apart,
            scratch: false,
            tuning: &[],
        }
    }

    /// A draw from all the options.
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let layout = random_layout(rng);
        let length = layout.shape[layout.axis as usize];
        let mut ends = [rng.u32(..=32), rng.u32(..=32)];
        ends.sort_unstable();
        let count = rng.u32(..=length as u32 * 5 / 4);
        Self {
            order: Order {
                key: pick(rng, &KEYS),
                descending: rng.bool(),
                floats: pick(rng, &[FloatOrder::Total, FloatOrder::Numpy]),
                bits: rng.bool().then_some(ends[0]..ends[1]),
            },
            layout,
            algorithm: pick(rng, &ALGORITHMS),
            stable: rng.u32(..4) > 0,
            values: rng.bool(),
            indices: rng.bool(),
            outputs: rng.bool(),
            count: pick(rng, &[Count::Fixed, Count::Cpu(count), Count::Gpu(count)]),
            data: pick(rng, &Data::ALL).1,
            seed,
            memory: if rng.u32(..8) == 0 { Memory::Packed } else { Memory::Apart },
            scratch: rng.bool(),
            tuning: &[],
        }
    }

    pub fn sort(&self) -> Sort {
        type Option = fn(Sort) -> Sort;
        let options: [(bool, Option); 6] = [
            (!self.stable, Sort::unstable),
            (self.values, Sort::values::<u32>),
            (self.indices, Sort::indices),
            (self.outputs, Sort::outputs),
            (matches!(self.count, Count::Cpu(_)), Sort::cpu_count),
            (matches!(self.count, Count::Gpu(_)), Sort::gpu_count),
        ];
        let chosen = options.into_iter().filter(|(chosen, _)| *chosen);
        chosen.fold(self.order.sort(&self.layout).algorithm(self.algorithm), |sort, (_, option)| option(sort))
    }

    pub fn tune(&self, sorter: &Sorter) -> Sorter {
        self.tuning.iter().fold(sorter.clone(), |sorter, &(name, value)| sorter.with_tuning(name, value))
    }

    pub fn lines(&self) -> Vec<Line> {
        self.layout.lines(match self.count {
            Count::Fixed => usize::MAX,
            Count::Cpu(count) | Count::Gpu(count) => count as usize,
        })
    }
}

/// Up to about 2^15 items, in one array, a tensor or segments.
fn random_layout(rng: &mut Rng) -> Layout {
    let mut room = 15;
    let mut length = |rng: &mut Rng| {
        let magnitude = rng.u32(..=room).max(rng.u32(..=room));
        room -= magnitude;
        rng.usize(1 << magnitude >> 1..=1 << magnitude)
    };
    let (sorted, longest) = (length(rng), 1 << rng.u32(..16));
    match rng.u32(..4) {
        0 => Layout::tensor(&[sorted], 0),
        1 => Layout::segmented(sorted, pick(rng, &[Segments::UpTo(longest), Segments::PowerLaw(longest)])),
        _ => {
            let mut shape: Vec<_> = (0..rng.u32(1..4)).map(|_| length(rng) + 1).collect();
            let axis = rng.usize(..=shape.len());
            shape.insert(axis, sorted);
            Layout { row_gap: pick(rng, &[0, 0, 1, 5]), ..Layout::tensor(&shape, axis as isize) }
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
