//! `wgsort sort`

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned;
use wgsort::{FloatOrder, Key, Slices, Sort};

use crate::npy::{self, Array, Dtype, Input, Output};
use crate::{Usage, device};

#[derive(clap::Args)]
pub struct Options {
    /// The keys: uint32, int32 or float32
    #[arg(value_name = "IN.npy")]
    input: PathBuf,
    /// Where to write the sorted keys. It may be the input
    #[arg(short, long, value_name = "OUT.npy")]
    output: Option<PathBuf>,
    /// Where to write, as uint32, the position that each sorted key came from
    #[arg(long, value_name = "OUT.npy")]
    indices: Option<PathBuf>,
    /// Values of 4 bytes each, to move along with the keys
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
    let values = options.values.as_deref().map(Input::open).transpose()?;
    let offsets = options.segments.as_deref().map(read_offsets).transpose()?;
    let mut sort = describe(options, &keys, values.as_ref())?;
    if let Some(offsets) = &offsets {
        sort = sort.segments(offsets.len() - 1);
    }
    let outputs = create_outputs(options)?;
    let gpu = device.open()?;
    let plan = gpu.sorter().plan(sort.clone())?;
    if options.explain {
        writeln!(out, "{plan}")?;
    }

    let mut keys = keys.read()?;
    let mut values = values.map(Input::read).transpose()?;
    // Items outside every segment stay where they are, and their indices stay 0.
    let mut indices = options.indices.as_ref().map(|_| vec![0; keys.shape.iter().product()]);
    let mut slices = Slices::keys(&mut keys.bytes);
    if let Some(values) = &mut values {
        slices = slices.values(&mut values.bytes);
    }
    if let Some(indices) = &mut indices {
        slices = slices.indices(indices);
    }
    if let Some(offsets) = &offsets {
        slices = slices.offsets(offsets);
    }
    let start = Instant::now();
    gpu.sort_with(sort.clone(), slices)?;
    let time = start.elapsed();

    if outputs.iter().all(Option::is_none) {
        writeln!(out, "{}", preview(&keys))?;
        let adapter = gpu.device().adapter_info().name;
        writeln!(out, "sorted {sort} on {adapter} in {time:.1?}, with compiling and transfers")?;
    }
    let indices = indices.map(|indices| Array {
        dtype: Dtype { kind: 'u', size: 4 },
        shape: keys.shape.clone(),
        bytes: bytemuck::cast_slice(&indices).to_vec(),
    });
    let files = outputs.into_iter().zip([Some(keys), values, indices]);
    npy::save(files.filter_map(|(output, array)| output.zip(array)).collect())
}

fn describe(options: &Options, keys: &Input, values: Option<&Input>) -> Result<Sort> {
    let (name, dtype) = (keys.path.display(), keys.dtype);
    let key = match (dtype.kind, dtype.size) {
        ('u', 4) => Key::U32,
        ('i', 4) => Key::I32,
        ('f', 4) => Key::F32,
        _ => bail!("{name} holds {dtype}: keys must be uint32, int32 or float32"),
    };
    let mut sort = Sort::tensor(key, &keys.shape)
        .axis(options.axis)
        .algorithm(options.algorithm.into())
        .float_order(match options.floats {
            Floats::Total => FloatOrder::Total,
            Floats::Numpy => FloatOrder::Numpy,
        });
    if let Some(bits) = options.bits.clone() {
        sort = sort.bits(bits);
    }
    if options.descending {
        sort = sort.descending();
    }
    if options.indices.is_some() {
        sort = sort.indices();
    }
    if let Some(Input { path, dtype, shape, .. }) = values {
        ensure!(dtype.size == 4, "{} holds {dtype}: values must have 4 bytes each", path.display());
        ensure!(
            *shape == keys.shape,
            "{} has shape {shape:?}, and the keys have {:?}",
            path.display(),
            keys.shape
        );
        sort = sort.values::<u32>();
    }
    Ok(sort)
}

fn read_offsets(path: &Path) -> Result<Vec<u32>> {
    let Array { dtype, shape, bytes } = Input::open(path)?.read()?;
    let name = path.display();
    ensure!(matches!(dtype.kind, 'i' | 'u'), "{name} holds {dtype}: offsets must be integers");
    ensure!(
        shape.len() == 1 && shape[0] > 0,
        "{name} has shape {shape:?}: m segments take one axis of m + 1 offsets"
    );
    let offset = |(nth, bytes)| {
        let offset = dtype.integer(bytes);
        u32::try_from(offset)
            .ok()
            .with_context(|| format!("offset {nth} in {name} is {offset}, outside the keys"))
    };
    bytes.chunks_exact(dtype.size).enumerate().map(offset).collect()
}

/// The files for keys, values and indices, opened first so that a bad path wastes no sort.
fn create_outputs(options: &Options) -> Result<Vec<Option<Output>>> {
    let mut outputs: Vec<Option<Output>> = Vec::new();
    for path in [&options.output, &options.values_out, &options.indices] {
        let output = path.as_deref().map(Output::create).transpose()?;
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
    let show = |bytes: &[u8]| match keys.dtype.kind {
        'f' => format!("{:?}", pod_read_unaligned::<f32>(bytes)),
        _ => keys.dtype.integer(bytes).to_string(),
    };
    let items = keys.bytes.chunks_exact(keys.dtype.size);
    let mut shown: Vec<_> = items.clone().take(EDGE).map(show).collect();
    if items.len() > 2 * EDGE {
        shown.push("...".into());
    }
    shown.extend(items.clone().skip(items.len().saturating_sub(EDGE).max(EDGE)).map(show));
    format!("[{}]", shown.join(", "))
}
