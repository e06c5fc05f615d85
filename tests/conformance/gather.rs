//! Gathers and scatters: how a case describes each, and what it must write.

use fastrand::Rng;

use super::case::{Case, Count, Operation};
use super::data::{Contents, rubbish};
use crate::{Gather, Scatter};

/// The case's layout is that of these indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Indices {
    /// The items of a row that they point into.
    pub length: usize,
    /// Whether none repeats in its row, and a scatter is told so. Those for which a row has no item are out of range.
    pub are_unique: bool,
    /// How many are put out of range.
    pub strays: usize,
}

macro_rules! described {
    ($kind:ident, $case:expr, $indices:expr) => {{
        let mut builder = $kind::new($case.layout.length(), $indices.length);
        if let [rows, _] = $case.layout.shape[..] {
            builder = builder.rows(rows);
        }
        builder = $case.values.iter().fold(builder, |builder, &size| builder.values_of_size(size));
        match $case.count {
            Count::Fixed => builder,
            Count::Cpu(_) => builder.cpu_count(),
            Count::Gpu(_) => builder.gpu_count(),
        }
    }};
}

impl Case {
    pub fn gather(&self, indices: Indices) -> Gather {
        described!(Gather, self, indices)
    }

    pub fn scatter(&self, indices: Indices) -> Scatter {
        let scatter = described!(Scatter, self, indices);
        if indices.are_unique { scatter.unique_indices() } else { scatter }
    }
}

impl Indices {
    fn draw(self, rows: usize, capacity: usize, rng: &mut Rng) -> Vec<u32> {
        let (length, mut all) = (self.length as u32, Vec::new());
        for _ in 0..rows {
            let mut row = Vec::from_iter(0..capacity.max(self.length) as u32);
            rng.shuffle(&mut row);
            row.truncate(capacity);
            if !self.are_unique {
                row.fill_with(|| rng.u32(..length.max(1)));
            }
            all.extend(row);
        }
        // Times an item's size, the last two wrap round into the range.
        let strays = [length, u32::MAX, 1 << 30, 1 << 31].into_iter().cycle();
        for stray in strays.take(self.strays.min(all.len())) {
            let at = rng.usize(..all.len());
            all[at] = stray;
        }
        all
    }
}

pub fn moves(case: &Case, drawn: Indices, has_strays: &mut bool, rng: &mut Rng) -> Vec<Contents> {
    let (rows, length) = (case.layout.line_count(), drawn.length);
    let indices = drawn.draw(rows, case.layout.length(), rng);
    // The cell of each index that takes part, and the cell that it points to.
    let mut pairs = Vec::new();
    for (row, line) in case.lines().into_iter().enumerate() {
        for cell in line.cells() {
            match indices[cell] as usize {
                index if index < length => pairs.push([cell, row * length + index]),
                _ => *has_strays = true,
            }
        }
    }
    let mut extents = [indices.len(), rows * length];
    if matches!(case.operation, Operation::Gather(_)) {
        extents.reverse();
        pairs.iter_mut().for_each(|pair| pair.reverse());
    }

    let mut all = vec![Contents::new("indices", 4, indices.into_iter().flat_map(u32::to_le_bytes).collect())];
    for &size in &case.values {
        let [values, stale] = extents.map(|items| rubbish(items * size, rng));
        let mut moved = stale.clone();
        for [from, to] in &pairs {
            moved[to * size..][..size].copy_from_slice(&values[from * size..][..size]);
        }
        all.push(Contents::new("values", size, values));
        all.push(Contents::new("values_out", size, stale).starting_with(&moved));
    }
    all
}
