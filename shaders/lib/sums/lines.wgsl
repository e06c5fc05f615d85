// The lines of a scan or a reduction, with their items numbered end to end.
//
// Each item is a step of work, and each line's end is several. A workgroup takes a block of consecutive steps,
// so all have as much to do, whether the lines are long, short or empty.

#import lines

#switch is_dense // an item's number is its address
#array offsets?

// A place between two steps: the first line that has not ended, and the first item that is still to come.
struct Cut {
    line: u32,
    item: u32,
}

fn line_start(line: u32) -> u32 {
#if offsets
    return min(read_offsets(line), count);
#else
    return line * count;
#endif
}

fn line_end(line: u32) -> u32 {
    return line_start(line + 1u);
}

fn address_of(item: u32) -> u32 {
    if is_dense() {
        return item;
    }
    return item / count * params.slab + item % count;
}
