//! Whether a sort's 64-bit key, its two narrower ones, or its values of several words can go through the kernels themselves.

use super::choice::WordSort;
use super::method::{arrangement, can_take, forced, may_sort_locally, method};
use crate::algorithms::{Arrangement, Method};
use crate::api::by::By;
use crate::api::sort::{Algorithm, Sort};
use crate::job::{Field, Job, LongKey, StoredKey, Word};
use crate::policy::Item;

const LONGEST_VALUE: usize = 16;

/// A pass binds each of two keys and the payload twice, and two tables.
pub(super) const SEVERAL_KEYS_BUFFERS: u32 = 8;

/// For a sort whose first key is a number. Returns the job of sorting its whole items.
pub(super) fn choose<'a>(sort: &Sort, job: Job<'a>) -> Option<(Job<'a>, Arrangement)> {
    let is_allowed = may_sort_locally(job) || forced(job.policy).is_some();
    if sort.algorithm != Algorithm::Auto || !is_allowed || !fits_an_item(sort) {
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
    let arrangement = match job.lines.segments {
        true if job.counts_segments => arrangement(job, Algorithm::Auto),
        _ => Arrangement::AsTheyLie(method(job, Algorithm::Auto)),
    };
    arrangement.of_longest_lines().is_none_or(|method| can_take(method, job)).then_some((job, arrangement))
}

pub(super) fn of_long_key(sort: &Sort, job: Job<'_>) -> Option<WordSort> {
    // The sort of a bucket binds the items in scratch, the tables and the output.
    let own_buffers = if job.pairs_fit() && job.lines.inner == 1 { 4 } else { 5 };
    let is_allowed = may_sort_locally(job) || forced(job.policy).is_some();
    let key = LongKey::new(sort, &StoredKey::all(sort, false));
    let (word, item) = (key.prefix(), Item::WideKey);
    let job = Job { word, item, ..job };
    let is_possible = sort.algorithm == Algorithm::Auto
        && !sort.has_comparison()
        && job.lines.are_rows()
        && job.binds(own_buffers + key.bindings(sort)?);
    let is_chosen = is_allowed && is_possible && method(job, Algorithm::Auto) == Method::Sample;
    let (fields, arrangement) = (0..Field::all(sort).len(), Arrangement::AsTheyLie(Method::Sample));
    let whole = WordSort { fields, is_compared: false, makes_indices: false, word, item, arrangement };
    (is_chosen && can_take(Method::Sample, job)).then_some(whole)
}

/// Those that fit one word together are packed into it instead.
fn make_one_key(first: &By, second: &By) -> bool {
    let have_a_word_each = first.key.size() <= 4 && second.key.size() <= 4;
    let are_too_many_bits = first.bits.len() + second.bits.len() > 32;
    have_a_word_each && are_too_many_bits && second.is_plain_number() && second.place_of_nans().is_none()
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
