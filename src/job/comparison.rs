//! How kernels that compare items get a key's order.

use super::long_key::LongKey;
use super::stored_key::StoredKey;
use crate::kernels::{Interface, Offers, wgsl};

/// The Rust side of `comparison.wgsl`.
pub(crate) struct Comparison<'a>(pub StoredKey<'a>);

impl Interface for Comparison<'_> {
    fn offer(self, offers: &mut Offers) {
        let Self(key) = self;
        key.records().offer(offers);
        key.users_code().offer(offers);
        key.text.map(|_| LongKey::of_strings(key)).as_ref().offer(offers);
        let (is_descending, compares_strings) = (key.word.is_descending(), key.text.is_some());
        wgsl::Comparison { is_descending, compares_strings, cut_short: key.cut_short }.offer(offers);
    }
}

/// The Rust side of `sides.wgsl`.
pub(crate) struct EitherSide<'a>(pub StoredKey<'a>);

impl Interface for EitherSide<'_> {
    fn offer(self, offers: &mut Offers) {
        let Self(key) = self;
        wgsl::Sides { is_compared: key.is_compared() }.offer(offers);
        if key.is_compared() { Comparison(key).offer(offers) } else { key.offer(offers) }
    }
}
