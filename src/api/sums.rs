//! Scans and reductions, which differ only in what they write.

use std::fmt;

use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};
use crate::{By, Key, KeyType, Sort};

/// The description of a prefix sum: of one array, of each row or of each segment.
///
/// With no option set, each of the [values](crate::Buffers::values) is replaced by the sum of those
/// before it. They are `u32`, `i32`, `u64`, `i64` or `f32`.
///
/// ```
/// use wgsort::{Scan, Slices};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let (mut sizes, mut total) = ([3, 0, 4, 1_u32], [0_u32]);
/// gpu.run(Scan::of(&sizes).totals(), Slices::new().values(&mut sizes).totals(&mut total))?;
/// assert_eq!((sizes, total), ([0, 3, 3, 7], [8]));
/// # Ok::<(), wgsort::Error>(())
/// ```
///
/// # Sums
///
/// Integers wrap when they overflow, and give the same bits on every device.
///
/// Floats are added from +0, in an order that follows from the description, the counts, the offsets and the
/// device. So they give the same bits in every run on one device, and may round otherwise on another. That order
/// differs from item to item and from row to row. So a running sum may fall by a rounding error, or rise by one at a
/// zero, and equal rows may give unequal sums. What becomes of subnormals, infinities
/// and NaNs is the device's choice, within their own row or segment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Scan {
    pub(crate) numbers: Numbers,
    pub(crate) inclusive: bool,
    pub(crate) totals: bool,
    pub(crate) outputs: bool,
}

/// The description of a sum, a minimum or a maximum: of one array, of each row, of each segment or
/// [by key](Self::by_key).
///
/// It reads [values](crate::Buffers::values), and writes one result for each row or segment to
/// [`values_out`](crate::Buffers::values_out). With no option set that is the sum, with the types and the rules of
/// [a scan's](Scan#sums). The work is shared out evenly, whatever the segments' lengths.
///
/// ```
/// use wgsort::{Reduce, Slices};
/// # let gpu = wgsort::Gpu::new()?;
///
/// let (mut prices, mut highest) = ([4, -2, 9, 7_i64], [0_i64; 3]);
/// let slices = Slices::new().offsets(&[0, 2, 2, 4]).values_out(&mut highest);
/// gpu.run(Reduce::of(&prices).segments(3).maximum(), slices.values(&mut prices))?;
/// assert_eq!(highest, [4, i64::MIN, 9]);
/// # Ok::<(), wgsort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Reduce {
    pub(crate) numbers: Numbers,
    pub(crate) fold: Fold,
    pub(crate) skips_nans: bool,
    /// The keys, and the most runs.
    pub(crate) by_key: Option<(By, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    Sum,
    Minimum,
    Maximum,
}

/// What both read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numbers {
    pub items: Sort,
}

macro_rules! shared_methods {
    ($kind:ident { $($field:ident: $default:expr),+ }) => {
        impl $kind {
            /// For `capacity` numbers of this type, or up to that many with a [CPU](Self::cpu_count) or
            /// [GPU](Self::gpu_count) count.
            pub fn new(number: Key, capacity: usize) -> Self {
                Self::over(Sort::new(number, capacity))
            }

            /// For the type and the length of this slice.
            pub fn of<T: KeyType>(numbers: &[T]) -> Self {
                Self::new(T::KEY, numbers.len())
            }

            /// For each row of a matrix by itself. A count says how many items of each row take part.
            pub fn rows(number: Key, rows: usize, length: usize) -> Self {
                Self::over(Sort::tensor(number, &[rows, length]))
            }

            /// Says that rows start this many items apart. The gaps between them are untouched.
            pub fn row_pitch(self, items: usize) -> Self {
                self.with(|layout| layout.row_pitch(items))
            }

            /// Takes this many segments of one array, each by itself, with the offsets of [`Sort::segments`].
            /// If, once they are clamped, any is less than the one before, nothing is written, and the
            /// [status](crate::BoundSort::status) says so.
            pub fn segments(self, segments: usize) -> Self {
                self.with(|layout| layout.segments(segments))
            }

            /// As [`Sort::cpu_line_count`].
            pub fn cpu_line_count(self) -> Self {
                self.with(Sort::cpu_line_count)
            }

            /// As [`Sort::gpu_line_count`]. The results of later rows or segments are untouched.
            pub fn gpu_line_count(self) -> Self {
                self.with(Sort::gpu_line_count)
            }

            /// As [`Sort::cpu_count`].
            pub fn cpu_count(self) -> Self {
                self.with(Sort::cpu_count)
            }

            /// As [`Sort::gpu_count`].
            pub fn gpu_count(self) -> Self {
                self.with(Sort::gpu_count)
            }

            fn over(items: Sort) -> Self {
                Self { numbers: Numbers { items }, $($field: $default),+ }
            }

            fn with(mut self, option: impl FnOnce(Sort) -> Sort) -> Self {
                self.numbers.items = option(self.numbers.items);
                self
            }

            pub(crate) fn items(&self) -> &Sort {
                &self.numbers.items
            }
        }
    };
}

