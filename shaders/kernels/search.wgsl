// A binary search for each query, by one field of the key. A thread takes one at a time, since more in flight crowd the cache.
//
// It either writes a bound, or narrows the query's span to the keys that equal the
// query in this field too: see `kernels/search_spans.wgsl`.

#import lines
#import main
#import search/queries
#import sides

#flag HAS_TREE, HAS_INDEX
#switch is_upper_bound
#array bounds?, spans?
#writes bounds, spans

#if bounds
#import search/lines
#endif
#if HAS_INDEX
#import search/index
#endif
#if HAS_TREE
#import search/tree
#endif

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
#if HAS_TREE
    if workgroup * THREADS < query_count() {
        fill_tree(thread);
    }
#endif
    for (var nth = workgroup * THREADS + thread; nth < query_count(); nth += grid * THREADS) {
        answer(nth, field_of(query_at(nth).x, true));
    }
}

// How many keys of the line precede the query. Whatever the keys hold, that is at most the line's length.
fn rank_of(query: vec2u, line: Line, on_a_tie: bool) -> u32 {
#if HAS_TREE
    var rank = descend_tree(query, on_a_tie);
    let longest = (1u << levels_below_tree()) - 1u;
#else
    var rank = 0u;
    let longest = line.length;
#endif
    var step = min(longest, 1u << firstLeadingBit(longest | 1u));
#if HAS_INDEX
    for (; step >= (1u << INDEX_BITS); step /= 2u) {
        let further = min(rank + step, count);
        let key = indexed_key(firstLeadingBit(step) / INDEX_BITS, further);
        rank = select(rank, further, field_precedes(key, query, on_a_tie));
    }
#endif
    for (; step > 0u; step /= 2u) {
        let further = min(rank + step, line.length);
        // An empty line may start past the last key.
        let key = field_of(select(address_in(line, further - 1u), 0u, further == 0u), false);
        rank = select(rank, further, field_precedes(key, query, on_a_tie));
    }
    return rank;
}

#if bounds
fn answer(nth: u32, query: vec2u) {
    let rank = rank_of(query, line_of_query(nth), is_upper_bound());
    if takes_part(nth) {
        write_bounds(query_at(nth).x, rank);
    }
}
#else
fn answer(nth: u32, query: vec2u) {
    let span = Line(read_spans(2u * nth), read_spans(2u * nth + 1u));
    let begin = rank_of(query, span, false);
    let end = max(rank_of(query, span, true), begin);
    write_spans(2u * nth, span.start + begin * params.inner);
    write_spans(2u * nth + 1u, end - begin);
}
#endif
