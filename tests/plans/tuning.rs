//! Any value that is set by name gives a plan or a clear error.

use std::collections::HashSet;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use super::bounds::sorts_in_turn;
use super::devices::{devices, profiles};
use super::shader::Shader;
use super::variants::{further_sorts, programs_of};
use crate::__conformance::case::Case;
use crate::__conformance::suite;
use crate::policy::Policy;
use crate::policy::allowed::Allowed;
use crate::policy::fitting::entries;
use crate::schedule::Schedule;
use crate::{Error, ErrorKind, Key, Sort};

type Tuning = Vec<(&'static str, u32)>;

/// Each name with its least and its greatest value.
fn ranges() -> impl Iterator<Item = (&'static str, [u32; 2])> {
    entries().map(|entry| {
        let (Allowed::Whole(least, most) | Allowed::Even(least, most) | Allowed::PowerOfTwo(least, most)) =
            entry.allowed;
        (entry.name, [least, most])
    })
}

/// About a third of the names, each at an end of its range or anywhere within it.
fn mixture(seed: u64) -> Tuning {
    let mut rng = fastrand::Rng::with_seed(seed);
    let draw = |(name, [least, most]): (_, [u32; 2])| {
        let within = std::iter::repeat_with(|| rng.u32(least..=most) >> rng.u32(..=most.ilog2()))
            .find(|&value| crate::__check_tuning(name, value).is_ok())?;
        [least, most, within, within].get(rng.usize(..12)).map(|&value| (name, value))
    };
    ranges().filter_map(draw).collect()
}

/// The plans that fit the device. Every other sort must name the limit that it exceeds, or the method that was forced on it.
fn plans(policy: &Policy, tuning: &Tuning, len: usize, turn: usize) -> Vec<Schedule> {
    let tuned =
        tuning.iter().fold(policy.clone(), |policy, &(name, value)| policy.with(name, value).unwrap());
    let plan = |sort: &dyn Display, plan: &dyn Fn() -> Result<Schedule, Error>| match catch_unwind(
        AssertUnwindSafe(plan),
    ) {
        Ok(Ok(schedule)) => {
            for step in &schedule.graph.steps {
                assert!(step.call.kernel.constant("ITEMS") > 0, "{sort} with {tuning:?}: {step}");
            }
            Some(schedule)
        }
        Ok(Err(error)) => {
            let names_limit = error.kind() == ErrorKind::Limit && error.to_string().contains("max_");
            let is_forced = tuned.numbers.hooks.method.is_some() && error.to_string().contains("`method`");
            assert!(names_limit || is_forced, "{sort} with {tuning:?}: {error}");
            None
        }
        Err(_) => panic!("{sort} with {tuning:?}"),
    };
    let sorts = sorts_in_turn(len, turn).map(|(sort, _)| sort).chain(further_sorts(len));
    let steps = suite::each_step().into_iter().map(|case| Case { tuning: &[], ..case });
    let steps = steps.filter_map(|case| plan(&format_args!("{:?}", case.operation), &|| tuned.plan(&case)));
    sorts.filter_map(|sort| plan(&sort, &|| Schedule::new(&sort, &tuned))).chain(steps).collect()
}

#[test]
fn every_default_is_allowed() {
    for policy in devices() {
        for (name, _) in ranges() {
            for value in policy.numbers.values_of(name) {
                assert_eq!(policy.clone().with(name, value).unwrap().numbers.values_of(name), [value]);
            }
        }
    }
}

#[test]
fn a_refusal_names_the_values_that_would_do() {
    for (name, value, words) in [
        ("blocks", 0, "`blocks` cannot be 0: it must be at least 1"),
        ("most_kib", 15, "from 16 to 1024"),
        ("local_items", 7, "`local_items` cannot be 7: it must be an even number"),
        ("largest_tile", 1000, "a power of two"),
    ] {
        let error = crate::__check_tuning(name, value).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidSort && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_forced_method_is_taken_or_refused() {
    let names = ["bitonic tile", "plain radix", "counting", "sample", "Onesweep"];
    for ((nth, name), (_, policy)) in (0..).zip(names).zip(profiles()) {
        let policy = policy.with("method", nth).unwrap();
        let len = if nth < 3 { 1000 } else { 100_000 };
        let plan = policy.explain_sort(&Sort::new(Key::F32, len).indices()).unwrap();
        assert!(plan.contains(&format!("strategy: {name}")), "{plan}");
        let error = policy.explain_sort(&Sort::new(Key::F32, 50).segments(5)).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidSort && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn allowed_values_give_a_plan_or_name_a_limit() {
    let ends = ranges().flat_map(|(name, ends)| ends.map(|value| vec![(name, value)]));
    let (tunings, devices): (Vec<_>, _) = (ends.chain((0..120).map(mixture)).collect(), devices());
    let count = |(nth, tuning): (usize, &Tuning)| {
        // The first has every algorithm and the longest sorts.
        let policies = [&profiles()[0].1, &devices[nth % devices.len()]];
        let lengths = [3000, 100_000, (1 << 29) - 1];
        let turns = policies.into_iter().flat_map(|policy| lengths.map(|len| (policy, len))).zip(nth..);
        turns.map(|((policy, len), turn)| plans(policy, tuning, len, turn).len()).sum::<usize>()
    };
    let planned: usize = tunings.par_iter().enumerate().map(count).sum();
    assert!(planned > 200 * tunings.len(), "{planned}");
}

#[test]
fn the_least_values_give_valid_kernels() {
    let free = ranges().filter(|(name, _)| *name != "method");
    let least = free.map(|(name, [least, _])| (name, if name == "shortcuts" { 1 } else { least }));
    let (least, policy) = (least.collect(), &profiles()[0].1);
    let schedules: Vec<_> = (0..6).flat_map(|turn| plans(policy, &least, 1 << 20, turn)).collect();
    let programs: HashSet<_> = schedules.iter().flat_map(programs_of).collect();
    assert!(programs.len() > 50, "{}", programs.len());
    programs.par_iter().for_each(|program| drop(Shader::new(&program.source(false)).spirv()));
}

#[test]
fn narrow_warps_leave_no_subgroup_partly_filled() {
    let (narrow, policy) = (vec![("lanes", 4), ("max_width", 4)], &profiles()[0].1);
    let schedules = [3000, 20_011, 1 << 22].into_iter().flat_map(|len| (0..6).map(move |turn| (len, turn)));
    let schedules: Vec<_> = schedules.flat_map(|(len, turn)| plans(policy, &narrow, len, turn)).collect();
    assert!(schedules.len() > 100, "{}", schedules.len());
    for step in schedules.iter().flat_map(|schedule| &schedule.graph.steps) {
        let threads = step.call.kernel.constant("THREADS");
        assert!(threads < 32 || threads % 32 == 0, "{threads} threads in {step}");
    }
}
