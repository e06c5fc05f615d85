// What a selection that also sorts writes of an item that it keeps.

#import lines
#import records

#array keys_out?, indices?
#writes indices, keys_out

fn write_outputs(at: u32, line: Line, index: u32) {
#if indices
    write_indices(at, index);
#endif
#if keys_out
    let words = params.record_size / 4u;
    for (var word = 0u; word < words; word++) {
        write_keys_out(at * words + word, read_records((line.start + index) * words + word));
    }
#endif
}
