// A top-k's outputs have only the first items of each line, with no gaps between the lines.

#import lines

#switch keeps_top
#param top

fn kept_address(line: u32, index: u32) -> u32 {
    let inner = select(1u, params.inner, is_interleaved());
    return (line / inner * params.top + index) * inner + line % inner;
}
