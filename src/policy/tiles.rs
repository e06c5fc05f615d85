//! Sorts within a workgroup.

use super::fitting::Policy;
use super::radix::Item;
use super::shape::{COUNTING_LIMIT, LARGEST_TILE, SMALLEST_TILE, Shape};

/// The counting sort of a shorter line would leave most of a workgroup idle.
const COUNTING_FROM: u32 = 65;
/// So few lines leave the device idle, and a tile that is too large costs them little.
pub(super) const FEW_LINES: u32 = 64;
/// A wide item takes five registers, and two workgroups should fit a multiprocessor.
const WIDE_ITEMS: u32 = 8;
pub(crate) const WIDE_TILE: u32 = 4096;

impl Policy {
    /// The most threads that a tile sort may have: a power of two.
    fn tile_threads(&self) -> u32 {
        1 << self.shape(512, 1).threads.ilog2()
    }

    /// The longest line that one workgroup sorts.
    pub fn largest_tile(&self) -> u32 {
        // A quarter more leaves room for padding and for a scan.
        let fitting = (self.workgroup_words() / 5 * 4).min(self.tile_threads() * 32);
        self.numbers.tile.largest_tile.min(1 << fitting.clamp(SMALLEST_TILE, LARGEST_TILE).ilog2())
    }

    /// A tile of at least `least` slots, for a sort of `slots` in all.
    pub fn tile(&self, least: u32, slots: u32) -> Shape {
        let numbers = &self.numbers;
        let tile = self.largest_tile().min(1024).max(least).max(self.least_threads());
        // Many items a thread keep the work in registers, but a small sort ends sooner on more threads.
        let items = if slots <= numbers.small_sort { 4 } else { numbers.tile.bitonic_items.at(least) };
        let threads = (tile / numbers.hooks.tile_items.unwrap_or(items))
            .clamp(self.least_threads(), self.tile_threads());
        self.shape(threads, tile / threads)
    }

    /// The tile in which the bitonic network works on long lines.
    pub fn piece(&self, items: u32) -> Shape {
        // Each of the lines abreast must span two threads.
        let least = 2 * self.lines_abreast() * self.numbers.hooks.tile_items.unwrap_or(0).max(32);
        self.tile(least.max(4096).min(self.largest_tile()), items)
    }

    /// The merge sort's tile: a power of two. A small sort ends sooner with fewer items a thread.
    pub fn merge(&self, items: u32) -> Shape {
        let each = if items <= 1 << 19 { 8 } else { 16 };
        let shape = self.of_whole_bits((self.largest_tile() / each).min(128), each);
        Shape { items: each.min(self.largest_tile() / shape.threads), ..shape }
    }

    /// Eight interleaved lines fill a sector of memory.
    pub fn lines_abreast(&self) -> u32 {
        (self.largest_tile() / SMALLEST_TILE).min(8)
    }

    pub fn transpose(&self) -> Shape {
        self.shape(self.tile_threads().min(256), (self.largest_tile() / 256).min(8))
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
        // A thread takes on up to so many where its workgroup would not fit.
        let most = self.numbers.counting.counting_items.at(u32::MAX).max(8);
        let with_warps = |warps| self.shape(warps * lanes, most);
        let more_items = [items, 8, most].into_iter().filter(|&more| more >= items).map(with_items);
        let fewer_warps = (1..with_items(most).warps()).rev().map(with_warps);
        more_items.chain(fewer_warps).find(fits).unwrap_or(with_warps(1))
    }

    /// The counting sort's tile for ranges of this length, in a sort of `items` in all.
    pub fn counting(&self, length: u32, items: u32) -> Shape {
        // A small sort ends sooner on more threads.
        let each = match items <= self.numbers.small_sort {
            true if length <= 2048 => 4,
            true => 8,
            false => self.numbers.counting.counting_items.at(length),
        };
        self.counting_shape(length, each)
    }

    /// The same for whole lines.
    pub fn counting_of_lines(&self, length: u32, lines: u32, item: Item) -> Shape {
        let (numbers, items) = (&self.numbers, length * lines);
        let is_small = lines <= FEW_LINES && items <= numbers.small_sort;
        // With powers of two, sorts of changing shapes share pipelines.
        let roomy = length.next_power_of_two().max(self.largest_tile().min(1024));
        let shared = Some(self.counting(roomy, items)).filter(|shape| is_small && shape.tile() >= length);
        self.for_item(shared.unwrap_or(self.counting(length, items)), item)
    }

    /// At least the same tile.
    pub fn for_item(&self, shape: Shape, item: Item) -> Shape {
        if item.is_wide() { self.counting_shape(shape.tile(), shape.items.min(WIDE_ITEMS)) } else { shape }
    }

    pub fn wide_counting_wins(&self, length: u32) -> bool {
        (COUNTING_FROM..=WIDE_TILE.min(self.largest_tile())).contains(&length)
    }

    pub fn counting_wins(&self, length: u32, items: u32) -> bool {
        // Unlike a tile sort's, its tile need not be a power of two.
        (COUNTING_FROM..=self.largest_tile() / 2 * 3).contains(&length)
            && self.counting(length, items).tile() >= length
    }

    /// A power of two. It is also the longest segment that one workgroup sorts.
    pub fn longest_stretch(&self, mean_segment: u32) -> u32 {
        self.numbers.counting.longest_stretch.at(mean_segment).min(self.largest_tile())
    }

    /// The tile that several rows share. None if they are too few to fill the device, or faster in a workgroup each.
    pub fn stretch_of_rows(&self, length: u32, items: u32, item: Item) -> Option<Shape> {
        // The network beats it on the shortest rows, but moves no wide items.
        let lengths = if item.is_wide() { 1 } else { 33 }..=192;
        (lengths.contains(&length) && items > self.numbers.small_sort)
            .then(|| self.for_item(self.counting((4 * length).next_power_of_two().max(512), items), item))
            .filter(|shape| shape.tile() >= length)
    }

    pub fn counts_segments(&self) -> bool {
        self.numbers.shortcuts && self.counting(self.largest_tile(), u32::MAX).tile() >= self.largest_tile()
    }
}
