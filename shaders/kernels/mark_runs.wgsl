// Marks the first item of each run of equal keys. Neighbouring threads load neighbouring keys, and each finds its own
// octet in workgroup memory.

#import marks/writer
#import sorted_keys

// One word of the key before the workgroup's octets, and of theirs.
const SPAN = THREADS * OCTET;
#shared staged: SPAN + SPAN / 32u + 1u

alias Keys = array<vec2u, OCTET>;

fn marks_from(first: u32) -> u32 {
    let start = first - thread * OCTET;
    let before = sorted_bits(clamp(start, 1u, count) - 1u);
    var keys: Keys;
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        keys[k] = sorted_bits(min(start + k * THREADS + thread, count - 1u));
    }
    var marks = u32(first == 0u) | changes_in_word(0u, before, &keys);
    if has_two_words() {
        marks |= changes_in_word(1u, before, &keys);
    }
    return marks;
}

fn changes_in_word(word: u32, before: vec2u, keys: ptr<function, Keys>) -> u32 {
    workgroupBarrier();
    if thread == 0u {
        set_staged(0u, before[word]);
    }
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        set_staged(padded(1u + k * THREADS + thread), (*keys)[k][word]);
    }
    workgroupBarrier();
    var marks = 0u;
    #unroll
    for (var k = 0u; k < OCTET; k++) {
        let nth = thread * OCTET + k;
        marks |= u32(get_staged(padded(nth)) != get_staged(padded(nth + 1u))) << k;
    }
    return marks;
}
