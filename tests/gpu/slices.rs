//! The one-line API.

use wgsort::{ErrorKind, Key, Slices, Sort};

use crate::conformance::data::Data;
use crate::conformance::layout::Layout;
use crate::conformance::reference::Order;
use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE};

#[test]
fn each_key_type_sorts_in_one_line() {
    for len in [0, 1, 9999] {
        let unsorted = Data::Uniform.keys(Key::U32, len, 3);
        let sorted = |key| {
            Order::of(key)
                .arrange(&unsorted, Layout::tensor(&[len], 0).lines(len))
                .items(&unsorted, &unsorted)
        };
        let [mut unsigned, mut signed, mut floats] = [(); 3].map(|()| unsorted.clone());
        FAST.sort(&mut unsigned).unwrap();
        FAST.sort::<i32>(bytemuck::cast_slice_mut(&mut signed)).unwrap();
        FAST.sort::<f32>(bytemuck::cast_slice_mut(&mut floats)).unwrap();
        assert!([unsigned, signed, floats] == [Key::U32, Key::I32, Key::F32].map(sorted));
    }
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
fn slices_must_match_the_sort() {
    let (mut keys, mut values) = ([2_u32, 1], [7_u32; 3]);
    let outcome =
        FAST.sort_with(Sort::of(&keys).values::<u32>(), Slices::keys(&mut keys).values(&mut values));
    assert_refused(outcome, ErrorKind::InvalidBuffer, &["`values`", "12 bytes", "8"]);
    let outcome = FAST.sort_with(Sort::of(&keys).indices(), Slices::keys(&mut keys));
    assert_refused(outcome, ErrorKind::InvalidBuffer, &["`indices`", "missing"]);
    assert_eq!((keys, values), ([2, 1], [7; 3]));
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
    let (mut with, mut without) = ([2, 1, 0, 4, 3, 0], [2, 1, 0, 4, 3]);
    FAST.sort_with(sort(), Slices::keys(&mut with)).unwrap();
    FAST.sort_with(sort(), Slices::keys(&mut without)).unwrap();
    assert_eq!((with, without), ([1, 2, 0, 3, 4, 0], [1, 2, 0, 3, 4]));
}
