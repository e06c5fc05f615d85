//! `wgsort verify`

use std::io::Write;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde_json::json;
use wgsort::{Gpu, Sorter};

use crate::conformance::case::Case;
use crate::conformance::{run, suite};
use crate::{Usage, device};

/// With --quick, how many cases of each group run.
const QUICK_CASES: usize = 3;
/// Drivers compile side by side, and compiling takes most of the time.
const MAX_THREADS: usize = 16;

#[derive(clap::Args)]
pub struct Options {
    /// Run a few cases of each group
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
}

struct Failure {
    name: String,
    error: String,
    case: Case,
}

pub fn run(options: &Options, device: device::Options, out: &mut impl Write) -> Result<()> {
    let gpu = device.open()?;
    let (cases, start) = (select(options, gpu.sorter())?, Instant::now());
    let failures = check(&gpu, &cases);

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
    macro_rules! list {
        ($($group:ident),+) => { [$((stringify!($group), suite::$group(sorter))),+] };
    }
    let groups = suite::with_groups!(list);
    let names: Vec<_> = groups.iter().map(|(group, _)| *group).collect();
    let mut selected = Vec::new();
    for (group, cases) in groups {
        // An odd stride meets both of the algorithms, which take turns.
        let stride = if options.quick { (cases.len() / QUICK_CASES) | 1 } else { 1 };
        for (nth, case) in cases.into_iter().enumerate().step_by(stride) {
            let name = format!("{group}/{nth}");
            if options.case.as_ref().is_none_or(|wanted| wanted == group || *wanted == name) {
                selected.push((name, Case { seed: case.seed ^ options.seed.rotate_left(32), ..case }));
            }
        }
    }
    ensure!(
        !selected.is_empty(),
        Usage(format!("there is no such case: the groups are {}", names.join(", ")))
    );
    Ok(selected)
}

fn check(gpu: &Gpu, cases: &[(String, Case)]) -> Vec<Failure> {
    let progress = ProgressBar::new(cases.len() as u64);
    // Batches from the end first: the random cases there compile the most.
    let batches = Mutex::new(cases.chunks(run::BATCH).rev());
    let work = || {
        let mut failures = Vec::new();
        while let Some(batch) = batches.lock().ok().and_then(|mut batches| batches.next()) {
            let (names, cases): (Vec<_>, Vec<_>) = batch.iter().cloned().unzip();
            for (outcome, (name, case)) in
                run::check(gpu, &cases).into_iter().zip(names.into_iter().zip(cases))
            {
                failures.extend(outcome.err().map(|error| Failure { name, error: error.to_string(), case }));
            }
            progress.inc(batch.len() as u64);
        }
        failures
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let failures = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    progress.finish_and_clear();
    failures
}
