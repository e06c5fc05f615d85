// Draws a piece of a range's sample, and sorts it. A sample of one piece gives the splitters at once.

#import random
#import sample/pieces

#array keys_in?, halves_in?
#array addresses? // of long keys, unless each item is still at its own
#writes samples

#if LONG_KEY
#import long_key
#endif

const EXCHANGE_WORDS = LOCAL_SORT_WORDS;

fn take_piece(range: TiledRange, sample: Sample, piece: u32) {
    let length = piece_length(sample, piece);
    let numbers = numbered(0u, length);
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        items[k] = sample_at(range, sampled_position(range, sample.length, numbers[k] * sample.pieces + piece));
    }
    sort_by_keys(&items, length, subgroups_line_up(), true);
#if samples
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if is_filled(k, length) {
            #unroll
            for (var nth = 0u; nth < SAMPLE_WORDS; nth++) {
                write_samples(piece_start(sample, piece) + nth * PIECE + slot_of(k), items[k][nth]);
            }
        }
    }
#else
    keep_splitters(&items, length, sample, Range(0u, length));
#endif
}

// One from each of so many equal strata. That spreads the buckets' sizes no more than a free draw, and less in sorted input.
fn sampled_position(range: TiledRange, strata: u32, nth: u32) -> u32 {
    let stride = range.length / strata;
    let first = nth * stride + min(nth, range.length % strata);
    // A product, since a remainder would take twenty instructions.
    let fraction = scrambled(range.start + first) >> 16u;
    return first + (stride >> 16u) * fraction + (((stride & 0xffffu) * fraction) >> 16u);
}

fn sample_at(range: TiledRange, position: u32) -> Item {
    var at = range.start + position;
#if LONG_KEY
#if addresses
    at = read_addresses(at);
#endif
#if WIDE
    return Item(word_of_key(at, 0u), word_of_key(at, 1u), address_word(at));
#else
    return Item(word_of_key(at, 0u), address_word(at));
#endif
#elif WIDE
    let key = bits_that_count(read_keys_in(at), read_halves_in(at));
    return Item(key.x, key.y, position);
#else
    return Item(bits_that_count(read_keys_in(at), 0u).x, position);
#endif
}
