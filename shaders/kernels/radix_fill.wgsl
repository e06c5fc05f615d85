// Writes the sorted keys of one byte. They follow from the totals, so no scatter need move them.

#import key
#import main
#import radix/tables
#import workgroup/scan

#array keys_out // as words
#writes keys_out

#shared ends: RADIX

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    let digits = min(vec2(thread, thread + 1u) * DIGITS_EACH, vec2(RADIX));
    var owned = 0u;
    for (var digit = digits.x; digit < digits.y; digit++) {
        owned += read_tables(total_cell(digit));
        set_ends(digit, owned);
    }
    let smaller = workgroup_scan(owned, subgroups_line_up()).before;
    for (var digit = digits.x; digit < digits.y; digit++) {
        set_ends(digit, smaller + get_ends(digit));
    }
    workgroupBarrier();

    let skipped = params.keys_out_start % 4u;
    let words = div_ceil(skipped + count, 4u);
    let share = div_ceil(words, grid * THREADS) * THREADS;
    var run = vec2(0u);
    for (var word = workgroup * share + thread; word < min((workgroup + 1u) * share, words); word += THREADS) {
        var bits = run.x * 0x01010101u;
        if 4u * word + 3u - skipped >= run.y {
            bits = read_keys_out(word);
            for (var byte = 0u; byte < 4u; byte++) {
                // A byte before the keys wraps round to past their end.
                let at = 4u * word + byte - skipped;
                if at < count {
                    if at >= run.y {
                        run = run_at(at);
                    }
                    bits = insertBits(bits, run.x, 8u * byte, 8u);
                }
            }
        }
        write_keys_out(word, bits);
    }
}

// The key at this place, and where its copies end.
fn run_at(at: u32) -> vec2u {
    var digit = 0u;
    for (var step = RADIX / 2u; step > 0u; step /= 2u) {
        digit += select(0u, step, get_ends(digit + step - 1u) <= at);
    }
    return vec2(key_of(digit << 24u) >> 24u, get_ends(digit));
}
