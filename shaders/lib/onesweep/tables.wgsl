// Onesweep's `tables` hold a ticket counter for each pass, where each digit starts in the output of
// each digit place, and the statuses of each block of tiles: see `look_back.wgsl`.

#import decisions/layout
#import digits
#import key
#import tiles

#array tables

fn ticket_cell(pass_number: u32) -> u32 {
    return pass_number;
}

fn start_cell(place: u32, digit: u32) -> u32 {
    return (1u + place) * RADIX + digit;
}

// Seven, since a block's status has three bits to count them.
#export const BLOCK_TILES = 7u;
const LAST_IN_BLOCK = BLOCK_TILES - 1u;
const BLOCK_CELLS = (BLOCK_TILES + 2u) * RADIX;
const FIRST_STATUS = (1u + MAX_PLACES) * RADIX;

fn tile_cell(block: u32, nth: u32, digit: u32) -> u32 {
    return FIRST_STATUS + block * BLOCK_CELLS + nth * RADIX + digit;
}

// A pass uses one of two rows, and clears the other for the next.
fn block_cell(block: u32, pass_number: u32, digit: u32) -> u32 {
    return tile_cell(block, BLOCK_TILES + pass_number % 2u, digit);
}

fn shift_of_place(place: u32) -> u32 {
    return params.low_bit + place * RADIX_BITS;
}
