// Where a tile of a merge's output comes from. It has a share of each piece, and its slots take those one after
// another, so that equal keys keep their order.

#import multiway/pieces
#import workgroup/notice
#import workgroup/scan

#const PIECES_EACH // a thread's

const SLOT_GROUPS = (TILE + 31u) / 32u;

// For each share that is not empty, what to add to a slot to get its address.
#shared share_offsets: THREADS * PIECES_EACH
// For every 32 slots, the share of the first, and a bit for each of the others that starts a share.
#shared first_shares: SLOT_GROUPS
#shared share_starts: SLOT_GROUPS
#atomic share_starts

// Returns how many pieces have a share.
fn find_shares(number: u32) -> u32 {
    let merge = merge_of(number);
    var shares: array<Range, PIECES_EACH>;
    // The items, and from bit 16 the shares.
    var owned = 0u;
    #unroll
    for (var k = 0u; k < PIECES_EACH; k++) {
        shares[k] = share_of(merge, number, thread * PIECES_EACH + k);
        owned += shares[k].length + (u32(shares[k].length > 0u) << 16u);
    }
    for (var group = thread; group < SLOT_GROUPS; group += THREADS) {
        set_share_starts(group, 0u);
    }
    let scan = workgroup_scan(owned, subgroups_line_up());
    var before = scan.before;
    #unroll
    for (var k = 0u; k < PIECES_EACH; k++) {
        if shares[k].length > 0u {
            place_share(before >> 16u, before & 0xffffu, shares[k]);
            before += shares[k].length + (1u << 16u);
        }
    }
    if thread == 0u {
        set_notice(0u, scan.total >> 16u);
    }
    return uniform_notice().x;
}

fn share_of(merge: Merge, number: u32, piece: u32) -> Range {
    var share = Range(0u, 0u);
    if piece < merge.pieces && merge.nth * TILE < merge.length {
        let is_last = (merge.nth + 1u) * TILE >= merge.length;
        let start = read_cuts(cut_cell(number, piece));
        let next = read_cuts(cut_cell(number + u32(!is_last), piece));
        share = Range(start, select(next, piece_start(merge, piece + 1u), is_last) - start);
    }
    return share;
}

fn place_share(nth: u32, first_slot: u32, share: Range) {
    set_share_offsets(nth, share.start - first_slot);
    atomicOr(&share_starts[first_slot / 32u], (1u << (first_slot % 32u)) & ~1u);
    for (var group = div_ceil(first_slot, 32u); group * 32u < first_slot + share.length; group++) {
        set_first_shares(group, nth);
    }
}

fn address_of_slot(range: Range, slot: u32) -> u32 {
    let later = countOneBits(get_share_starts(slot / 32u) << (31u - slot % 32u));
    return get_share_offsets(get_first_shares(slot / 32u) + later) + slot;
}
