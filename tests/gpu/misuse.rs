//! Each mistake is an error that names its cause. A wgpu validation error would panic.

use wgsort::wgpu::{Buffer, BufferDescriptor, BufferUsages, Limits};
use wgsort::{Buffers, By, Error, ErrorKind, Gpu, Key, Sort};

use crate::{PORTABLE, with_limits};

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Error>, kind: ErrorKind, words: &[&str]) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert_eq!(error.kind(), kind, "{error}");
    for word in words {
        assert!(error.to_string().contains(word), "`{word}` is not in: {error}");
    }
}

fn buffer(gpu: &Gpu, size: u64, usage: BufferUsages) -> Buffer {
    gpu.device().create_buffer(&BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn storage(size: u64) -> Buffer {
    buffer(&PORTABLE, size, BufferUsages::STORAGE)
}

fn hundred() -> Sort {
    Sort::new(Key::U32, 100)
}

#[track_caller]
fn assert_unbindable(sort: Sort, buffers: Buffers<'_>, words: &[&str]) {
    assert_refused(PORTABLE.sorter().plan(sort).unwrap().bind(buffers), ErrorKind::InvalidBuffer, words);
}

#[test]
fn bad_descriptions() {
    let refused = |sort, words| assert_refused(PORTABLE.sorter().plan(sort), ErrorKind::InvalidSort, words);
    refused(hundred().bits(0..33), &["0..33", "0..32"]);
    refused(hundred().bits(std::ops::Range { start: 9, end: 8 }), &["9..8", "rise"]);
    refused(Sort::tensor(Key::U32, &[2, 3]).axis(2), &["axis 2", "-2..2"]);
    refused(Sort::tensor(Key::U32, &[2, 3]).axis(-3), &["axis -3"]);
    refused(Sort::tensor(Key::U32, &[2, 3]).row_pitch(2), &["pitch of 2", "at least 3"]);
    refused(Sort::tensor(Key::U32, &[2, 3]).segments(1), &["segments", "one array"]);
    refused(hundred().values::<()>(), &["0 bytes"]);
    refused(Sort::new(Key::U8, 1).bits(0..9), &["0..9", "u8"]);
    refused(hundred().records(6, 3), &["byte 3", "6 bytes"]);
    refused(hundred().then_by(By::new(Key::U16).field(4)), &["byte 4", "Sort::records"]);
    refused(hundred().leave_keys(), &["writes nothing"]);
}

#[test]
fn lengths_past_the_limit() {
    let sorter = PORTABLE.sorter();
    assert_eq!(sorter.max_capacity(Key::F32), 1 << 25);
    assert!(sorter.plan(Sort::new(Key::F32, 1 << 25).values::<u32>()).is_ok());
    for len in [(1 << 25) + 1, usize::MAX] {
        let words = ["33554432", "max_storage_buffer_binding_size"];
        assert_refused(sorter.plan(Sort::new(Key::F32, len)), ErrorKind::Limit, &words);
    }
}

#[test]
fn an_offset_that_overflows_the_binding() {
    let gpu = with_limits(Limits { max_storage_buffer_binding_size: 1 << 16, ..Limits::default() });
    let keys = buffer(&gpu, 1 << 17, BufferUsages::STORAGE);
    let plan = gpu.sorter().plan(Sort::new(Key::U32, 1 << 14)).unwrap();
    assert!(plan.bind(Buffers::keys(keys.slice(256..))).is_ok());
    assert_refused(plan.bind(Buffers::keys(keys.slice(4..))), ErrorKind::Limit, &["multiple of 256"]);
}

#[test]
fn unfit_buffers() {
    let (big, other) = (storage(1000), storage(1000));
    let keys = || Buffers::keys(big.slice(..));
    assert_unbindable(hundred(), Buffers::keys(big.slice(..396)), &["`keys`", "396", "400"]);
    assert_unbindable(hundred(), Buffers::keys(big.slice(2..)), &["`keys`", "multiple of 4"]);
    assert_unbindable(hundred().indices(), keys().indices(other.slice(604..)), &["`indices`", "too small"]);
    assert_unbindable(hundred().gpu_count(), keys().count(other.slice(8..8)), &["`count`", "too small"]);
    let long = storage(400_000);
    let scratch = Buffers::keys(long.slice(..)).scratch(other.slice(..));
    assert_unbindable(Sort::new(Key::U32, 100_000), scratch, &["`scratch`", "too small"]);
    let vertices = buffer(&PORTABLE, 400, BufferUsages::VERTEX);
    assert_unbindable(hundred().values::<f32>(), keys().values(vertices.slice(..)), &["`values`", "STORAGE"]);
}

#[test]
fn missing_and_needless_buffers() {
    let (a, b) = (storage(400), storage(400));
    let keys = || Buffers::keys(a.slice(..));
    assert_unbindable(hundred().outputs(), keys(), &["`keys_out`", "missing"]);
    assert_unbindable(hundred().gpu_count(), keys(), &["`count`", "missing"]);
    assert_unbindable(hundred(), keys().indices(b.slice(..)), &["`indices`", "Sort::indices"]);
    assert_unbindable(hundred().indices(), keys().indices(b.slice(..)).indices(b.slice(..)), &["twice"]);
}

#[test]
fn overlapping_ranges() {
    let all = storage(1 << 20);
    let keys = || Buffers::keys(all.slice(..));
    assert_unbindable(
        hundred().values::<u32>(),
        keys().values(all.slice(396..)),
        &["`values`", "overlaps `keys`"],
    );
    assert_unbindable(hundred().outputs(), keys().keys_out(all.slice(..)), &["`keys_out`", "overlaps"]);
    assert_unbindable(hundred().gpu_count(), keys().count(all.slice(8..)), &["`count`", "overlaps"]);
    assert_unbindable(
        Sort::new(Key::U32, 50_000),
        keys().scratch(all.slice(4..)),
        &["`scratch`", "overlaps"],
    );
    // Inputs that are only read may be the same words.
    let plan = PORTABLE.sorter().plan(hundred().values::<u32>().outputs()).unwrap();
    assert!(
        plan.bind(keys().values(all.slice(..)).keys_out(all.slice(400..)).values_out(all.slice(800..)))
            .is_ok()
    );
}

#[test]
fn foreign_and_destroyed_buffers() {
    let plan = PORTABLE.sorter().plan(hundred()).unwrap();
    let foreign = buffer(&with_limits(Limits::default()), 400, BufferUsages::STORAGE);
    assert_refused(plan.bind(Buffers::keys(foreign.slice(..))), ErrorKind::Device, &["Device"]);
    let destroyed = storage(400);
    destroyed.destroy();
    assert_refused(plan.bind(Buffers::keys(destroyed.slice(..))), ErrorKind::Device, &["destroyed"]);
}

#[test]
fn setting_a_fixed_count() {
    let keys = storage(400);
    let mut sort = PORTABLE.sorter().plan(hundred()).unwrap().bind(Buffers::keys(keys.slice(..))).unwrap();
    assert_refused(sort.set_count(5), ErrorKind::InvalidSort, &["cpu_count"]);
}

#[test]
fn a_narrow_array_must_end_in_a_whole_word() {
    let (odd, even) = (storage(7), storage(8));
    assert_unbindable(Sort::new(Key::U8, 7), Buffers::keys(odd.slice(..)), &["multiple of 4"]);
    assert_unbindable(Sort::new(Key::U16, 3), Buffers::keys(even.slice(1..)), &["multiple of 2"]);
}

#[test]
fn unfit_uniforms() {
    let sort = || {
        hundred().key_function(
            "@group(0) @binding(0) var<uniform> u: u32; fn key(r: u32) -> u32 { return r ^ u; }",
        )
    };
    let (keys, both) = (storage(400), buffer(&PORTABLE, 1024, BufferUsages::STORAGE | BufferUsages::UNIFORM));
    let with = |uniform| Buffers::keys(keys.slice(..)).uniform(uniform);
    assert_unbindable(sort(), Buffers::keys(keys.slice(..)), &["`uniform`", "missing"]);
    assert_unbindable(sort(), with(keys.slice(..)), &["UNIFORM"]);
    assert_unbindable(sort(), with(both.slice(4..)), &["multiple of 256"]);
    assert_unbindable(
        sort(),
        Buffers::keys(both.slice(..)).uniform(both.slice(512..)),
        &["buffer of its own"],
    );
}
