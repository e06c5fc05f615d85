//! Sorts the runs that a sweep or a partition has left, from the spare or the output into the output.

use super::counting::Stretches;
use super::kernels::{in_teams, ranking, staged};
use super::route::Routes;
use super::{Place, Planner, Step};
use crate::tuning::{RADIX, Shape};

/// The caller's arrays, their outputs and their spares cannot be bound with fewer.
const STORAGE_BUFFERS: u32 = 6;

#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub shape: Shape,
    pub most_chunks: u32,
    /// Whether a run may exceed a tile.
    pub has_long_runs: bool,
    /// Whether the values are the keys' low words.
    pub wide: bool,
}

impl Planner<'_> {
    pub(super) fn may_finish(&self) -> bool {
        self.takes_shortcuts()
            && self.tuning.device.limits.max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
    }

    pub(super) fn most_long_runs(&self, shape: Shape) -> u32 {
        self.lines.items / shape.tile()
    }

    /// For a kernel that includes `sweep/lists.wgsl`.
    pub(super) fn listing(&mut self, finish: Finish, mut step: Step) -> Step {
        step.kernel = step.kernel.flag("ATOMIC_ROUTE", true);
        routing(step)
            .params([("chunk", finish.shape.tile())])
            .array("route", Place::Decisions)
            .array("chunks", self.chunks(finish))
            .array("long_runs", self.long_runs(finish))
    }

    pub(super) fn finish(&mut self, finish: Finish, routes: Routes) {
        let (Finish { shape, wide, .. }, chunks) = (finish, self.chunks(finish));
        let step = self.counting_step(Stretches::Chunks { wide }, shape, finish.most_chunks, routes);
        self.push_tiled(routed(step).array("chunks", chunks), shape.tile());
        if finish.has_long_runs {
            self.sort_long_runs(finish, routes);
        }
    }

    fn sort_long_runs(&mut self, finish: Finish, routes: Routes) {
        let long_runs = self.long_runs(finish);
        let workgroups =
            self.grid(self.most_long_runs(finish.shape).clamp(1, self.tuning.resident_workgroups()));
        let shape = self.tuning.long_runs();
        let kernel = staged(
            ranking(in_teams("sweep/long_runs", shape, self.tuning), shape),
            shape.ranking_stage_words(),
        )
        .workgroup_array(RADIX)
        .workgroup_array(Shape::SMALL_VARIABLES)
        .flag("WIDE", finish.wide)
        .flag("VALUES", routes.values.is_some());
        let step = routes.give_to(Step::new("radix sort of each long run", kernel, workgroups));
        self.push(self.word.give_to(routed(step).array("long_runs", long_runs)));
    }

    pub(super) fn chunks(&mut self, finish: Finish) -> Place {
        self.scratch("chunks", 2 * u64::from(finish.most_chunks))
    }

    fn long_runs(&mut self, finish: Finish) -> Place {
        self.scratch("long runs", 2 * u64::from(self.most_long_runs(finish.shape)))
    }
}

/// For a kernel that includes `sweep/route.wgsl` and does not read the route as a uniform.
pub(super) fn routing(mut step: Step) -> Step {
    step.kernel = step.kernel.flag("ROUTING", true);
    step
}

pub(super) fn routed(mut step: Step) -> Step {
    step.kernel = step.kernel.flag("ROUTING", false);
    step.uniform("route", Place::Decisions)
}
