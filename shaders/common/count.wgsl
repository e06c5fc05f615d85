// Sets the count that every later kernel reads, clamped to params.capacity.
//
// Reads the caller's `count_in`, or four `count_byte` uniforms. Writes `count_out`.

@compute @workgroup_size(1)
fn main() {
#if FROM_GPU
    let wanted = read_count_in(0u);
#else
    // Each uniform is a window on a table of 0..255, moved by its dynamic offset. The count so
    // travels in the command stream, with no queue write for a later sort to overwrite.
    let wanted = count_byte0 | (count_byte1 << 8u) | (count_byte2 << 16u) | (count_byte3 << 24u);
#endif
    write_count_out(0u, min(wanted, params.capacity));
}
