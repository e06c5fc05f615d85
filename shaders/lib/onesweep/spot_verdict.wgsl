// What the spot check's findings say of a guess.

#import lines
#import onesweep/spot_check
#import workgroup/warp

#param least_buckets // one workgroup may be left with this part of the array
#expects PLACES, read_totals

// With a counter for each key, chance seldom puts more into one.
const FULLEST_BY_CHANCE = 9.0;

#shared findings: PLACES * FINDINGS

// Early, so that the verdict waits for no memory. A barrier must follow.
fn read_findings() {
    for (var nth = thread; nth < PLACES * FINDINGS; nth += THREADS) {
        set_findings(nth, read_totals(findings_cell(0u) + nth));
    }
}

// Whether the buckets down to this place look no longer than `guess`, or else well within `fitting`.
fn seems_to_fit(place: u32, guess: f32, fitting: f32) -> bool {
    let drawn_share = f32(SAMPLES) / f32(max(count, 1u));
    let fullest = FULLEST_BY_CHANCE + drawn_share * (f32(count / params.least_buckets) + 2.0 * fitting);
    let repeats = most_repeats(drawn_share * max(guess, fitting / 4.0));
    return f32(get_findings(place * FINDINGS)) <= fullest && f32(get_findings(place * FINDINGS + 1u)) <= repeats;
}

// Five deviations above what Poisson's law gives, with so many keys drawn from each bucket.
fn most_repeats(drawn_each: f32) -> f32 {
    let keys_a_bit = drawn_each + f32(SAMPLES) / f32(SEEN_BITS);
    let expected = f32(SAMPLES) * (1.0 - (1.0 - exp(-keys_a_bit)) / keys_a_bit);
    return expected + 5.0 * sqrt(expected);
}
