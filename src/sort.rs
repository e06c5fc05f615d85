use std::fmt;
use std::ops::Range;

use crate::error::{Result, ensure};
use crate::key::Encoding;
use crate::{FloatOrder, Key, KeyType};

/// The description of a sort: plain data that knows no device and no buffer.
///
/// With no option set, it sorts keys alone, ascending, in place. A sort is stable, descending
/// too, and gives the same bits on every device. Mistakes are reported when the sort is
/// [planned](crate::Sorter::plan).
///
/// ```
/// use wgsort::{Key, Sort};
///
/// let back_to_front = Sort::new(Key::F32, 1_000_000).descending().indices().gpu_count();
/// let by_cell = Sort::new(Key::U32, 65_536).bits(0..18).values::<u32>();
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sort {
    pub(crate) key: Key,
    /// Never empty: rank 0 is one item.
    pub(crate) shape: Vec<usize>,
    axis: isize,
    row_pitch: Option<usize>,
    pub(crate) segments: Option<usize>,
    pub(crate) descending: bool,
    pub(crate) bits: Range<u32>,
    pub(crate) float_order: FloatOrder,
    pub(crate) value_sizes: Vec<usize>,
    pub(crate) indices: bool,
    pub(crate) outputs: bool,
    pub(crate) count: Count,
    pub(crate) algorithm: Algorithm,
    pub(crate) stable: bool,
}

/// How a sort is carried out. A stable sort gives the same output with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whichever is faster for the shape and the device.
    #[default]
    Auto,
    /// The radix sort, whose time grows with the number of items and of key bits.
    Radix,
    /// The bitonic network, whose time an item grows with the square of the length's logarithm.
    Bitonic,
}

/// Who says how many items to sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Count {
    Fixed,
    Cpu,
    Gpu,
}

impl Sort {
    /// A sort of `capacity` keys, or of up to that many if it has a [CPU](Self::cpu_count) or
    /// [GPU](Self::gpu_count) count.
    pub fn new(key: Key, capacity: usize) -> Self {
        Self::tensor(key, &[capacity])
    }

