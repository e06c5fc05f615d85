//! The forms in which a sort's items can go through the kernels, each as the job of sorting those.

use crate::api::by::By;
use crate::api::sort::Sort;
use crate::job::{Job, LongKey, StoredKey, Word};
use crate::policy::Item;

const LONGEST_VALUE: usize = 16;

/// A pass binds each of two keys and the payload twice, and two tables. Joined keys may need as many, in segments.
pub(super) const SEVERAL_KEYS_BUFFERS: u32 = 8;

/// The sort's own keys with their payload, if those make an item.
pub(super) fn own<'a>(sort: &'a Sort, job: Job<'a>) -> Option<Job<'a>> {
    let (by, record) = (&sort.keys[0], sort.record_size());
    let has_short_payload = matches!(sort.value_sizes[..], [] | [4]);
    let is_word_in_record = by.size() == 4 && !sort.moves_keys && (by.field.unwrap_or(0) | record) % 4 == 0;
    let is_narrow = by.size() <= 4 && has_short_payload && (record == by.size() || is_word_in_record);
    let job = Job { top: sort.top.map(|_| sort.kept() as u32), ..job };
    match &sort.keys[..] {
        _ if !by.is_plain_number() || (sort.top.is_some() && !can_keep_top(sort, job)) => None,
        [_] if sort.has_comparison() && is_narrow && record == 4 => {
            Some(Job { comparison: Some(StoredKey::new(sort, 0, false)), ..job })
        }
        _ if sort.custom().is_some() => None,
        [_] if is_narrow => Some(Job { word: Word::of(by)[0], ..job }),
        _ if !fits_a_wide_item(sort) => None,
        [_] if by.size() <= 4 => Some(Job { word: Word::whole(by), item: Item::LongValue, ..job }),
        [_] => Some(Job { word: Word::whole(by), item: Item::WideKey, ..job }),
        [_, second] if make_one_key(by, second) && job.binds(SEVERAL_KEYS_BUFFERS) => {
            Some(Job { word: Word::of_two(by, second), item: Item::WideKey, ..job })
        }
        _ => None,
    }
}

/// Several narrow integers as one word, with their payload. One mask must order that word, and a float's order needs more.
pub(super) fn joined<'a>(sort: &Sort, job: Job<'a>) -> Option<Job<'a>> {
    let is_whole_integer =
        |by: &By| by.is_plain_number() && by.field.is_none() && !by.key.is_float() && by.takes_all_bits();
    let bytes: usize = sort.keys.iter().map(By::size).sum();
    let fit_a_word =
        sort.keys.len() > 1 && bytes <= 4 && !sort.has_records() && sort.keys.iter().all(is_whole_integer);
    let is_possible = matches!(sort.value_sizes[..], [] | [4])
        && sort.top.is_none()
        && job.policy.binds(SEVERAL_KEYS_BUFFERS);
    let item = if sort.value_sizes.is_empty() && !sort.indices { Item::Key } else { job.item };
    (fit_a_word && is_possible).then(|| Job { word: Word::of_joined(&sort.keys), item, ..job })
}

/// The prefix of all its keys, with the address.
pub(super) fn long_key<'a>(sort: &Sort, job: Job<'a>) -> Option<Job<'a>> {
    // The sort of a bucket binds the items in scratch, the tables and the output.
    let own_buffers = if job.pairs_fit() && job.lines.inner == 1 { 4 } else { 5 };
    let key = LongKey::new(sort, &StoredKey::all(sort, false));
    let is_possible = !sort.has_comparison() && job.binds(own_buffers + key.bindings(sort)?);
    is_possible.then_some(Job { word: key.prefix(), item: Item::WideKey, ..job })
}

/// Whether the arrays let a sort write only the first items of each line.
fn can_keep_top(sort: &Sort, job: Job<'_>) -> bool {
    let has_plain_keys =
        sort.keys.len() == 1 && sort.moves_keys && !sort.has_records() && sort.keys[0].size() >= 4;
    // A stretch writes single words, straight to the outputs, and has ranges in another order than the caller.
    let stretches_can = has_plain_keys && sort.value_sizes.iter().all(|&size| size == 4) && !sort.has_ranges;
    let gathers_values = sort.indices && !sort.value_sizes.is_empty() && job.has_long_lines();
    !gathers_values && (stretches_can || !job.lines.segments)
}

/// Those that fit one word together are packed into it instead.
fn make_one_key(first: &By, second: &By) -> bool {
    let have_a_word_each = first.key.size() <= 4 && second.key.size() <= 4;
    let are_too_many_bits = first.bits.len() + second.bits.len() > 32;
    have_a_word_each && are_too_many_bits && second.is_plain_number() && second.place_of_nans().is_none()
}

/// An item has one payload of whole words: the values, the indices, or the record that the key lies in. A second, of
/// indices beside 4-byte values, follows by a gather.
fn fits_a_wide_item(sort: &Sort) -> bool {
    let record = sort.record_size();
    let has_records = record != sort.keys[0].key.size();
    let payload = match sort.value_sizes[..] {
        [] if has_records && sort.moves_keys => record,
        _ if has_records && sort.moves_keys => return false,
        [] => 4,
        [size] => size,
        _ => return false,
    };
    let mut scratch_words = 0;
    for (nth, by) in sort.keys.iter().enumerate() {
        let (size, is_in_record) = (by.key.size(), if nth == 0 { has_records } else { by.field.is_some() });
        if is_in_record && (!has_records || !(size | by.field.unwrap_or(0) | record).is_multiple_of(4)) {
            return false;
        }
        // A key that has no output of whole words takes two copies.
        scratch_words += size.div_ceil(4) * if sort.moves_keys && !is_in_record && size >= 4 { 1 } else { 2 };
    }
    // The bound on scratch is three words and the largest item, or five words.
    let has_room = payload == 4 || (scratch_words <= 3 && !sort.indices);
    payload % 4 == 0 && payload <= LONGEST_VALUE && has_room
}
