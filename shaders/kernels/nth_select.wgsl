// A workgroup closes in on a line's wanted item. Each round counts the candidates between two bounds into bins, by the
// first word in which they may differ, and moves the bounds to the bin that holds the item. The last few are then ranked.
//
// The candidates are the bucket that holds the item. If the line has none, or its sample has misled, they are the
// whole line. One tile of them stays in registers, and more are read again in each round.

#import math
#import nth/queue
#import select/item
#import select/outputs
#import workgroup/broadcast
#import workgroup/entry
#import workgroup/scan

#const BINS_EACH // a thread
#flag HAS_BUCKETS
#if HAS_BUCKETS
#import nth/buckets
#endif

const TILE = THREADS * ITEMS;
const BINS = THREADS * BINS_EACH;
const BIN_BITS = firstLeadingBit(BINS);
const FEW = 32u;

// A word of padding in every 32 keeps a thread's bins out of its neighbours' banks.
#shared bins: BINS + BINS / 32u
#shared few: FEW * WORDS
// The least and the greatest word that a round has counted, the rank within its bin, and how many of the few are listed.
#shared findings: 4u
#atomic bins, findings
const LEAST = 0u;
const GREATEST = 1u;
const RANK = 2u;
const LISTED = 3u;

var<private> line: Line;
// In the line, or else in `listed`.
var<private> candidates: Range;
var<private> are_listed: bool;
var<private> items: Items;
// Each word of a candidate lies between those of these two.
var<private> lower: Item;
var<private> upper: Item;
// Of the wanted item, among the candidates.
var<private> rank: u32;

fn work_count() -> u32 {
    return queued_count();
}

fn take_work(work: u32) {
    let number = queued_line(work);
    line = line_at(number);
    rank = place_in(line.length);
    candidates = Range(0u, select(0u, line.length, rank < line.length));
    are_listed = false;
    lower = Item();
    upper = item_of(~vec2u(), line.length - 1u);
#if HAS_BUCKETS
    let by_subgroup = subgroups_line_up();
    keep_to_bucket(long_line(number), by_subgroup);
    load_tile(0u);
#else
    load_tile(0u);
    let by_subgroup = subgroups_line_up();
#endif
    for (var word = 0u; word < WORDS;) {
        word = close_in(word, by_subgroup);
    }
    rank_the_few(number);
}

#if HAS_BUCKETS
fn keep_to_bucket(own: LongLine, by_subgroup: bool) {
    clear_bins(vec2(0u, BINS));
    for (var bucket = thread; bucket < params.buckets && candidates.length > params.longest_whole; bucket += THREADS) {
        set_bins(bin_cell(bucket), read_sizes(size_cell(own.table, bucket)));
    }
    let bin = bin_of_rank(0u, 0u, by_subgroup);
    if bin.x > 0u && bin.y > 0u && bin.x <= own.room {
        candidates = Range(own.lists + bin.y * own.room, bin.x);
        are_listed = true;
        rank = get_findings(RANK);
        lower[0] = read_splitters(splitter_cell(own.table, bin.y - 1u, 0u));
        upper[0] = read_splitters(splitter_cell(own.table, bin.y, 0u));
    }
}
#endif

// Slots past the last candidate get an index past the line's end, which is out of bounds.
fn load_tile(first: u32) {
#if HAS_BUCKETS
    if are_listed {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let nth = first + k * THREADS + thread;
            #unroll
            for (var word = 0u; word < WORDS; word++) {
                let found = read_listed((candidates.start + min(nth, candidates.length - 1u)) * WORDS + word);
                items[k][word] = select(0xffffffffu, found, nth < candidates.length);
            }
        }
        return;
    }
#endif
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        items[k] = item_at(line, first + k * THREADS + thread);
    }
}

fn turn_to_tile(first: u32) {
    if candidates.length > TILE {
        load_tile(first);
    }
}

fn is_candidate(k: u32) -> bool {
    var is_within = true;
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        // FXC gets this wrong as one comparison of two differences.
        is_within &= (lower[word] <= items[k][word]) & (items[k][word] <= upper[word]);
    }
    return is_within;
}

