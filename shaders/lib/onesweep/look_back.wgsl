// How a tile learns where its runs go, with no scan before it. It publishes its own counts, and adds up
// those of the tiles before it in its block, and then those of earlier blocks, back to one that
// already holds the sum of all before it. Without blocks a tile would read some 35 statuses.
//
// Nothing promises that another workgroup makes progress. So a thread waits only params.patience
// reads for a tile, and then counts that tile's keys itself. This is the decoupled fallback of Smith,
// Levien and Owens (SPAA 2025).
//
// A status is one word, so relaxed atomics are enough. A tile's holds its count below the number of the
// pass. A block's is only added to: its tiles' counts, their arrivals, and the sum before it.

#import onesweep/digit
#import onesweep/tables

#param patience
#param stalled_tiles // a bit for each tile in every 32 that never publishes
#atomic tables
#expects read_keys_in
#writes tables

// How many blocks' statuses a thread reads at once.
const STATUSES_AT_ONCE = 4u;
const ARRIVAL = 1u << 28u;
const SUMMED = 1u << 31u;

alias TileStatuses = array<u32, LAST_IN_BLOCK>;

// Tests stall tiles on purpose, and others in each pass.
fn is_stalled(tile: u32) -> bool {
    return ((params.stalled_tiles >> ((tile + 4u * params.pass_number) % 32u)) & 1u) != 0u;
}

fn pass_mark() -> u32 {
    return (params.pass_number + 1u) << 16u;
}

fn publish_count(tile: u32, digit: u32, counted: u32) {
    if !is_stalled(tile) {
        write_tables(tile_cell(tile / BLOCK_TILES, tile % BLOCK_TILES, digit), pass_mark() + counted);
        _ = add_tables(block_cell(tile / BLOCK_TILES, params.pass_number, digit), ARRIVAL + counted);
    }
}

// How often the digit occurs in earlier tiles.
fn look_back(tile: u32, digit: u32) -> u32 {
    let block = tile / BLOCK_TILES;
    // These are on their way while the blocks are read.
    let early = read_tiles(block, tile % BLOCK_TILES, digit);
    let before_block = count_in_blocks(block, digit);
    if tile % BLOCK_TILES == 0u {
        write_tables(block_cell(block, params.pass_number + 1u, digit), 0u);
        if !is_stalled(tile) {
            _ = add_tables(block_cell(block, params.pass_number, digit), SUMMED + before_block);
        }
    }
    return before_block + count_in_tiles(block, tile % BLOCK_TILES, digit, early);
}

fn count_in_blocks(blocks: u32, digit: u32) -> u32 {
    var sum = 0u;
    var unread = blocks;
    var patience = params.patience;
    while unread > 0u {
        // Blocks start faster than one read after another could follow.
        var statuses: array<u32, STATUSES_AT_ONCE>;
        #unroll
        for (var k = 0u; k < STATUSES_AT_ONCE; k++) {
            statuses[k] = read_tables(block_cell(max(unread, k + 1u) - (k + 1u), params.pass_number, digit));
        }
        var goes_on = true;
        #unroll
        for (var k = 0u; k < STATUSES_AT_ONCE; k++) {
            goes_on &= (unread > 0u) & ((statuses[k] & (BLOCK_TILES * ARRIVAL)) == BLOCK_TILES * ARRIVAL);
            sum += select(0u, statuses[k] % ARRIVAL, goes_on);
            unread = select(unread, select(unread - 1u, 0u, statuses[k] >= SUMMED), goes_on);
        }
        patience = select(patience - 1u, params.patience, goes_on);
        if patience == 0u && unread > 0u {
            unread--;
            sum += count_late_tiles(unread, BLOCK_TILES, digit);
            patience = params.patience;
        }
    }
    return sum;
}

fn read_tiles(block: u32, tiles: u32, digit: u32) -> TileStatuses {
    var statuses: TileStatuses;
    #unroll
    for (var k = 0u; k < LAST_IN_BLOCK; k++) {
        statuses[k] = pass_mark();
        if k < tiles {
            statuses[k] = read_tables(tile_cell(block, k, digit));
        }
    }
    return statuses;
}

fn count_in_tiles(block: u32, tiles: u32, digit: u32, early: TileStatuses) -> u32 {
    var statuses = early;
    for (var patience = params.patience; patience > 0u; patience--) {
        var sum = 0u;
        var oldest = pass_mark();
        #unroll
        for (var k = 0u; k < LAST_IN_BLOCK; k++) {
            sum += statuses[k];
            oldest = min(oldest, statuses[k]);
        }
        if oldest == pass_mark() {
            return sum - LAST_IN_BLOCK * pass_mark();
        }
        statuses = read_tiles(block, tiles, digit);
    }
    return count_late_tiles(block, tiles, digit);
}

// Waits for nobody. It is slow, but needs no barrier and no memory. Tiles that others follow are full.
fn count_late_tiles(block: u32, tiles: u32, digit: u32) -> u32 {
    var sum = 0u;
    for (var nth = 0u; nth < tiles; nth++) {
        var status = read_tables(tile_cell(block, nth, digit));
        if status < pass_mark() {
            status = pass_mark();
            let first = (block * BLOCK_TILES + nth) * TILE;
            for (var at = first; at < first + opaque(TILE); at++) {
                status += u32(digit_of(read_keys_in(at)) == digit);
            }
            write_tables(tile_cell(block, nth, digit), status);
        }
        sum += status - pass_mark();
    }
    return sum;
}
