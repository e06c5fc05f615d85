// How a span of items learns the sum before it, as Onesweep's tiles do: see `onesweep/look_back.wgsl`. It publishes its
// own sum, and adds up those of earlier spans, back to one that has also published the sum through it.
//
// A thread waits only params.patience reads for a span, and then sums that span itself. A sum is published
// in pieces of 16 bits, each under a tag that says which sum it is, so relaxed atomics are enough.
//
// Nothing clears the statuses. Odd and even runs have different tags, and every run overwrites them all.

#import lines
#import sums/scan
#import workgroup/broadcast

#const SPAN
#param patience
#param stalled_tiles // a bit for each span in every 32 that never publishes
#array statuses
#atomic statuses
#writes statuses

// The pieces, and last a count of the span's runs. Counting brings that sector of memory into the cache early.
#export const SPAN_STATUS_WORDS = 8u;
const PIECES = 2u * WORDS;
const NOTHING = 0u;
const OWN = 1u;
const THROUGH = 2u;

#shared parity: 1u
// One past the last thread that has seen a sum through a span.
#shared nearest: 1u
#atomic nearest

struct Status {
    sum: Sum,
    is_through: bool,
}

// With no items there is still a total.
fn last_span() -> u32 {
    return (max(count, 1u) - 1u) / SPAN;
}

// A barrier must follow.
fn begin_run(span: u32) {
    if thread == 0u {
        set_parity(0u, add_statuses((span + 1u) * SPAN_STATUS_WORDS - 1u, 1u) % 2u);
        set_nearest(0u, 0u);
    }
}

fn sit_out(span: u32) {
    begin_run(span);
    publish_own(span, NOTHING, Sum());
}

fn tag(kind: u32) -> u32 {
    return kind << (2u * get_parity(0u));
}

fn publish(span: u32, kind: u32, sum: Sum) {
    let shifted_tag = tag(kind) << 16u;
    #unroll
    for (var nth = 0u; nth < PIECES; nth++) {
        write_statuses(span * SPAN_STATUS_WORDS + nth, shifted_tag | ((sum[nth / 2u] >> (nth % 2u * 16u)) & 0xffffu));
    }
}

// Tests stall spans on purpose.
fn publish_own(span: u32, kind: u32, sum: Sum) {
    if thread == 0u {
        publish(span, select(NOTHING, kind, ((params.stalled_tiles >> (span % 32u)) & 1u) == 0u), sum);
    }
}

fn status_of(span: u32) -> Status {
    let own_tag = tag(OWN);
    let through_tag = tag(THROUGH);
    for (var patience = params.patience; patience > 0u; patience--) {
        var words = array<u32, 2>();
        var tags = 0u;
        #unroll
        for (var nth = 0u; nth < PIECES; nth++) {
            let piece = read_statuses(span * SPAN_STATUS_WORDS + nth);
            words[nth / 2u] |= (piece & 0xffffu) << (nth % 2u * 16u);
            tags |= 1u << (piece >> 16u);
        }
        if tags == 1u << own_tag || tags == 1u << through_tag {
            return Status(Sum(words[0], words[1], 0u), tags == 1u << through_tag);
        }
    }
    // Spans that others follow are full.
    var sum = Sum();
    for (var item = span * SPAN; item < span * SPAN + opaque(SPAN); item++) {
        sum = Sum(add(sum.xy, number_at(item)), 0u);
    }
    publish(span, OWN, sum);
    return Status(sum, false);
}

// Each thread looks at one span of a window.
fn look_back(span: u32, by_subgroup: bool) -> Sum {
    var before = Sum();
    for (var end = span; end > 0u;) {
        var status = Status();
        if end + thread >= THREADS {
            status = status_of(end + thread - THREADS);
        }
        if status.is_through {
            atomicMax(&nearest[0], thread + 1u);
        }
        workgroupBarrier();
        let hidden = get_nearest(0u);
        before = combine(workgroup_scan(select(Sum(), status.sum, thread + 1u >= hidden), by_subgroup).total, before);
        if thread == 0u {
            set_broadcast(0u, select(max(end, THREADS) - THREADS, 0u, hidden > 0u));
        }
        end = uniform_broadcast().x;
    }
    return before;
}
