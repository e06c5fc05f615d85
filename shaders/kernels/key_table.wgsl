// For each key up to a bound, how many sorted keys are less. A search for each takes as long however
// many keys are missing.

#import lines
#import sorted_keys

#param bound
#param shift // of the ordinal's lowest bit that counts
#array table
#writes table

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var key = id.x; key <= params.bound; key += grid.x * THREADS) {
        var low = 0u;
        var high = count;
        while low < high {
            let middle = (low + high) / 2u;
            let is_less = sorted_key(middle) < key;
            low = select(low, middle + 1u, is_less);
            high = select(middle, high, is_less);
        }
        write_table(key, low);
    }
}

// One that does not fit a word is past any bound.
fn sorted_key(position: u32) -> u32 {
    let bits = sorted_bits(position);
    let shift = params.shift % 32u;
    if params.shift >= 32u {
        return bits.x >> shift;
    }
    return select((bits.y >> shift) | ((bits.x << 1u) << (31u - shift)), 0xffffffffu, (bits.x >> shift) != 0u);
}
