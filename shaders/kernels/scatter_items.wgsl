// Puts items of any size where their indices say. A thread takes one word of an item's place at a time.
//
// Where indices may repeat, two dispatches with no source first find the last item of each place. In one, every item
// writes its address there, and any of them stays. In the other, those that are later raise it.

#import bytes
#import each_item
#import indexed
#import main

#flag SHARES_WORDS // with the neighbouring places
#switch has_one_word, raises
#param size // of an item, in bytes
#param words // the most that a place reaches into
#array indices, source?, sink
#array winners? // what those two dispatches found
#writes sink
#if SHARES_WORDS
#atomic sink
#elif !source
#atomic sink
#endif

const WHOLE = 0xffffffffu;

// Some bits for a word of the sink, and which.
struct Store {
    word: u32,
    bits: u32,
    mask: u32,
}

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    let visits = item_count() * params.words;
    for (var first = workgroup * THREADS * ITEMS + thread; first < visits; first += grid * THREADS * ITEMS) {
        // All loads come before the first store, which they could not pass.
        var stores: array<Store, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            stores[k] = store_for(min(first + k * THREADS, visits - 1u));
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if first + k * THREADS < visits {
                apply(stores[k]);
            }
        }
    }
    report_strays(workgroup, thread);
}

fn store_for(visit: u32) -> Store {
    let words = select(params.words, 1u, has_one_word());
    let item = address_of_item(visit / words);
    let place = indexed(item, read_indices(item));
    var wanted = place != NOWHERE;
#if winners
    let winner = read_winners(select(0u, place, wanted));
    wanted = wanted && winner == item;
#endif
#if SHARES_WORDS
    let start = params.sink_start % 4u + select(0u, place, wanted) * params.size;
    let word = start / 4u + visit % words;
    // The bytes of the place that lie in this word. Its last word may have none.
    let end = min(4u * word + 4u, start + params.size);
    let begin = min(max(4u * word, start), end - 1u);
    let first = params.source_start % 4u + item * params.size + begin - start;
    let bytes = end - begin;
    let bits = bytes_within(read_source(first / 4u), read_source((first + bytes - 1u) / 4u), first, bytes);
    let above = 8u * (3u - (end - 1u) % 4u);
    let mask = (WHOLE << (32u - 8u * bytes)) >> above;
    return Store(word, bits >> above, select(0u, mask, wanted && 4u * word < end));
#elif source
    let nth = visit % words;
    return Store(place * words + nth, read_source(item * words + nth), select(0u, WHOLE, wanted));
#else
    return Store(place, item, select(0u, WHOLE, wanted));
#endif
}

fn apply(change: Store) {
    if change.mask == WHOLE && !raises() {
        write_sink(change.word, change.bits);
    } else if change.mask != 0u {
#if SHARES_WORDS
        replace_sink(change.word, change.mask, change.bits);
#elif !source
        if read_sink(change.word) < change.bits {
            raise_sink(change.word, change.bits);
        }
#endif
    }
}
