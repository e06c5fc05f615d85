// Finds the first params.top items of each piece of a line, in order, with one read of its keys. A team of TEAM
// threads holds a piece in its registers. An item's index is here its position in the piece.
//
// The team falls into groups, and finds the least item of each. The top-th of those is a threshold that at least
// params.top items reach, and seldom many more. These survivors are listed, and each counts those that precede it.

#import main
#import select/item
#import select/outputs
#import select/pieces

#param groups
#param room // in a team's list: more than params.top, and from params.groups to twice the team
#param next_slab // the next level's `candidates_slab`, whose candidates go to `order`. At the last level it is 0
#writes order

// The last cell of a list holds its threshold. The odd length also spreads the teams' lists over the banks.
const LIST = 2u * TEAM + 1u;

#shared lists: WORDS * TEAMS * LIST
// Each list's length, and then whether any has overflowed.
#shared lengths_of_lists: TEAMS + 1u
#atomic lengths_of_lists

alias Keys = array<vec2u, ITEMS>;

fn run_workgroup(workgroup: u32, grid: u32, thread: u32) {
    join_team(thread);
    let pieces = piece_count();
    for (var first = workgroup * TEAMS; first < pieces; first += grid * TEAMS) {
        let piece = piece_at(first + team);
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
    store_first(piece, listed);
    workgroupBarrier();
}

// The members swap places from item to item, lest a pattern in the keys give a few groups all the first ones.
fn own_position(item: u32) -> u32 {
    return item * TEAM + (member ^ (item * 37u % TEAM));
}

fn key_at_position(piece: Piece, position: u32) -> vec2u {
    return key_in(piece.line, index_at(piece, position), position < piece.length);
}

fn load_keys(piece: Piece) -> Keys {
    var keys: Keys;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        keys[k] = key_at_position(piece, own_position(k));
    }
    return keys;
}

fn list_cell(nth: u32, word: u32) -> u32 {
    return (word * TEAMS + team) * LIST + nth;
}

fn entry(nth: u32) -> Item {
    var item: Item;
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        item[word] = get_lists(list_cell(nth, word));
    }
    return item;
}

fn set_entry(nth: u32, listed: Item) {
    var item = listed;
    #unroll
    for (var word = 0u; word < WORDS; word++) {
        set_lists(list_cell(nth, word), item[word]);
    }
}

// A group is every params.groups-th member.
fn list_minima(keys: ptr<function, Keys>) {
    var least = no_item();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        least = lesser(least, item_of((*keys)[k], own_position(k)));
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

fn rank_of(own: Item, listed: u32) -> u32 {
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
        survivors |= u32(!precedes(threshold, item_of((*keys)[k], own_position(k)))) << k;
    }
    if survivors != 0u {
        var nth = atomicAdd(&lengths_of_lists[team], countOneBits(survivors));
        for (; survivors != 0u && nth < params.room; nth++) {
            set_lists(list_cell(nth, SLOT), own_position(firstTrailingBit(survivors)));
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
        let position = get_lists(list_cell(nth, SLOT));
        set_entry(nth, item_of(key_at_position(piece, position), position));
    }
    workgroupBarrier();
}

fn store_first(piece: Piece, listed: u32) {
    for (var nth = member; nth < listed; nth += TEAM) {
        let rank = rank_of(entry(nth), listed);
        if rank < min(params.top, piece.length) {
            let index = index_at(piece, get_lists(list_cell(nth, SLOT)));
            if params.next_slab == 0u {
                store_kept(piece.line_number, piece.line, rank, index);
            } else {
                write_order(piece.line_number * params.next_slab + piece.nth * params.top + rank, index);
            }
        }
    }
}
