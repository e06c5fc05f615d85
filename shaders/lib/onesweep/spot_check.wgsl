// Tests a guess at the sizes of Onesweep's buckets on a random sample, since digits that are each spread evenly
// need not be so together. The histogram tallies the sample, and the choice of passes gives the verdict.
//
// Each key's bucket is hashed to a counter and to a bit. One huge bucket overfills its counter, and many that are
// too long show as a surplus of keys that find their bit set.

#import digits

#const SAMPLES
#expects PLACES
const SEEN_BITS = 16u * SAMPLES;

// For each place, after all the `totals`: the fullest counter, and the keys that found their bit set.
#export const FINDINGS = 2u;

fn findings_cell(place: u32) -> u32 {
    return PLACES * RADIX + place * FINDINGS;
}
