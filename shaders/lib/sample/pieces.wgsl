// A range's sample. One that is too long for a workgroup is sorted in pieces, each of which is spread over the whole range.

#import sample/splitters
#import workgroup/by_keys
#import workgroup/entry

#const PIECE // the most samples in one
#param oversampling // the samples for each bucket
#array samples?
#expects take_piece
#writes splitters

const MAY_BE_SMOOTH = true;

fn work_count() -> u32 {
    return part_count(PIECE_PARTS);
}

fn take_work(number: u32) {
    join_slots(number);
    let part = part_at(PIECE_PARTS, number, thread);
    let length = part.range.buckets * params.oversampling;
    let sample = Sample(part.range.number, length, number - part.nth, div_ceil(length, PIECE));
    if part.range.buckets > 1u && part.nth < sample.pieces {
        take_piece(part.range, sample, part.nth);
    }
}

struct Sample {
    range: u32,
    length: u32,
    first_piece: u32,
    pieces: u32,
}

fn piece_length(sample: Sample, piece: u32) -> u32 {
    return div_ceil(sample.length - piece, sample.pieces);
}

// Of the first word of a piece's first sample. Its other words follow PIECE apart.
fn piece_start(sample: Sample, piece: u32) -> u32 {
    return (sample.first_piece + piece) * (SAMPLE_WORDS * PIECE);
}

// The workgroup has sorted `length` samples, which stand for those of these ranks. Every so many is a splitter.
fn keep_splitters(items: ptr<function, Items>, length: u32, sample: Sample, ranks: Range) {
    let end = div_ceil(ranks.start + ranks.length, params.oversampling);
    #unroll
    for (var nth = 0u; nth < SAMPLE_WORDS; nth++) {
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(slot_of(k), (*items)[k][nth]);
        }
        workgroupBarrier();
        for (var bucket = div_ceil(ranks.start, params.oversampling) + thread; bucket < end; bucket += THREADS) {
            let slot = ((bucket * params.oversampling - ranks.start) * ((length << 16u) / ranks.length)) >> 16u;
            write_splitters(splitter_cell(sample.range, nth, mirrored(bucket)), get_exchange(slot));
        }
    }
}
