// Notes the faults of the offsets, in words that an earlier dispatch has cleared.

#import segments/offsets

#param capacity
#array faults_out
#writes faults_out

// Whether any offset fell, and any end that is past the capacity.
#export const FALLING = 0u;
#export const FAR_END = 1u;

fn check_segment(segment: u32) {
    // A pair never falls, but its end may lie past the next one's begin.
    let cell = begin_cell(segment) + u32(is_paired());
    if (!is_paired() || segment + 1u < line_count()) && min(read_offsets(cell), count) > read_offsets(cell + 1u) {
        write_faults_out(FALLING, 1u);
    }
    let end = read_offsets(begin_cell(segment) + 1u);
    if end > params.capacity && (is_paired() || segment + 1u == line_count()) {
        write_faults_out(FAR_END, end);
    }
}
