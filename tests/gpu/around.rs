//! The steps around a sort: their one-liners, their floats and their misuse.

use bytemuck::cast_slice;
use wgsort::{
    Buffers, By, Compact, DispatchArgs, ErrorKind, FloatOrder, Key, Operation, Place, Reduce, Scan, Slices,
    Sort,
};

use crate::conformance::run::{download, upload};
use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE};

#[test]
fn each_step_runs_in_one_line() {
    let mut numbers = [u32::MAX, 2, 5];
    assert_eq!((FAST.exclusive_sum(&mut numbers).unwrap(), numbers), (6, [0, u32::MAX, 1]));
    let mut numbers = [u64::from(u32::MAX), 1, 5];
    assert_eq!(FAST.inclusive_sum(&mut numbers).unwrap(), (1 << 32) + 5);
    assert_eq!(numbers, [(1 << 32) - 1, 1 << 32, (1 << 32) + 5]);
    assert_eq!(FAST.compact(&[[1_u8; 3], [2; 3], [3; 3]], &[false, true, true]).unwrap(), [[2; 3], [3; 3]]);
    assert_eq!(FAST.runs(&[7_u8, 7, 1, 7]).unwrap(), (vec![7, 1, 7], vec![0, 2, 3, 4]));
    assert_eq!(FAST.key_table(&[1_u16, 1, 3, 9], 4).unwrap(), [0, 0, 2, 2, 3]);
    let (numbers, offsets) = ([9.0, -1.5, 4.0, 0.25_f32], [1, 3, 3, 4]);
    assert_eq!(FAST.segment_sums(&numbers, &offsets).unwrap(), [2.5, 0.0, 0.25]);
    assert_eq!(FAST.segment_minima(&numbers, &offsets).unwrap(), [-1.5, f32::INFINITY, 0.25]);
    assert_eq!(FAST.segment_maxima(&numbers, &offsets).unwrap(), [4.0, f32::NEG_INFINITY, 0.25]);
}

#[test]
fn empty_slices_have_their_results_too() {
    let nothing: &mut [u32] = &mut [];
    assert_eq!(FAST.exclusive_sum(nothing).unwrap(), 0);
    assert_eq!(FAST.compact(nothing, &[]).unwrap(), [0; 0]);
    assert_eq!(FAST.runs(nothing).unwrap(), (vec![], vec![0]));
    assert_eq!(FAST.key_table(nothing, 2).unwrap(), [0; 3]);
    assert_eq!(FAST.segment_minima(nothing, &[0, 0]).unwrap(), [u32::MAX]);
    assert_eq!(FAST.segment_sums(nothing, &[0]).unwrap(), [0; 0]);
}

#[test]
fn the_table_of_unsorted_keys_still_rises_within_the_count() {
    let mut rng = fastrand::Rng::with_seed(1);
    let keys: Vec<u32> = (0..5000).map(|_| rng.u32(..300)).collect();
    let table = FAST.key_table(&keys, 400).unwrap();
    assert!(table.is_sorted() && table[0] == 0 && table[400] == 5000, "{table:?}");
}

/// Its statuses outlive a run, and none may pass for a later run's.
#[test]
fn a_scan_in_one_pass_runs_again_on_other_numbers() {
    const LEN: usize = 20_000;
    for stalled in [0, 0x8421_00f3] {
        let tuning = [("shortcuts", 1), ("one_pass_above", 0), ("sum_threads", 32), ("sum_items", 3)];
        let tuning = tuning.into_iter().chain([("patience", 2), ("stalled_tiles", stalled)]);
        let sorter =
            tuning.fold(FAST.sorter().clone(), |sorter, (name, value)| sorter.__with_tuning(name, value));
        let [numbers, sums] = [(); 2].map(|()| upload(&FAST, &[0_u32; LEN]));
        let plan = sorter.plan_operation(Scan::new(Key::U32, LEN).inclusive().outputs().cpu_count()).unwrap();
        let mut scan =
            plan.bind(Buffers::new().values(numbers.slice(..)).values_out(sums.slice(..))).unwrap();
        for (count, number) in [LEN, LEN, 500, LEN, 0, 9000, LEN].into_iter().zip(1_u32..) {
            FAST.queue().write_buffer(&numbers, 0, cast_slice(&[number; LEN]));
            scan.set_count(count).unwrap();
            let mut encoder = FAST.device().create_command_encoder(&Default::default());
            scan.record(&mut encoder);
            FAST.queue().submit([encoder.finish()]);
            let expected: Vec<_> = (1..=count as u32).map(|items| items * number).collect();
            assert!(download::<u32>(&FAST, &sums).unwrap()[..count] == expected, "run {number}");
        }
    }
}

