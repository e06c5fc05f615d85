// Begins or ends a search that goes field by field. A query's span is a part of its line, and at first the whole of it. In
// the end it has the keys that equal the query, so its ends are the two bounds.

#import lines
#import search/lines
#import search/queries

#param counts_earlier, counts_equal // each is 0 or 1
#array spans
#array bounds? // for the end
#writes bounds, spans

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var nth = id.x; nth < query_count(); nth += grid.x * THREADS) {
        let line = line_of_query(nth);
#if bounds
        if takes_part(nth) {
            let earlier = (read_spans(2u * nth) - line.start) / params.inner;
            write_bounds(query_at(nth).x, params.counts_earlier * earlier + params.counts_equal * read_spans(2u * nth + 1u));
        }
#else
        write_spans(2u * nth, line.start);
        write_spans(2u * nth + 1u, line.length);
#endif
    }
}
