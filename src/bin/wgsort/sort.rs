//! `wgsort sort`

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wgsort::{By, FloatOrder, Key, Slices, Sort};

use crate::conformance::reference::{float, integer};
use crate::npy::{self, Array, Dtype, Input, Output};
use crate::{Usage, device};

#[derive(clap::Args)]
pub struct Options {
    /// The keys: integers, floats or bools, of any shape
    #[arg(value_name = "IN.npy")]
    input: PathBuf,
    /// Where to write the sorted keys. It may be the input
    #[arg(short, long, value_name = "OUT.npy")]
    output: Option<PathBuf>,
    /// Where to write, as uint32, the position that each sorted key came from
    #[arg(long, value_name = "OUT.npy")]
    indices: Option<PathBuf>,
    /// Values of the keys' shape, to move along with the keys
    #[arg(long, value_name = "IN.npy", requires = "values_out")]
    values: Option<PathBuf>,
    /// Where to write those values
    #[arg(long, value_name = "OUT.npy", requires = "values")]
    values_out: Option<PathBuf>,
    /// Put the greatest key first. Equal keys still keep their order
    #[arg(long)]
    descending: bool,
    /// Compare only these bits of each key
    #[arg(long, value_name = "LO..HI", value_parser = parse_bits)]
    bits: Option<Range<u32>>,
    /// Where zeros and NaNs go
    #[arg(long, value_enum, default_value_t = Floats::Total)]
    floats: Floats,
    /// The axis to sort along. Negative ones count from the end
    #[arg(long, value_name = "N", default_value_t = -1, allow_negative_numbers = true)]
    axis: isize,
    /// Sort each segment of one array by itself: m + 1 integer offsets, none less than the one before
    #[arg(long, value_name = "OFFSETS.npy")]
    segments: Option<PathBuf>,
    /// Keep only the first K of each line, or of each segment as a row of its own
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// Break ties by this array, in the same direction. Repeat it for further keys
    #[arg(long, value_name = "IN.npy")]
    then_by: Vec<PathBuf>,
    /// The algorithm. The output is the same with each
    #[arg(long, value_enum, default_value_t)]
    algorithm: Algorithm,
    /// Print the steps of the sort
    #[arg(long)]
    explain: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Floats {
    /// -NaN, -inf, ..., -0, +0, ..., +inf, +NaN
    Total,
    /// The zeros are equal, and all NaNs are equal and greatest
    Numpy,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Algorithm {
    #[default]
    Auto,
    Radix,
    Bitonic,
}

impl From<Algorithm> for wgsort::Algorithm {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Auto => Self::Auto,
            Algorithm::Radix => Self::Radix,
            Algorithm::Bitonic => Self::Bitonic,
        }
    }
}

fn parse_bits(text: &str) -> Result<Range<u32>> {
    let (low, high) = text.split_once("..").context("write it as LO..HI, such as 0..16")?;
    let bits = low.parse()?..high.parse()?;
    ensure!(bits.start <= bits.end, "the bit range must rise");
    Ok(bits)
}

pub fn run(options: &Options, device: device::Options, out: &mut impl Write) -> Result<()> {
    let keys = Input::open(&options.input)?;
    let open_beside_keys = |path: &PathBuf| {
        let input = Input::open(path)?;
        ensure!(
            input.shape == keys.shape,
            "{} has shape {:?}, and the keys have {:?}",
            path.display(),
            input.shape,
            keys.shape
        );
        Ok(input)
    };
    let further = options.then_by.iter().map(open_beside_keys).collect::<Result<Vec<_>>>()?;
    let values = options.values.as_ref().map(open_beside_keys).transpose()?;
    let offsets = options.segments.as_deref().map(read_offsets).transpose()?;
    let sort = describe(options, &keys, &further, values.as_ref(), offsets.as_deref());
    let outputs = check_outputs(options)?;
    let gpu = device.open()?;
    let plan = gpu.sorter().plan(sort.clone())?;
    if options.explain {
        writeln!(out, "{plan}")?;
    }

    // What the sort does not write stays as it is: outside the segments that is the input, and
    // among the indices and in the rows of a top-k it is 0.
    let shape = output_shape(options, &keys.shape, offsets.as_deref());
    let mut arrays =
        [keys].into_iter().chain(further).chain(values).map(Input::read).collect::<Result<Vec<_>>>()?;
    let mut cut: Vec<_> = arrays
        .iter()
        .filter(|_| options.top.is_some())
        .map(|array| Array::zeros(array.dtype, &shape))
        .collect();
    let mut indices = options.indices.as_ref().map(|_| vec![0; shape.iter().product()]);
    let mut slices = slices(&mut arrays, &mut cut, 1 + options.then_by.len());
    if let Some(indices) = &mut indices {
        slices = slices.indices(indices);
    }
    if let Some(offsets) = &offsets {
        slices = slices.offsets(offsets);
    }
    let start = Instant::now();
    gpu.sort_with(sort.clone(), slices)?;
    let time = start.elapsed();

    let mut sorted = if options.top.is_some() { cut } else { arrays };
    if outputs.iter().all(Option::is_none) {
        writeln!(out, "{}", preview(&sorted[0]))?;
        let adapter = gpu.device().adapter_info().name;
        writeln!(out, "sorted {sort} on {adapter} in {time:.1?}, with compiling and transfers")?;
    }
    let values = options.values.as_ref().and_then(|_| sorted.pop());
    let indices = indices.map(|indices| Array {
        dtype: Dtype { kind: 'u', size: 4 },
        shape,
        bytes: bytemuck::cast_slice(&indices).to_vec(),
    });
    let files = outputs.into_iter().zip([sorted.into_iter().next(), values, indices]);
    npy::save(files.filter_map(|(output, array)| output.zip(array)).collect())
}

