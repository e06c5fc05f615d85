// The caller's keys where they lie: in records of any size.

#import bytes

#array records
#switch is_word_aligned
#param record_size

fn record_start(item: u32) -> u32 {
    return params.records_start % 4u + item * params.record_size;
}

// Up to four bytes, at the top of a word.
fn read_record_bytes(first: u32, bytes: u32) -> u32 {
    let word = read_records(first / 4u);
    if is_word_aligned() {
        return word;
    }
    return bytes_within(word, read_records((first + bytes - 1u) / 4u), first, bytes);
}
