// From an item's address back to its line: the inverse of `lib/lines.wgsl`.

#import lines

#switch is_plain_array
#param input_length, input_row_length, pitch // of the tensor, before any selection

#if SEGMENTS
#import segments/faults
#import segments/offsets

fn sorts_anything() -> bool {
    return !offsets_fell() && line_count() > 0u;
}

// The address after the last item that takes part.
fn end_of_items() -> u32 {
    return min(read_offsets(begin_cell(max(line_count(), 1u) - 1u) + 1u), count);
}

fn takes_part(item: u32) -> bool {
    if is_paired() {
        let line = line_at(last_segment_from(item));
        return item - line.start < line.length;
    }
    return item >= read_offsets(0u);
}

fn index_in_line(item: u32) -> u32 {
    return item - read_offsets(begin_cell(last_segment_from(item)));
}
#else
fn sorts_anything() -> bool {
    return count > 0u && line_count() > 0u;
}

fn end_of_items() -> u32 {
    return address_in(line_at(line_count() - 1u), count - 1u) + 1u;
}

fn takes_part(item: u32) -> bool {
#if lengths
    return item % params.pitch < line_at(item / params.pitch).length;
#else
    return is_plain_array() || (item % params.pitch < params.input_row_length && index_in_line(item) < count);
#endif
}

fn index_in_line(item: u32) -> u32 {
    if is_plain_array() {
        return item;
    }
    let cell = item / params.pitch * params.input_row_length + item % params.pitch;
    return cell / params.inner % params.input_length;
}
#endif
