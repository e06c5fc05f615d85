//! Every shape, axis and pitch as a batch of lines: the Rust side of `lines.wgsl`.

use crate::api::operands::Role;
use crate::api::sort::{Count, Sort};
use crate::array::{Array, Memory};
use crate::kernels::wgsl;

/// An array this short takes the pipelines of a batch, which cost it only a division.
const SHORT_ARRAY: u32 = 1 << 17;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lines {
    /// How many there are.
    pub number: u32,
    /// The most items in one line.
    pub length: u32,
    /// Whether fewer may take part, by a CPU or GPU count, or by the longest of the rows' lengths.
    pub count_varies: bool,
    /// Whether fewer lines may take part.
    pub number_varies: bool,
    /// Whether each row has a length of its own. That of a lone row is simply its count.
    pub ragged: bool,
    /// The items in all lines.
    pub items: u32,
    /// The words from an array's first item to its last, with any gaps.
    pub extent: u32,
    pub segments: bool,
    /// Whether their offsets are pairs of a begin and an end.
    pub paired: bool,
    /// The product of the axes after the sorted one.
    pub inner: u32,
    /// Whether a line's items lie `inner` apart, and not side by side.
    pub interleaved: bool,
    pub slab: u32,
    row_length: u32,
    /// The gap after each row, unless `slab` already skips it.
    row_gap: u32,
}

impl Lines {
    pub(super) fn of(sort: &Sort) -> Self {
        let (axis, items) = (sort.sorted_axis(), sort.shape.iter().product::<usize>() as u32);
        let length = sort.shape[axis] as u32;
        let inner = sort.shape[axis + 1..].iter().product::<usize>() as u32;
        let (row_length, gap) = (sort.row_length() as u32, sort.row_gap() as u32);
        let rows_are_lines = axis + 1 == sort.shape.len();
        Self {
            number: sort.line_count() as u32,
            length,
            count_varies: sort.count != Count::Fixed || sort.has_lengths,
            number_varies: sort.lines_counted != Count::Fixed,
            ragged: sort.has_lengths && sort.line_count() > 1,
            paired: sort.has_ranges,
            items,
            extent: sort.extent() as u32,
            segments: sort.segments.is_some(),
            inner,
            interleaved: inner > 1,
            slab: if rows_are_lines { length.wrapping_add(gap) } else { length * inner },
            row_length,
            row_gap: if rows_are_lines { 0 } else { gap },
        }
    }

    /// The first items of each line, with no gaps between the lines.
    pub fn cut_to(self, length: u32) -> Self {
        let items = self.number * length;
        Self { length, items, extent: items, slab: length * self.inner, row_gap: 0, ..self }
    }

    /// The same lines, one after another in each slab.
    pub fn transposed(self) -> Self {
        Self { interleaved: false, ..self }
    }

    pub fn mean_length(&self) -> u32 {
        self.items / self.number.max(1)
    }

    /// Whether only a run of the sort knows how much work it has.
    pub fn vary(&self) -> bool {
        self.count_varies || self.number_varies
    }

    /// Whether each line is a range of neighbouring items, at a place that the CPU knows.
    pub fn are_rows(&self) -> bool {
        !self.segments && !self.interleaved && self.row_gap == 0
    }

    /// Whether they are rows that lie end to end.
    pub fn are_dense(&self) -> bool {
        self.are_rows() && !self.ragged && self.extent == self.items
    }

    /// Whether they take the pipelines that serve several lines.
    pub fn are_a_batch(&self) -> bool {
        self.segments || self.number > 1 || self.items <= SHORT_ARRAY || self.number_varies
    }

    pub(super) fn interface(&self, count: Memory, used_lines: Option<Memory>) -> wgsl::Lines {
        let Self { segments, inner, slab, row_length, row_gap, .. } = *self;
        wgsl::Lines {
            count,
            used_lines: used_lines.unwrap_or(count),
            lines_vary: used_lines.is_some(),
            lengths: self.ragged.then(|| Array::caller(Role::Lengths)),
            segments,
            ragged: self.ragged,
            is_batch: self.are_a_batch(),
            has_inner_axes: inner > 1,
            is_interleaved: self.interleaved,
            has_gaps: row_gap > 0,
            lines: self.number,
            inner,
            slab,
            row_length,
            row_gap,
        }
    }
}
