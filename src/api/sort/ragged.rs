//! The options for lines that differ in length, or change in number.

use super::{Count, Sort};
use crate::api::error::{Result, ensure};

impl Sort {
    /// Reads [a length for each row](crate::Buffers::lengths), each time the sort runs. Only so many items
    /// of the row take part, and the rest are untouched. A length is clamped to the row's, and to any count.
    /// One that is past the row's shows in the [status](crate::BoundSort::status).
    ///
    /// The sort is along the last axis.
    ///
    /// ```
    /// use wgsort::{Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut rows = [[4, 3, 2, 1], [8, 7, 6, 5]];
    /// gpu.sort_with(Sort::tensor(Key::I32, &[2, 4]).lengths(), Slices::keys(&mut rows).lengths(&[2, 4]))?;
    /// assert_eq!(rows, [[3, 4, 2, 1], [5, 6, 7, 8]]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn lengths(mut self) -> Self {
        self.has_lengths = true;
        self
    }

    /// As [`segments`](Self::segments), which it replaces, but segment `i` runs from
    /// [`begins[i]` up to `ends[i]`](crate::Buffers::ranges). The segments may come in any order, with gaps.
    ///
    /// Both ends are clamped to the count, and a segment that does not end after it begins is empty. If any two
    /// share an item, nothing is sorted. The [status](crate::BoundSort::status) shows that, and an end past the capacity.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let mut keys = [2, 1, 9, 8, 4, 3];
    /// gpu.sort_with(Sort::of(&keys).ranges(2), Slices::keys(&mut keys).ranges(&[4, 0], &[6, 2]))?;
    /// assert_eq!(keys, [1, 2, 9, 8, 3, 4]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn ranges(mut self, segments: usize) -> Self {
        (self.segments, self.has_ranges) = (Some(segments), true);
        self
    }

    /// Lets [`BoundSort::set_line_count`](crate::BoundSort::set_line_count) say how many of the rows or segments
    /// take part. Replaces [`gpu_line_count`](Self::gpu_line_count).
    pub fn cpu_line_count(mut self) -> Self {
        self.lines_counted = Count::Cpu;
        self
    }

    /// Reads how many of the rows or segments take part from [a word on the GPU](crate::Buffers::line_count),
    /// such as the number of [`runs`](Self::runs). Replaces [`cpu_line_count`](Self::cpu_line_count).
    ///
    /// It is clamped to those described, which the [status](crate::BoundSort::status) shows.
    /// Later ones are untouched, and their offsets or lengths ignored. Rows
    /// are sorted along the last axis.
    pub fn gpu_line_count(mut self) -> Self {
        self.lines_counted = Count::Gpu;
        self
    }

    pub(super) fn check_ragged(&self) -> Result<()> {
        ensure!(
            !self.has_lengths || self.segments.is_none(),
            InvalidSort,
            "segments have lengths of their own: leave out Sort::lengths"
        );
        ensure!(
            (!self.has_lengths && self.lines_counted == Count::Fixed)
                || self.sorted_axis() + 1 == self.shape.len(),
            InvalidSort,
            "lengths and a count of lines are for rows, and axis {} is not the last: transpose the tensor",
            self.axis
        );
        Ok(())
    }
}
