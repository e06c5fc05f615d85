// Spreads a workgroup's items over as many bins as there are items, in order, until no bin has more than a few.
//
// An item is a sequence of words, the most significant first, and no two items are alike. So a later word, such as their
// position, parts equal keys.

#import workgroup/item
#import workgroup/slots

#const GIVEN_WORDS // of an item
#const SLOT_WORDS // 1 if its slot follows them, and else 0
#expects MAY_BE_SMOOTH

const SEQUENCE = GIVEN_WORDS + SLOT_WORDS;

// An item's spot is its bin, with this many bits of fraction.
const FRACTION = 18u;

// Even keys fill the fullest bin to about 7. Between these sizes, a cut by the spots' fractions is tried first if the
// importer says that keys MAY_BE_SMOOTH.
const SMOOTH_SIZES = vec2(14u, 256u);
// A cut of the crowds, the bins of CROWD items or more, costs as much as the swaps that a bin of this size needs.
const FULLEST_BIN = select(20u, 56u, WORDS == 1u);
// Where a first cut has left crowds of such keys, they are most often copies. A test for that costs a third of another cut.
const MAY_TIE = MAY_BE_SMOOTH && GIVEN_WORDS == 1u && SLOT_WORDS == 1u;
const CROWD = 8u;
const CROWDS = (SLOTS + CROWD - 1u) / CROWD;

const CROWD_WORDS_EACH = (2u * SEQUENCE * CROWDS + THREADS - 1u) / THREADS;
const BINS_WORDS = max(PADDED_SLOTS, CROWD_WORDS_EACH * THREADS);

// Of each given word: the least, inverted, and the greatest.
var<workgroup> extremes: array<atomic<u32>, 2u * GIVEN_WORDS>;

fn word_of(items: ptr<function, Items>, item: u32, nth: u32) -> u32 {
    return select(slot_of(item), (*items)[item][nth % GIVEN_WORDS], nth < GIVEN_WORDS);
}

// Each word is cut down to the bits that vary among the items, and the leading bits of them all, joined, give a spot.
// It is in integers, so that a greater item never gets a lesser spot. An empty slot must hold a copy of some item.
fn first_spots(items: ptr<function, Items>, length: u32, bin_count: u32) -> Words {
    measure_words(items, length);
    var spots: Words;
    if is_busy(length) {
        var greatest = 0u;
        var used_bits = 0u;
        #unroll
        for (var nth = 0u; nth < SEQUENCE; nth++) {
            if used_bits < 20u {
                let span = span_of(nth, length);
                let spare_bits = countLeadingZeros(span.y | 1u);
                #unroll
                for (var k = 0u; k < ITEMS; k++) {
                    spots[k] |= ((word_of(items, k, nth) - span.x) << spare_bits) >> (12u + used_bits);
                }
                greatest |= (span.y << spare_bits) >> (12u + used_bits);
                used_bits += 32u - spare_bits;
            }
        }
        let scale = (bin_count << FRACTION) / (greatest + 1u);
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            spots[k] *= scale;
        }
    }
    return spots;
}

fn measure_words(items: ptr<function, Items>, length: u32) {
    if thread < 2u * GIVEN_WORDS {
        atomicStore(&extremes[thread], 0u);
    }
    next_phase();
    if is_busy(length) {
        #unroll
        for (var nth = 0u; nth < GIVEN_WORDS; nth++) {
            var own = vec2(0xffffffffu, 0u);
            #unroll
            for (var k = 0u; k < ITEMS; k++) {
                own = vec2(min(own.x, (*items)[k][nth]), max(own.y, (*items)[k][nth]));
            }
            atomicMax(&extremes[2u * nth], ~own.x);
            atomicMax(&extremes[2u * nth + 1u], own.y);
        }
    }
    next_phase();
}

