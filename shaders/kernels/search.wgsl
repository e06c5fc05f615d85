// A binary search for each query, by one field of the key. A thread has ITEMS of them in flight.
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

alias Queries = array<vec2u, ITEMS>;
alias Lines = array<Line, ITEMS>;
alias Ranks = array<u32, ITEMS>;

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    let total = query_count();
#if HAS_TREE
    if workgroup * THREADS * ITEMS < total {
        fill_tree(thread);
    }
#endif
    for (var first = workgroup * THREADS * ITEMS + thread; first < total; first += grid * THREADS * ITEMS) {
        var queries: Queries;
        var lines: Lines;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let nth = min(first + k * THREADS, total - 1u);
            queries[k] = field_of(query_at(nth).x, true);
            lines[k] = keys_to_search(nth);
        }
        answer(first, &queries, &lines);
    }
}

// How many keys of its line precede each query. Whatever the keys hold, that is at most the line's length.
fn ranks_of(queries: ptr<function, Queries>, lines: ptr<function, Lines>, on_a_tie: bool) -> Ranks {
    var ranks: Ranks;
    var longest = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
#if HAS_TREE
        ranks[k] = descend_tree((*queries)[k], on_a_tie);
        longest = (1u << levels_below_tree()) - 1u;
#else
        ranks[k] = 0u;
        longest = max(longest, (*lines)[k].length);
#endif
    }
    var step = min(longest, 1u << firstLeadingBit(longest | 1u));
#if HAS_INDEX
    for (; step >= (1u << INDEX_BITS); step /= 2u) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let further = min(ranks[k] + step, count);
            let key = indexed_key(firstLeadingBit(step) / INDEX_BITS, further);
            ranks[k] = select(ranks[k], further, field_precedes(key, (*queries)[k], on_a_tie));
        }
    }
#endif
    for (; step > 0u; step /= 2u) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let line = (*lines)[k];
            let further = min(ranks[k] + step, line.length);
            // An empty line may start past the last key.
            let key = field_of(select(address_in(line, further - 1u), 0u, further == 0u), false);
            ranks[k] = select(ranks[k], further, field_precedes(key, (*queries)[k], on_a_tie));
        }
    }
    return ranks;
}

#if bounds
fn keys_to_search(nth: u32) -> Line {
    return line_of_query(nth);
}

fn answer(first: u32, queries: ptr<function, Queries>, lines: ptr<function, Lines>) {
    var ranks = ranks_of(queries, lines, is_upper_bound());
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let nth = first + k * THREADS;
        if nth < query_count() && takes_part(nth) {
            write_bounds(query_at(nth).x, ranks[k]);
        }
    }
}
#else
fn keys_to_search(nth: u32) -> Line {
    return Line(read_spans(2u * nth), read_spans(2u * nth + 1u));
}

// ITEMS is 1.
fn answer(nth: u32, queries: ptr<function, Queries>, lines: ptr<function, Lines>) {
    let begin = ranks_of(queries, lines, false)[0];
    let end = max(ranks_of(queries, lines, true)[0], begin);
    write_spans(2u * nth, (*lines)[0].start + begin * params.inner);
    write_spans(2u * nth + 1u, end - begin);
}
#endif
