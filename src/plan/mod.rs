//! From the description of a sort to its dispatches, as plain data. Nothing here touches a GPU.
//!
//! Kernels sort by one word, and move one more. The simplest sorts are just that (`direct`); all
//! others are made of such sorts (`indirect`, `select`, `groups`).
//!
//! Lines that fit a tile are sorted by one dispatch (`tile`, `counting`). Longer ones take a merge
//! (`counting`), a radix sort (`sweep`, `radix`), a sample sort (`partition`) or the bitonic network
//! (`bitonic`). Segments are first binned into the two kinds (`segments`), and long interleaved lines
//! are transposed (`transpose`).

mod bitonic;
mod counting;
mod direct;
mod finish;
mod groups;
mod indirect;
mod kernels;
mod lines;
mod partition;
mod radix;
mod route;
mod segments;
mod select;
mod spares;
mod step;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;
mod tile;
mod transpose;
mod word;

use std::fmt;

pub(crate) use kernels::exported;
pub(crate) use step::{Place, Step, View};
pub(crate) use word::Word;

use crate::capabilities::Capabilities;
use crate::error::{Result, ensure};
use crate::operands::Role;
use crate::shader::Kernel;
use crate::sort::Count;
use crate::tuning::{Shape, Tuning};
use crate::{Algorithm, Sort};
use lines::Lines;
use route::Routes;

/// All the dispatches of a sort, and the scratch that they use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    pub steps: Vec<Step>,
    pub scratch: Vec<Region>,
    /// Whether arrays that lie close in one buffer must share a binding.
    pub shares_bindings: bool,
}

/// A part of the scratch: its name and its bytes.
pub(crate) type Region = (&'static str, u64);

impl Schedule {
    pub fn new(sort: &Sort, tuning: &Tuning) -> Result<Self> {
        sort.check()?;
        ensure!(
            tuning.device.max_threads() > 0,
            Limit,
            "this device has no compute shaders (max_compute_invocations_per_workgroup is 0): WebGL cannot sort"
        );
        let (max_bytes, limit) = tuning.device.max_binding();
        for need in sort.needs() {
            ensure!(
                need.bytes <= max_bytes,
                Limit,
                "{} needs {} bytes, and one binding holds {max_bytes} on this device ({limit}), or {} 32-bit items: \
                 sort fewer, or raise the limit with wgsort::accelerate",
                need.role,
                need.bytes,
                max_bytes / 4
            );
        }
        let (uniform, most) = (
            sort.custom().and_then(|custom| custom.uniform_size),
            tuning.device.limits.max_uniform_buffer_binding_size,
        );
        ensure!(
            uniform <= Some(most),
            Limit,
            "the WGSL's uniform is larger than max_uniform_buffer_binding_size, {most} bytes: make it smaller"
        );
        if sort.output_extent() == 0 || sort.segments == Some(0) {
            return Ok(Self::default());
        }
        let most = max_bytes / 4;
        ensure!(
            sort.extent() <= most,
            Limit,
            "narrow keys are sorted as words, and one binding holds {most} of those on this device ({limit}): sort fewer"
        );
        let mut planner = Planner {
            sort,
            tuning,
            lines: Lines::of(sort),
            word: Word::default(),
            keeps_ties: true,
            compares: false,
            computed_keys: None,
            segment_tiles: None,
            schedule: Self::default(),
        };
        planner.set_count();
        if !planner.sort_directly() {
            planner.sort_indirectly();
        }

        let mut schedule = planner.schedule;
        let most_arrays = schedule.steps.iter().map(|step| step.arrays.len() as u32).max();
        schedule.shares_bindings = tuning.shares_bindings(most_arrays.unwrap_or(0));
        schedule.steps.iter().try_for_each(|step| step.check(&tuning.device.limits))?;
        let region = schedule.scratch.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0);
        ensure!(
            region <= max_bytes,
            Limit,
            "this sort needs {limit} to be {region}, and the device has {max_bytes}: raise that limit"
        );
        Ok(schedule)
    }

    /// The bytes that hold the regions, wherever they start.
    pub fn scratch_size(&self, device: &Capabilities) -> u64 {
        self.scratch.iter().map(|(_, bytes)| bytes + device.storage_alignment() - 4).sum()
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().zip(1..).try_for_each(|(step, number)| write!(f, "\n{number:3}. {step}"))
    }
}

/// A schedule in the making.
struct Planner<'a> {
    sort: &'a Sort,
    tuning: &'a Tuning,
    lines: Lines,
    /// What `sort_lines` sorts by.
    word: Word,
    /// Whether it must keep the order of equal words.
    keeps_ties: bool,
    /// Whether its words are addresses of records, for the user's comparison.
    compares: bool,
    /// Ordinals to read in place of the first key: a key function's results, or a top-k's minima.
    computed_keys: Option<View>,
    segment_tiles: Option<segments::Tiles>,
    schedule: Schedule,
}

