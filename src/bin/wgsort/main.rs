//! The headless harness. It uses wgsort's public API, and a few hidden functions to tune and profile.

mod bench;
mod device;
mod info;
mod kernel;
mod npy;
mod sort;
mod tune;
mod tuning;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use wgsort::__conformance as conformance;

/// Sorts on the GPU, and measures it.
///
/// WGPU_BACKEND and WGPU_ADAPTER_NAME choose the adapter. The exit status is 0 for success, 1 for
/// a failure and 2 for wrong usage.
#[derive(Parser)]
#[command(name = "wgsort", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    device: device::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Show the adapter, the path that sorts take on it, and what would make them faster
    Info(info::Options),
    /// Sort a NumPy .npy file
    Sort(sort::Options),
    /// Find where each query belongs among sorted keys, as NumPy's searchsorted does
    Search(sort::sides::SearchOptions),
    /// Merge two sorted .npy files
    Merge(sort::sides::MergeOptions),
    /// Check every algorithm, key type and layout against the CPU
    Verify(verify::Options),
    /// Time sorts with GPU timestamps, and check every output
    Bench(bench::Options),
    /// Search for the tuning that suits this adapter, and print a report to send to wgsort's authors
    Tune(tune::Options),
}

fn main() -> ExitCode {
    let Arguments { command, device } = Arguments::parse();
    let out = &mut io::stdout();
    let outcome = match command {
        Command::Info(options) => info::run(&options, device, out),
        Command::Sort(options) => sort::run(&options, device, out),
        Command::Search(options) => sort::sides::search(&options, device, out),
        Command::Merge(options) => sort::sides::merge(&options, device, out),
        Command::Verify(options) => verify::run(&options, device, out),
        Command::Bench(options) => bench::run(&options, device, out),
        Command::Tune(options) => tune::run(&options, device, out),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let mut message = format!("{error:#}");
    if device.default_limits {
        message = message.replace("raise the limit with wgsort::accelerate", "drop --default-limits");
    }
    _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// A mistake on the command line that only shows after parsing.
#[derive(Debug)]
struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