#[test]
fn float_sums_are_close_and_the_same_in_every_run() {
    let mut rng = fastrand::Rng::with_seed(2);
    let numbers: Vec<f32> = (0..300_000).map(|_| rng.f32().powi(9) * 1e3).collect();
    for gpu in [&FAST, &PORTABLE] {
        let run = || {
            let mut sums = numbers.clone();
            (gpu.inclusive_sum(&mut sums).unwrap(), sums)
        };
        let ((total, sums), mut exact) = (run(), 0.0);
        for (&number, &sum) in numbers.iter().zip(&sums) {
            exact += f64::from(number);
            assert!((f64::from(sum) - exact).abs() <= 1e-5 * exact, "{sum} for {exact}");
        }
        assert_eq!(total.to_bits(), sums[sums.len() - 1].to_bits());
        assert!((0..4).all(|_| cast_slice::<f32, u32>(&run().1) == cast_slice::<f32, u32>(&sums)));
    }
}

#[test]
fn a_nan_or_an_infinity_stays_in_its_own_segment() {
    let mut numbers = vec![1.0_f32; 9000];
    (numbers[0], numbers[4999], numbers[5001]) = (f32::NAN, f32::INFINITY, f32::NAN);
    let sums = FAST.segment_sums(&numbers, &[0, 1, 4000, 5000, 5001, 5002, 9000]).unwrap();
    assert_eq!([sums[1], sums[3], sums[5]], [3999.0, 1.0, 3998.0]);
}

#[test]
fn the_offsets_of_runs_are_segments_with_no_line_count() {
    let (mut keys, mut values, mut distinct, mut offsets) = ([7, 7, 3, 3], [1, 2, 3, 4], [0; 4], [0; 5]);
    let slices =
        Slices::keys(&mut keys).values(&mut values).run_keys(&mut distinct).run_offsets(&mut offsets);
    FAST.run(Sort::new(Key::I32, 4).values::<i32>().runs(4), slices.count_out(&mut 0)).unwrap();
    assert_eq!(offsets, [0, 2, 4, 4, 4]);
    assert_eq!(FAST.segment_sums(&values, &offsets).unwrap(), [7, 3, 0, 0]);
}

#[test]
fn a_nan_of_either_sign_is_the_minimum_and_the_maximum() {
    let (numbers, offsets) = ([1.0, f32::NAN, 3.0, 1.0, -f32::NAN, 3.0], [0, 3, 6]);
    let extremes = [FAST.segment_minima(&numbers, &offsets), FAST.segment_maxima(&numbers, &offsets)];
    assert!(
        extremes.iter().flatten().flatten().filter(|extreme| extreme.is_nan()).count() == 4,
        "{extremes:?}"
    );
}

#[test]
fn nans_can_be_skipped() {
    let numbers = [1.0, f32::NAN, 3.0, -f32::NAN, f32::NAN];
    let reduce = || Reduce::of(&numbers).segments(2).skip_nans();
    let results = [reduce(), reduce().minimum(), reduce().maximum()].map(|reduce| {
        let mut results = [0.0_f32; 2];
        let slices = Slices::new().read_values(&numbers).offsets(&[0, 4, 5]);
        FAST.run(reduce, slices.values_out(&mut results)).unwrap();
        results
    });
    assert_eq!(format!("{results:?}"), "[[4.0, 0.0], [1.0, NaN], [3.0, NaN]]");
}

