//! Whether a sort's 64-bit key, its two narrower ones, or its values of several words can go through the kernels themselves.

use super::method::{may_sort_locally, method};
use crate::algorithms::{Method, sample};
use crate::api::by::By;
use crate::api::sort::{Algorithm, Sort};
use crate::job::{Job, Word};
use crate::policy::Item;

const LONGEST_VALUE: usize = 16;

/// A pass binds each of two keys and the payload twice, and two tables. Joined keys may need as many, in segments.
pub(super) const SEVERAL_KEYS_BUFFERS: u32 = 8;

/// For a sort whose first key is a number. Returns the job of sorting its whole items.
pub(super) fn choose<'a>(sort: &Sort, job: Job<'a>) -> Option<(Job<'a>, Method)> {
    if sort.algorithm != Algorithm::Auto || !may_sort_locally(job) || !fits_an_item(sort) {
        return None;
    }
    let word = match &sort.keys[..] {
        [only] => Word::whole(only),
        [first, second] if make_one_key(first, second) && job.binds(SEVERAL_KEYS_BUFFERS) => {
            Word::of_two(first, second)
        }
        _ => return None,
    };
    let job = Job { word, item: if word.is_wide() { Item::WideKey } else { Item::LongValue }, ..job };
    Some((job, wide_method(sort, job)?))
}

/// Those that fit one word together are packed into it instead.
fn make_one_key(first: &By, second: &By) -> bool {
    let have_a_word_each = first.key.size() <= 4 && second.key.size() <= 4;
    let are_too_many_bits = first.bits.len() + second.bits.len() > 32;
    have_a_word_each && are_too_many_bits && second.is_plain_number() && second.place_of_nans().is_none()
}

fn wide_method(sort: &Sort, job: Job<'_>) -> Option<Method> {
    let Job { policy, lines, word, .. } = job;
    if policy.wide_counting_wins(lines.length, lines.number) {
        return Some(Method::Counting);
    }
    if sample::fits(job) {
        return Some(Method::Sample);
    }
    if sort.is_bare() && sort.moves_keys && !word.is_float() {
        // Each half is the other's payload, so these have the other sorts too.
        let of_a_half = method(Job { word: Word::UNSIGNED, item: Item::Pair, ..job }, Algorithm::Auto);
        match (&Word::of(&sort.keys[0])[..], of_a_half) {
            ([_], _) | (_, Method::Merge) => return None,
            _ => {}
        }
    }
    // A gather is cheap while the cache holds its array.
    let is_worth_it = word.is_wide() || lines.items > policy.numbers.gather_up_to;
    let is_long = lines.length > policy.numbers.wide_tile.min(policy.largest_tile() / 2);
    (is_worth_it && is_long && sample::fits(job)).then_some(Method::Sample)
}

/// An item has one payload of whole words: the values, the indices, or the record that the key lies in. A second, of
/// indices beside 4-byte values, follows by a gather.
fn fits_an_item(sort: &Sort) -> bool {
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
