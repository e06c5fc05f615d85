// How a span of a scan learns the sum before it, as Onesweep's tiles do: see `onesweep/look_back.wgsl`. It publishes its
// own sum, and adds up those of earlier spans, back to one that has also published the sum through it.
//
// A thread waits only params.patience reads for a span, and then sums that span's numbers itself. A sum is published in
// pieces of 16 bits, each under a tag that says which sum it is, so relaxed atomics are enough.
//
// Nothing clears the statuses. Odd and even runs have different tags, and every run overwrites them all.

#import sums/scan
#import workgroup/notice

#const SPAN
#param spans
#param patience
#param stalled_tiles // a bit for each span in every 32 that never publishes
#array statuses // a row for each piece, and one in which each span counts its runs
#atomic statuses

const PIECES = 2u * WORDS;
const NOTHING = 0u;
const OWN = 1u;
const THROUGH = 2u;

#shared parity: 1u

// One thread's. A barrier must follow.
fn begin_run(span: u32) {
    set_parity(0u, add_statuses(PIECES * params.spans + span, 1u) % 2u);
}

fn tag(kind: u32) -> u32 {
    return kind << (2u * get_parity(0u));
}

fn publish(span: u32, kind: u32, sum: Number) {
    let pieces = (vec4(sum.x, sum.x >> 16u, sum.y, sum.y >> 16u) & vec4(0xffffu)) + (tag(kind) << 16u);
    #unroll
    for (var nth = 0u; nth < PIECES; nth++) {
        write_statuses(nth * params.spans + span, pieces[nth]);
    }
}

// Tests stall spans on purpose.
fn publish_own(span: u32, kind: u32, sum: Number) {
    if thread == 0u {
        publish(span, select(NOTHING, kind, ((params.stalled_tiles >> (span % 32u)) & 1u) == 0u), sum);
    }
}

// A sum through a span hides all before it, as a line's end does.
fn status_of(span: u32) -> Sum {
    let own_tag = tag(OWN);
    let through_tag = tag(THROUGH);
    for (var patience = params.patience; patience > 0u; patience--) {
        var pieces = vec4(0u);
        var tags = 0u;
        #unroll
        for (var nth = 0u; nth < PIECES; nth++) {
            pieces[nth] = read_statuses(nth * params.spans + span);
            tags |= 1u << (pieces[nth] >> 16u);
        }
        if tags == 1u << own_tag || tags == 1u << through_tag {
            return Sum((pieces.xz & vec2(0xffffu)) | (pieces.yw << vec2(16u)), u32(tags == 1u << through_tag));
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
