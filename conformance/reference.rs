//! The order that a sort must give, from Rust's own comparisons and a stable CPU sort.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;
use wgsort::{FloatOrder, Key, Sort};

use super::layout::{Layout, Line};

/// How keys compare.
#[derive(Clone, Debug)]
pub struct Order {
    pub key: Key,
    pub descending: bool,
    pub floats: FloatOrder,
    pub bits: Option<Range<u32>>,
}

impl Order {
    pub fn of(key: Key) -> Self {
        Self { key, descending: false, floats: FloatOrder::Total, bits: None }
    }

    /// The same order, as wgsort is told it.
    pub fn sort(&self, layout: &Layout) -> Sort {
        let mut sort = layout.sort(self.key).float_order(self.floats);
        if let Some(bits) = self.bits.clone() {
            sort = sort.bits(bits);
        }
        if self.descending { sort.descending() } else { sort }
    }

    pub fn arrange(&self, keys: &[u32], lines: Vec<Line>) -> Arrangement {
        let argsort = |line: Line| {
            let mut pairs: Vec<(u32, u32)> = line.cells().map(|cell| keys[cell]).zip(0..).collect();
            pairs.par_sort_by(
                |&(a, _), &(b, _)| if self.descending { self.compare(b, a) } else { self.compare(a, b) },
            );
            (line, pairs.into_iter().map(|(_, position)| position).collect())
        };
        Arrangement(lines.into_par_iter().map(argsort).collect())
    }

    /// The cells of each run of keys that compare equal, in sorted lines.
    pub fn ties(&self, sorted: &[u32], lines: &[Line]) -> Vec<Vec<usize>> {
        let runs = |line: &Line| {
            let cells: Vec<_> = line.cells().collect();
            cells
                .chunk_by(|&a, &b| self.compare(sorted[a], sorted[b]).is_eq())
                .map(Vec::from)
                .collect::<Vec<_>>()
        };
        lines.iter().flat_map(runs).collect()
    }

    fn compare(&self, a: u32, b: u32) -> Ordering {
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        match (&self.bits, self.key, self.floats) {
            (Some(bits), ..) => {
                let field = |key| (self.place_in_type(key) % (1 << bits.end)) >> bits.start;
                field(a).cmp(&field(b))
            }
            (_, Key::F32, FloatOrder::Total) => x.total_cmp(&y),
            (_, Key::F32, _) => x.partial_cmp(&y).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan())),
            (_, Key::I32, _) => a.cast_signed().cmp(&b.cast_signed()),
            _ => a.cmp(&b),
        }
    }

    /// How many bit patterns of the key's type come before it. Bit ranges select from this.
    fn place_in_type(&self, key: u32) -> i64 {
        const MIDDLE: i64 = 1 << 31;
        let (float, numpy) = (f32::from_bits(key), self.floats == FloatOrder::Numpy);
        let magnitude = i64::from(key) % MIDDLE;
        match self.key {
            Key::F32 if numpy && float.is_nan() => 2 * MIDDLE - 1,
            Key::F32 if float.is_sign_positive() || (numpy && float == 0.0) => MIDDLE + magnitude,
            Key::F32 => MIDDLE - 1 - magnitude,
            Key::I32 => MIDDLE + i64::from(key.cast_signed()),
            _ => key.into(),
        }
    }
}

/// For each line, the position that each of its sorted items comes from.
pub struct Arrangement(Vec<(Line, Vec<u32>)>);

impl Arrangement {
    /// `output`, once the items of `input` are sorted into it.
    pub fn items(&self, input: &[u32], output: &[u32]) -> Vec<u32> {
        self.fill(output, |line, position| input[line.cell(position as usize)])
    }

    /// `output`, once the indices are written to it.
    pub fn indices(&self, output: &[u32]) -> Vec<u32> {
        self.fill(output, |_, position| position)
    }

    fn fill(&self, output: &[u32], word: impl Fn(Line, u32) -> u32) -> Vec<u32> {
        let mut output = output.to_vec();
        for (line, positions) in &self.0 {
            line.cells().zip(positions).for_each(|(cell, &position)| output[cell] = word(*line, position));
        }
        output
    }
}

/// Names the first word that is wrong.
pub fn expect_equal(what: &str, actual: &[u32], expected: &[u32]) -> Result<(), String> {
    assert_eq!(actual.len(), expected.len());
    match actual.iter().zip(expected).position(|(a, b)| a != b) {
        Some(at) => {
            Err(format!("{what}: word {at} is {:#010x}, and should be {:#010x}", actual[at], expected[at]))
        }
        None => Ok(()),
    }
}
