// Gathers runs of items that lie apart. A workgroup takes a chunk of them: as many whole runs as fill its slots.

#import lines
#import workgroup/slots

#const RUNS_EACH // the runs that a thread offers for one chunk

alias Runs = array<Range, RUNS_EACH>;

// A bit marks each slot where a run starts, so a slot finds its run by counting bits. `exchange` has those bits, LANES to a
// word. Then come the run of each warp's first slot, and for each run what to add to a slot to get its address.
const FIRST_RUNS = WARPS * ITEMS;
const RUN_OFFSETS = FIRST_RUNS + WARPS;
const RUNS_WORDS = RUN_OFFSETS + THREADS * RUNS_EACH + SCAN_CELLS;

// One scan counts the runs that have items, and adds up their lengths from this bit on.
const LENGTH_BIT = 13u;

struct Chunk {
    length: u32,
    runs: u32,
}

// Finds the address of each slot. An empty slot gets that of some item. No run may exceed the slots. Begins with a barrier.
fn gather_runs(runs: Runs, addresses: ptr<function, Words>, by_subgroup: bool) -> Chunk {
    var sum = 0u;
    #unroll
    for (var nth = 0u; nth < RUNS_EACH; nth++) {
        sum += scanned(runs[nth]);
    }
    next_phase();
    if thread < FIRST_RUNS {
        set_exchange(thread, 0u);
    }
    for (var at = THREADS + thread; at < FIRST_RUNS; at += THREADS) {
        set_exchange(at, 0u);
    }
    let scan = workgroup_scan(sum, by_subgroup);
    let chunk = cut_chunk(runs, scan);

    var before = scan.before;
    var unused = 0u;
    #unroll
    for (var nth = 0u; nth < RUNS_EACH; nth++) {
        if runs[nth].length > 0u && thread * RUNS_EACH + nth < chunk.runs {
            unused |= list_run(runs[nth], before & low_mask(LENGTH_BIT), before >> LENGTH_BIT);
        }
        before += scanned(runs[nth]);
    }
    next_phase();
    if is_busy(chunk.length) {
        *addresses = addresses_of_slots(chunk.length | (unused & params.zero));
    }
    return chunk;
}

fn scanned(run: Range) -> u32 {
    return (run.length << LENGTH_BIT) + min(run.length, 1u);
}

// The chunk ends before the first run that does not fit. Only the sums after that one can have overflowed.
fn cut_chunk(runs: Runs, scan: Scan) -> Chunk {
    var end = ((THREADS * RUNS_EACH) << SLOT_BITS) + min(scan.total >> LENGTH_BIT, SLOTS);
    var slot = scan.before >> LENGTH_BIT;
    #unroll
    for (var nth = 0u; nth < RUNS_EACH; nth++) {
        if slot + runs[nth].length > SLOTS {
            end = min(end, ((thread * RUNS_EACH + nth) << SLOT_BITS) + min(slot, SLOTS));
        }
        slot += runs[nth].length;
    }
    let first_end = ~greatest_of(~end);
    return Chunk(first_end & low_mask(SLOT_BITS), first_end >> SLOT_BITS);
}

fn list_run(run: Range, number: u32, slot: u32) -> u32 {
    set_exchange(RUN_OFFSETS + number, run.start - slot);
    for (var starting = div_ceil(slot, LANES * ITEMS); starting * (LANES * ITEMS) < slot + run.length; starting++) {
        set_exchange(FIRST_RUNS + starting, number - u32(starting * (LANES * ITEMS) == slot));
    }
    // See `measure_in_crowd` on why its result is kept.
    return atomicOr(&exchange[slot / LANES], 1u << (slot % LANES));
}

fn addresses_of_slots(length: u32) -> Words {
    var addresses: Words;
    var run = RUN_OFFSETS + get_exchange(FIRST_RUNS + warp);
    let any_address = get_exchange(RUN_OFFSETS);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let heads = get_exchange(warp * ITEMS + k);
        let address = get_exchange(run + countOneBits(heads << (31u - lane))) + slot_of(k);
        addresses[k] = select(any_address, address, is_filled(k, length));
        run += countOneBits(heads);
    }
    return addresses;
}
