//! What a plan may cost: dispatches, scratch and limits.

use super::devices::{DEFAULT_LIMITS, classes, devices, without_subgroups};
use crate::device::Limits;
use crate::policy::Item;
use crate::schedule::Schedule;
use crate::{Algorithm, By, ErrorKind, FloatOrder, Key, Sort};

/// Sorts of about this many items, each with the words of scratch that it may take for an item.
pub fn sorts(len: usize) -> Vec<(Sort, u64)> {
    let side = len.isqrt();
    let sorts = [
        (Sort::new(Key::U32, len), 1),
        (Sort::new(Key::I32, len).values::<u32>().bits(0..17).cpu_count(), 2),
        (Sort::new(Key::F32, len).float_order(FloatOrder::Numpy).indices().outputs().gpu_count(), 2),
        (Sort::new(Key::F32, len).values::<u32>().indices(), 2),
        (Sort::tensor(Key::U32, &[side, side]), 1),
        (Sort::tensor(Key::U32, &[len / 2049, 2049]), 1),
        (Sort::tensor(Key::U32, &[len / 8193, 8193]), 1),
        (Sort::tensor(Key::U32, &[side, side - 1]).row_pitch(side).axis(0).values::<u32>().indices(), 3),
        (Sort::new(Key::I64, len / 2), 5),
        (Sort::tensor(Key::I64, &[len / 8194, 4097]), 5),
        (Sort::new(Key::F64, len / 2).leave_keys().indices(), 5),
        (
            Sort::new(Key::U8, len / 4)
                .string_width(12)
                .nulls(crate::Place::Last)
                .leave_keys()
                .values::<u32>(),
            5,
        ),
        (Sort::new(Key::F32, len / 4).records(16, 4), 7),
        (Sort::new(Key::F16, len).indices(), 3),
        (Sort::new(Key::F64, len / 2).values::<u8>().then_by(By::new(Key::U8)), 5),
        (Sort::new(Key::U16, len / 2).values::<u64>().then_by(By::new(Key::F32)), 5),
        (Sort::new(Key::U32, len).segments(len / 2), 2),
        (Sort::tensor(Key::F32, &[side, side]).top(side / 2).indices(), 4),
        (Sort::new(Key::U32, len).segments(1000).values::<u32>(), 2),
    ];
    let algorithms = [Algorithm::Auto, Algorithm::Radix, Algorithm::Bitonic];
    sorts
        .iter()
        .flat_map(|(sort, arrays)| algorithms.map(|algorithm| (sort.clone().algorithm(algorithm), *arrays)))
        .collect()
}

/// The same, for tests that plan them again and again. A network has far the most steps, so the networks take turns.
pub fn sorts_in_turn(len: usize, turn: usize) -> impl Iterator<Item = (Sort, u64)> {
    let (networks, others): (Vec<_>, Vec<_>) =
        sorts(len).into_iter().partition(|(sort, _)| sort.algorithm == Algorithm::Bitonic);
    others.into_iter().chain(networks.into_iter().skip(turn % 6).step_by(6))
}

#[test]
fn dispatches_do_not_grow_with_the_lines() {
    for policy in devices() {
        let steps = |sort: Sort| Schedule::new(&sort.indices(), &policy).unwrap().graph.steps.len();
        assert_eq!(steps(Sort::new(Key::F32, policy.largest_tile().min(4096) as usize)), 1);
        assert_eq!(steps(Sort::tensor(Key::F32, &[500_000, 50])), 1);
        assert_eq!(
            steps(Sort::tensor(Key::F32, &[100, 100_000])),
            steps(Sort::tensor(Key::F32, &[300, 100_000]))
        );
        assert_eq!(
            steps(Sort::new(Key::F32, 1 << 24).segments(2)),
            steps(Sort::new(Key::F32, 1 << 24).segments(1 << 23))
        );
    }
}

#[test]
fn lowered_limits_give_a_plan_or_name_the_limit() {
    let lower = |change: fn(&mut Limits)| {
        let mut limits = DEFAULT_LIMITS;
        change(&mut limits);
        limits
    };
    for limits in [
        lower(|limits| limits.max_storage_buffers_per_shader_stage = 4),
        lower(|limits| limits.max_compute_invocations_per_workgroup = 0),
        lower(|limits| limits.max_compute_workgroups_per_dimension = 1),
        lower(|limits| limits.max_compute_invocations_per_workgroup = 100),
        lower(|limits| limits.max_compute_workgroup_size_x = 1),
        lower(|limits| limits.max_compute_workgroup_storage_size = 4096),
        lower(|limits| limits.max_compute_workgroup_storage_size = 0),
        lower(|limits| limits.max_storage_buffer_binding_size = 4096),
    ] {
        let policy = without_subgroups(limits);
        for (sort, _) in [1, 1000, 100_000].into_iter().flat_map(sorts) {
            if let Err(error) = Schedule::new(&sort, &policy) {
                assert!(
                    error.kind() == ErrorKind::Limit && error.to_string().contains("max_"),
                    "{sort}: {error}"
                );
            }
        }
    }
}

