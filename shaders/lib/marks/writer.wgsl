// The first pass of a compaction. The kernel defines `marks_from(first)`, with a bit for each item of an octet.
// All threads call it together. Its bits past the count may be rubbish.

#import main
#import marks/layout
#import marks/tally

#switch adds_marks // to those of an earlier dispatch
#expects marks_from
#writes marks

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    clear_tally();
    workgroupBarrier();
    // From the end, which leaves in the cache what the second pass starts with.
    let block = grid - 1u - workgroup;
    let chunks = chunks_of(block, grid);
    var marked = 0u;
    for (var chunk = chunks.x; chunk < chunks.y; chunk++) {
        var word = 0u;
        #unroll
        for (var nth = 0u; nth < OCTETS; nth++) {
            let first = own_octet(chunk, nth);
            word |= (marks_from(first) & low_mask(min(count - min(first, count), OCTET))) << (nth * OCTET);
        }
        if adds_marks() {
            word |= read_marks(own_word(chunk, grid));
        }
        write_marks(own_word(chunk, grid), word);
        marked += countOneBits(word);
    }
    let in_block = tally_of_all(marked);
    if thread == 0u {
        write_marks(block, in_block);
    }
}
