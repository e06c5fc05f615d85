//! The sample sort of a batch of long lines: one pass into buckets, and a finish.

use super::counting::counting_kernel;
use super::finish::{Finish, routing};
use super::kernels::in_teams;
use super::radix::Digit;
use super::route::{Route, Routes};
use super::{Place, Planner, Step};
use crate::tuning::RADIX;

/// The Rust side of `partition/bucket.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Buckets {
    bits: u32,
    splitters: Place,
}

impl Buckets {
    pub fn give_to(self, mut step: Step) -> Step {
        let buckets = 1 << self.bits;
        step.kernel = step.kernel.constant("BUCKETS", buckets).constant("BUCKET_BITS", self.bits);
        step.array("splitters", self.splitters)
    }

    pub fn search_in(self, mut step: Step) -> Step {
        step.kernel = step.kernel.workgroup_array(1 << self.bits);
        self.give_to(step)
    }
}

impl Planner<'_> {
    /// Two digits take no longer by their own passes.
    pub(super) fn partitions(&self) -> bool {
        self.may_finish()
            && self.lines.are_stretches()
            && self.word.digits().len() > 2
            && self.tuning.partition_wins(self.lines.length, self.lines.count)
    }

    /// Deals the items into the spares, and finishes from there. There are values or indices, not both.
    pub(super) fn partition(&mut self, mut routes: Routes) {
        let (lines, bits) = (self.lines, self.tuning.bucket_bits(self.lines.length));
        let buckets = Buckets { bits, splitters: self.scratch("splitters", u64::from(lines.count) << bits) };
        let back = self.by_way_of_spares(&mut routes);
        self.sample(buckets, routes.keys);

        let passes = self.plain_passes(&routes, self.tuning.partition());
        self.digit_pass(passes, Digit::Bucket(buckets));

        // Two neighbouring chunks exceed a tile, unless one ends a bucket of equal keys that does.
        let shape = self.tuning.bucket_finish(lines.length);
        let finish = Finish {
            shape,
            most_chunks: 3 * self.most_long_runs(shape) + 3 * lines.count,
            has_long_runs: true,
            wide: false,
        };
        let pack = self.tuning.per_bucket(bits);
        let kernel = in_teams("partition/pack", pack, self.tuning)
            .constant("RADIX", RADIX)
            .workgroup_array(pack.scan_words())
            .workgroup_array((1 << bits) + 1)
            .workgroup_array(1 << bits);
        let step = buckets.give_to(Step::new("pack the buckets", kernel, self.grid(lines.count)));
        let step = self.listing(finish, step.array("tables", passes.tables).params(passes.table_params()));
        self.push_tiled(step, passes.shape.tile());
        self.finish(finish, back);
    }

    fn sample(&mut self, buckets: Buckets, keys: Route) {
        let shape = self.tuning.sample(buckets.bits);
        let kernel = counting_kernel("partition/sample", shape, self.tuning, 1).flag("WIDE", false);
        let step = Step::new("sort a sample of each line", kernel, self.grid(self.lines.count))
            .array("keys_in", keys.source)
            .array("route", Place::Decisions);
        self.push(self.with_bins(buckets.give_to(routing(step))));
    }
}
