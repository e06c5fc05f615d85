//! The one-line API.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};

use bytemuck::{cast_slice, cast_slice_mut};
use wgsort::{ErrorKind, Key, KeyType, Scan, Slices, Sort};

use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE};

#[test]
fn each_key_type_sorts_in_one_line() {
    fn check<K: KeyType>(compare: fn(&K, &K) -> Ordering) {
        for len in [0, 1, 9999] {
            let mut keys = vec![K::zeroed(); len];
            fastrand::Rng::with_seed(3).fill(cast_slice_mut(&mut keys));
            let mut expected = keys.clone();
            expected.sort_by(compare);
            FAST.sort(&mut keys).unwrap();
            assert!(cast_slice::<K, u8>(&keys) == cast_slice::<K, u8>(&expected), "{len} of {}", K::KEY);
        }
    }
    check(u8::cmp);
    check(i8::cmp);
    check(u16::cmp);
    check(i16::cmp);
    check(u32::cmp);
    check(i32::cmp);
    check(u64::cmp);
    check(i64::cmp);
    check(f32::total_cmp);
    check(f64::total_cmp);
}

#[test]
fn outputs_leave_the_inputs_alone() {
    let (mut keys, mut values) = ([3, -1, 3, 0], [0.5_f32, 1.5, 2.5, 3.5]);
    let (mut keys_out, mut values_out, mut indices) = ([0; 4], [0.0_f32; 4], [0; 4]);
    let sort = Sort::of(&keys).descending().values::<f32>().indices().outputs();
    let slices = Slices::keys(&mut keys).values(&mut values).indices(&mut indices);
    PORTABLE.sort_with(sort, slices.keys_out(&mut keys_out).values_out(&mut values_out)).unwrap();
    assert_eq!((keys, values), ([3, -1, 3, 0], [0.5, 1.5, 2.5, 3.5]));
    assert_eq!((keys_out, values_out, indices), ([3, 3, 0, -1], [0.5, 2.5, 3.5, 1.5], [0, 2, 3, 1]));
}

#[test]
fn a_future_can_move_to_another_thread() {
    let mut keys = [2_u32, 9, 4];
    let future = FAST.sort_async(&mut keys);
    std::thread::scope(|scope| scope.spawn(|| pollster::block_on(future)).join()).unwrap().unwrap();
    assert_eq!(keys, [2, 4, 9]);
}

#[test]
fn a_plan_keeps_the_traits_that_it_was_released_with() {
    fn printed<T: Clone + Debug + Display + Send + Sync + Unpin>(plan: T) -> String {
        plan.to_string()
    }
    assert!(
        printed::<wgsort::Plan>(FAST.sorter().plan(Sort::new(Key::U32, 9)).unwrap())
            .starts_with("9 u32 keys")
    );
}

#[test]
fn slices_must_match_the_sort() {
    let (mut keys, mut values) = ([2_u32, 1], [7_u32; 3]);
    let outcome =
        FAST.sort_with(Sort::of(&keys).values::<u32>(), Slices::keys(&mut keys).values(&mut values));
    assert_refused(outcome, ErrorKind::InvalidBuffer, &["`values`", "12 bytes", "8"]);
    let outcome = FAST.sort_with(Sort::of(&keys).indices(), Slices::keys(&mut keys));
    assert_refused(outcome, ErrorKind::InvalidBuffer, &["`indices`", "missing"]);
    let outcome = FAST.sort_with(Sort::new(Key::F32, 2), Slices::keys(&mut keys));
    assert_refused(outcome, ErrorKind::InvalidBuffer, &["holds u32", "as f32"]);
    let outcome = FAST.sort_with(Sort::tensor(Key::F32, &[1, 2]), Slices::keys(&mut [[-1, -2]]));
    assert_refused(outcome, ErrorKind::InvalidBuffer, &["holds i32", "as f32"]);
    let outcome = FAST.sort_with(Sort::of(&keys).cpu_count(), Slices::keys(&mut keys));
    assert_refused(outcome, ErrorKind::InvalidSort, &["count"]);
    assert_eq!((keys, values), ([2, 1], [7; 3]));
}

#[test]
fn no_number_passes_for_another_type() {
    fn sort_as<T: bytemuck::Pod>(key: Key) -> Result<(), wgsort::Error> {
        FAST.sort_with(Sort::new(key, 4 * size_of::<T>() / key.size()), Slices::keys(&mut [T::zeroed(); 4]))
    }
    let refused = |outcome, words| assert_refused(outcome, ErrorKind::InvalidBuffer, &[words]);
    for key in [Key::Bf16, Key::I16, Key::F32] {
        refused(sort_as::<half::f16>(key), "holds f16");
    }
    refused(sort_as::<[half::bf16; 2]>(Key::F16), "holds bf16");
    refused(sort_as::<isize>(Key::U64), "holds isize");
    refused(sort_as::<usize>(Key::U32), "holds usize");
    refused(sort_as::<u128>(Key::U64), "holds u128");
    refused(FAST.run(Scan::new(Key::U64, 2), Slices::new().values(&mut [-1_isize, 2])), "holds isize");
    for outcome in [sort_as::<half::f16>(Key::F16), sort_as::<usize>(Key::U64), sort_as::<isize>(Key::I64)] {
        outcome.unwrap();
    }
}

#[test]
fn another_devices_queue_loses_no_keys() {
    let other = wgsort::Gpu::new().unwrap();
    other.device().on_uncaptured_error(std::sync::Arc::new(|_| {}));
    let mut keys = [2_u32, 1];
    let outcome = wgsort::Gpu::from_device(FAST.device(), other.queue()).sort(&mut keys);
    assert_refused(outcome, ErrorKind::Device, &["queue"]);
    assert_eq!(keys, [2, 1]);
}

#[test]
fn bad_offsets_are_refused() {
    let mut keys = [4_u32, 3, 2, 1];
    for (offsets, words) in [([0, 3, 2], ["offset 2", "falls"]), ([0, 2, 5], ["offset 2", "past the end"])] {
        let outcome = FAST.sort_with(Sort::of(&keys).segments(2), Slices::keys(&mut keys).offsets(&offsets));
        assert_refused(outcome, ErrorKind::InvalidBuffer, &words);
    }
    assert_eq!(keys, [4, 3, 2, 1]);
}

#[test]
fn the_last_row_may_have_its_gap_or_not() {
    let sort = || Sort::tensor(Key::U32, &[2, 2]).row_pitch(3);
    let (mut with, mut without) = ([2_u32, 1, 0, 4, 3, 0], [2_u32, 1, 0, 4, 3]);
    FAST.sort_with(sort(), Slices::keys(&mut with)).unwrap();
    FAST.sort_with(sort(), Slices::keys(&mut without)).unwrap();
    assert_eq!((with, without), ([1, 2, 0, 3, 4, 0], [1, 2, 0, 3, 4]));
}

#[test]
fn threads_share_one_gpu() {
    std::thread::scope(|scope| {
        for thread in 1..=4 {
            scope.spawn(move || {
                for round in 1..=5 {
                    let mut keys: Vec<u32> = (0..thread * round * 700).rev().collect();
                    FAST.sort(&mut keys).unwrap();
                    assert!(keys.into_iter().eq(0..thread * round * 700));
                }
            });
        }
    });
}
