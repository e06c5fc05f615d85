//! Each group of conformance cases, with subgroups and without.

use std::sync::Mutex;

use wgsort::Gpu;

use crate::conformance::case::{Case, Planner};
use crate::conformance::suite;

/// Lends each running test a device of its own, because lavapipe compiles one shader at a time on each.
/// Devices come back with their pipelines, for the next test.
struct Pool {
    open: fn() -> Gpu,
    idle: Mutex<Vec<Gpu>>,
}

static FAST: Pool = Pool { open: crate::fast, idle: Mutex::new(Vec::new()) };
static PORTABLE: Pool = Pool { open: crate::portable, idle: Mutex::new(Vec::new()) };

impl Pool {
    fn check(&self, group: fn(&dyn Planner) -> Vec<Case>) {
        let idle = self.idle.lock().unwrap().pop();
        let gpu = idle.unwrap_or_else(self.open);
        let cases = group(gpu.sorter());
        cases.iter().for_each(|case| case.assert_strategy(gpu.sorter()));
        crate::check(&gpu, &cases);
        self.idle.lock().unwrap().push(gpu);
    }
}

macro_rules! groups {
    ($($group:ident),+) => {$(
        mod $group {
            #[test] fn fast() { super::FAST.check(super::suite::$group) }
            #[test] fn portable() { super::PORTABLE.check(super::suite::$group) }
        }
    )+};
}

suite::with_groups!(groups);

/// This and the next stand in for the tests called `portable`, which the scripts skip on a software driver.
#[test]
fn every_kernel_without_subgroups() {
    PORTABLE.check(suite::tour);
}

/// The lengths at a tile's ends, and some mixtures of options.
#[test]
fn a_sample_without_subgroups() {
    let mixtures = |_: &dyn Planner| Case::draws().take(30).collect();
    for group in [suite::short_lengths, suite::partial_tiles, mixtures] {
        PORTABLE.check(group);
    }
}
