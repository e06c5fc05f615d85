//! Dispatches of `tile/sort.wgsl`, which sorts within a workgroup.

use super::indirect::with_custom;
use super::kernels::{in_teams, ranking, staged};
use super::route::Routes;
use super::{Place, Planner, Step};
use crate::Algorithm;
use crate::operands::Role;
use crate::tuning::Shape;

/// A variant of the kernel.
#[derive(Clone, Copy)]
pub(super) struct TileSort {
    pub shape: Shape,
    pub bitonic: bool,
    /// Whether it takes pieces of long lines.
    pub pieces: bool,
    /// Whether it runs steps of a later stage; and if so, whether the indices break ties.
    pub merge: Option<bool>,
}

impl Planner<'_> {
    /// How many lines a tile must take at once for its reads and writes to coalesce.
    pub(super) fn lines_abreast(&self) -> u32 {
        if self.lines.interleaved {
            self.tuning.lines_abreast().min(self.lines.inner.next_power_of_two())
        } else {
            1
        }
    }

    pub(super) fn longest_short_line(&self) -> u32 {
        if self.lines.segments {
            self.tuning.largest_segment_tile()
        } else {
            self.tuning.largest_tile() / self.lines_abreast()
        }
    }

    /// The variant for whole lines in runs of up to `run` slots, `slots` of them in all.
    pub(super) fn short_sort(&self, run: u32, slots: u32, bitonic: bool) -> TileSort {
        let shape = self.tuning.tile(run * self.lines_abreast(), slots, bitonic);
        TileSort { shape, bitonic, pieces: false, merge: None }
    }

    pub(super) fn sort_short_lines(&mut self, routes: Routes) {
        let run = self.lines.length.next_power_of_two();
        let bitonic = match self.algorithm() {
            Algorithm::Auto => self.tuning.bitonic_wins_in_a_tile(run, self.lines.items),
            forced => forced == Algorithm::Bitonic,
        };
        let sort = self.short_sort(run, self.lines.count * run, bitonic);
        let tiles = self.lines.count.div_ceil(sort.shape.tile() / run);
        let step = self.tile_step("sort of each line", sort, tiles, routes);
        self.push_tiled(step.params([("run_bits", run.ilog2())]), sort.shape.tile());
    }

    pub(super) fn tile_step(&self, label: &str, sort: TileSort, tiles: u32, routes: Routes) -> Step {
        let TileSort { shape, bitonic, pieces, merge } = sort;
        let loaded_words = 1 + u32::from(merge == Some(true));
        let kernel = in_teams("tile/sort", shape, self.tuning)
            .constant("TILE_BITS", shape.tile().ilog2())
            .constant("ITEM_BITS", shape.items.ilog2())
            .constant("LOADED_WORDS", loaded_words)
            .constant("WORDS", loaded_words + 1)
            .flag("BITONIC", bitonic)
            .flag("COMPARISON", self.compares)
            .flag("REVERSIBLE", self.word.is_reversible())
            .flag("PIECES", pieces)
            .flag("MERGE", merge.is_some())
            .flag("MANY_TILES", self.loops_over(tiles))
            .flag("VALUES", routes.values.is_some())
            .flag("INDICES", routes.indices.is_some());
        let kernel = match bitonic {
            true => staged(kernel, shape.padded_tile()),
            false => staged(ranking(kernel, shape), shape.padded_tile().max(shape.ranking_stage_words())),
        };
        let step = Step::new(
            format!("{} {label}", if bitonic { "bitonic" } else { "radix" }),
            kernel,
            self.grid(tiles),
        )
        .params([("low_bit", self.word.bits.start), ("high_bit", self.word.bits.end)]);
        let step = self.word.give_to(routes.give_to(step));
        let Some(comparison) = self.comparison().filter(|_| self.compares) else { return step };
        with_custom(step, comparison)
            .params([
                ("record_size", self.sort.record_size() as u32),
                ("descending", self.sort.keys[0].descending.into()),
            ])
            .array("records", Place::Caller(Role::Keys(0)))
    }
}