#[test]
fn onesweep_fits_half_the_default_workgroup_memory() {
    let policy = without_subgroups(Limits { max_compute_workgroup_storage_size: 8192, ..DEFAULT_LIMITS });
    let policy = policy.with("method", 4).unwrap();
    assert!(policy.explain_sort(&Sort::new(Key::U32, 500_000)).unwrap().contains("strategy: Onesweep"));
}

#[test]
fn an_unstable_network_needs_no_scratch() {
    for policy in devices() {
        for sort in [Sort::new(Key::F32, 1 << 24), Sort::tensor(Key::F32, &[1 << 16, 200]).axis(0)] {
            let sort = sort.values::<u32>().algorithm(Algorithm::Bitonic).unstable();
            assert_eq!(Schedule::new(&sort, &policy).unwrap().graph.scratch_size(&policy.device), 0);
        }
    }
}

#[test]
fn scratch_keeps_its_bound_up_to_the_longest_sort() {
    let usual = devices().len();
    for (nth, policy) in devices().into_iter().chain(classes()).enumerate() {
        let most = policy.device.max_binding().0 as usize / 4;
        let lengths =
            std::iter::successors(Some(1), |&len| (len < most).then(|| most.min(len + len / 3 + 1)));
        // A line that just overflows a tile has the fewest items for its tables.
        let rows = |len: usize| {
            let tiles = [policy.scatter(len as u32, Item::Key).tile(), policy.largest_tile(), 12_288];
            tiles.map(|tile| tile as usize + 1).map(|row| (Sort::tensor(Key::U32, &[len / row, row]), 1))
        };
        let few_segments = |len| (Sort::new(Key::U32, len).segments(1000), 1);
        let all = |(turn, len)| sorts_in_turn(len, turn).chain(rows(len)).chain([few_segments(len)]);
        // The bound is tightest on bare keys, so the further devices get those alone.
        let is_tight = |(_, arrays): &(Sort, u64)| nth < usual || *arrays == 1;
        for (sort, arrays) in lengths.enumerate().flat_map(all).filter(is_tight) {
            let schedule = Schedule::new(&sort, &policy).unwrap();
            let (copy, scratch) = (sort.extent() * 4 * arrays, schedule.graph.scratch_size(&policy.device));
            let bound = copy + (copy / 10).max(1 << 20) + 4 * sort.segments.unwrap_or(0).min(1000) as u64;
            assert!(scratch <= bound, "{sort}: {scratch} bytes with {:?}", policy.device);
            assert!(schedule.graph.regions().iter().all(|region| region.bytes <= most as u64 * 4));
        }
    }
}

#[test]
fn any_top_of_lines_that_fill_a_binding_has_a_plan() {
    let policy = without_subgroups(DEFAULT_LIMITS);
    let items = policy.device.max_binding().0 as usize / 4;
    for (length, axis) in
        [512, 4096, 1 << 17, items].into_iter().flat_map(|length| [(length, 0), (length, 1)])
    {
        let shape = if axis == 0 { [length, items / length] } else { [items / length, length] };
        for top in (0..=length.ilog2()).map(|bits| 1 << bits) {
            let sort = Sort::tensor(Key::F32, &shape).axis(axis).top(top).indices();
            assert_eq!(Schedule::new(&sort, &policy).err().map(|error| error.to_string()), None, "{sort}");
        }
    }
}

#[test]
fn dense_outputs_take_scratch_for_their_own_size() {
    let last_steps =
        Sort::tensor(Key::F32, &[4, 50_000]).row_pitch(128 * 50_000).dense_outputs().leave_keys().indices();
    for policy in devices() {
        let scratch = Schedule::new(&last_steps, &policy).unwrap().graph.scratch_size(&policy.device);
        assert!(scratch <= 16 * 200_000 + (1 << 20), "{scratch}");
    }
}

#[test]
fn one_digit_takes_the_plain_scatter_whatever_else_is_allowed() {
    for policy in devices() {
        for len in [1 << 20, 1 << 24] {
            let plan =
                |algorithm| Schedule::new(&Sort::new(Key::U8, len).algorithm(algorithm), &policy).unwrap();
            let steps =
                |algorithm| plan(algorithm).graph.steps.iter().map(ToString::to_string).collect::<Vec<_>>();
            assert_eq!(steps(Algorithm::Auto), steps(Algorithm::Radix));
        }
    }
}

#[test]
fn a_tuning_name_is_known_or_an_error() {
    let tuned = |name| {
        without_subgroups(DEFAULT_LIMITS).with(name, 777).map(|policy| policy.numbers.hooks.local_tile)
    };
    assert_eq!(tuned("local_tile").unwrap(), Some(777));
    let message = tuned("locale_tile").unwrap_err().to_string();
    assert!(message.contains("`locale_tile`") && message.contains(" local_tile,"), "{message}");
}
