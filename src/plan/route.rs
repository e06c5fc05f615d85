//! Where a sort's arrays come from, go to, and lie in between.

use super::Place;
use crate::Sort;
use crate::operands::Role;

/// An array's way from its source to its destination, turn about through a spare.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// `Nowhere` for indices, which the first kernel generates.
    pub source: Place,
    pub destination: Place,
    /// `Nowhere` until it is needed.
    pub spare: Place,
}

#[derive(Clone, Copy)]
pub(super) struct Routes {
    pub keys: Route,
    pub values: Option<Route>,
    pub indices: Option<Route>,
}

impl Routes {
    pub fn of(sort: &Sort) -> Self {
        let route = |source, destination| Route {
            source,
            destination: Place::Caller(destination),
            spare: Place::Nowhere,
        };
        let array = |input, output| route(Place::Caller(input), if sort.outputs { output } else { input });
        Self {
            keys: array(Role::Keys, Role::KeysOut),
            values: sort.has_values().then(|| array(Role::Values, Role::ValuesOut)),
            indices: sort.indices.then(|| route(Place::Nowhere, Role::Indices)),
        }
    }

    pub fn each(&mut self) -> impl Iterator<Item = (&'static str, &mut Route)> {
        let all = [
            ("keys", Some(&mut self.keys)),
            ("values", self.values.as_mut()),
            ("indices", self.indices.as_mut()),
        ];
        all.into_iter().filter_map(|(name, route)| Some((name, route?)))
    }
}

impl Route {
    pub fn in_place(self) -> bool {
        self.source == self.destination
    }

    pub fn needs_spare(self, passes: u32) -> bool {
        passes > u32::from(!self.in_place())
    }

    /// Where the array lies once `done` of `passes` passes have each moved it.
    pub fn after(self, done: u32, passes: u32) -> Place {
        // Counting back from the end lands on the destination. In place, the first pass must leave
        // it, so an odd number of passes ends on the spare.
        let away = if self.in_place() { done } else { passes - done };
        match (done, away % 2) {
            (0, _) => self.source,
            (_, 0) => self.destination,
            _ => self.spare,
        }
    }
}
