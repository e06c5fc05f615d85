//! `wgsort search` and `wgsort merge`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wgsort::{Key, Merge, Search, Slices, Sort};

use super::keys::{self, KeyField};
use super::options::Order;
use super::{check_outputs, check_types, index_array, ordered};
use crate::device;
use crate::npy::{self, Array, Input, Kind};

#[derive(clap::Args)]
pub struct SearchOptions {
    /// The keys, sorted along their last axis
    #[arg(value_name = "SORTED.npy")]
    sorted: PathBuf,
    /// Keys of the same type. They may have any shape, but if the sorted keys have rows, each needs a row of queries
    #[arg(value_name = "QUERIES.npy")]
    queries: PathBuf,
    /// Whether a query goes before the keys that equal it, or after them
    #[arg(long, value_enum, default_value_t = Side::Left)]
    side: Side,
    /// Where to write, as uint32, how many keys precede each query
    #[arg(short, long, value_name = "OUT.npy")]
    output: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Side {
    Left,
    Right,
}

#[derive(clap::Args)]
pub struct MergeOptions {
    /// Sorted keys. Of equal keys, these come first
    #[arg(value_name = "A.npy")]
    first: PathBuf,
    /// Sorted keys of the same type
    #[arg(value_name = "B.npy")]
    second: PathBuf,
    /// Where to write the merged keys
    #[arg(short, long, value_name = "OUT.npy")]
    output: Option<PathBuf>,
    /// Where to write, as uint32, the position that each key has in A followed by B
    #[arg(long, value_name = "OUT.npy")]
    indices: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
}

pub fn search(options: &SearchOptions, device: device::Options, out: &mut impl Write) -> Result<()> {
    let ([sorted, queries], fields) = open_both([&options.sorted, &options.queries], &options.order)?;
    let (rows, shape) = (&sorted.shape[..sorted.shape.len().saturating_sub(1)], queries.shape.clone());
    ensure!(
        rows.is_empty() || shape.split_last().is_some_and(|(_, own)| own == rows),
        "{} has shape {shape:?}, and the keys have {:?}: only their last axes may differ",
        queries.path.display(),
        sorted.shape
    );
    let search =
        Search::new(ordered(&options.order, &sorted.shape, &fields), shape[rows.len()..].iter().product());
    let search = if options.side == Side::Right { search.upper_bound() } else { search };
    let output = check_outputs(&[&options.output])?.remove(0);
    let gpu = device.open()?;
    gpu.explain(&search)?;

    let (sorted, queries) = (sorted.read()?, queries.read()?);
    let [sorted, queries] = [sorted, queries].map(|array| columns(&array, &fields, &options.order));
    let mut bounds = vec![0; shape.iter().product()];
    let slices = queries.iter().fold(read_keys(&sorted), |slices, column| slices.queries(column));
    gpu.run(search, slices.indices(&mut bounds))?;
    drop(gpu);
    let bounds = index_array(&bounds, shape)?;
    let Some(output) = output else {
        let field = KeyField { key: Key::U32, field: bounds.dtype.fields[0] };
        return Ok(writeln!(out, "{}", keys::preview(&bounds, &[field]))?);
    };
    npy::save(vec![(output, bounds)])
}

pub fn merge(options: &MergeOptions, device: device::Options, out: &mut impl Write) -> Result<()> {
    let ([first, second], fields) = open_both([&options.first, &options.second], &options.order)?;
    for Input { path, shape, .. } in [&first, &second] {
        ensure!(shape.len() == 1, "{} has shape {shape:?}, and a merge takes one axis", path.display());
    }
    // Times and structures are not their own keys, so they go along as values.
    let (dtype, is_carried) = (first.dtype.clone(), matches!(first.dtype.kind(), None | Some(Kind::Time)));
    let mut sort = ordered(&options.order, &first.shape, &fields);
    sort = if is_carried { sort.leave_keys().values_of_size(dtype.size) } else { sort };
    let merge = Merge::new(options.indices.iter().fold(sort, |sort, _| Sort::indices(sort)), second.shape[0]);
    let outputs = check_outputs(&[&options.output, &options.indices])?;
    let gpu = device.open()?;
    gpu.explain(&merge)?;

    let (first, second) = (first.read()?, second.read()?);
    let [first_keys, second_keys] = [&first, &second].map(|array| columns(array, &fields, &options.order));
    let shape = vec![first.shape[0] + second.shape[0]];
    let (mut merged, mut indices) =
        (Array::zeros(dtype, &shape), options.indices.as_ref().map(|_| vec![0; shape[0]]));
    let slices = second_keys.iter().fold(read_keys(&first_keys), |slices, column| slices.other_keys(column));
    let slices = match is_carried {
        true => slices.read_values(&first.bytes).other_values(&second.bytes).values_out(&mut merged.bytes),
        false => slices.keys_out(&mut merged.bytes),
    };
    gpu.run(merge, indices.iter_mut().fold(slices, |slices, indices| slices.indices(indices)))?;
    drop(gpu);
    if outputs.iter().all(Option::is_none) {
        writeln!(out, "{}", keys::preview(&merged, &fields))?;
    }
    let indices = indices.map(|indices| index_array(&indices, shape)).transpose()?;
    npy::save(
        outputs
            .into_iter()
            .zip([Some(merged), indices])
            .filter_map(|(output, array)| output.zip(array))
            .collect(),
    )
}

/// Two files of one type, and the keys that this has.
fn open_both([first, other]: [&Path; 2], order: &Order) -> Result<([Input; 2], Vec<KeyField>)> {
    let inputs = [Input::open(first)?, Input::open(other)?];
    let [first, other] = &inputs;
    ensure!(
        first.dtype.descriptor == other.dtype.descriptor,
        "{} holds {}, and {} holds {}: convert one to the other's type",
        first.path.display(),
        first.dtype,
        other.path.display(),
        other.dtype
    );
    let fields = keys::fields_of_each(&inputs[..1], order)?.remove(0);
    check_types(order, first, &fields)?;
    Ok((inputs, fields))
}

fn columns(array: &Array, fields: &[KeyField], order: &Order) -> Vec<Vec<u8>> {
    fields.iter().map(|field| field.column(array, order)).collect()
}

fn read_keys(columns: &[Vec<u8>]) -> Slices<'_> {
    columns[1..].iter().fold(Slices::read_keys(&columns[0]), |slices, column| slices.read_then_by(column))
}
