//! Where an array lies between the passes of a sort.

use super::Place;

/// An array's way from its source to its destination, turn about through a spare.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// `Nowhere` for indices, which the first pass generates.
    pub source: Place,
    pub destination: Place,
    pub spare: Place,
    pub passes: u32,
}

impl Route {
    /// Whether `passes` can reach the destination without a spare.
    pub fn is_direct(source: Place, destination: Place, passes: u32) -> bool {
        passes == 0 || (passes == 1 && source != destination)
    }

    /// Where the array lies once `done` passes have run.
    pub fn after(self, done: u32) -> Place {
        // Counting back from the end lands on the destination. In place, the first pass must leave
        // it, so an odd number of passes ends on the spare.
        let away = if self.source == self.destination { done } else { self.passes - done };
        match (done, away % 2) {
            (0, _) => self.source,
            (_, 0) => self.destination,
            _ => self.spare,
        }
    }
}
