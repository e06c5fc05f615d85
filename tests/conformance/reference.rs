//! The order that a sort must give, from Rust's own comparisons and a stable CPU sort.

use std::cmp::Ordering;
use std::ops::Range;

use half::{bf16, f16};
use rayon::prelude::*;

use super::data::pack;
use super::layout::{Layout, Line};
use super::nth::Nth;
use crate::{By, FloatOrder, Key, Place, Sort};

/// How keys compare. A key is given as its bits.
#[derive(Clone, Debug)]
pub struct Order {
    pub key: Key,
    pub descending: bool,
    pub floats: FloatOrder,
    pub bits: Option<Range<u32>>,
    pub nans: Option<Place>,
    /// With the bitmap's first bit. A key's own bits decide whether it is a null.
    pub nulls: Option<(Place, usize)>,
    /// A string's letters follow from 64 bits.
    pub string_width: Option<usize>,
    /// Whether the strings have any length up to that width, which also follows from their bits.
    pub has_offsets: bool,
}

const FIRST_OFFSET: usize = 5;

/// Tells a `Sort` or a `By` the order.
macro_rules! tell {
    ($order:expr, $builder:expr) => {{
        let told = $builder.float_order($order.floats);
        let told = $order.bits.iter().fold(told, |told, bits| told.bits(bits.clone()));
        let told = $order.nans.iter().fold(told, |told, &place| told.nans(place));
        let told =
            $order.nulls.iter().fold(told, |told, &(place, bit)| told.nulls(place).validity_offset(bit));
        let told = $order.string_width.iter().fold(told, |told, &width| told.string_width(width));
        if $order.descending { told.descending() } else { told }
    }};
}

impl Order {
    pub fn of(key: Key) -> Self {
        Self {
            key,
            descending: false,
            floats: FloatOrder::Total,
            bits: None,
            nans: None,
            nulls: None,
            string_width: None,
            has_offsets: false,
        }
    }

    pub fn sort(&self, layout: &Layout) -> Sort {
        tell!(self, layout.sort(self.key))
    }

    pub fn by(&self) -> By {
        tell!(self, By::new(self.key))
    }

    /// The bytes of a key.
    pub fn size(&self) -> usize {
        self.string_width.unwrap_or(self.key.size())
    }

    /// The type to draw its keys as.
    pub fn drawn_as(&self) -> Key {
        if self.string_width.is_some() { Key::U64 } else { self.key }
    }

    /// Keys as they lie in a buffer.
    pub fn pack(&self, keys: impl IntoIterator<Item = u64>) -> Vec<u8> {
        match self.string_width {
            Some(width) => keys.into_iter().flat_map(|key| letters(key, width)).collect(),
            None => pack(self.key, keys),
        }
    }

    fn length_of(&self, key: u64, width: usize) -> usize {
        let scrambled = key.wrapping_mul(0xd6e8_feb8_6659_fd93);
        if self.has_offsets {
            ((scrambled >> 40) as usize % (width + 1)) >> ((scrambled >> 38) % 2 * 2)
        } else {
            width
        }
    }

    /// The room for the bytes of so many strings, if they have offsets.
    pub fn string_bytes(&self, items: usize) -> Option<usize> {
        self.string_width.filter(|_| self.has_offsets).map(|width| FIRST_OFFSET + items * width)
    }

    /// The offsets and the bytes of such strings, as a sliced array has them.
    pub fn pack_strings(&self, keys: &[u64]) -> Option<[Vec<u8>; 2]> {
        let (width, room) = (self.string_width?, self.string_bytes(keys.len())?);
        let (mut offsets, mut bytes) = (vec![FIRST_OFFSET as u32], vec![b'z'; FIRST_OFFSET]);
        for &key in keys {
            bytes.extend(letters(key, self.length_of(key, width)));
            offsets.push(bytes.len() as u32);
        }
        bytes.resize(room, b'z');
        Some([bytemuck::cast_slice(&offsets).into(), bytes])
    }

    pub fn is_null(&self, key: u64) -> bool {
        self.nulls.is_some() && key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 62 == 2
    }

    pub fn compare(&self, a: u64, b: u64) -> Ordering {
        let set_apart = |place, a_is: bool, b_is: bool| {
            (a_is || b_is).then(|| if place == Place::Last { a_is.cmp(&b_is) } else { b_is.cmp(&a_is) })
        };
        let by_nulls = self.nulls.and_then(|(place, _)| set_apart(place, self.is_null(a), self.is_null(b)));
        let is_nan = |key| float(self.key, key).is_some_and(f64::is_nan);
        let by_nans = || {
            self.nans.filter(|_| self.bits.is_none()).and_then(|place| set_apart(place, is_nan(a), is_nan(b)))
        };
        let (low, high) = if self.descending { (b, a) } else { (a, b) };
        by_nulls.or_else(by_nans).unwrap_or_else(|| self.ascending(low, high))
    }

