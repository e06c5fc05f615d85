//! `wgsort verify`

use std::io::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;
use wgsort::wgpu::Backend;
use wgsort::{Gpu, Sorter};

use crate::conformance::case::Case;
use crate::conformance::{run, suite};
use crate::{Usage, device};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the group `tour`, which meets every kernel
    #[arg(long)]
    quick: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Run only this group, or this case of it
    #[arg(long, value_name = "GROUP[/N]")]
    case: Option<String>,
    /// Draw other keys and values
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Run each case this many times, to look for races
    #[arg(long, default_value_t = 1, value_name = "TIMES", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
}

struct Failure {
    name: String,
    error: String,
    case: Case,
}

pub fn run(options: &Options, device: device::Options, out: &mut impl Write) -> Result<()> {
    let gpu = device.open()?;
    let (cases, start) = (select(options, gpu.sorter())?, Instant::now());
    let failures = check(&gpu, &cases, options.repeat);

    let (info, seed) = (gpu.device().adapter_info(), options.seed);
    let adapter = format!("{} ({}, {} {})", info.name, info.backend, info.driver, info.driver_info);
    let repeat = |name| format!("wgsort verify --case {name} --seed {seed}{}", device.flags());
    let (passed, failed) = (cases.len() - failures.len(), failures.len());
    if options.json {
        let describe = |Failure { name, error, case }| json!({ "repeat": repeat(name), "error": error, "case": format!("{case:?}") });
        let failures: Vec<_> = failures.into_iter().map(describe).collect();
        writeln!(
            out,
            "{:#}",
            json!({ "adapter": adapter, "seed": seed, "passed": passed, "failed": failed, "failures": failures })
        )?;
    } else {
        for Failure { name, error, case } in failures {
            writeln!(out, "FAILED {name}: {error}\n  {case:?}\n  to repeat: {}", repeat(name.clone()))?;
        }
        writeln!(out, "{adapter}, seed {seed}, {:.0?}\n{passed} passed, {failed} failed", start.elapsed())?;
    }
    ensure!(failed == 0, "{failed} cases failed on {adapter}");
    Ok(())
}

fn select(options: &Options, sorter: &Sorter) -> Result<Vec<(String, Case)>> {
    let mut cases = suite::select(sorter, options.quick);
    let mut groups: Vec<_> = cases.iter().map(|(name, _)| group_of(name).to_owned()).collect();
    groups.dedup();
    cases.retain(|(name, _)| {
        options.case.as_ref().is_none_or(|wanted| wanted == group_of(name) || wanted == name)
    });
    ensure!(!cases.is_empty(), Usage(format!("there is no such case: the groups are {}", groups.join(", "))));
    cases.iter_mut().for_each(|(_, case)| case.seed ^= options.seed.rotate_left(32));
    Ok(cases)
}

fn group_of(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

fn check(gpu: &Gpu, cases: &[(String, Case)], times: u32) -> Vec<Failure> {
    let progress = ProgressBar::new(cases.len() as u64 * u64::from(times));
    let check_batch = |batch: &[(String, Case)]| {
        let (names, cases): (Vec<_>, Vec<_>) = batch.iter().cloned().unzip();
        let outcomes =
            pollster::block_on(run::repeat(gpu, &cases, times, || progress.inc(cases.len() as u64)));
        let failure = |(outcome, (name, case)): (run::Outcome, _)| {
            let error = outcome.err()?.to_string();
            // A run that is cut short never gets to its report.
            progress.suspend(|| eprintln!("{name} failed"));
            Some(Failure { name, error, case })
        };
        outcomes.into_iter().zip(names.into_iter().zip(cases)).filter_map(failure).collect::<Vec<_>>()
    };
    // Compiling takes most of the time, and drivers can do that side by side. OpenGL's cannot.
    let batches = cases.chunks(run::BATCH).rev();
    let mut failures: Vec<_> = match gpu.device().adapter_info().backend {
        Backend::Gl => batches.flat_map(check_batch).collect(),
        _ => batches.par_bridge().flat_map_iter(check_batch).collect(),
    };
    progress.finish_and_clear();
    failures.sort_by_key(|failure| cases.iter().position(|(name, _)| *name == failure.name));
    failures
}
