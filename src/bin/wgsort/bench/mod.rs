//! `wgsort bench`

mod around;
pub mod cases;
mod compiling;
mod cull;
mod frames;
mod moves;
mod options;
pub mod recipes;
mod sides;
pub mod timer;
mod transfers;
pub mod trial;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde_json::json;
use wgsort::{BoundSort, Key, Plan};

use crate::sort::Algorithm;
use crate::tuning::Tuning;
use crate::{Usage, device};
use cases::{Case, Payload};
use timer::Timer;
use trial::Trial;

#[derive(clap::Args)]
pub struct Options {
    /// `field`, `cliffs`, `batches`, `options`, `around`, parts of the standard cases' names, or whole names: KIND/LENGTH[/DATA]
    ///
    /// KIND is keys, pairs, argsort, splats (an argsort of depths with a GPU count), portable, hundredth (pairs with a GPU
    /// count of 1%), rows-N, columns-N, M-columns, top-K, top-K-of-N, segments-N (a power law of lengths below N),
    /// segments-poisson-N or segments-exponential-N (lengths of mean N), or top-K-of- before M-columns or any segments.
    /// Each can end in a key type, as in rows-1024-i64.
    /// The first three also take a number of low bits and a size of values, as in pairs-u64-45bit-8B.
    /// Before any kind can stand, in this order: first-N-of- or cpu-first-N-of- (a count), lines-N-of- (a count of lines),
    /// and ragged- (a length for each row, or begins and ends).
    /// LENGTH counts all items, and is such as 1000, 2^20 or 2^29-1.
    /// DATA is uniform, normal, unit, masked, and2 to and5, few, sorted, reversed, constant, extremes or the path of a
    /// .npy file. For f32 there are also depths, nearly-sorted, ties, copies and gaps; for u32 cells, zipf, twin-bytes, clusters and
    /// hashed-ids; for u64 tile-depth, morton, twin-6-bits and zeros; for i64 ids, signed-small, timestamps and float-bytes.
    /// Argsorts with an option are depth-function, argsort-with-values, nulls-f32, nulls-i64, i64-then-f64, strings-BYTES
    /// and comparison. With -moved at the end they move their keys too. Two keys and strings take the DATA few-starts,
    /// shared-prefix and few-keys. strings-BYTES-by-offsets has the same strings as offsets and bytes.
    /// The steps around a sort are exclusive-sum, keep-half, runs, sum-by-key, sum-segments and sum-uneven-segments,
    /// each with a /LENGTH.
    /// So are gather, scatter and scatter-last-wins, by a permutation. They may end in a size, and then in -sorted or
    /// -few for other indices, as in gather-16B-sorted.
    /// So are search, merge and merge-pairs, of i32. They may end in -f32 or -i64, and then in -sorted for sorted
    /// queries, -few for a short second side, or -ties.
    /// So are cull, cull-by-compaction and cull-by-appending, which order the visible third of so many splats.
    #[arg(value_name = "CASE")]
    filters: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Measure the CPU's side instead: compiling, recording, and memory over 10,000 frames
    #[arg(long, conflicts_with_all = ["filters", "algorithm", "profile", "export", "tune", "depths"])]
    frames: bool,
    /// Measure how long 100 argsorts of random shapes wait for the compiler
    #[arg(long, conflicts_with_all = ["filters", "json", "frames", "algorithm", "profile", "export", "tune", "depths"])]
    shapes: bool,
    /// Measure a sort of a slice by the CPU's clock, with its upload and download
    #[arg(long, conflicts_with_all = ["filters", "json", "frames", "shapes", "algorithm", "profile", "export", "tune", "depths"])]
    transfers: bool,
    /// Run nothing, and time the compiling of each case's pipelines, for which its first bind waits
    #[arg(long, hide = true, conflicts_with_all = ["json", "frames", "export", "depths"])]
    compile: bool,
    /// The algorithm to time
    #[arg(long, value_enum, default_value_t)]
    algorithm: Algorithm,
    /// A scene's f32 depths, for the data that is made of depths. Without it they follow a bell curve
    #[arg(long, value_name = "FILE.npy")]
    depths: Option<PathBuf>,
    /// Also time each dispatch by itself
    #[arg(long)]
    profile: bool,
    /// Write each case's keys and sorted order into this folder, for a rival's benchmark
    #[arg(long, value_name = "DIR", hide = true)]
    export: Option<PathBuf>,
    /// Time with these values of src/policy/numbers.rs. `items=8/16,threads=256/512` tries all four mixtures
    #[arg(long, value_name = "NAME=VALUES,...", hide = true, value_parser = parse_sweep)]
    tune: Vec<Sweep>,
    /// Prepare so many cases side by side. That is much quicker, and takes the memory of them all
    #[arg(long, default_value = "1", value_name = "CASES", hide = true)]
    together: NonZeroUsize,
}

