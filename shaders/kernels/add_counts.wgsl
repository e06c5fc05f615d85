// The count of a merge's outputs.

#import lines
#import other_count

#array total // for later steps
#array count_out?
#writes count_out, total

@compute @workgroup_size(THREADS)
fn main() {
    write_total(0u, count + other_count());
#if count_out
    write_count_out(0u, count + other_count());
#endif
}
