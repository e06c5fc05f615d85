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
        self.binned(step, false).uniform("bins", Place::Decisions).array("tile_lines", self.lines)
    }
}

impl Planner<'_> {
    /// Bins the segments, unless there are none or their bins already suit the algorithm.
    pub(super) fn bin_segments(&mut self) {
        let (segments, items) = (self.lines.count, self.lines.length);
        let longest_short = self.longest_short_line();
        let spacing = (self.long_shape().tile() / 2).clamp(1, longest_short);
        if !self.lines.segments || self.segment_tiles.is_some_and(|tiles| tiles.spacing == spacing) {
            return;
        }
        let numbers = (items / spacing).max(1);
        let tiles = Tiles {
            spacing,
            long_bin: longest_short.ilog2() + 1,
            lines: self.scratch("tile lines", 2 * u64::from(numbers)),
        };
        let short_lines = self.short_lines();
        self.segment_tiles = Some(tiles);

        let shape = self.tuning.per_item();
        let survivors = [("survivors", self.lines.survivors)];
        let binning = |step| {
            tiles
                .binned(step, true)
                .params(survivors)
                .array("offsets", OFFSETS)
                .array("bins", Place::Decisions)
        };
        let locate = Step::new(
            "locate the long segments",
            shaped("segments/locate", shape),
            self.grid(numbers.div_ceil(shape.threads)),
        );
        self.push(binning(locate).array("tile_lines", tiles.lines));
        for (label, fill) in [("count the segments by size", false), ("list the short segments", true)] {
            let kernel = shaped("segments/bin", shape).flag("FILL", fill).workgroup_array(2 * MAX_BINS);
            let step = Step::new(label, kernel, self.grid(segments.div_ceil(shape.tile())));
            self.push(binning(step).array("short_lines", fill.then_some(short_lines.into())));
        }
    }

    pub(super) fn sort_segments(&mut self, routes: Routes) {
        self.bin_segments();
        let (segments, items) = (self.lines.count, self.lines.length);
        let longest_short = self.longest_short_line();
        // Most runs are short, where the network is the faster.
        let sort = self.short_sort(longest_short, u32::MAX, self.algorithm() != Algorithm::Radix);
        // A segment fills more than half of its run, and each bin ends in one partial tile.
        let tiles = (2 * items / sort.shape.tile() + MAX_BINS).min(segments);
        let step = self.tile_step("sort of short segments", sort, tiles, routes);
        let step = step
            .array("offsets", OFFSETS)
            .params([("survivors", self.lines.survivors)])
            .array("short_lines", self.short_lines());
        self.push_tiled(step, sort.shape.tile());
        if items.min(self.lines.survivors) > longest_short {
            self.sort_long_lines(routes);
        }
    }

    /// For a kernel that includes `segments/offsets.wgsl` if there are segments.
    pub(super) fn with_offsets(&self, step: Step) -> Step {
        let Some(tiles) = self.segment_tiles else { return step };
        tiles
            .binned(step, false)
            .uniform("bins", Place::Decisions)
            .array("offsets", OFFSETS)
            .params([("survivors", self.lines.survivors)])
    }

    fn short_lines(&mut self) -> Place {
        self.scratch("short lines", self.lines.count.min(self.lines.length).into())
    }
}
