// Sorts each bucket that is too long for a tile in one workgroup, digit by digit, back and forth
// between the alternate buffers (`_in`) and the output.
//
// It is the way out when digits that looked independent were not, and is built to be short.

#import arrays
#import decisions/reader
#import key
#import lines
#import workgroup/broadcast
#import workgroup/rank

#array oversized
#writes keys_in, keys_out, values_in, values_out

const EXCHANGE_WORDS = RANKING_WORDS;

var<workgroup> differing: atomic<u32>;
// Where the next item of each digit goes.
var<workgroup> cursors: array<atomic<u32>, RADIX>;

var<private> in_output: bool;

struct Item {
    key: u32,
    value: u32,
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    for (var nth = workgroup.x; nth < local_sort().oversized; nth += grid.x) {
        if thread == 0u {
            set_broadcast(0u, read_oversized(2u * nth));
            set_broadcast(1u, read_oversized(2u * nth + 1u));
            atomicStore(&differing, 0u);
        }
        let bucket = uniform_broadcast();
        sort_bucket(Range(bucket.x, bucket.y), subgroups_line_up());
    }
}

fn sort_bucket(bucket: Range, by_subgroup: bool) {
    var is_home = local_sort().source == IN_OUTPUT;
    in_output = is_home;
    let first = ordinal_of(read_item(bucket.start));
    var seen = 0u;
    for (var done = 0u; done < bucket.length; done += THREADS) {
        seen |= ordinal_of(read_item(bucket.start + min(done + thread, bucket.length - 1u))) ^ first;
    }
    atomicOr(&differing, seen);
    workgroupBarrier();
    if thread == 0u {
        set_broadcast(0u, atomicLoad(&differing));
    }
    let bits = uniform_broadcast().x;
    // After the 32 bits comes a pass by none, which brings the bucket home.
    for (var shift = 0u; shift <= 32u; shift += RADIX_BITS) {
        if digit_in(bits, shift) != 0u || (shift == 32u && !is_home) {
            find_cursors(bucket, shift, by_subgroup);
            for (var done = 0u; done < bucket.length; done += THREADS * ITEMS) {
                scatter(Range(bucket.start + done, bucket.length - done), shift, by_subgroup);
            }
            storageBarrier();
            workgroupBarrier();
            is_home = !is_home;
            in_output = is_home;
        }
    }
}

fn ordinal_of(item: Item) -> u32 {
    return ordinal(item.key) & params.key_mask;
}

fn digit_in(bits: u32, shift: u32) -> u32 {
    return (select(0u, bits, shift < 32u) >> (shift % 32u)) % RADIX;
}

fn find_cursors(bucket: Range, shift: u32, by_subgroup: bool) {
    for (var digit = thread; digit < RADIX; digit += THREADS) {
        atomicStore(&cursors[digit], 0u);
    }
    workgroupBarrier();
    for (var done = 0u; done < bucket.length; done += THREADS) {
        if done + thread < bucket.length {
            atomicAdd(&cursors[digit_in(ordinal_of(read_item(bucket.start + done + thread)), shift)], 1u);
        }
    }
    workgroupBarrier();
    var owned = 0u;
    for (var digit = own_digit(0u); digit < min(own_digit(DIGITS_EACH), RADIX); digit++) {
        owned += atomicLoad(&cursors[digit]);
    }
    var cursor = bucket.start + workgroup_scan(owned, by_subgroup).before;
    for (var digit = own_digit(0u); digit < min(own_digit(DIGITS_EACH), RADIX); digit++) {
        cursor += atomicExchange(&cursors[digit], cursor);
    }
}

// Moves the first tile of `rest`.
fn scatter(rest: Range, shift: u32, by_subgroup: bool) {
    var items: array<Item, ITEMS>;
    var slots: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        items[k] = read_item(rest.start + min(tile_position(k), rest.length - 1u));
        slots[k] = select(RADIX - 1u, digit_in(ordinal_of(items[k]), shift), tile_position(k) < rest.length);
    }
    var in_tile = rank_tile(&slots, by_subgroup);
    for (var nth = 0u; nth < DIGITS_EACH && own_digit(nth) < RADIX; nth++) {
        atomicSub(&cursors[own_digit(nth)], in_tile[nth].start);
    }
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if tile_position(k) < rest.length {
            write_item(atomicLoad(&cursors[digit_in(ordinal_of(items[k]), shift)]) + slots[k], items[k]);
        }
    }
    workgroupBarrier();
    for (var nth = 0u; nth < DIGITS_EACH && own_digit(nth) < RADIX; nth++) {
        atomicAdd(&cursors[own_digit(nth)], in_tile[nth].start + in_tile[nth].length);
    }
}

// For FXC, it has one `return`.
fn read_item(at: u32) -> Item {
    var item: Item;
    if in_output {
        item.key = read_keys_out(at);
#if values_in
        item.value = read_values_out(at);
#endif
    } else {
        item.key = read_keys_in(at);
#if values_in
        item.value = read_values_in(at);
#endif
    }
    return item;
}

fn write_item(at: u32, item: Item) {
    if in_output {
        write_keys_in(at, item.key);
#if values_in
        write_values_in(at, item.value);
#endif
    } else {
        write_keys_out(at, item.key);
#if values_in
        write_values_out(at, item.value);
#endif
    }
}
