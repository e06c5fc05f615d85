//! How long a caller waits for a sort of a slice, with the way to the GPU and back.

use std::io::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use wgsort::Gpu;

use super::timer::{RUNS, median, random_words};

/// The buffers of the shorter sort are kept for the next call, and only some of the longer one's.
pub fn measure(gpu: &Gpu, out: &mut impl Write) -> Result<()> {
    let longest = if gpu.sorter().__is_software() { 24 } else { 27 };
    (24..=longest).step_by(3).try_for_each(|bits| measure_length(gpu, bits, out))
}

fn measure_length(gpu: &Gpu, bits: u32, out: &mut impl Write) -> Result<()> {
    let unsorted = random_words(1 << bits);
    let (mut keys, mut expected, mut millis) = (unsorted.clone(), unsorted.clone(), Vec::new());
    expected.par_sort_unstable();
    for _ in 0..RUNS {
        keys.copy_from_slice(&unsorted);
        let start = Instant::now();
        gpu.sort(&mut keys)?;
        millis.push(start.elapsed().as_secs_f64() * 1e3);
        ensure!(keys == expected, "the output is wrong");
    }
    let first = millis[0];
    Ok(writeln!(
        out,
        "`Gpu::sort` of 2^{bits} u32: {:.1} ms, and {first:.1} ms the first time",
        median(millis)
    )?)
}
