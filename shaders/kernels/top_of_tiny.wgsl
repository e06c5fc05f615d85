// Finds the first params.top items of segments that are too short for a threshold. A team of TEAM threads holds one, and
// each item counts those that precede it.

#import key_word
#import pieces/of_short_segments
#import top_outputs

#array chosen? // their addresses
#writes chosen

// The odd length spreads the teams over the banks.
const CELLS = PIECE + 1u;
const OCTETS = PIECE / 8u;

#shared ordinals: KEY_WORDS * TEAMS * CELLS

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let pieces = piece_count();
    for (var first = workgroup.x * TEAMS; first < pieces; first += grid.x * TEAMS) {
        keep_first(piece_at(first, thread), team_of(thread) * CELLS, thread % TEAM);
    }
}

fn keep_first(piece: Piece, first_cell: u32, member: u32) {
    var keys: array<vec2u, ITEMS>;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        // What lies past the end is all ones, and last by position too.
        let exists = k * TEAM + member < piece.length;
        keys[k] = select(~vec2u(), whole_key(piece.line.start + select(0u, k * TEAM + member, exists)), exists);
        set_key(first_cell + k * TEAM + member, keys[k]);
    }
    workgroupBarrier();
    var ranks = array<u32, ITEMS>();
    #unroll
    for (var octet = 0u; octet < OCTETS; octet++) {
        if 8u * octet < piece.length {
            #unroll
            for (var nth = 0u; nth < 8u; nth++) {
                let other = get_key(first_cell + 8u * octet + nth);
                #unroll
                for (var k = 0u; k < ITEMS; k++) {
                    ranks[k] += u32(precedes(other, keys[k], 8u * octet + nth < k * TEAM + member));
                }
            }
        }
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if k * TEAM + member < piece.length && ranks[k] < params.top {
#if chosen
            write_chosen(piece.first_chosen + ranks[k], piece.line.start + k * TEAM + member);
#endif
            write_outputs(piece.row * params.top + ranks[k], piece.line, k * TEAM + member);
        }
    }
    workgroupBarrier();
}

fn precedes(a: vec2u, b: vec2u, is_earlier: bool) -> bool {
    let wins_ties = select(is_earlier, a.y < b.y, WIDE && a.y != b.y);
    return select(a.x < b.x, a.x <= b.x, wins_ties);
}

fn set_key(cell: u32, key: vec2u) {
    set_ordinals(cell, key.x);
#if WIDE
    set_ordinals(TEAMS * CELLS + cell, key.y);
#endif
}

fn get_key(cell: u32) -> vec2u {
    var key = vec2(get_ordinals(cell), 0u);
#if WIDE
    key.y = get_ordinals(TEAMS * CELLS + cell);
#endif
    return key;
}
