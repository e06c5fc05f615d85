//! Where a sort's lines lie, worked out from strides.

use fastrand::Rng;

use crate::{Key, Sort};

#[derive(Clone, Debug)]
pub struct Layout {
    pub shape: Vec<usize>,
    pub axis: isize,
    pub row_gap: usize,
    pub segments: Option<Segments>,
    /// Whether the segments come as begins and ends, or the rows have lengths.
    pub is_ragged: bool,
}

/// A recipe for offsets.
#[derive(Clone, Copy, Debug)]
pub enum Segments {
    /// These very offsets, or in a ragged layout these begins and ends, turn about.
    Given(&'static [u32]),
    /// Lengths from 0 to this, evenly drawn, leaving out a few items at each end.
    UpTo(u32),
    /// Lengths from 1 to this, by a power law: each doubling has as many items in all.
    PowerLaw(u32),
    /// Lengths that lie close to this mean, by Poisson's law.
    Poisson(u32),
    /// Lengths of this mean, by an exponential law.
    Exponential(u32),
}

/// A wait whose mean is 1.
fn exponential(rng: &mut Rng) -> f64 {
    -(1.0 - rng.f64()).ln()
}

#[derive(Clone, Copy)]
pub struct Line {
    pub start: usize,
    pub stride: usize,
    pub length: usize,
}

impl Line {
    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |index| self.cell(index))
    }

    pub fn cell(self, index: usize) -> usize {
        self.start + index * self.stride
    }
}

impl Layout {
    pub fn tensor(shape: &[usize], axis: isize) -> Self {
        Self { shape: shape.into(), axis, row_gap: 0, segments: None, is_ragged: false }
    }

    pub fn segmented(len: usize, segments: Segments) -> Self {
        Self { segments: Some(segments), ..Self::tensor(&[len], 0) }
    }

    pub fn sort(&self, key: Key) -> Sort {
        let mut sort = Sort::tensor(key, &self.shape).axis(self.axis);
        if self.row_gap > 0 {
            sort = sort.row_pitch(self.shape.last().unwrap_or(&1) + self.row_gap);
        }
        match (self.ranges(), self.is_ragged) {
            (Some(ranges), true) => sort.ranges(ranges.len()),
            (Some(ranges), false) => sort.segments(ranges.len()),
            (None, true) => sort.lengths(),
            (None, false) => sort,
        }
    }

    pub fn ragged(self) -> Self {
        Self { is_ragged: true, ..self }
    }

    /// The arrays that say where its lines lie, each with its name in `Buffers`.
    pub fn bounds(&self) -> Vec<(&'static str, Vec<u32>)> {
        match self.offsets() {
            Some(offsets) if !self.is_ragged => vec![("offsets", offsets)],
            Some(_) => {
                let (begins, ends) = self.ranges().into_iter().flatten().map(<(u32, u32)>::from).unzip();
                vec![("begins", begins), ("ends", ends)]
            }
            None => Vec::from_iter(self.lengths().map(|lengths| ("lengths", lengths))),
        }
    }

    /// Each segment's begin and end. Ragged ones are shuffled, with gaps, and with empty ones within others.
    pub fn ranges(&self) -> Option<Vec<[u32; 2]>> {
        let offsets = self.offsets()?;
        if let (Some(Segments::Given(_)), true) = (self.segments, self.is_ragged) {
            return Some(offsets.chunks_exact(2).map(|pair| [pair[0], pair[1]]).collect());
        }
        let mut ranges: Vec<_> = offsets.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        if self.is_ragged {
            let mut rng = Rng::with_seed(ranges.len() as u64);
            for nth in 0..ranges.len() {
                let ([begin, end], anywhere) = (ranges[nth], rng.u32(..=self.extent() as u32));
                ranges[nth] = [[anywhere; 2], [end, begin], [begin + 1, end]]
                    .get(rng.u32(..8) as usize)
                    .copied()
                    .unwrap_or([begin, end]);
                ranges.swap(nth, rng.u32(..=nth as u32) as usize);
            }
        }
        Some(ranges)
    }

    /// Of ragged rows. Some are empty, and some longer than a row.
    pub fn lengths(&self) -> Option<Vec<u32>> {
        let (length, rows) =
            (self.length() as u32, self.axes().iter().rev().skip(1).map(|axis| axis.0).product::<usize>());
        let mut rng = Rng::with_seed(length.into());
        let draw = |_| {
            [0, length, u32::MAX]
                .get(rng.u32(..10) as usize)
                .copied()
                .unwrap_or(rng.u32(..=length) >> rng.u32(..3))
        };
        (self.is_ragged && self.segments.is_none()).then(|| (0..rows).map(draw).collect::<Vec<u32>>())
    }