    fn ascending(&self, a: u64, b: u64) -> Ordering {
        if let Some(width) = self.string_width {
            return letters(a, self.length_of(a, width)).cmp(letters(b, self.length_of(b, width)));
        }
        match (&self.bits, float(self.key, a).zip(float(self.key, b)), self.floats) {
            (Some(_), ..) => self.field(a).cmp(&self.field(b)),
            (_, None, _) => integer(self.key, a).cmp(&integer(self.key, b)),
            (_, Some((x, y)), FloatOrder::Numpy) => {
                x.partial_cmp(&y).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan()))
            }
            // Widening would quieten signalling NaNs.
            _ => match self.key {
                Key::F16 => f16::from_bits(a as u16).total_cmp(&f16::from_bits(b as u16)),
                Key::Bf16 => bf16::from_bits(a as u16).total_cmp(&bf16::from_bits(b as u16)),
                Key::F32 => f32::from_bits(a as u32).total_cmp(&f32::from_bits(b as u32)),
                Key::F64 => f64::from_bits(a).total_cmp(&f64::from_bits(b)),
                _ => self.place_in_type(a).cmp(&self.place_in_type(b)),
            },
        }
    }

    /// The number in the bits that count.
    pub fn field(&self, key: u64) -> i128 {
        let place = self.place_in_type(key);
        self.bits.as_ref().map_or(place, |bits| (place % (1 << bits.end)) >> bits.start)
    }

    /// How many bit patterns of the key's type come before it. Bit ranges select from this.
    fn place_in_type(&self, key: u64) -> i128 {
        let middle = 1_i128 << (self.key.size() * 8 - 1);
        let (magnitude, numpy) = (i128::from(key) % middle, self.floats == FloatOrder::Numpy);
        match float(self.key, key) {
            Some(value) if value.is_nan() && self.nans.is_some() => {
                if (self.nans == Some(Place::Last)) == self.descending { 0 } else { 2 * middle - 1 }
            }
            Some(value) if numpy && value.is_nan() => 2 * middle - 1,
            Some(value) if i128::from(key) < middle || (numpy && value == 0.0) => middle + magnitude,
            Some(_) => middle - 1 - magnitude,
            None if matches!(self.key, Key::I8 | Key::I16 | Key::I32 | Key::I64) => {
                middle + integer(self.key, key)
            }
            None => key.into(),
        }
    }
}

/// Few letters, so that strings share their starts. Each 32 repeat the first, in another order.
fn letters(key: u64, width: usize) -> impl Iterator<Item = u8> {
    (0..width).map(move |nth| [0, b'a', 0x80, 0xff][(key >> ((nth + nth / 32) % 32 * 2)) as usize % 4])
}

pub fn float(key: Key, bits: u64) -> Option<f64> {
    match key {
        Key::F16 => Some(f16::from_bits(bits as u16).into()),
        Key::Bf16 => Some(bf16::from_bits(bits as u16).into()),
        Key::F8E5M2 => Some(f16::from_bits((bits as u16) << 8).into()),
        Key::F8E4M3 => {
            let (exponent, fraction) = ((bits >> 3 & 15) as i32, (bits & 7) as f64 / 8.0);
            let magnitude =
                if exponent == 0 { fraction / 64.0 } else { (1.0 + fraction) * 2_f64.powi(exponent - 7) };
            Some(if bits & 0x7f == 0x7f { f64::NAN } else { magnitude }.copysign(if bits & 0x80 == 0 {
                1.0
            } else {
                -1.0
            }))
        }
        Key::F32 => Some(f32::from_bits(bits as u32).into()),
        Key::F64 => Some(f64::from_bits(bits)),
        _ => None,
    }
}

pub fn integer(key: Key, bits: u64) -> i128 {
    match key {
        Key::I8 => (bits as i8).into(),
        Key::I16 => (bits as i16).into(),
        Key::I32 => (bits as i32).into(),
        Key::I64 => (bits as i64).into(),
        _ => bits.into(),
    }
}

/// Whether a cull keeps the item in a cell.
pub type Survives<'a> = &'a (dyn Fn(usize) -> bool + Sync);

/// Each key's order and its bits in every cell, the most significant key first.
pub struct Columns(pub Vec<(Order, Vec<u64>)>);

