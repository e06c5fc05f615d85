// The caller's indices, which are positions within a row, and may be out of range.
//
// Each workgroup tells the status in a word of its own whether it met such a stray. Every run overwrites those
// words, so no dispatch is spent on clearing them.

#switch has_rows
#param row_indices, row_items // the indices in a row, and the items that they point into
#array strays?
#writes strays

const NOWHERE = 0xffffffffu;

var<private> has_met_stray: bool;
#shared any_stray: 1u
#atomic any_stray

// The address that the nth index points to.
fn indexed(nth: u32, index: u32) -> u32 {
    has_met_stray = has_met_stray || index >= params.row_items;
    let row = select(0u, nth / params.row_indices, has_rows());
    return select(NOWHERE, row * params.row_items + index, index < params.row_items);
}

fn report_strays(workgroup: u32, thread: u32) {
#if strays
    if thread == 0u {
        set_any_stray(0u, 0u);
    }
    workgroupBarrier();
    if has_met_stray {
        set_any_stray(0u, 1u);
    }
    workgroupBarrier();
    if thread == 0u {
        write_strays(workgroup, get_any_stray(0u));
    }
#endif
}
