// Draws a piece of a range's sample, and sorts it. A sample of one piece gives the splitters at once.

#import random
#import sample/pieces

#array keys_in, halves_in?
#writes samples

const EXCHANGE_WORDS = LOCAL_SORT_WORDS;

fn take_piece(range: TiledRange, sample: Sample, piece: u32) {
    let length = piece_length(sample, piece);
    let numbers = numbered(0u, length);
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let position = sampled_position(range, sample.length, numbers[k] * sample.pieces + piece);
        let key = key_at(range.start + position);
        items[k][KEY_WORDS] = position;
        items[k][KEY_WORDS - 1u] = key.y;
        items[k][0] = key.x;
    }
    sort_locally(&items, length, subgroups_line_up());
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

fn key_at(at: u32) -> vec2u {
#if WIDE
    return bits_that_count(read_keys_in(at), read_halves_in(at));
#else
    return bits_that_count(read_keys_in(at), 0u);
#endif
}
