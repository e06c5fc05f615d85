// Sorts each run that is too long for a tile in one workgroup, digit by digit, back and forth between
// the spare (`_in`) and the output. With WIDE, `values` are the keys' low words.
//
// It is the way out when digits that looked independent were not, and is built to be short.

#include common/key
#include common/lines
#include sweep/route
#include workgroup/rank

var<workgroup> found_run: Line;
var<workgroup> differing: array<atomic<u32>, 2>;
var<workgroup> differing_found: vec2u;
// Where the next item of each digit goes.
var<workgroup> cursors: array<atomic<u32>, RADIX>;

var<private> in_output: bool;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    invocation: Invocation,
) {
    join_team(invocation);
    for (var nth = workgroup.x; nth < outcome().long_runs; nth += grid.x) {
        if thread == 0u {
            found_run = Line(read_long_runs(2u * nth), read_long_runs(2u * nth + 1u));
            atomicStore(&differing[0], 0u);
            atomicStore(&differing[1], 0u);
        }
        sort_run(workgroupUniformLoad(&found_run), subgroups_line_up());
    }
}

fn sort_run(run: Line, by_subgroup: bool) {
    var is_home = outcome().finish == FINISH_FROM_OUTPUT;
    in_output = is_home;
    let first = ordinal_of(read_item(run.start));
    var seen = vec2(0u);
    for (var done = 0u; done < run.length; done += THREADS) {
        seen |= ordinal_of(read_item(run.start + min(done + thread, run.length - 1u))) ^ first;
    }
    atomicOr(&differing[0], seen.x);
    atomicOr(&differing[1], seen.y);
    workgroupBarrier();
    if thread == 0u {
        differing_found = vec2(atomicLoad(&differing[0]), atomicLoad(&differing[1]));
    }
    let bits = workgroupUniformLoad(&differing_found);
    // After the 64 bits comes a pass by none, which brings the run home.
    for (var shift = 0u; shift <= 64u; shift += RADIX_BITS) {
        if digit_in(bits, shift) != 0u || (shift == 64u && !is_home) {
            find_cursors(run, shift, by_subgroup);
            for (var done = 0u; done < run.length; done += THREADS * ITEMS) {
                scatter(Line(run.start + done, run.length - done), shift, by_subgroup);
            }
            storageBarrier();
            workgroupBarrier();
            is_home = !is_home;
            in_output = is_home;
        }
    }
}

fn ordinal_of(item: vec2u) -> vec2u {
    return wide_ordinal(item.x, select(0u, item.y, WIDE)) & vec2(params.key_mask, select(0u, 0xffffffffu, WIDE));
}

fn digit_in(bits: vec2u, shift: u32) -> u32 {
    return (select(select(0u, bits.x, shift < 64u), bits.y, shift < 32u) >> (shift % 32u)) % RADIX;
}

fn find_cursors(run: Line, shift: u32, by_subgroup: bool) {
    for (var digit = thread; digit < RADIX; digit += THREADS) {
        atomicStore(&cursors[digit], 0u);
    }
    workgroupBarrier();
    for (var done = 0u; done < run.length; done += THREADS) {
        if done + thread < run.length {
            atomicAdd(&cursors[digit_in(ordinal_of(read_item(run.start + done + thread)), shift)], 1u);
        }
    }
    workgroupBarrier();
    var owned = 0u;
    for (var digit = own_digit(0u); digit < min(own_digit(DIGITS_EACH), RADIX); digit++) {
        owned += atomicLoad(&cursors[digit]);
    }
    var cursor = run.start + workgroup_scan(owned, by_subgroup).before;
    for (var digit = own_digit(0u); digit < min(own_digit(DIGITS_EACH), RADIX); digit++) {
        cursor += atomicExchange(&cursors[digit], cursor);
    }
}

// Moves the first tile of `rest`.
fn scatter(rest: Line, shift: u32, by_subgroup: bool) {
    var items: array<vec2u, ITEMS>;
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

// One `return`, for FXC.
fn read_item(at: u32) -> vec2u {
    var item = vec2(0u);
    if in_output {
        item.x = read_keys_out(at);
#if VALUES
        item.y = read_values_out(at);
#endif
    } else {
        item.x = read_keys_in(at);
#if VALUES
        item.y = read_values_in(at);
#endif
    }
    return item;
}

fn write_item(at: u32, item: vec2u) {
    if in_output {
        write_keys_in(at, item.x);
#if VALUES
        write_values_in(at, item.y);
#endif
    } else {
        write_keys_out(at, item.x);
#if VALUES
        write_values_out(at, item.y);
#endif
    }
}
