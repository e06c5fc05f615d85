//! Which strategy each sort takes.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::devices::{devices, profiles};
use crate::__conformance::case::Case;
use crate::__conformance::suite;
use crate::kernels::wgsl;
use crate::policy::Policy;
use crate::schedule::Schedule;
use crate::{Algorithm, By, Key, Sort};

fn grid() -> Vec<Sort> {
    let one_array = |len| {
        [
            Sort::new(Key::U32, len).values::<u32>(),
            Sort::new(Key::F32, len).descending().indices().gpu_count(),
            Sort::new(Key::U64, len),
        ]
    };
    let rows = |length: usize| Sort::tensor(Key::F32, &[(1 << 24) / length, length]).indices();
    let large = |key| Sort::new(key, 1 << 22);
    let mut sorts: Vec<_> =
        [50, 1000, 4000, 30_000, 1 << 20, 1 << 24].into_iter().flat_map(one_array).collect();
    sorts.extend([8, 100, 2048, 4096, 8192, 131_072, 1 << 20].map(rows));
    sorts.extend([64, 4096, 1 << 16].map(|length| rows(length).axis(0)));
    sorts.extend([8, 200, 1024, 4000, 100_000].map(|k| large(Key::F32).top(k).indices()));
    sorts.extend([
        rows(2048).lengths(),
        rows(131_072).lengths(),
        Sort::tensor(Key::F64, &[32, 1 << 18]).lengths(),
        rows(64).top(8),
        rows(64).top(20),
        rows(131_072).top(2048),
        rows(131_072).top(50),
        rows(131_072).top(50).gpu_count(),
        large(Key::F32).top(1 << 21),
        Sort::tensor(Key::F32, &[1 << 20, 1]).axis(0).row_pitch(4),
        large(Key::U8),
        large(Key::F16).indices(),
        large(Key::F64),
        large(Key::U64).values::<u32>(),
        large(Key::I32).values::<u64>(),
        large(Key::U32).bits(0..16).values::<u32>(),
        large(Key::F32).records(16, 12),
        large(Key::F32).records(16, 12).leave_keys().indices(),
        large(Key::U32).then_by(By::new(Key::F32)),
        [Key::U8; 3].map(By::new).into_iter().fold(large(Key::Bool), Sort::then_by),
        large(Key::U64).then_by(By::new(Key::F32)),
        large(Key::F32).key_function("fn key(at: vec4f) -> f32 { return length(at); }"),
        large(Key::U32).comparison("fn less(a: vec2f, b: vec2f) -> bool { return a.y < b.y; }"),
        large(Key::F32).segments(1000).indices(),
        large(Key::F32).segments(1000).top(10),
        large(Key::U32).algorithm(Algorithm::Radix),
        large(Key::U32).algorithm(Algorithm::Bitonic),
    ]);
    sorts
}

