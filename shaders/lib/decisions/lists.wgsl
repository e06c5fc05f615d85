// Lists the work of a local sort, each entry as a start and a length.

#import decisions/layout

#param chunk // the most items that one workgroup sorts in its own memory
#array chunks // whole buckets, up to that many items together
#array oversized // buckets that exceed it
#array decisions
#atomic decisions
#writes chunks, oversized

fn list(start: u32, end: u32) {
    if end - start > params.chunk {
        let nth = add_decisions(LOCAL_SORT + 3u, 1u);
        write_oversized(2u * nth, start);
        write_oversized(2u * nth + 1u, end - start);
    } else if end > start {
        let nth = add_decisions(LOCAL_SORT + 2u, 1u);
        write_chunks(2u * nth, start);
        write_chunks(2u * nth + 1u, end - start);
    }
}
