//! Where a sort's arrays come from, go to, and lie in between.

use super::{Place, Step, View};

/// An array's way from its source to its destination, turn about through a spare.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// `Nowhere` for indices, which the first kernel generates.
    pub source: View,
    pub destination: View,
    /// How the destination's memory is used between passes.
    pub between: View,
    /// None until it is needed.
    pub spare: Option<View>,
}

#[derive(Clone, Copy)]
pub(super) struct Routes {
    pub keys: Route,
    pub values: Option<Route>,
    pub indices: Option<Route>,
}

impl Routes {
    /// For a kernel that takes each array from its source straight to its destination.
    pub fn give_to(self, step: Step) -> Step {
        step.array("keys_in", self.keys.source)
            .array("keys_out", self.keys.destination)
            .array("values_in", self.values.map(|values| values.source))
            .array("values_out", self.values.map(|values| values.destination))
            .array("indices", self.indices.map(|indices| indices.destination))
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
    pub fn new(source: View, destination: View) -> Self {
        Self { source, destination, between: destination, spare: None }
    }

    pub fn in_place(self) -> bool {
        self.source.place == self.destination.place
    }

    pub fn needs_spare(self, passes: u32) -> bool {
        passes > u32::from(!self.in_place())
    }

    /// Where the array lies once `done` of `passes` passes have each moved it.
    pub fn after(self, done: u32, passes: u32) -> View {
        // Counting back from the end lands on the destination. In place, the first pass must leave
        // it, so an odd number of passes ends on the spare.
        let away = if self.in_place() { done } else { passes - done };
        match (done, away % 2) {
            (0, _) => self.source,
            (_, 0) if done == passes => self.destination,
            (_, 0) => self.between,
            _ => self.spare.unwrap_or(Place::Nowhere.into()),
        }
    }
}