// The least of the nth words, and what the greatest exceeds it by.
fn span_of(nth: u32, length: u32) -> vec2u {
    let least = ~atomicLoad(&extremes[2u * (nth % GIVEN_WORDS)]);
    let greatest = atomicLoad(&extremes[2u * (nth % GIVEN_WORDS) + 1u]);
    return select(vec2(0u, length - 1u), vec2(least, greatest - least), nth < GIVEN_WORDS);
}

// Returns the size of the fullest bin. Each bin's cell then has its first slot, with its size above from bit 16.
fn fill_bins(items: ptr<function, Items>, spots: ptr<function, Words>, length: u32, by_subgroup: bool) -> u32 {
    // An empty slot has a bin to itself.
    if is_busy(length) && !is_filled(ITEMS - 1u, length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*spots)[k] = select(slot_of(k) << FRACTION, (*spots)[k], is_filled(k, length));
        }
    }
    var fullest = 0u;
    for (var round = 0u;; round++) {
        fullest = count_bins(spots, length, by_subgroup);
        if MAY_BE_SMOOTH && round == 0u && fullest > SMOOTH_SIZES.x && fullest <= SMOOTH_SIZES.y {
            cut_by_fractions(spots, length);
        } else if fullest > FULLEST_BIN {
            cut_crowds(items, spots, length, MAY_TIE && round == 1u);
        } else {
            break;
        }
        next_phase();
    }
    return fullest;
}

// A thread keeps the books for consecutive bins.
fn own_cell(item: u32) -> u32 {
    return cell(first_consecutive) + item;
}

fn bin_cell(spot: u32) -> u32 {
    return cell(spot >> FRACTION);
}

fn count_bins(spots: ptr<function, Words>, length: u32, by_subgroup: bool) -> u32 {
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(own_cell(k), 0u);
        }
    }
    next_phase();
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            atomicAdd(&exchange[bin_cell((*spots)[k])], 1u);
        }
    }
    next_phase();
    // Two to a register, where the scan cannot overwrite them.
    var sizes: array<u32, ITEMS / 2u>;
    var sum = 0u;
    var fullest = 0u;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let size = get_exchange(own_cell(k));
            sizes[k / 2u] += size << (k % 2u * 16u);
            sum += size;
            fullest = max(fullest, size);
        }
    }
    next_phase();
    var first = workgroup_scan(sum, by_subgroup).before;
    fullest = greatest_of(fullest);
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let size = (sizes[k / 2u] >> (k % 2u * 16u)) & 0xffffu;
            set_exchange(own_cell(k), first + (size << 16u));
            first += size;
        }
    }
    next_phase();
    return fullest;
}

// Each bin becomes as many as it has items. That evens out keys whose density changes smoothly, as that of most floats does.
fn cut_by_fractions(spots: ptr<function, Words>, length: u32) {
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let bin = get_exchange(bin_cell((*spots)[k]));
            (*spots)[k] = (bin << FRACTION) + ((*spots)[k] & low_mask(FRACTION)) * (bin >> 16u);
        }
    }
}

// The same for any keys, and only for the crowds.
fn cut_crowds(items: ptr<function, Items>, spots: ptr<function, Words>, length: u32, may_tie: bool) {
    var bins = *spots;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            bins[k] = get_exchange(bin_cell(bins[k]));
        }
    }
    next_phase();
    var ties = false;
    if may_tie {
        ties = crowds_have_one_key(items, &bins, length);
    }
    if ties {
        spread_by_slots(&bins, length);
    } else {
        spread_by_words(items, &bins, length);
    }
    *spots = bins;
}

// Zero for a bin that is no crowd.
fn crowd_size(bin: u32) -> u32 {
    return select(0u, bin >> 16u, bin >= CROWD << 16u);
}

