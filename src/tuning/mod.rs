//! Every measured number. None of them can change a result.
//!
//! They were measured on an NVIDIA H100 (Vulkan, driver 580), with and without its optional
//! features and limits. `wgsort bench --tune` tries other values.

mod counting;
mod groups;
mod partition;
mod shape;
mod sweep;

use std::collections::BTreeMap;

use crate::capabilities::Capabilities;
pub(crate) use shape::Shape;

pub(crate) const RADIX_BITS: u32 = 8;
pub(crate) const RADIX: u32 = 1 << RADIX_BITS;

/// The bitonic merges need room for more than their near bits and one thread's items.
const SMALLEST_TILE: u32 = 256;

/// Up to this many items cannot fill the device, so latency counts and throughput does not.
const SMALL_SORT: u32 = 1 << 17;

/// What a scatter moves.
#[derive(Clone, Copy)]
pub(crate) enum Cargo {
    NarrowKeys,
    Keys,
    Pairs,
}

/// The policies for one device.
#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    pub device: Capabilities,
    pub overrides: BTreeMap<String, u32>,
}

impl Tuning {
    pub fn new(device: Capabilities) -> Self {
        let overrides = BTreeMap::new();
        Self { device, overrides }
    }

    fn pick(&self, name: &str, measured: u32) -> u32 {
        self.overrides.get(name).copied().unwrap_or(measured)
    }

    /// Whether kernels are built for speed: see `shader.rs`. Unrolling keeps a thread's items in
    /// registers, and without it a sort takes twice as long.
    pub fn specialize(&self) -> bool {
        self.pick("specialize", (!self.device.slow_compiler).into()) != 0
    }

    /// Whether `Algorithm::Auto` takes the sweep, the counting sort and the merge. Software drivers
    /// gain nothing by them, and take long to compile them.
    pub fn takes_shortcuts(&self) -> bool {
        self.pick("shortcuts", (!self.device.slow_compiler).into()) != 0
    }

    /// The widest subgroup that the driver claims, if it has any.
    pub fn max_width(&self) -> Option<u32> {
        let claimed =
            self.device.subgroup_widths.as_ref().map(|widths| self.pick("max_width", *widths.end()));
        self.emulated_width().or(claimed)
    }

    /// Whether subgroups will line up with teams, unless the driver misreports them.
    pub fn expects_subgroups(&self) -> bool {
        let narrowest = self.device.subgroup_widths.as_ref().map_or(0, |widths| *widths.start());
        self.pick("expects_subgroups", (narrowest >= self.lanes()).into()) != 0
    }

    /// Only for tests: see `workgroup/emulation.wgsl`.
    pub fn emulated_width(&self) -> Option<u32> {
        self.overrides.get("emulated_width").copied()
    }

    /// Teams match subgroups, up to a ballot word's 32 lanes.
    pub fn lanes(&self) -> u32 {
        self.pick("lanes", self.max_width().map_or(32, |width| width.min(32)))
    }

    /// The widest whole teams within `threads` that the device allows.
    fn shape(&self, threads: u32, items: u32) -> Shape {
        let lanes = self.lanes();
        let threads = (threads.min(self.device.max_threads()) / lanes).max(1) * lanes;
        Shape { threads, items, lanes }
    }

    /// The workgroup words left for a kernel's arrays.
    fn workgroup_words(&self) -> u32 {
        let emulation = self.emulated_width().map_or(0, |_| self.device.max_threads());
        (self.device.limits.max_compute_workgroup_storage_size / 16 * 4)
            .saturating_sub(Shape::SMALL_VARIABLES + emulation)
    }

    /// A tile to rank. Each team has its counters where the tile will lie, so narrow teams are
    /// fewer, and their threads take more items.
    fn ranking_shape(&self, threads: u32, tile: u32) -> Shape {
        let shape = self.shape(threads.min(tile / RADIX * self.lanes()), 1);
        Shape { items: (tile / shape.threads).max(1), ..shape }
    }

    /// Large tiles write long runs; small ones give every multiprocessor work. Through Vulkan a
    /// multiprocessor shares 48 KiB among its workgroups, so the best shapes take just under a half
    /// or a third of that.
    pub fn scatter(
        &self,
        items: u32,
        cargo: Cargo,
        swept_digits: Option<usize>,
        count_varies: bool,
    ) -> Shape {
        let plain = match (items.next_power_of_two().ilog2(), cargo) {
            (..=18, _) => (256, 8),
            (19..=22, _) => (256, 16),
            (_, Cargo::Pairs) => (384, 14),
            (28.., _) => (256, 20),
            (_, Cargo::Keys) => (256, 13),
            (_, Cargo::NarrowKeys) => (256, 9),
        };
        let (threads, each) = swept_digits
            .and_then(|digits| Self::sweeping_shape(items, digits, count_varies))
            .unwrap_or(plain);
        self.fitting_scatter(self.pick("threads", threads), self.pick("items", each), 0)
    }

