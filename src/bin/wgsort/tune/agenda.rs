//! Which values to sweep on which cases, the most valuable first.

use wgsort::Sorter;

use super::knob::Kind::{self, Coarse, Fine, Threshold};
use super::knob::Knob;
use crate::bench::cases::Case;

/// In a case's name, `L` is the length that suits the adapter, `M` and `S` are at most 2^20 and 2^18, and `T`
/// stands for sizes on both sides of a threshold. A case keeps each winner for the values that follow.
const AGENDA: &[(&str, Kind, &[&str])] = &[
    // One array: the choice of algorithm, and the shapes of its kernels.
    ("pairs/L", Fine, &["shortcuts", "lanes", "threads", "items"]),
    ("splats/M", Fine, &["shortcuts", "bucket_slots", "partition_slots"]),
    ("keys/L", Fine, &["shortcuts", "threads", "items"]),
    // One digit always takes the plain radix sort.
    ("pairs-8bit/L", Fine, &["threads", "items"]),
    // Two take Onesweep, and so do about a million integers.
    ("pairs-16bit/L", Fine, &["threads", "items"]),
    ("pairs/M", Fine, &["local_items", "local_tile"]),
    ("pairs/S", Fine, &["shortcuts", "threads", "items"]),
    ("pairs/T", Threshold, &["short_sort"]),
    // Rows.
    ("rows-32/L", Fine, &["tile_items"]),
    ("rows-1024/L", Fine, &["shortcuts", "counting_items", "tile_items"]),
    ("rows-4096/L", Fine, &["largest_tile", "counting_items", "tile_items"]),
    // What depends on how many workgroups the device runs at once.
    ("pairs-16bit/L", Coarse, &["resident", "patience", "blocks"]),
    ("argsort/L", Fine, &["shortcuts", "bucket_slots", "bucket_items", "partition_slots", "partition_items"]),
    ("hundredth/L", Coarse, &["varying_workgroups"]),
    ("rows-256/T", Threshold, &["small_sort"]),
    // Long rows, segments and top-k.
    ("rows-32768/L", Fine, &["shortcuts", "bucket_slots", "partition_slots", "oversampling"]),
    ("argsort-f64/L", Fine, &["bucket_slots", "bucket_items", "partition_items", "oversampling"]),
    ("segments-65536/L", Fine, &["shortcuts", "longest_stretch", "counting_items"]),
    ("top-10-of-8000/L", Fine, &["team_items", "team_threads"]),
    ("top-5000/L", Fine, &["filter_slots", "draw_stride"]),
    // The lesser kernels.
    ("pairs-8bit/L", Fine, &["scan_warps"]),
    ("pairs-8bit/L", Coarse, &["blocks"]),
    ("keys-8bit/L", Fine, &["threads", "items"]),
    ("keys-u16/L", Fine, &["shortcuts", "threads", "items"]),
    ("pairs/2^14", Fine, &["bucket_slots", "partition_slots"]),
    // Last, since where it is off it takes very long to compile.
    ("pairs/M", Fine, &["specialize"]),
];

/// How many sizes are tried on each side of a threshold. Each is twice the last.
const SIZES_EACH_SIDE: usize = 2;

/// The values to sweep on one case, in order.
pub struct Item {
    pub case: Case,
    pub knobs: Vec<Knob>,
}

pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = AGENDA.iter().flat_map(|(_, _, names)| *names).copied().collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The cases that the device can plan. Where two lengths coincide, a value is still swept only once.
pub fn items(sorter: &Sorter, length: usize, wanted: &[&str]) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for &(pattern, kind, names) in AGENDA {
        let lengths = [("L", length), ("M", length.min(1 << 20)), ("S", length.min(1 << 18))];
        let pattern =
            lengths.iter().fold(pattern.to_owned(), |text, (mark, len)| text.replace(mark, &spell(*len)));
        for knob in names.iter().filter(|name| wanted.contains(name)).map(|&name| Knob { name, kind }) {
            let cases = match kind {
                Threshold => on_both_sides(knob, &pattern, sorter, length),
                _ => Case::parse(&pattern).into_iter().collect(),
            };
            for case in cases.into_iter().filter(|case| sorter.plan(case.sort()).is_ok()) {
                if items.iter().any(|item| item.case.name == case.name && item.knobs.contains(&knob)) {
                    continue;
                }
                match items.last_mut().filter(|last| last.case.name == case.name) {
                    Some(last) => last.knobs.push(knob),
                    None => items.push(Item { case, knobs: vec![knob] }),
                }
            }
        }
    }
    items
}

/// Of the sizes whose plan the threshold decides, those nearest to where it lies.
fn on_both_sides(knob: Knob, pattern: &str, sorter: &Sorter, length: usize) -> Vec<Case> {
    let ladder = knob.ladder();
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for case in
        (4..=length.ilog2()).filter_map(|power| Case::parse(&pattern.replace('T', &spell(1 << power))))
    {
        let sort = case.sort();
        let [lowest, highest] = [0, ladder.len() - 1].map(|rung| knob.plan_with(ladder[rung], sorter, &sort));
        if lowest != highest {
            if knob.plan(sorter, &sort) == highest { &mut below } else { &mut above }.push(case);
        }
    }
    let too_far = below.len().saturating_sub(SIZES_EACH_SIDE);
    below.into_iter().skip(too_far).chain(above.into_iter().take(SIZES_EACH_SIDE)).collect()
}

/// A length as the names of cases have it.
pub fn spell(length: usize) -> String {
    if length.is_power_of_two() && length > 4096 {
        format!("2^{}", length.ilog2())
    } else {
        length.to_string()
    }
}

#[test]
fn every_case_and_name_exists() {
    for &(pattern, kind, names) in AGENDA {
        assert!(Case::parse(&pattern.replace(['L', 'M', 'S', 'T'], "2^20")).is_some(), "{pattern}");
        for name in names {
            assert!(Knob { name, kind }.ladder().len() > 1, "{name}");
        }
    }
}
