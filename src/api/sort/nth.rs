//! The options that keep one item of each line.

use super::Sort;
use crate::api::error::{Result, ensure};

/// Which item of each sorted line is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Nth {
    Place(usize),
    /// The bits of an `f64`.
    Quantile(u64),
}

impl Nth {
    /// A line must be longer than this to have the item.
    pub fn least_place(self) -> usize {
        if let Self::Place(place) = self { place } else { 0 }
    }

    /// The quantile in units of 2^-64, rounded up past every fraction that it may stand for. So 0.29 is no less than 29/100.
    pub fn fraction(self) -> u64 {
        let Self::Quantile(bits) = self else { return 0 };
        let (quantile, one) = (f64::from_bits(bits), u64::MAX as f64);
        let half_a_step = (quantile.next_up() - quantile) / 2.0;
        ((quantile * one) as u64).saturating_add((half_a_step * one).ceil() as u64)
    }

    /// As `place_in` of `nth/place.wgsl`.
    pub fn place_in(self, length: usize) -> usize {
        self.least_place()
            + (((u128::from(self.fraction()) + 1) * length.saturating_sub(1) as u128) >> 64) as usize
    }
}

impl Sort {
    /// Keeps only the item that the sort would put at this place of each line or segment, counted from 0. Lines of
    /// numbers are not sorted for that.
    ///
    /// Its outputs are those of a [`top`](Self::top) of 1, which it replaces. A line that is too short leaves its
    /// outputs untouched and shows in the [status](crate::BoundSort::status), unless you
    /// [allow that](Self::skip_short_lines).
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (bids, mut prices, mut bidders) = ([[30, 90, 70], [50, 20, 50]], [0; 2], [0; 2]);
    /// let second = Sort::tensor(Key::I32, &[2, 3]).descending().nth(1).indices();
    /// gpu.sort_with(second, Slices::read_keys(&bids).keys_out(&mut prices).indices(&mut bidders))?;
    /// assert_eq!((prices, bidders), ([70, 50], [2, 2]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn nth(self, place: usize) -> Self {
        Self { nth: Some(Nth::Place(place)), ..self.top(1) }
    }

    /// As [`nth`](Self::nth), at place ⌊`q` × (length − 1)⌋ of each line's own length, for a `q` from 0 to 1. It is
    /// always an item, as with NumPy's `method="lower"`. NaNs and nulls count like other items.
    ///
    /// The place is exact for a `q` of up to six decimals, and for a fraction such as `1.0 / 3.0` whose denominator
    /// is up to a million.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (times, mut slow) = ([9, 3, 2, 8, 5, 4, 7], [0; 2]);
    /// let sort = Sort::of(&times).segments(2).quantile(0.75);
    /// gpu.sort_with(sort, Slices::read_keys(&times).offsets(&[0, 2, 7]).keys_out(&mut slow))?;
    /// assert_eq!(slow, [3, 7]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn quantile(self, q: f64) -> Self {
        Self { nth: Some(Nth::Quantile(q.to_bits())), ..self.top(1) }
    }

    /// The [`quantile`](Self::quantile) 0.5: of two middle items the earlier, as in `torch.median`.
    pub fn median(self) -> Self {
        self.quantile(0.5)
    }

    /// Lets a line be too short for [`nth`](Self::nth), or empty under a [`quantile`](Self::quantile). Its outputs are
    /// untouched, and that is no fault.
    pub fn skip_short_lines(mut self) -> Self {
        self.skips_short_lines = true;
        self
    }

    /// Whether even the longest line that it allows lacks the item to keep.
    pub(super) fn is_too_short(&self) -> bool {
        self.nth.is_some_and(|nth| self.length() <= nth.least_place())
    }

    pub(super) fn check_nth(&self) -> Result<()> {
        let Some(nth) = self.nth else { return Ok(()) };
        ensure!(
            !matches!(nth, Nth::Quantile(bits) if !(0.0..=1.0).contains(&f64::from_bits(bits))),
            InvalidSort,
            "the quantile is not a number from 0 to 1: give 0.5 for the median"
        );
        ensure!(
            !self.is_too_short() || self.skips_short_lines || self.line_count() == 0,
            InvalidSort,
            "there is no place {} among {} items: count places from 0, or use Sort::skip_short_lines",
            nth.least_place(),
            self.length()
        );
        Ok(())
    }
}
