// The lines of a segmented sort, from `offsets`: one more than there are lines, or a begin and an end for each.

#import lines

#switch is_paired
#array offsets

// Where the line's begin is among the offsets. Its end is the next.
fn begin_cell(number: u32) -> u32 {
    return number << u32(is_paired());
}

// Whatever the offsets hold, the line lies within the count.
fn line_at(number: u32) -> Line {
    let start = min(read_offsets(begin_cell(number)), count);
    return Line(start, clamp(read_offsets(begin_cell(number) + 1u), start, count) - start);
}

// The last segment that starts at or before `item`, or the first.
fn last_segment_from(item: u32) -> u32 {
    var low = 0u;
    var high = line_count();
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if read_offsets(begin_cell(middle)) <= item {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}
