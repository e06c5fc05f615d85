//! Searches and merges, which are timed as steps. A kind is `search`, `merge` or `merge-pairs`, then perhaps `-f32` or
//! `-i64` in place of `i32`, and then perhaps a pattern. The keys are the first side, and the values the other.

use bytemuck::pod_collect_to_vec;
use rayon::prelude::*;
use wgsort::wgpu::Buffer;
use wgsort::{BoundSort, Buffers, Error, Key, Merge, Search, Sort, Sorter};

use crate::conformance::data::pack;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sides {
    way: Way,
    pub key: Key,
    pattern: Pattern,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// With as many queries as keys.
    Search,
    /// Each array has half of the items.
    Merge,
    /// The values are the items' positions.
    MergePairs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Uniform,
    /// The queries are sorted too.
    Sorted,
    /// The other side has a thousandth of the length.
    Few,
    /// There are sixteen distinct keys.
    Ties,
}

impl Sides {
    pub fn parse(kind: &str) -> Option<Self> {
        fn take<T: Copy>(text: &mut &str, choices: &[(&str, T)]) -> Option<T> {
            choices
                .iter()
                .find_map(|&(name, choice)| text.strip_prefix(name).map(|rest| (*text = rest, choice).1))
        }
        let (rest, uniform) = (&mut &*kind, ("", Pattern::Uniform));
        let way =
            take(rest, &[("search", Way::Search), ("merge-pairs", Way::MergePairs), ("merge", Way::Merge)])?;
        let key = take(rest, &[("-f32", Key::F32), ("-i64", Key::I64), ("", Key::I32)])?;
        let patterns =
            [("-sorted", Pattern::Sorted), ("-few", Pattern::Few), ("-ties", Pattern::Ties), uniform];
        let pattern = take(rest, &patterns)?;
        rest.is_empty().then_some(Self { way, key, pattern })
    }

    fn lengths(self, len: usize) -> [usize; 2] {
        let few = (self.pattern == Pattern::Few).then_some(len.div_ceil(1000));
        match self.way {
            Way::Search => [len, few.unwrap_or(len)],
            _ => [len - few.unwrap_or(len / 2), few.unwrap_or(len / 2)],
        }
    }

    /// The words of both sides. No key is negative, so their bits have their order.
    pub fn inputs(self, len: usize, rng: &mut fastrand::Rng) -> [Vec<u32>; 2] {
        let mut draw = |_| match (self.pattern, self.key) {
            (Pattern::Ties, _) => rng.u64(..16) << 26,
            (_, Key::F32) => rng.f32().to_bits().into(),
            (_, key) => rng.u64(..) >> (65 - 8 * key.size()),
        };
        let [mut first, mut other] = self.lengths(len).map(|len| Vec::from_iter((0..len).map(&mut draw)));
        first.par_sort_unstable();
        if self.way != Way::Search || self.pattern == Pattern::Sorted {
            other.par_sort_unstable();
        }
        [first, other].map(|keys| pod_collect_to_vec(&pack(self.key, keys)))
    }

    pub fn expected(self, first: &[u32], other: &[u32]) -> Vec<(&'static str, Vec<u32>)> {
        let [first, other]: [Vec<u64>; 2] = [first, other].map(|words| match self.key.size() {
            8 => pod_collect_to_vec(words),
            _ => words.iter().map(|&word| word.into()).collect(),
        });
        if self.way == Way::Search {
            let bounds = other.par_iter().map(|query| first.partition_point(|key| key < query) as u32);
            return vec![("indices", bounds.collect())];
        }
        let mut merged = Vec::from_iter(first.into_iter().chain(other).zip(0..));
        merged.sort();
        let (keys, positions): (Vec<_>, _) = merged.into_iter().unzip();
        let values = (self.way == Way::MergePairs).then_some(("values_out", positions));
        [("keys_out", pod_collect_to_vec(&pack(self.key, keys)))].into_iter().chain(values).collect()
    }

    /// The buffer `offsets` has the positions.
    pub fn bind<'a>(
        self,
        sorter: &Sorter,
        len: usize,
        named: impl Fn(&str) -> &'a Buffer,
    ) -> Result<BoundSort, Error> {
        let ([first, other], whole) = (self.lengths(len), |name| named(name).slice(..));
        let (mut sort, keys) = (Sort::new(self.key, first), Buffers::keys(whole("keys")));
        if self.way == Way::Search {
            let plan = sorter.plan_operation(Search::new(sort, other))?;
            return plan.bind(keys.queries(whole("values")).indices(whole("indices")));
        }
        let mut buffers = keys.other_keys(whole("values")).keys_out(whole("keys_out"));
        if self.way == Way::MergePairs {
            sort = sort.values::<u32>();
            let others = named("offsets").slice(4 * first as u64..);
            buffers = buffers.values(whole("offsets")).other_values(others).values_out(whole("values_out"));
        }
        sorter.plan_operation(Merge::new(sort, other))?.bind(buffers)
    }
}