/// The first `keys` of the inputs and of the outputs are keys, and the rest are values.
fn slices<'a>(inputs: &'a mut [Array], outputs: &'a mut [Array], keys: usize) -> Slices<'a> {
    let (first, rest) = inputs.split_at_mut(1);
    let mut slices = Slices::keys(&mut first[0].bytes);
    for (Array { bytes, .. }, nth) in rest.iter_mut().zip(1..) {
        slices = if nth < keys { slices.then_by(bytes) } else { slices.values(bytes) };
    }
    for (Array { bytes, .. }, nth) in outputs.iter_mut().zip(0..) {
        slices = if nth < keys { slices.keys_out(bytes) } else { slices.values_out(bytes) };
    }
    slices
}

fn describe(
    options: &Options,
    keys: &Input,
    further: &[Input],
    values: Option<&Input>,
    offsets: Option<&[u32]>,
) -> Sort {
    let floats = match options.floats {
        Floats::Total => FloatOrder::Total,
        Floats::Numpy => FloatOrder::Numpy,
    };
    let mut sort = Sort::tensor(keys.dtype.key(), &keys.shape)
        .axis(options.axis)
        .float_order(floats)
        .algorithm(options.algorithm.into());
    sort = options.bits.clone().into_iter().fold(sort, Sort::bits);
    sort = options.top.into_iter().fold(sort, Sort::top);
    sort = values.into_iter().fold(sort, |sort, values| sort.values_of_size(values.dtype.size));
    sort = offsets.into_iter().fold(sort, |sort, offsets| sort.segments(offsets.len() - 1));
    for keys in further {
        let by = By::new(keys.dtype.key()).float_order(floats);
        sort = sort.then_by(if options.descending { by.descending() } else { by });
    }
    if options.descending {
        sort = sort.descending();
    }
    if options.indices.is_some() { sort.indices() } else { sort }
}

fn output_shape(options: &Options, keys: &[usize], offsets: Option<&[u32]>) -> Vec<usize> {
    let Some(k) = options.top else { return keys.into() };
    let mut shape = if keys.is_empty() { vec![1] } else { keys.to_vec() };
    let axis = options.axis.rem_euclid(shape.len() as isize) as usize;
    shape[axis] = shape[axis].min(k);
    offsets.map(|offsets| offsets.len() - 1).into_iter().chain(shape).collect()
}

fn read_offsets(path: &Path) -> Result<Vec<u32>> {
    let (array, name) = (Input::open(path)?.read()?, path.display());
    let Array { dtype, shape, .. } = &array;
    ensure!(matches!(dtype.kind, 'i' | 'u'), "{name} holds {dtype}: offsets must be integers");
    ensure!(
        shape.len() == 1 && shape[0] > 0,
        "{name} has shape {shape:?}: m segments take one axis of m + 1 offsets"
    );
    let offset = |(nth, bits)| {
        let offset = integer(dtype.key(), bits);
        u32::try_from(offset)
            .ok()
            .with_context(|| format!("offset {nth} in {name} is {offset}, outside the keys"))
    };
    array.elements().enumerate().map(offset).collect()
}

/// The files for keys, values and indices, checked first so that a bad path wastes no sort.
fn check_outputs(options: &Options) -> Result<Vec<Option<Output>>> {
    let mut outputs: Vec<Option<Output>> = Vec::new();
    for path in [&options.output, &options.values_out, &options.indices] {
        let output = path.as_deref().map(Output::check).transpose()?;
        if let Some(Output { path, .. }) = &output {
            let taken = outputs.iter().flatten().any(|other| other.path == *path);
            ensure!(!taken, Usage(format!("{} is named for two outputs", path.display())));
        }
        outputs.push(output);
    }
    Ok(outputs)
}

/// The first and last few keys.
fn preview(keys: &Array) -> String {
    const EDGE: usize = 5;
    let (key, elements) = (keys.dtype.key(), keys.elements());
    let show = |bits| match (key, float(key, bits)) {
        (Key::Bool, _) => (bits != 0).to_string(),
        (Key::F64, Some(value)) => format!("{value:?}"),
        (_, Some(value)) => format!("{:?}", value as f32),
        (_, None) => integer(key, bits).to_string(),
    };
    let mut shown: Vec<_> = elements.clone().take(EDGE).map(show).collect();
    if elements.len() > 2 * EDGE {
        shown.push("...".into());
    }
    shown.extend(elements.clone().skip(elements.len().saturating_sub(EDGE).max(EDGE)).map(show));
    format!("[{}]", shown.join(", "))
}