#[test]
fn by_key_groups_in_the_order_of_the_sort() {
    let (keys, mut distinct, mut sums, mut runs) = ([0.0, -0.0, 0.0, -0.0_f32], [9.0_f32; 4], [0; 4], 0);
    let reduce = Reduce::new(Key::I32, 4).by_key(By::new(Key::F32).float_order(FloatOrder::Numpy), 4);
    let slices = Slices::read_keys(&keys).read_values(&[1, 2, 3, 4]).run_keys(&mut distinct);
    FAST.run(reduce, slices.values_out(&mut sums).count_out(&mut runs)).unwrap();
    assert_eq!((runs, distinct[0].to_bits(), sums), (1, 0, [10, 0, 0, 0]));
}

#[test]
fn a_compaction_can_replace_its_own_count() {
    let [flags, values, count] =
        [&[1, 0, 1, 1, 1][..], &[5, 6, 7, 8, 9], &[4_u32]].map(|words| upload(&FAST, words));
    let buffers = Buffers::new().flags(flags.slice(..)).values(values.slice(..));
    let plan = FAST.sorter().plan_operation(Compact::new(Key::U32, 5).values::<u32>().gpu_count()).unwrap();
    let mut encoder = FAST.device().create_command_encoder(&Default::default());
    plan.bind(buffers.count(count.slice(..)).count_out(count.slice(..))).unwrap().record(&mut encoder);
    FAST.queue().submit([encoder.finish()]);
    assert_eq!(
        [values, count].map(|buffer| download::<u32>(&FAST, &buffer).unwrap()),
        [&[5, 7, 8, 8, 9][..], &[3]]
    );
}

#[track_caller]
fn assert_unplannable(operation: impl Operation, kind: ErrorKind, words: &[&str]) {
    assert_refused(PORTABLE.sorter().plan_operation(operation), kind, words);
}

#[test]
fn bad_descriptions() {
    use ErrorKind::InvalidSort;
    assert_unplannable(Scan::new(Key::U8, 9), InvalidSort, &["u8", "32 bits"]);
    assert_unplannable(Reduce::new(Key::F64, 9), InvalidSort, &["f64", "fixed point"]);
    assert_unplannable(
        Scan::rows(Key::U32, 2, 3).segments(1),
        InvalidSort,
        &["one array", "not rows", "a length alone"],
    );
    assert_unplannable(Scan::rows(Key::U32, 2, 3).row_pitch(2), InvalidSort, &["at least 3"]);
    assert_unplannable(Reduce::new(Key::U32, 9).by_key(Key::U16, 4), InvalidSort, &["u16", "Sort::runs"]);
    assert_unplannable(Reduce::rows(Key::U32, 2, 3).by_key(Key::U32, 4), InvalidSort, &["one array"]);
    let by = |by: By| Reduce::new(Key::U32, 9).by_key(by, 4);
    assert_unplannable(by(By::new(Key::U32).nulls(Place::Last)), InvalidSort, &["nulls", "Sort::runs"]);
    assert_unplannable(by(By::new(Key::U32).bits(0..33)), InvalidSort, &["0..33"]);
    assert_unplannable(Compact::new(Key::F32, 9), InvalidSort, &["flag", "f32"]);
    assert_unplannable(Compact::new(Key::U64, 9), InvalidSort, &["flag", "u64"]);
    assert_unplannable(Compact::new(Key::U8, 9).values::<()>(), InvalidSort, &["0 bytes"]);
    assert_unplannable(DispatchArgs::new(9, 0), InvalidSort, &["0 items"]);

    let nine = || Sort::new(Key::U32, 9);
    assert_unplannable(Sort::new(Key::I32, 9).key_table(4), InvalidSort, &["i32", "unsigned"]);
    assert_unplannable(nine().descending().key_table(4), InvalidSort, &["descending", "ascending"]);
    for sort in [nine().segments(2), nine().top(2), Sort::tensor(Key::U32, &[3, 3])] {
        assert_unplannable(sort.runs(4), InvalidSort, &["one array"]);
    }
    let less = "fn less(a: u32, b: u32) -> bool { return a < b; }";
    assert_unplannable(nine().comparison(less).runs(4), InvalidSort, &["Sort::key_function"]);
    assert_unplannable(nine().already_sorted(), InvalidSort, &["writes nothing", "Sort::runs"]);
    assert_unplannable(nine().already_sorted().runs(4).indices(), InvalidSort, &["nothing moves"]);
}

