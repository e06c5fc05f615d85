// A workgroup whose items stay in registers, and pass through `exchange` one word at a time. So it holds as many
// items as its memory has words.
//
// Each warp has a range of the slots. A warp with no items skips each phase, and the others take their empty slots along,
// which spares a branch for each item.
//
// The kernel defines EXCHANGE_WORDS. Scans take the last SCAN_CELLS of them.

#import workgroup/exchange
#import workgroup/broadcast
#import workgroup/word_scan

#atomic exchange
#expects EXCHANGE_WORDS

const SLOTS = THREADS * ITEMS;
// They hold any number up to SLOTS.
const SLOT_BITS = 14u;

// The thread's first slot, and the first of the consecutive ones that some phases give it instead.
var<private> first_slot: u32;
var<private> first_consecutive: u32;

// Zero between the calls of `greatest_of`.
var<workgroup> greatest_offered: atomic<u32>;

// The first call for each piece of work, with its number. A barrier must follow before the first `greatest_of`.
fn join_slots(number: u32) {
    first_slot = tile_position(0u) + number * params.zero;
    first_consecutive = thread * ITEMS + number * params.zero;
    if thread == 0u {
        atomicStore(&greatest_offered, 0u);
    }
}

// A barrier, after which the compiler cannot know that the slots are the same. Left to itself, it keeps what one phase has
// made of each slot for the next, at a register each, and then has none left to overlap its loads.
fn next_phase() {
    workgroupBarrier();
    first_slot += first_slot * params.zero;
    first_consecutive += first_consecutive * params.zero;
}

fn is_busy(length: u32) -> bool {
    return warp * (LANES * ITEMS) < length;
}

// The item stays a constant here, which spares a register for each.
fn is_filled(item: u32, length: u32) -> bool {
    return i32(item * LANES) < i32(length - first_slot);
}

fn slot_of(item: u32) -> u32 {
    return first_slot + item * LANES;
}

// A number for each slot, from `start` on. Empty slots repeat the last.
fn numbered(start: u32, length: u32) -> Words {
    var numbers: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        numbers[k] = min(start + first_slot + k * LANES, start + length - 1u);
    }
    return numbers;
}

fn get_row_sum(cell: u32) -> Sum {
    return get_exchange(EXCHANGE_WORDS - SCAN_CELLS + cell);
}

fn set_row_sum(cell: u32, sum: Sum) {
    set_exchange(EXCHANGE_WORDS - SCAN_CELLS + cell, sum);
}

// The greatest of all threads' words, in a form that may guard a barrier. Ends with a barrier.
fn greatest_of(word: u32) -> u32 {
    atomicMax(&greatest_offered, word);
    workgroupBarrier();
    if thread == 0u {
        set_broadcast(0u, atomicExchange(&greatest_offered, 0u));
    }
    return uniform_broadcast().x;
}

// Ends the phase.
fn store_words(words: Words, cells: Words, length: u32) {
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(cells[k], words[k]);
        }
    }
    next_phase();
}

fn load_words(cells: Words, length: u32) -> Words {
    var words: Words;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            words[k] = get_exchange(cells[k]);
        }
    }
    return words;
}

fn spaced(first: u32, step: u32) -> Words {
    var cells: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        cells[k] = first + k * step;
    }
    return cells;
}

// Each slot gets the word of the slot that is its origin.
fn pulled(words: Words, origins: Words, length: u32) -> Words {
    next_phase();
    store_words(words, spaced(first_slot, LANES), length);
    return load_words(origins, length);
}

// Each word goes to the slot that is its place. An empty slot's place is no item's.
fn pushed(words: Words, places: Words, length: u32) -> Words {
    next_phase();
    store_words(words, places, length);
    return load_words(spaced(first_slot, LANES), length);
}
