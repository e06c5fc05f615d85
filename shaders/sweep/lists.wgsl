// Lists the work of a finish: `chunks`, of up to params.chunk items, and `long_runs`.

#include sweep/route

fn list(start: u32, end: u32) {
    if end - start > params.chunk {
        let nth = add_route(OUTCOME + 3u, 1u);
        write_long_runs(2u * nth, start);
        write_long_runs(2u * nth + 1u, end - start);
    } else if end > start {
        let nth = add_route(OUTCOME + 2u, 1u);
        write_chunks(2u * nth, start);
        write_chunks(2u * nth + 1u, end - start);
    }
}
