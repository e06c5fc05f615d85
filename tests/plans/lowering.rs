//! Random sorts of any size, planned and lowered to bindings that WebGPU would accept.

use super::devices::profiles;
use crate::__conformance::around::with_description;
use crate::__conformance::case::Case;
use crate::__conformance::layout::Layout;
use crate::__conformance::suite;
use crate::api::operands::{Need, Role};
use crate::array::Memory;
use crate::device::Class;
use crate::graph::{BufferId, Given, Lowered, NewBuffer, Span};
use crate::kernels::Binding;
use crate::policy::Policy;
use crate::schedule::Schedule;
use crate::{Compact, ErrorKind, Key, Operation, Reduce, Scan, Sort};

/// The suite's draws, with the sorted axis up to 500 times as long.
fn sorts() -> impl Iterator<Item = Sort> {
    (0..600).map(|seed| {
        let case = match seed % 10 {
            8 => Case::random_strings(seed),
            9 => Case::random_cull(seed),
            _ => Case::random(seed),
        };
        let mut layout: Layout = case.layout.clone();
        let axis = layout.axis.rem_euclid(layout.shape.len().max(1) as isize) as usize;
        if let (Some(length), None) = (layout.shape.get_mut(axis), case.layout.offsets()) {
            *length *= [1, 31, 500][seed as usize % 3];
        }
        Case { layout, ..case }.sort()
    })
}

/// All operands lie end to end in one buffer, but for the variables of a custom order.
fn packed(mut needs: Vec<Need>, scratch: Option<u64>) -> Vec<(Need, Given)> {
    needs.extend(scratch.map(Need::scratch));
    let (buffer_size, mut end) = (needs.iter().map(|need| need.bytes.next_multiple_of(4)).sum(), 0);
    let give = |need: Need| {
        let is_uniform = need.role == Role::Uniform;
        let (buffer, start) = match need.role {
            Role::Uniform => (1, 0),
            Role::Storage(nth) => (2 + nth, 0),
            _ => (0, end),
        };
        end += need.bytes.next_multiple_of(4);
        let slice = Span { buffer: BufferId::Caller(buffer), bytes: start..start + need.bytes };
        (need, Given { slice, buffer_size, is_storage: true, is_uniform })
    };
    needs.into_iter().map(give).collect()
}

fn check(sort: &impl Operation, schedule: &Schedule, policy: &Policy, gives_scratch: bool) {
    let (graph, device) = (&schedule.graph, &policy.device);
    let operands = packed(sort.task().needs(), gives_scratch.then(|| graph.scratch_size(device)));
    let Lowered { buffers: new, dispatches, .. } = graph.lower(&operands, schedule.style, device).unwrap();
    let size_of = |buffer| match buffer {
        BufferId::Caller(_) => operands[0].1.buffer_size,
        BufferId::ByteTable => 256 * 256,
        BufferId::New(nth) => match &new[nth] {
            NewBuffer::Scratch(bytes) | NewBuffer::State(bytes) => *bytes,
            NewBuffer::Params(words) => 4 * words.len() as u64,
        },
    };
    for dispatch in dispatches {
        for Span { buffer, bytes } in &dispatch.bindings {
            assert!(bytes.start % 256 == 0 && bytes.end % 4 == 0, "{sort}: {}", dispatch.label);
            assert!(bytes.start < bytes.end && bytes.end <= size_of(*buffer), "{sort}: {}", dispatch.label);
        }
        let kinds = dispatch.bindings.iter().zip(dispatch.program.bindings());
        let storage: Vec<_> = kinds
            .filter_map(|(span, kind)| matches!(kind, Binding::Storage { .. }).then_some(span.clone()))
            .collect();
        assert!(storage.len() <= device.limits.max_storage_buffers_per_shader_stage as usize, "{sort}");
        for (nth, Span { buffer, bytes }) in
            storage.iter().enumerate().filter(|_| device.class != Class::Nvidia)
        {
            let is_apart = |other: &Span| {
                other.buffer != *buffer || other.bytes.end <= bytes.start || bytes.end <= other.bytes.start
            };
            assert!(storage[..nth].iter().all(is_apart), "{sort}: {}", dispatch.label);
        }
    }
}

