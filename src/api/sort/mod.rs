mod cull;
mod facts;
mod nth;
mod order;
mod ragged;
mod runs;
pub mod sides;

pub(crate) use nth::Nth;

use crate::api::custom::{Complaint, Custom};
use crate::{By, Key, Sortable};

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
    /// The most significant first. Never empty.
    pub(crate) keys: Vec<By>,
    record: Option<usize>,
    custom: Option<std::result::Result<Custom, Complaint>>,
    pub(crate) culls: bool,
    pub(crate) moves_keys: bool,
    pub(crate) top: Option<usize>,
    /// With this the top is 1, and its item is not the first.
    pub(crate) nth: Option<Nth>,
    pub(crate) skips_short_lines: bool,
    /// Never empty: rank 0 is one item.
    pub(crate) shape: Vec<usize>,
    axis: isize,
    row_pitch: Option<usize>,
    pub(crate) segments: Option<usize>,
    pub(crate) value_sizes: Vec<usize>,
    pub(crate) indices: bool,
    pub(crate) outputs: bool,
    pub(crate) count: Count,
    pub(crate) algorithm: Algorithm,
    pub(crate) stable: bool,
    pub(crate) key_table: Option<usize>,
    pub(crate) runs: Option<usize>,
    /// How many of the keys tell runs apart, if not all.
    runs_by: Option<usize>,
    pub(crate) numbers_runs: bool,
    pub(crate) is_sorted: bool,
    pub(crate) has_lengths: bool,
    /// Whether the segments come as begins and ends.
    pub(crate) has_ranges: bool,
    pub(crate) lines_counted: Count,
    /// Whether the top only stands for dense outputs.
    pub(crate) only_dense: bool,
}

