// Writes to `minima` the least word of each group of ITEMS neighbouring items of a row.
//
// Every one of a row's first k items lies in one of the k groups whose minima come first. Were it in
// another, each of those k groups would hold an item that precedes it.

#import key_word
#import tiles

#param groups // in a row
#array minima
#writes minima

// The odd stride spreads a group's words over the banks.
#shared words: THREADS * (ITEMS + 1u)

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var number = workgroup.x; number < tile_count(); number += grid.x) {
        let tile = tile_at(number);
        let range = range_of(tile);
        var loaded: array<u32, ITEMS>;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            loaded[k] = key_word(range.start + min(k * THREADS + thread, range.length - 1u));
        }
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let position = k * THREADS + thread;
            set_words(position + position / ITEMS, loaded[k]);
        }
        workgroupBarrier();
        var least = 0xffffffffu;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            least = min(least, get_words(thread * (ITEMS + 1u) + k));
        }
        if tile.nth * THREADS + thread < params.groups {
            write_minima(number / div_ceil(count, TILE) * params.groups + tile.nth * THREADS + thread, least);
        }
        workgroupBarrier();
    }
}