impl Planner<'_> {
    fn sort_lines(&mut self, routes: Routes) {
        if self.lines.segments {
            self.sort_segments(routes);
        } else if self.lines.length <= self.longest_short_line() && !self.merges() {
            if !self.count_short_lines(routes) {
                self.sort_short_lines(routes);
            }
        } else if self.lines.interleaved && !self.long_lines_are_bitonic() {
            self.sort_transposed(routes);
        } else {
            self.sort_long_lines(routes);
        }
    }

    fn sort_long_lines(&mut self, routes: Routes) {
        if self.long_lines_are_bitonic() { self.bitonic_sort(routes) } else { self.radix_sort(routes) }
    }

    /// Past one tile the radix sort was the faster at every length measured.
    fn long_lines_are_bitonic(&self) -> bool {
        self.algorithm() == Algorithm::Bitonic
    }

    fn algorithm(&self) -> Algorithm {
        if self.compares { Algorithm::Bitonic } else { self.sort.algorithm }
    }

    /// Whether the counting sort, and all that builds on it, is open to it.
    fn takes_shortcuts(&self) -> bool {
        self.algorithm() == Algorithm::Auto && self.tuning.takes_shortcuts()
    }

    /// The shape whose tiles number the long lines.
    fn long_shape(&self) -> Shape {
        if self.long_lines_are_bitonic() { self.piece_shape() } else { self.scatter_shape() }
    }

    fn set_count(&mut self) {
        let kernel = Kernel::new("common/count").flag("FROM_GPU", self.sort.count == Count::Gpu);
        let step = Step::new("read the count", kernel, 1)
            .params([("capacity", self.lines.length)])
            .array("count_out", Place::Count);
        let bytes = ["count_byte0", "count_byte1", "count_byte2", "count_byte3"].into_iter().zip(0..);
        self.schedule.steps.push(match self.sort.count {
            Count::Fixed => return,
            Count::Cpu => bytes.fold(step, |step, (name, nth)| step.uniform(name, Place::CountByte(nth))),
            Count::Gpu => step.array("count_in", Place::Caller(Role::Count)),
        });
    }

    /// The region of this name, grown to hold these words.
    fn scratch(&mut self, name: &'static str, words: u64) -> Place {
        let regions = &mut self.schedule.scratch;
        let nth = regions.iter().position(|(other, _)| *other == name).unwrap_or_else(|| {
            regions.push((name, 4));
            regions.len() - 1
        });
        regions[nth].1 = regions[nth].1.max(words * 4);
        Place::Scratch(nth)
    }

    /// A word of scratch for each item.
    fn column(&mut self, name: &'static str) -> View {
        self.scratch(name, self.lines.extent.into()).into()
    }

    /// How many workgroups to start for this many pieces of work. Kernels loop over the rest.
    fn grid(&self, pieces: u32) -> u32 {
        pieces.min(self.tuning.max_workgroups(self.count_varies()))
    }

    fn count_varies(&self) -> bool {
        self.sort.count != Count::Fixed
    }

    /// Whether a kernel must be built with that loop. Built for speed, it does without if it can.
    fn loops_over(&self, pieces: u32) -> bool {
        self.grid(pieces) < pieces || !self.tuning.specialize()
    }

    /// Adds a dispatch that includes `common/lines.wgsl`.
    fn push(&mut self, mut step: Step) {
        step.kernel = self.lines.describe(step.kernel).flag("SPECIALIZE", self.tuning.specialize());
        if !self.tuning.specialize() {
            let switches = step.kernel.switches.iter_mut();
            step.params.extend(switches.map(|(&name, on)| (name, (on.take() == Some(true)).into())));
        }
        step.params.splice(..0, [("capacity", self.lines.length), ("zero", 0)]);
        let count = if self.sort.count == Count::Fixed { Place::Params } else { Place::Count };
        self.schedule.steps.push(step.params(self.lines.params()).uniform("count", count));
    }

    /// How many numbers `common/tiles.wgsl` hands out at most.
    fn tile_count(&self, tile: u32) -> u32 {
        match self.segment_tiles {
            Some(tiles) => self.lines.length / tiles.spacing,
            None => self.lines.count * self.lines.length.div_ceil(tile),
        }
    }

    /// Adds a dispatch that includes `common/tiles.wgsl`.
    fn push_tiled(&mut self, mut step: Step, tile: u32) {
        step.kernel = step.kernel.constant("TILE", tile);
        self.push(match self.segment_tiles {
            Some(tiles) => tiles.give_to(step),
            None => step,
        });
    }
}
