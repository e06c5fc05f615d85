//! What to time. A case is named `KIND/LENGTH`, or `KIND/LENGTH/DATA`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wgsort::{By, Key, Sort};

use super::options::WithOption;
use super::recipes::{RECIPES, Recipe};
use crate::Usage;
use crate::conformance::case::{Count, KEYS};
use crate::conformance::data::Data;
use crate::conformance::layout::{Layout, Segments};
use crate::conformance::nth::Nth;
use crate::conformance::reference::Order;
use crate::npy::{Input, Kind};

const STANDARD: &[&str] = &[
    "pairs/2^10",
    "pairs/2^16",
    "pairs/2^20",
    "pairs/2^22",
    "pairs/2^24",
    "pairs/2^26",
    "pairs/2^28",
    "keys/2^20",
    "keys/2^24",
    "keys/2^28",
    "keys-u16/2^24",
    "keys-u64/2^24",
    "pairs-16bit/2^24",
    "argsort/2^24",
    "portable/2^24",
    "rows-32/2^24",
    "rows-256/2^24",
    "rows-1024/2^24",
    "rows-4096/2^24",
    "rows-131072/2^24",
    "columns-4096/2^24",
    "segments-65536/2^24",
    "top-1024/2^24",
    "top-50-of-131072/2^24",
];

/// What applications sort.
const FIELD: &[&str] = &[
    "argsort/2^24",
    "splats/100000",
    "splats/300000",
    "splats/1000000",
    "splats/2000000",
    "splats/6000000",
    "splats/30000000",
    "argsort/6000000/nearly-sorted",
    "pairs-u64-45bit/1000000/tile-depth",
    "pairs-u64-45bit/2^24/tile-depth",
    "argsort-u64/1000000/morton",
    "argsort-u64/2^24/morton",
    "argsort-u32-21bit/1000000/cells",
    "argsort-u32-21bit/2^24/cells",
    "keys-f32/2^24/normal",
    "keys-f64/2^24/normal",
    "argsort-f64/2^24",
    "argsort-i64/2^24/ids",
    "argsort-i64/2^24/signed-small",
    "argsort-i64/2^24/timestamps",
    "pairs-u64/2^24",
    "pairs-u64-8B/2^24",
    "pairs-8B/2^24",
    "pairs-16B/2^24",
    "pairs/2^24/zipf",
    "argsort-f16/2^24",
    "argsort-u8/2^24/uniform",
];

/// Keys whose digits look evenly spread one by one and are not together, and floats that crowd the counting sort's bins.
const CLIFFS: &[&str] = &[
    "pairs/2^24/twin-bytes",
    "keys-u64/2^24/twin-6-bits",
    "keys-u64/2^24/zeros",
    "pairs/2^24/clusters",
    "pairs/2^24/hashed-ids",
    "pairs-f32/2^24/copies",
    "keys-f32/2^24/copies",
    "pairs-f32/2^24/gaps",
    "keys-f32/2^24/gaps",
];

/// Top-k, rows and segments.
const BATCHES: &[&str] = &[
    "top-1024/2^24",
    "top-100000/2^24",
    "top-40/151936",
    "top-50-of-131072/2^24",
    "top-50-of-131072-f16/2^24",
    "top-2048-of-131072/2^24",
    "top-10-of-8000/2^24",
    "top-8-of-256/2^24",
    "rows-8/2^24",
    "rows-32/2^24",
    "rows-100/2^24",
    "rows-256/2^24",
    "rows-1024/2^24",
    "rows-1024-i64/2^24/ids",
    "rows-4096/2^24",
    "rows-4096/2^24/ties",
    "rows-131072/2^24",
    "rows-2^23/2^24",
    "columns-4096/2^24",
    "segments-poisson-16/2^24",
    "segments-exponential-1000/2^24",
    "segments-exponential-20000/2^24",
];

const MEDIANS: &[&str] = &[
    "median/2^16",
    "median/2^20",
    "median/2^24",
    "median-of-256/2^16",
    "median-of-256/2^20",
    "median-of-256/2^24",
    "median-of-4096/2^16",
    "median-of-4096/2^20",
    "median-of-4096/2^24",
    "median-of-2^18/2^20",
    "median-of-2^18/2^24",
];

