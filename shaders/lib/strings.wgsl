// A string of any length as words that rise with its order. Each pair of words has seven letters, filled up with zeros, and
// then a mark that says how many are left:
//
//     "a"         a 0 0 0 | 0 0 0 2
//     "a\0"       a 0 0 0 | 0 0 0 3
//     "wgsort it" w g s o | r t _ 9 | i t 0 0 | 0 0 0 3
//
// So no string's words begin another's, and a further key can follow them. No mark is 0 or 255, which leaves those to nulls.

const PAIR_LETTERS = 7u;

fn words_of_string(length: u32) -> u32 {
    return 2u * ((max(length, 1u) - 1u) / PAIR_LETTERS + 1u);
}

// The first letter in the string's nth word, and how many that has.
fn letters_in_word(length: u32, nth: u32) -> vec2u {
    let first = nth / 2u * PAIR_LETTERS + nth % 2u * 4u;
    return vec2(first, min(length - min(first, length), 4u - nth % 2u));
}

fn mark_in_word(length: u32, nth: u32) -> u32 {
    return nth % 2u * (1u + min(length - nth / 2u * PAIR_LETTERS, PAIR_LETTERS + 1u));
}
