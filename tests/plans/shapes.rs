//! Sorts whose shapes keep changing must soon stop waiting for the compiler.

use std::collections::HashSet;

use super::devices::profiles;
use super::variants::programs_of;
use crate::schedule::Schedule;
use crate::{Key, Sort};

#[test]
fn random_shapes_share_their_pipelines() {
    let policy = &profiles()[0].1;
    for seed in 0..3 {
        let (mut rng, mut known) = (fastrand::Rng::with_seed(seed), HashSet::new());
        let waits = |_: &u32| {
            let shape = [rng.usize(1..=16), (1.0 + 17.0 * rng.f64()).exp2() as usize];
            let (schedule, before) =
                (Schedule::new(&Sort::tensor(Key::F32, &shape).indices(), policy).unwrap(), known.len());
            known.extend(programs_of(&schedule));
            known.len() > before
        };
        let waited = (0..100).filter(waits).count();
        assert!(waited <= 11 && known.len() <= 25, "{waited} of 100 sorts compile {} pipelines", known.len());
    }
}
