use std::fmt;
use std::ops::Range;

use crate::error::{Result, ensure};
use crate::key::Encoding;
use crate::{FloatOrder, Key, KeyType};

/// The description of a sort: plain data that knows no device and no buffer.
///
/// With no option set, it sorts keys alone, ascending, in place. Every sort is stable, descending
/// ones too, and gives the same bits on every device. Mistakes are reported when the sort is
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
    pub(crate) capacity: usize,
    pub(crate) descending: bool,
    pub(crate) bits: Range<u32>,
    pub(crate) float_order: FloatOrder,
    pub(crate) value_sizes: Vec<usize>,
    pub(crate) indices: bool,
    pub(crate) outputs: bool,
    pub(crate) count: Count,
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
        Self {
            key,
            capacity,
            descending: false,
            bits: 0..key.bits(),
            float_order: FloatOrder::default(),
            value_sizes: Vec::new(),
            indices: false,
            outputs: false,
            count: Count::Fixed,
        }
    }

    /// A sort with the key type and the length of this slice.
    pub fn of<K: KeyType>(keys: &[K]) -> Self {
        Self::new(K::KEY, keys.len())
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

    /// Finds the mistakes that are mistakes on every device.
    pub(crate) fn check(&self) -> Result<()> {
        let (Range { start, end }, key) = (&self.bits, self.key);
        ensure!(
            start <= end && *end <= key.bits(),
            InvalidSort,
            "the bit range {start}..{end} does not fit {key} keys: it must rise, within 0..{}",
            key.bits()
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
        write!(f, "{bound}{} {} keys", self.capacity, self.key)?;
        let numpy = self.float_order == FloatOrder::Numpy && self.key.encoding() == Encoding::Float;
        let options = [
            (self.has_values(), "with values"),
            (self.indices, "with indices"),
            (self.descending, "descending"),
            (numpy, "in NumPy's order"),
            (self.bits != (0..self.key.bits()), &format!("by bits {:?}", self.bits)),
            (self.outputs, "into outputs"),
            (self.count == Count::Cpu, "counted by the CPU"),
            (self.count == Count::Gpu, "counted on the GPU"),
        ];
        options.iter().filter(|(chosen, _)| *chosen).try_for_each(|(_, option)| write!(f, ", {option}"))
    }
}