    /// Each axis's length and stride.
    fn axes(&self) -> Vec<(usize, usize)> {
        let mut axes: Vec<_> = self.shape.iter().map(|&length| (length, 1)).collect();
        for axis in (1..axes.len()).rev() {
            let (length, stride) = axes[axis];
            axes[axis - 1].1 = length * stride + if axis + 1 == axes.len() { self.row_gap } else { 0 };
        }
        if axes.is_empty() { vec![(1, 1)] } else { axes }
    }

    /// The length of the sorted axis.
    pub fn length(&self) -> usize {
        let axes = self.axes();
        axes[self.axis.rem_euclid(axes.len() as isize) as usize].0
    }

    /// The rows or segments.
    pub fn line_count(&self) -> usize {
        self.ranges().map_or_else(|| self.lines(0).len(), |ranges| ranges.len())
    }

    /// The items in a buffer.
    pub fn extent(&self) -> usize {
        let last: Option<usize> =
            self.axes().iter().map(|(length, stride)| Some(length.checked_sub(1)? * stride)).sum();
        last.map_or(0, |last| last + 1)
    }

    pub fn offsets(&self) -> Option<Vec<u32>> {
        let (segments, len) = (self.segments?, self.extent() as u32);
        let mut rng = Rng::with_seed(len.into());
        let (first, end) = match segments {
            Segments::Given(offsets) => return Some(offsets.into()),
            Segments::UpTo(_) => (len.min(3), len.saturating_sub(2).max(len.min(3))),
            Segments::PowerLaw(_) | Segments::Poisson(_) | Segments::Exponential(_) => (0, len),
        };
        let mut length = || match segments {
            Segments::PowerLaw(most) => (1.0 / (1.0 - rng.f64() * (1.0 - 1.0 / f64::from(most)))) as u32,
            Segments::UpTo(most) => rng.u32(..=most),
            Segments::Poisson(mean) => {
                let mut left = f64::from(mean);
                let arrives = |_: &u32| {
                    left -= exponential(&mut rng);
                    left > 0.0
                };
                (0..len).take_while(arrives).count() as u32
            }
            Segments::Exponential(mean) => (f64::from(mean) * exponential(&mut rng)).round() as u32,
            Segments::Given(_) => unreachable!(),
        };
        let next = |&at: &u32| (at < end).then(|| at + length().min(end - at));
        Some(std::iter::successors(Some(first), next).collect())
    }

    /// Where those lines go in the outputs, and how many items each output has.
    pub fn outputs(&self, lines: &[Line], top: Option<usize>) -> (Vec<Line>, usize) {
        let Some(k) = top else { return (lines.into(), self.extent()) };
        let mut shape: Vec<_> = self.axes().iter().map(|&(length, _)| length).collect();
        let axis = self.axis.rem_euclid(shape.len() as isize) as usize;
        shape[axis] = shape[axis].min(k);
        let cut = match self.ranges() {
            Some(ranges) => Self::tensor(&[ranges.len(), shape[0]], 1),
            None => Self::tensor(&shape, self.axis),
        };
        (cut.lines(k), cut.extent())
    }

    /// The lines that are sorted, when `count` items along the axis take part.
    pub fn lines(&self, count: usize) -> Vec<Line> {
        self.first_lines(count, usize::MAX)
    }

    /// The same, of at most so many lines.
    pub fn first_lines(&self, count: usize, lines: usize) -> Vec<Line> {
        let mut axes = self.axes();
        let (length, stride) = axes.remove(self.axis.rem_euclid(axes.len() as isize) as usize);
        let length = length.min(count);
        if let Some(ranges) = self.ranges() {
            let mut ranges: Vec<_> =
                ranges.iter().take(lines).map(|ends| ends.map(|end| length.min(end as usize))).collect();
            let found = ranges
                .iter()
                .map(|&[start, end]| Line { start, stride, length: end.saturating_sub(start) })
                .collect();
            if self.is_ragged {
                ranges.retain(|[begin, end]| begin < end);
                ranges.sort_unstable();
            }
            return if ranges.as_flattened().is_sorted() { found } else { Vec::new() };
        }
        let starts = axes.into_iter().fold(vec![0], |starts, (length, stride)| {
            starts.iter().flat_map(|start| (0..length).map(move |index| start + index * stride)).collect()
        });
        let lengths = self.lengths().unwrap_or_else(|| vec![u32::MAX; starts.len()]);
        let line = |(start, own): (usize, u32)| Line { start, stride, length: length.min(own as usize) };
        starts.into_iter().zip(lengths).take(lines).map(line).collect()
    }
}
