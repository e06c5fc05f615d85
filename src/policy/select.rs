//! Top-k by thresholds.

use super::fitting::Policy;
use super::shape::Shape;

/// How `top_of_pieces.wgsl` shares a workgroup out.
#[derive(Clone, Copy)]
pub(crate) struct Teams {
    pub shape: Shape,
    /// Of one team: a power of two.
    pub threads: u32,
    pub top: u32,
    pub groups: u32,
    pub room: u32,
}

impl Teams {
    pub fn piece(self) -> u32 {
        self.threads * self.shape.items
    }

    /// What is left of a line at each level, until that is one piece.
    pub fn levels(self, length: u32) -> impl Iterator<Item = u32> {
        let piece = self.piece();
        std::iter::successors(Some(length), move |&length| {
            (length > piece).then(|| length / piece * self.top + self.top.min(length % piece))
        })
    }
}

/// A team's lists are read four entries at a time.
const SMALLEST_TEAM: u32 = 4;
/// With two groups for each item to keep, about 1.4 survive.
const GROUPS_AN_ITEM: u32 = 2;
const LEAST_GROUPS: u32 = 8;
/// With fewer items a thread, the steps between the read and the result cost more than a sort of the line.
const LEAST_ITEMS: u32 = 4;

impl Policy {
    /// The smallest team that has a thread for each group and holds a row, or else the largest.
    pub fn teams(&self, length: u32, top: u32, key_words: u32) -> Teams {
        let numbers = &self.numbers.thresholds;
        // A thread has two entries of three words, and a team's own words are less than one more.
        let affordable = |threads: u32| {
            self.of_whole_bits(threads.min(self.workgroup_words() / 8), 1).threads.max(SMALLEST_TEAM)
        };
        let (usual, largest) =
            (affordable(numbers.team_threads), affordable(numbers.team_threads.saturating_mul(2)));
        let groups = top.saturating_mul(GROUPS_AN_ITEM).max(LEAST_GROUPS).min(usual);
        // Only longer pieces are worth so many groups.
        let has_many_groups = groups * groups > usual * numbers.team_items * numbers.pairs_an_item;
        let most_items = ((numbers.team_items << u32::from(has_many_groups)).min(32) / key_words).max(2);
        // A larger team pays only if it spares a second level.
        let is_spared = (usual * most_items + 1..=largest * most_items).contains(&length);
        let workgroup = if is_spared { largest } else { usual };
        let threads =
            groups.max(length.div_ceil(most_items)).clamp(SMALLEST_TEAM, workgroup).next_power_of_two();
        // Rows of about one length share a pipeline.
        let items = length.div_ceil(threads).next_multiple_of(most_items.div_ceil(4)).min(most_items);
        let room = (numbers.list_room * groups).max(groups + 1).min(2 * threads);
        Teams { shape: Shape { threads: workgroup, items, lanes: self.lanes() }, threads, top, groups, room }
    }

    /// The groups' minima are ranked pair by pair, which must cost little beside reading a piece.
    pub fn thresholds_win(&self, length: u32, top: u32, key_words: u32, sort_is_direct: bool) -> bool {
        let (numbers, teams) = (&self.numbers.thresholds, self.teams(length, top, key_words));
        let pairs = teams.groups * teams.groups / key_words;
        top <= teams.groups / GROUPS_AN_ITEM
            && 2 * top <= teams.piece()
            && LEAST_ITEMS * teams.threads <= length
            && pairs <= (length.min(teams.piece()) * numbers.pairs_an_item) >> u32::from(sort_is_direct)
    }
}
