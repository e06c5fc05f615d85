// The one read of the filter's keys. The few items that reach their line's threshold join their buckets.

#import main
#import math
#import select/buckets
#import select/item

#const BATCHES // of ITEMS loads. A thread has a bit of one word for each load
#atomic sizes
#writes members

const TILE = THREADS * ITEMS * BATCHES;

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    // Neighbouring lines have neighbouring numbers, since off the last axis they share sectors of memory.
    for (var tile = workgroup; tile < line_count() * div_ceil(count, TILE); tile += grid) {
        let number = tile % line_count();
        let line = line_at(number);
        let first = tile / line_count() * TILE + thread;
        for (var left = survivors(line, first, splitter(number, params.buckets - 1u)); left != 0u; left &= left - 1u) {
            let index = first + firstTrailingBit(left) * THREADS;
            let bucket = bucket_of(number, item_at(line, index));
            let nth = add_sizes(size_cell(number, bucket), 1u);
            if nth < params.room {
                write_members(member_cell(number, bucket, nth), index);
            }
        }
    }
}

fn splitter(number: u32, bucket: u32) -> Item {
    var item: Item;
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        item[word] = read_splitters(splitter_cell(number, bucket, word));
    }
    return item;
}

// A bit for every THREADS-th item from `first` on.
fn survivors(line: Line, first: u32, threshold: Item) -> u32 {
    var bits = 0u;
    for (var done = 0u; done < BATCHES * ITEMS && first + done * THREADS < line.length; done += ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let index = first + (done + k) * THREADS;
            bits |= u32(!precedes(threshold, item_at(line, index)) & (index < line.length)) << (done + k);
        }
    }
    return bits;
}

fn bucket_of(number: u32, item: Item) -> u32 {
    var bounds = vec2(0u, params.buckets - 1u);
    while bounds.x < bounds.y {
        let middle = (bounds.x + bounds.y) / 2u;
        bounds = select(vec2(bounds.x, middle), vec2(middle + 1u, bounds.y), precedes(splitter(number, middle), item));
    }
    return bounds.x;
}