/// How a sort is carried out. A stable sort gives the same output with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whatever is fastest for the shape and the device, which is more than these two: see
    /// `docs/algorithms.md`.
    #[default]
    Auto,
    /// The plain radix sort: a pass for every 8 bits, whatever the keys. Short segments, short columns and
    /// very many short rows take the network instead.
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
            keys: vec![By::new(key)],
            record: None,
            custom: None,
            culls: false,
            moves_keys: true,
            top: None,
            nth: None,
            skips_short_lines: false,
            shape: if shape.is_empty() { vec![1] } else { shape.to_vec() },
            axis: -1,
            row_pitch: None,
            segments: None,
            value_sizes: Vec::new(),
            indices: false,
            outputs: false,
            count: Count::Fixed,
            algorithm: Algorithm::Auto,
            stable: true,
            key_table: None,
            runs: None,
            runs_by: None,
            numbers_runs: false,
            is_sorted: false,
            has_lengths: false,
            has_ranges: false,
            lines_counted: Count::Fixed,
            only_dense: false,
        }
    }

    /// A sort with the key type and the length of this slice.
    pub fn of<K: Sortable>(keys: &[K]) -> Self {
        Self::new(K::SORTED_AS, keys.len())
    }

    /// The axis to sort along. Negative ones count from the end, and the default is −1, the last.
    pub fn axis(mut self, axis: isize) -> Self {
        self.axis = axis;
        self
    }

    /// Says that rows, the runs along the last axis, start this many items apart. The gaps
    /// between them are untouched. [Dense outputs](Self::dense_outputs) and those of a
    /// [`top`](Self::top) have none.
    pub fn row_pitch(mut self, items: usize) -> Self {
        self.row_pitch = Some(items);
        self
    }

    /// Sorts this many segments of one array, each by itself. Segment `i` runs from
    /// [`offsets`](crate::Buffers::offsets)`[i]` up to `offsets[i + 1]`.
    ///
    /// Segments may be empty, and of any mixture of sizes. Items outside them are untouched, and
    /// indices are positions within the segment. Offsets past the count or the capacity are clamped
    /// to it. If, after that, any is less than the one before, nothing is sorted. The
    /// [status](crate::BoundSort::status) shows that, and a last offset past the capacity.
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
        (self.segments, self.has_ranges) = (Some(segments), false);
        self
    }

    /// Forces an algorithm.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = algorithm;
        self
    }

    /// Lets keys that compare equal come out in any order, which may differ from run to run.
    /// [`Algorithm::Bitonic`] then runs faster, and needs no scratch for a full sort of 32-bit keys, alone
    /// or with 4-byte values or indices, beyond the lists of any segments.
    pub fn unstable(mut self) -> Self {
        self.stable = false;
        self
    }

    /// Moves a value of any size along with each key. Call it once for each buffer of values, in the
    /// order in which you [give](crate::Buffers::values) them.
    ///
    /// One buffer of 4-byte values travels with the keys. Others move once, by a final gather.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut ids, mut flags, mut positions) = ([9_u64, 4], [1_u8, 0], [[1.0_f32; 3], [2.0; 3]]);
    /// let sort = Sort::of(&ids).values::<u8>().values::<[f32; 3]>();
    /// gpu.sort_with(sort, Slices::keys(&mut ids).values(&mut flags).values(&mut positions))?;
    /// assert_eq!((ids, flags, positions), ([4, 9], [0, 1], [[2.0; 3], [1.0; 3]]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn values<V: bytemuck::Pod>(self) -> Self {
        self.values_of_size(size_of::<V>())
    }

    /// As [`values`](Self::values), for a size in bytes that is only known at run time.
    pub fn values_of_size(mut self, bytes: usize) -> Self {
        self.value_sizes.push(bytes);
        self
    }

    /// Says that the keys' buffer holds records of `size` bytes, each with its key at byte `offset`.
    /// Whole records move, unless you [leave them](Self::leave_keys). With a
    /// [custom order](Self::key_function), `offset` is 0.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut points = [[0.0, 0.0, 7.0_f32], [1.0, 1.0, -2.0]];
    /// let by_z = Sort::new(Key::F32, 2).records(size_of::<[f32; 3]>(), 8);
    /// gpu.sort_with(by_z, Slices::keys(&mut points))?;
    /// assert_eq!(points, [[1.0, 1.0, -2.0], [0.0, 0.0, 7.0]]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn records(mut self, size: usize, offset: usize) -> Self {
        (self.record, self.keys[0].field) = (Some(size), Some(offset));
        self
    }

    /// Only reads the keys or records: the sort writes only its indices, values, table and runs.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut ages, mut order) = ([30_u8, 10, 20], [0; 3]);
    /// let sort = Sort::of(&ages).leave_keys().indices();
    /// gpu.sort_with(sort, Slices::keys(&mut ages).indices(&mut order))?;
    /// assert_eq!((ages, order), ([30, 10, 20], [1, 2, 0]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn leave_keys(mut self) -> Self {
        self.moves_keys = false;
        self
    }

    /// Breaks ties by a further key, which moves with the rest. Keys compare in the order given.
    ///
    /// ```
    /// use wgsort::{By, Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut ribbons, mut ages) = ([2_u16, 1, 2, 1], [0.5_f32, 0.1, 0.9, 0.3]);
    /// let sort = Sort::of(&ribbons).then_by(By::new(Key::F32).descending());
    /// gpu.sort_with(sort, Slices::keys(&mut ribbons).then_by(&mut ages))?;
    /// assert_eq!((ribbons, ages), ([1, 1, 2, 2], [0.3, 0.1, 0.9, 0.5]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn then_by(mut self, key: By) -> Self {
        self.keys.push(key);
        self
    }

    /// Keeps only the first `k` items of each sorted line or segment, ties included just as the full
    /// sort has them. Long lines are not sorted whole: their first `k` are selected.
    ///
    /// It implies [`outputs`](Self::outputs). These and the indices are dense, with the sorted axis
    /// cut to `k` if it is longer; for segments they have one such row each. Where a segment or the
    /// count has fewer items, the rest of the row is untouched.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut logits = [[0.1, 0.7, 0.2, 0.7_f32], [0.9, 0.0, 0.4, 0.3]];
    /// let (mut best, mut tokens) = ([0.0_f32; 4], [0; 4]);
    /// let sort = Sort::tensor(Key::F32, &[2, 4]).descending().top(2).indices();
    /// gpu.sort_with(sort, Slices::keys(&mut logits).keys_out(&mut best).indices(&mut tokens))?;
    /// assert_eq!((best, tokens), ([0.7, 0.7, 0.9, 0.4], [1, 3, 0, 2]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn top(mut self, k: usize) -> Self {
        (self.top, self.nth, self.only_dense) = (Some(k), None, false);
        self.outputs()
    }

    /// Computes each key from its record with your WGSL, which defines `fn key(record: T) -> K`.
    ///
    /// `K` is the sort's key type, of 32 or 64 bits, or a `vec2u` with the bits of any 64-bit key, the low word first.
    /// The WGSL may use `f16`, `i64` and `u64` if the device has their features. `T` is any type of up to 1,024 bytes
    /// that a buffer can hold, and the keys' buffer is a WGSL array of it, unless [`records`](Self::records)
    /// gives another spacing. Float arithmetic may round differently on another device, and the order of close keys
    /// with it. On wasm this needs the feature `wasm-wgsl`.
    ///
    /// The WGSL may have other functions, types and constants. It may also declare one
    /// [`var<uniform>`](crate::Buffers::uniform) and any number of [`var<storage, read>`](crate::Buffers::storage), with
    /// any bindings. So a list of indices can be sorted by what they point at, as in the example of [`cull`](Self::cull).
    /// What an index past the end of an array reads is the device's choice.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let back_to_front = Sort::new(Key::F32, 2).descending().key_function("
    ///     struct Particle { position: vec3f, size: f32 }
    ///     @group(0) @binding(0) var<uniform> camera: vec3f;
    ///     fn key(particle: Particle) -> f32 { return distance(particle.position, camera); }");
    /// let mut particles = [[0.0, 0.0, 9.0, 1.0_f32], [0.0, 0.0, 1.0, 2.0]];
    /// gpu.sort_with(back_to_front, Slices::keys(&mut particles).uniform(&[0.0, 0.0, 10.0_f32]))?;
    /// assert_eq!(particles, [[0.0, 0.0, 1.0, 2.0], [0.0, 0.0, 9.0, 1.0]]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn key_function(mut self, wgsl: &str) -> Self {
        self.custom = Some(Custom::key_function(wgsl));
        self
    }

    /// Orders records by your WGSL, which defines `fn less(a: T, b: T) -> bool`. The sort's key type
    /// is not used; all else is as for [`key_function`](Self::key_function), which is much faster.
    ///
    /// It takes a merge sort. If `less` is no strict weak order, the order may be wrong, but
    /// the sort still ends and loses no item.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let by_ratio = Sort::new(Key::U32, 3)
    ///     .comparison("fn less(a: vec2u, b: vec2u) -> bool { return a.x * b.y < b.x * a.y; }");
    /// let mut fractions = [[2, 3], [1, 2], [3, 5_u32]];
    /// gpu.sort_with(by_ratio, Slices::keys(&mut fractions))?;
    /// assert_eq!(fractions, [[1, 2], [3, 5], [2, 3]]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn comparison(mut self, wgsl: &str) -> Self {
        self.custom = Some(Custom::comparison(wgsl));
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

    /// As [`outputs`](Self::outputs), but these and the indices have no gaps, whatever the
    /// [row pitch](Self::row_pitch). The scratch then follows their size, and not the input's, unless a key function
    /// has 64 bits or nulls. It is not for segments.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// // The last of 2 steps, in each of 2 sequences.
    /// let (logits, mut order) = ([[[0, 0, 0], [5, 9, 1]], [[0, 0, 0], [4, 3, 2]]], [0; 6]);
    /// let sort = Sort::tensor(Key::I32, &[2, 3]).row_pitch(6).dense_outputs().leave_keys().indices();
    /// gpu.sort_with(sort, Slices::read_keys(&logits.as_flattened()[1..]).indices(&mut order))?;
    /// assert_eq!(order, [2, 0, 1, 2, 1, 0]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn dense_outputs(self) -> Self {
        if self.top.is_some() { self } else { Self { only_dense: true, ..self.top(usize::MAX) } }
    }

    /// Lets [`BoundSort::set_count`](crate::BoundSort::set_count) say how many items to sort.
    /// Replaces [`gpu_count`](Self::gpu_count).
    pub fn cpu_count(mut self) -> Self {
        self.count = Count::Cpu;
        self
    }

    /// Reads how many items to sort from [a word on the GPU](crate::Buffers::count), each time the
    /// sort runs. Items past it are untouched. A count past the capacity is clamped, and shows in the
    /// [status](crate::BoundSort::status). Replaces [`cpu_count`](Self::cpu_count).
    pub fn gpu_count(mut self) -> Self {
        self.count = Count::Gpu;
        self
    }
}
