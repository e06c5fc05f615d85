// Draws a sample that is too long for one workgroup. Each thread leaves the least of its draws.

#import select/sample

#param draws // by each thread
#writes minima

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var number = id.x; number < line_count() * params.drawers; number += grid.x * THREADS) {
        let line_number = number / params.drawers;
        let drawer = number % params.drawers;
        var least = least_drawn(line_at(line_number), drawer * params.draws);
        #unroll
        for (var word = 0u; word < WORDS; word++) {
            write_minima(minimum_cell(line_number, drawer, word), least[word]);
        }
    }
}

fn least_drawn(line: Line, first_draw: u32) -> Item {
    var least = no_item();
    for (var batch = 0u; batch < params.draws; batch += ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            // To draw the last one again changes nothing.
            least = lesser(least, drawn_item(line, first_draw + min(batch + k, params.draws - 1u)));
        }
    }
    return least;
}