#[test]
fn sizes_past_the_limit() {
    use ErrorKind::Limit;
    const HUGE: usize = usize::MAX;
    assert_unplannable(
        Scan::new(Key::U64, (1 << 24) + 1),
        Limit,
        &["`values`", "max_storage_buffer_binding_size"],
    );
    assert_unplannable(Scan::rows(Key::U32, HUGE, HUGE), Limit, &["`values`"]);
    assert_unplannable(Reduce::rows(Key::U32, HUGE, 0), Limit, &["`values_out`"]);
    assert_unplannable(Reduce::new(Key::U32, 9).segments(HUGE), Limit, &["`offsets`"]);
    assert_unplannable(Reduce::new(Key::U32, 9).by_key(Key::U32, HUGE), Limit, &["`run_keys`"]);
    assert_unplannable(Compact::new(Key::Bool, HUGE), Limit, &["`flags`"]);
    assert_unplannable(Compact::new(Key::Bool, 9).indices().at_most(HUGE), Limit, &["`indices`"]);
    assert_unplannable(Sort::new(Key::U32, 9).runs(HUGE), Limit, &["`run_keys`"]);
    assert_unplannable(DispatchArgs::new(HUGE, 1), Limit, &["max_compute_workgroups_per_dimension"]);
    assert_refused(PORTABLE.key_table(&[1_u32], HUGE), Limit, &["`key_table`"]);
}

#[test]
fn unfit_buffers_and_slices() {
    use ErrorKind::{InvalidBuffer, InvalidSort};
    let buffer = upload(&PORTABLE, &[0_u32; 20]);
    let values = || Buffers::new().values(buffer.slice(..36));
    let plan = PORTABLE.sorter().plan_operation(Scan::new(Key::U32, 9).totals()).unwrap();
    assert_refused(plan.bind(values()), InvalidBuffer, &["`totals` is missing", "a scan with Scan::totals"]);
    assert_refused(
        plan.bind(values().totals(buffer.slice(32..))),
        InvalidBuffer,
        &["`totals`", "overlaps `values`"],
    );
    let complete = || values().totals(buffer.slice(36..));
    assert_refused(
        plan.bind(complete().flags(buffer.slice(40..))),
        InvalidBuffer,
        &["`flags`", "the scan has no use"],
    );
    assert_refused(plan.bind(complete()).unwrap().set_count(1), InvalidSort, &["cpu_count"]);

    let mut numbers = [1.0_f32, 2.0];
    let outcome = PORTABLE.run(Scan::new(Key::U32, 2), Slices::new().values(&mut numbers));
    assert_refused(outcome, InvalidBuffer, &["holds f32", "as u32"]);
    assert_refused(PORTABLE.compact(&numbers, &[true]), InvalidBuffer, &["`flags`", "exactly 2"]);
    assert_refused(PORTABLE.segment_sums(&numbers, &[0, 2, 1]), InvalidBuffer, &["offset 2", "falls"]);
    assert_refused(PORTABLE.segment_sums(&numbers, &[]), InvalidBuffer, &["`offsets`"]);
    assert_refused(PORTABLE.run(DispatchArgs::new(9, 1), Slices::new()), InvalidSort, &["count"]);
    assert_eq!(numbers, [1.0, 2.0]);
}
