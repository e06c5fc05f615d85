// The keys among which each query is sought.

#import lines
#import search/queries

#array query_offsets? // of segments

#if SEGMENTS
#import segments/faults
#import segments/offsets

fn takes_part(nth: u32) -> bool {
    let are_sound = !offsets_fell() && faults.z == 0u;
    return are_sound && nth >= read_query_offsets(0u) && nth < read_query_offsets(line_count());
}

fn line_of_query(nth: u32) -> Line {
    var segment = 0u;
    for (var step = 1u << firstLeadingBit(line_count() | 1u); step > 0u; step /= 2u) {
        let later = min(segment + step, max(line_count(), 1u) - 1u);
        segment = select(segment, later, read_query_offsets(later) <= nth);
    }
    return line_at(segment);
}
#else
fn takes_part(nth: u32) -> bool {
    return true;
}

fn line_of_query(nth: u32) -> Line {
    return line_at(query_at(nth).y);
}
#endif