/// Each option beside the plain argsorts. `N` stands for each of [`OPTION_LENGTHS`].
const OPTIONS: &[&str] = &[
    "argsort/N",
    "argsort-i64/N/float-bytes",
    "depth-function/N",
    "argsort-with-values/N",
    "nulls-f32/N",
    "nulls-i64/N",
    "i64-then-f64/N",
    "strings-16/N",
    "strings-64/N",
    "segments-poisson-1000/N",
    "segments-poisson-1000-f64/N/float-bytes",
    "top-100/N",
    "top-10-of-1000-columns/N",
    "comparison/N",
];
const OPTION_LENGTHS: [&str; 3] = ["60000", "1000000", "6000000"];

fn option_names() -> impl Iterator<Item = String> {
    OPTIONS.iter().flat_map(|name| OPTION_LENGTHS.map(|length| name.replace('N', length)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Payload {
    None,
    /// Of this many words.
    Values(usize),
    Indices,
}

pub enum Keys {
    Generated(Data),
    Recipe(Recipe),
    /// A .npy file, repeated as often as it takes.
    From(PathBuf),
}

pub struct Case {
    pub name: String,
    pub order: Order,
    pub payload: Payload,
    pub layout: Layout,
    pub top: Option<usize>,
    /// With this the top is 1.
    pub nth: Option<Nth>,
    pub keys: Keys,
    pub count: Count,
    /// Never the CPU's.
    pub line_count: Count,
    /// Whether its keys lie in several arrays, as a first key and further ones: see [`Case::parts`].
    pub is_split: bool,
    /// With no subgroups, at default limits.
    pub portable: bool,
    /// It makes its own keys, and its own description of the sort.
    pub option: Option<WithOption>,
}

impl Case {
    pub fn parse(name: &str) -> Option<Self> {
        let mut parts = name.splitn(3, '/');
        let (kind, len) = (parts.next()?, parse_length(parts.next()?)?);
        let wanted = parts.next();
        let option = WithOption::parse(kind, wanted);
        if let Some(key) = option.map(WithOption::key) {
            return Some(Self { name: name.into(), option, ..Self::parse(&format!("argsort-{key}/{len}"))? });
        }
        let (kind, is_split) = kind.strip_suffix("-split").map_or((kind, false), |kind| (kind, true));
        let (kind, key_type) = match kind.rsplit_once('-') {
            Some((kind, word)) if parse_key(word).is_some() => (kind, Some(word)),
            _ => (kind, None),
        };
        let (gpu_count, kind) = take_count("first-", kind)?;
        let (cpu_count, kind) = take_count("cpu-first-", kind)?;
        let (gpu_line_count, kind) = take_count("lines-", kind)?;
        let (is_ragged, kind) = kind.strip_prefix("ragged-").map_or((false, kind), |kind| (true, kind));
        // A median's lines are named as those of a top.
        let as_top = kind.strip_prefix("median").map(|lines| format!("top-1{lines}"));
        let (nth, kind) = as_top.as_deref().map_or((None, kind), |kind| (Some(Nth::MEDIAN), kind));
        let (top, kind) = match kind.strip_prefix("top-").map(|rest| rest.split_once("-of-").ok_or(rest)) {
            Some(Ok((k, lines))) if lines.starts_with("segments-") || lines.ends_with("-columns") => {
                (Some(parse_length(k)?), lines)
            }
            Some(Ok((k, row))) => (Some(parse_length(k)?), &*format!("rows-{row}")),
            Some(Err(k)) => (Some(parse_length(k)?), "argsort"),
            None => (None, kind),
        };
        let (kind, layout) = match kind.split_once('-').map(|(kind, rest)| (kind, rest, parse_length(rest))) {
            Some(("rows", _, Some(size))) if size <= len => {
                ("argsort", Layout::tensor(&[len / size, size], 1))
            }
            Some(("columns", _, Some(size))) if size <= len => {
                ("argsort", Layout::tensor(&[size, len / size], 0))
            }
            Some((columns, "columns", _)) => {
                let columns = parse_length(columns).filter(|&columns| columns <= len)?;
                ("argsort", Layout::tensor(&[len / columns, columns], 0))
            }
            Some(("segments", lengths, _)) => ("argsort", Layout::segmented(len, parse_segments(lengths)?)),
            _ => (kind, Layout::tensor(&[len], 0)),
        };
        let layout = Layout { is_ragged, ..layout };
        let mut words = kind.split('-').chain(key_type);
        let kind = words.next()?;
        let (key, payload, data) = match kind {
            "keys" => (Key::U32, Payload::None, "uniform"),
            "pairs" | "portable" | "hundredth" => (Key::U32, Payload::Values(1), "uniform"),
            "argsort" => (Key::F32, Payload::Indices, "normal"),
            "splats" => (Key::F32, Payload::Indices, "depths"),
            _ => return None,
        };
        let order = Order { descending: top.is_some() && nth.is_none(), ..Order::of(key) };
        let (order, payload) = words.try_fold((order, payload), modify)?;
        let has_high_half = order.key == Key::U64 && order.bits.as_ref().is_none_or(|bits| bits.end > 32);
        let has_four_bytes = order.key == Key::U32 && order.bits.is_none();
        if is_split && (!(has_high_half || has_four_bytes) || top.is_some()) {
            return None;
        }
        let keys = match wanted.unwrap_or(data) {
            path if path.ends_with(".npy") => Keys::From(path.into()),
            wanted => match RECIPES.iter().find(|recipe| (recipe.name, recipe.key) == (wanted, order.key)) {
                Some(&recipe) => Keys::Recipe(recipe),
                None => Keys::Generated(Data::ALL.iter().find(|(name, _)| *name == wanted)?.1),
            },
        };
        let count = match (cpu_count, gpu_count, kind) {
            (Some(count), ..) => Count::Cpu(count),
            (_, Some(count), _) => Count::Gpu(count),
            (.., "hundredth") => Count::Gpu(saturated(len / 100)),
            (.., "splats") => Count::Gpu(saturated(len)),
            _ => Count::Fixed,
        };
        Some(Self {
            name: name.into(),
            order,
            payload,
            layout,
            top,
            nth,
            keys,
            count,
            line_count: gpu_line_count.map_or(Count::Fixed, Count::Gpu),
            is_split,
            portable: kind == "portable",
            option: None,
        })
    }

    /// The bits of each key.
    pub fn keys(&self, scene: &[f32]) -> Result<Vec<u64>> {
        let (key, len) = (self.order.key, self.layout.extent());
        Ok(match &self.keys {
            Keys::Generated(data) => data.keys(key, len, 1),
            Keys::Recipe(recipe) => (recipe.make)(&mut fastrand::Rng::with_seed(1), len, scene),
            Keys::From(path) => read_keys(path, key)?.into_iter().cycle().take(len).collect(),
        })
    }

    /// The type and the number of its arrays of keys. A split u64 has its halves, and a split u32 its bytes.
    pub fn parts(&self) -> (Key, usize) {
        match self.order.key {
            Key::U64 if self.is_split => (Key::U32, 2),
            _ if self.is_split => (Key::U8, 4),
            key => (key, 1),
        }
    }

    pub fn sort(&self) -> Sort {
        if let Some(option) = self.option {
            return option.sort(self.layout.extent());
        }
        let sort = if let (key, parts @ 2..) = self.parts() {
            let high_bits = self.order.bits.iter().map(|bits| 0..bits.end - 32);
            let first = high_bits.fold(self.layout.sort(key), Sort::bits);
            (1..parts).fold(first, |sort, _| sort.then_by(By::new(key)))
        } else {
            self.top.into_iter().fold(self.order.sort(&self.layout), Sort::top)
        };
        let sort = self.nth.into_iter().fold(sort, |sort, nth| nth.tell(sort));
        let sort = match self.count {
            Count::Fixed => sort,
            Count::Cpu(_) => sort.cpu_count(),
            Count::Gpu(_) => sort.gpu_count(),
        };
        let sort = if self.line_count.on_gpu().is_some() { sort.gpu_line_count() } else { sort };
        match self.payload {
            Payload::None => sort,
            Payload::Values(words) => sort.values_of_size(4 * words),
            Payload::Indices => sort.indices(),
        }
    }
}

pub fn read_keys(path: &Path, key: Key) -> Result<Vec<u64>> {
    let array = Input::open(path)?.read()?;
    ensure!(
        array.dtype.kind() == Some(Kind::Number(key)) && !array.bytes.is_empty(),
        "{} holds no {key} keys",
        path.display()
    );
    Ok(array.elements().collect())
}

/// Applies a key type such as `u64`, a number of low bits such as `45bit`, or a size of values: `8B` or `16B`.
fn modify((order, payload): (Order, Payload), word: &str) -> Option<(Order, Payload)> {
    Some(match (word, word.strip_suffix("bit"), payload) {
        (_, Some(bits), _) => (Order { bits: Some(0..bits.parse().ok()?), ..order }, payload),
        ("8B", _, Payload::Values(_)) => (order, Payload::Values(2)),
        ("16B", _, Payload::Values(_)) => (order, Payload::Values(4)),
        _ => (Order { key: parse_key(word)?, ..order }, payload),
    })
}

/// The N of a kind that starts with this prefix and `N-of-`, and the rest of it.
fn take_count<'a>(prefix: &str, kind: &'a str) -> Option<(Option<u32>, &'a str)> {
    let Some(counted) = kind.strip_prefix(prefix) else { return Some((None, kind)) };
    let (count, rest) = counted.split_once("-of-")?;
    Some((Some(saturated(parse_length(count)?)), rest))
}

fn saturated(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

fn parse_key(word: &str) -> Option<Key> {
    KEYS.into_iter().find(|key| key.to_string() == word)
}

/// `poisson-MEAN`, `exponential-MEAN`, or the longest of a power law.
fn parse_segments(text: &str) -> Option<Segments> {
    let length = |text| parse_length(text)?.try_into().ok();
    match text.split_once('-') {
        Some(("poisson", mean)) => length(mean).map(Segments::Poisson),
        Some(("exponential", mean)) => length(mean).map(Segments::Exponential),
        _ => length(text).map(Segments::PowerLaw),
    }
}

/// `1000`, `2^20` or `2^29-1`.
pub fn parse_length(text: &str) -> Option<usize> {
    let (whole, less) = text.split_once('-').unwrap_or((text, "0"));
    let whole = match whole.strip_prefix("2^") {
        Some(power) => 1_usize.checked_shl(power.parse().ok()?)?,
        None => whole.parse().ok()?,
    };
    whole.checked_sub(less.parse().ok()?).filter(|&len| len > 0)
}

/// Each filter is the name of a list or of a case, or else a part of the names of standard cases.
pub fn select(filters: &[String]) -> Result<Vec<Case>> {
    let among = |names: &[&str], part: &str| -> Vec<_> {
        names.iter().filter(|name| name.contains(part)).filter_map(|name| Case::parse(name)).collect()
    };
    let mut cases = if filters.is_empty() { among(STANDARD, "") } else { Vec::new() };
    for filter in filters {
        let found = match filter.as_str() {
            "field" => among(FIELD, ""),
            "cliffs" => among(CLIFFS, ""),
            "batches" => among(BATCHES, ""),
            "medians" => among(MEDIANS, ""),
            "options" => option_names().filter_map(|name| Case::parse(&name)).collect(),
            _ => Case::parse(filter).map_or_else(|| among(STANDARD, filter), |case| vec![case]),
        };
        ensure!(
            !found.is_empty(),
            Usage(format!(
                "no case matches `{filter}`: try one of field cliffs batches medians options around {}",
                STANDARD.join(" ")
            ))
        );
        cases.extend(found);
    }
    Ok(cases)
}

#[test]
fn every_listed_name_is_a_case() {
    for name in [STANDARD, FIELD, CLIFFS, BATCHES, MEDIANS]
        .concat()
        .into_iter()
        .map(String::from)
        .chain(option_names())
    {
        assert!(Case::parse(&name).is_some(), "{name}");
    }
}
