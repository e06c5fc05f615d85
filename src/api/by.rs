use std::fmt;
use std::ops::Range;

use crate::api::error::{Result, ensure};
use crate::{FloatOrder, Key};

/// A further key, which [breaks the ties](crate::Sort::then_by) of those before it, or the key of
/// [a reduction](crate::Reduce::by_key). It has its own type and order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct By {
    pub(crate) key: Key,
    pub(crate) descending: bool,
    pub(crate) bits: Range<u32>,
    pub(crate) float_order: FloatOrder,
    pub(crate) field: Option<usize>,
    pub(crate) nans: Option<Place>,
    pub(crate) nulls: Option<Place>,
    pub(crate) validity_offset: usize,
    pub(crate) string_width: Option<usize>,
    /// Of all its strings, if they have any length.
    pub(crate) string_bytes: Option<usize>,
}

/// Where NaNs or nulls go, whatever the direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Before all others.
    First,
    /// After all others.
    Last,
}

/// Where a device has no long keys, each four bytes take a sort of their own.
const LONGEST_STRING: usize = 1024;

impl By {
    /// An ascending key in [a buffer of its own](crate::Buffers::then_by).
    pub fn new(key: Key) -> Self {
        Self {
            key,
            descending: false,
            bits: 0..key.bits(),
            float_order: FloatOrder::default(),
            field: None,
            nans: None,
            nulls: None,
            validity_offset: 0,
            string_width: None,
            string_bytes: None,
        }
    }

    /// Takes the key from this byte offset in the sort's [records](crate::Sort::records) instead.
    pub fn field(mut self, offset: usize) -> Self {
        self.field = Some(offset);
        self
    }

    /// As [`Sort::descending`](crate::Sort::descending), for this key.
    pub fn descending(mut self) -> Self {
        self.descending = true;
        self
    }

    /// As [`Sort::bits`](crate::Sort::bits), for this key.
    pub fn bits(mut self, range: Range<u32>) -> Self {
        self.bits = range;
        self
    }

    /// As [`Sort::float_order`](crate::Sort::float_order), for this key.
    pub fn float_order(mut self, order: FloatOrder) -> Self {
        self.float_order = order;
        self
    }

    /// As [`Sort::nans`](crate::Sort::nans), for this key.
    pub fn nans(mut self, place: Place) -> Self {
        self.nans = Some(place);
        self
    }

    /// As [`Sort::nulls`](crate::Sort::nulls), for this key.
    pub fn nulls(mut self, place: Place) -> Self {
        self.nulls = Some(place);
        self
    }

    /// As [`Sort::validity_offset`](crate::Sort::validity_offset), for this key.
    pub fn validity_offset(mut self, bit: usize) -> Self {
        self.validity_offset = bit;
        self
    }

    /// As [`Sort::string_width`](crate::Sort::string_width), for this key.
    pub fn string_width(mut self, bytes: usize) -> Self {
        (self.string_width, self.string_bytes) = (Some(bytes), None);
        self
    }

    /// As [`Sort::strings`](crate::Sort::strings), for this key.
    pub fn strings(mut self, bytes: usize) -> Self {
        (self.string_width, self.string_bytes) = (None, Some(bytes));
        self
    }

    /// The bytes of one key, or of its offset.
    pub(crate) fn size(&self) -> usize {
        self.string_width.unwrap_or(if self.has_offsets() { 4 } else { self.key.size() })
    }

    pub(crate) fn has_offsets(&self) -> bool {
        self.string_bytes.is_some()
    }

    fn is_string(&self) -> bool {
        self.string_width.is_some() || self.has_offsets()
    }

    pub(crate) fn is_plain_number(&self) -> bool {
        self.nulls.is_none() && !self.is_string()
    }

    pub(crate) fn in_numpy_order(&self) -> bool {
        self.key.is_float() && self.float_order == FloatOrder::Numpy
    }

    /// Where all NaNs go, if they are equal.
    pub(crate) fn place_of_nans(&self) -> Option<Place> {
        let greatest = if self.descending { Place::First } else { Place::Last };
        self.nans.filter(|_| self.key.is_float()).or(self.in_numpy_order().then_some(greatest))
    }

    pub(crate) fn takes_all_bits(&self) -> bool {
        self.bits == (0..self.key.bits())
    }

    pub(crate) fn check(&self, record_size: usize) -> Result<()> {
        let (Range { start, end }, key) = (&self.bits, self.key);
        ensure!(
            start <= end && *end <= key.bits(),
            InvalidSort,
            "the bit range {start}..{end} does not fit {key} keys: it must rise, within 0..{}",
            key.bits()
        );
        ensure!(
            !self.is_string() || (key == Key::U8 && self.takes_all_bits()),
            InvalidSort,
            "a string is made of whole bytes: give it Key::U8, and no bit range"
        );
        ensure!(
            !self.has_offsets() || self.field.is_none(),
            InvalidSort,
            "strings of any length cannot lie in records: give their offsets an array of their own"
        );
        if let Some(width) = self.string_width {
            ensure!(
                (1..=LONGEST_STRING).contains(&width),
                InvalidSort,
                "a string cannot have {width} bytes: sort by 1 to {LONGEST_STRING} of them"
            );
        }
        ensure!(
            self.nulls.is_some() || self.validity_offset == 0,
            InvalidSort,
            "a validity offset is for a key with nulls: add `nulls`, or leave it out"
        );
        if let Some(offset) = self.field {
            ensure!(
                offset.saturating_add(self.size()) <= record_size,
                InvalidSort,
                "a {key} key at byte {offset} does not fit records of {record_size} bytes: check Sort::records"
            );
        }
        Ok(())
    }
}

impl From<Key> for By {
    fn from(key: Key) -> Self {
        Self::new(key)
    }
}

impl fmt::Display for By {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.string_width {
            Some(width) => write!(f, "strings of {width} bytes"),
            None if self.has_offsets() => write!(f, "strings of any length"),
            None => write!(f, "{} keys", self.key),
        }?;
        self.field.iter().try_for_each(|offset| write!(f, " at byte {offset}"))?;
        let options = [
            (self.descending, "descending"),
            (self.in_numpy_order(), "in NumPy's order"),
            (!self.takes_all_bits(), &format!("by bits {:?}", self.bits)),
            (self.nans == Some(Place::First), "NaNs first"),
            (self.nans == Some(Place::Last), "NaNs last"),
            (self.nulls == Some(Place::First), "nulls first"),
            (self.nulls == Some(Place::Last), "nulls last"),
        ];
        options.iter().filter(|(chosen, _)| *chosen).try_for_each(|(_, option)| write!(f, ", {option}"))
    }
}