impl Options {
    /// The defaults come first.
    fn tunings(&self) -> Vec<Tuning> {
        [Tuning::default()].into_iter().chain(self.tune.iter().flat_map(|sweep| sweep.0.clone())).collect()
    }
}

#[derive(Clone)]
struct Sweep(Vec<Tuning>);

fn parse_sweep(text: &str) -> Result<Sweep> {
    let mut mixtures = vec![Tuning::default()];
    for setting in text.split(',') {
        let (name, values) = setting.split_once('=').context("write NAME=VALUE")?;
        let checked = |text: &str| {
            let value = text
                .parse()
                .with_context(|| format!("`{name}` cannot be `{text}`: write a whole number below 2^32"))?;
            wgsort::__check_tuning(name, value)?;
            Ok(value)
        };
        let values = values.split('/').map(checked).collect::<Result<Vec<u32>>>()?;
        let with_each =
            |rest: &Tuning| values.iter().map(|&value| rest.with(name, value)).collect::<Vec<_>>();
        mixtures = mixtures.iter().flat_map(with_each).collect();
    }
    Ok(Sweep(mixtures))
}

pub fn run(options: &Options, device: device::Options, out: &mut impl Write) -> Result<()> {
    if options.frames && options.json {
        return Ok(writeln!(out, "{:#}", frames::measure(&device.open()?, &mut std::io::stderr())?)?);
    } else if options.frames {
        return frames::measure(&device.open()?, out).map(drop);
    }
    if options.shapes {
        return compiling::changing_shapes(&device.open()?, out);
    }
    if options.transfers {
        return transfers::measure(&device.open()?, out);
    }
    let culls = Vec::from_iter(options.filters.iter().filter_map(|filter| cull::parse(filter)));
    let others = options.filters.iter().filter(|filter| cull::parse(filter).is_none());
    let (steps, sorts): (Vec<_>, Vec<_>) =
        others.cloned().partition(|filter| !around::select(filter).is_empty());
    let cases =
        if sorts.is_empty() && !options.filters.is_empty() { Vec::new() } else { cases::select(&sorts)? };
    if options.compile {
        ensure!(sorts.len() == options.filters.len(), Usage("--compile takes only sorts".into()));
        return compiling::measure(&cases, options, device, out);
    }
    let scene = match &options.depths {
        Some(path) => {
            cases::read_keys(path, Key::F32)?.into_iter().map(|bits| f32::from_bits(bits as u32)).collect()
        }
        None => recipes::made_up_scene(),
    };
    let timer = Timer::new(device.open()?)?;
    let needs_portable = cases.iter().any(|case| case.portable);
    let portable = needs_portable.then(|| Timer::new(device::Options::PORTABLE.open()?)).transpose()?;
    let info = timer.gpu.device().adapter_info();
    let driver = format!("{} {}", info.driver, info.driver_info);
    // With --json, the table is progress on stderr.
    let mut table: Box<dyn Write> =
        if options.json { Box::new(std::io::stderr()) } else { Box::new(&mut *out) };
    writeln!(table, "{} ({}, {driver})", info.name, info.backend)?;

    let mut timed = Vec::new();
    for case in &cases {
        let timer = portable.as_ref().filter(|_| case.portable).unwrap_or(&timer);
        match timer.gpu.sorter().plan(case.sort()) {
            Ok(_) => timed.push((timed.len(), case, timer)),
            Err(error) if options.filters.contains(&case.name) => bail!("{}: {error}", case.name),
            Err(_) => writeln!(table, "{:<34} too large for this device", case.name)?,
        }
    }
    let mut rows = Vec::new();
    let on_each_device = timed.chunk_by(|(_, a, _), (_, b, _)| a.portable == b.portable);
    for group in on_each_device.flat_map(|cases| cases.chunks(options.together.get())) {
        let prepared = group.par_iter().map(|&(number, case, timer)| {
            prepare(case, number, timer, &scene, options).with_context(|| case.name.clone())
        });
        let prepared = prepared.collect::<Result<Vec<_>>>()?;
        let (_, _, timer) = group[0];
        timer.while_busy(|| {
            prepared
                .into_iter()
                .try_for_each(|case| measure(case, options, &mut table).map(|more| rows.extend(more)))
        })?;
    }
    let mut step_rows = Vec::new();
    for (number, step) in steps.iter().flat_map(|filter| around::select(filter)).enumerate() {
        step_rows
            .extend(measure_step(&step, number, &timer, options, &mut table).with_context(|| step.name)?);
    }
    let mut cull_rows = Vec::new();
    for case in &culls {
        cull_rows.extend(measure_cull(case, &timer, &scene, options, &mut table).context(case.name.clone())?);
    }
    let (bytes, micros) = timer.time_copy()?;
    writeln!(table, "{:<34} {micros:>10.1} µs {:>10.1} GB/s", "copy/2^24", bytes as f64 / micros / 1e3)?;
    drop(table);
    if options.json {
        let copy = json!({ "bytes": bytes, "micros": micros });
        writeln!(
            out,
            "{:#}",
            json!({ "adapter": info.name, "driver": driver, "copy": copy, "cases": rows, "culls": cull_rows, "steps": step_rows })
        )?;
    }
    Ok(())
}

