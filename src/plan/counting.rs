//! Dispatches of `tile/stretch.wgsl`, which sorts by counting within a workgroup, and the merge that
//! makes a line of a few such pieces.

use super::kernels::{in_teams, ranking, shaped, staged};
use super::route::Routes;
use super::{Planner, Step};
use crate::shader::Kernel;
use crate::tuning::{Shape, Tuning};

/// What a workgroup takes.
#[derive(Clone, Copy)]
pub(super) enum Stretches {
    Lines,
    Pieces,
    /// Those of a finish. If `wide`, the values are the keys' low words.
    Chunks {
        wide: bool,
    },
}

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
            let step = self.counting_step(Stretches::Lines, shape, lines.count, routes);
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
        let back = self.by_way_of_spares(&mut routes);
        let step = self.counting_step(Stretches::Pieces, shape, self.tile_count(shape.tile()), routes);
        self.push_tiled(step, shape.tile());

        let search = self.tuning.merge(self.lines.length.div_ceil(shape.tile()));
        let kernel = shaped("tile/merge", search).flag("VALUES", back.values.is_some());
        let step =
            Step::new("merge the pieces", kernel, self.grid(self.lines.items.div_ceil(search.threads)));
        self.push(self.word.give_to(back.give_to(step).params([("piece", shape.tile())])));
    }

    pub(super) fn counting_step(
        &self,
        stretches: Stretches,
        shape: Shape,
        tiles: u32,
        routes: Routes,
    ) -> Step {
        let (name, most_workgroups) = match stretches {
            Stretches::Lines => ("line", tiles),
            Stretches::Pieces => ("piece", tiles),
            Stretches::Chunks { .. } => ("chunk", self.tuning.finish_workgroups(shape)),
        };
        let is_bare = self.word.is_reversible() && routes.values.is_none() && routes.indices.is_none();
        let kernel = counting_kernel("tile/stretch", shape, self.tuning, if is_bare { 1 } else { 2 })
            .flag("CHUNKS", matches!(stretches, Stretches::Chunks { .. }))
            .flag("WIDE", matches!(stretches, Stretches::Chunks { wide: true }))
            .flag("MANY_TILES", self.loops_over(tiles) || most_workgroups < tiles)
            .flag("REVERSIBLE", self.word.is_reversible())
            .flag("VALUES", routes.values.is_some())
            .flag("INDICES", routes.indices.is_some());
        let workgroups = self.grid(tiles.min(most_workgroups));
        self.with_bins(routes.give_to(Step::new(format!("counting sort of each {name}"), kernel, workgroups)))
    }

    /// The parameters of a [`counting_kernel`].
    pub(super) fn with_bins(&self, step: Step) -> Step {
        self.word.give_to(step).params(self.tuning.bin_limits()).params([("low_bit", self.word.bits.start)])
    }
}

/// For `workgroup/counting.wgsl`, on items of so many words.
pub(super) fn counting_kernel(file: &'static str, shape: Shape, tuning: &Tuning, words: u32) -> Kernel {
    staged(ranking(in_teams(file, shape, tuning), shape), shape.counting_stage_words())
        // Its radix sort seldom runs, so that is built to compile quickly.
        .constant("BATCH", 2)
        .constant("WORDS", words)
        .flag("COMPARISON", false)
        .workgroup_array(Shape::COUNTING_VARIABLES)
}
