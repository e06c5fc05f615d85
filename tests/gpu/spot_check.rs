//! What Onesweep chooses on the GPU. Leaving a step out shows whether it had any work.

use fastrand::Rng;
use wgsort::{Buffers, Key, Sort, Sorter};

use crate::FAST;
use crate::conformance::data::pack;
use crate::conformance::run::{download, upload};

const LEN: usize = 150_000;
const LOCAL_SORT: &str = "counting sort of each chunk";
const OVERSIZED_SORT: &str = "radix sort of oversized buckets";

/// Onesweep, with chunks of 512 items, and two passes or more before them.
const TUNING: [(&str, u32); 5] =
    [("shortcuts", 1), ("method", 4), ("local_tile", 512), ("short_sort", 0), ("sample_seed", 1)];

fn is_sorted_without(step: &str, keys: &[u64], further: (&str, u32)) -> bool {
    let tuned = |sorter: Sorter, (name, value)| sorter.__with_tuning(name, value);
    let sorter = TUNING.into_iter().chain([further]).fold(FAST.sorter().clone(), tuned);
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

/// For each of two seeds, whether the local sort is chosen. No bucket may be left to one workgroup.
fn sorts_locally(draw: impl Fn(&mut Rng) -> u64) -> [bool; 2] {
    [1, 2].map(|seed: u32| {
        let rng = &mut Rng::with_seed(seed.into());
        let keys: Vec<_> = (0..LEN).map(|_| draw(rng) >> 32).collect();
        assert!(is_sorted_without(OVERSIZED_SORT, &keys, ("sample_seed", seed)), "seed {seed}");
        !is_sorted_without(LOCAL_SORT, &keys, ("sample_seed", seed))
    })
}

#[test]
fn keys_whose_buckets_fit_are_sorted_locally() {
    assert_eq!(sorts_locally(|rng| rng.u64(..)), [true; 2]);
}

/// As in the longest sorts, where the guess is close to a chunk and the sample has few keys from each bucket.
#[test]
fn buckets_of_four_times_the_guess_are_found_among_very_many() {
    let tied_bits = |rng: &mut Rng| (rng.u64(..) & !(0x0303 << 48)) | (rng.u64(..4) * (0x0101 << 48));
    let is_trusted = |draw: &dyn Fn(&mut Rng) -> u64| {
        let rng = &mut Rng::with_seed(1);
        let keys: Vec<_> = (0..LEN).map(|_| draw(rng) >> 32).collect();
        !is_sorted_without(LOCAL_SORT, &keys, ("longest_bucket", 4))
    };
    assert!(is_trusted(&|rng| rng.u64(..)) && !is_trusted(&tied_bits));
}

#[test]
fn digits_that_only_look_independent_all_get_a_pass() {
    let twin_bytes = |rng: &mut Rng| rng.u64(..256) * (0x0101 << 48) + rng.u64(..1 << 48);
    assert_eq!(sorts_locally(twin_bytes), [false; 2]);
    // Each is just longer than a chunk, so no one of them stands out.
    let clusters = |rng: &mut Rng| (Rng::with_seed(rng.u64(..280)).u64(..) << 48) + rng.u64(..1 << 48);
    assert_eq!(sorts_locally(clusters), [false; 2]);
    let some_tiny = |rng: &mut Rng| rng.u64(..) >> if rng.u32(..40) == 0 { 16 } else { 0 };
    assert_eq!(sorts_locally(some_tiny), [false; 2]);
}