impl Columns {
    pub fn compare(&self, from: usize, a: usize, b: usize) -> Ordering {
        let mut orderings = self.0[from..].iter().map(|(order, keys)| order.compare(keys[a], keys[b]));
        orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Sorts each line, and says where in the output its items go.
    pub fn arrange(&self, lines: Vec<Line>, outputs: Vec<Line>, nth: Option<Nth>) -> Arrangement {
        self.arrange_some(lines, outputs, &|_| true, nth)
    }

    /// The same, for only the items of the cells that survive.
    pub fn arrange_some(
        &self,
        lines: Vec<Line>,
        outputs: Vec<Line>,
        survives: Survives,
        nth: Option<Nth>,
    ) -> Arrangement {
        let (order, keys) = &self.0[0];
        let argsort = |(input, output): (Line, Line)| {
            let mut pairs: Vec<(u64, u32)> = input.cells().map(|cell| keys[cell]).zip(0..).collect();
            pairs.retain(|&(_, position)| survives(input.cell(position as usize)));
            let later_keys = |a: u32, b: u32| self.compare(1, input.cell(a as usize), input.cell(b as usize));
            pairs.par_sort_by(|a, b| order.compare(a.0, b.0).then_with(|| later_keys(a.1, b.1)));
            let first = nth.map_or(0, |nth| nth.place_in(pairs.len()).unwrap_or(pairs.len()));
            let positions = pairs[first..].iter().take(output.length).map(|pair| pair.1).collect();
            Sorted { input, output, positions }
        };
        Arrangement(lines.into_par_iter().zip(outputs).map(argsort).collect())
    }

    /// Each run of sorted items that compare equal.
    pub fn ties(&self, arrangement: &Arrangement, survives: Survives) -> Vec<Tie> {
        let runs = |line: &Sorted| {
            let cell = |position: u32| line.input.cell(position as usize);
            let tie = |a: &u32, b: &u32| self.compare(0, cell(*a), cell(*b)).is_eq();
            let mut outputs = line.output.cells();
            let mut runs = line.positions.chunk_by(tie).peekable();
            let mut ties = Vec::new();
            while let Some(run) = runs.next() {
                // A top-k may cut the last run short, and then keep any of the items that tie with it.
                let positions: Vec<_> = match runs.peek() {
                    Some(_) => run.into(),
                    None => (0..line.input.length as u32)
                        .filter(|other| survives(cell(*other)) && tie(other, &run[0]))
                        .collect(),
                };
                let candidates = positions.into_iter().map(|position| (cell(position), position)).collect();
                ties.push(Tie { outputs: outputs.by_ref().take(run.len()).collect(), candidates });
            }
            ties
        };
        arrangement.0.iter().flat_map(runs).filter(|tie| tie.candidates.len() > 1).collect()
    }
}

/// Output cells that an unstable sort may fill with any of the candidates, each at most once.
pub struct Tie {
    pub outputs: Vec<usize>,
    /// Each item's cell in the input, and its position in its line.
    pub candidates: Vec<(usize, u32)>,
}

struct Sorted {
    input: Line,
    output: Line,
    positions: Vec<u32>,
}

impl Sorted {
    /// The cell that each item leaves, and the one that it goes to.
    fn moves(&self) -> impl Iterator<Item = (usize, usize)> {
        self.positions.iter().map(|&position| self.input.cell(position as usize)).zip(self.output.cells())
    }
}

pub struct Arrangement(Vec<Sorted>);

impl Arrangement {
    /// From the position that each sorted item comes from.
    pub fn of_one_array(positions: Vec<u32>) -> Self {
        let line = Line { start: 0, stride: 1, length: positions.len() };
        Self(vec![Sorted { input: line, output: line, positions }])
    }

    /// The cell that each sorted item comes from.
    pub fn sources(&self) -> Vec<usize> {
        self.0.iter().flat_map(Sorted::moves).map(|(from, _)| from).collect()
    }

    /// `output`, once the items of `input`, of `size` bytes each, are sorted into it.
    pub fn items(&self, size: usize, input: &[u8], mut output: Vec<u8>) -> Vec<u8> {
        for (from, to) in self.0.iter().flat_map(Sorted::moves) {
            // The usual size is spelt out, which keeps the largest benchmarks' checks quick.
            match size {
                4 => output[to * 4..][..4].copy_from_slice(&input[from * 4..][..4]),
                _ => output[to * size..][..size].copy_from_slice(&input[from * size..][..size]),
            }
        }
        output
    }

    /// `output`, once the indices are written to it.
    pub fn indices(&self, mut output: Vec<u8>) -> Vec<u8> {
        for (position, to) in self.0.iter().flat_map(|line| line.positions.iter().zip(line.output.cells())) {
            output[to * 4..][..4].copy_from_slice(&position.to_le_bytes());
        }
        output
    }
}

/// Names the first item that is wrong.
pub fn expect_equal(what: &str, size: usize, actual: &[u8], expected: &[u8]) -> Result<(), String> {
    if actual == expected {
        return Ok(());
    }
    let mut items = actual.chunks(size).zip(expected.chunks(size)).enumerate();
    Err(match items.find(|(_, (is, should))| is != should) {
        Some((at, (is, should))) => {
            format!("{what}: item {at} has bytes {is:02x?}, and should have {should:02x?}")
        }
        None => format!("{what} has {} bytes, and should have {}", actual.len(), expected.len()),
    })
}
