// Counts each row's marks. If its sample has misled, so that too few or too many items are marked, this one workgroup finds a
// better threshold by radix select and marks the row again.

#import digits
#import filter/marking
#import workgroup/broadcast
#import workgroup/scan

#param top
#writes marks

#shared counts: RADIX
#atomic counts

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let by_subgroup = subgroups_line_up();
    let tiles_each = div_ceil(count, TILE);
    for (var row = workgroup.x; row < line_count(); row += grid.x) {
        let line = line_at(row);
        for (var is_mended = false;; is_mended = true) {
            let is_misled = settle(row, line.length, by_subgroup);
            if thread == 0u {
                set_broadcast(0u, u32(is_misled));
            }
            if uniform_broadcast().x == 0u || is_mended {
                break;
            }
#if entries
            if thread == 0u {
                write_marks(heading_cell(row, LISTED), 0u);
            }
#endif
            storageBarrier();
            let threshold = fitting_threshold(line);
            for (var nth = 0u; nth < tiles_each; nth++) {
                mark_tile(row * tiles_each + nth, threshold, thread);
            }
            storageBarrier();
        }
    }
}

#if entries
fn settle(row: u32, length: u32, by_subgroup: bool) -> bool {
    let marked = read_marks(heading_cell(row, LISTED));
    return marked < min(params.top, length) || marked > params.room;
}
#else
// Returns whether the sample has misled.
fn settle(row: u32, length: u32, by_subgroup: bool) -> bool {
    let marked = sum_marked(row * div_ceil(count, TILE), div_ceil(count, TILE), by_subgroup);
    if thread == 0u {
        write_marks(heading_cell(row, FILLERS), min(length, params.room) - marked);
    }
    return length > params.room && (marked < params.top || marked > params.room);
}

// Returns the row's total.
fn sum_marked(first_tile: u32, tiles: u32, by_subgroup: bool) -> u32 {
    let each = div_ceil(tiles, THREADS);
    let first = first_tile + min(thread * each, tiles);
    let end = min(first + each, first_tile + tiles);
    var own = 0u;
    for (var tile = first; tile < end; tile += ITEMS) {
        var marked = marked_from(tile, end);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            own += marked[k];
        }
    }
    let scan = workgroup_scan(own, by_subgroup);
    var before = scan.before;
    for (var tile = first; tile < end; tile += ITEMS) {
        var marked = marked_from(tile, end);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if tile + k < end {
                write_marks(marked_before_cell(tile + k), before);
            }
            before += marked[k];
        }
    }
    return scan.total;
}

fn marked_from(tile: u32, end: u32) -> array<u32, ITEMS> {
    var marked: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        marked[k] = select(0u, read_marks(marked_cell(min(tile + k, end - 1u))), tile + k < end);
    }
    return marked;
}
#endif

// It finds the digits of the last item to keep, from the top, until all that share those fit the list.
fn fitting_threshold(line: Line) -> Entry {
    var found = Entry();
    var known = Entry();
    var earlier = 0u;
    var tied = line.length;
    for (var place = 0u; place < 3u * 32u; place += RADIX_BITS) {
        let shift = 32u - RADIX_BITS - place % 32u;
        let in_word = Entry(vec3(place / 32u) == vec3(0u, 1u, 2u));
        let is_wanted = earlier + tied > params.room && (WIDE || in_word.y == 0u);
        for (var digit = thread; digit < RADIX; digit += THREADS) {
            set_counts(digit, 0u);
        }
        workgroupBarrier();
        for (var first = thread; is_wanted && first < line.length; first += THREADS * ITEMS) {
            count_digits(line, first, found, known, in_word, shift);
        }
        workgroupBarrier();
        if is_wanted {
            var digit = 0u;
            for (; digit < RADIX - 1u && earlier + get_counts(digit) < params.top; digit++) {
                earlier += get_counts(digit);
            }
            tied = get_counts(digit);
            found |= in_word * (digit << shift);
            known |= in_word * ((RADIX - 1u) << shift);
        }
        workgroupBarrier();
    }
    return (found | ~known) & NO_ENTRY;
}

// Of the items whose `known` bits are those `found`.
fn count_digits(line: Line, first: u32, found: Entry, known: Entry, in_word: Entry, shift: u32) {
    var digits: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let entry = entry_at(line, first + k * THREADS);
        let is_tied = all((entry & known) == found) & (entry.z != NO_ENTRY.z);
        digits[k] = select(RADIX, (dot(entry, in_word) >> shift) % RADIX, is_tied);
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if digits[k] < RADIX {
            atomicAdd(&counts[digits[k]], 1u);
        }
    }
}
