// Draws groups of items from each row at random, and writes the first of each group to `minima`.

#import filter/entry
#import random

#param groups // in a row
#param members // the threads that share a group: a power of two
#param draws // by each thread
#param span_mask // a draw is any index that has only these bits. Those past the row's end come to nothing
#array minima
#writes minima

#shared offered: 3u * THREADS

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let drawers = line_count() * params.groups * params.members;
    for (var first = workgroup.x * THREADS; first < drawers; first += grid.x * THREADS) {
        let group = min(first + thread, drawers - 1u) / params.members;
        var least = least_drawn(line_at(group / params.groups), (first + thread) * params.draws);
        for (var distance = 1u; distance < params.members; distance *= 2u) {
            least = earlier_of(least, swapped(least, thread, thread ^ distance));
        }
        if thread % params.members == 0u && first + thread < drawers {
            #unroll
            for (var word = 0u; word < 3u; word++) {
                write_minima(3u * group + word, least[word]);
            }
        }
    }
}

fn least_drawn(line: Line, first_draw: u32) -> Entry {
    var least = NO_ENTRY;
    for (var batch = 0u; batch < params.draws; batch += ITEMS) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            // To draw the last one again changes nothing.
            let index = scrambled(first_draw + min(batch + k, params.draws - 1u)) & params.span_mask;
            least = earlier_of(least, entry_at(line, index));
        }
    }
    return least;
}

fn swapped(own: Entry, thread: u32, partner: u32) -> Entry {
    workgroupBarrier();
    #unroll
    for (var word = 0u; word < 3u; word++) {
        set_offered(word * THREADS + thread, own[word]);
    }
    workgroupBarrier();
    return Entry(get_offered(partner), get_offered(THREADS + partner), get_offered(2u * THREADS + partner));
}