    /// The largest tile up to this one that leaves room for `other_words`.
    fn fitting_scatter(&self, threads: u32, each: u32, other_words: u32) -> Shape {
        let mut shapes = (1..=threads * each).rev().map(|tile| self.ranking_shape(threads, tile));
        let fits = |shape: &Shape| {
            shape.ranking_stage_words().next_multiple_of(4) + shape.scan_words() + RADIX + other_words
                <= self.workgroup_words()
        };
        shapes.find(fits).unwrap_or(self.ranking_shape(threads, 1))
    }

    /// The logarithm of the tiles in a block. Longer blocks shorten the scan, while enough remain to
    /// fill the device. A block's counts before its last tile must fit 16 bits.
    pub fn block_bits(&self, tiles: u32, most_blocks: u32, scatter: Shape) -> u32 {
        let wanted = tiles
            .div_ceil(self.pick("blocks", if tiles <= 256 { 128 } else { 512 }).min(most_blocks))
            .next_power_of_two();
        wanted.min(1 + 0xffff / scatter.tile()).ilog2()
    }

    pub fn histogram(&self, tile: u32) -> Shape {
        let threads = if tile.is_multiple_of(384) { 384 } else { 512 };
        let shape = self.shape(self.pick("histogram_threads", threads).min(tile), 1);
        Shape { items: tile.div_ceil(shape.threads), ..shape }
    }

    pub fn scan(&self, blocks: u32) -> Shape {
        let items = if blocks <= 256 { 2 } else { 4 };
        self.shape(self.pick("scan_teams", 4) * self.lanes(), self.pick("scan_items", items))
    }

    /// The most threads that a tile sort may have: a power of two.
    fn tile_threads(&self) -> u32 {
        1 << self.shape(self.pick("tile_threads", 512), 1).threads.ilog2()
    }

    /// The longest line that one workgroup sorts.
    pub fn largest_tile(&self) -> u32 {
        // A quarter more leaves room for padding and for a scan.
        let fitting = (self.workgroup_words() / 5 * 4).min(self.tile_threads() * 32).max(SMALLEST_TILE);
        self.pick("largest_tile", 8192).min(1 << fitting.ilog2())
    }

    /// The longest segment that one workgroup sorts. Shorter ones pay for a larger tile's registers.
    pub fn largest_segment_tile(&self) -> u32 {
        self.pick("segment_tile", 2048).min(self.largest_tile())
    }

    /// The tile in which the bitonic network works on long lines.
    pub fn piece(&self) -> u32 {
        self.pick("piece", 4096).min(self.largest_tile())
    }

    /// A tile of at least `least` slots, for a sort of `slots` in all. Many items a thread keep the
    /// work in registers, but a small sort finishes sooner on more threads.
    pub fn tile(&self, least: u32, slots: u32, bitonic: bool) -> Shape {
        let tile = self.pick("smallest_tile", 1024).min(self.largest_tile()).max(least);
        let items = match (bitonic, least) {
            _ if slots <= SMALL_SORT => 4,
            (true, ..=32) => 8,
            (false, ..=4096) => (tile / 128).max(8),
            _ => 16,
        };
        let threads = (tile / self.pick("tile_items", items)).clamp(self.lanes(), self.tile_threads());
        if bitonic { self.shape(threads, tile / threads) } else { self.ranking_shape(threads, tile) }
    }

    /// How many interleaved lines fill a sector of memory.
    pub fn lines_abreast(&self) -> u32 {
        self.pick("lines_abreast", 8).min(self.largest_tile() / SMALLEST_TILE)
    }

    /// The network's cost an item grows with the length of a run, and the radix sort's does not.
    pub fn bitonic_wins_in_a_tile(&self, run: u32, items: u32) -> bool {
        run < self.pick("radix_from", if items <= SMALL_SORT { 2048 } else { 1024 })
    }

    /// For kernels that take each item or segment by itself.
    pub fn per_item(&self) -> Shape {
        self.shape(256, 4)
    }

    pub fn transpose(&self) -> Shape {
        self.shape(
            self.tile_threads().min(256),
            self.pick("transpose_items", 8).min(self.largest_tile() / 256),
        )
    }

    /// Browsers forbid overlapping bindings. Elsewhere sharing only helps under a tight limit.
    pub fn shares_bindings(&self, arrays: u32) -> bool {
        let must = self.device.browser || arrays > self.device.limits.max_storage_buffers_per_shader_stage;
        self.pick("share_bindings", must.into()) != 0
    }

    /// The largest grid. Where the count varies it stays small, since idle workgroups cost time too.
    pub fn max_workgroups(&self, count_varies: bool) -> u32 {
        self.pick("workgroups", if count_varies { 4096 } else { u32::MAX }).min(self.device.max_workgroups())
    }
}
