// Addressing. A sort is a batch of lines, each sorted by itself: one array, the rows or columns of a
// tensor, or segments.
//
// A tensor is (outer, length, inner), and each outer index has a slab. Within it the lines are either
// interleaved, as a tensor has them, or one after another, as a transpose leaves them. Both ways
// fill the same cells, so any array can hold either.

#uniform count: u32 // how many items of each line take part, or of all segments together
#uniform used_lines: u32 // how many lines take part
#switch lines_vary // or else that means nothing
#array lengths? // of each row, if they differ
#flag SEGMENTS, RAGGED
#switch is_batch, has_inner_axes, is_interleaved, has_gaps
#param lines, inner
#param slab // the cells from one slab to the next
#param row_length, row_gap

struct Range {
    start: u32,
    length: u32,
}

alias Line = Range;

fn line_count() -> u32 {
    return select(params.lines, used_lines, lines_vary());
}

#if !SEGMENTS
// Barriers depend on the result. After an early `return`, FXC would not take it to be uniform.
fn line_at(number: u32) -> Line {
    var start = number * params.slab;
    if has_inner_axes() {
        let slab = number / params.inner * params.slab;
        start = slab + number % params.inner * select(count, 1u, is_interleaved());
    }
#if lengths
    return Line(start, min(read_lengths(number), count));
#else
    return Line(start, count);
#endif
}
#endif

// Skips the gaps after rows that are not themselves the lines.
fn address(cell: u32) -> u32 {
    if has_gaps() {
        return cell + cell / params.row_length * params.row_gap;
    }
    return cell;
}

fn address_in(line: Line, index: u32) -> u32 {
    return address(line.start + index * select(1u, params.inner, is_interleaved()));
}
