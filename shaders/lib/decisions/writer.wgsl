// For the kernel that decides on a local sort.

#import decisions/layout

#array decisions
#writes decisions

fn start_local_sort(source: u32, sorted_bits: u32, chunks: u32) {
    write_decisions(LOCAL_SORT, source);
    write_decisions(LOCAL_SORT + 1u, sorted_bits);
    write_decisions(LOCAL_SORT + 2u, chunks);
    write_decisions(LOCAL_SORT + 3u, 0u);
}