/// Two handles of one region are never named turn about.
fn check_regions(sort: &impl Operation, schedule: &Schedule) {
    for region in schedule.graph.regions() {
        let handle_in_region =
            |memory| region.handles.iter().position(|&(handle, _)| memory == Memory::Scratch(handle));
        let mut turns = Vec::new();
        for step in &schedule.graph.steps {
            let mut named: Vec<_> =
                step.call.arrays.iter().filter_map(|array| handle_in_region(array.memory)).collect();
            named.dedup();
            assert!(named.len() <= 1, "{sort}: {}", step.label);
            turns.extend(named);
        }
        turns.dedup();
        assert_eq!(turns.len(), region.handles.len(), "{sort}");
    }
}

/// As `Plan::scratch_size` states it for any sort.
fn scratch_bound(sort: &Sort) -> u64 {
    let largest = sort.columns().iter().map(|column| column.size as u64).max().unwrap();
    let (by, a_segment) = (&sort.keys[0], if sort.has_ranges { 32 } else { 4 });
    let of_a_function = if sort.custom().is_some() && (by.size() == 8 || by.nulls.is_some() || sort.culls) {
        by.size() as u64
    } else {
        0
    };
    let copies = sort.extent() * ((12 + largest).max(20) + of_a_function);
    copies + (copies / 10).max(1 << 20) + a_segment * sort.segments.unwrap_or(0) as u64
}

#[test]
fn any_sort_lowers_to_valid_bindings_within_its_scratch() {
    let mut lowered = 0;
    for (nth, sort) in sorts().enumerate() {
        for (_, policy) in profiles() {
            let schedule = match Schedule::new(&sort, &policy) {
                Err(error) if error.kind() == ErrorKind::Limit => continue,
                planned => planned.unwrap(),
            };
            assert!(schedule.graph.scratch_size(&policy.device) <= scratch_bound(&sort), "{sort}");
            check_regions(&sort, &schedule);
            // Larger neighbours are refused in a browser, as too large to share a binding.
            if sort.needs().iter().all(|need| need.bytes < 1 << 23) {
                check(&sort, &schedule, &policy, nth % 2 == 0);
                lowered += 1;
            }
        }
    }
    assert!(lowered > 2000, "{lowered}");
}

#[test]
fn the_steps_around_a_sort_lower_to_valid_bindings() {
    for (_, policy) in profiles() {
        let groups = [suite::scans, suite::reductions, suite::compactions, suite::key_tables, suite::runs];
        for (nth, case) in groups.into_iter().flat_map(|group| group(&policy)).enumerate() {
            let schedule = policy.plan(&Case { tuning: &[], ..case.clone() }).unwrap();
            with_description!(case, |described| {
                check(&described, &schedule, &policy, nth % 2 == 0);
                check_regions(&described, &schedule);
            });
        }
    }
}

/// As `Plan::scratch_size` states it.
#[test]
fn the_steps_around_a_sort_keep_their_scratch() {
    const LEN: usize = 1 << 22;
    for (_, policy) in profiles() {
        fn scratch(policy: &Policy, operation: impl Operation) -> usize {
            Schedule::new(&operation, policy).unwrap().graph.scratch_size(&policy.device) as usize
        }
        assert!(scratch(&policy, Scan::new(Key::U64, LEN).totals()) <= 8 << 10);
        assert!(scratch(&policy, Reduce::new(Key::F32, LEN).segments(LEN)) <= 8 << 10);
        assert!(scratch(&policy, Scan::new(Key::U64, LEN).outputs()) <= 8 << 10);
        assert!(scratch(&policy, Reduce::new(Key::U32, LEN).by_key(Key::U64, LEN)) <= 12 * LEN + (16 << 10));
        for len in [LEN / 2, 4 * LEN] {
            let marks = (len / 8).max(1 << 20);
            assert!(scratch(&policy, Compact::new(Key::Bool, len).indices()) <= marks + (16 << 10));
        }
        let compact = || Compact::new(Key::Bool, LEN).values::<u32>();
        let several = || compact().values::<[u32; 3]>().values::<u8>();
        for (compact, bytes) in
            [(compact().outputs(), 0), (compact(), 4), (several(), 16), (several().indices(), 12)]
        {
            assert!(scratch(&policy, compact.clone()) <= bytes * LEN + LEN / 8 + (16 << 10), "{compact}");
        }
        let function = "fn key(record: vec2u) -> u32 { return record.x; }";
        let words = || Sort::new(Key::U32, LEN);
        for sort in [words(), words().key_function(function), words().values::<u64>().leave_keys()] {
            assert!(
                scratch(&policy, sort.clone().key_table(LEN).runs(LEN)) <= scratch(&policy, sort) + 9 * LEN
            );
        }
    }
}
