//! What only the GPU can find wrong, as an application reads it. Every conformance case checks its status too.

use wgsort::wgpu::{Buffer, Limits};
use wgsort::{BoundSort, Buffers, Cause, DispatchArgs, ErrorKind, Gpu, Key, Reduce, Scan, Slices, Sort};

use crate::conformance::run::upload;
use crate::misuse::assert_refused;
use crate::{FAST, submit, with_limits};

/// Runs it with bad words in the buffer, and then with good ones.
#[track_caller]
fn assert_noted(
    gpu: &Gpu,
    bound: &BoundSort,
    buffer: &Buffer,
    [bad, good]: [&[u32]; 2],
    cause: Cause,
    words: &str,
) {
    bound.status(gpu.queue()).unwrap();
    let [of_bad, of_good] = [bad, good].map(|contents| {
        gpu.queue().write_buffer(buffer, 0, bytemuck::cast_slice(contents));
        submit(gpu, bound);
        bound.status_async(gpu.queue())
    });
    let error = pollster::block_on(of_bad).unwrap_err();
    assert_eq!(Vec::from_iter(error.faults().iter().map(|fault| fault.cause())), [cause]);
    assert_refused(Err::<(), _>(error), ErrorKind::InvalidData, &[words]);
    std::thread::spawn(|| pollster::block_on(of_good)).join().unwrap().unwrap();
}

#[test]
fn the_status_names_the_fault_of_the_latest_run() {
    use Cause::*;
    let [keys, given, first, second, count] = [(); 5].map(|()| upload(&FAST, &[0_u32; 4]));
    let check = |bound: Result<BoundSort, _>, contents, cause, words| {
        assert_noted(&FAST, &bound.unwrap(), &given, contents, cause, words);
    };
    let sort = |sort, buffers| FAST.sorter().plan(sort).unwrap().bind(buffers);
    let (four, rows) = (|| Sort::new(Key::U32, 4), || Sort::tensor(Key::U32, &[2, 2]));
    let (keyed, words) = (|| Buffers::keys(keys.slice(..)), given.slice(..));

    check(sort(four().gpu_count(), keyed().count(words)), [&[5], &[4]], CountPastCapacity, "count is 5");
    let lines = sort(rows().gpu_line_count(), keyed().line_count(words));
    check(lines, [&[3], &[2]], LineCountPastCapacity, "count is 3");
    check(sort(rows().lengths(), keyed().lengths(words)), [&[3, 1], &[2, 1]], EndPastCapacity, "capacity, 2");
    let segments = || sort(four().segments(2), keyed().offsets(words));
    check(segments(), [&[0, 3, 2], &[0, 2, 4]], OffsetsFall, "falls");
    check(segments(), [&[0, 3, 5], &[0, 2, 4]], EndPastCapacity, "capacity, 4");
    let ranges = || sort(four().ranges(2), keyed().ranges(given.slice(..8), given.slice(8..)));
    check(ranges(), [&[1, 0, 4, 2], &[2, 0, 4, 2]], RangesOverlap, "share an item");
    check(ranges(), [&[2, 0, 9, 2], &[2, 0, 4, 2]], EndPastCapacity, "capacity, 4");

    let listing = || Buffers::keys(words).run_keys(first.slice(..)).count_out(count.slice(..));
    let groups: [&[u32]; 2] = [&[1, 2, 3, 4], &[1, 1, 2, 2]];
    check(sort(four().runs(2), listing().run_offsets(second.slice(..))), groups, TooManyRuns, "4 runs");
    let by_key = FAST.sorter().plan_operation(Reduce::new(Key::U32, 4).by_key(Key::U32, 2)).unwrap();
    check(
        by_key.bind(listing().values(keys.slice(..)).values_out(second.slice(..))),
        groups,
        TooManyRuns,
        "4 runs",
    );
    let args = FAST.sorter().plan_operation(DispatchArgs::new(4, 64)).unwrap();
    let args = args.bind(Buffers::new().count(words).dispatch_args(first.slice(..)));
    check(args, [&[9], &[0]], CountPastCapacity, "count is 9");
}

#[test]
fn a_scan_of_segments_has_a_status_with_four_storage_buffers() {
    let gpu = with_limits(Limits::downlevel_defaults());
    let [numbers, offsets, sums] = [(); 3].map(|()| upload(&gpu, &[0_u32; 4]));
    let plan = gpu.sorter().plan_operation(Scan::new(Key::U32, 4).segments(2).outputs()).unwrap();
    let buffers = Buffers::new().values(numbers.slice(..)).offsets(offsets.slice(..));
    let scan = plan.bind(buffers.values_out(sums.slice(..))).unwrap();
    assert_noted(&gpu, &scan, &offsets, [&[0, 3, 2], &[0, 2, 4]], Cause::OffsetsFall, "falls");
}

#[test]
fn slices_with_too_little_room_for_the_runs_are_refused_and_stay() {
    let (mut keys, mut distinct, mut sums, mut offsets, mut runs) =
        ([4, 3, 2, 1_u32], [9_u32; 2], [9_u32; 2], [9; 3], 9);
    let slices = Slices::read_keys(&keys).read_values(&keys).run_keys(&mut distinct).values_out(&mut sums);
    let by_key = FAST.run(Reduce::new(Key::U32, 4).by_key(Key::U32, 2), slices.count_out(&mut runs));
    let slices = Slices::keys(&mut keys).run_keys(&mut distinct).run_offsets(&mut offsets);
    for outcome in [by_key, FAST.run(Sort::new(Key::U32, 4).runs(2), slices.count_out(&mut runs))] {
        assert_refused(outcome.clone(), ErrorKind::InvalidData, &["4 runs", "room for 2"]);
        assert_eq!(outcome.unwrap_err().faults()[0].needed(), Some(4));
    }
    assert_eq!((keys, distinct, sums, offsets, runs), ([4, 3, 2, 1], [9; 2], [9; 2], [9; 3], 9));
}
