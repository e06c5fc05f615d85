//! The one item that a case keeps of each line.

use crate::Sort;

#[derive(Clone, Copy, Debug)]
pub enum Nth {
    Place(usize),
    /// A numerator and a denominator. The sort gets only their quotient, and must still be exact.
    Quantile(u32, u32),
}

impl Nth {
    pub const MEDIAN: Self = Self::Quantile(1, 2);

    pub fn quantile(self) -> Option<f64> {
        if let Self::Quantile(parts, whole) = self { Some(f64::from(parts) / f64::from(whole)) } else { None }
    }

    pub fn tell(self, sort: Sort) -> Sort {
        match self {
            Self::Place(place) => sort.nth(place),
            Self::Quantile(..) => self.quantile().into_iter().fold(sort, Sort::quantile),
        }
    }

    /// None if the line is too short.
    pub fn place_in(self, length: usize) -> Option<usize> {
        let last = length.checked_sub(1)?;
        match self {
            Self::Place(place) => (place <= last).then_some(place),
            Self::Quantile(parts, whole) => {
                Some((last as u64 * u64::from(parts) / u64::from(whole)) as usize)
            }
        }
    }
}