/// A case with all of the CPU's work done.
struct Prepared<'a> {
    trial: Trial<'a>,
    row: serde_json::Value,
    /// One for each tuning.
    plans: Vec<Result<Plan, wgsort::Error>>,
}

fn prepare<'a>(
    case: &'a Case,
    number: usize,
    timer: &'a Timer,
    scene: &[f32],
    options: &Options,
) -> Result<Prepared<'a>> {
    let trial = Trial::new(case, timer, scene)?;
    let mut row = json!({
        "name": case.name,
        "key": case.order.key.to_string(),
        "key_bytes": case.order.key.size(),
        "payload": match case.payload {
            Payload::None => "none",
            Payload::Values(_) => "values",
            Payload::Indices => "indices",
        },
        "payload_bytes": match case.payload {
            Payload::None => 0,
            Payload::Values(words) => 4 * words,
            Payload::Indices => 4,
        },
        "bits": case.order.bits.as_ref().map_or([0, case.order.key.size() as u32 * 8], |bits| [bits.start, bits.end]),
        "shape": case.layout.shape,
        "axis": case.layout.axis,
        "top": case.top,
        "is_median": case.nth.is_some(),
        "portable": case.portable,
        "has_option": case.option.is_some(),
        "offsets_file": null,
    });
    if let Some(folder) = &options.export {
        let order = trial.arrangement.items(
            4,
            &trial::positions(case.layout.extent(), 1),
            vec![0; trial.output_items * 4],
        );
        let offsets = case.layout.offsets();
        let offsets = offsets.as_ref().map(|offsets| ("offsets", bytemuck::cast_slice(offsets)));
        for (name, bytes) in [("keys", &trial.keys[..]), ("order", &order)].into_iter().chain(offsets) {
            row[format!("{name}_file")] = export(folder, &format!("{number}.{name}"), bytes)?.into();
        }
    }
    let plans = trial.compile(&options.tunings(), options.algorithm.into());
    Ok(Prepared { trial, row, plans })
}

