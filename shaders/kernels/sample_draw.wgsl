// Sorts a sample of each part, and writes the part's splitters. One workgroup a part. It also starts
// the decisions for the local sort.

#import decisions/writer
#import random
#import sample/splitters
#import tiles
#import workgroup/counting

#param chunk // a part that is no longer stays whole
#param least_bucket // neighbouring buckets are merged up to this mean size
#param ends_in_output // the last level leaves the items there
#array keys_in, halves_in?

const SAMPLES = THREADS * ITEMS;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    if workgroup.x == 0u && thread == 0u {
        start_local_sort(select(IN_ALTERNATE, IN_OUTPUT, params.ends_in_output != 0u), 0u, 0u);
    }
    for (var number = workgroup.x; number < part_count(); number += grid.x) {
        let part = part_at(number).range;
        let merged = buckets_to_merge(part.length);
        if merged < BUCKETS {
            var items = draw_sample(part);
            sort_by_counting(&items, SAMPLES, subgroups_line_up());
            keep_quantiles(&items);
        }
        for (var bucket = thread; bucket < BUCKETS; bucket += THREADS) {
            let first = bucket - bucket % merged;
            set_splitter(number, bucket, select(vec2(0u), least_in(first), first > 0u));
        }
        workgroupBarrier();
    }
}

// No level cuts finer than the later ones need, since each of its buckets takes a sample of its own.
fn buckets_to_merge(length: u32) -> u32 {
    if thread == 0u {
        let merged = clamp(params.least_bucket / max(length / BUCKETS, 1u), 1u, BUCKETS);
        set_notice(0u, select(merged, BUCKETS, length <= params.chunk));
    }
    return uniform_notice().x;
}

// One from each equal stretch of the part, at a random place, lest a pattern in the keys fall in step.
fn draw_sample(part: Range) -> Items {
    let stretch = part.length / SAMPLES;
    var items: Items;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let first = part.start + held_slot(k) * stretch + held_slot(k) * (part.length % SAMPLES) / SAMPLES;
        let at = first + scrambled(first) % max(stretch, 1u);
#if WIDE
        let key = bits_that_count(read_keys_in(at), read_halves_in(at));
        items[k][1] = key.y;
#else
        let key = bits_that_count(read_keys_in(at), 0u);
#endif
        items[k][0] = key.x;
    }
    return items;
}

// Each word of the key at which each bucket would start.
#shared quantiles: KEY_WORDS * BUCKETS

fn keep_quantiles(items: ptr<function, Items>) {
    #unroll
    for (var word = 0u; word < KEY_WORDS; word++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(held_slot(k), (*items)[k][word]);
        }
        workgroupBarrier();
        for (var bucket = thread; bucket < BUCKETS; bucket += THREADS) {
            set_quantiles(word * BUCKETS + bucket, select(0u, get_exchange(bucket * SAMPLES / BUCKETS), bucket > 0u));
        }
    }
    workgroupBarrier();
}

fn quantile(bucket: u32) -> vec2u {
    return vec2(get_quantiles(bucket), select(0u, get_quantiles((KEY_WORDS - 1u) * BUCKETS + bucket), WIDE));
}

// A key that would start two buckets gets the first to itself, which then needs no sorting.
fn least_in(bucket: u32) -> vec2u {
    let key = quantile(bucket);
    let is_repeated = all(key == quantile(max(bucket, 1u) - 1u));
    return select(key, successor(key), is_repeated && any(successor(key) != vec2(0u)));
}
