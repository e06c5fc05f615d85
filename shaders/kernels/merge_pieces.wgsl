// Merges all the sorted pieces of each line at once. An item's place is the number of items that
// precede it, which a binary search of each piece finds.
//
// That is much work an item, but it takes one dispatch, and short sorts leave the GPU idle anyway.

#import arrays
#import key
#import lines
#import math

#param piece // its length, a power of two

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var nth = id.x; nth < line_count() * count; nth += grid.x * THREADS) {
        let line = line_at(nth / count);
        let index = nth % count;
        if index >= line.length {
            continue;
        }
        let key = read_keys_in(line.start + index);
#if values_in
        let value = read_values_in(line.start + index);
#endif
        var place = line.start;
        for (var piece = 0u; piece * params.piece < line.length; piece += ITEMS) {
            place += count_preceding(line, piece, index, ordinal(key) & params.key_mask);
        }
        write_keys_out(place, key);
#if values_in
        write_values_out(place, value);
#endif
    }
}

// Searches ITEMS pieces in step, so that their loads are under way together. Equal words precede the
// item only in earlier pieces, and in its own its place is known.
fn count_preceding(line: Line, first_piece: u32, index: u32, word: u32) -> u32 {
    var ends: array<u32, ITEMS>;
    var greatest: array<u32, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        ends[k] = line.start + (first_piece + k) * params.piece;
        greatest[k] = word - u32((first_piece + k) * params.piece > index);
    }
    // Halving, and then a last step of one for a piece that precedes whole.
    for (var reach = params.piece; reach > 0u; reach /= 2u) {
        let stride = max(reach / 2u, 1u);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let other = ordinal(read_keys_in(min(ends[k] + stride - 1u, line.start + line.length - 1u))) & params.key_mask;
            ends[k] += select(0u, stride, other <= greatest[k]);
        }
    }
    var preceding = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let start = (first_piece + k) * params.piece;
        // Nothing is less than zero.
        let found = select(min(ends[k] - line.start, max(line.length, start)), start, greatest[k] > word);
        preceding += select(found, index, index - start < params.piece) - start;
    }
    return preceding;
}