shared_methods!(Scan { inclusive: false, totals: false, outputs: false });
shared_methods!(Reduce { fold: Fold::Sum, skips_nans: false, by_key: None });

impl Scan {
    /// Includes each number in its own sum.
    pub fn inclusive(mut self) -> Self {
        self.inclusive = true;
        self
    }

    /// Also writes [the sum of all](crate::Buffers::totals), or of each row or segment, in the numbers' own type.
    /// A `u32` total can be the [count](crate::Buffers::count) of a later step.
    pub fn totals(mut self) -> Self {
        self.totals = true;
        self
    }

    /// Writes the sums to [`values_out`](crate::Buffers::values_out), and leaves the values intact.
    pub fn outputs(mut self) -> Self {
        self.outputs = true;
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.numbers.check(Fold::Sum)
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        let numbers = &self.numbers;
        let mut needs = numbers.needs(!self.outputs);
        needs.extend(self.outputs.then(|| numbers.need_each_item(Role::ValuesOut(0), true)));
        needs.extend(self.totals.then(|| numbers.need_each_line(Role::Totals)));
        needs
    }

    pub(crate) fn options_for(role: Role) -> Option<&'static str> {
        Some(match role {
            Role::ValuesOut(0) => "Scan::outputs",
            Role::Totals => "Scan::totals",
            Role::Offsets => "Scan::segments",
            Role::Count => "Scan::gpu_count",
            Role::LineCount => "Scan::gpu_line_count",
            _ => return None,
        })
    }
}

impl Reduce {
    /// Finds the least number in place of the sum. It also takes `f64`, and gives the same bits on every device.
    ///
    /// Any NaN makes the result NaN, as in NumPy, unless NaNs are [skipped](Self::skip_nans). −0 is less than +0. A row
    /// or segment with no items gives the type's greatest number, or +∞.
    pub fn minimum(mut self) -> Self {
        self.fold = Fold::Minimum;
        self
    }

    /// As [`minimum`](Self::minimum), for the greatest. No items give the type's least number, or −∞.
    pub fn maximum(mut self) -> Self {
        self.fold = Fold::Maximum;
        self
    }

    /// Leaves NaNs out, as NumPy's `nansum`, `nanmin` and `nanmax` do. Where all numbers are NaNs, the sum is 0, and
    /// the minimum or maximum is NaN. Integers ignore it.
    pub fn skip_nans(mut self) -> Self {
        self.skips_nans = true;
        self
    }

