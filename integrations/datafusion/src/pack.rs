//! Copies each key's batches into the single arrays that wgsort takes, on several threads.

use std::sync::{Mutex, PoisonError};

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanBufferBuilder};
use datafusion::arrow::buffer::BooleanBuffer;
use wgsort::{Key, Slices};

use crate::keys::{Encoding, KeyColumn, Layout, for_each_string};
use crate::outcome::Reason;

/// Fewer rows than this are not worth a thread.
const ROWS_A_THREAD: usize = 1 << 17;

enum Words {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

/// Each list is in the order of the keys.
#[derive(Default)]
pub(crate) struct Packed {
    /// For strings these are the offsets.
    keys: Vec<Words>,
    strings: Vec<Vec<u8>>,
    validity: Vec<BooleanBuffer>,
}

impl Packed {
    pub fn new(columns: &[KeyColumn], rows: usize, threads: usize) -> Result<Self, Reason> {
        let (mut packed, threads) = (Self::default(), threads.min(rows / ROWS_A_THREAD));
        for column in columns {
            match column.layout.words() {
                (Key::U8, _) => {
                    let (offsets, bytes) = strings(column, rows, threads)?;
                    packed.keys.push(Words::Narrow(offsets));
                    packed.strings.push(bytes);
                }
                (Key::U32, _) => {
                    packed.keys.push(Words::Narrow(numbers(column, 0, rows, threads, |it| it as u32)))
                }
                (_, words) => {
                    let word = |nth| Words::Wide(numbers(column, nth, rows, threads, |it| it));
                    packed.keys.extend((0..words).map(word));
                }
            }
            packed.validity.extend(column.nulls.map(|_| validity(&column.arrays, rows)));
        }
        Ok(packed)
    }

    pub fn slices(&self) -> Slices<'_> {
        let first = match &self.keys[0] {
            Words::Narrow(keys) => Slices::read_keys(keys),
            Words::Wide(keys) => Slices::read_keys(keys),
        };
        let slices = self.keys[1..].iter().fold(first, |slices, keys| match keys {
            Words::Narrow(keys) => slices.read_then_by(keys),
            Words::Wide(keys) => slices.read_then_by(keys),
        });
        let slices = self.strings.iter().fold(slices, |slices, bytes| slices.string_bytes(bytes));
        self.validity.iter().fold(slices, |slices, bitmap| slices.read_validity(bitmap.values()))
    }
}

/// One word of each number, counted from the most significant.
fn numbers<W: Copy + Default + Send>(
    column: &KeyColumn,
    word: usize,
    rows: usize,
    threads: usize,
    cut: impl Fn(u64) -> W + Sync,
) -> Vec<W> {
    let mut words = vec![W::default(); rows];
    let direction = if column.descending { u64::MAX } else { 0 };
    let finish = |bits: u64| cut(bits ^ direction);
    let parts = split(&mut words, column.arrays.iter().map(|array| array.len()));
    side_by_side(column.arrays.iter().zip(parts), threads, |(array, words)| {
        let Layout::Number(encoding, size) = column.layout else {
            return words
                .iter_mut()
                .zip(array.as_boolean().values())
                .for_each(|(to, it)| *to = finish(it.into()));
        };
        let data = array.to_data();
        let bytes = &data.buffers()[0][data.offset() * size..];
        match size {
            1 => ascending::<1, W>(bytes.chunks_exact(1), encoding, words, finish),
            2 => ascending::<2, W>(bytes.chunks_exact(2), encoding, words, finish),
            4 => ascending::<4, W>(bytes.chunks_exact(4), encoding, words, finish),
            8 => ascending::<8, W>(bytes.chunks_exact(8), encoding, words, finish),
            _ => {
                let encoding = if word == 0 { encoding } else { Encoding::Unsigned };
                ascending::<8, W>(bytes[size - 8 * (word + 1)..].chunks(size), encoding, words, finish);
            }
        }
        // Nulls are equal, whatever lies under them.
        if let Some(nulls) = array.nulls().filter(|_| word > 0) {
            (!nulls.inner()).set_indices().for_each(|row| words[row] = W::default());
        }
    });
    words
}

/// Maps the first `SIZE` bytes of each number to bits that ascend as Arrow orders it, floats by `total_cmp`.
fn ascending<'a, const SIZE: usize, W>(
    numbers: impl Iterator<Item = &'a [u8]>,
    encoding: Encoding,
    words: &mut [W],
    finish: impl Fn(u64) -> W,
) {
    let sign = 1 << (8 * SIZE - 1);
    let (flipped, also_if_negative) = match encoding {
        Encoding::Unsigned => (0, 0),
        Encoding::Signed => (sign, 0),
        Encoding::Float => (sign, sign - 1),
    };
    for (word, number) in words.iter_mut().zip(numbers) {
        let mut bytes = [0; 8];
        bytes[..SIZE].copy_from_slice(&number[..SIZE]);
        let bits = u64::from_le_bytes(bytes);
        *word = finish(bits ^ flipped ^ if bits & sign == 0 { 0 } else { also_if_negative });
    }
}

fn strings(column: &KeyColumn, rows: usize, threads: usize) -> Result<(Vec<u32>, Vec<u8>), Reason> {
    let total = column.all_string_bytes();
    u32::try_from(total).map_err(|_| Reason::TooLarge(format!("{total} bytes of strings are over 4 GiB")))?;
    let (mut offsets, mut bytes) = (vec![0; rows + 1], vec![0; total]);
    let starts = column.string_bytes.iter().scan(0, |at, size| Some(std::mem::replace(at, *at + size)));
    let ends = split(&mut offsets[1..], column.arrays.iter().map(|array| array.len()));
    let parts = split(&mut bytes, column.string_bytes.iter().copied());
    side_by_side(
        column.arrays.iter().zip(starts).zip(ends.zip(parts)),
        threads,
        |((array, start), (ends, part))| {
            let (mut row, mut at) = (0, 0);
            for_each_string(array, |string| {
                part[at..at + string.len()].copy_from_slice(string);
                at += string.len();
                ends[row] = (start + at) as u32;
                row += 1;
            });
        },
    );
    Ok((offsets, bytes))
}

fn validity(arrays: &[ArrayRef], rows: usize) -> BooleanBuffer {
    let mut bitmap = BooleanBufferBuilder::new(rows);
    for array in arrays {
        match array.nulls() {
            Some(nulls) => bitmap.append_buffer(nulls.inner()),
            None => bitmap.append_n(array.len(), true),
        }
    }
    bitmap.finish()
}

fn split<T>(mut rest: &mut [T], lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = &mut [T]> {
    lengths.map(move |length| rest.split_off_mut(..length).expect("the lengths add up to the whole"))
}

/// Scoped threads can share one array, which the runtime's tasks cannot. This thread is one of them.
fn side_by_side<T>(jobs: impl Iterator<Item = T> + Send, threads: usize, work: impl Fn(T) + Sync) {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_jobs = || std::iter::from_fn(next).for_each(&work);
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| _ = scope.spawn(take_jobs));
        take_jobs();
    });
}
