//! The suite's random draws mix every option with every other. This needs no adapter.

use super::case::{CUSTOM_RECORD, Case, Count, Custom, KEYS, Memory};
use super::data::Data;
use super::layout::Segments;
use super::nth::Nth;
use crate::{Algorithm, FloatOrder, Key};

/// Each option's name, and whether the case takes it. A name is `GROUP: CHOICE` if the choices of
/// a group exclude each other.
type Options = Vec<(String, bool)>;

fn main_options(case: &Case) -> Options {
    let (order, layout) = (&case.order, &case.layout);
    let is_float =
        matches!(order.key, Key::F16 | Key::Bf16 | Key::F32 | Key::F64 | Key::F8E4M3 | Key::F8E5M2);
    let options = [
        ("key: narrow", order.key.size() < 4 && order.string_width.is_none()),
        ("key: string", order.string_width.is_some()),
        ("key: 32 bits", order.key.size() == 4),
        ("key: 64 bits", order.key.size() == 8),
        ("descending", order.descending),
        ("NumPy order", is_float && order.floats == FloatOrder::Numpy),
        ("placed NaNs", is_float && order.nans.is_some()),
        ("nulls", order.nulls.is_some()),
        ("ragged", layout.is_ragged),
        ("count of lines", !matches!(case.line_count, Count::Fixed)),
        ("dense outputs", case.dense_outputs),
        ("bit range", order.bits.is_some()),
        ("layout: array", layout.shape.len() == 1 && layout.segments.is_none()),
        ("layout: tensor", layout.shape.len() > 1),
        ("layout: segments", layout.segments.is_some()),
        ("negative axis", layout.axis < 0),
        ("row pitch", layout.row_gap > 0),
        ("algorithm: auto", case.algorithm == Algorithm::Auto),
        ("algorithm: radix", case.algorithm == Algorithm::Radix),
        ("algorithm: bitonic", case.algorithm == Algorithm::Bitonic),
        ("unstable", !case.stable),
        ("order: field of a record", case.record.is_some() && case.custom.is_none()),
        ("order: key function", matches!(case.custom, Some(Custom::KeyFunction))),
        ("order: comparison", matches!(case.custom, Some(Custom::Comparison))),
        ("further key in an array", case.then_by.iter().any(|(_, field)| field.is_none())),
        ("further key in a field", case.then_by.iter().any(|(_, field)| field.is_some())),
        ("leave keys", case.leave_keys),
        ("top", case.top.is_some()),
        ("values: one array", case.values.len() == 1),
        ("values: several arrays", case.values.len() > 1),
        ("indices", case.indices),
        ("no indices", !case.indices),
        ("outputs", case.outputs),
        ("count: fixed", matches!(case.count, Count::Fixed)),
        ("count: CPU", matches!(case.count, Count::Cpu(_))),
        ("count: GPU", matches!(case.count, Count::Gpu(_))),
        ("one buffer", case.memory == Memory::Packed),
        ("caller's scratch", case.scratch),
    ];
    options.map(|(name, taken)| (name.into(), taken)).into()
}

/// The main options, and each of their finer choices.
fn all_options(case: &Case) -> Options {
    let layout = &case.layout;
    let mut options = main_options(case);
    options.extend(KEYS.map(|key| (format!("type: {key}"), case.order.key == key)));
    options.extend(Data::ALL.map(|(name, data)| (format!("data: {name}"), case.data == data)));
    options.extend((0..=3).map(|count| (format!("further keys: {count}"), case.then_by.len() == count)));
    options.extend((0..=4).map(|count| (format!("value arrays: {count}"), case.values.len() == count)));
    options.extend((0..=5).map(|rank| (format!("rank: {rank}"), layout.shape.len() == rank)));
    let others = [
        ("a fixed place", matches!(case.nth, Some(Nth::Place(_)))),
        ("a quantile", matches!(case.nth, Some(Nth::Quantile(..)))),
        ("data: some bits", matches!(case.data, Data::Bits(_))),
        ("empty bit range", case.order.bits.as_ref().is_some_and(|bits| bits.is_empty())),
        ("odd offsets", matches!(layout.segments, Some(Segments::Given(_)))),
        ("values of an odd size", case.values.iter().any(|size| size % 2 == 1)),
        ("records of an odd size", case.record.is_some_and(|(size, _)| size % 2 == 1)),
        ("key at an odd byte", case.record.is_some_and(|(_, offset)| offset % 2 == 1)),
        ("custom spacing", case.custom.is_some() && case.record != Some(CUSTOM_RECORD)),
    ];
    options.extend(others.map(|(name, taken)| (name.into(), taken)));
    options
}

fn are_compatible(a: &str, b: &str) -> bool {
    let group = |name: &str| name.split_once(':').map(|(group, _)| group.to_owned());
    let clashes = [
        ["indices", "no indices"],
        // WGSL has no narrow keys and no strings, and a comparison has no key at all.
        ["key: narrow", "order: key function"],
        ["key: string", "order: key function"],
        ["key: string", "order: comparison"],
        ["placed NaNs", "order: comparison"],
        ["nulls", "order: comparison"],
        ["key: string", "NumPy order"],
        ["key: string", "placed NaNs"],
        ["key: string", "bit range"],
        ["dense outputs", "layout: segments"],
        ["key: narrow", "order: comparison"],
        ["key: 64 bits", "order: comparison"],
        ["NumPy order", "order: comparison"],
        ["bit range", "order: comparison"],
        ["algorithm: radix", "order: comparison"],
    ];
    (group(a).is_none() || group(a) != group(b)) && !clashes.contains(&[a, b])
}

#[test]
fn the_draws_take_every_option() {
    let drawn: Vec<_> = Case::draws().map(|case| all_options(&case)).collect();
    let missing = drawn[0].iter().enumerate().filter(|&(nth, _)| !drawn.iter().any(|case| case[nth].1));
    assert_eq!(missing.map(|(_, (name, _))| name).collect::<Vec<_>>(), [""; 0], "no case takes these");
}

#[test]
fn the_draws_take_every_pair_of_compatible_options() {
    let drawn: Vec<_> = Case::draws().map(|case| main_options(&case)).collect();
    let mut missing = Vec::new();
    for (second, (b, _)) in drawn[0].iter().enumerate() {
        for (first, (a, _)) in drawn[0][..second].iter().enumerate() {
            let occurs = drawn.iter().any(|case| case[first].1 && case[second].1);
            assert!(!occurs || are_compatible(a, b), "`{a}` and `{b}` do occur together");
            if !occurs && are_compatible(a, b) {
                missing.push((a, b));
            }
        }
    }
    assert!(missing.is_empty(), "no case takes these together: {missing:?}");
}
