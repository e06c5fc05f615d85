//! A language model's sampler: the top k logits of each row, their running weights, and a draw from the top p.

#[path = "../common/mod.rs"]
mod common;
#[cfg(test)]
mod tests;

use wgsort::wgpu::BufferUsages;
use wgsort::{Buffers, Key, Scan, Sort, Sorter};

const BATCH: usize = 16;
const VOCABULARY: usize = 50_257;
const K: usize = 50;
const TEMPERATURE: f64 = 0.8;
const TOP_P: f64 = 0.9;
/// The logit of a token that must not be drawn. Its weight is zero.
const MASKED: f32 = -1e30;

fn main() -> common::Result {
    // A long tail, as a model's logits have.
    let mut logits: Vec<f32> = (0..BATCH * VOCABULARY).map(|_| -(1.0 - fastrand::f32()).ln()).collect();
    // As a grammar might, the first row allows fewer than K tokens.
    logits[K / 2..VOCABULARY].fill(MASKED);
    let luck: Vec<f32> = (0..BATCH).map(|_| fastrand::f32()).collect();

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let logit_buffer = common::buffer(device, "logits", BufferUsages::STORAGE, &logits);
    let luck_buffer = common::buffer(device, "luck", BufferUsages::STORAGE, &luck);
    let best = common::zeros::<f32>(device, "best logits", BATCH * K);
    let tokens = common::zeros::<u32>(device, "their tokens", BATCH * K);
    let weights = common::zeros::<f32>(device, "their weights", BATCH * K);
    let sums = common::zeros::<f32>(device, "running weights", BATCH * K);
    let drawn = common::zeros::<u32>(device, "drawn", BATCH);

    let sorter = Sorter::new(device);
    let top_k = sorter
        .plan(Sort::tensor(Key::F32, &[BATCH, VOCABULARY]).descending().top(K).indices())?
        .bind(Buffers::keys(logit_buffer.slice(..)).keys_out(best.slice(..)).indices(tokens.slice(..)))?;
    let add_up = sorter
        .plan_operation(Scan::rows(Key::F32, BATCH, K).inclusive().outputs())?
        .bind(Buffers::new().values(weights.slice(..)).values_out(sums.slice(..)))?;
    let kernel = |wgsl, buffers| {
        let settings =
            format!("const K = {K}; const TEMPERATURE = {TEMPERATURE:?}; const TOP_P = {TOP_P:?};");
        common::Kernel::new(device, &(settings + wgsl), buffers)
    };
    let (weighing, drawing) = ([&best, &weights], [&weights, &sums, &tokens, &luck_buffer, &drawn]);
    let (weigh, draw) =
        (kernel(include_str!("weigh.wgsl"), &weighing), kernel(include_str!("draw.wgsl"), &drawing));

    common::submit(device, queue, |pass| {
        top_k.record_in_pass(pass);
        weigh.set(pass).dispatch_workgroups(BATCH as u32, 1, 1);
        add_up.record_in_pass(pass);
        draw.set(pass).dispatch_workgroups(BATCH as u32, 1, 1);
    });

    let drawn = common::read::<u32>(device, queue, &drawn)?;
    for ((row, &luck), token) in logits.chunks(VOCABULARY).zip(&luck).zip(&drawn) {
        // Where a threshold falls within a rounding error of a sum, either token is right.
        let nudges = [1.0 - 1e-5, 1.0 + 1e-5];
        let right = nudges.map(|p| nudges.map(|draw| cpu_draw(row, TOP_P * p, f64::from(luck) * draw)));
        assert!(right.as_flattened().contains(token), "the GPU drew {token}, and the CPU {right:?}");
    }
    println!("Drew the tokens {drawn:?}");
    Ok(())
}

fn cpu_draw(logits: &[f32], top_p: f64, luck: f64) -> u32 {
    let mut tokens: Vec<usize> = (0..logits.len()).collect();
    tokens.sort_by(|&a, &b| logits[b].total_cmp(&logits[a]));
    let mut sums: Vec<f64> =
        tokens[..K].iter().map(|&token| (f64::from(logits[token]) / TEMPERATURE).exp()).collect();
    (1..K).for_each(|rank| sums[rank] += sums[rank - 1]);
    let first_to_reach = |weight: f64| sums[..K - 1].partition_point(|&sum| sum < weight);
    tokens[first_to_reach(luck * sums[first_to_reach(top_p * sums[K - 1])])] as u32
}
