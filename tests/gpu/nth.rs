//! The n-th item, as an application asks for it. The conformance cases have the layouts and the orders.

use wgsort::wgpu::Limits;
use wgsort::{Algorithm, Cause, ErrorKind, Key, Slices, Sort};

use crate::conformance::suite;
use crate::misuse::assert_refused;
use crate::{FAST, check, with_limits};

#[test]
fn a_place_or_a_quantile_that_no_line_has_is_refused() {
    for q in [-0.001, 1.001, f64::NAN, f64::INFINITY] {
        assert_refused(FAST.quantile(&[1, 2], q), ErrorKind::InvalidSort, &["from 0 to 1"]);
    }
    assert_refused(FAST.nth(&[1, 2], 2), ErrorKind::InvalidSort, &["no place 2 among 2"]);
    assert_refused(FAST.nth(&[1, 2], usize::MAX), ErrorKind::InvalidSort, &["among 2"]);
    assert_refused(FAST.quantile::<f32>(&[], 0.5), ErrorKind::InvalidSort, &["among 0"]);
    let with_runs = FAST.sorter().plan(Sort::new(Key::U32, 9).median().runs(9));
    assert_refused(with_runs, ErrorKind::InvalidSort, &["n-th item"]);
    assert_eq!(FAST.quantile(&[2, 1], -0.0).unwrap(), 1);
}

#[test]
fn a_short_line_is_a_fault_unless_it_is_skipped() {
    let (keys, mut kept) = ([3, 1, 2], [9; 2]);
    let sort = Sort::of(&keys).segments(2).median();
    let mut run = |sort| FAST.run(sort, Slices::read_keys(&keys).offsets(&[0, 0, 3]).keys_out(&mut kept));
    assert_eq!(run(sort.clone()).unwrap_err().faults()[0].cause(), Cause::LineTooShort);
    run(sort.skip_short_lines()).unwrap();
    assert_eq!(kept, [9, 2]);

    for (length, sort) in [(0, Sort::median as fn(_) -> _), (3, |sort: Sort| sort.nth(usize::MAX))] {
        let sort = sort(Sort::new(Key::I32, length)).skip_short_lines();
        FAST.run(sort, Slices::read_keys(&keys[..length]).keys_out(&mut kept[..1])).unwrap();
        assert_eq!(kept, [9, 2]);
    }
}

/// In floating point, 0.29 × 100 is less than 29.
#[test]
fn a_quantile_has_the_place_of_its_fraction() {
    let (keys, lengths): (Vec<u32>, Vec<u32>) =
        ((0..301 * 301).map(|nth| nth % 301).collect(), (1..=301).collect());
    for (parts, whole) in
        [(29, 100), (57, 100), (1, 10), (1, 3), (2, 3), (1, 49), (999_999, 1_000_000), (1, 1)]
    {
        let sort =
            Sort::tensor(Key::U32, &[301, 301]).lengths().quantile(f64::from(parts) / f64::from(whole));
        let mut places = vec![0_u32; 301];
        let slices = Slices::read_keys(&keys).lengths(&lengths).keys_out(&mut places);
        FAST.run(sort.algorithm(Algorithm::Radix), slices).unwrap();
        assert_eq!(places, Vec::from_iter((0..301).map(|last| last * parts / whole)), "{parts}/{whole}");
    }
}

#[test]
fn an_array_that_is_longer_than_a_binding_has_its_item() {
    let gpu = with_limits(Limits { max_storage_buffer_binding_size: 1 << 14, ..Limits::default() });
    let keys: Vec<u16> = (0..10_001_u32).map(|nth| (nth * 7919 % 1009) as u16).collect();
    let mut order: Vec<u32> = (0..10_001).collect();
    order.sort_by_key(|&at| keys[at as usize]);
    let all = || Sort::of(&keys).indices();
    for (sort, place) in
        [(all().nth(0), 0), (all().nth(7777), 7777), (all().median(), 5000), (all().quantile(1.0), 10_000)]
    {
        assert!(gpu.explain(&sort).unwrap().contains("pieces"));
        let (mut key, mut index) = ([0_u16], [0]);
        gpu.run(sort, Slices::read_keys(&keys).keys_out(&mut key).indices(&mut index)).unwrap();
        assert_eq!((key, index), ([keys[order[place] as usize]], [order[place]]));
    }
}

#[test]
fn four_storage_buffers_select_in_rows() {
    check(&with_limits(Limits::downlevel_defaults()), &[suite::median_of_long_rows()]);
}