fn measure(prepared: Prepared, options: &Options, table: &mut impl Write) -> Result<Vec<serde_json::Value>> {
    let Prepared { trial, mut row, plans } = prepared;
    let case = trial.case;
    let time = |(tuning, plan): (&Tuning, Result<Plan, wgsort::Error>)| {
        let which = || format!("with {tuning}");
        let plan = plan.with_context(which)?;
        let micros = trial.time(&plan).with_context(which)?;
        write_time(table, &case.name, case.layout.extent(), micros, tuning)?;
        if options.profile {
            write_profile(table, trial.profile(&plan)?)?;
        }
        row["micros"] = micros.into();
        Ok(row.clone())
    };
    options.tunings().iter().zip(plans).map(time).collect::<Result<_>>().with_context(|| case.name.clone())
}

fn measure_step(
    step: &around::Step,
    number: usize,
    timer: &Timer,
    options: &Options,
    table: &mut impl Write,
) -> Result<Vec<serde_json::Value>> {
    let trial = around::Trial::new(step, timer)?;
    let (mut row, tunings) = (trial.describe(options.export.as_deref(), number)?, options.tunings());
    let bind = |tuning: &Tuning| trial.bind(&tuning.apply(timer.gpu.sorter()));
    let bound = tunings.iter().map(bind).collect::<Result<Vec<_>, _>>()?;
    let time = |(tuning, bound): (&Tuning, BoundSort)| {
        let micros = trial.time(std::slice::from_ref(&bound)).with_context(|| format!("with {tuning}"))?[0];
        write_time(table, &step.name, step.len, micros, tuning)?;
        if options.profile {
            let (labels, parts): (Vec<_>, Vec<_>) = bound.__split().unzip();
            write_profile(table, labels.into_iter().zip(trial.time(&parts)?).collect())?;
        }
        row["micros"] = micros.into();
        Ok(row.clone())
    };
    timer.while_busy(|| tunings.iter().zip(bound).map(time).collect())
}

fn measure_cull(
    case: &cull::Case,
    timer: &Timer,
    scene: &[f32],
    options: &Options,
    table: &mut impl Write,
) -> Result<Vec<serde_json::Value>> {
    let trial = cull::Trial::new(case, timer, scene)?;
    let time = |tuning: &Tuning| {
        let passes = trial.passes(&tuning.apply(timer.gpu.sorter()))?;
        let micros = trial.time(&[&passes])?[0];
        write_time(table, &case.name, case.len, micros, tuning)?;
        if options.profile {
            let labels = passes.iter().map(|(label, _)| label.clone());
            write_profile(table, labels.zip(trial.time(&Vec::from_iter(passes.chunks(1)))?).collect())?;
        }
        Ok(json!({ "name": case.name, "micros": micros }))
    };
    timer.while_busy(|| options.tunings().iter().map(time).collect())
}

fn write_time(table: &mut impl Write, name: &str, items: usize, micros: f64, tuning: &Tuning) -> Result<()> {
    let rate = items as f64 / micros;
    let tuned: String = tuning.0.iter().map(|(name, value)| format!(" {name}={value}")).collect();
    Ok(writeln!(table, "{name:<34} {micros:>10.1} µs {rate:>10.1} million/s  exact{tuned}")?)
}

fn write_profile(table: &mut impl Write, parts: Vec<(String, f64)>) -> Result<()> {
    Ok(parts
        .iter()
        .try_for_each(|(label, micros)| writeln!(table, "{:<34} {micros:>10.1} µs   {label}", ""))?)
}

/// Writes a file for a rival's benchmark, and returns its path.
fn export(folder: &Path, name: &str, bytes: &[u8]) -> Result<String> {
    let path = folder.join(name);
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, bytes));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path.to_string_lossy().into())
}
