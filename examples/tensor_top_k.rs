//! An argsort along a tensor's first axis, and the top k along its last.

use wgsort::{Gpu, Key, Slices, Sort};

const BATCH: usize = 8;
const VOCABULARY: usize = 50_257;
const K: usize = 40;

/// The positions of a line's items, greatest first and with ties in order.
fn cpu_argsort(line: &[f32]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..line.len() as u32).collect();
    order.sort_by(|&a, &b| line[b as usize].total_cmp(&line[a as usize]));
    order
}

fn main() -> Result<(), wgsort::Error> {
    let gpu = Gpu::new()?;
    // Coarse, so that there are ties.
    let mut logits: Vec<f32> =
        (0..BATCH * VOCABULARY).map(|_| fastrand::i32(-2000..2000) as f32 / 100.0).collect();
    let greatest_first = Sort::tensor(Key::F32, &[BATCH, VOCABULARY]).descending().indices();

    // torch.argsort(logits, dim=0, descending=True, stable=True)
    let mut order = vec![0; logits.len()];
    let argsort = greatest_first.clone().axis(0).leave_keys();
    gpu.sort_with(argsort, Slices::keys(&mut logits).indices(&mut order))?;

    for token in 0..VOCABULARY {
        let column: Vec<f32> = logits[token..].iter().step_by(VOCABULARY).copied().collect();
        let found = order[token..].iter().step_by(VOCABULARY);
        assert!(found.eq(&cpu_argsort(&column)), "the GPU and the CPU disagree on column {token}");
    }
    println!("Ranked the {BATCH} rows in each of {VOCABULARY} columns");

    // torch.topk(logits, K)
    let (mut best, mut tokens) = (vec![0.0_f32; BATCH * K], vec![0; BATCH * K]);
    gpu.sort_with(greatest_first.top(K), Slices::keys(&mut logits).keys_out(&mut best).indices(&mut tokens))?;

    for ((row, best), tokens) in logits.chunks(VOCABULARY).zip(best.chunks(K)).zip(tokens.chunks(K)) {
        assert_eq!(tokens, &cpu_argsort(row)[..K]);
        assert!(
            tokens.iter().map(|&token| &row[token as usize]).eq(best),
            "the logits are not their tokens'"
        );
    }
    println!("The first row's top {K} start with tokens {:?}, at {:?}", &tokens[..3], &best[..3]);
    Ok(())
}
