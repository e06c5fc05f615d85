//! The commonest steps around a sort, on slices. `Gpu::run` takes any other.

use bytemuck::{Pod, Zeroable};

use super::gpu::Gpu;
use crate::api::error::Result;
use crate::api::gather::{Gather, Scatter};
use crate::{Compact, Key, KeyType, Merge, Reduce, Scan, Search, Slices, Sort, Sortable};

/// Each of these has the errors of [`run`](Self::run).
#[allow(clippy::missing_errors_doc, reason = "said once for all")]
impl Gpu {
    /// Replaces each number by the [sum](Scan#sums) of those before it, and returns the sum of all.
    ///
    /// ```
    /// let mut sizes = [3, 0, 4_u32];
    /// let total = wgsort::Gpu::new()?.exclusive_sum(&mut sizes)?;
    /// assert_eq!((sizes, total), ([0, 3, 3], 7));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn exclusive_sum<T: KeyType>(&self, numbers: &mut [T]) -> Result<T> {
        self.scan(Scan::of(numbers), numbers)
    }

    /// As [`exclusive_sum`](Self::exclusive_sum), with each number in its own sum.
    pub fn inclusive_sum<T: KeyType>(&self, numbers: &mut [T]) -> Result<T> {
        self.scan(Scan::of(numbers).inclusive(), numbers)
    }

    /// The items whose flag is set.
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.compact(&[5, 6, 7], &[true, false, true])?, [5, 7]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn compact<T: Pod>(&self, items: &[T], flags: &[bool]) -> Result<Vec<T>> {
        let compact = Compact::new(Key::Bool, items.len()).values::<T>().outputs();
        let (mut kept, mut count) = (vec![T::zeroed(); items.len()], 0);
        let slices = Slices::new().flags(flags).read_values(items);
        self.run(compact, slices.values_out(&mut kept).count_out(&mut count))?;
        kept.truncate(count as usize);
        Ok(kept)
    }

    /// The item at each index.
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.gather(&[5, 6, 7], &[2, 2, 0])?, [7, 7, 5]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn gather<T: Pod>(&self, items: &[T], indices: &[u32]) -> Result<Vec<T>> {
        let gather = Gather::new(indices.len(), items.len()).values::<T>();
        // Too large an output is refused before it is allocated.
        self.sorter().plan_operation(gather.clone())?;
        let mut gathered = vec![T::zeroed(); indices.len()];
        self.run(gather, Slices::new().read_indices(indices).read_values(items).values_out(&mut gathered))?;
        Ok(gathered)
    }

    /// Puts each item at its index in `output`. Where an index repeats, its last item wins.
    ///
    /// ```
    /// let mut slots = [0; 3];
    /// wgsort::Gpu::new()?.scatter(&[5, 6], &[2, 0], &mut slots)?;
    /// assert_eq!(slots, [6, 0, 5]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn scatter<T: Pod>(&self, items: &[T], indices: &[u32], output: &mut [T]) -> Result<()> {
        let scatter = Scatter::new(indices.len(), output.len()).values::<T>();
        self.run(scatter, Slices::new().read_indices(indices).read_values(items).values_out(output))
    }

    /// The key that a sort would put at this [place](Sort::nth), counted from 0.
    pub fn nth<K: KeyType>(&self, keys: &[K], place: usize) -> Result<K> {
        self.keep_one(Sort::of(keys).nth(place), keys)
    }

    /// The key at this [quantile](Sort::quantile), of one key or more.
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.quantile(&[9, 1, 7, 4], 0.5)?, 4);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn quantile<K: KeyType>(&self, keys: &[K], q: f64) -> Result<K> {
        self.keep_one(Sort::of(keys).quantile(q), keys)
    }

    /// The key of each [run](Sort::runs) of equal neighbours, and the runs' offsets, which are one more.
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.runs(&[4, 4, 9])?, (vec![4, 9], vec![0, 2, 3]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn runs<K: KeyType>(&self, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
        let (mut distinct, mut offsets, mut count) =
            (vec![K::zeroed(); keys.len()], vec![0; keys.len() + 1], 0);
        let slices = Slices::read_keys(keys).run_keys(&mut distinct);
        let sort = Sort::of(keys).already_sorted().runs(keys.len());
        self.run(sort, slices.run_offsets(&mut offsets).count_out(&mut count))?;
        distinct.truncate(count as usize);
        offsets.truncate(count as usize + 1);
        Ok((distinct, offsets))
    }

    /// The [table](Sort::key_table) of keys that are already sorted.
    pub fn key_table<K: KeyType>(&self, sorted: &[K], bound: usize) -> Result<Vec<u32>> {
        let sort = Sort::of(sorted).already_sorted().key_table(bound);
        // Too great a bound is refused before it is allocated.
        self.sorter().plan(sort.clone())?;
        let mut table = vec![0; bound + 1];
        self.run(sort, Slices::read_keys(sorted).key_table(&mut table))?;
        Ok(table)
    }

    /// The [sum](Scan#sums) of each segment, from `offsets[i]` up to `offsets[i + 1]`.
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.segment_sums(&[1, 2, 4], &[0, 2, 2, 3])?, [3, 0, 4]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn segment_sums<T: KeyType>(&self, numbers: &[T], offsets: &[u32]) -> Result<Vec<T>> {
        self.reduce(Reduce::of(numbers), numbers, offsets)
    }

    /// As [`segment_sums`](Self::segment_sums), for the [minimum](Reduce::minimum).
    pub fn segment_minima<T: KeyType>(&self, numbers: &[T], offsets: &[u32]) -> Result<Vec<T>> {
        self.reduce(Reduce::of(numbers).minimum(), numbers, offsets)
    }

    /// As [`segment_sums`](Self::segment_sums), for the [maximum](Reduce::maximum).
    pub fn segment_maxima<T: KeyType>(&self, numbers: &[T], offsets: &[u32]) -> Result<Vec<T>> {
        self.reduce(Reduce::of(numbers).maximum(), numbers, offsets)
    }

    /// For each query, how many of the sorted keys are less: see [`Search`].
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.lower_bounds(&[1, 3, 3, 8], &[3, 9, 0])?, [1, 4, 0]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn lower_bounds<K: Sortable>(&self, sorted: &[K], queries: &[K]) -> Result<Vec<u32>> {
        self.search(Search::new(Sort::of(sorted), queries.len()), sorted, queries)
    }

    /// As [`lower_bounds`](Self::lower_bounds), with the keys that are equal.
    pub fn upper_bounds<K: Sortable>(&self, sorted: &[K], queries: &[K]) -> Result<Vec<u32>> {
        self.search(Search::new(Sort::of(sorted), queries.len()).upper_bound(), sorted, queries)
    }

    /// The keys of two sorted arrays, in order: see [`Merge`].
    ///
    /// ```
    /// assert_eq!(wgsort::Gpu::new()?.merge(&[1, 5], &[2, 3, 7])?, [1, 2, 3, 5, 7]);
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn merge<K: KeyType>(&self, first: &[K], second: &[K]) -> Result<Vec<K>> {
        let mut merged = vec![K::zeroed(); first.len() + second.len()];
        let slices = Slices::read_keys(first).other_keys(second).keys_out(&mut merged);
        self.run(Merge::new(Sort::of(first), second.len()), slices)?;
        Ok(merged)
    }

    fn search<K: Sortable>(&self, search: Search, sorted: &[K], queries: &[K]) -> Result<Vec<u32>> {
        let mut bounds = vec![0; queries.len()];
        self.run(search, Slices::read_keys(sorted).queries(queries).indices(&mut bounds))?;
        Ok(bounds)
    }

    fn keep_one<K: KeyType>(&self, sort: Sort, keys: &[K]) -> Result<K> {
        let mut kept = [K::zeroed()];
        self.run(sort, Slices::read_keys(keys).keys_out(&mut kept))?;
        Ok(kept[0])
    }

    fn scan<T: KeyType>(&self, scan: Scan, numbers: &mut [T]) -> Result<T> {
        let mut total = [Zeroable::zeroed()];
        self.run(scan.totals(), Slices::new().values(numbers).totals(&mut total))?;
        Ok(total[0])
    }

    fn reduce<T: KeyType>(&self, reduce: Reduce, numbers: &[T], offsets: &[u32]) -> Result<Vec<T>> {
        let mut results = vec![T::zeroed(); offsets.len().saturating_sub(1)];
        let slices = Slices::new().read_values(numbers).offsets(offsets);
        self.run(reduce.segments(results.len()), slices.values_out(&mut results))?;
        Ok(results)
    }
}
