// Puts each row's short list of `entries` in order: each counts those that precede it. A workgroup ranks only OWNERS of
// them, and shares the list out among its threads, so that even one list fills the device.

#import filter/entry
#import filter/layout
#import math
#import top_outputs

#const OWNERS // at most THREADS
#param room // in a list
#param rank // of the minimum that becomes the threshold, or the first that is not kept
#array entries
#array order? // for the survivors' addresses. Without it, the lists are of the groups' minima
#writes order

#shared ranks: OWNERS
#atomic ranks

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let each = div_ceil(params.room, OWNERS);
    for (var number = workgroup.x; number < line_count() * each; number += grid.x) {
        let row = number / each;
        let first_owner = number % each * OWNERS;
        let listed = list_length(row);
        let own = listed_entry(row, first_owner + thread % OWNERS, params.room);
        if thread < OWNERS {
            set_ranks(thread, 0u);
        }
        workgroupBarrier();
        if first_owner < listed {
            add_preceding(row, first_owner, listed, thread);
        }
        workgroupBarrier();
        if thread < OWNERS && first_owner + thread < listed {
            place(row, own, get_ranks(thread));
        }
    }
}

fn listed_entry(row: u32, nth: u32, listed: u32) -> Entry {
    let at = 3u * (row * params.room + min(nth, listed - 1u));
    let low = select(0u, read_entries(at + 1u), WIDE);
    return select(NO_ENTRY, Entry(read_entries(at), low, read_entries(at + 2u)), nth < listed);
}

fn add_preceding(row: u32, first_owner: u32, listed: u32, thread: u32) {
    var owners: array<Entry, OWNERS>;
    var preceding = array<u32, OWNERS>();
    #unroll
    for (var nth = 0u; nth < OWNERS; nth++) {
        owners[nth] = listed_entry(row, first_owner + nth, listed);
    }
    for (var first = thread; first < listed; first += THREADS * ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let other = listed_entry(row, first + k * THREADS, listed);
            #unroll
            for (var nth = 0u; nth < OWNERS; nth++) {
                let is_earlier_twin = MAY_REPEAT & all(other == owners[nth]) & (first + k * THREADS < first_owner + nth);
                preceding[nth] += u32(comes_before(other, owners[nth]) | is_earlier_twin);
            }
        }
    }
    #unroll
    for (var nth = 0u; nth < OWNERS; nth++) {
        atomicAdd(&ranks[nth], preceding[nth]);
    }
}

#if order
const MAY_REPEAT = false;

fn list_length(row: u32) -> u32 {
    return min(read_marks(heading_cell(row, LISTED)), params.room);
}

fn place(row: u32, entry: Entry, rank: u32) {
    if rank < params.rank {
        write_order(row * params.rank + rank, line_at(row).start + entry.z);
        write_outputs(row * params.rank + rank, line_at(row), entry.z);
    }
}
#else
#import filter/heading

// Two groups may have drawn the same item, or none.
const MAY_REPEAT = true;

fn list_length(row: u32) -> u32 {
    return params.room;
}

fn place(row: u32, entry: Entry, rank: u32) {
    if rank == params.rank {
        begin_heading(row, entry);
    }
}
#endif
