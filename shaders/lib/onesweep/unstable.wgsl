// The ranking of a Onesweep whose ties may fall as they like: a cheaper one, where that will do.

#import onesweep/digit
#import scatter/keys
#import workgroup/broadcast
#import workgroup/rank

// A pass need only keep the order that earlier ones have made. A tile whose keys all agree in those
// bits has none to keep, if it has no padding either.
fn takes_any_order(number: u32, length: u32) -> bool {
    let bits = chosen_pass().earlier_bits;
    if thread == 0u {
        let first = read_keys_in(number * TILE);
        let second = read_keys_in(number * TILE + min(1u, length - 1u));
        let last = read_keys_in(number * TILE + length - 1u);
        let has_order = bits == MANY_BITS || ((ordinal(first) ^ ordinal(last)) & bits) != 0u || length < TILE;
        // Where neighbours share digits, their atomics would queue.
        set_broadcast(0u, u32(!has_order && digit_of(first) != digit_of(second)));
    }
    return uniform_broadcast().x != 0u;
}

fn rank(items: ptr<function, Words>, in_any_order: bool, by_subgroup: bool) -> DigitRuns {
    var runs: DigitRuns;
    if in_any_order {
        runs = rank_unstably(items, by_subgroup);
    } else {
        runs = rank_tile(items, by_subgroup);
    }
    return runs;
}

// As `rank_tile`, but with equal digits in any order. That takes one atomic an item.
fn rank_unstably(items: ptr<function, Words>, by_subgroup: bool) -> DigitRuns {
    var runs: DigitRuns;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        runs[nth] = DigitRun(owned, select(0u, get_exchange(own_digit(nth) % RADIX), own_digit(nth) < RADIX));
        owned += runs[nth].length;
    }
    let smaller = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        runs[nth].start += smaller;
        if own_digit(nth) < RADIX {
            set_exchange(own_digit(nth), runs[nth].start);
        }
    }
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        (*items)[k] = atomicAdd(&exchange[(*items)[k]], one_a_lane());
    }
    workgroupBarrier();
    return runs;
}
