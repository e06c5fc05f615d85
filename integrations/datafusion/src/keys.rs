//! Describes the sort expressions' values to wgsort.
//!
//! Every number becomes unsigned words that ascend. That costs nothing, since the batches must be copied into one array
//! anyway, and so types and directions share their shaders.

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::{DataType, IntervalUnit};
use wgsort::{By, Key, Place, Sort};

use crate::gather::Keyed;
use crate::outcome::Reason;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Boolean,
    /// With its size in bytes.
    Number(Encoding, usize),
    Strings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    Unsigned,
    Signed,
    Float,
}

impl Layout {
    pub fn of(data_type: &DataType) -> Result<Self, Reason> {
        use DataType::*;
        let encoding = match data_type {
            Boolean => return Ok(Self::Boolean),
            Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => {
                return Ok(Self::Strings);
            }
            UInt8 | UInt16 | UInt32 | UInt64 => Some(Encoding::Unsigned),
            Float16 | Float32 | Float64 => Some(Encoding::Float),
            Int8
            | Int16
            | Int32
            | Int64
            | Decimal32(..)
            | Decimal64(..)
            | Decimal128(..)
            | Decimal256(..)
            | Date32
            | Date64
            | Time32(_)
            | Time64(_)
            | Timestamp(..)
            | Duration(_)
            | Interval(IntervalUnit::YearMonth) => Some(Encoding::Signed),
            _ => None,
        };
        let number = encoding.zip(data_type.primitive_width());
        number
            .map(|(encoding, size)| Self::Number(encoding, size))
            .ok_or(Reason::UnsupportedType(data_type.clone()))
    }

    /// The type and number of wgsort's keys that it takes.
    pub fn words(self) -> (Key, usize) {
        match self {
            Self::Strings => (Key::U8, 1),
            Self::Boolean | Self::Number(_, ..=4) => (Key::U32, 1),
            Self::Number(_, size) => (Key::U64, size / 8),
        }
    }
}

/// The values of one sort expression, batch by batch.
pub(crate) struct KeyColumn {
    pub layout: Layout,
    pub descending: bool,
    /// None if it has no nulls.
    pub nulls: Option<Place>,
    pub arrays: Vec<ArrayRef>,
    /// For each array.
    pub string_bytes: Vec<usize>,
}

impl KeyColumn {
    pub fn new(nth: usize, layout: Layout, options: SortOptions, batches: &[&Keyed]) -> Self {
        let (arrays, string_bytes): (Vec<_>, _) =
            batches.iter().map(|batch| (batch.keys[nth].clone(), batch.string_bytes[nth])).unzip();
        let place = if options.nulls_first { Place::First } else { Place::Last };
        let nulls = arrays.iter().any(|array| array.null_count() > 0).then_some(place);
        Self { layout, descending: options.descending, nulls, arrays, string_bytes }
    }

    pub fn all_string_bytes(&self) -> usize {
        self.string_bytes.iter().sum()
    }

    pub fn packed_bytes(&self, rows: usize) -> usize {
        let (key, words) = self.layout.words();
        rows * words * if key == Key::U64 { 8 } else { 4 } + rows.div_ceil(8) + self.all_string_bytes()
    }
}

/// `Sort` and `By` have these options under the same names.
macro_rules! with_options {
    ($key:expr, $column:expr) => {{
        let mut key = $key;
        if $column.layout == Layout::Strings {
            key = key.strings($column.all_string_bytes());
            key = if $column.descending { key.descending() } else { key };
        }
        $column.nulls.into_iter().fold(key, |key, place| key.nulls(place))
    }};
}

/// The sort that finds the first `kept` of the rows, in order. Only a column's first word has its nulls.
pub(crate) fn describe(columns: &[KeyColumn], rows: usize, kept: usize) -> Sort {
    let mut sort = with_options!(Sort::new(columns[0].layout.words().0, rows), columns[0]);
    for (nth, column) in columns.iter().enumerate() {
        let (key, words) = column.layout.words();
        if nth > 0 {
            sort = sort.then_by(with_options!(By::new(key), column));
        }
        sort = (1..words).fold(sort, |sort, _| sort.then_by(By::new(key)));
    }
    if kept < rows { sort.top(kept) } else { sort }.leave_keys().indices()
}

/// The bytes of an array's strings that are not null.
pub(crate) fn string_bytes(array: &ArrayRef) -> usize {
    let mut bytes = 0;
    for_each_string(array, |string| bytes += string.len());
    bytes
}

/// A null counts as empty, and an array of another type has no strings.
pub(crate) fn for_each_string(array: &ArrayRef, visit: impl FnMut(&[u8])) {
    fn each<'a, T: AsRef<[u8]> + ?Sized + 'a>(
        strings: impl IntoIterator<Item = Option<&'a T>>,
        mut visit: impl FnMut(&[u8]),
    ) {
        strings.into_iter().for_each(|string| visit(string.map_or(&[], T::as_ref)));
    }
    match array.data_type() {
        DataType::Utf8 => each(array.as_string::<i32>(), visit),
        DataType::LargeUtf8 => each(array.as_string::<i64>(), visit),
        DataType::Utf8View => each(array.as_string_view(), visit),
        DataType::Binary => each(array.as_binary::<i32>(), visit),
        DataType::LargeBinary => each(array.as_binary::<i64>(), visit),
        DataType::BinaryView => each(array.as_binary_view(), visit),
        DataType::FixedSizeBinary(_) => each(array.as_fixed_size_binary(), visit),
        _ => {}
    }
}
