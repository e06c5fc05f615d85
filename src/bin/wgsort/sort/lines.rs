//! The files that say which items are sorted together.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wgsort::{Key, Slices, Sort};

use super::options::Options;
use crate::conformance::reference::{float, integer};
use crate::npy::{Input, Kind};

pub enum Lines {
    Whole,
    Offsets(Vec<u32>),
    Ranges(Vec<u32>, Vec<u32>),
    Lengths(Vec<u32>),
}

impl Lines {
    /// For keys of this shape.
    pub fn read(options: &Options, keys: &[usize]) -> Result<Self> {
        let name = options.input.display();
        ensure!(
            keys.len() <= 1 || (options.segments.is_none() && options.ranges.is_empty()),
            "{name} has shape {keys:?}, and segments need one axis: save it flattened, or sort its rows with --axis or --lengths"
        );
        if let Some(path) = &options.segments {
            let (shape, offsets) = read_positions(path, "offset")?;
            let is_sound = shape.len() == 1 && shape[0] > 0;
            ensure!(
                is_sound,
                "{} has shape {shape:?}: m segments take one axis of m + 1 offsets",
                path.display()
            );
            Ok(Self::Offsets(offsets))
        } else if let [first, second] = &options.ranges[..] {
            let ((shape, begins), (other, ends)) =
                (read_positions(first, "begin")?, read_positions(second, "end")?);
            let [first, second] = [first, second].map(|path| path.display());
            ensure!(
                shape == other && shape.len() == 1,
                "{first} has shape {shape:?}, and {second} {other:?}: m ranges take one axis of m in each"
            );
            Ok(Self::Ranges(begins, ends))
        } else if let Some(path) = &options.lengths {
            let ((shape, lengths), rows) =
                (read_positions(path, "length")?, &keys[..keys.len().saturating_sub(1)]);
            ensure!(
                [-1, rows.len() as isize].contains(&options.axis),
                "--lengths are those of rows: leave out --axis, or save {name} transposed"
            );
            let is_sound = shape == rows || shape == [rows.iter().product::<usize>()];
            ensure!(is_sound, "{} has shape {shape:?}, and the keys' rows have {rows:?}", path.display());
            Ok(Self::Lengths(lengths))
        } else {
            Ok(Self::Whole)
        }
    }

    pub fn segments(&self) -> Option<usize> {
        match self {
            Self::Offsets(offsets) => Some(offsets.len() - 1),
            Self::Ranges(begins, _) => Some(begins.len()),
            Self::Whole | Self::Lengths(_) => None,
        }
    }

    /// Says how many of the keys lie in no segment, if any do. The sort must have accepted the bounds.
    pub fn note_on_keys_outside(&self, keys: usize) -> Option<String> {
        let (begins, ends, rule) = match self {
            Self::Offsets(offsets) => (
                &offsets[..],
                &offsets[1..],
                format!("to take them all, the offsets must start with 0 and end with {keys}"),
            ),
            Self::Ranges(begins, ends) => (&begins[..], &ends[..], "a range stops before its end".into()),
            Self::Whole | Self::Lengths(_) => return None,
        };
        let inside: usize = begins.iter().zip(ends).map(|(begin, end)| (end - begin) as usize).sum();
        let outside = keys - inside;
        (outside > 0).then(|| format!("{outside} of the {keys} keys lay outside every segment: {rule}"))
    }

    pub fn describe(&self, sort: Sort) -> Sort {
        match self {
            Self::Whole => sort,
            Self::Offsets(offsets) => sort.segments(offsets.len() - 1),
            Self::Ranges(begins, _) => sort.ranges(begins.len()),
            Self::Lengths(_) => sort.lengths(),
        }
    }

    pub fn lend<'a>(&'a self, slices: Slices<'a>) -> Slices<'a> {
        match self {
            Self::Whole => slices,
            Self::Offsets(offsets) => slices.offsets(offsets),
            Self::Ranges(begins, ends) => slices.ranges(begins, ends),
            Self::Lengths(lengths) => slices.lengths(lengths),
        }
    }
}

/// A file's shape and its integers, each of which is called `noun`.
fn read_positions(path: &Path, noun: &str) -> Result<(Vec<usize>, Vec<u32>)> {
    let (array, name) = (Input::open(path)?.read()?, path.display());
    let key = match array.dtype.kind() {
        Some(Kind::Number(key)) if key != Key::Bool && float(key, 0).is_none() => Some(key),
        _ => None,
    };
    let key = key.with_context(|| format!("{name} holds {}: {noun}s must be integers", array.dtype))?;
    let position = |(nth, bits)| {
        let number = integer(key, bits);
        u32::try_from(number)
            .ok()
            .with_context(|| format!("{noun} {nth} in {name} is {number}, outside the keys"))
    };
    let positions = array.elements().enumerate().map(position).collect::<Result<_>>()?;
    Ok((array.shape, positions))
}
