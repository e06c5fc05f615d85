// The first pass of a compaction. The kernel defines `marks_from(first)`, with a bit for each item of an octet.
// Its bits past the count may be rubbish.

#import marks/layout

#switch adds_marks // to those of an earlier dispatch

// The neighbours that a thread reads. With more, a warp's load would touch too many lines of the cache.
const OCTET = 8u;
const OCTETS = ITEMS / OCTET;

#shared striped: THREADS

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    let chunks = chunks_of(workgroup.x, grid.x);
    var marked = 0u;
    for (var chunk = chunks.x; chunk < chunks.y; chunk++) {
        set_striped(thread, striped_marks(chunk * CHUNK + thread * OCTET));
        workgroupBarrier();
        var word = consecutive_marks();
        if adds_marks() {
            word |= read_marks(own_word(chunk, grid.x));
        }
        write_marks(own_word(chunk, grid.x), word);
        marked += countOneBits(word);
        workgroupBarrier();
    }
    let total = workgroup_scan(marked, subgroups_line_up()).total;
    if thread == 0u {
        write_marks(workgroup.x, total);
    }
}

// Those of every THREADS-th octet, a byte each.
fn striped_marks(own_first: u32) -> u32 {
    var word = 0u;
    #unroll
    for (var nth = 0u; nth < OCTETS; nth++) {
        let first = min(own_first + nth * THREADS * OCTET, count);
        word |= (marks_from(first) & low_mask(min(count - first, OCTET))) << (nth * OCTET);
    }
    return word;
}

fn consecutive_marks() -> u32 {
    var word = 0u;
    #unroll
    for (var nth = 0u; nth < OCTETS; nth++) {
        let octet = thread * OCTETS + nth;
        word |= ((get_striped(octet % THREADS) >> (octet / THREADS * OCTET)) & low_mask(OCTET)) << (nth * OCTET);
    }
    return word;
}
