//! Top-k by a filter.

use super::fitting::Policy;
use super::shape::Shape;

/// How a row's threshold is found: it is the first item of one of some groups, which are drawn at random.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub groups: u32,
    /// The threads that draw a group.
    pub members: u32,
    /// By each of them, among the first `span` indices.
    pub draws: u32,
    pub span: u32,
    /// How many groups have an item before the threshold.
    pub rank: u32,
    /// For the items that reach it.
    pub room: u32,
}

impl Policy {
    pub fn sampling(&self, length: u32, top: u32) -> Sampling {
        let (numbers, drawing, span) =
            (&self.numbers, self.drawing(), length.min(1 << 31).next_power_of_two());
        // To mend a very long row could outlast a driver's patience.
        let deviations = numbers.filter_deviations + 4 * span.ilog2().saturating_sub(24);
        // The root of a count by Poisson's law has a deviation of a half, whatever its mean.
        let well_above = |count: f64| (count.sqrt() + f64::from(deviations) / 20.0).powi(2);
        // More draws leave fewer survivors, and in a short row both cost about the same.
        let for_few = numbers.draw_stride.min((length / 32).isqrt()).max(1);
        let stride = for_few.max(top / numbers.top_draws).max(span / numbers.most_draws);
        let most_hits = well_above(well_above(f64::from(top) / f64::from(stride))) as u32;
        let groups = most_hits.saturating_mul(4).clamp(2, self.choosing().tile()).next_power_of_two();

        let each = (span / stride / groups).max(1);
        let members = 1 << (each / drawing.items).clamp(1, drawing.threads).ilog2();
        let draws = each / members;
        let stride = f64::from(span) / (f64::from(groups) * f64::from(members * draws));
        let rank = well_above(f64::from(top) / stride) as u32;
        let hits = well_above(f64::from(rank) + 1.0);
        // Some draws fall to a group that has a hit already.
        let room = stride * hits / (1.0 - hits / f64::from(groups)).max(0.0).sqrt();
        Sampling { groups, members, draws, span, rank, room: (room as u32).max(top) }
    }

    pub fn filter_wins(&self, length: u32, top: u32) -> bool {
        let Sampling { groups, room, .. } = self.sampling(length, top);
        self.numbers.shortcuts && room.max(groups) <= length / self.numbers.survivors_share
    }

    /// Whether the survivors of so many rows are few enough to be ranked pair by pair.
    pub fn ranks_win(&self, rows: u32, length: u32, top: u32) -> bool {
        let Sampling { groups, room, .. } = self.sampling(length, top);
        let most = (self.numbers.ranked_survivors / rows).min(self.numbers.longest_ranked);
        self.filter_wins(length, top) && room.max(groups) <= most
    }

    /// With the entries that a workgroup ranks.
    pub fn ranking_of_entries(&self) -> (Shape, u32) {
        let shape = self.shape(self.numbers.rank_threads, self.numbers.rank_items);
        (shape, self.numbers.ranked_entries.min(shape.threads))
    }

    pub fn drawing(&self) -> Shape {
        self.of_whole_bits(
            self.numbers.elementwise_threads.min(self.workgroup_words() / 3),
            self.numbers.draw_items,
        )
    }

    pub fn choosing(&self) -> Shape {
        self.tile(0, 0, true)
    }

    /// A thread's items are the loads that it has under way.
    pub fn marking(&self, key_words: u32) -> Shape {
        self.shape(self.numbers.filter_threads, (self.numbers.filter_items / key_words).max(1))
    }
}