// One round. Returns the word for the next, or WORDS if few candidates are left.
fn close_in(word: u32, by_subgroup: bool) -> u32 {
    let start = word_of(lower, word);
    let shift = max(32u - countLeadingZeros(word_of(upper, word) - start), BIN_BITS) - BIN_BITS;
    clear_bins(vec2(0xffffffffu, 0u));
    count_into_bins(word, start, shift);
    let bin = bin_of_rank(start, shift, by_subgroup);
    rank = get_findings(RANK);
    #unroll
    for (var nth = 0u; nth < WORDS; nth++) {
        lower[nth] = select(lower[nth], bin.y, nth == word);
        upper[nth] = select(upper[nth], bin.z, nth == word);
    }
    return select(word + u32(bin.y == bin.z), WORDS, bin.x <= FEW);
}

fn bin_cell(bin: u32) -> u32 {
    return bin + bin / 32u;
}

fn clear_bins(extremes: vec2u) {
    #unroll
    for (var k = 0u; k < BINS_EACH; k++) {
        set_bins(bin_cell(thread * BINS_EACH + k), 0u);
    }
    if thread == 0u {
        set_findings(LEAST, extremes.x);
        set_findings(GREATEST, extremes.y);
        set_findings(LISTED, 0u);
        set_broadcast(0u, 0u);
    }
    workgroupBarrier();
}

fn count_into_bins(word: u32, start: u32, shift: u32) {
    var least = 0xffffffffu;
    var greatest = 0u;
    for (var first = 0u; first < candidates.length; first += TILE) {
        turn_to_tile(first);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if is_candidate(k) {
                let own = word_of(items[k], word);
                atomicAdd(&bins[bin_cell((own - start) >> shift)], 1u);
                least = min(least, own);
                greatest = max(greatest, own);
            }
        }
    }
    atomicMin(&findings[LEAST], least);
    atomicMax(&findings[GREATEST], greatest);
}

// Its size, which is 0 if there is none, and its bounds. Those are cut to the words that occur, which skips the bits that all share.
fn bin_of_rank(start: u32, shift: u32, by_subgroup: bool) -> vec3u {
    workgroupBarrier();
    var sum = 0u;
    #unroll
    for (var k = 0u; k < BINS_EACH; k++) {
        sum += get_bins(bin_cell(thread * BINS_EACH + k));
    }
    var left = rank - workgroup_scan(sum, by_subgroup).before;
    if left < sum {
        var bin = thread * BINS_EACH;
        for (; left >= get_bins(bin_cell(bin)); bin++) {
            left -= get_bins(bin_cell(bin));
        }
        let first = start + (bin << shift);
        set_findings(RANK, left);
        set_broadcast(0u, get_bins(bin_cell(bin)));
        set_broadcast(1u, max(first, get_findings(LEAST)));
        set_broadcast(2u, first + min(low_mask(shift), get_findings(GREATEST) - first));
    }
    return uniform_broadcast();
}

fn rank_the_few(number: u32) {
    for (var first = 0u; first < candidates.length; first += TILE) {
        turn_to_tile(first);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if is_candidate(k) {
                let nth = atomicAdd(&findings[LISTED], 1u);
                #unroll
                for (var word = 0u; word < WORDS; word++) {
                    set_few(word * FEW + nth, items[k][word]);
                }
            }
        }
    }
    workgroupBarrier();
    let listed = get_findings(LISTED);
    for (var own = thread; own < listed; own += THREADS) {
        var preceding = 0u;
        for (var other = 0u; other < listed; other++) {
            preceding += u32(precedes(one_of_few(other), one_of_few(own)));
        }
        if preceding == rank {
            store_kept(number, line, 0u, get_few(SLOT * FEW + own));
        }
    }
}

// An index that varies would put the item in memory.
fn word_of(item: Item, word: u32) -> u32 {
    return select(select(item[SLOT], item[KEY_WORDS - 1u], word < KEY_WORDS), item[0], word == 0u);
}

fn one_of_few(nth: u32) -> Item {
    return item_of(vec2(get_few(nth), get_few((KEY_WORDS - 1u) * FEW + nth)), get_few(SLOT * FEW + nth));
}
