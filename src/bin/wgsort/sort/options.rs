//! The command line of `wgsort sort`.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use wgsort::{FloatOrder, Key, Place};

#[derive(clap::Args)]
pub struct Options {
    /// The keys: numbers, bools, times, byte strings or structures of those, of any shape
    #[arg(value_name = "IN.npy")]
    pub input: PathBuf,
    /// Where to write the sorted keys. It may be the input
    #[arg(short, long, value_name = "OUT.npy")]
    pub output: Option<PathBuf>,
    /// Where to write, as uint32, the position that each sorted key came from. An unused slot has 2^32 - 1
    #[arg(long, value_name = "OUT.npy")]
    pub indices: Option<PathBuf>,
    /// Values of the keys' shape, to move along with the keys
    #[arg(long, value_name = "IN.npy", requires = "values_out")]
    pub values: Option<PathBuf>,
    /// Where to write those values
    #[arg(long, value_name = "OUT.npy", requires = "values")]
    pub values_out: Option<PathBuf>,
    #[command(flatten)]
    pub order: Order,
    /// The axis to sort along. Negative ones count from the end
    #[arg(long, value_name = "N", default_value_t = -1, allow_negative_numbers = true)]
    pub axis: isize,
    /// Sort each segment of one array by itself: m + 1 integer offsets, none less than the one before
    #[arg(long, value_name = "OFFSETS.npy")]
    pub segments: Option<PathBuf>,
    /// As --segments, from each begin up to its end. They may come in any order, with gaps
    #[arg(long, num_args = 2, value_names = ["BEGINS.npy", "ENDS.npy"], action = clap::ArgAction::Set, conflicts_with = "segments")]
    pub ranges: Vec<PathBuf>,
    /// Sort only so many items of each row
    #[arg(long, value_name = "LENGTHS.npy", conflicts_with_all = ["segments", "ranges"])]
    pub lengths: Option<PathBuf>,
    /// Keep only the first K of each line, or of each segment as a row of its own
    #[arg(long, value_name = "K")]
    pub top: Option<usize>,
    /// Keep only the item at place K of each line or segment, counted from 0. The axis keeps length 1
    #[arg(long, value_name = "K", conflicts_with = "top")]
    pub nth: Option<usize>,
    /// Break ties by this array, in the same direction. Repeat it for further keys
    #[arg(long, value_name = "IN.npy")]
    pub then_by: Vec<PathBuf>,
    /// The algorithm. The output is the same with each
    #[arg(long, value_enum, default_value_t)]
    pub algorithm: Algorithm,
    /// Print the steps of the sort
    #[arg(long)]
    pub explain: bool,
}

impl Options {
    /// The most items that the outputs have of each line, if they are cut.
    pub fn kept(&self) -> Option<usize> {
        self.top.or(self.nth.map(|_| 1))
    }
}

#[derive(clap::Args)]
pub struct Order {
    /// Put the greatest key first. Equal keys still keep their order
    #[arg(long)]
    pub descending: bool,
    /// Compare only these bits of the first key
    #[arg(long, value_name = "LO..HI", value_parser = parse_bits)]
    pub bits: Option<Range<u32>>,
    /// Where zeros and NaNs go
    #[arg(long, value_enum, default_value_t = Floats::Total)]
    pub floats: Floats,
    /// Put NaNs and NaTs here, whatever the direction
    #[arg(long, value_enum)]
    pub nans: Option<Nans>,
    /// The type of keys whose header cannot name it
    #[arg(long = "as", value_enum, value_name = "TYPE")]
    pub named_type: Option<NamedType>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Floats {
    /// -NaN, -inf, ..., -0, +0, ..., +inf, +NaN
    Total,
    /// The zeros are equal, and all NaNs are equal and greatest
    Numpy,
}

impl From<Floats> for FloatOrder {
    fn from(floats: Floats) -> Self {
        match floats {
            Floats::Total => Self::Total,
            Floats::Numpy => Self::Numpy,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Nans {
    First,
    Last,
}

impl From<Nans> for Place {
    fn from(nans: Nans) -> Self {
        match nans {
            Nans::First => Self::First,
            Nans::Last => Self::Last,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum NamedType {
    /// bfloat16
    Bf16,
    /// float8_e4m3fn, and not float8_e4m3fnuz
    F8e4m3,
    /// float8_e5m2, and not float8_e5m2fnuz
    F8e5m2,
}

impl From<NamedType> for Key {
    fn from(named: NamedType) -> Self {
        match named {
            NamedType::Bf16 => Self::Bf16,
            NamedType::F8e4m3 => Self::F8E4M3,
            NamedType::F8e5m2 => Self::F8E5M2,
        }
    }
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