/// With `WGSORT_BLESS=1` it rewrites the file, for the change to be reviewed.
#[test]
fn strategies_are_those_of_the_snapshot() {
    let mut text = String::new();
    for sort in grid() {
        let forced = if sort.algorithm == Algorithm::Auto { "" } else { ", forced" };
        _ = writeln!(text, "{sort}{forced}");
        let mut earlier_reasons = Vec::new();
        for (profile, policy) in profiles() {
            let schedule = Schedule::new(&sort, &policy).unwrap();
            let (strategy, steps) = (schedule.strategy.unwrap(), schedule.graph.steps.len());
            _ = writeln!(text, "    {profile:<17}{steps:>3} steps  {strategy}");
            // Each reason stands once, and those that every sort on a device has are left out.
            for reason in strategy.slowdowns(&sort, &policy) {
                if !earlier_reasons.contains(&reason)
                    && !reason.contains("no subgroups")
                    && profile != "software"
                {
                    _ = writeln!(text, "{:32}slow: {reason}", "");
                }
                earlier_reasons.push(reason);
            }
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/plans/strategies.txt");
    if std::env::var_os("WGSORT_BLESS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let snapshot = std::fs::read_to_string(path).unwrap();
    let lines = |text: &str| text.lines().chain(["the end"]).map(String::from).collect::<Vec<_>>();
    let mut sort = String::new();
    for (now, before) in lines(&text).into_iter().zip(lines(&snapshot)) {
        if !now.starts_with(' ') {
            sort.clone_from(&now);
        }
        assert!(
            now == before,
            "{sort}
   now: {now}
before: {before}
If that is meant, run with WGSORT_BLESS=1"
        );
    }
}

#[test]
fn a_device_that_slows_every_sort_says_why() {
    let [fast, .., portable, software] = profiles().map(|(_, policy)| policy);
    let printed = |policy: &Policy| policy.explain_sort(&Sort::new(Key::U32, 1 << 20)).unwrap();
    assert!(!printed(&fast).contains("slow"));
    assert!(printed(&portable).contains("slow: the device has no subgroups"));
    assert!(printed(&software).contains("slow: this device's compiler"));
    let mut six_buffers = fast.clone();
    six_buffers.device.limits.max_storage_buffers_per_shader_stage = 6;
    let two_keys = Sort::new(Key::U32, 1 << 20).then_by(By::new(Key::F32));
    assert!(six_buffers.explain_sort(&two_keys).unwrap().contains("slow: several keys at once need"));
    // No device would sort these otherwise.
    let gapped = software.explain_sort(&Sort::tensor(Key::U32, &[1 << 20, 1]).axis(0).row_pitch(2)).unwrap();
    assert!(gapped.contains("slow: the row pitch") && !gapped.contains("compiler"), "{gapped}");
    let ragged = six_buffers.explain_sort(&Sort::tensor(Key::U32, &[99, 100_000]).lengths()).unwrap();
    assert!(ragged.contains("max_storage_buffers_per_shader_stage to be 7"), "{ragged}");
}

#[test]
fn rows_of_their_own_lengths_take_the_strategy_of_rows_with_a_count() {
    let shapes = [[1, 1 << 22], [2, 9001], [4, 100_000], [64, 1 << 18], [128, 1 << 17], [9000, 1000]];
    for (policy, shape) in devices().iter().flat_map(|policy| shapes.map(|shape| (policy, shape))) {
        for sort in [Key::F32, Key::F64, Key::U64].map(|key| Sort::tensor(key, &shape).indices()) {
            let strategy = |sort| Schedule::new(&sort, policy).unwrap().strategy.unwrap().to_string();
            assert_eq!(strategy(sort.clone().lengths()), strategy(sort.clone().gpu_count()), "{sort}");
        }
    }
}

#[test]
fn narrow_integers_take_the_steps_of_one_word_and_a_copy_each() {
    for policy in devices() {
        let steps = |sort| Schedule::new(&sort, &policy).unwrap().graph.steps.len();
        let four = [Key::U8; 3].map(By::new).into_iter().fold(Sort::new(Key::Bool, 1 << 24), Sort::then_by);
        let one = Sort::new(Key::U32, 1 << 24);
        assert_eq!(steps(four.clone().leave_keys().indices()), 1 + steps(one.clone().indices()));
        assert_eq!(steps(four), 1 + steps(one) + 4);
    }
}

#[test]
fn a_long_key_takes_the_steps_of_one_number_however_long_it_is() {
    let [(_, policy), ..] = profiles();
    let steps = |sort: Sort| Schedule::new(&sort.leave_keys().indices(), &policy).unwrap().graph.steps.len();
    for len in [60_000, 6_000_000] {
        let number = Sort::new(Key::I64, len);
        let strings = Sort::new(Key::U8, len).string_width(64);
        for sort in [strings, number.clone().nulls(crate::Place::Last).then_by(By::new(Key::F64))] {
            assert_eq!(steps(sort), steps(number.clone()));
        }
    }
}

/// The faster ways bind more, and must give way where a device has too few buffers for them.
#[test]
fn several_keys_and_ragged_rows_do_with_the_buffers_of_a_sort_on_addresses() {
    let [(_, mut policy), ..] = profiles();
    let payloads: [fn(Sort) -> Sort; 4] = [
        |sort| sort,
        |sort| sort.values::<u32>().outputs().gpu_count(),
        |sort| sort.values::<u32>().indices().outputs(),
        |sort| sort.leave_keys().indices(),
    ];
    for (buffers, payload) in (4..=9).flat_map(|buffers| payloads.map(|payload| (buffers, payload))) {
        policy.device.limits.max_storage_buffers_per_shader_stage = buffers;
        let plans = |sort: Sort| Schedule::new(&sort, &policy).is_ok();
        for shape in [[1, 50], [2, 5000], [2, 9001], [4, 100_000], [64, 1 << 18], [1, 1 << 24], [9000, 1000]]
        {
            let rows = |key| Sort::tensor(key, &shape);
            let segments = Sort::new(Key::U8, shape[0] * shape[1]).segments(shape[0]);
            for lines in [rows(Key::U8), rows(Key::U8).axis(0), rows(Key::U8).lengths(), segments] {
                let by = |key| payload([key; 3].map(By::new).into_iter().fold(lines.clone(), Sort::then_by));
                assert!(plans(by(Key::U8)) || !plans(by(Key::F8E4M3)), "{} with {buffers}", by(Key::U8));
            }
            let two = |key| rows(key).then_by(By::new(key));
            for sort in [rows(Key::F32), rows(Key::F64), two(Key::U32), two(Key::U64)] {
                let sort = payload(sort.lengths());
                let is_possible = plans(sort.clone().algorithm(Algorithm::Radix));
                assert!(plans(sort.clone()) || !is_possible, "{sort} with {buffers}");
            }
        }
    }
}

#[test]
fn a_selection_does_with_six_buffers() {
    let [(_, mut policy), ..] = profiles();
    policy.device.limits.max_storage_buffers_per_shader_stage = 6;
    let rows = Sort::tensor(Key::F32, &[2, 1 << 20]).lengths();
    for (sort, strategy) in [(rows.clone().top(8), "thresholds"), (rows.top(500), "filter")] {
        let printed = policy.explain_sort(&sort.indices()).unwrap();
        assert!(printed.contains(strategy), "{printed}");
    }
}

#[test]
fn a_top_k_of_short_rows_does_with_four_buffers() {
    let [(_, mut policy), ..] = profiles();
    policy.device.limits.max_storage_buffers_per_shader_stage = 4;
    let printed = policy.explain_sort(&Sort::tensor(Key::U32, &[8, 32]).values::<u32>().indices().top(20));
    assert!(printed.unwrap().contains("on addresses"));
}

#[test]
fn conformance_cases_take_the_strategies_that_they_test() {
    for policy in profiles().map(|(_, policy)| policy) {
        suite::select(&policy, false).iter().for_each(|(_, case)| case.assert_strategy(&policy));
    }
}

#[test]
fn every_kernel_is_in_the_tour_and_is_tested_as_a_gpu_gets_it() {
    let all = wgsl::FILES.iter().map(|file| file.name).filter(|name| name.starts_with("kernels/"));
    for policy in devices() {
        let missing = |cases: Vec<Case>| {
            let steps = cases.iter().flat_map(|case| policy.plan(case).unwrap().graph.steps);
            let taken: BTreeSet<_> = steps.map(|step| step.call.kernel.file).collect();
            all.clone().filter(|name| !taken.contains(name)).collect::<Vec<_>>()
        };
        let (tour, specialized) = (missing(suite::tour(&policy)), missing(suite::specialized(&policy)));
        assert!(
            tour.is_empty() && specialized.is_empty(),
            "in tests/conformance/suite/, tour.rs needs a case for {tour:?}, and specialized.rs for {specialized:?}"
        );
    }
}
