// The one read of a very long line. It counts the items before the first splitter, and those up to the last join their buckets.

#import main
#import nth/buckets
#import select/item
#import workgroup/broadcast

#const BATCHES // of ITEMS loads. A thread has a bit of one word for each load
#atomic sizes
#writes listed

#export const MOST_BUCKETS = 128u;
const TILE = THREADS * ITEMS * BATCHES;

#shared own_splitters: MOST_BUCKETS * WORDS
// The few candidates of a tile pass through the stage, so that each gets a thread.
#shared stage: THREADS
// How many of those each bucket has, and then how many the tile has.
#shared tallies: MOST_BUCKETS + 1u
#shared starts: MOST_BUCKETS
#atomic tallies

// The lines share the workgroups out evenly. Neighbours have neighbouring lines, which off the last axis share sectors of memory.
fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    let lines = max(queued_count(), 1u);
    let shares = max(grid / lines, 1u);
    for (var work = workgroup; work < queued_count() * shares; work += grid) {
        let line = long_line(queued_line(work % lines));
        for (var cell = thread; cell < params.buckets * WORDS; cell += THREADS) {
            set_own_splitters(cell, read_splitters(splitter_cell(line.table, 0u, cell)));
            set_tallies(min(cell, params.buckets), 0u);
        }
        let length = from_first_thread(vec3(line.cells.length), thread).x;
        for (var first = work / lines * TILE; first < length; first += shares * TILE) {
            partition_tile(line, first + thread, thread);
        }
    }
}

fn splitter(bucket: u32) -> Item {
    let first = bucket * WORDS;
    return item_of(vec2(get_own_splitters(first), get_own_splitters(first + KEY_WORDS - 1u)), get_own_splitters(first + SLOT));
}

// A thread takes every THREADS-th item from `first` on.
fn partition_tile(line: LongLine, first: u32, thread: u32) {
    var left = candidates_in(line.cells, first);
    var own_place = atomicAdd(&tallies[params.buckets], countOneBits(left));
    workgroupBarrier();
    if thread == 0u {
        set_broadcast(0u, atomicExchange(&tallies[params.buckets], 0u));
    }
    let total = uniform_broadcast().x;
    for (var done = 0u; done < max(total, 1u); done += THREADS) {
        for (; left != 0u && own_place < done + THREADS; own_place++) {
            set_stage(own_place - done, first + firstTrailingBit(left) * THREADS);
            left &= left - 1u;
        }
        workgroupBarrier();
        deal(line, thread, done + thread < total);
    }
}

// Returns a bit for each, and counts the items before them.
fn candidates_in(line: Line, first: u32) -> u32 {
    let lower = splitter(0u);
    let upper = splitter(params.buckets - 1u);
    var before = 0u;
    var up_to_last = 0u;
    for (var done = 0u; done < BATCHES * ITEMS; done += ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let index = first + (done + k) * THREADS;
            let item = item_at(line, index);
            before |= u32(precedes(item, lower)) << (done + k);
            up_to_last |= u32(!precedes(upper, item) & (index < line.length)) << (done + k);
        }
    }
    atomicAdd(&tallies[0], countOneBits(before));
    return up_to_last & ~before;
}

// The workgroup adds to each bucket's size once, for all that are on the stage.
fn deal(line: LongLine, thread: u32, has_item: bool) {
    var item = item_at(line.cells, select(0u, get_stage(thread), has_item));
    var bounds = vec2(1u, params.buckets - 1u);
    while bounds.x < bounds.y {
        let middle = (bounds.x + bounds.y) / 2u;
        bounds = select(vec2(bounds.x, middle), vec2(middle + 1u, bounds.y), precedes(splitter(middle), item));
    }
    var nth = 0u;
    if has_item {
        nth = atomicAdd(&tallies[bounds.x], 1u);
    }
    workgroupBarrier();
    for (var bucket = thread; bucket < params.buckets; bucket += THREADS) {
        let tally = atomicExchange(&tallies[bucket], 0u);
        if tally > 0u {
            set_starts(bucket, add_sizes(size_cell(line.table, bucket), tally));
        }
    }
    workgroupBarrier();
    nth += get_starts(bounds.x);
    if has_item && nth < line.room {
        #unroll
        for (var word = 0u; word < WORDS; word++) {
            write_listed((line.lists + bounds.x * line.room + nth) * WORDS + word, item[word]);
        }
    }
}
