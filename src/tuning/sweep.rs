//! The numbers of `plan/sweep.rs`.

use super::{RADIX, Shape, Tuning};

/// Up to here one pass leaves runs that fit a workgroup.
const ONE_PASS: u32 = 1_200_000;

impl Tuning {
    /// The threads and items of a sweep's scatter, where they are not the plain one's. Each tile looks
    /// back, so fewer are better.
    pub(super) fn sweeping_shape(items: u32, digits: usize, count_varies: bool) -> Option<(u32, u32)> {
        match items.next_power_of_two().ilog2() {
            // Two to a multiprocessor take 2^20 items, and few items a thread compile sooner.
            19..=20 => Some((448, 10)),
            // Fewer items a thread end a small count sooner.
            23.. if digits == 2 || count_varies => Some((512, 10)),
            23.. => Some((384, 14)),
            _ => None,
        }
    }

    pub fn sweep_histogram(&self, items: u32) -> Shape {
        let threads = if self.is_short_sweep(items) { 1024 } else { 512 };
        self.shape(self.pick("sweep_histogram_threads", threads), self.pick("sweep_histogram_items", 8))
    }

    /// Enough to fill a large GPU.
    pub fn resident_workgroups(&self) -> u32 {
        self.pick("resident", 396)
    }

    /// A thread for each digit.
    pub fn per_digit(&self) -> Shape {
        self.shape(RADIX, 1)
    }

    /// How many groups' statuses a thread reads at once.
    pub fn look_back_window(&self) -> u32 {
        self.pick("window", 4)
    }

    /// Waiting this many reads takes about as long as counting a few late tiles.
    pub fn patience(&self) -> u32 {
        self.pick("patience", 500)
    }

    /// Only for tests: a bit for each tile in every 32 that never publishes.
    pub fn stalled_tiles(&self) -> u32 {
        self.pick("stalled_tiles", 0)
    }

    /// A small tile, unless only a larger one takes the runs of uniform keys. Many items a thread are
    /// faster on a full device, and slower on a few chunks. They also compile longer than is worth it
    /// for floats, which seldom get a finish.
    pub fn finish(&self, items: u32, floats: bool, count_varies: bool) -> Shape {
        let run = if items <= ONE_PASS { items / RADIX } else { items / RADIX / RADIX };
        let tile = self.pick("finish_tile", (run + run / 8).clamp(2048, 5632));
        let each = match tile {
            _ if floats || items <= 1 << 19 => 8,
            4097..=4608 => 18,
            _ if count_varies => 8,
            _ => 16,
        };
        self.counting_shape(tile, self.pick("finish_items", each))
    }

    /// Each that starts only to find that there is no finish costs a nanosecond, so small ones take
    /// several chunks each. Large ones have no registers for that loop.
    pub fn finish_workgroups(&self, finish: Shape) -> u32 {
        self.pick("finish_workgroups", if finish.tile() <= 2560 { 2112 } else { u32::MAX })
    }

    pub fn is_short_sweep(&self, items: u32) -> bool {
        items <= self.pick("short_sort", ONE_PASS)
    }

    /// The parameters of `sweep/choose.wgsl`, for a finish with this tile. Unless it `may_guess`, every
    /// run must be known to fit.
    pub fn finish_limits(&self, tile: u32, may_guess: bool) -> [(&'static str, u32); 4] {
        [
            ("chunk", tile),
            ("longest_run", if may_guess { self.pick("longest_run", tile / 16 * 15) } else { tile }),
            ("least_runs", if may_guess { self.pick("least_runs", 32) } else { u32::MAX }),
            ("short_sort", self.pick("short_sort", ONE_PASS)),
        ]
    }

    /// A chunk ends where a run does, so it needs room beyond its share of the items.
    pub fn chunk_spacing(&self, finish: Shape) -> u32 {
        finish.tile() / 32 * self.pick("spacing", 28)
    }

    /// The search for the ends of runs waits on memory, so it takes many probes at once.
    pub fn search(&self, items: u32) -> Shape {
        self.shape(
            self.pick("search_threads", 32),
            self.pick("search_items", if items <= 1 << 25 { 16 } else { 8 }),
        )
    }

    pub fn long_runs(&self) -> Shape {
        self.ranking_shape(256, (self.workgroup_words() / 2).min(2048))
    }
}