    /// A sort of each line along one [axis](Self::axis) of a tensor in row-major order.
    ///
    /// Values and indices have the same shape. Indices are positions along the axis, and a count
    /// says how many items of each line take part. Rank 0 and empty axes are valid.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut matrix = [[5, 1, 9], [2, 7, 3]];
    /// gpu.sort_with(Sort::tensor(Key::I32, &[2, 3]).axis(0), Slices::keys(&mut matrix))?;
    /// assert_eq!(matrix, [[2, 1, 3], [5, 7, 9]]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn tensor(key: Key, shape: &[usize]) -> Self {
        Self {
            key,
            shape: if shape.is_empty() { vec![1] } else { shape.to_vec() },
            axis: -1,
            row_pitch: None,
            segments: None,
            descending: false,
            bits: 0..key.bits(),
            float_order: FloatOrder::default(),
            value_sizes: Vec::new(),
            indices: false,
            outputs: false,
            count: Count::Fixed,
            algorithm: Algorithm::Auto,
            stable: true,
        }
    }

    /// A sort with the key type and the length of this slice.
    pub fn of<K: KeyType>(keys: &[K]) -> Self {
        Self::new(K::KEY, keys.len())
    }

    /// The axis to sort along. Negative ones count from the end, and the default is −1, the last.
    pub fn axis(mut self, axis: isize) -> Self {
        self.axis = axis;
        self
    }

    /// Says that rows, the runs along the last axis, start this many items apart in every buffer.
    /// The gaps between them are untouched.
    pub fn row_pitch(mut self, items: usize) -> Self {
        self.row_pitch = Some(items);
        self
    }

    /// Sorts this many segments of one array, each by itself. Segment `i` runs from
    /// [`offsets`](crate::Buffers::offsets)`[i]` up to `offsets[i + 1]`.
    ///
    /// Segments may be empty, and of any mixture of sizes. Items outside them are untouched, and
    /// indices are positions within the segment. Offsets past the count or the capacity are clamped
    /// to it. If any offset is less than the one before, nothing is sorted.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut keys = [9, 3, 2, 8, 5, 4];
    /// let sort = Sort::of(&keys).segments(2);
    /// gpu.sort_with(sort, Slices::keys(&mut keys).offsets(&[1, 3, 6]))?;
    /// assert_eq!(keys, [9, 2, 3, 4, 5, 8]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn segments(mut self, segments: usize) -> Self {
        self.segments = Some(segments);
        self
    }

    /// Forces an algorithm.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = algorithm;
        self
    }

    /// Lets keys that compare equal come out in any order. [`Algorithm::Bitonic`] then runs faster,
    /// and needs no scratch but the little that segments take.
    pub fn unstable(mut self) -> Self {
        self.stable = false;
        self
    }

    /// Puts the greatest key first. Equal keys still keep their order.
    pub fn descending(mut self) -> Self {
        self.descending = true;
        self
    }

    /// Compares only these bits, which is faster for every 8 left out. An empty range leaves the
    /// order as it was.
    ///
    /// The bits are those of the key's order-preserving unsigned form. An unsigned key is its own.
    /// A signed key has its sign bit inverted. A float has its sign bit inverted if it is positive,
    /// and all bits if it is negative; in [`FloatOrder::Numpy`], −0 counts as +0 and a NaN as all ones.
    pub fn bits(mut self, range: Range<u32>) -> Self {
        self.bits = range;
        self
    }

    /// Chooses the order of float keys. Integer keys ignore it.
    pub fn float_order(mut self, order: FloatOrder) -> Self {
        self.float_order = order;
        self
    }

    /// Moves a value along with each key. A sort takes one buffer of values, of 4 bytes each.
    pub fn values<V: bytemuck::Pod>(mut self) -> Self {
        self.value_sizes.push(size_of::<V>());
        self
    }

    /// Also writes, as `u32`, the position that each sorted key came from (an argsort). The
    /// indices' buffer is never read, so it needs no filling.
    pub fn indices(mut self) -> Self {
        self.indices = true;
        self
    }

    /// Writes the sorted keys and values to outputs of their own, and leaves the inputs intact.
    pub fn outputs(mut self) -> Self {
        self.outputs = true;
        self
    }

    /// Lets [`BoundSort::set_count`](crate::BoundSort::set_count) say how many items to sort.
    /// Replaces [`gpu_count`](Self::gpu_count).
    pub fn cpu_count(mut self) -> Self {
        self.count = Count::Cpu;
        self
    }

    /// Reads how many items to sort from [a word on the GPU](crate::Buffers::count), each time the
    /// sort runs. The count is clamped to the capacity, and items past it are untouched. Replaces
    /// [`cpu_count`](Self::cpu_count).
    pub fn gpu_count(mut self) -> Self {
        self.count = Count::Gpu;
        self
    }

    pub(crate) fn has_values(&self) -> bool {
        !self.value_sizes.is_empty()
    }

    pub(crate) fn sorted_axis(&self) -> usize {
        self.axis.rem_euclid(self.shape.len() as isize) as usize
    }

    pub(crate) fn row_length(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    pub(crate) fn row_gap(&self) -> usize {
        self.row_pitch.map_or(0, |pitch| pitch.saturating_sub(self.row_length()))
    }

    /// The items from the first to the last, with the gaps between rows.
    pub(crate) fn extent(&self) -> u64 {
        let rows = self.shape[..self.shape.len() - 1]
            .iter()
            .fold(1, |rows: u64, &axis| rows.saturating_mul(axis as u64));
        match rows.saturating_mul(self.row_length() as u64) {
            0 => 0,
            items => items.saturating_add((rows - 1).saturating_mul(self.row_gap() as u64)),
        }
    }

    /// Finds the mistakes that are mistakes on every device.
    pub(crate) fn check(&self) -> Result<()> {
        let (Range { start, end }, key) = (&self.bits, self.key);
        ensure!(
            start <= end && *end <= key.bits(),
            InvalidSort,
            "the bit range {start}..{end} does not fit {key} keys: it must rise, within 0..{}",
            key.bits()
        );
        let (shape, axis, rank) = (&self.shape, self.axis, self.shape.len() as isize);
        ensure!(
            (-rank..rank).contains(&axis),
            InvalidSort,
            "there is no axis {axis} in shape {shape:?}: choose one in {}..{rank}",
            -rank
        );
        let (row, pitch) = (self.row_length(), self.row_pitch.unwrap_or(usize::MAX));
        ensure!(
            pitch >= row,
            InvalidSort,
            "a row pitch of {pitch} makes rows of {row} items overlap: it must be at least {row}"
        );
        ensure!(
            self.segments.is_none() || rank == 1,
            InvalidSort,
            "segments need one array, not shape {shape:?}: describe it with Sort::new"
        );
        ensure!(
            matches!(self.value_sizes[..], [] | [4]),
            InvalidSort,
            "values of {:?} bytes are not supported: give one buffer of 4-byte values, \
             or sort into indices and gather with them",
            self.value_sizes
        );
        Ok(())
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.count == Count::Fixed { "" } else { "up to " };
        let shape: Vec<_> = self.shape.iter().map(usize::to_string).collect();
        write!(f, "{bound}{} {} keys", shape.join(" × "), self.key)?;
        let numpy = self.float_order == FloatOrder::Numpy && self.key.encoding() == Encoding::Float;
        let options = [
            (self.shape.len() > 1, &*format!("along axis {}", self.axis)),
            (self.row_gap() > 0, &format!("with {} items between rows", self.row_gap())),
            (self.segments.is_some(), &format!("in {} segments", self.segments.unwrap_or(0))),
            (self.has_values(), "with values"),
            (self.indices, "with indices"),
            (self.descending, "descending"),
            (!self.stable, "unstable"),
            (numpy, "in NumPy's order"),
            (self.bits != (0..self.key.bits()), &format!("by bits {:?}", self.bits)),
            (self.outputs, "into outputs"),
            (self.count == Count::Cpu, "counted by the CPU"),
            (self.count == Count::Gpu, "counted on the GPU"),
        ];
        options.iter().filter(|(chosen, _)| *chosen).try_for_each(|(_, option)| write!(f, ", {option}"))
    }
}
