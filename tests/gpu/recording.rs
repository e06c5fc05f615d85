//! A bound sort in an application's frames.

use wgsort::{BoundSort, Buffers, ErrorKind, Gpu, Key, Plan, Sort, Sorter};

use crate::conformance::data::Data;
use crate::conformance::run::{download, upload};
use crate::misuse::assert_refused;
use crate::{FAST, submit};

const LEN: usize = 20_000;

fn keys(seed: u64) -> Vec<u32> {
    Data::Uniform.keys(Key::U32, LEN, seed).into_iter().map(|bits| bits as u32).collect()
}

fn with_first_sorted(count: usize, mut keys: Vec<u32>) -> Vec<u32> {
    keys[..count].sort();
    keys
}

#[test]
fn each_recording_keeps_its_own_cpu_count() {
    let (unsorted, live) = (upload(&FAST, &keys(1)), upload(&FAST, &keys(1)));
    let plan = FAST.sorter().plan(Sort::new(Key::U32, LEN).cpu_count()).unwrap();
    let mut sort = plan.bind(Buffers::keys(live.slice(..))).unwrap();
    let mut encoder = FAST.device().create_command_encoder(&Default::default());
    let results = [None, Some(9000), Some(0), Some(300), Some(LEN)].map(|count| {
        let result = upload(&FAST, &[0; LEN]);
        encoder.copy_buffer_to_buffer(&unsorted, 0, &live, 0, None);
        count.inspect(|&count| sort.set_count(count).unwrap());
        sort.record(&mut encoder);
        encoder.copy_buffer_to_buffer(&live, 0, &result, 0, None);
        (count.unwrap_or(LEN), result)
    });
    FAST.queue().submit([encoder.finish()]);
    for (count, result) in results {
        assert!(
            download::<u32>(&FAST, &result).unwrap() == with_first_sorted(count, keys(1)),
            "count {count}"
        );
    }
}

#[test]
fn a_cpu_count_past_the_capacity_is_refused() {
    let keys = upload(&FAST, &[3, 2, 1, 6, 5, 4]);
    let plan = FAST.sorter().plan(Sort::tensor(Key::U32, &[2, 3]).cpu_count().cpu_line_count()).unwrap();
    let mut sort = plan.bind(Buffers::keys(keys.slice(..))).unwrap();
    sort.set_count(2).unwrap();
    assert_refused(sort.set_count(5), ErrorKind::InvalidSort, &["count is 5", "capacity 3"]);
    assert_refused(sort.set_line_count(3), ErrorKind::InvalidSort, &["count is 3", "2 rows"]);
    submit(&FAST, &sort);
    assert_eq!(download::<u32>(&FAST, &keys).unwrap(), [2, 3, 1, 5, 6, 4]);
}

#[test]
fn a_gpu_count_is_read_anew_each_frame() {
    let (live, draw_args) = (upload(&FAST, &keys(0)), upload(&FAST, &[6, 0, 0, 0]));
    let plan = FAST.sorter().plan(Sort::new(Key::U32, LEN).gpu_count()).unwrap();
    let sort = plan.bind(Buffers::keys(live.slice(..)).count(draw_args.slice(4..8))).unwrap();
    for (count, frame) in [LEN, 17, 12_345, 0].into_iter().zip(0..) {
        FAST.queue().write_buffer(&live, 0, bytemuck::cast_slice(&keys(frame)));
        FAST.queue().write_buffer(&draw_args, 4, &(count as u32).to_le_bytes());
        submit(&FAST, &sort);
        assert!(
            download::<u32>(&FAST, &live).unwrap() == with_first_sorted(count, keys(frame)),
            "count {count}"
        );
    }
}

/// A small count leaves most of the sample sort's tables as the last large one left it.
#[test]
fn small_and_large_counts_take_turns() {
    const ROW: usize = LEN / 2;
    let sorter = FAST.sorter().clone().__with_tuning("shortcuts", 1).__with_tuning("method", 3);
    let rows = Sort::tensor(Key::U32, &[2, ROW]);
    let (unsorted, live, word) = (upload(&FAST, &keys(1)), upload(&FAST, &keys(1)), upload(&FAST, &[0]));
    let on_gpu = sorter.plan(rows.clone().gpu_count()).unwrap();
    let on_gpu = on_gpu.bind(Buffers::keys(live.slice(..)).count(word.slice(..))).unwrap();
    let on_cpu = sorter.plan(rows.cpu_count()).unwrap();
    let mut on_cpu = on_cpu.bind(Buffers::keys(live.slice(..))).unwrap();

    let (mut encoder, mut results) = (FAST.device().create_command_encoder(&Default::default()), Vec::new());
    for count in [ROW, 900, 7000, 0, 4097, 4096, ROW] {
        encoder.copy_buffer_to_buffer(&upload(&FAST, &[count as u32]), 0, &word, 0, 4);
        on_cpu.set_count(count).unwrap();
        for sort in [&on_gpu, &on_cpu] {
            let result = upload(&FAST, &[0; LEN]);
            encoder.copy_buffer_to_buffer(&unsorted, 0, &live, 0, None);
            sort.record(&mut encoder);
            encoder.copy_buffer_to_buffer(&live, 0, &result, 0, None);
            results.push((count, result));
        }
    }
    FAST.queue().submit([encoder.finish()]);
    for (count, result) in results {
        let expected: Vec<_> =
            keys(1).chunks(ROW).flat_map(|row| with_first_sorted(count, row.into())).collect();
        assert!(download::<u32>(&FAST, &result).unwrap() == expected, "count {count}");
    }
}

#[test]
fn sorts_share_a_plan_scratch_and_a_pass() {
    let plan = FAST.sorter().plan(Sort::new(Key::U32, LEN)).unwrap();
    let scratch = upload(&FAST, &vec![!0; plan.scratch_size() as usize / 4]);
    let buffers = [0, 1, 2].map(|seed| upload(&FAST, &keys(seed)));
    let mut encoder = FAST.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    for buffer in &buffers {
        plan.bind(Buffers::keys(buffer.slice(..)).scratch(scratch.slice(..)))
            .unwrap()
            .record_in_pass(&mut pass);
    }
    drop(pass);
    FAST.queue().submit([encoder.finish()]);
    for (buffer, seed) in buffers.iter().zip(0..) {
        assert!(download::<u32>(&FAST, buffer).unwrap() == with_first_sorted(LEN, keys(seed)));
    }
}

#[test]
fn a_buffer_that_grew_is_bound_anew() {
    let bind = |buffer: &wgsort::wgpu::Buffer| {
        let plan = FAST.sorter().plan(Sort::new(Key::U32, buffer.size() as usize / 4)).unwrap();
        plan.bind(Buffers::keys(buffer.slice(..))).unwrap()
    };
    // The application drops its first buffer while a sort of it is still to run.
    let (old, grown) = (bind(&upload(&FAST, &keys(0)[..LEN / 2])), upload(&FAST, &keys(1)));
    let mut encoder = FAST.device().create_command_encoder(&Default::default());
    old.record(&mut encoder);
    bind(&grown).record(&mut encoder);
    drop(old);
    FAST.queue().submit([encoder.finish()]);
    assert!(download::<u32>(&FAST, &grown).unwrap() == with_first_sorted(LEN, keys(1)));
}

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Gpu, Sorter, Plan, BoundSort, wgsort::Error)>();
};
