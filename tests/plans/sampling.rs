//! A top-k's filter is exact whatever it draws, and quick only if its sample seldom misleads.

use super::devices::profiles;
use crate::policy::Sampling;

/// The chance that at most `most` groups draw one of a row's first `items`.
fn at_most(most: u32, items: u32, Sampling { groups, members, draws, span, .. }: Sampling) -> f64 {
    let ln_miss = f64::from(members * draws) * (-f64::from(items) / f64::from(span)).ln_1p();
    let ln_odds = (-ln_miss.exp_m1()).ln() - ln_miss;
    let (mut ln_chance, mut sum) = (f64::from(groups) * ln_miss, 0.0);
    for hits in 0..=most {
        sum += ln_chance.exp();
        ln_chance += ln_odds + (f64::from(groups - hits) / f64::from(hits + 1)).ln();
    }
    sum
}

#[test]
fn a_sample_misleads_in_fewer_than_one_row_in_a_million() {
    let (mut rng, mut filtered) = (fastrand::Rng::with_seed(0), 0);
    for (_, policy) in profiles() {
        for _ in 0..300 {
            let length = (11.0 + 18.0 * rng.f64()).exp2() as u32;
            let top = f64::from(length).powf(rng.f64()) as u32;
            if policy.filter_wins(length, top) {
                let sampling @ Sampling { rank, room, .. } = policy.sampling(length, top);
                let chance = 1.0 - at_most(rank, top - 1, sampling) + at_most(rank, room, sampling);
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