    /// Takes each run of neighbours whose [keys](crate::Buffers::keys) are equal, for up to `most` runs. Beside
    /// the results it writes [each run's first key](crate::Buffers::run_keys), and [their number](crate::Buffers::count_out).
    ///
    /// Given a [`Key`], keys are equal if their bits are. If they were sorted with a float order, a place for NaNs or a
    /// bit range, give a [`By`] with the same, and they group as in [`Sort::runs`]. That takes more passes.
    ///
    /// The numbers are one array, and the keys have 32 or 64 bits. For other keys, or several results of each run, give
    /// the offsets of [`Sort::runs`] to [`segments`](Self::segments).
    ///
    /// Past the last run, each output is untouched. If there are more than `most` runs, the first are kept, and the
    /// [status](crate::BoundSort::status) says how many there are. On slices that is an error.
    ///
    /// ```
    /// use wgsort::{Key, Reduce, Slices};
    /// # let gpu = wgsort::Gpu::new()?;
    ///
    /// let (mut shops, mut sales) = ([3, 3, 8, 3_u32], [10, 5, 1, 2_i64]);
    /// let (mut names, mut sums, mut runs) = ([0_u32; 4], [0_i64; 4], 0);
    /// let slices = Slices::keys(&mut shops).run_keys(&mut names).values_out(&mut sums).count_out(&mut runs);
    /// gpu.run(Reduce::of(&sales).by_key(Key::U32, 4), slices.values(&mut sales))?;
    /// assert_eq!((runs, names, sums), (3, [3, 8, 3, 0], [15, 1, 2, 0]));
    /// # Ok::<(), wgsort::Error>(())
    /// ```
    pub fn by_key(mut self, key: impl Into<By>, most: usize) -> Self {
        self.by_key = Some((key.into(), most));
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some((by @ By { key, .. }, _)) = &self.by_key {
            ensure!(
                by.is_plain_number() && by.field.is_none(),
                InvalidSort,
                "Reduce::by_key takes no nulls, strings or fields of records: use Sort::runs"
            );
            by.check(key.size())?;
            ensure!(key.size() >= 4, InvalidSort, "{key} is too narrow for Reduce::by_key: use Sort::runs");
            ensure!(
                self.items().is_one_array(),
                InvalidSort,
                "Reduce::by_key needs one array, with no rows or segments"
            );
        }
        self.numbers.check(self.fold)
    }

    pub(crate) fn needs(&self) -> Vec<Need> {
        let numbers = &self.numbers;
        let mut needs = numbers.needs(false);
        match self.by_key {
            None => needs.push(numbers.need_each_line(Role::ValuesOut(0))),
            Some((By { key, .. }, most)) => needs.extend([
                Need::new(Role::Keys(0), self.items().extent(), key.size(), false),
                Need::new(Role::RunKeys(0), most as u64, key.size(), true),
                Need::new(Role::ValuesOut(0), most as u64, numbers.key().size(), true),
                Need::new(Role::CountOut, 1, 4, true),
            ]),
        }
        needs
    }

    pub(crate) fn options_for(role: Role) -> Option<&'static str> {
        Some(match role {
            Role::Keys(0) | Role::RunKeys(0) | Role::CountOut => "Reduce::by_key",
            Role::Offsets => "Reduce::segments",
            Role::Count => "Reduce::gpu_count",
            Role::LineCount => "Reduce::gpu_line_count",
            _ => return None,
        })
    }
}

impl Numbers {
    pub fn key(&self) -> Key {
        self.items.keys[0].key
    }

    fn check(&self, fold: Fold) -> Result<()> {
        let (key, items) = (self.key(), &self.items);
        ensure!(key.size() >= 4, InvalidSort, "{key} is too narrow to scan or reduce: widen it to 32 bits");
        ensure!(
            key != Key::F64 || fold != Fold::Sum,
            InvalidSort,
            "WGSL cannot add f64: use f32, or i64 as fixed point"
        );
        ensure!(
            items.segments.is_none() || items.shape.len() == 1,
            InvalidSort,
            "segments need one array, not rows: give it a length alone"
        );
        items.check()
    }

    fn needs(&self, in_place: bool) -> Vec<Need> {
        let mut needs = vec![self.need_each_item(Role::Values(0), in_place)];
        needs.extend(self.items.layout_needs());
        needs
    }

    fn need_each_item(&self, role: Role, written: bool) -> Need {
        Need::new(role, self.items.extent(), self.key().size(), written)
    }

    fn need_each_line(&self, role: Role) -> Need {
        Need::new(role, self.items.line_count(), self.key().size(), true)
    }

    fn describe(&self, f: &mut fmt::Formatter<'_>, options: &[(bool, &str)]) -> fmt::Result {
        self.items.describe_size(f)?;
        write!(f, " {}", self.key())?;
        self.items.describe_options(f, options)
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.inclusive { "inclusive sums of " } else { "exclusive sums of " })?;
        self.numbers.describe(f, &[(self.totals, "with totals"), (self.outputs, "into outputs")])
    }
}

impl fmt::Display for Reduce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.fold {
            Fold::Sum => "the sum of ",
            Fold::Minimum => "the minimum of ",
            Fold::Maximum => "the maximum of ",
        })?;
        let by_key = self.by_key.as_ref().map(|(by, most)| format!("by {by} in at most {most} runs"));
        self.numbers.describe(
            f,
            &[(self.skips_nans, "skipping NaNs"), (by_key.is_some(), &by_key.unwrap_or_default())],
        )
    }
}
