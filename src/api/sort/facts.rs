//! What follows from a description: its sizes, its mistakes and its words.

use std::fmt;

use super::{Algorithm, Count, Nth, Sort};
use crate::api::custom::Custom;
use crate::api::error::{Result, ensure};
use crate::{By, Error, ErrorKind};

impl Sort {
    pub(crate) fn custom(&self) -> Option<&Custom> {
        self.custom.as_ref()?.as_ref().ok()
    }

    pub(crate) fn has_comparison(&self) -> bool {
        self.custom().is_some_and(Custom::is_comparison)
    }

    pub(crate) fn has_strings(&self) -> bool {
        self.keys.iter().any(By::has_offsets)
    }

    /// Whether the nth key has no fixed number of words to be sorted by, one after another.
    pub(crate) fn compares_key(&self, nth: usize) -> bool {
        self.keys[nth].has_offsets() || (nth == 0 && self.has_comparison())
    }

    pub(crate) fn items(&self) -> &Self {
        self
    }

    /// Whether there is nothing to sort.
    pub(crate) fn is_empty(&self) -> bool {
        self.output_extent() == 0 || self.segments == Some(0) || self.is_too_short()
    }

    /// The bytes of one item in the keys' buffer.
    pub(crate) fn record_size(&self) -> usize {
        self.record.or(self.custom().map(|custom| custom.record_stride)).unwrap_or(self.keys[0].size())
    }

    pub(crate) fn has_records(&self) -> bool {
        self.record.is_some() || self.custom.is_some()
    }

    pub(crate) fn is_one_array(&self) -> bool {
        self.shape.len() == 1
            && self.segments.is_none()
            && !self.has_lengths
            && self.lines_counted == Count::Fixed
    }

    /// Whether it is a full sort of one key and nothing else.
    pub(crate) fn is_bare(&self) -> bool {
        self.keys.len() == 1
            && self.keys[0].is_plain_number()
            && self.value_sizes.is_empty()
            && !self.indices
            && !self.has_records()
            && self.top.is_none()
    }

    /// The length of the sorted axis.
    pub(crate) fn length(&self) -> usize {
        self.shape[self.sorted_axis()]
    }

    /// The length of the sorted axis in the outputs.
    pub(crate) fn kept(&self) -> usize {
        if self.nth.is_some() { 1 } else { self.length().min(self.top.unwrap_or(usize::MAX)) }
    }

    /// The items in each output.
    pub(crate) fn output_extent(&self) -> u64 {
        if self.top.is_none() {
            return self.extent();
        }
        self.line_count().saturating_mul(self.kept() as u64)
    }

    pub(crate) fn line_count(&self) -> u64 {
        let others = self.shape.iter().enumerate().filter(|&(axis, _)| axis != self.sorted_axis());
        let factors = others.map(|(_, &length)| length).chain(self.segments);
        factors.fold(1, |lines, factor| lines.saturating_mul(factor as u64))
    }

    /// The most that a count and a count of lines may be.
    pub(crate) fn capacities(&self) -> [u32; 2] {
        [self.length() as u64, self.line_count()].map(|most| most.try_into().unwrap_or(u32::MAX))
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
        self.check_shape()?;
        self.check_ragged()?;
        self.check_nth()?;
        self.check_custom()?;
        self.check_cull()?;
        // A custom order's key lies in no record.
        let room = |nth| if nth == 0 && self.custom.is_some() { usize::MAX } else { self.record_size() };
        self.keys.iter().enumerate().try_for_each(|(nth, by)| by.check(room(nth)))?;
        self.check_values()?;
        self.check_runs()?;
        ensure!(
            !self.has_strings() || !self.moves_keys,
            InvalidSort,
            "strings of any length do not move: add Sort::leave_keys, with Sort::indices or Sort::values"
        );
        let others =
            if self.is_sorted { "Sort::key_table or Sort::runs" } else { "Sort::indices or Sort::values" };
        ensure!(
            self.moves_keys || self.indices || !self.value_sizes.is_empty() || self.finds_runs(),
            InvalidSort,
            "a sort that leaves its keys writes nothing: add {others}"
        );
        Ok(())
    }

    pub(crate) fn check_values(&self) -> Result<()> {
        ensure!(!self.value_sizes.contains(&0), InvalidSort, "values of 0 bytes cannot move: leave them out");
        Ok(())
    }

