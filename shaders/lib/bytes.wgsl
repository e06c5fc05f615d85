// Keys that are not whole words.

// Up to four bytes from the byte `first` on, at the top of a word, given the words with the first and the last of them.
fn bytes_within(word: u32, last_word: u32, first: u32, bytes: u32) -> u32 {
    let shift = first % 4u * 8u;
    return ((word >> shift) | select(0u, last_word << (32u - shift), shift > 0u)) << (32u - 8u * bytes);
}

// The same bytes as letters, of which the first counts most.
fn as_text(word: u32, bytes: u32) -> u32 {
    return ((word << 24u) | ((word & 0xff00u) << 8u) | ((word >> 8u) & 0xff00u) | (word >> 24u)) << (32u - 8u * bytes);
}

fn is_set(word: u32, bit: u32) -> bool {
    return ((word >> (bit % 32u)) & 1u) != 0u;
}
