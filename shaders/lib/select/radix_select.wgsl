// One workgroup finds where a rank falls in a whole line. That is exact whatever the keys are, and slow.

#import digits
#import select/item
#import workgroup/slots

// Returns a bound that just so many items precede. It counts the top digit, keeps to the one in which the rank falls, and goes
// on with the next. Ends with a barrier.
fn bound_after(line: Line, rank: u32) -> Item {
    var bound = Item();
    var preceding = 0u;
    for (var known = 0u; known < 32u * WORDS; known += RADIX_BITS) {
        let word = known / 32u;
        let shift = 32u - RADIX_BITS - known % 32u;
        for (var digit = thread; digit < RADIX; digit += THREADS) {
            set_exchange(digit, 0u);
        }
        workgroupBarrier();
        for (var first = thread; preceding < rank && first < line.length; first += SLOTS) {
            count_digits(line, first, bound, word, shift);
        }
        workgroupBarrier();
        var digit = 0u;
        for (; preceding < rank && digit < RADIX - 1u && preceding + get_exchange(digit) <= rank; digit++) {
            preceding += get_exchange(digit);
        }
        #unroll
        for (var nth = 0u; nth < WORDS; nth++) {
            bound[nth] |= select(0u, digit << shift, nth == word);
        }
        workgroupBarrier();
    }
    return bound;
}

// Of the items whose earlier digits are the bound's. Its later ones are still zero.
fn count_digits(line: Line, first: u32, found: Item, word: u32, shift: u32) {
    var bound = found;
    var digits: Words;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        var item = item_at(line, first + k * THREADS);
        var is_tied = first + k * THREADS < line.length;
        #unroll
        for (var nth = 0u; nth < WORDS; nth++) {
            is_tied &= (nth >= word) | (item[nth] == bound[nth]);
            digits[k] = select(digits[k], (item[nth] ^ bound[nth]) >> shift, nth == word);
        }
        digits[k] = select(RADIX, digits[k], is_tied);
    }
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        if digits[k] < RADIX {
            atomicAdd(&exchange[digits[k]], 1u);
        }
    }
}
