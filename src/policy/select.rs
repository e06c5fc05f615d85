//! Top-k by thresholds, and by the minima of groups.

use super::fitting::Policy;
use super::shape::Shape;

/// `minima_descend.wgsl` marks a group's members in 16 bits.
const LARGEST_GROUP: u32 = 16;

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

impl Policy {
    /// The smallest team that has a thread for each group and holds a row, or else the largest.
    pub fn teams(&self, length: u32, top: u32, key_words: u32) -> Teams {
        let numbers = &self.numbers;
        // A thread has two entries of three words, and a team's own words are less than one more.
        let affordable = |threads: u32| {
            self.of_whole_bits(threads.min(self.workgroup_words() / 8), 1).threads.max(SMALLEST_TEAM)
        };
        let (usual, largest) =
            (affordable(numbers.team_threads), affordable(numbers.team_threads.saturating_mul(2)));
        let groups = top.saturating_mul(numbers.groups_an_item).max(numbers.least_groups).min(usual);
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

    /// For `top_of_tiny.wgsl`, and segments of up to this length, which is a power of two from 8 up.
    pub fn tiny_teams(&self, length: u32, top: u32, key_words: u32) -> Teams {
        let items = (length / self.numbers.tiny_team).max(1);
        let threads = self.numbers.team_threads.min(self.workgroup_words() / key_words / (items + 1));
        let shape = self.of_whole_bits(threads, 1);
        let items = items.max(length / shape.threads);
        Teams { shape: Shape { items, ..shape }, threads: length / items, top, groups: 0, room: 0 }
    }

    /// The groups' minima are ranked pair by pair, which must cost little beside reading a piece.
    pub fn thresholds_win(&self, length: u32, top: u32, key_words: u32, sort_is_direct: bool) -> bool {
        let (numbers, teams) = (&self.numbers, self.teams(length, top, key_words));
        let pairs = teams.groups * teams.groups / key_words;
        top <= teams.groups / numbers.groups_an_item
            && 2 * top <= teams.piece()
            && numbers.least_team_items * teams.threads <= length
            && pairs <= (length.min(teams.piece()) * numbers.pairs_an_item) >> u32::from(sort_is_direct)
    }

    /// A thread for each group, whose members are its items.
    pub fn minima(&self) -> Shape {
        let group = self.numbers.group.min(LARGEST_GROUP);
        self.shape((self.largest_tile().min(self.numbers.minima_tile) / group).max(1), group)
    }

    pub fn descent(&self, groups: u32) -> Shape {
        let threads = groups.min(self.max_threads()).next_power_of_two();
        self.shape(threads.max(self.numbers.descent_threads), self.minima().items)
    }

    /// Whether a workgroup has a thread for each chosen group.
    pub fn descent_wins(&self, top: u32) -> bool {
        let most = self.numbers.descent_up_to;
        top <= self.descent(most).threads.min(most.max(self.lanes()))
    }

    pub fn group_count(&self, length: u32) -> u32 {
        length.div_ceil(self.minima().items)
    }

    /// Whether a row has too many groups for one workgroup to start among them.
    pub fn descends_twice(&self, length: u32, top: u32) -> bool {
        self.group_count(length) > self.descent(self.numbers.most_groups).threads.max(top)
    }

    /// The teams that take the members of `top` groups, if those make one piece.
    pub fn teams_for_groups(&self, top: u32) -> Option<Teams> {
        let members = top * self.minima().items;
        Some(self.teams(members, top, 1)).filter(|teams| members <= teams.piece())
    }
}
