//! The scratch that arrays lie in between passes.

use super::route::{Route, Routes};
use super::{Planner, View};

impl Planner<'_> {
    pub(super) fn spare(&mut self, name: &'static str, route: &mut Route) -> View {
        *route.spare.get_or_insert_with(|| self.column(name))
    }

    /// A spare in which a wide key's halves lie side by side, as in its own array.
    pub(super) fn joint_spare(&mut self, halves: [&mut Route; 2]) {
        let place = self.scratch("keys", 2 * u64::from(self.lines.extent));
        for (half, offset) in halves.into_iter().zip([0, 4]) {
            half.spare = Some(View { place, offset, stride: 8 });
        }
    }

    /// Sends the arrays to their spares, and returns the way on from there, with any indices as values.
    pub(super) fn by_way_of_spares(&mut self, routes: &mut Routes) -> Routes {
        let mut onward = *routes;
        for ((name, route), (_, onward)) in routes.each().zip(onward.each()) {
            *onward = Route::new(self.spare(name, route), route.destination);
            *route = Route::new(route.source, onward.source);
        }
        Routes { keys: onward.keys, values: onward.indices.or(onward.values), indices: None }
    }
}
