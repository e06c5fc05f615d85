//! How a sort is timed and checked, whichever version of wgpu it runs on.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Read;
use std::time::{Duration, Instant};

const RUNS: usize = 9;
const WARM_UP: Duration = Duration::from_millis(400);
const BALLAST_ITEMS: u32 = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Payload {
    None,
    Values,
}

pub enum Outcome {
    Micros(f64),
    Wrong,
    Refuses,
}

pub struct Output {
    pub keys: Vec<u32>,
    pub values: Option<Vec<u32>>,
}

/// A sorting library on an open device.
pub trait Library {
    /// Every way in which the library can sort `count` items: none if it refuses.
    fn sorts(&self, count: u32, payload: Payload) -> Vec<Box<dyn Sort + '_>>;
}

/// One sort with its buffers, all on the GPU.
pub trait Sort {
    /// Uploads the unsorted keys, with their positions as the values.
    fn load(&mut self, keys: &[u32]);
    /// Restores the unsorted input, then sorts it between two timestamps.
    fn submit(&mut self) -> Result<()>;
    /// Waits for the last submitted sort and returns its GPU time.
    fn wait_micros(&self) -> Result<f64>;
    fn output(&self) -> Result<Output>;
}

/// Times each of the library's ways to sort a case, and keeps the fastest.
pub fn fastest(
    library: &dyn Library,
    is_gpu: bool,
    payload: Payload,
    keys_file: &str,
    order_file: &str,
) -> Result<Outcome> {
    // Ask before reading: the cases that get refused take gigabytes.
    let sorts = library.sorts(count_words(keys_file)?, payload);
    if sorts.is_empty() {
        return Ok(Outcome::Refuses);
    }
    let (keys, order) = (read_words(keys_file)?, read_words(order_file)?);
    ensure!(keys.len() == order.len(), "the files differ in length");
    let sorted_keys: Vec<u32> = order.iter().map(|&source| keys[source as usize]).collect();
    // A software driver has no clock to hold up.
    let mut ballast = is_gpu.then(|| ballast(library)).transpose()?;

    let mut best = f64::INFINITY;
    for mut sort in sorts {
        sort.load(&keys);
        time_once(&mut *sort)?; // Pays for whatever is set up on first use.
        if let Some(ballast) = &mut ballast {
            keep_busy(&mut **ballast)?;
        }
        best = best.min(median_micros(&mut *sort)?);
        let output = sort.output()?;
        if output.keys != sorted_keys || output.values.is_some_and(|values| values != order) {
            return Ok(Outcome::Wrong);
        }
    }
    Ok(Outcome::Micros(best))
}

/// A large sort to warm up with: a lightly loaded card lowers its clock.
fn ballast(library: &dyn Library) -> Result<Box<dyn Sort + '_>> {
    let mut sorts = library.sorts(BALLAST_ITEMS, Payload::Values);
    let mut sort = sorts.pop().context("the warm-up sort was refused")?;
    let scattered = (0..BALLAST_ITEMS).map(|i| i.wrapping_mul(0x9e37_79b9));
    sort.load(&scattered.collect::<Vec<_>>());
    time_once(&mut *sort)?;
    Ok(sort)
}

fn keep_busy(sort: &mut dyn Sort) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        // Several at a time, so that the card rarely waits for the host.
        for _ in 0..8 {
            sort.submit()?;
        }
        sort.wait_micros()?;
    }
    Ok(())
}

fn median_micros(sort: &mut dyn Sort) -> Result<f64> {
    let mut micros = [0.0; RUNS];
    for run in &mut micros {
        *run = time_once(sort)?;
    }
    micros.sort_by(f64::total_cmp);
    ensure!(micros[0] > 0.0, "the driver left a timestamp unwritten");
    Ok(micros[RUNS / 2])
}

fn time_once(sort: &mut dyn Sort) -> Result<f64> {
    sort.submit()?;
    sort.wait_micros()
}

/// The time between two resolved timestamps, given as the four words that hold them.
pub fn micros_between(timestamps: &[u32], nanos_per_tick: f32) -> f64 {
    let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(timestamps));
    end.saturating_sub(start) as f64 * f64::from(nanos_per_tick) / 1000.0
}

fn count_words(path: &str) -> Result<u32> {
    let metadata = fs::metadata(path).with_context(|| format!("cannot read {path}"))?;
    ensure!(metadata.len() >= 4, "{path} is empty");
    Ok(u32::try_from(metadata.len() / 4)?)
}

fn read_words(path: &str) -> Result<Vec<u32>> {
    let mut words = vec![0; count_words(path)? as usize];
    File::open(path)?.read_exact(bytemuck::cast_slice_mut(&mut words))?;
    Ok(words)
}
