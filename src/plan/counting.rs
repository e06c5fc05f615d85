//! Dispatches of `tile/stretch.wgsl`, which sorts by counting within a workgroup, and the merge that
//! makes a line of a few such pieces.

use super::kernels::{in_teams, ranking, shaped, staged};
use super::route::{Route, Routes};
use super::{Planner, Step};
use crate::tuning::Shape;

impl Planner<'_> {
    /// Whether each line's items are neighbours, and the choice of algorithm is ours.
    fn may_count(&self) -> bool {
        self.takes_shortcuts() && self.lines.are_stretches()
    }

    /// Plans the sort if the lines suit one workgroup each.
    pub(super) fn count_short_lines(&mut self, routes: Routes) -> bool {
        let lines = self.lines;
        let suits = self.may_count() && self.tuning.counting_wins(lines.length, lines.items);
        if suits {
            let shape = self.tuning.counting(lines.length, lines.items);
            let step = self.counting_step("of each line", shape, lines.count, routes);
            self.push_tiled(step, shape.tile());
        }
        suits
    }

    /// One digit takes no longer by the radix sort.
    pub(super) fn merges(&self) -> bool {
        self.may_count()
            && self.word.digits().len() > 1
            && self.tuning.merging_wins(self.lines.length, self.lines.items)
    }

    /// Sorts pieces into the spares, and merges them back. There are values or indices, not both.
    pub(super) fn sort_by_merging(&mut self, mut routes: Routes) {
        let shape = self.tuning.counting(self.tuning.merged_piece(self.lines.length), self.lines.items);
        let mut back = routes;
        for ((name, route), (_, back)) in routes.each().zip(back.each()) {
            back.source = self.spare(name, route);
            *route = Route::new(route.source, back.source);
        }
        let step = self.counting_step("of each piece", shape, self.tile_count(shape.tile()), routes);
        self.push_tiled(step, shape.tile());

        let (search, values) =
            (self.tuning.merge(self.lines.length.div_ceil(shape.tile())), back.indices.or(back.values));
        let kernel = shaped("tile/merge", search).flag("VALUES", values.is_some());
        let step =
            Step::new("merge the pieces", kernel, self.grid(self.lines.items.div_ceil(search.threads)));
        let step = Routes { keys: back.keys, values, indices: None }.give_to(step);
        self.push(self.word.give_to(step.params([("piece", shape.tile())])));
    }

    pub(super) fn counting_step(&self, label: &str, shape: Shape, tiles: u32, routes: Routes) -> Step {
        let reversible = self.word.is_reversible();
        let is_bare = reversible && routes.values.is_none() && routes.indices.is_none();
        let kernel = ranking(in_teams("tile/stretch", shape, self.tuning), shape)
            // Its radix sort seldom runs, so that is built to compile quickly.
            .constant("BATCH", 2)
            .constant("WORDS", if is_bare { 1 } else { 2 })
            .flag("COMPARISON", false)
            .flag("CHUNKS", false)
            .flag("MANY_TILES", self.loops_over(tiles))
            .flag("REVERSIBLE", reversible)
            .flag("WIDE", false)
            .flag("VALUES", routes.values.is_some())
            .flag("INDICES", routes.indices.is_some())
            .workgroup_array(Shape::COUNTING_VARIABLES);
        let step = Step::new(
            format!("counting sort {label}"),
            staged(kernel, shape.counting_stage_words()),
            self.grid(tiles),
        );
        self.word
            .give_to(routes.give_to(step))
            .params(self.tuning.bin_limits())
            .params([("low_bit", self.word.bits.start)])
    }
}
