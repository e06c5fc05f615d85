//! Searches and merges that are misused, or given keys that are not sorted.

use wgsort::wgpu::Limits;
use wgsort::{Buffers, Cause, ErrorKind, Key, Merge, Place, Search, Slices, Sort};

use crate::conformance::suite;
use crate::run::{check, download, upload};
use crate::{FAST, with_limits};

#[test]
fn misuse_is_refused_with_a_remedy() {
    let (sorter, sort) = (FAST.sorter(), Sort::new(Key::U32, 4));
    let (keys, mut out) = ([1, 2, 3, 4_u32], [0; 2]);
    let search = Search::new(sort.clone(), 2);
    let in_segments = Search::new(sort.clone().segments(1), 2);
    let slices = || Slices::read_keys(&keys);
    for (error, words) in [
        (sorter.plan_operation(Search::new(sort.clone().top(2), 1)).err(), "describe the keys that came out"),
        (sorter.plan_operation(Search::new(sort.clone().axis(3), 1)).err(), "there is no axis 3"),
        (sorter.plan_operation(Search::new(sort.clone(), usize::MAX)).err(), "`queries` needs"),
        (sorter.plan_operation(Merge::new(sort.clone(), usize::MAX)).err(), "`other_keys` needs"),
        (sorter.plan_operation(Merge::new(sort.clone().segments(2), 1)).err(), "two whole arrays"),
        (sorter.plan_operation(Merge::new(sort.clone().leave_keys(), 1)).err(), "writes nothing"),
        (FAST.run(search.clone(), slices().indices(&mut out)).err(), "`queries` is missing"),
        (FAST.run(search.clone(), slices().queries(&[1.0_f32; 2]).indices(&mut out)).err(), "holds f32"),
        (FAST.run(search.gpu_other_count(), slices()).err(), "no changing count"),
        (
            FAST.run(
                in_segments,
                slices().offsets(&[0, 4]).queries(&keys[..2]).query_offsets(&[0, 3]).indices(&mut out),
            )
            .err(),
            "past the end",
        ),
    ] {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn slices_that_are_not_sorted_are_refused_and_stay_as_they_were() {
    let error = FAST.lower_bounds(&[1, 3, 2, 4], &[]).unwrap_err();
    assert_eq!((error.kind(), error.faults()[0].cause()), (ErrorKind::InvalidData, Cause::NotSorted));
    assert!(error.to_string().contains("item 2 "), "{error}");

    // Only its null puts the second array out of order.
    let (merge, mut order) =
        (Merge::new(Sort::new(Key::I32, 1).nulls(Place::Last).leave_keys().indices(), 2), [9; 3]);
    let slices = Slices::read_keys(&[5]).read_validity(&[1]).other_keys(&[1, 2]).other_validity(&[0b10]);
    let error = FAST.run(merge, slices.indices(&mut order)).unwrap_err();
    assert_eq!((error.faults()[0].cause(), order), (Cause::OtherNotSorted, [9; 3]));
}

#[test]
fn buffers_that_are_not_sorted_give_positions_in_range() {
    const LEN: usize = 50_000;
    let keys = Vec::from_iter((0..2 * LEN).map(|_| fastrand::u32(..)));
    let [first, second] = [&keys[..LEN], &keys[LEN..]].map(|side| upload(&FAST, side));
    let [bounds, merged, order] = [LEN, 2 * LEN, 2 * LEN].map(|len| upload(&FAST, &vec![u32::MAX; len]));
    let (sort, buffers) = (Sort::new(Key::U32, LEN).indices(), Buffers::keys(first.slice(..)));
    let search = FAST.sorter().plan_operation(Search::new(sort.clone(), LEN)).unwrap();
    let merge = FAST.sorter().plan_operation(Merge::new(sort, LEN)).unwrap();
    let mut encoder = FAST.device().create_command_encoder(&Default::default());
    search
        .bind(buffers.clone().queries(second.slice(..)).indices(bounds.slice(..)))
        .unwrap()
        .record(&mut encoder);
    let buffers = buffers.other_keys(second.slice(..)).keys_out(merged.slice(..)).indices(order.slice(..));
    merge.bind(buffers).unwrap().record(&mut encoder);
    FAST.queue().submit([encoder.finish()]);

    let [bounds, merged, order] =
        [bounds, merged, order].map(|buffer| download::<u32>(&FAST, &buffer).unwrap());
    assert!(bounds.iter().all(|&bound| bound as usize <= LEN));
    assert!(order.iter().map(|&index| keys[index as usize]).eq(merged));
}

#[test]
fn four_storage_buffers_are_enough() {
    let gpu = with_limits(Limits::downlevel_defaults());
    let mut cases = [suite::searches(gpu.sorter()), suite::merged_arrays(gpu.sorter())].concat();
    cases.retain(|case| case.data != crate::conformance::data::Data::Uniform && case.seed % 2 == 1);
    for (case, outcome) in cases.iter().zip(pollster::block_on(check(&gpu, &cases))) {
        outcome.unwrap_or_else(|error| panic!("{error}: {case:?}"));
    }
}
