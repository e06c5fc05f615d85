// Gives a row its threshold and an empty list. Kernels without this file can bind `marks` as read-only.

#import filter/layout

#writes marks

fn begin_heading(row: u32, threshold: vec3u) {
    #unroll
    for (var word = 0u; word < 3u; word++) {
        write_marks(heading_cell(row, word), threshold[word]);
    }
    write_marks(heading_cell(row, LISTED), 0u);
}
