//! Every shape, axis and pitch as a batch of lines: the Rust side of `common/lines.wgsl`.

use crate::Sort;
use crate::shader::Kernel;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lines {
    pub count: u32,
    /// The most items in one line.
    pub length: u32,
    /// The items in all lines.
    pub items: u32,
    /// The words from an array's first item to its last, with any gaps.
    pub extent: u32,
    pub segments: bool,
    /// The product of the axes after the sorted one.
    pub inner: u32,
    /// Whether a line's items lie `inner` apart, and not side by side.
    pub interleaved: bool,
    /// What a top-k's selection has left of each long segment.
    pub survivors: u32,
    pub slab: u32,
    row_length: u32,
    /// The gap after each row, unless `slab` already skips it.
    row_gap: u32,
}

impl Lines {
    /// For a checked sort that has items, and fits a binding.
    pub fn of(sort: &Sort) -> Self {
        let (axis, items) = (sort.sorted_axis(), sort.shape.iter().product::<usize>() as u32);
        let length = sort.shape[axis] as u32;
        let inner = sort.shape[axis + 1..].iter().product::<usize>() as u32;
        let (row_length, gap) = (sort.row_length() as u32, sort.row_gap() as u32);
        let rows_are_lines = axis + 1 == sort.shape.len();
        Self {
            count: sort.segments.map_or(items / length, |segments| segments as u32),
            length,
            items,
            extent: sort.extent() as u32,
            segments: sort.segments.is_some(),
            inner,
            interleaved: inner > 1,
            survivors: u32::MAX,
            slab: if rows_are_lines { length.wrapping_add(gap) } else { length * inner },
            row_length,
            row_gap: if rows_are_lines { 0 } else { gap },
        }
    }

    /// The lines of a selection's survivors: see `select/collect.wgsl`.
    pub fn cut_to(self, length: u32) -> Self {
        if self.segments {
            return Self { survivors: length, ..self };
        }
        let items = self.count * length;
        Self { length, items, extent: items, slab: length * self.inner, row_gap: 0, ..self }
    }

    /// Whether each line is a stretch of neighbouring items, at a place that the CPU knows.
    pub fn are_stretches(&self) -> bool {
        !self.segments && !self.interleaved && self.row_gap == 0
    }

    pub fn describe(&self, kernel: Kernel) -> Kernel {
        kernel
            .switch("is_batch", self.segments || self.count > 1)
            .flag("SEGMENTS", self.segments)
            .switch("has_inner_axes", self.inner > 1)
            .switch("is_interleaved", self.interleaved)
            .switch("has_gaps", self.row_gap > 0)
    }

    pub fn params(&self) -> [(&'static str, u32); 5] {
        let Self { count, inner, slab, row_length, row_gap, .. } = *self;
        [("lines", count), ("inner", inner), ("slab", slab), ("row_length", row_length), ("row_gap", row_gap)]
    }
}
