//! A top-k's filter is exact whatever it draws, and quick only if its sample seldom misleads.

use super::devices::profiles;
use crate::policy::Sampling;

/// The chance that fewer than `wanted` of so many groups draw one of some items, which are this part of a line.
fn fewer_than(wanted: u32, groups: u32, draws: u32, part: f64) -> f64 {
    let ln_miss = f64::from(draws) * (-part.min(0.99)).ln_1p();
    let ln_odds = (-ln_miss.exp_m1()).ln() - ln_miss;
    let (mut ln_chance, mut sum) = (f64::from(groups) * ln_miss, 0.0);
    for hits in 0..wanted {
        sum += ln_chance.exp();
        ln_chance += ln_odds + (f64::from(groups - hits) / f64::from(hits + 1)).ln();
    }
    sum
}

fn chance_to_mislead(top: u32, sampling: Sampling) -> f64 {
    let Sampling { span, drawers, draws, choosing, spacing, buckets, sorting } = sampling;
    let (groups, part) = (choosing.tile(), |items| f64::from(items) / f64::from(span));
    let draws = drawers / groups * draws;
    let too_few = 1.0 - fewer_than(buckets * spacing, groups, draws, part(top - 1));
    // Only the groups that have no item in an earlier bucket can end this one.
    let overflows = |bucket| fewer_than(spacing, groups - bucket * spacing, draws, part(sorting.tile()));
    too_few + (0..buckets).map(overflows).sum::<f64>()
}

#[test]
fn a_sample_misleads_in_fewer_than_one_line_in_a_million() {
    let (mut rng, mut filtered) = (fastrand::Rng::with_seed(0), 0);
    for (_, policy) in profiles() {
        for _ in 0..300 {
            let length = (11.0 + 18.0 * rng.f64()).exp2() as u32;
            let top = f64::from(length).powf(rng.f64()) as u32;
            if let Some(sampling) = policy.sampling(length, top) {
                let chance = chance_to_mislead(top, sampling);
                assert!(
                    chance < if length > 1 << 27 { 1e-9 } else { 1e-6 },
                    "{chance} for {top} of {length}: {sampling:?}"
                );
                filtered += 1;
            }
        }
    }
    assert!(filtered > 1000, "{filtered}");
}
