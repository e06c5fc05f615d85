// Joins an item's narrow keys in the low bits of one word, the first at the top. Each keeps its bits, and so
// can be copied out again after the sort.

#import each_item
#import math

#array first, second, third?, fourth?
#param first_size, second_size, third_size // in bytes
#array words
#writes words

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var own = workgroup.x * THREADS * ITEMS + thread; own < item_count(); own += grid.x * THREADS * ITEMS) {
        var joined: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            joined[k] = keys_at(address_of_item(min(own + k * THREADS, item_count() - 1u)));
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if own + k * THREADS < item_count() {
                write_words(address_of_item(own + k * THREADS), joined[k]);
            }
        }
    }
}

fn keys_at(item: u32) -> u32 {
    var byte = params.first_start % 4u + item * params.first_size;
    var joined = append(0u, read_first(byte / 4u), byte, params.first_size);
    byte = params.second_start % 4u + item * params.second_size;
    joined = append(joined, read_second(byte / 4u), byte, params.second_size);
#if third
    byte = params.third_start % 4u + item * params.third_size;
    joined = append(joined, read_third(byte / 4u), byte, params.third_size);
#endif
#if fourth
    byte = params.fourth_start % 4u + item;
    joined = append(joined, read_fourth(byte / 4u), byte, 1u);
#endif
    return joined;
}

// A key is aligned to its size, so one word has all of it.
fn append(joined: u32, word: u32, byte: u32, size: u32) -> u32 {
    return (joined << (8u * size)) | ((word >> (byte % 4u * 8u)) & low_mask(8u * size));
}
