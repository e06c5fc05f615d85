// The phases that both scatter kernels share. A scatter moves each tile to the output, stably sorted
// by one digit. The tile is first sorted in workgroup memory, so that it leaves in runs of equal
// digits and not word by word.
//
// The kernel defines `digit_of`.

#import scatter/keys
#import workgroup/rank

#array values_in?, values_out?
#param generate_indices // the values are the keys' positions in their line, and `values_in` is not read

// Each defines `touch_values`, `load_values` and `store_values`.
#if values_in
#import scatter/values
#else
#import scatter/no_values
#endif

const EXCHANGE_WORDS = RANKING_WORDS;

// For each digit, what to add to a slot of the sorted tile to get its address in the output.
#shared run_offsets: RADIX
#if !INTERLOCKED
#atomic run_offsets
#endif

// The keys lie sorted in `exchange`, and `run_offsets` says where each run starts in the output.
fn store_tile(tile: Tile, length: u32, runs: ptr<function, DigitRuns>, slots: ptr<function, Words>) {
    // The values are loaded now, to arrive while the keys leave.
    var values: Words;
    load_values(tile, length, &values);
    subtract_runs_in_tile(runs);
    workgroupBarrier();
#if PACKS_HALVES
    store_halves(length, runs);
#endif
    var addresses = store_keys(tile, length);
    store_values(length, &values, slots, &addresses);
}

fn subtract_runs_in_tile(runs: ptr<function, DigitRuns>) {
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if own_digit(nth) < RADIX {
            set_run_offsets(own_digit(nth), get_run_offsets(own_digit(nth)) - (*runs)[nth].start);
        }
    }
}
