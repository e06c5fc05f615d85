//! Gathers and scatters, and the options of runs that go with them.

use fastrand::Rng;

use super::super::gather::Indices;
use super::*;

/// So few workgroups that each takes several tiles.
const FEW_WORKGROUPS: Tuning = &[("workgroups", 3)];
/// Sources of 1,000 to 16,000 words are read in windows.
pub const FAR: (&str, u32) = ("far_from", 1000);
const SIZES: [usize; 9] = [1, 2, 3, 4, 6, 7, 12, 64, 2051];

fn into(length: usize) -> Indices {
    Indices { length, are_unique: false, strays: 0 }
}

/// A gather, a scatter whose indices repeat, and one whose indices do not.
fn each_way(shape: &[usize], indices: Indices) -> [Case; 3] {
    let unique = Indices { are_unique: true, ..indices };
    [Operation::Gather(indices), Operation::Scatter(indices), Operation::Scatter(unique)].map(|operation| {
        let layout = Layout::tensor(shape, -1);
        Case { operation, seed: layout.extent() as u64, layout, values: vec![4], ..Case::new(Key::U32, 0) }
    })
}

/// Each kernel once.
pub fn each_move() -> [Case; 4] {
    let [gather, scatter, unique] = each_way(&[3, 701], Indices { strays: 1, ..into(900) });
    [gather, scatter, Case { values: vec![3], ..unique }, in_windows(9001, into(5003))]
}

fn in_windows(capacity: usize, indices: Indices) -> Case {
    let [gather, ..] = each_way(&[capacity], indices);
    Case { tuning: &[FAR, ("workgroups", 3)], ..gather }
}

pub fn gathers(_: &dyn Planner) -> Vec<Case> {
    let mut cases = Vec::new();
    // None, a permutation, many to few places, and few among many.
    for (capacity, length) in [(0, 0), (0, 5), (5, 0), (1, 1), (1025, 1025), (9001, 3), (257, 9001)] {
        cases.extend(each_way(&[capacity], into(length)));
    }
    for (size, (length, strays)) in SIZES.into_iter().flat_map(|size| [(size, (333, 0)), (size, (2500, 9))]) {
        let ways = each_way(&[301], Indices { strays, ..into(length) });
        cases.extend(ways.map(|case| Case { values: vec![size], ..case }));
    }
    for count in [Count::Fixed, Count::Gpu(0), Count::Cpu(1), Count::Gpu(200), Count::Gpu(u32::MAX)] {
        for shape in [&[3001][..], &[7, 301], &[90, 5], &[0, 5]] {
            let ways = each_way(shape, Indices { strays: 1, ..into(2 * shape[shape.len() - 1]) });
            cases.extend(ways.map(|case| Case { count, values: vec![3, 8], tuning: FEW_WORKGROUPS, ..case }));
        }
    }
    for count in [Count::Fixed, Count::Gpu(0), Count::Cpu(1), Count::Gpu(8193)] {
        let far = [(1000, 0), (16_000, 5)]
            .map(|(length, strays)| in_windows(30_001, Indices { strays, ..into(length) }));
        cases.extend(far.map(|case| Case { count, ..case }));
        // A sort's values follow its indices in the same way.
        let sort = |data| Case { count, data, indices: true, tuning: &[FAR, BY_RADIX], ..pairs(15_001) };
        cases.extend([Data::Uniform, Data::Sorted].map(sort));
    }
    // With several words to a thread.
    cases.extend(each_way(&[300_001], Indices { strays: 1, ..into(300_001) }));
    cases.extend((0..20).flat_map(drawn_moves));
    in_any_memory(cases)
}

fn drawn_moves(seed: u64) -> [Case; 3] {
    let rng = &mut Rng::with_seed(seed);
    let [rows, capacity, length] = [5, 12, 13].map(|bits| {
        let magnitude = rng.u32(..bits);
        rng.u32(1 << magnitude..2 << magnitude) as usize
    });
    let shape = if rng.bool() { vec![capacity] } else { vec![rows, capacity] };
    let count = rng.u32(..=capacity as u32 * 5 / 4);
    let count = [Count::Fixed, Count::Fixed, Count::Cpu(count), Count::Gpu(count)][rng.u32(..4) as usize];
    let values: Vec<_> = (0..rng.u32(1..4)).map(|_| rng.u32(1..18) as usize).collect();
    let ways = each_way(&shape, Indices { strays: rng.u32(..3) as usize, ..into(length) });
    ways.map(|case| Case { count, values: values.clone(), seed, ..case })
}

pub fn run_options(_: &dyn Planner) -> Vec<Case> {
    const SMALL_BLOCKS: Tuning = &[("mark_threads", 32), ("mark_items", 32), ("mark_blocks", 5), SMALL_TILE];
    let numbered = |data, len| Case {
        runs: Some(len),
        run_numbers: true,
        data,
        tuning: SMALL_BLOCKS,
        ..Case::new(Key::U32, len)
    };
    let unmoved = |case| Case { already_sorted: true, leave_keys: true, ..case };
    let mut cases = Vec::new();
    for len in [0, 1, 257, 1024, 20_001] {
        cases.extend([Data::Constant, Data::Bits(1), Data::Sorted].map(|data| unmoved(numbered(data, len))));
    }
    cases.push(Case { tuning: &[], ..unmoved(numbered(Data::Bits(1), 500_001)) });
    cases.extend([0, 3].map(|most| Case { runs: Some(most), indices: true, ..numbered(Data::Few, 3001) }));
    cases.extend([0, 2900].map(|count| Case { count: Count::Gpu(count), ..numbered(Data::Few, 3001) }));

    let then_by = vec![(Order::of(Key::U8), None), (Order::of(Key::F32), None)];
    for keys in 1..=3 {
        let case = Case { then_by: then_by.clone(), runs_by: Some(keys), ..numbered(Data::Few, 3001) };
        cases.extend([
            unmoved(case.clone()),
            Case { leave_keys: true, count: Count::Cpu(2900), ..case.clone() },
            Case { runs: Some(20), run_numbers: false, ..case },
        ]);
    }
    // Two narrow keys are sorted as one word.
    let joined =
        Case { order: Order::of(Key::U16), then_by: then_by[..1].into(), ..numbered(Data::Few, 3001) };
    cases.extend([false, true].map(|leave_keys| Case { runs_by: Some(1), leave_keys, ..joined.clone() }));
    cases.extend((0..).map(Case::random).filter(may_have_runs).take(8).map(|case| {
        let keys = 1 + case.seed as usize % (case.then_by.len() + 1);
        Case { runs: Some(case.layout.length() / keys), runs_by: Some(keys), run_numbers: true, ..case }
    }));
    in_any_memory(cases)
}

fn may_have_runs(case: &Case) -> bool {
    let is_one_array = case.layout.shape.len() == 1 && case.layout.bounds().is_empty();
    let is_whole = case.kept().is_none() && matches!(case.line_count, Count::Fixed);
    is_one_array && is_whole && case.stable && !matches!(case.custom, Some(Custom::Comparison))
}
