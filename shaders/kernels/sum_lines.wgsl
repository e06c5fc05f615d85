// Scans one block a workgroup, tile by tile. It writes each item's running sum, each line's total, or both.

#import main
#import sums/cells
#import sums/lines
#import sums/outputs
#import workgroup/broadcast

#flag HAS_TAILS // from `sum_tails.wgsl`. One block of rows needs none
#switch is_inclusive
#param empty_high, empty_low // the total of a line with no items
#writes tails

#if HAS_TAILS
#import sums/tails
#endif

// For each thread, a bit for each of its items that is the last of a line.
#shared last_items: THREADS
#atomic last_items

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    var start = Cut(0u, line_start(0u));
#if HAS_TAILS
    if workgroup > 0u {
        start = tail_of(workgroup - 1u).cut;
    }
    var end = tail_of(workgroup).cut;
#else
    var end = Cut(line_count(), line_start(line_count()));
#endif
#if !sums
    // The first pass has summed the rest.
    end.item = max(line_start(end.line), start.item);
#endif
    var coming = load(start.item, end.item);
    let by_subgroup = subgroups_line_up();
#if HAS_TAILS
    var carry = workgroup_scan(carried_into(workgroup, grid, start.line), by_subgroup).total;
#else
    var carry = Sum();
#endif
    set_last_items(thread, 0u);
    if thread == 0u {
        // Empty lines need a round too. If offsets fall, nothing is written.
        set_broadcast(0u, select(max(div_ceil(end.item - start.item, TILE), 1u), 0u, carry.z != 0u));
#if offsets
        if workgroup == 0u {
            write_tails(OFFSETS_FELL, carry.z);
            write_tails(LAST_OFFSET, select(0u, read_offsets(line_count()), line_count() > 0u));
        }
#endif
    }

    var first = start.item;
    var line = start.line + thread;
    for (var left = uniform_broadcast().x; left > 0u; left--) {
        let tile_end = Cut(end.line, min(first + TILE, end.item));
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_cell(1u + k * THREADS + thread, coming[k]);
        }
        coming = load(first + TILE, end.item);
        if restarts() {
            mark_last_items(line, first, tile_end);
        }
        workgroupBarrier();
        var lasts = 0u;
        if restarts() {
            lasts = atomicExchange(&last_items[thread], 0u);
        }
        carry = scan_cells(carry, lasts, by_subgroup);
        workgroupBarrier();
        line = end_lines(line, first, tile_end);
#if sums
        workgroupBarrier();
        store(first, end.item);
#endif
        workgroupBarrier();
        first += TILE;
    }
}

#if HAS_TAILS
// This thread's share of what earlier blocks have of the line.
fn carried_into(block: u32, blocks: u32, line: u32) -> Sum {
    var sum = Sum();
    for (var other = thread; other < select(block, blocks, SEGMENTS); other += THREADS) {
        let tail = tail_of(other);
        sum = combine(sum, select(Sum(0u, 0u, tail.sum.z), tail.sum, other < block && tail.cut.line == line));
    }
    return sum;
}
#endif

// Each thread loads the very items that it stores, so a scan can be in place.
fn load(first: u32, end: u32) -> Numbers {
    var numbers = Numbers();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let item = first + k * THREADS + thread;
        if item < end {
            numbers[k] = number_at(address_of(item));
        }
    }
    return numbers;
}

// A thread looks after every THREADS-th line.
fn mark_last_items(own_line: u32, first: u32, tile_end: Cut) {
    for (var line = own_line; line < tile_end.line && line_end(line) <= tile_end.item; line += THREADS) {
        if line_end(line) > first {
            let slot = line_end(line) - 1u - first;
            atomicOr(&last_items[slot / ITEMS], 1u << (slot % ITEMS));
        }
    }
}

// Takes the totals of this thread's lines that end in the tile, and returns its next line.
fn end_lines(own_line: u32, first: u32, tile_end: Cut) -> u32 {
    var line = own_line;
    for (; line < tile_end.line && line_end(line) <= tile_end.item; line += THREADS) {
        var total = vec2(params.empty_high, params.empty_low);
        if line_end(line) > line_start(line) {
            total = bits_of(get_cell(line_end(line) - first));
            if !is_inclusive() {
                // The cell is also the sum before the next line's first item.
                set_cell(line_end(line) - first, Number());
            }
        }
        store_total(line, total);
    }
    return line;
}

#if sums
fn store(first: u32, end: u32) {
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let slot = k * THREADS + thread;
        if first + slot < end {
            store_sum(address_of(first + slot), get_cell(slot + u32(is_inclusive())));
        }
    }
}
#endif
