//! Segments are binned by size on the GPU. One dispatch then sorts all the short ones, and the
//! long ones share the dispatches of one batched sort.

use super::kernels::shaped;
use super::route::Routes;
use super::{Place, Planner, Step};
use crate::Algorithm;
use crate::operands::Role;

const OFFSETS: Place = Place::Caller(Role::Offsets);
/// The words in each workgroup array of `segments/bin.wgsl`.
const MAX_BINS: u32 = 16;

/// How long segments number their tiles: see `segments/locate.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    pub spacing: u32,
    long_bin: u32,
    lines: Place,
}

impl Tiles {
    /// For a kernel that includes `segments/bins.wgsl` and fills the bins, or only reads them.
    fn binned(self, mut step: Step, binning: bool) -> Step {
        step.kernel = step
            .kernel
            .constant("LONG_BIN", self.long_bin)
            .flag("BINNING", binning)
            .flag("ATOMIC_BINS", binning);
        step.params([("tile_spacing", self.spacing)])
    }

    pub fn give_to(self, step: Step) -> Step {
        self.binned(step, false).uniform("bins", Place::Bins).array("tile_lines", self.lines)
    }
}

impl Planner<'_> {
    pub(super) fn sort_segments(&mut self, routes: Routes) {
        let (segments, items) = (self.lines.count, self.lines.length);
        let longest_short = self.tuning.largest_segment_tile();
        let long_shape =
            if self.long_lines_are_bitonic() { self.piece_shape() } else { self.scatter_shape() };
        let spacing = (long_shape.tile() / 2).clamp(1, longest_short);
        let numbers = (items / spacing).max(1);
        let tiles = Tiles { spacing, long_bin: longest_short.ilog2() + 1, lines: self.scratch(2 * numbers) };
        let short_lines = self.scratch(segments.min(items));
        self.segment_tiles = Some(tiles);

        let shape = self.tuning.binning();
        let binning = |step| tiles.binned(step, true).array("offsets", OFFSETS).array("bins", Place::Bins);
        let locate = Step::new(
            "locate the long segments",
            shaped("segments/locate", shape),
            self.grid(numbers.div_ceil(shape.threads)),
        );
        self.push(binning(locate).array("tile_lines", tiles.lines));
        for (label, fill) in [("count the segments by size", false), ("list the short segments", true)] {
            let kernel = shaped("segments/bin", shape).flag("FILL", fill).workgroup_array(2 * MAX_BINS);
            let step = Step::new(label, kernel, self.grid(segments.div_ceil(shape.tile())));
            self.push(binning(step).array("short_lines", fill.then_some(short_lines)));
        }

        // A segment fills more than half of its run, and each bin ends in one partial tile.
        let sort = self.short_sort(longest_short, u32::MAX, self.sort.algorithm != Algorithm::Radix);
        let short_tiles = (2 * items / longest_short + tiles.long_bin).min(segments);
        let step = self.tile_step("sort of short segments", sort, short_tiles, routes);
        self.push_tiled(step.array("offsets", OFFSETS).array("short_lines", short_lines), longest_short);
        if items > longest_short {
            self.sort_long_lines(routes);
        }
    }
}
