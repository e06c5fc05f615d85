//! The plain radix sort and Onesweep.

use super::fitting::Policy;
use super::shape::Shape;
use super::tunable::Shapes;
use crate::kernels::wgsl::RADIX;

/// What a scatter moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    NarrowKey,
    Key,
    Pair,
    /// A word of key, and a value of several.
    LongValue,
    /// Two words of key, and any payload.
    WideKey,
}

impl Item {
    /// Whether it takes more registers than a pair.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::LongValue | Self::WideKey)
    }
}

/// Bare keys have the least scratch, and in a long sort the tables of smaller tiles would pass its bound.
const LEAST_KEY_TILE: u32 = 3072;
const LEAST_ONESWEEP_KEY_TILE: u32 = 3840;
const LEAST_KEY_SEGMENT_TILE: u32 = 2048;
/// Up to here any tables fit.
const FEW_KEYS: u32 = 1 << 20;

impl Policy {
    /// The table's threads and items, with more items where bare keys need a tile of `least`.
    fn scatter_of(&self, table: Shapes, items: u32, item: Item, least: u32) -> (u32, u32) {
        let (threads, each) = table.at(items);
        let least = if item == Item::Key && items > FEW_KEYS { least } else { 0 };
        // The device may cut the threads down.
        let reaches = |each: &u32| self.ranking_shape(threads, threads * each).tile() >= least;
        (threads, (each..2 * each).find(reaches).unwrap_or(each))
    }

    /// The largest tile up to that of these threads and items which fits.
    fn fitting_scatter(&self, (threads, each): (u32, u32)) -> Shape {
        let (threads, each) =
            (self.numbers.hooks.threads.unwrap_or(threads), self.numbers.hooks.items.unwrap_or(each));
        let largest = threads.saturating_mul(each).min(self.workgroup_words());
        let mut shapes = (1..=largest).rev().map(|tile| self.ranking_shape(threads, tile));
        // `radix/guess.wgsl` has a third scalar.
        let fits = |shape: &Shape| shape.ranking_words(shape.tile()) + RADIX + 4 <= self.workgroup_words();
        shapes.find(fits).unwrap_or(self.ranking_shape(threads, 1))
    }

    pub fn scatter(&self, items: u32, item: Item) -> Shape {
        let table = match item {
            Item::NarrowKey => self.numbers.radix.narrow_key_scatter,
            Item::Key => self.numbers.radix.key_scatter,
            _ => self.numbers.radix.pair_scatter,
        };
        self.fitting_scatter(self.scatter_of(table, items, item, LEAST_KEY_TILE))
    }

    /// The longest short segment. Long ones have a tile's tables for every so many items.
    pub fn segment_tile(&self, items: u32, item: Item) -> u32 {
        let least = if item == Item::Key && items > FEW_KEYS { LEAST_KEY_SEGMENT_TILE } else { 0 };
        self.numbers.tile.segment_tile.max(least).min(self.largest_tile())
    }

    /// The logarithm of the tiles in a block. A block's counts before its last tile must fit 16 bits.
    pub fn block_bits(&self, tiles: u32, most_blocks: u32, scatter: Shape) -> u32 {
        let wanted = tiles.div_ceil(self.numbers.radix.blocks.at(tiles).min(most_blocks)).next_power_of_two();
        wanted.min(1 + 0xffff / scatter.tile()).ilog2()
    }

    pub fn histogram(&self, tile: u32) -> Shape {
        let threads = if tile.is_multiple_of(384) { 384 } else { 512 };
        let shape = self.shape(threads.min(tile), 1);
        Shape { items: tile.div_ceil(shape.threads), ..shape }
    }

    pub fn scan(&self, blocks: u32) -> Shape {
        self.shape(
            self.numbers.radix.scan_warps.saturating_mul(self.lanes()),
            if blocks <= 256 { 2 } else { 4 },
        )
    }

    pub fn fill(&self) -> Shape {
        self.shape(RADIX, 4)
    }

    pub fn onesweep_scatter(&self, items: u32, item: Item, digits: u32, count_varies: bool) -> Shape {
        let numbers = &self.numbers.onesweep;
        let table = if digits == 2 || count_varies { numbers.brief_scatter } else { numbers.scatter };
        self.fitting_scatter(self.scatter_of(table, items, item, LEAST_ONESWEEP_KEY_TILE))
    }

    pub fn onesweep_histogram(&self, items: u32) -> Shape {
        self.shape(if items <= self.numbers.onesweep.short_sort { 1024 } else { 512 }, 8)
    }

    /// A small tile, unless only a larger one holds the buckets of uniform keys, by eight deviations.
    pub fn onesweep_local_sort(&self, items: u32) -> Shape {
        let (numbers, hooks) = (&self.numbers.onesweep, &self.numbers.hooks);
        let bucket = if items <= numbers.short_sort { items / RADIX } else { items / RADIX / RADIX };
        let roomy = (bucket + 8 * bucket.isqrt()).min(numbers.largest_chunk).max(2048);
        let tile = hooks.local_tile.unwrap_or(roomy);
        self.counting_shape(tile, hooks.local_items.unwrap_or(numbers.chunk_items.at(tile)))
    }

    /// The search for the ends of buckets waits on memory, so a subgroup takes many probes at once.
    pub fn search(&self, items: u32) -> Shape {
        self.shape(self.max_width().unwrap_or(0).clamp(32, 64), if items <= 1 << 25 { 16 } else { 8 })
    }
}
