//! Strings of any length, beyond what a conformance case can describe.

use wgsort::{By, Cause, ErrorKind, Gpu, Key, Search, Slices, Sort};

use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE};

fn strings(items: usize, bytes: usize) -> Sort {
    Sort::new(Key::U8, items).strings(bytes).leave_keys().indices()
}

fn argsort(gpu: &Gpu, offsets: &[u32], bytes: &[u8], order: &mut [u32]) -> Result<(), wgsort::Error> {
    gpu.sort_with(
        strings(order.len(), bytes.len()),
        Slices::read_keys(offsets).string_bytes(bytes).indices(order),
    )
}

fn check_order(gpu: &Gpu, items: &[Vec<u8>]) -> Result<(), wgsort::Error> {
    let ends = items.iter().scan(0, |end, item| {
        *end += item.len() as u32;
        Some(*end)
    });
    let (offsets, mut order) = (Vec::from_iter([0].into_iter().chain(ends)), vec![0; items.len()]);
    argsort(gpu, &offsets, &items.concat(), &mut order)?;
    let mut expected = Vec::from_iter(0..items.len() as u32);
    expected.sort_by_key(|&nth| &items[nth as usize]);
    assert_eq!(order, expected);
    Ok(())
}

#[test]
fn a_string_comes_before_any_that_starts_with_it() {
    let padded = |zeros| [&b"a"[..], &vec![0; zeros]].concat();
    check_order(&PORTABLE, &Vec::from_iter((0..30).rev().map(padded).chain([vec![], vec![0], vec![255; 7]])))
        .unwrap();
    check_order(&PORTABLE, &[vec![], vec![]]).unwrap();
}

#[test]
fn long_values_take_no_room_from_the_others() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut items: Vec<Vec<u8>> =
        (0..20_000).map(|_| (0..rng.usize(..9)).map(|_| rng.u8(..3)).collect()).collect();
    items[777] = vec![1; 10_000_000];
    for (nth, last) in [(5, 9), (6, 8), (19_000, 9)] {
        items[nth] = [vec![2; 2000], vec![last]].concat();
    }
    check_order(&FAST, &items).unwrap();
    let scratch = |bytes| FAST.sorter().plan(strings(20_000, bytes)).unwrap().scratch_size();
    assert_eq!(scratch(10_000_000), scratch(0));
}

/// The part `vulkan` also runs this on Mesa 22, which must refuse.
#[test]
fn long_shared_starts_sort_or_are_refused() {
    let items = Vec::from_iter((0..600_u32).map(|nth| [vec![7; 5000], vec![(nth * 37) as u8]].concat()));
    let has_loop_limit = FAST.device().adapter_info().driver_info.contains("Mesa 22");
    let cause = check_order(&FAST, &items).err().map(|error| error.faults()[0].cause());
    assert_eq!(cause, has_loop_limit.then_some(Cause::ComparisonCutShort));
}

#[test]
fn bad_offsets_are_an_error_and_change_nothing() {
    for offsets in [[0, 2, 1, 3], [0, 1, 2, 4], [u32::MAX, 0, 1, 2]] {
        let mut order = [9; 3];
        let error = argsort(&PORTABLE, &offsets, b"abc", &mut order).unwrap_err();
        assert_eq!((error.faults()[0].cause(), order), (Cause::StringOutOfBounds, [9; 3]));
    }
    let sort = strings(1, 1).then_by(By::new(Key::U8).strings(1));
    let (first, mut order) = (Slices::read_keys(&[0, 1]).string_bytes(b"a"), [9]);
    let outcome =
        PORTABLE.sort_with(sort, first.read_then_by(&[0, 2]).string_bytes(b"b").indices(&mut order));
    assert_refused(outcome, ErrorKind::InvalidData, &["past the bytes"]);
}

#[test]
fn mistakes_are_named() {
    let sorter = PORTABLE.sorter();
    for (sort, words) in [
        (Sort::new(Key::U8, 9).strings(9), "leave_keys"),
        (Sort::new(Key::U32, 9).strings(9), "Key::U8"),
        (strings(9, 9).records(8, 0), "records"),
        (strings(9, 9).runs(9), "no runs"),
    ] {
        assert_refused(sorter.plan(sort), ErrorKind::InvalidSort, &[words]);
    }
    assert_refused(
        sorter.plan_operation(Search::new(strings(9, 9), 1)),
        ErrorKind::InvalidSort,
        &["string_width"],
    );
    assert_refused(sorter.plan(strings(9, usize::MAX)), ErrorKind::Limit, &["`string_bytes`"]);
    assert_refused(
        argsort(&PORTABLE, &[0, 1], b"ab", &mut [0; 2]),
        ErrorKind::InvalidBuffer,
        &["exactly 12"],
    );
}
