// A histogram reads narrow keys a word at a time.

#const KEYS_A_WORD
#array keys_in // as words

const KEY_BITS = 32u / KEYS_A_WORD;

// In its first word.
fn keys_before_array() -> u32 {
    return params.keys_in_start % 4u / (4u / KEYS_A_WORD);
}

fn key_in_word(word: u32, part: u32) -> u32 {
    return (word >> (part * KEY_BITS)) << (32u - KEY_BITS);
}
