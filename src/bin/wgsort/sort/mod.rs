//! `wgsort sort`

mod keys;
mod lines;
mod options;
pub mod sides;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use keys::KeyField;
use lines::Lines;
use options::Order;
pub use options::{Algorithm, Options};
use wgsort::{By, Slices, Sort};

use crate::npy::{self, Array, Dtype, Input, Kind, Output};
use crate::{Usage, device};

/// The index of a slot that no sorted key went to. No position is so great.
const NO_INDEX: u32 = u32::MAX;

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
    let (lines, shape) = (Lines::read(options, &keys.shape)?, keys.shape.clone());
    let dtypes = [Some(keys.dtype.clone()), values.as_ref().map(|values| values.dtype.clone())];
    let key_files: Vec<_> = [keys].into_iter().chain(further).collect();
    let fields = keys::fields_of_each(&key_files, &options.order)?;
    let all_fields = fields.concat();
    check_types(&options.order, &key_files[0], &all_fields)?;
    // Times and structures are not their own keys, so they go along as values.
    let is_carried = matches!(key_files[0].dtype.kind(), None | Some(Kind::Time));
    let carried = dtypes.iter().skip(usize::from(!is_carried)).flatten();
    let sort = carried
        .clone()
        .fold(describe(options, &shape, &all_fields), |sort, dtype| sort.values_of_size(dtype.size));
    let sort = lines.describe(sort);

    let outputs = check_outputs(&[&options.output, &options.values_out, &options.indices])?;
    let gpu = device.open()?;
    let explanation = gpu.explain(&sort)?;
    check_place(options, &shape)?;
    if options.explain {
        writeln!(out, "{explanation}")?;
    }

    // The keys, and then what goes along.
    let (mut columns, mut moved) = (Vec::new(), Vec::new());
    for (nth, (input, fields)) in key_files.into_iter().zip(&fields).enumerate() {
        let array = input.read()?;
        if matches!(array.dtype.kind(), None | Some(Kind::Time)) {
            columns.extend(fields.iter().map(|field| field.column(&array, &options.order)));
            moved.extend((nth == 0).then_some(array.bytes));
        } else {
            columns.push(array.bytes);
        }
    }
    columns.extend(moved.into_iter().chain(values.map(Input::read).transpose()?.map(|values| values.bytes)));

    // What the sort does not write stays as it is: outside the segments that is the input, in the
    // rows of a top-k it is 0, and among the indices it is `NO_INDEX`.
    let keys_given: usize = shape.iter().product();
    let shape = output_shape(options, &shape, lines.segments());
    let items: usize = shape.iter().product();
    let sizes = all_fields.iter().map(|key| key.field.size).chain(carried.map(|dtype| dtype.size));
    let mut cut: Vec<_> =
        sizes.filter(|_| options.kept().is_some()).map(|size| vec![0; items * size]).collect();
    let mut indices = options.indices.as_ref().map(|_| vec![NO_INDEX; items]);
    let slices = lines.lend(slices(&mut columns, &mut cut, all_fields.len()));
    let start = Instant::now();
    gpu.sort_with(sort.clone(), indices.iter_mut().fold(slices, |slices, indices| slices.indices(indices)))?;
    let time = start.elapsed();
    if let Some(note) = lines.note_on_keys_outside(keys_given) {
        _ = writeln!(io::stderr(), "note: {note}");
    }

    let mut sorted = if options.kept().is_some() { cut } else { columns };
    let array = |dtype: Dtype, bytes| Array { dtype, shape: shape.clone(), bytes };
    let [key_type, value_type] = dtypes;
    let values = value_type.and_then(|dtype| Some(array(dtype, sorted.pop()?)));
    let keys =
        key_type.map(|dtype| array(dtype, sorted.swap_remove(if is_carried { all_fields.len() } else { 0 })));
    if let (Some(keys), true) = (&keys, outputs.iter().all(Option::is_none)) {
        writeln!(out, "{}", keys::preview(keys, &fields[0]))?;
        let adapter = gpu.device().adapter_info().name;
        writeln!(out, "sorted {sort} on {adapter} in {time:.1?}, with compiling and transfers")?;
    }
    drop(gpu);
    let indices = indices.map(|indices| index_array(&indices, shape.clone())).transpose()?;
    let files = outputs.into_iter().zip([keys, values, indices]);
    npy::save(files.filter_map(|(output, array)| output.zip(array)).collect())
}

