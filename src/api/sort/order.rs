//! The options for the first key's order. A further key has them on `By`.

use std::ops::Range;

use super::Sort;
use crate::{By, FloatOrder, Place};

impl Sort {
    /// Puts the greatest key first. Equal keys still keep their order.
    ///
    /// This and the other options of an order concern the first key alone.
    /// A [further key](Self::then_by) has its own.
    pub fn descending(self) -> Self {
        self.first_key(By::descending)
    }

    /// Compares only these bits, which is faster for every 8 left out. An empty range leaves the
    /// order as it was.
    ///
    /// The bits are those of the key's order-preserving unsigned form. An unsigned key is its own.
    /// A signed key has its sign bit inverted. A float has its sign bit inverted if it is positive,
    /// and all bits if it is negative; in [`FloatOrder::Numpy`], −0 counts as +0 and a NaN as all ones.
    pub fn bits(self, range: Range<u32>) -> Self {
        self.first_key(|by| by.bits(range))
    }

    /// Chooses the order of float keys. Integer keys ignore it.
    pub fn float_order(self, order: FloatOrder) -> Self {
        self.first_key(|by| by.float_order(order))
    }

    /// Puts all NaNs first or last, whatever the direction, as equals. Integer keys ignore it. In a
    /// [bit range](Self::bits), a NaN has the bits that come first or last.
    ///
    /// ```
    /// use wgsort::{Place, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut scores = [1.0, f32::NAN, 3.0, 2.0];
    /// gpu.sort_with(Sort::of(&scores).descending().nans(Place::Last), Slices::keys(&mut scores))?;
    /// assert!(scores[..3] == [3.0, 2.0, 1.0] && scores[3].is_nan());
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn nans(self, place: Place) -> Self {
        self.first_key(|by| by.nans(place))
    }

    /// Puts nulls first or last, whatever the direction, as equals: what lies under a null is never compared.
    ///
    /// The key has a [validity bitmap](crate::Buffers::validity), as Arrow lays it out: a bit for each item, from the
    /// least significant of each byte up, which is 0 for a null. If the keys move, it moves with them.
    ///
    /// ```
    /// use wgsort::{Place, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (keys, mut order) = ([9, 1, 5], [0; 3]);
    /// let sort = Sort::of(&keys).nulls(Place::Last).leave_keys().indices();
    /// gpu.sort_with(sort, Slices::read_keys(&keys).read_validity(&[0b100]).indices(&mut order))?;
    /// assert_eq!(order, [2, 0, 1]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn nulls(self, place: Place) -> Self {
        self.first_key(|by| by.nulls(place))
    }

    /// Says which bit of the [validity bitmap](Self::nulls) is the first item's, as a sliced Arrow array has
    /// it. An output's bitmap starts at bit 0.
    pub fn validity_offset(self, bit: usize) -> Self {
        self.first_key(|by| by.validity_offset(bit))
    }

    /// Says that each key is a string of 1 to 1,024 bytes, of which the first counts most. The key type is
    /// [`U8`](crate::Key::U8), and the shape counts strings.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut fruit = [*b"pear", *b"fig\0"];
    /// gpu.sort_with(Sort::new(Key::U8, 2).string_width(4), Slices::keys(&mut fruit))?;
    /// assert_eq!(fruit, [*b"fig\0", *b"pear"]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn string_width(self, bytes: usize) -> Self {
        self.first_key(|by| by.string_width(bytes))
    }

    /// Says that the keys are strings of any length, as Arrow lays them out, in so many bytes in all. The key type is
    /// [`U8`](crate::Key::U8). The keys' buffer holds one more `u32` offset than there are items, and string `i` is the
    /// [bytes](crate::Buffers::string_bytes) from `offsets[i]` up to `offsets[i + 1]`. They compare as `[u8]` does, so a
    /// string comes before any that starts with it.
    ///
    /// Such strings stay where they are, so the sort needs [`leave_keys`](Self::leave_keys), and gives indices or
    /// values. It has no runs. A string is read only as far as another agrees with it, so one long value costs nothing.
    /// Offsets within the count that fall or lie past the bytes are clamped, and show in the [status](crate::BoundSort::status).
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (offsets, bytes, mut order) = ([0, 4, 7, 7, 10], b"pearpeafig", [0; 4]);
    /// let sort = Sort::new(Key::U8, 4).strings(bytes.len()).leave_keys().indices();
    /// gpu.sort_with(sort, Slices::read_keys(&offsets).string_bytes(bytes).indices(&mut order))?;
    /// assert_eq!(order, [2, 3, 1, 0]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn strings(self, bytes: usize) -> Self {
        self.first_key(|by| by.strings(bytes))
    }

    fn first_key(mut self, option: impl FnOnce(By) -> By) -> Self {
        self.keys[0] = option(self.keys[0].clone());
        self
    }
}
