// For the kernel that decides on a finish.

#include sweep/route

fn start_finish(finish: u32, sorted_bits: u32, chunks: u32) {
    write_route(OUTCOME, finish);
    write_route(OUTCOME + 1u, sorted_bits);
    write_route(OUTCOME + 2u, chunks);
    write_route(OUTCOME + 3u, 0u);
}
