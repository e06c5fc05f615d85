// Numbers the queries. They lie as the keys do, but with no gaps, and with a length of their own along the sorted axis.

#import lines
#import other_count

#switch has_many_lines // of a tensor

fn query_count() -> u32 {
    return select(line_count() * other_count(), other_count(), SEGMENTS);
}

// The query's address, and the number of its line if that is a tensor's.
fn query_at(nth: u32) -> vec2u {
    var place = vec2(nth, 0u);
    if has_many_lines() {
        let inner = select(1u, params.inner, has_inner_axes());
        let slab = nth / (other_count() * inner);
        let cell = nth - slab * other_count() * inner;
        place = vec2(slab * params.other_capacity * inner + cell, slab * inner + cell % inner);
    }
    return place;
}
