// How many buckets a range is cut into.

#import sample/ranges

#const MEAN_BUCKET
#const LEAST_BUCKET // a short range has smaller buckets, down to this, until they are enough to fill the device
#param enough_buckets, most_buckets

fn bucket_count(length: u32) -> u32 {
    let wanted = max(div_ceil(length, MEAN_BUCKET), min(length / LEAST_BUCKET, params.enough_buckets));
    return clamp(wanted, 1u, params.most_buckets);
}

// How many workgroups a range gets, if each takes a bucket.
fn buckets_a_range() -> u32 {
    return select(bucket_count(count), params.most_buckets, LISTED);
}