// Each crowd's cell keeps the key of any one of its items, which all compare with theirs. Ends with a barrier.
fn crowds_have_one_key(items: ptr<function, Items>, bins: ptr<function, Words>, length: u32) -> bool {
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            set_exchange(select(CROWDS, crowd_of((*bins)[k]), (*bins)[k] >= CROWD << 16u), (*items)[k][0]);
        }
    }
    next_phase();
    var differences = 0u;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            differences |= select(0u, get_exchange(crowd_of((*bins)[k])) ^ (*items)[k][0], (*bins)[k] >= CROWD << 16u);
        }
    }
    return greatest_of(differences) == 0u;
}

// These two turn each item's bin into its new spot.
fn spread_by_slots(bins: ptr<function, Words>, length: u32) {
    next_phase();
    if is_busy(length) {
        let scale = (1u << FRACTION) / length;
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            (*bins)[k] = ((*bins)[k] << FRACTION) + slot_of(k) * scale * crowd_size((*bins)[k]);
        }
    }
}

// A crowd is spread over the range of the first word in which its own items differ.
fn spread_by_words(items: ptr<function, Items>, bins: ptr<function, Words>, length: u32) {
    #unroll
    for (var nth = 0u; nth < CROWD_WORDS_EACH; nth++) {
        set_exchange(nth * THREADS + thread, 0u);
    }
    next_phase();
    var unused = 0u;
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            if (*bins)[k] >= CROWD << 16u {
                unused |= measure_in_crowd(items, k, crowd_of((*bins)[k]));
            }
        }
    }
    next_phase();
    for (var crowd = thread + (unused & params.zero); crowd < CROWDS; crowd += THREADS) {
        choose_cut(crowd);
    }
    next_phase();
    if is_busy(length) {
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let bin = (*bins)[k];
            (*bins)[k] = (bin << FRACTION) + fraction_in_crowd(items, k, crowd_of(bin)) * crowd_size(bin);
        }
    }
}

// No two crowds start so close together.
fn crowd_of(bin: u32) -> u32 {
    return (bin & 0xffffu) / CROWD;
}

// A crowd's cells lie CROWDS apart. For each word it has the least, inverted, and the greatest.
fn measure_in_crowd(items: ptr<function, Items>, item: u32, crowd: u32) -> u32 {
    var unused = 0u;
    #unroll
    for (var nth = 0u; nth < SEQUENCE; nth++) {
        let word = word_of(items, item, nth);
        let at = 2u * nth * CROWDS + crowd;
        // Atomics on one word queue, and loads do not.
        if (get_exchange(at) < ~word) | (get_exchange(at + CROWDS) < word) {
            // NVIDIA's driver wraps an atomic whose result is dropped in five times the code.
            unused |= atomicMax(&exchange[at], ~word) | atomicMax(&exchange[at + CROWDS], word);
        }
    }
    return unused;
}

// Leaves the least of the deciding word in a crowd's first cell. The second says which word that is, and how to stretch it.
fn choose_cut(crowd: u32) {
    var least = 0u;
    var spread = 0u;
    var deciding = 0u;
    #unroll
    for (var nth = 0u; nth < SEQUENCE; nth++) {
        if spread == 0u {
            least = ~get_exchange(2u * nth * CROWDS + crowd);
            spread = get_exchange((2u * nth + 1u) * CROWDS + crowd) - least;
            deciding = nth;
        }
    }
    let spare_bits = countLeadingZeros(spread | 1u);
    let scale = 0xffffffffu / (((spread << spare_bits) >> 14u) + 1u);
    set_exchange(crowd, least);
    set_exchange(CROWDS + crowd, (scale << 8u) | (deciding << 5u) | spare_bits);
}

fn fraction_in_crowd(items: ptr<function, Items>, item: u32, crowd: u32) -> u32 {
    let cut = get_exchange(CROWDS + crowd);
    var word = 0u;
    #unroll
    for (var nth = 0u; nth < SEQUENCE; nth++) {
        word = select(word, word_of(items, item, nth), nth == 0u || (cut & 0xe0u) == nth << 5u);
    }
    return ((((word - get_exchange(crowd)) << (cut % 32u)) >> 14u) * (cut >> 8u)) >> (32u - FRACTION);
}
