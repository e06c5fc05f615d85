// The lines of a segmented sort, from params.lines + 1 `offsets`.

#include common/lines

// Whatever the offsets hold, the line lies within the count.
fn line_at(number: u32) -> Line {
    let start = min(read_offsets(number), count);
    return Line(start, clamp(read_offsets(number + 1u), start, count) - start);
}
