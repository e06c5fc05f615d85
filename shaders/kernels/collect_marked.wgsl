// The second pass of a compaction. It writes the marked items' indices, a word of each, and their number.

#import main
#import marks/earlier
#import marks/layout
#import marks/tally
#import workgroup/scan

#switch are_offsets // the indices have one more, where the last run that is kept ends
#param last_offset // those past the last run, up to this one, are all the count
#param room // for this many items
#array source?, sink?, indices?
#array count_out
#array kept? // the same number, for later steps, and then the total, for the status
#array total? // of the marked items, with room or not
#array run_numbers? // for every item, where the marked ones start runs
#writes count_out, indices, kept, run_numbers, sink, total

#export const MARKED_TOTAL = 1u;

// Marked items wait here until more may not fit.
const LIST = THREADS * OCTET;
#shared listed: LIST + LIST / 32u

fn run_workgroup(workgroup: u32, grid: u32, index: u32) {
    join_warp(index);
    clear_tally();
    let chunks = chunks_of(workgroup, grid);
    var word = marks_of(chunks.x, chunks.y, grid);
    let earlier = own_share_before(workgroup);
    let by_subgroup = subgroups_line_up();
    workgroupBarrier();
    var marked = tally_of_all(earlier);

    var waiting = 0u;
    for (var chunk = chunks.x; chunk < chunks.y; chunk++) {
        let next_word = marks_of(chunk + 1u, chunks.y, grid);
        for (var nth = 0u; nth < OCTETS; nth++) {
            let marks = (word >> (nth * OCTET)) & low_mask(OCTET);
            workgroupBarrier();
            let scan = workgroup_scan(countOneBits(marks), by_subgroup);
            if waiting + scan.total > LIST {
                collect(marked - waiting, waiting);
                waiting = 0u;
            }
#if run_numbers
            set_octets(thread, (scan.before << OCTET) | marks);
#endif
            workgroupBarrier();
#if run_numbers
            number_runs(own_octet(chunk, nth) - thread * OCTET, marked);
#endif
            list(marks, own_octet(chunk, nth), waiting + scan.before);
            waiting += scan.total;
            marked += scan.total;
        }
        word = next_word;
    }
    workgroupBarrier();
    collect(marked - waiting, waiting);
    if workgroup == grid - 1u && thread == 0u {
        finish(marked);
    }
#if indices
    if are_offsets() {
        let runs = workgroup_scan(own_share_before(grid), by_subgroup).total;
        for (var run = runs + workgroup * THREADS + thread; run <= params.last_offset; run += grid * THREADS) {
            write_indices(run, count);
        }
    }
#endif
}

fn marks_of(chunk: u32, end: u32, blocks: u32) -> u32 {
    return read_marks(select(0u, own_word(chunk, blocks), chunk < end));
}

fn list(marks: u32, first_item: u32, first_nth: u32) {
    var nth = first_nth;
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        if (marks & (1u << k)) != 0u {
            set_listed(padded(nth), first_item + k);
            nth++;
        }
    }
}

#if run_numbers
// Each thread's marks, and above them how many the threads before it have.
#shared octets: THREADS

// Neighbouring threads take neighbouring items, so that their stores coalesce.
fn number_runs(first_item: u32, earlier_runs: u32) {
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        let nth = k * THREADS + thread;
        let octet = get_octets(nth / OCTET);
        let started = (octet >> OCTET) + countOneBits(octet & low_mask(nth % OCTET + 1u));
        if first_item + nth < count {
            write_run_numbers(first_item + nth, earlier_runs + started - 1u);
        }
    }
}
#endif

// All loads come before any store, so that they are under way together.
fn collect(first_place: u32, length: u32) {
#if source
    let kept = min(length, params.room - min(first_place, params.room));
    var words: array<u32, OCTET>;
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        if k * THREADS + thread < kept {
            words[k] = read_source(get_listed(padded(k * THREADS + thread)));
        }
    }
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        if k * THREADS + thread < kept {
            write_sink(first_place + k * THREADS + thread, words[k]);
        }
    }
#endif
#if indices
    let room = params.room + u32(are_offsets());
    let indexed = min(length, room - min(first_place, room));
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        if k * THREADS + thread < indexed {
            write_indices(first_place + k * THREADS + thread, get_listed(padded(k * THREADS + thread)));
        }
    }
#endif
}

fn finish(marked: u32) {
    write_count_out(0u, min(marked, params.room));
#if kept
    write_kept(0u, min(marked, params.room));
    write_kept(MARKED_TOTAL, marked);
#endif
#if total
    write_total(0u, marked);
#endif
}