fn index_array(indices: &[u32], shape: Vec<usize>) -> Result<Array> {
    Ok(Array {
        dtype: Dtype::parse(&"'<u4'".parse()?)?,
        shape,
        bytes: bytemuck::cast_slice(indices).to_vec(),
    })
}

/// Options that the keys' types would leave without effect.
fn check_types(order: &Order, keys: &Input, fields: &[KeyField]) -> Result<()> {
    let (name, dtype) = (keys.path.display(), &keys.dtype);
    ensure!(
        order.named_type.is_none_or(|named| fields.iter().any(|field| field.key == named.into())),
        "{name} holds {dtype}, which its header names: leave out --as"
    );
    ensure!(
        order.bits.is_none() || matches!(dtype.kind(), Some(Kind::Number(_) | Kind::Unnamed)),
        "{name} holds {dtype}, and --bits is for numbers: leave it out"
    );
    Ok(())
}

/// A segment or a row with a length of its own may be too short for the place, but not the axis, which must exist.
fn check_place(options: &Options, shape: &[usize]) -> Result<()> {
    let Some(place) = options.nth else { return Ok(()) };
    let length = shape.get(options.axis.rem_euclid(shape.len().max(1) as isize) as usize).map_or(1, |&it| it);
    ensure!(
        place < length,
        "--nth {place} is past the axis, which has {length} items in {}: places count from 0",
        options.input.display()
    );
    Ok(())
}

/// The first `keys` of the inputs and of the outputs are keys, and the rest are values.
fn slices<'a>(inputs: &'a mut [Vec<u8>], outputs: &'a mut [Vec<u8>], keys: usize) -> Slices<'a> {
    let (first, rest) = inputs.split_at_mut(1);
    let mut slices = Slices::keys(&mut first[0]);
    for (bytes, nth) in rest.iter_mut().zip(1..) {
        slices = if nth < keys { slices.then_by(bytes) } else { slices.values(bytes) };
    }
    for (bytes, nth) in outputs.iter_mut().zip(0..) {
        slices = if nth < keys { slices.keys_out(bytes) } else { slices.values_out(bytes) };
    }
    slices
}

fn ordered(order: &Order, shape: &[usize], keys: &[KeyField]) -> Sort {
    // A `Sort` and a `By` have these options alike.
    macro_rules! ordered {
        ($builder:expr, $key:expr) => {{
            let told = $builder.float_order(order.floats.into());
            let told = order.nans.into_iter().fold(told, |told, place| told.nans(place.into()));
            let told = $key.string_width().into_iter().fold(told, |told, width| told.string_width(width));
            if order.descending { told.descending() } else { told }
        }};
    }
    let first =
        order.bits.clone().into_iter().fold(ordered!(Sort::tensor(keys[0].key, shape), keys[0]), Sort::bits);
    keys[1..].iter().fold(first, |sort, key| sort.then_by(ordered!(By::new(key.key), key)))
}

fn describe(options: &Options, shape: &[usize], keys: &[KeyField]) -> Sort {
    let mut sort =
        ordered(&options.order, shape, keys).axis(options.axis).algorithm(options.algorithm.into());
    sort = options.top.into_iter().fold(sort, Sort::top);
    sort = options.nth.into_iter().fold(sort, |sort, place| sort.nth(place).skip_short_lines());
    if options.indices.is_some() { sort.indices() } else { sort }
}

fn output_shape(options: &Options, keys: &[usize], segments: Option<usize>) -> Vec<usize> {
    let Some(k) = options.kept() else { return keys.into() };
    let mut shape = if keys.is_empty() { vec![1] } else { keys.to_vec() };
    let axis = options.axis.rem_euclid(shape.len() as isize) as usize;
    shape[axis] = shape[axis].min(k);
    segments.into_iter().chain(shape).collect()
}

/// They are checked first so that a bad path wastes no sort.
fn check_outputs(paths: &[&Option<PathBuf>]) -> Result<Vec<Option<Output>>> {
    let mut outputs: Vec<Option<Output>> = Vec::new();
    for path in paths {
        let output = path.as_deref().map(Output::check).transpose()?;
        if let Some(Output { path, .. }) = &output {
            let taken = outputs.iter().flatten().any(|other| other.path == *path);
            ensure!(!taken, Usage(format!("{} is named for two outputs", path.display())));
        }
        outputs.push(output);
    }
    Ok(outputs)
}
