// Sorts each of the filter's buckets in a workgroup, and writes the items that are among the first params.top of their line.

#import select/buckets
#import select/outputs
#import select/radix_select
#import workgroup/entry
#import workgroup/local_sort

#writes members

const MAY_BE_SMOOTH = true;
const EXCHANGE_WORDS = max(LOCAL_SORT_WORDS, RADIX);

// The ranks in its line that a bucket fills.
struct Share {
    first: u32,
    length: u32,
    // Whether the sample has misled: too few items have survived, or a bucket has overflowed.
    is_misled: bool,
}

fn work_count() -> u32 {
    return line_count() * params.buckets;
}

// The last buckets mostly lie past the top, so they have the last numbers.
fn take_work(work: u32) {
    join_slots(work);
    let number = work % line_count();
    let bucket = work / line_count();
    let line = line_at(number);
    let first_member = member_cell(number, bucket, 0u);
    let share = share_of(number, bucket, min(params.top, line.length));
    if share.length == 0u {
        return;
    }
    if share.is_misled {
        list_ranks(line, share.first, share.length, first_member);
    }
    var items = load_members(line, first_member, share.length);
    sort_locally(&items, share.length, subgroups_line_up());

    // Each thread takes few items, since it must wait for a key's load before it stores the next.
    let kept = min(share.length, params.top - share.first);
    next_phase();
    store_words(column(&items, SLOT), spaced(first_slot, LANES), kept);
    for (var nth = thread; nth < kept; nth += THREADS) {
        store_kept(number, line, share.first + nth, get_exchange(nth));
    }
}

// A misled line is shared out anew, by rank.
fn share_of(number: u32, bucket: u32, wanted: u32) -> Share {
    const BEFORE = 0u;
    const ALL = 1u;
    const LARGEST = 2u;
    if thread <= LARGEST {
        set_exchange(thread, 0u);
    }
    workgroupBarrier();
    for (var other = thread; other < params.buckets; other += THREADS) {
        let size = read_sizes(size_cell(number, other));
        atomicAdd(&exchange[BEFORE], select(0u, size, other < bucket));
        atomicAdd(&exchange[ALL], size);
        atomicMax(&exchange[LARGEST], size);
    }
    workgroupBarrier();
    if thread == 0u {
        let is_misled = get_exchange(ALL) < wanted || get_exchange(LARGEST) > params.room;
        let first = select(get_exchange(BEFORE), bucket * params.room, is_misled);
        let length = select(read_sizes(size_cell(number, bucket)), min(wanted - first, params.room), is_misled);
        set_broadcast(0u, first);
        set_broadcast(1u, select(0u, length, first < wanted));
        set_broadcast(2u, u32(is_misled));
    }
    let words = uniform_broadcast();
    return Share(words.x, words.y, words.z != 0u);
}

// Makes the items of these ranks the members.
fn list_ranks(line: Line, first: u32, length: u32, first_member: u32) {
    var lower: Item;
    var upper: Item;
    for (var rank = first; rank <= first + length; rank += length) {
        lower = upper;
        upper = bound_after(line, rank);
    }
    if thread == 0u {
        set_exchange(0u, first_member);
    }
    workgroupBarrier();
    for (var index = thread; index < line.length; index += THREADS) {
        let item = item_at(line, index);
        if !precedes(item, lower) && precedes(item, upper) {
            write_members(atomicAdd(&exchange[0], 1u), index);
        }
    }
    storageBarrier();
}

fn load_members(line: Line, first_member: u32, length: u32) -> Items {
    var items: Items;
    if is_busy(length) {
        var cells = numbered(first_member, length);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            items[k] = item_at(line, read_members(cells[k]));
        }
    }
    return items;
}
