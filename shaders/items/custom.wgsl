// The way into the user's WGSL, whose own names all start with `user_`.

fn record_at(item: u32) -> array<u32, RECORD_WORDS> {
    var words: array<u32, RECORD_WORDS>;
    #unroll
    for (var word = 0u; word < RECORD_WORDS; word++) {
        words[word] = read_records(item * (params.record_size / 4u) + word);
    }
    return words;
}
