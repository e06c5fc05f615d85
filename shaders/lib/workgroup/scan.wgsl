// A prefix sum of one word a thread, with workgroup memory of its own.

#import workgroup/word_scan

#shared scan_rows: SCAN_CELLS

fn get_row_sum(cell: u32) -> Sum {
    return get_scan_rows(cell);
}

fn set_row_sum(cell: u32, sum: Sum) {
    set_scan_rows(cell, sum);
}
