// Finds the first params.top items of each piece of a line, in order, with one read of its keys. A team of TEAM
// threads holds a piece in its registers.
//
// The team falls into groups, and finds the least item of each. The top-th of those is a threshold that at least
// params.top items reach, and seldom many more. These survivors are listed, and each counts those that precede it.
//
// A long line takes several levels. Each one's pieces leave their first items as the next one's line. Or a descent through
// minima has chosen params.top groups of neighbours, and their members are the row.

#import key_word
#import lines
#import top_outputs
#import workgroup/broadcast

#flag SHORT_SEGMENTS
#param groups
#param room // in a team's list: more than params.top, and from params.groups to twice the team
#param is_last
#array candidates // the indices that the level before has chosen, or the addresses of the groups' minima
#array chosen // their indices, or at the last level their addresses
#writes chosen, first

#if SHORT_SEGMENTS
#import pieces/of_short_segments
#elif SEGMENTS
#import pieces/of_long_segments
#else
#import pieces/of_rows
#endif

// The odd length spreads the teams' lists over the banks.
const LIST = 2u * TEAM + 1u;

#shared highs: TEAMS * LIST
#shared positions: TEAMS * LIST
#if WIDE
#shared lows: TEAMS * LIST
#endif
// Each list's length, and then whether any has overflowed.
#shared lengths_of_lists: TEAMS + 1u
#atomic lengths_of_lists

// No two of a piece are equal. The last cell of a list holds its threshold.
struct Entry {
    key: vec2u,
    position: u32,
}

alias Keys = array<vec2u, ITEMS>;

var<private> team: u32;
var<private> member: u32;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    team = team_of(thread);
    member = thread % TEAM;
    let pieces = piece_count();
    for (var first = workgroup.x * TEAMS; first < pieces; first += grid.x * TEAMS) {
        let piece = piece_at(first, thread);
        if has_work(piece) {
            keep_first(piece, thread);
        }
    }
}

fn keep_first(piece: Piece, thread: u32) {
    var keys = load_keys(piece);
    list_minima(&keys);
    var listed = params.groups;
    // What an overflowing list holds gives a tighter threshold.
    for (var overflows = true; overflows;) {
        choose_threshold(listed);
        list_survivors(&keys);
        overflows = any_list_overflows(thread);
        listed = min(get_lengths_of_lists(team), params.room);
        fill_in_keys(piece, listed);
    }
    write_first(piece, listed);
    workgroupBarrier();
}

// In its line. Past the piece's end it is that of an item that exists.
fn index_at(piece: Piece, position: u32) -> u32 {
    var index = select(0u, piece.nth * PIECE + position, position < piece.length);
    if GROUP > 0u {
        const MEMBERS = max(GROUP, 1u);
        let group = read_candidates(piece.row * params.top + index / MEMBERS) - piece.row * div_ceil(count, MEMBERS);
        index = group * MEMBERS + index % MEMBERS;
    } else if piece.level > 0u {
        index = select(0u, read_candidates(piece.first_candidate + index), position < piece.length);
    }
    return index;
}

// What lies past the end is all ones, and last by position too.
fn key_of_item(piece: Piece, index: u32, position: u32) -> vec2u {
    let past_the_end = vec2(0xffffffffu, select(0u, 0xffffffffu, WIDE));
    // A row's last group may be short.
    let exists = position < piece.length && (GROUP == 0u || index < count);
    return select(past_the_end, whole_key(piece.line.start + select(0u, index, GROUP == 0u || exists)), exists);
}

// The members swap places from item to item, lest a pattern in the keys give a few groups all the first ones.
fn own_position(item: u32) -> u32 {
    return item * TEAM + (member ^ (item * 37u % TEAM));
}

fn load_keys(piece: Piece) -> Keys {
    var keys: Keys;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k].x = select(0u, piece.nth * PIECE + own_position(k), own_position(k) < piece.length);
    }
    // The branch is outside, so that all loads are under way at once.
    if GROUP > 0u || piece.level > 0u {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            keys[k].x = index_at(piece, own_position(k));
        }
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k] = key_of_item(piece, keys[k].x, own_position(k));
    }
    return keys;
}

