// Builds the index of `search/index.wgsl`. A thread takes a key of level 1.

#import key
#import lines
#import math
#import search/index
#import sides

#param index_levels
#writes index

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var nth = id.x; nth < div_ceil(count, 1u << INDEX_BITS); nth += grid.x * THREADS) {
        let keys = min((nth + 1u) << INDEX_BITS, count);
        let key = field_of(keys - 1u, false);
        let levels = select(countTrailingZeros(keys) / INDEX_BITS, params.index_levels, keys == count);
        for (var level = 1u; level <= min(levels, params.index_levels); level++) {
#if WIDE
            write_index(index_slot(level, keys), key);
#else
            write_index(index_slot(level, keys), key.x);
#endif
        }
    }
}
