// The first pass of a cull. A workgroup runs the user's functions over a block of records, and packs the survivors at the
// block's own start.

#import custom
#import main
#import marks/layout
#import workgroup/scan

#switch packs_keys // or else each stays at its item's address
#switch has_two_words
#array addresses, keys
#writes addresses, keys, marks

// A byte of one word counts the survivors among every thread's kth record, so a chunk takes one scan.
#export const CULL_THREADS = 128u;
#export const CULL_ITEMS = 4u;

fn run_workgroup(block: u32, blocks: u32, index: u32) {
    join_warp(index);
    let by_subgroup = subgroups_line_up();
    let chunks = chunks_of(block, blocks);
    var end = chunks.x * CHUNK;
    for (var chunk = chunks.x; chunk < chunks.y; chunk++) {
        let first = chunk * CHUNK + thread;
        var keys: array<vec2u, ITEMS>;
        var verdicts = 0u;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let record = record_at(min(first + k * THREADS, count - 1u));
            if user_wgsort_keep(record) & (first + k * THREADS < count) {
                keys[k] = user_wgsort_key(record);
                verdicts |= 1u << (8u * k);
            }
        }
        workgroupBarrier();
        let scan = workgroup_scan(verdicts, by_subgroup);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if byte_of(verdicts, k) != 0u {
                store(end + byte_of(scan.before, k), first + k * THREADS, keys[k]);
            }
            end += byte_of(scan.total, k);
        }
    }
    if thread == 0u {
        write_marks(block, end - chunks.x * CHUNK);
    }
}

fn byte_of(word: u32, nth: u32) -> u32 {
    return (word >> (8u * nth)) & 0xffu;
}

fn store(place: u32, item: u32, key: vec2u) {
    write_addresses(place, item);
    if has_two_words() {
        write_keys(2u * item, key.y);
        write_keys(2u * item + 1u, key.x);
    } else {
        write_keys(select(item, place, packs_keys()), key.x);
    }
}
