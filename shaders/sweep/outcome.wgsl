// For the kernel that decides on a finish. It starts with nothing listed.

#include sweep/route

fn start_finish(finish: u32, sorted_bits: u32) {
    write_route(OUTCOME, finish);
    write_route(OUTCOME + 1u, sorted_bits);
    write_route(OUTCOME + 2u, 0u);
    write_route(OUTCOME + 3u, 0u);
}
