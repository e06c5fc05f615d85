// How a tile learns where its runs go, with no scan before it. It publishes its own counts, and adds up
// those of the tiles before it in its group, and then those of earlier groups, back to one that
// already holds the sum of all before it. Without groups a tile would read some 35 statuses.
//
// Nothing promises that another workgroup makes progress. So a thread waits only params.patience
// reads for a tile, and then counts that tile's keys itself. This is the decoupled fallback of Smith,
// Levien and Owens (SPAA 2025).
//
// A status is one word, so relaxed atomics are enough. A tile's holds its count below the number of the
// turn. A group's is only added to: its tiles' counts, their arrivals, and the sum before it.

#include radix/digit
#include sweep/tables

const ARRIVAL = 1u << 28u;
const SUMMED = 1u << 31u;

alias TileStatuses = array<u32, LAST_IN_GROUP>;

// Tests stall tiles on purpose, and others in each turn.
fn is_stalled(tile: u32) -> bool {
    return ((params.stalled_tiles >> ((tile + 4u * params.turn) % 32u)) & 1u) != 0u;
}

fn turn_mark() -> u32 {
    return (params.turn + 1u) << 16u;
}

fn publish_count(tile: u32, digit: u32, counted: u32) {
    if !is_stalled(tile) {
        write_tables(tile_cell(tile / GROUP, tile % GROUP, digit), turn_mark() + counted);
        _ = add_tables(group_cell(tile / GROUP, params.turn, digit), ARRIVAL + counted);
    }
}

// How often the digit occurs in earlier tiles.
fn look_back(tile: u32, digit: u32) -> u32 {
    let group = tile / GROUP;
    // These are on their way while the groups are read.
    let early = read_tiles(group, tile % GROUP, digit);
    let before_group = count_in_groups(group, digit);
    if tile % GROUP == 0u {
        write_tables(group_cell(group, params.turn + 1u, digit), 0u);
        if !is_stalled(tile) {
            _ = add_tables(group_cell(group, params.turn, digit), SUMMED + before_group);
        }
    }
    return before_group + count_in_tiles(group, tile % GROUP, digit, early);
}

fn count_in_groups(groups: u32, digit: u32) -> u32 {
    var sum = 0u;
    var unread = groups;
    var patience = params.patience;
    while unread > 0u {
        // Groups start faster than one read after another could follow.
        var statuses: array<u32, WINDOW>;
        #unroll
        for (var k = 0u; k < WINDOW; k++) {
            statuses[k] = read_tables(group_cell(max(unread, k + 1u) - (k + 1u), params.turn, digit));
        }
        var goes_on = true;
        #unroll
        for (var k = 0u; k < WINDOW; k++) {
            goes_on &= (unread > 0u) & ((statuses[k] & (GROUP * ARRIVAL)) == GROUP * ARRIVAL);
            sum += select(0u, statuses[k] % ARRIVAL, goes_on);
            unread = select(unread, select(unread - 1u, 0u, statuses[k] >= SUMMED), goes_on);
        }
        patience = select(patience - 1u, params.patience, goes_on);
        if patience == 0u && unread > 0u {
            unread--;
            sum += count_late_tiles(unread, GROUP, digit);
            patience = params.patience;
        }
    }
    return sum;
}

fn read_tiles(group: u32, tiles: u32, digit: u32) -> TileStatuses {
    var statuses: TileStatuses;
    #unroll
    for (var k = 0u; k < LAST_IN_GROUP; k++) {
        statuses[k] = turn_mark();
        if k < tiles {
            statuses[k] = read_tables(tile_cell(group, k, digit));
        }
    }
    return statuses;
}

fn count_in_tiles(group: u32, tiles: u32, digit: u32, early: TileStatuses) -> u32 {
    var statuses = early;
    for (var patience = params.patience; patience > 0u; patience--) {
        var sum = 0u;
        var oldest = turn_mark();
        #unroll
        for (var k = 0u; k < LAST_IN_GROUP; k++) {
            sum += statuses[k];
            oldest = min(oldest, statuses[k]);
        }
        if oldest == turn_mark() {
            return sum - LAST_IN_GROUP * turn_mark();
        }
        statuses = read_tiles(group, tiles, digit);
    }
    return count_late_tiles(group, tiles, digit);
}

// Waits for nobody. It is slow, but needs no barrier and no memory. Tiles that others follow are full.
fn count_late_tiles(group: u32, tiles: u32, digit: u32) -> u32 {
    var sum = 0u;
    for (var nth = 0u; nth < tiles; nth++) {
        var status = read_tables(tile_cell(group, nth, digit));
        if status < turn_mark() {
            status = turn_mark();
            let first = (group * GROUP + nth) * TILE;
            for (var at = first; at < first + opaque(TILE); at++) {
                status += u32(digit_of(read_keys_in(at)) == digit);
            }
            write_tables(tile_cell(group, nth, digit), status);
        }
        sum += status - turn_mark();
    }
    return sum;
}
