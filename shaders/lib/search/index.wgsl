// An index of the sorted keys, for very many queries. Level 1 has the ordinal of every 8th key, level 2 of every 64th, and
// so on, and each ends with the last key's. So three steps of a search read one sector, and all levels stay in the cache.

#import key

#export const INDEX_BITS = 3u;

#param index_span // a power of two, and no less than the keys
#array index
#if WIDE
#pairs index
#endif

// For the last of the first `keys` keys. The coarser levels come first.
fn index_slot(level: u32, keys: u32) -> u32 {
    return (params.index_span >> (INDEX_BITS * level + 2u)) + ((keys - 1u) >> (INDEX_BITS * level));
}

fn indexed_key(level: u32, keys: u32) -> vec2u {
#if WIDE
    return read_index(index_slot(level, keys));
#else
    return vec2(read_index(index_slot(level, keys)), 0u);
#endif
}
