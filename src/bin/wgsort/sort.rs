//! `wgsort sort`

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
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

fn parse_bits(text: &str) -> Result<Range<u32>> {
    let (low, high) = text.split_once("..").context("write it as LO..HI, such as 0..16")?;
    let bits = low.parse()?..high.parse()?;
    ensure!(bits.start <= bits.end, "the bit range must rise");
    Ok(bits)
}

pub fn run(options: &Options, device: device::Options, out: &mut impl Write) -> Result<()> {
    let keys = Input::open(&options.input)?;
    let values = options.values.as_deref().map(Input::open).transpose()?;
    let sort = describe(options, &keys, values.as_ref())?;
    let outputs = create_outputs(options)?;
    let gpu = device.open()?;
    let plan = gpu.sorter().plan(sort.clone())?;
    if options.explain {
        writeln!(out, "{plan}")?;
    }

    let mut keys = keys.read()?;
    let mut values = values.map(Input::read).transpose()?;
    let mut indices = options.indices.as_ref().map(|_| vec![0; keys.shape.iter().product()]);
    let mut slices = Slices::keys(&mut keys.bytes);
    if let Some(values) = &mut values {
        slices = slices.values(&mut values.bytes);
    }
    if let Some(indices) = &mut indices {
        slices = slices.indices(indices);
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
    let [len] = keys.shape[..] else {
        bail!("{name} has shape {:?}: keys must have one axis", keys.shape);
    };
    let mut sort = Sort::new(key, len).float_order(match options.floats {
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
        'u' => pod_read_unaligned::<u32>(bytes).to_string(),
        'i' => pod_read_unaligned::<i32>(bytes).to_string(),
        _ => format!("{:?}", pod_read_unaligned::<f32>(bytes)),
    };
    let items = keys.bytes.chunks_exact(keys.dtype.size);
    let mut shown: Vec<_> = items.clone().take(EDGE).map(show).collect();
    if items.len() > 2 * EDGE {
        shown.push("...".into());
    }
    shown.extend(items.clone().skip(items.len().saturating_sub(EDGE).max(EDGE)).map(show));
    format!("[{}]", shown.join(", "))
}
