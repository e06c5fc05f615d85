//! Gathers, scatters and the options of runs: their one-liners, their status and their misuse.

use wgsort::ErrorKind::{InvalidBuffer, InvalidSort, Limit};
use wgsort::wgpu::Limits;
use wgsort::{Buffers, By, Cause, Gather, Key, Scatter, Slices, Sort};

use crate::conformance::case::{Case, Count};
use crate::conformance::run::upload;
use crate::conformance::suite::each_move;
use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE, check, submit, with_limits};

#[test]
fn each_runs_in_one_line() {
    assert_eq!(FAST.gather(&[*b"one", *b"two"], &[1, 1, 0]).unwrap(), [*b"two", *b"two", *b"one"]);
    assert_eq!(FAST.gather(&[1_u8], &[]).unwrap(), [0; 0]);
    let mut slots = [1_u8; 5];
    FAST.scatter(&[7, 8, 9], &[3, 0, 3], &mut slots).unwrap();
    assert_eq!(slots, [8, 1, 1, 9, 1]);
}

#[test]
fn the_status_is_that_of_the_latest_run() {
    const LENGTH: usize = 5000;
    let [indices, values, output] = [(); 3].map(|()| upload(&FAST, &[0_u32; LENGTH]));
    let buffers =
        || Buffers::new().indices(indices.slice(..)).values(values.slice(..)).values_out(output.slice(..));
    let gather = FAST.sorter().plan_operation(Gather::new(LENGTH, LENGTH).values::<u32>()).unwrap();
    let scatter = FAST.sorter().plan_operation(Scatter::new(LENGTH, LENGTH).values::<u32>()).unwrap();
    for bound in [gather.bind(buffers()).unwrap(), scatter.bind(buffers()).unwrap()] {
        let [of_bad, of_good] = [LENGTH as u32, 0].map(|index| {
            FAST.queue().write_buffer(&indices, indices.size() - 4, &index.to_le_bytes());
            submit(&FAST, &bound);
            bound.status(FAST.queue())
        });
        assert_eq!(of_bad.unwrap_err().faults()[0].cause(), Cause::IndexOutOfRange);
        of_good.unwrap();
    }
}

#[test]
fn four_storage_buffers_are_enough() {
    let cases = each_move().map(|case| Case { count: Count::Gpu(650), values: vec![4, 3], ..case });
    check(&with_limits(Limits::downlevel_defaults()), &cases);
}

#[test]
fn misuse() {
    let sorter = PORTABLE.sorter();
    assert_refused(sorter.plan_operation(Gather::new(2, 2)), InvalidSort, &["Gather::values"]);
    assert_refused(sorter.plan_operation(Scatter::new(2, 2).values::<()>()), InvalidSort, &["0 bytes"]);
    assert_refused(sorter.plan_operation(Gather::new(2, usize::MAX).values::<u8>()), Limit, &["`values`"]);
    let many_rows = Scatter::new(2, 2).rows(usize::MAX).values::<u8>();
    assert_refused(sorter.plan_operation(many_rows), Limit, &["`indices`"]);

    let two_keys = || Sort::new(Key::U32, 9).then_by(By::new(Key::U8));
    assert_refused(sorter.plan(two_keys().run_numbers()), InvalidSort, &["add Sort::runs"]);
    for keys in [0, 3] {
        assert_refused(sorter.plan(two_keys().runs(9).runs_by(keys)), InvalidSort, &["from 1 to 2"]);
    }

    let mut slots = [1, 2];
    assert_refused(PORTABLE.gather(&slots, &[0, 2]), InvalidBuffer, &["index 1 is 2", "below 2"]);
    assert_refused(PORTABLE.scatter(&[7, 8], &[0, 2], &mut slots), InvalidBuffer, &["index 1 is 2"]);
    assert_refused(PORTABLE.scatter(&[7], &[0], &mut []), InvalidBuffer, &["below 0"]);
    assert_refused(PORTABLE.scatter(&[7], &[0, 1], &mut slots), InvalidBuffer, &["`values`", "exactly 8"]);
    let in_place = Slices::new().read_indices(&[1, 0]).values(&mut slots);
    let outcome = PORTABLE.run(Gather::new(2, 2).values::<i32>(), in_place);
    assert_refused(outcome, InvalidBuffer, &["`values_out` is missing"]);
    assert_eq!(slots, [1, 2]);
}
