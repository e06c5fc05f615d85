//! The bitonic network on lines longer than a tile. Each dispatch runs as many steps as fit one.

use super::route::{Route, Routes};
use super::tile::TileSort;
use super::{Place, Planner};
use crate::tuning::Shape;

/// A merge over long distances still reads runs of at least 2^4 neighbouring items.
const NEAR_BITS: u32 = 4;

impl Planner<'_> {
    pub(super) fn piece_shape(&self) -> Shape {
        self.tuning.tile(self.tuning.piece(), self.lines.items, true)
    }

    pub(super) fn bitonic_sort(&mut self, mut routes: Routes) {
        let (shape, stable) = (self.piece_shape(), self.keeps_ties);
        if stable && routes.indices.is_none() {
            // Ties go by first position, so positions must travel with the items.
            let destination = self.spare("keys", &mut routes.keys);
            routes.indices = Some(Route::new(Place::Nowhere.into(), destination));
        }
        let run_bits = (shape.tile() / self.lines_abreast()).ilog2();
        let length_bits = self.lines.length.next_power_of_two().ilog2();
        let tiles = match self.lines.segments {
            true => self.tile_count(shape.tile()),
            false => self.lines.count.div_ceil(self.lines_abreast()) << (length_bits - run_bits),
        };
        let sort = TileSort { shape, bitonic: true, pieces: true, merge: None };
        let step = self.tile_step("sort of each piece", sort, tiles, routes);
        self.push_tiled(step.params([("run_bits", run_bits)]), shape.tile());

        routes.each().for_each(|(_, route)| route.source = route.destination);
        let merge = TileSort { merge: Some(stable), ..sort };
        for stage in run_bits..length_bits {
            // The steps at distances 2^m, for m below `high`, are still to run.
            let mut high = stage + 1;
            while high > 0 {
                let steps = if high > run_bits { (high - run_bits).min(run_bits - NEAR_BITS) } else { high };
                let (low, near_bits) = (high - steps, run_bits - steps);
                let label = format!("stage {stage}, steps {} to {low}", high - 1);
                let step = self.tile_step(&label, merge, tiles, routes).params([
                    ("run_bits", run_bits),
                    ("stage", stage),
                    ("fold", (high > stage).into()),
                    ("near_bits", near_bits),
                    ("skipped_bits", low - near_bits),
                ]);
                self.push_tiled(step, shape.tile());
                high = low;
            }
        }
    }
}