    fn check_custom(&self) -> Result<()> {
        let Some(custom) = &self.custom else { return Ok(()) };
        let custom = custom.as_ref().map_err(|complaint| {
            Error::new(ErrorKind::InvalidSort, format!("the sort's WGSL cannot be used: {complaint}"))
        })?;
        let (by, size, declared) = (&self.keys[0], self.record_size(), custom.record_size);
        let unit = if custom.types.f16 { 2 } else { 4 };
        ensure!(
            size >= declared && size % unit == 0 && by.field.unwrap_or(0) == 0,
            InvalidSort,
            "the WGSL reads records of {declared} bytes: give Sort::records offset 0 and a multiple of {unit} that is no less"
        );
        match custom.key.as_deref() {
            Some(returned) => ensure!(
                returned == by.key.to_string() || (returned == "vec2<u32>" && by.key.size() == 8),
                InvalidSort,
                "the key function returns {returned}, and the sort has {} keys: make them agree",
                by.key
            ),
            None => ensure!(
                self.algorithm != Algorithm::Radix
                    && by.takes_all_bits()
                    && by.is_plain_number()
                    && by.nans.is_none(),
                InvalidSort,
                "a comparison has no key for a bit range, a radix sort, NaNs, nulls or strings: use Sort::key_function"
            ),
        }
        Ok(())
    }

    fn check_shape(&self) -> Result<()> {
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
            self.segments.is_none() || !self.only_dense,
            InvalidSort,
            "segments have no row gaps to leave out: use Sort::outputs in place of Sort::dense_outputs"
        );
        ensure!(
            self.segments.is_none() || rank == 1,
            InvalidSort,
            "segments need one array, not shape {shape:?}: give it a length alone"
        );
        Ok(())
    }

    pub(crate) fn describe_size(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.count == Count::Fixed { "" } else { "up to " };
        let shape: Vec<_> = self.shape.iter().map(usize::to_string).collect();
        write!(f, "{bound}{}", shape.join(" × "))
    }

    /// The layout, then those of `own` that were chosen, then the payload and the count.
    pub(crate) fn describe_options(&self, f: &mut fmt::Formatter<'_>, own: &[(bool, &str)]) -> fmt::Result {
        let layout = [
            (self.shape.len() > 1, &*format!("along axis {}", self.axis)),
            (self.row_gap() > 0, &format!("with {} items between rows", self.row_gap())),
            (self.segments.is_some(), &format!("in {} segments", self.segments.unwrap_or(0))),
            (self.has_ranges, "by their begins and ends"),
            (self.has_lengths, "with a length for each row"),
            (self.lines_counted == Count::Cpu, "with the lines counted by the CPU"),
            (self.lines_counted == Count::Gpu, "with the lines counted on the GPU"),
        ];
        let rest = [
            (!self.value_sizes.is_empty(), "with values"),
            (self.indices, "with indices"),
            (!self.stable, "unstable"),
            (self.outputs, "into outputs"),
            (self.count == Count::Cpu, "counted by the CPU"),
            (self.count == Count::Gpu, "counted on the GPU"),
        ];
        let mut chosen = layout.iter().chain(own).chain(&rest).filter(|(chosen, _)| *chosen);
        chosen.try_for_each(|(_, option)| write!(f, ", {option}"))
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe_size(f)?;
        write!(f, " {}", self.keys[0])?;
        self.keys[1..].iter().try_for_each(|by| write!(f, ", then by {by}"))?;
        let kept = match self.nth {
            Some(Nth::Place(place)) => format!("the item at place {place}"),
            Some(Nth::Quantile(_)) => "the item at a quantile".into(),
            None => format!("the first {}", self.top.unwrap_or(0)),
        };
        let options = [
            (self.has_records(), &*format!("in records of {} bytes", self.record_size())),
            (self.custom.is_some(), "in a custom order"),
            (self.culls, "culled"),
            (self.only_dense, "dense"),
            (self.top.is_some() && !self.only_dense, &kept),
            (!self.moves_keys, if self.is_sorted { "already sorted" } else { "leaving the keys" }),
            (self.key_table.is_some(), &format!("with a table of {} keys", self.key_table.unwrap_or(0))),
            (self.runs.is_some(), &format!("with up to {} runs", self.runs.unwrap_or(0))),
            (self.runs_by.is_some(), &format!("by {} of the keys", self.runs_by.unwrap_or(0))),
            (self.numbers_runs, "with each item's run"),
        ];
        self.describe_options(f, &options)
    }
}
