//! The options that say where each key's run starts.

use super::Sort;
use crate::api::by::By;
use crate::api::error::{Result, ensure};
use crate::api::key::Encoding;

impl Sort {
    /// Also writes [a table](crate::Buffers::key_table) of `bound + 1` offsets: the sorted items with key `k` are
    /// those from `table[k]` up to `table[k + 1]`. It suits cells and tiles, and is ready for
    /// [`segments`](Self::segments).
    ///
    /// The sort is of one array, and its first key is unsigned and ascending. With a [bit range](Self::bits), `k`
    /// is the number in those bits. Keys from `bound` up are sorted like any others: they lie from `table[bound]` on,
    /// in no entry.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut cells, mut table) = ([2, 0, 99, 2_u32], [0; 4]);
    /// gpu.sort_with(Sort::of(&cells).key_table(3), Slices::keys(&mut cells).key_table(&mut table))?;
    /// assert_eq!((cells, table), ([0, 2, 2, 99], [0, 1, 1, 3]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn key_table(mut self, bound: usize) -> Self {
        self.key_table = Some(bound);
        self
    }

    /// Also lists the runs of sorted items that compare equal, up to `most` of them: the first
    /// [keys](crate::Buffers::run_keys) of each, its [offset](crate::Buffers::run_offsets), and
    /// [their number](crate::Buffers::count_out). The sort is of one array.
    ///
    /// Run `r` goes from `offsets[r]` up to `offsets[r + 1]`. Past the last run the keys are untouched, and each offset is
    /// the number of items, so the offsets suit [`segments(most)`](Self::segments) as they are. If there are more than
    /// `most` runs, the first are listed, and the [status](crate::BoundSort::status) says how many there are. On
    /// slices that is an error.
    ///
    /// [Nulls](Self::nulls) make one run, whose key is what lay under the first.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut ids, mut distinct, mut offsets, mut runs) = ([7, -1, 7, 7_i64], [0_i64; 3], [0; 4], 0);
    /// let sort = Sort::of(&ids).runs(3);
    /// let slices = Slices::keys(&mut ids).run_keys(&mut distinct).run_offsets(&mut offsets);
    /// gpu.sort_with(sort, slices.count_out(&mut runs))?;
    /// assert_eq!((runs, distinct, offsets), (2, [-1, 7, 0], [0, 1, 4, 4]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn runs(mut self, most: usize) -> Self {
        self.runs = Some(most);
        self
    }

    /// Makes [`runs`](Self::runs) go by only the first so many keys. Those after them still order the items of each
    /// run, and have no [`run_keys`](crate::Buffers::run_keys).
    ///
    /// ```
    /// use wgsort::{By, Key, Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut users, mut times) = ([7, 2, 7_u32], [0.9, 0.5, 0.1_f32]);
    /// let (mut distinct, mut offsets, mut runs) = ([0_u32; 2], [0; 3], 0);
    /// let sort = Sort::of(&users).then_by(By::new(Key::F32)).runs(2).runs_by(1);
    /// let slices = Slices::keys(&mut users).then_by(&mut times).run_keys(&mut distinct);
    /// gpu.sort_with(sort, slices.run_offsets(&mut offsets).count_out(&mut runs))?;
    /// assert_eq!((times, distinct, offsets), ([0.5, 0.1, 0.9], [2, 7], [0, 1, 3]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn runs_by(mut self, leading_keys: usize) -> Self {
        self.runs_by = Some(leading_keys);
        self
    }

    /// With [`runs`](Self::runs), also writes [the number of each sorted item's run](crate::Buffers::run_numbers),
    /// counted from 0. Runs that have no room are numbered too. A [`Scatter`](crate::Scatter) by the sort's
    /// [indices](Self::indices) takes the numbers to where the items came from.
    ///
    /// ```
    /// use wgsort::{Slices, Sort};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut ids, mut distinct, mut offsets, mut runs, mut numbers) = ([7, -1, 7], [0; 2], [0; 3], 0, [0; 3]);
    /// let sort = Sort::of(&ids).runs(2).run_numbers();
    /// let slices = Slices::keys(&mut ids).run_keys(&mut distinct).run_offsets(&mut offsets);
    /// gpu.sort_with(sort, slices.count_out(&mut runs).run_numbers(&mut numbers))?;
    /// assert_eq!((ids, numbers), ([-1, 7, 7], [0, 1, 1]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn run_numbers(mut self) -> Self {
        self.numbers_runs = true;
        self
    }

    /// Says that the keys are in order, so that nothing moves, and only the [`key_table`](Self::key_table) or the
    /// [`runs`](Self::runs) are written.
    ///
    /// If they are not, the runs are those of equal neighbours. The table then means nothing, but it still rises and
    /// stays within the count.
    pub fn already_sorted(mut self) -> Self {
        self.is_sorted = true;
        self.leave_keys()
    }

    pub(crate) fn finds_runs(&self) -> bool {
        self.key_table.is_some() || self.runs.is_some()
    }

    pub(crate) fn keys_of_runs(&self) -> &[By] {
        &self.keys[..self.runs_by.unwrap_or(self.keys.len())]
    }

    pub(super) fn check_runs(&self) -> Result<()> {
        ensure!(
            !self.is_sorted || (self.value_sizes.is_empty() && !self.indices && !self.outputs),
            InvalidSort,
            "nothing moves with Sort::already_sorted: leave out the values, indices and outputs"
        );
        ensure!(
            self.runs.is_some() || (self.runs_by.is_none() && !self.numbers_runs),
            InvalidSort,
            "Sort::runs_by and Sort::run_numbers need runs: add Sort::runs"
        );
        let (keys, leading) = (self.keys.len(), self.runs_by.unwrap_or(1));
        ensure!(
            (1..=keys).contains(&leading),
            InvalidSort,
            "runs cannot go by {leading} of {keys} keys: give Sort::runs_by a number from 1 to {keys}"
        );
        if !self.finds_runs() {
            return Ok(());
        }
        ensure!(
            self.is_one_array() && self.top.is_none(),
            InvalidSort,
            "Sort::key_table and Sort::runs need all of one array, with no rows, segments or top, and no n-th item"
        );
        ensure!(
            !self.has_comparison(),
            InvalidSort,
            "a comparison has no keys for Sort::key_table or Sort::runs: use Sort::key_function"
        );
        ensure!(
            self.runs.is_none() || !self.keys_of_runs().iter().any(By::has_offsets),
            InvalidSort,
            "strings of any length have no runs: use Sort::string_width, or Sort::runs_by the keys before them"
        );
        let by = &self.keys[0];
        ensure!(
            self.key_table.is_none()
                || (by.key.encoding() == Encoding::Unsigned && !by.descending && by.is_plain_number()),
            InvalidSort,
            "{by} cannot index a table: make them unsigned and ascending numbers with no nulls, or use Sort::runs"
        );
        Ok(())
    }
}
