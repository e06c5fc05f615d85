// How many items of the other side take part: the queries of each line, or the items of a merge's second array.

#uniform counted_others?: u32
#param other_capacity

fn other_count() -> u32 {
#if counted_others
    return counted_others;
#else
    return params.other_capacity;
#endif
}
