//! Top-k by a filter.

use super::fitting::Policy;
use super::shape::Shape;

/// How a line's splitters are found, and how large its buckets may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    /// The draws are among so many indices: a power of two.
    pub span: u32,
    /// A multiple of the groups, of which `choosing` has a slot for each.
    pub drawers: u32,
    /// By each of them.
    pub draws: u32,
    pub choosing: Shape,
    /// The groups from one splitter to the next.
    pub spacing: u32,
    pub buckets: u32,
    /// Its tile is the room in a bucket.
    pub sorting: Shape,
}

/// A workgroup draws a sample of up to this length itself. A longer one has this many drawers.
const SHORT_SAMPLE: u32 = 4096;
/// With fewer groups, a thread would wait for more rounds of draws.
const LEAST_GROUPS: u32 = 1024;
/// A bucket has room for the items of so many draws.
const DRAWS_A_BUCKET: u32 = 32;
/// The filter serves if at most this part of a line survives.
const SURVIVING_PART: u32 = 5;
/// The words of keys whose loads a thread has under way.
const LOADS: u32 = 8;

impl Policy {
    /// None if the filter does not serve.
    pub fn sampling(&self, length: u32, top: u32) -> Option<Sampling> {
        let span = length.checked_next_power_of_two()?;
        let largest = self.counting_shape(self.numbers.filter.filter_slots, 2).tile();
        let tile_of = |slots: u32, items: u32| {
            let slots = slots.min(largest).next_power_of_two().min(largest);
            self.counting_shape(slots, if slots <= items * self.max_threads() { items } else { 4 })
        };
        // The root of a count by Poisson's law has a deviation of a half, whatever its mean. To mend a very long
        // line could outlast a driver's patience.
        let margin =
            f64::from(self.numbers.filter.filter_deviations + 5 * span.ilog2().saturating_sub(24)) / 20.0;
        let rank_at = |stride: f64| ((f64::from(top) / stride).sqrt() + margin).powi(2) as u32 + 1;

        // It draws one item in `stride`. More draws leave fewer survivors, and in a short line both cost about the same.
        let for_few =
            self.numbers.filter.draw_stride.min((length / 32).isqrt()).min(largest / DRAWS_A_BUCKET);
        let stride = (top / largest * 3).next_power_of_two().max(1 << for_few.max(1).ilog2());
        let choosing = tile_of((4 * rank_at(stride.into())).max(LEAST_GROUPS.min(span / stride)), 2);
        // The wider margin of a long line needs twice the room.
        let sorting = tile_of(stride.saturating_mul(DRAWS_A_BUCKET << u32::from(span > 1 << 24)), 4);
        let groups = choosing.tile();
        let draws_a_group = (span / stride).div_ceil(groups).max(1);
        let drawers_a_group = draws_a_group.min(SHORT_SAMPLE.div_ceil(groups));
        let (drawers, draws) = (drawers_a_group * groups, draws_a_group.div_ceil(drawers_a_group));

        let stride = f64::from(span) / (f64::from(drawers) * f64::from(draws));
        let rank = rank_at(stride);
        // The items from one group's least to the next. They grow, since some draws fall to a group that has an earlier one.
        let gap = stride * f64::from(groups) / f64::from(groups.saturating_sub(rank));
        // Any of the buckets may overflow, so their margin is wider.
        let margin = margin + f64::from(rank.ilog2()) / 20.0;
        let most_spacing = ((f64::from(sorting.tile()) / gap).sqrt() - margin).max(0.0).powi(2) as u32;
        let buckets = rank.div_ceil(most_spacing.max(1));
        let spacing = rank.div_ceil(buckets);
        let is_possible = most_spacing > 0 && 1.0 <= stride && buckets * spacing <= groups / 2;
        let pays = stride * f64::from(rank) <= f64::from(length / SURVIVING_PART)
            && buckets * sorting.tile() / 2 <= length;
        (is_possible && pays).then_some(Sampling {
            span,
            drawers,
            draws,
            choosing,
            spacing,
            buckets,
            sorting,
        })
    }

    /// Small workgroups spread the draws over the device.
    pub fn drawing(&self) -> Shape {
        self.shape(64, LOADS / 2)
    }

    /// With the batches of loads that a thread takes. A short sort ends sooner with only one.
    pub fn filtering(&self, items: u32, key_words: u32) -> (Shape, u32) {
        let shape = Shape { items: LOADS / key_words, ..self.elementwise() };
        (shape, if items <= self.numbers.filter.one_batch_up_to { 1 } else { u32::BITS / shape.items })
    }
}
