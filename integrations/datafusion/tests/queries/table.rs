//! A random table with a column of every type.

use std::sync::Arc;

use datafusion::arrow::array::{
    ArrayData, ArrayRef, BinaryArray, BooleanArray, Int32Array, ListArray, RecordBatch, StringArray,
    UInt32Array, make_array,
};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
use datafusion::arrow::datatypes::{DataType, Int32Type, IntervalUnit};
use fastrand::Rng;

pub fn number_types() -> Vec<(&'static str, DataType)> {
    vec![
        ("i8", DataType::Int8),
        ("i16", DataType::Int16),
        ("i32", DataType::Int32),
        ("i64", DataType::Int64),
        ("u8", DataType::UInt8),
        ("u16", DataType::UInt16),
        ("u32", DataType::UInt32),
        ("u64", DataType::UInt64),
        ("f16", DataType::Float16),
        ("f32", DataType::Float32),
        ("f64", DataType::Float64),
        ("dec32", DataType::Decimal32(9, 2)),
        ("dec64", DataType::Decimal64(18, 2)),
        ("dec128", DataType::Decimal128(38, 4)),
        ("dec256", DataType::Decimal256(76, 4)),
        ("date32", DataType::Date32),
        ("date64", DataType::Date64),
        ("time32", DataType::Time32(Second)),
        ("time64", DataType::Time64(Nanosecond)),
        ("stamp", DataType::Timestamp(Microsecond, Some("+02:00".into()))),
        ("duration", DataType::Duration(Millisecond)),
        ("months", DataType::Interval(IntervalUnit::YearMonth)),
    ]
}

pub const STRINGS: [&str; 7] =
    ["utf8", "large_utf8", "utf8_view", "bytes", "large_bytes", "bytes_view", "fixed"];

/// `id` numbers the rows. `few` has no nulls and few values. `dictionary` and `list` are no keys for the GPU.
pub fn table(seed: u64, rows: usize) -> RecordBatch {
    let rng = &mut Rng::with_seed(seed);
    let mut columns: Vec<(&str, ArrayRef)> = vec![
        ("id", Arc::new(UInt32Array::from_iter_values(0..rows as u32))),
        ("few", Arc::new(Int32Array::from_iter_values((0..rows).map(|_| rng.i32(-3..4))))),
        ("flag", Arc::new(BooleanArray::from_iter((0..rows).map(|_| is_valid(rng).then(|| rng.bool()))))),
        ("fixed", fixed_width(rng, DataType::FixedSizeBinary(3), 3, rows)),
    ];
    for (name, data_type) in number_types() {
        let size = data_type.primitive_width().unwrap();
        columns.push((name, fixed_width(rng, data_type, size, rows)));
    }
    let text = StringArray::from_iter((0..rows).map(|_| is_valid(rng).then(|| text(rng))));
    let bytes = |rng: &mut Rng| Vec::from_iter((0..rng.usize(..15)).map(|_| [0, 0x80, 0xff][rng.usize(..3)]));
    let bytes = BinaryArray::from_iter((0..rows).map(|_| is_valid(rng).then(|| bytes(rng))));
    let dictionary = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
    let lists = (0..rows).map(|_| is_valid(rng).then(|| vec![Some(rng.i32(..)); rng.usize(..3)]));
    columns.extend([
        ("large_utf8", cast(&text, &DataType::LargeUtf8).unwrap()),
        ("utf8_view", cast(&text, &DataType::Utf8View).unwrap()),
        ("dictionary", cast(&text, &dictionary).unwrap()),
        ("utf8", Arc::new(text) as _),
        ("large_bytes", cast(&bytes, &DataType::LargeBinary).unwrap()),
        ("bytes_view", cast(&bytes, &DataType::BinaryView).unwrap()),
        ("bytes", Arc::new(bytes) as _),
        ("list", Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>(lists)) as _),
    ]);
    RecordBatch::try_from_iter(columns).unwrap()
}

/// Slices of uneven lengths, some empty, in three partitions. A fourth has none.
pub fn partitions(table: &RecordBatch) -> Vec<Vec<RecordBatch>> {
    let (mut rng, mut partitions, mut start) = (Rng::with_seed(0), vec![Vec::new(); 4], 0);
    while start < table.num_rows() {
        let length = [0, 1, 13, 301, 1100][rng.usize(..5)].min(table.num_rows() - start);
        partitions[rng.usize(..3)].push(table.slice(start, length));
        start += length;
    }
    partitions
}

fn is_valid(rng: &mut Rng) -> bool {
    rng.u8(..8) > 0
}

/// There are bits under the nulls too.
fn fixed_width(rng: &mut Rng, data_type: DataType, size: usize, rows: usize) -> ArrayRef {
    let bytes = Vec::from_iter((0..rows).flat_map(|_| bits(rng, size)));
    let nulls = NullBuffer::from_iter((0..rows).map(|_| is_valid(rng)));
    let data = ArrayData::builder(data_type).len(rows).add_buffer(bytes.as_slice().into()).nulls(Some(nulls));
    make_array(data.build().unwrap())
}

/// Random low bytes under an extreme: both zeros, NaNs of both signs, the least and the greatest integers.
fn bits(rng: &mut Rng, size: usize) -> Vec<u8> {
    let mut bytes = vec![[0, 0xff][rng.usize(..2)]; size];
    bytes[size - 1] = [0, 0x7f, 0x80, 0xff][rng.usize(..4)];
    let random = rng.usize(..=size);
    rng.fill(&mut bytes[..random]);
    bytes
}

fn text(rng: &mut Rng) -> String {
    let long = "x".repeat(3000);
    let start = if rng.u8(..) == 0 { &long } else { ["", "a", "https://example.org/items/"][rng.usize(..3)] };
    start.chars().chain((0..rng.usize(..6)).map(|_| ['\0', 'a', 'b', 'é'][rng.usize(..4)])).collect()
}
