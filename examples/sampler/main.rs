//! A language model's top-p sampler, over the whole vocabulary: a sort of each row, its running weights, and a draw.

#[path = "../common/mod.rs"]
mod common;
mod draw;
#[cfg(test)]
mod tests;

use wgsort::wgpu::BufferUsages;
use wgsort::{Buffers, Key, Scan, Sort, Sorter};

const BATCH: usize = 16;
const VOCABULARY: usize = 50_257;
const TEMPERATURE: f64 = 0.8;
/// The logit of a token that must not be drawn. Its weight is zero.
const MASKED: f32 = -1e30;

fn main() -> common::Result {
    // A long tail, as a model's logits have.
    let mut logits: Vec<f32> = (0..BATCH * VOCABULARY).map(|_| -(1.0 - fastrand::f32()).ln()).collect();
    // As a grammar might, the first row allows only a few tokens.
    logits[25..VOCABULARY].fill(MASKED);
    let top_p: Vec<f32> = [1.0, 0.95, 0.9, 0.5].repeat(BATCH / 4);
    let luck: Vec<f32> = (0..BATCH).map(|_| fastrand::f32()).collect();

    let (device, queue) = &pollster::block_on(common::open_device())?;
    let [sorted, top_p_buffer, luck_buffer] = [("logits", &logits), ("top p", &top_p), ("luck", &luck)]
        .map(|(label, numbers)| common::buffer(device, label, BufferUsages::STORAGE, numbers));
    let [tokens, weights, sums] = ["tokens", "their weights", "running weights"]
        .map(|label| common::zeros::<u32>(device, label, BATCH * VOCABULARY));

    let sorter = Sorter::new(device);
    let sort = sorter
        .plan(Sort::tensor(Key::F32, &[BATCH, VOCABULARY]).descending().indices())?
        .bind(Buffers::keys(sorted.slice(..)).indices(tokens.slice(..)))?;
    let settings = format!("const VOCABULARY = {VOCABULARY}; const TEMPERATURE = {TEMPERATURE:?};");
    let weigh = common::Kernel::new(device, &(settings + include_str!("weigh.wgsl")), &[&sorted, &weights]);
    let add_up = sorter
        .plan_operation(Scan::rows(Key::F32, BATCH, VOCABULARY).inclusive().outputs())?
        .bind(Buffers::new().values(weights.slice(..)).values_out(sums.slice(..)))?;
    let inputs = [&weights, &sums, &tokens, &top_p_buffer, &luck_buffer];
    let draw = draw::Draw::new(device, &sorter, [BATCH, VOCABULARY], inputs)?;

    common::submit(device, queue, |pass| {
        sort.record_in_pass(pass);
        weigh.set(pass).dispatch_workgroups(VOCABULARY.div_ceil(256) as u32, BATCH as u32, 1);
        add_up.record_in_pass(pass);
        draw.record_in_pass(pass);
    });

    let drawn = common::read::<u32>(device, queue, &draw.drawn)?;
    for (row, logits) in logits.chunks(VOCABULARY).enumerate() {
        let (token, right) = (drawn[row], cpu_draws(logits, top_p[row].into(), luck[row].into()));
        assert!(right.contains(&token), "the GPU drew {token}, and the CPU one of {right:?}");
        assert_ne!(logits[token as usize], MASKED);
    }
    println!("Drew the tokens {drawn:?}");
    Ok(())
}

/// Where a goal falls within a rounding error of some sums, each of their tokens is right.
fn cpu_draws(logits: &[f32], top_p: f64, luck: f64) -> Vec<u32> {
    let mut tokens: Vec<u32> = (0..logits.len() as u32).collect();
    tokens.sort_by(|&a, &b| logits[b as usize].total_cmp(&logits[a as usize]));
    let mut sums: Vec<f64> =
        tokens.iter().map(|&token| (f64::from(logits[token as usize]) / TEMPERATURE).exp()).collect();
    let last = sums.len() - 1;
    (1..=last).for_each(|rank| sums[rank] += sums[rank - 1]);
    let [least, most] = [1.0 - 1e-5, 1.0 + 1e-5].map(|nudge| {
        let first_to_reach = |weight: f64| sums[..last].partition_point(|&sum| sum < weight * nudge);
        first_to_reach(luck * sums[first_to_reach(top_p * sums[last])])
    });
    tokens[least..=most].into()
}
