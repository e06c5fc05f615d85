//! Top-k by thresholds.

use super::fitting::Policy;
use super::shape::Shape;

/// How `top_of_pieces.wgsl` shares a workgroup out.
#[derive(Clone, Copy)]
pub(crate) struct Teams {
    pub shape: Shape,
    /// Of one team: a power of two.
    pub threads: u32,
    pub groups: u32,
    pub room: u32,
}

impl Teams {
    pub fn piece(self) -> u32 {
        self.threads * self.shape.items
    }
}

/// A team's lists are read four entries at a time.
const SMALLEST_TEAM: u32 = 4;

impl Policy {
    /// The smallest team that has a thread for each group and holds a row, or else the largest.
    pub fn teams(&self, length: u32, top: u32, key_words: u32) -> Teams {
        let numbers = &self.numbers;
        // A thread has two entries of three words, and a team's own words are less than one more.
        let affordable = numbers.team_threads.min(self.workgroup_words() / 8);
        let workgroup = (1 << self.shape(affordable, 1).threads.ilog2()).max(SMALLEST_TEAM);
        let most_items = (numbers.team_items / key_words).max(2);
        let groups = top.saturating_mul(numbers.groups_an_item).max(numbers.least_groups).min(workgroup);
        let threads =
            groups.max(length.div_ceil(most_items)).clamp(SMALLEST_TEAM, workgroup).next_power_of_two();
        // Rows of about one length share a pipeline.
        let items = length.div_ceil(threads).next_multiple_of(most_items.div_ceil(4)).min(most_items);
        let room = (numbers.list_room * groups).max(groups + 1).min(2 * threads);
        Teams { shape: Shape { threads: workgroup, items, lanes: self.lanes() }, threads, groups, room }
    }

    /// The groups' minima are ranked pair by pair, which must cost little beside reading a piece.
    pub fn thresholds_win(&self, length: u32, top: u32, key_words: u32) -> bool {
        let (numbers, teams) = (&self.numbers, self.teams(length, top, key_words));
        let pairs = teams.groups * teams.groups / key_words;
        top <= teams.groups / numbers.groups_an_item
            && 2 * top <= teams.piece()
            && numbers.least_team_items * teams.threads <= length
            && pairs <= length.min(teams.piece()) * numbers.pairs_an_item
    }
}