fn precedes(a: Entry, b: Entry) -> bool {
    var is_less = a.position < b.position;
#if WIDE
    is_less = (a.key.y < b.key.y) | ((a.key.y == b.key.y) & is_less);
#endif
    return (a.key.x < b.key.x) | ((a.key.x == b.key.x) & is_less);
}

fn lesser(a: Entry, b: Entry) -> Entry {
    let takes_b = precedes(b, a);
    return Entry(select(a.key, b.key, takes_b), select(a.position, b.position, takes_b));
}

fn entry(nth: u32) -> Entry {
    var found = Entry(vec2(get_highs(team * LIST + nth), 0u), get_positions(team * LIST + nth));
#if WIDE
    found.key.y = get_lows(team * LIST + nth);
#endif
    return found;
}

fn set_entry(nth: u32, listed: Entry) {
    set_highs(team * LIST + nth, listed.key.x);
    set_positions(team * LIST + nth, listed.position);
#if WIDE
    set_lows(team * LIST + nth, listed.key.y);
#endif
}

// A group is every params.groups-th member.
fn list_minima(keys: ptr<function, Keys>) {
    var least = Entry(vec2(0xffffffffu), PIECE);
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        least = lesser(least, Entry((*keys)[k], own_position(k)));
    }
    set_entry(member, least);
    workgroupBarrier();
    if member < params.groups {
        for (var other = member + params.groups; other < TEAM; other += params.groups) {
            least = lesser(least, entry(other));
        }
        set_entry(member, least);
    }
    workgroupBarrier();
}

fn rank_of(own: Entry, listed: u32) -> u32 {
    var rank = 0u;
    for (var first = 0u; first < listed; first += 4u) {
        #unroll
        for (var k = 0u; k < 4u; k++) {
            rank += u32((first + k < listed) & precedes(entry(first + k), own));
        }
    }
    return rank;
}

// It also empties the lists.
fn choose_threshold(listed: u32) {
    for (var nth = member; nth < listed; nth += TEAM) {
        if rank_of(entry(nth), listed) == params.top - 1u {
            set_entry(LIST - 1u, entry(nth));
        }
    }
    if member == 0u {
        set_lengths_of_lists(team, 0u);
        set_lengths_of_lists(TEAMS, 0u);
    }
    workgroupBarrier();
}

// Only their positions, since a register cannot be picked by a variable.
fn list_survivors(keys: ptr<function, Keys>) {
    let threshold = entry(LIST - 1u);
    var survivors = 0u;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        survivors |= u32(!precedes(threshold, Entry((*keys)[k], own_position(k)))) << k;
    }
    if survivors != 0u {
        var nth = atomicAdd(&lengths_of_lists[team], countOneBits(survivors));
        for (; survivors != 0u && nth < params.room; nth++) {
            set_positions(team * LIST + nth, own_position(firstTrailingBit(survivors)));
            survivors &= survivors - 1u;
        }
    }
    if survivors != 0u {
        set_lengths_of_lists(TEAMS, 1u);
    }
    workgroupBarrier();
}

fn any_list_overflows(thread: u32) -> bool {
    if thread == 0u {
        set_broadcast(0u, get_lengths_of_lists(TEAMS));
    }
    return uniform_broadcast().x != 0u;
}

fn fill_in_keys(piece: Piece, listed: u32) {
    for (var nth = member; nth < listed; nth += TEAM) {
        let position = get_positions(team * LIST + nth);
        set_entry(nth, Entry(key_of_item(piece, index_at(piece, position), position), position));
    }
    workgroupBarrier();
}

fn write_first(piece: Piece, listed: u32) {
    for (var nth = member; nth < listed; nth += TEAM) {
        let rank = rank_of(entry(nth), listed);
        if rank < min(params.top, piece.length) {
            write_item(piece, rank, index_at(piece, entry(nth).position));
        }
    }
}

fn write_item(piece: Piece, rank: u32, index: u32) {
    let is_last = params.is_last != 0u;
    write_chosen(piece.first_chosen + piece.nth * params.top + rank, select(0u, piece.line.start, is_last) + index);
    if is_last {
        write_outputs(piece.row * params.top + rank, piece.line, index);
    }
}
