// The order of the user's comparison.

#import custom

#switch is_descending

// Each word stands for a record: see `record_at`.
fn word_precedes(a: u32, b: u32) -> bool {
    return user_wgsort_less(record_at(select(a, b, is_descending())), record_at(select(b, a, is_descending())));
}
