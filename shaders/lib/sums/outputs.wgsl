// Where a scan or a reduction writes each item's running sum, and each line's total.

#import sums/number

#array sums?, totals?
#writes sums, totals

fn store_sum(address: u32, sum: Number) {
#if sums
    write_sums(address * WORDS + WORDS - 1u, sum.x);
    if WORDS == 2u {
        write_sums(address * WORDS, sum.y);
    }
#endif
}

fn store_total(line: u32, bits: vec2u) {
#if totals
    write_totals(line * WORDS + WORDS - 1u, bits.x);
    if WORDS == 2u {
        write_totals(line * WORDS, bits.y);
    }
#endif
}
