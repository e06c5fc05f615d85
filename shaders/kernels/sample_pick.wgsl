// Picks the splitters from a sample that is sorted in pieces. The first piece cuts the sample into as many shares as it has
// pieces. A workgroup finds its share's run in each piece, a thread to each, and sorts them.
//
// A share that does not fit leaves out its last runs. Its splitters are then less even, and still in order.

#import sample/pieces
#import sample/runs

const EXCHANGE_WORDS = max(LOCAL_SORT_WORDS, RUNS_WORDS);

// Where the share starts and ends in the whole sample.
var<workgroup> ranks: array<atomic<u32>, 2u>;

fn take_piece(range: TiledRange, sample: Sample, share: u32) {
    if thread < 2u {
        atomicStore(&ranks[thread], 0u);
    }
    var bounds = vec2(0u);
    if thread < sample.pieces {
        bounds = bounds_in_piece(sample, share, thread);
    }
    workgroupBarrier();
    atomicAdd(&ranks[0], bounds.x);
    atomicAdd(&ranks[1], bounds.y);
    let by_subgroup = subgroups_line_up();
    var addresses: Words;
    let chunk = gather_runs(Runs(Range(piece_start(sample, thread) + bounds.x, bounds.y - bounds.x)), &addresses, by_subgroup);

    var items: Items;
    if is_busy(chunk.length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            items[k] = sample_at(addresses[k]);
        }
    }
    sort_by_keys(&items, chunk.length, by_subgroup, true);
    let first = atomicLoad(&ranks[0]);
    keep_splitters(&items, chunk.length, sample, Range(first, atomicLoad(&ranks[1]) - first));
}

fn sample_at(address: u32) -> Item {
    var item: Item;
    #unroll
    for (var nth = 0u; nth < SAMPLE_WORDS; nth++) {
        item[nth] = read_samples(address + nth * PIECE);
    }
    return item;
}

// How many of a piece's samples precede the share, and the next. Both binary searches go in step.
fn bounds_in_piece(sample: Sample, share: u32, piece: u32) -> vec2u {
    let length = piece_length(sample, piece);
    let marks = min(vec2(share, share + 1u) * piece_length(sample, 0u) / sample.pieces, vec2(piece_length(sample, 0u) - 1u));
    let pivots = array(sample_at(piece_start(sample, 0u) + marks.x), sample_at(piece_start(sample, 0u) + marks.y));
    var found = vec2(0u);
    for (var stride = 1u << firstLeadingBit(length); stride > 0u; stride /= 2u) {
        let counts = min(found + stride, vec2(length));
        let probes = piece_start(sample, piece) + counts - 1u;
        found = select(found, counts, vec2(precedes_by_key(sample_at(probes.x), pivots[0]), precedes_by_key(sample_at(probes.y), pivots[1])));
    }
    return select(found, vec2(0u, length), vec2(share == 0u, share == sample.pieces - 1u));
}
