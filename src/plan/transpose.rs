//! Long interleaved lines cannot be read a line at a time and still coalesce. They are transposed
//! into scratch, sorted there in place, and transposed back.

use super::kernels::shaped;
use super::route::{Route, Routes};
use super::{Place, Planner, Step, View};

impl Planner<'_> {
    pub(super) fn sort_transposed(&mut self, mut routes: Routes) {
        let mut outer = routes;
        for (name, route) in routes.each() {
            let (mut source, copy) = (route.source, self.spare(name, route));
            if source.place != Place::Nowhere {
                self.transpose(&format!("transpose the {name}"), source, copy, false);
                source = copy;
            }
            // The caller's array is free until the result comes back.
            *route = Route { spare: Some(route.destination), ..Route::new(source, copy) };
        }
        self.lines.interleaved = false;
        self.sort_lines(routes);
        self.lines.interleaved = true;
        for ((name, route), (_, outer)) in routes.each().zip(outer.each()) {
            self.transpose(&format!("transpose the {name} back"), route.destination, outer.destination, true);
        }
    }

    fn transpose(&mut self, label: &str, source: View, sink: View, back: bool) {
        let (shape, lines) = (self.tuning.transpose(), self.lines);
        let patch_lines = lines.inner.next_power_of_two().min(32).min(shape.tile());
        let patches = lines.inner.div_ceil(patch_lines) * lines.length.div_ceil(shape.tile() / patch_lines);
        let kernel =
            shaped("common/transpose", shape).switch("goes_back", back).workgroup_array(shape.padded_tile());
        let step = Step::new(label, kernel, self.grid(lines.count / lines.inner * patches));
        self.push(
            step.params([("patch_line_bits", patch_lines.ilog2())])
                .array("source", source)
                .array("sink", sink),
        );
    }
}
