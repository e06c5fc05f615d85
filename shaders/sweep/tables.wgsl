// A sweep's `tables` hold a ticket counter for each turn, where each digit starts in each row's
// output, and the statuses of each group of tiles: see `sweep/look_back.wgsl`.

#include common/tiles
#include sweep/route

fn ticket_cell(turn: u32) -> u32 {
    return turn;
}

fn start_cell(row: u32, digit: u32) -> u32 {
    return (1u + row) * RADIX + digit;
}

// Seven, since a group's status has three bits to count them.
const GROUP = LAST_IN_GROUP + 1u;
const GROUP_CELLS = (GROUP + 2u) * RADIX;
const FIRST_STATUS = (1u + MAX_TURNS) * RADIX;

fn tile_cell(group: u32, nth: u32, digit: u32) -> u32 {
    return FIRST_STATUS + group * GROUP_CELLS + nth * RADIX + digit;
}

// A turn uses one of two rows, and clears the other for the next.
fn group_cell(group: u32, turn: u32, digit: u32) -> u32 {
    return tile_cell(group, GROUP + turn % 2u, digit);
}

// With WIDE, the first rows are those of the key's low word.
const LOW_ROWS = select(0u, 32u / RADIX_BITS, WIDE);

fn shift_of_row(row: u32) -> u32 {
    return params.low_bit + row * RADIX_BITS % 32u;
}
