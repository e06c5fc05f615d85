// How a span of a scan learns the sum before it, as Onesweep's tiles do: see `onesweep/look_back.wgsl`. It publishes its
// own sum, and adds up those of earlier spans, back to one that has also published the sum through it.
//
// A thread waits only params.patience reads for a span, and then sums that span's numbers itself. Sums are published
// in pieces of 16 bits, each in a word that says whether it is there, so relaxed atomics are enough.

#import sums/scan
#import workgroup/notice

#const SPAN
#param patience
#param stalled_tiles // a bit for each span in every 32 that never publishes
#array statuses // each span's two sums. They start as zeros
#atomic statuses

const PIECES = 2u * WORDS;
const PRESENT = 1u << 16u;
const OWN = 0u;
const THROUGH = 1u;

fn status_cell(span: u32, kind: u32) -> u32 {
    return (2u * span + kind) * PIECES;
}

fn publish(span: u32, kind: u32, sum: Number) {
    let pieces = vec4(sum.x, sum.x >> 16u, sum.y, sum.y >> 16u) % PRESENT + PRESENT;
    #unroll
    for (var nth = 0u; nth < PIECES; nth++) {
        write_statuses(status_cell(span, kind) + nth, pieces[nth]);
    }
}

// Tests stall spans on purpose.
fn publish_own(span: u32, kind: u32, sum: Number) {
    if thread == 0u && ((params.stalled_tiles >> (span % 32u)) & 1u) == 0u {
        publish(span, kind, sum);
    }
}

// With 1 after it if it is all there.
fn published(span: u32, kind: u32) -> vec3u {
    var pieces = vec4(PRESENT);
    #unroll
    for (var nth = 0u; nth < PIECES; nth++) {
        pieces[nth] = read_statuses(status_cell(span, kind) + nth);
    }
    return vec3((pieces.xz % PRESENT) | (pieces.yw << vec2(16u)), u32(all(pieces >= vec4(PRESENT))));
}

// A sum through a span hides all before it, as a line's end does.
fn status_of(span: u32) -> Sum {
    for (var patience = params.patience; patience > 0u; patience--) {
        let through = published(span, THROUGH);
        let own = published(span, OWN);
        if through.z + own.z != 0u {
            return select(Sum(own.xy, 0u), through, through.z != 0u);
        }
    }
    // Spans that others follow are full.
    var sum = Number();
    for (var nth = 0u; nth < opaque(SPAN); nth++) {
        sum = add(sum, number_at(span * SPAN + nth));
    }
    publish(span, OWN, sum);
    return Sum(sum, 0u);
}

// Each thread looks at one span of a window.
fn look_back(span: u32, by_subgroup: bool) -> Number {
    var before = Sum();
    for (var end = span; end > 0u;) {
        var status = Sum();
        if end + thread >= THREADS {
            status = status_of(end + thread - THREADS);
        }
        before = combine(workgroup_scan(status, by_subgroup).total, before);
        if thread == 0u {
            set_notice(0u, select(max(end, THREADS) - THREADS, 0u, before.z != 0u));
        }
        end = uniform_notice().x;
    }
    return before.xy;
}
