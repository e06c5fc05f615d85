//! The multiway merge sort.

use super::fitting::Policy;
use super::radix::Item;
use super::shape::Shape;

/// How a line's sorted tiles become one.
#[derive(Clone, Copy)]
pub(crate) struct Merges {
    pub levels: u32,
    /// The pieces that each level makes one of.
    pub ways: u32,
}

impl Policy {
    pub fn multiway_tile(&self, length: u32, items: u32, item: Item) -> Shape {
        let numbers = &self.numbers;
        let (tile, each) = (numbers.multiway_tile.at(length), numbers.multiway_items.at(items));
        let (tile, each) = if item.is_wide() {
            (tile.min(numbers.wide_tile), each.min(numbers.wide_items))
        } else {
            (tile, each)
        };
        // Those of `multiway/shares.wgsl`.
        let shape = self.counting_shape(tile, each);
        self.counting_beside(tile, each, numbers.most_ways + shape.threads + shape.tile() / 16 + 12)
    }

    /// As few levels as can be, and then as few ways.
    pub fn merges(&self, length: u32, tile: Shape, affordable_ways: u32) -> Merges {
        let tiles = u64::from(length.div_ceil(tile.tile()));
        let most = self.numbers.most_ways.min(affordable_ways).max(2);
        let reach = |ways: u32, levels| u64::from(ways).pow(levels) >= tiles;
        let levels = (1..).find(|&levels| reach(most, levels)).unwrap_or(1);
        Merges { levels, ways: (2..most).find(|&ways| reach(ways, levels)).unwrap_or(most) }
    }

    /// Their notes must fit the merge's own output: see `multiway/pivots.wgsl`.
    pub fn pivots_a_tile(&self, items: u32, tile: Shape, ways: u32) -> u32 {
        self.numbers.pivots_a_tile.at(items).min(tile.tile() / (ways + 8))
    }

    /// With the pivots that a workgroup takes. A thread's items are the pieces that it searches at once.
    pub fn pivot_search(&self, ways: u32) -> (Shape, u32) {
        let shape = self.of_whole_bits(self.numbers.pivot_threads, self.numbers.pivot_items);
        let pivots = (shape.tile() / ways.next_power_of_two()).max(self.numbers.least_pivots);
        (shape, (1 << pivots.ilog2()).min(self.numbers.most_pivots).min(shape.threads))
    }

    /// It has an item for each piece.
    pub fn cut_search(&self, ways: u32) -> Shape {
        let shape = self.of_whole_bits(self.numbers.cut_threads, 1);
        Shape { items: ways.div_ceil(shape.threads).next_power_of_two(), ..shape }
    }
}
