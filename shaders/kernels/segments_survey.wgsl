// Checks the offsets, and shares out the segments: the short ones to stretches, and the long ones to any list of ranges.
//
// A thread takes the segments that begin in one window of items. Only the last of them can reach past the window. If it does not
// fit the others' stretch, it is a stretch by itself, or else long.

#import math
#import segments/checks

#param window, longest_stretch
#array stretches_out, stretch_total
#atomic stretch_total
#flag LISTS_LONG
#writes stretches_out

#if LISTS_LONG
#import sample/listing
#endif

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    for (var window = id.x; window < div_ceil(count, params.window); window += grid.x * THREADS) {
        let segments = segments_before(min(vec2(window, window + 1u) * params.window, vec2(count)));
        if segments.x < segments.y {
            share_out(segments.x, segments.y - 1u);
        }
    }
    for (var segment = id.x; segment < line_count(); segment += grid.x * THREADS) {
        check_segment(segment);
    }
}

// How many segments begin before each of two items. Both binary searches go in step.
fn segments_before(items: vec2u) -> vec2u {
    var found = vec2(0u);
    for (var stride = (1u << log2_ceil(line_count() + 1u)) / 2u; stride > 0u; stride /= 2u) {
        let counts = min(found + stride, vec2(line_count()));
        let begins = vec2(read_offsets(begin_cell(counts.x - 1u)), read_offsets(begin_cell(counts.y - 1u)));
        found = select(found, counts, begins < items);
    }
    return found;
}

fn share_out(first: u32, last: u32) {
    let line = line_at(last);
    let fits = line.start + line.length - line_at(first).start <= params.longest_stretch;
    if fits || first < last {
        list_stretch(first, last - u32(!fits));
    }
    if line.length > params.longest_stretch {
#if LISTS_LONG
        list_range(line, last);
#endif
    } else if !fits {
        list_stretch(last, last);
    }
}

// See `stretch/of_segments.wgsl` for its words.
fn list_stretch(first: u32, last: u32) {
    let start = line_at(first).start;
    let length = line_at(last).start + line_at(last).length - start;
    if length > 0u {
        let at = 4u * add_stretch_total(0u, 1u);
        write_stretches_out(at, start);
        write_stretches_out(at + 1u, length);
        write_stretches_out(at + 2u, begin_cell(first));
        write_stretches_out(at + 3u, begin_cell(last - first) + 1u);
    }
}
