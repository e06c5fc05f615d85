// The caller's keys where they lie: in records of any size.

#import bytes

#array records
#array other_records? // a search's queries or a merge's second array, whose items are numbered from `first_other`
#switch is_word_aligned
#param record_size, first_other

#if other_records
// Which array is read. The item's number would tell too, but not the compiler.
var<private> on_other_side: bool;
#endif

fn record_start(item: u32) -> u32 {
#if other_records
    if on_other_side {
        return params.other_records_start % 4u + (item - params.first_other) * params.record_size;
    }
#endif
    return params.records_start % 4u + item * params.record_size;
}

fn read_record_word(word: u32) -> u32 {
#if other_records
    if on_other_side {
        return read_other_records(word);
    }
#endif
    return read_records(word);
}

// Up to four bytes, at the top of a word.
fn read_record_bytes(first: u32, bytes: u32) -> u32 {
    let word = read_record_word(first / 4u);
    if is_word_aligned() {
        return word;
    }
    return bytes_within(word, read_record_word((first + bytes - 1u) / 4u), first, bytes);
}
