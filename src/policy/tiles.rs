//! Sorts within a workgroup.

use super::fitting::Policy;
use super::numbers::Numbers;
use super::radix::Item;
use super::shape::{COUNTING_LIMIT, LARGEST_TILE, SMALLEST_TILE, Shape};
use crate::array::Array;
use crate::kernels::wgsl;

impl Policy {
    /// The most threads that a tile sort may have: a power of two.
    fn tile_threads(&self) -> u32 {
        1 << self.shape(self.numbers.tile_threads, 1).threads.ilog2()
    }

    /// The longest line that one workgroup sorts.
    pub fn largest_tile(&self) -> u32 {
        // A quarter more leaves room for padding and for a scan.
        let fitting = (self.workgroup_words() / 5 * 4).min(self.tile_threads() * 32);
        self.numbers.largest_tile.min(1 << fitting.clamp(SMALLEST_TILE, LARGEST_TILE).ilog2())
    }

    /// A tile of at least `least` slots, for a sort of `slots` in all.
    pub fn tile(&self, least: u32, slots: u32, bitonic: bool) -> Shape {
        let numbers = &self.numbers;
        let tile = numbers.smallest_tile.min(self.largest_tile()).max(least).max(self.least_threads());
        let items = numbers.tile_items.unwrap_or(match bitonic {
            _ if slots <= numbers.small_sort => numbers.small_tile_items,
            true => numbers.bitonic_items.at(least),
            false => numbers.radix_items.at(tile),
        });
        let threads = (tile / items).clamp(self.least_threads(), self.tile_threads());
        let threads = if bitonic { threads } else { 1 << self.ranking_shape(threads, tile).threads.ilog2() };
        self.shape(threads, tile / threads)
    }

    /// The tile in which the bitonic network works on long lines.
    pub fn piece(&self, items: u32) -> Shape {
        // Each of the lines abreast must span two threads.
        let least = 2 * self.lines_abreast() * self.numbers.tile_items.unwrap_or(0).max(32);
        self.tile(self.numbers.piece.max(least).min(self.largest_tile()), items, true)
    }

    pub fn lines_abreast(&self) -> u32 {
        self.numbers.lines_abreast.min(self.largest_tile() / SMALLEST_TILE)
    }

    pub fn transpose(&self) -> Shape {
        let threads = self.numbers.transpose_threads;
        self.shape(
            threads.min(self.tile_threads()),
            self.numbers.transpose_items.min(self.largest_tile() / threads),
        )
    }

    /// A tile of at least this many slots if the device has room for it, and else its largest.
    pub(super) fn counting_shape(&self, slots: u32, items: u32) -> Shape {
        let (lanes, slots) = (self.lanes(), slots.clamp(32, COUNTING_LIMIT));
        let fits = |shape: &Shape| {
            shape.threads <= self.max_threads()
                && shape.tile() < COUNTING_LIMIT
                && shape.local_sort_words() <= self.workgroup_words()
        };
        let with_items = |items| {
            let threads =
                slots.div_ceil(items).next_multiple_of(self.thread_step()).max(self.least_threads());
            Shape { threads, items, lanes }
        };
        let most = self.numbers.most_counting_items;
        let with_warps = |warps| self.shape(warps * lanes, most);
        let more_items = [items, 8, most].into_iter().filter(|&more| more >= items).map(with_items);
        let fewer_warps = (1..with_items(most).warps()).rev().map(with_warps);
        more_items.chain(fewer_warps).find(fits).unwrap_or(with_warps(1))
    }

    /// The counting sort's tile for ranges of this length, in a sort of `items` in all.
    pub fn counting(&self, length: u32, items: u32) -> Shape {
        let numbers = &self.numbers;
        let each = if items <= numbers.small_sort {
            numbers.small_counting_items
        } else {
            numbers.large_counting_items
        };
        self.counting_shape(length, numbers.counting_items.unwrap_or(each.at(length)))
    }

    /// The same for whole lines.
    pub fn counting_of_lines(&self, length: u32, lines: u32, item: Item) -> Shape {
        let (numbers, items) = (&self.numbers, length * lines);
        let is_small = lines <= numbers.few_lines && items <= numbers.small_sort;
        let roomy = length.next_power_of_two().max(numbers.few_lines_tile.min(self.largest_tile()));
        let shared = Some(self.counting(roomy, items)).filter(|shape| is_small && shape.tile() >= length);
        let shape = shared.unwrap_or(self.counting(length, items));
        if item.is_wide() {
            self.counting_shape(shape.tile(), shape.items.min(numbers.wide_items))
        } else {
            shape
        }
    }

    pub fn wide_counting_wins(&self, length: u32) -> bool {
        (self.numbers.counting_from..=self.numbers.wide_tile.min(self.largest_tile())).contains(&length)
    }

    pub fn counting_wins(&self, length: u32, items: u32) -> bool {
        (self.numbers.counting_from..=self.largest_tile()).contains(&length)
            && self.counting(length, items).tile() >= length
    }

    /// Its tile is a power of two.
    pub fn window(&self) -> Shape {
        let Numbers { window_threads, window_items, .. } = self.numbers;
        let threads =
            window_threads.min(self.largest_tile() / window_items).max(SMALLEST_TILE / window_items);
        self.of_whole_bits(threads, window_items)
    }

    fn longest_tiny_segment(&self) -> u32 {
        self.numbers.tiny_segment.min(self.window().tile() / 4)
    }

    pub fn window_count(&self, items: u32) -> u32 {
        items.div_ceil(self.window().tile() - self.longest_tiny_segment())
    }

    pub fn windows(&self, windows: Array) -> wgsl::SegmentsWindows {
        wgsl::SegmentsWindows {
            window: self.window().tile(),
            longest_tiny: self.longest_tiny_segment(),
            windows,
        }
    }

    pub fn longest_counted_segment(&self) -> u32 {
        self.numbers.counted_segment.min(self.largest_tile())
    }

    /// The lengths that share a dispatch: those above the first, up to the second.
    pub fn counted_segments(&self) -> impl Iterator<Item = (u32, u32)> {
        let (tiny, spread) = (self.longest_tiny_segment(), self.numbers.segment_spread);
        let longest =
            std::iter::successors(Some(self.longest_counted_segment()), move |up_to| Some(up_to / spread));
        longest.take_while(move |&up_to| up_to > tiny).map(move |up_to| (tiny.max(up_to / spread), up_to))
    }

    pub fn counts_segments(&self, items: u32) -> bool {
        let longest = self.longest_counted_segment();
        self.numbers.shortcuts
            && self.longest_tiny_segment() < longest.min(items)
            && self.counted_segments().all(|(_, up_to)| self.counting(up_to, u32::MAX).tile() >= up_to)
    }
}
