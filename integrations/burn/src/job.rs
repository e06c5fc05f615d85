//! What one call asks for, and the plan that serves it along with calls of similar shapes.

use burn::tensor::DType;
use wgsort::{Key, Sort};

/// Up to this many items, capacities are powers of two. Past it, memory matters more than the number of plans.
const COARSE_ITEMS: usize = 1 << 24;

/// Which positions of each sorted line are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Ascending,
    Descending,
    /// Only the middle one, and of two the earlier.
    Median,
}

impl Order {
    pub fn kept_of(self, length: usize) -> usize {
        if self == Self::Median { 1 } else { length }
    }
}

/// An argsort of a tensor that is not empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job {
    pub dim: usize,
    pub lines: usize,
    pub length: usize,
    /// How many items lie between neighbours of a line, in row-major order.
    pub stride: usize,
    pub item_size: usize,
    pub class: Class,
}

/// All that a plan depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Class {
    pub key: Key,
    pub order: Order,
    pub rows: usize,
    pub pitch: usize,
}

impl Job {
    /// `most_items` is how many keys the device can sort at once.
    pub fn new(shape: &[usize], dtype: DType, dim: usize, order: Order, most_items: usize) -> Self {
        let (items, length) = (shape.iter().product::<usize>(), shape[dim]);
        let lines = items / length;
        assert!(items <= most_items, "this device sorts up to {most_items} items of {dtype:?}, not {items}");
        let [rows, pitch] = capacity([lines, length], most_items);
        let class = Class { key: key_of(dtype), order, rows, pitch };
        Self { dim, lines, length, stride: shape[dim + 1..].iter().product(), item_size: dtype.size(), class }
    }
}

impl Class {
    pub fn sort(self) -> Sort {
        // One array has faster algorithms than rows whose number varies.
        let sort = match self.rows {
            1 => Sort::new(self.key, self.pitch),
            rows => Sort::tensor(self.key, &[rows, self.pitch]).cpu_line_count(),
        };
        let sort = sort.cpu_count().leave_keys().indices();
        match self.order {
            Order::Ascending => sort,
            Order::Descending => sort.descending(),
            Order::Median => sort.median(),
        }
    }
}

/// A narrow number is sorted as the top bits of a 32-bit key, which has the same order.
pub(crate) fn key_of(dtype: DType) -> Key {
    match dtype {
        DType::F32 | DType::Flex32 | DType::F16 | DType::BF16 => Key::F32,
        DType::I32 | DType::I16 | DType::I8 => Key::I32,
        DType::U32 | DType::U16 | DType::U8 => Key::U32,
        DType::F64 => Key::F64,
        DType::I64 => Key::I64,
        DType::U64 => Key::U64,
        DType::QFloat(_) | DType::Bool(_) => {
            panic!("wgsort-burn sorts no quantized tensor: dequantize it first")
        }
    }
}

/// Rounds both sizes up, as far as the device allows.
fn capacity(sizes: [usize; 2], most_items: usize) -> [usize; 2] {
    let coarse = sizes.map(usize::next_power_of_two);
    let fine = sizes.map(|size| size.next_multiple_of(size.next_power_of_two().div_ceil(16)));
    [(coarse, COARSE_ITEMS.min(most_items)), (fine, most_items)]
        .into_iter()
        .find(|([rows, pitch], most)| rows.saturating_mul(*pitch) <= *most)
        .map_or(sizes, |(rounded, _)| rounded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capacities_round_less_as_they_near_the_limit() {
        assert_eq!(capacity([3, 1000], 1 << 29), [4, 1024]);
        assert_eq!(capacity([1, (1 << 24) + 1], 1 << 29), [1, 9 << 21]);
        assert_eq!(capacity([3, 1000], 4000), [3, 1024]);
        assert_eq!(capacity([3, 1000], 3000), [3, 1000]);
    }
}
