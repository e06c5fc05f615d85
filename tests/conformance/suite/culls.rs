//! Key functions that drop items, and custom orders that read storage.

use super::tables::nullable;
use super::*;

/// An argsort of which a third survives.
pub(super) fn culled(len: usize) -> Case {
    let argsort = Case { indices: true, leave_keys: true, data: Data::And(3), ..Case::new(Key::F32, len) };
    Case { cull: Some(85), has_storage: true, ..argsort.in_wgsl(Custom::KeyFunction) }
}

pub fn culls(_: &dyn Planner) -> Vec<Case> {
    let long = Case { tuning: &[SMALL_TILE], scratch: true, ..culled(5001) };
    let mut cases =
        Vec::from_iter([0, 1, 2, 255, 511, 512, 513].map(|len| Case { tuning: long.tuning, ..culled(len) }));
    cases.extend([0, 1, 256].map(|most| Case { cull: Some(most), ..long.clone() }));
    cases.extend([0, 1, 2500, u32::MAX].map(|count| Case { count: Count::Gpu(count), ..long.clone() }));
    cases.extend([0, 100, 4000].map(|top| Case { top: Some(top), ..long.clone() }));
    cases.extend([0, 5001].map(|len| Case {
        order: Order { bits: Some(0..6), ..Order::of(Key::U32) },
        layout: Layout::tensor(&[len], 0),
        key_table: Some(64),
        runs: Some(64),
        run_numbers: true,
        ..long.clone()
    }));
    let numpy = Order { floats: FloatOrder::Numpy, descending: true, ..Order::of(Key::F32) };
    cases.extend([
        Case { count: Count::Cpu(4097), memory: Memory::Packed, ..long.clone() },
        Case {
            record: Some(ONE_WORD),
            leave_keys: false,
            indices: false,
            data: Data::Uniform,
            ..long.clone()
        },
        Case {
            leave_keys: false,
            values: vec![4, 3],
            order: numpy.clone(),
            data: Data::Extremes,
            ..long.clone()
        },
        Case { algorithm: Algorithm::Bitonic, stable: false, ..long.clone() },
        Case { tuning: &[SMALL_TILE, ("workgroups", 2)], ..culled(40_001) },
        Case { cull: None, ..long.clone() },
        Case { cull: None, order: Order::of(Key::U32), ..long.clone().in_wgsl(Custom::Comparison) },
    ]);
    // The addresses break ties in a sample sort, whose buckets may overflow or be cut again.
    for tuning in [CROWDED, LEVELS] {
        let sampled = Case { tuning, cull: Some(200), ..culled(9001) }.taking("sample sort");
        cases.extend([Data::Few, Data::Constant, Data::Normal].map(|data| Case { data, ..sampled.clone() }));
    }
    cases.push(
        Case { tuning: CROWDED, order: numpy, data: Data::Extremes, ..culled(9001) }.taking("sample sort"),
    );
    let wide =
        Case { order: nullable(Key::F64, Place::Last, 3), tuning: SAMPLE, leave_keys: false, ..culled(9001) };
    cases.push(wide.taking("by a long key"));
    cases
}

pub fn random_culls(_: &dyn Planner) -> Vec<Case> {
    (0..8).map(Case::random_cull).collect()
}
