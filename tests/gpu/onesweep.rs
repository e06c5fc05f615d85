//! What Onesweep chooses on the GPU. Leaving a step out shows whether it had any work.

use fastrand::Rng;
use wgsort::{Buffers, Key, Sort, Sorter};

use crate::FAST;
use crate::conformance::data::pack;
use crate::conformance::run::{download, upload};

const LEN: usize = 150_000;
const LOCAL_SORT: &str = "counting sort of each chunk";
const LAST_SCATTER: &str = "scatter 6, if chosen";

/// Onesweep, with chunks of 512 items, and two passes before them.
const TUNING: [(&str, u32); 4] = [("shortcuts", 1), ("method", 4), ("local_tile", 512), ("short_sort", 0)];

fn is_sorted_without(step: &str, keys: &[u64]) -> bool {
    let tuned = |sorter: Sorter, (name, value)| sorter.__with_tuning(name, value);
    let sorter = TUNING.into_iter().fold(FAST.sorter().clone(), tuned);
    let buffer = upload(&FAST, &pack(Key::U32, keys.iter().copied()));
    let sort = sorter.plan(Sort::new(Key::U32, LEN)).unwrap().bind(Buffers::keys(buffer.slice(..))).unwrap();
    let (left_out, kept): (Vec<_>, Vec<_>) = sort.__split().partition(|(label, _)| label == step);
    assert_eq!(left_out.len(), 1);
    let mut encoder = FAST.device().create_command_encoder(&Default::default());
    kept.iter().for_each(|(_, step)| step.record(&mut encoder));
    FAST.queue().submit([encoder.finish()]);
    let mut sorted = keys.to_vec();
    sorted.sort_unstable();
    download::<u8>(&FAST, &buffer).unwrap() == pack(Key::U32, sorted)
}

/// Which of the two steps the keys need.
fn needed_steps(draw: impl Fn(&mut Rng) -> u32) -> Vec<&'static str> {
    let rng = &mut Rng::with_seed(1);
    let keys: Vec<_> = (0..LEN).map(|_| draw(rng).into()).collect();
    [LOCAL_SORT, LAST_SCATTER].into_iter().filter(|step| !is_sorted_without(step, &keys)).collect()
}

#[test]
fn keys_whose_buckets_fit_are_sorted_locally() {
    assert_eq!(needed_steps(|rng| rng.u32(..)), [LOCAL_SORT]);
}

#[test]
fn digits_that_only_look_independent_all_get_a_pass() {
    assert_eq!(needed_steps(|rng| rng.u32(..256) * 0x0101_0000 + rng.u32(..1 << 16)), [LAST_SCATTER]);
    // Only one bucket is too long.
    assert_eq!(needed_steps(|rng| rng.u32(..) >> if rng.u32(..40) == 0 { 16 } else { 0 }), [LAST_SCATTER]);
}

#[test]
fn plainly_skewed_keys_take_no_guess() {
    assert!(needed_steps(|rng| rng.u32(..) & 0x0101_ffff).is_empty());
}
