// The way into the user's WGSL, whose own names all start with `user_`.

#wgsl users_code
#bindings users_variables
#const RECORD_WORDS
#flag USES_F16
#flag BY_ADDRESS // or else the records are single words, and stand for themselves

#if BY_ADDRESS
#import records

fn record_at(item: u32) -> array<u32, RECORD_WORDS> {
    var words: array<u32, RECORD_WORDS>;
    #unroll
    for (var word = 0u; word < RECORD_WORDS; word++) {
        words[word] = read_record_bytes(record_start(item) + 4u * word, 4u);
    }
    return words;
}
#else
fn record_at(word: u32) -> array<u32, 1> {
    return array<u32, 1>(word);
}
#endif
