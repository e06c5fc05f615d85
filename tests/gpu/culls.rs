//! Culls and storage, beyond what a conformance case can describe.

use wgsort::{Buffers, ErrorKind, Key, Place, Search, Slices, Sort};

use crate::conformance::run::{download, upload};
use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE};

const BY_LIFE: &str = "
    @group(0) @binding(0) var<storage> lives: array<i32>;
    fn key(particle: u32) -> i32 { return lives[particle]; }
    fn keep(particle: u32) -> bool { return lives[particle] > 0; }";

fn by_life(capacity: usize) -> Sort {
    Sort::new(Key::I32, capacity).key_function(BY_LIFE)
}

#[test]
fn a_list_of_live_particles_shrinks_by_its_own_count() {
    let (gpu, mut rng) = (&*PORTABLE, fastrand::Rng::with_seed(1));
    let mut lives: Vec<i32> = (0..5000).map(|_| rng.i32(-5..40)).collect();
    let mut expected: Vec<u32> = (0..5000).rev().step_by(2).collect();
    let (lists, count) = ([(); 2].map(|()| upload(gpu, &expected)), upload(gpu, &[2500_u32]));
    let (storage, plan) = (upload(gpu, &lives), gpu.sorter().plan(by_life(2500).cull().gpu_count()).unwrap());
    for frame in 0..4 {
        let (from, to) = (&lists[frame % 2], &lists[1 - frame % 2]);
        let buffers = Buffers::keys(from.slice(..)).keys_out(to.slice(..)).storage(storage.slice(..));
        let sort = plan.bind(buffers.count(count.slice(..)).survivors(count.slice(..))).unwrap();
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        sort.record(&mut encoder);
        gpu.queue().submit([encoder.finish()]);

        expected.retain(|&particle| lives[particle as usize] > 0);
        expected.sort_by_key(|&particle| lives[particle as usize]);
        assert_eq!(download::<u32>(gpu, &count).unwrap(), [expected.len() as u32]);
        assert!(download(gpu, to).unwrap().starts_with(&expected));
        lives.iter_mut().for_each(|life| *life -= rng.i32(0..15));
        gpu.queue().write_buffer(&storage, 0, bytemuck::cast_slice(&lives));
    }
}

#[test]
fn on_slices_the_rest_of_an_output_stays() {
    let (mut sorted, mut order, mut left) = ([77_u32; 4], [88; 4], 99);
    let slices = Slices::read_keys(&[0_u32, 1, 2, 3]).storage(&[5, 0, 2, -1]).survivors(&mut left);
    FAST.sort_with(by_life(4).cull().indices(), slices.keys_out(&mut sorted).indices(&mut order)).unwrap();
    assert_eq!((sorted, order, left), ([2, 0, 77, 77], [2, 0, 88, 88], 2));

    let (mut numbers, mut offsets, mut runs, mut distinct) = ([66; 3], [0; 2], 0, [0_i32]);
    let slices =
        Slices::read_keys(&[0_u32, 1, 0]).storage(&[5, 0]).survivors(&mut left).run_keys(&mut distinct);
    let slices = slices.run_offsets(&mut offsets).count_out(&mut runs).run_numbers(&mut numbers);
    FAST.sort_with(by_life(3).cull().leave_keys().runs(1).run_numbers(), slices).unwrap();
    assert_eq!((left, runs, distinct, offsets, numbers), (2, 1, [5], [0, 2], [0, 0, 66]));

    let none = Slices::read_keys::<u32>(&[]).storage::<i32>(&[]).keys_out::<u32>(&mut []);
    FAST.sort_with(by_life(0).cull(), none.survivors(&mut left)).unwrap();
    assert_eq!(left, 0);
}

#[test]
fn a_function_called_keep_drops_nothing_unasked() {
    let mut particles = [0_u32, 1, 2];
    FAST.sort_with(by_life(3), Slices::keys(&mut particles).storage(&[5, 0, -2])).unwrap();
    assert_eq!(particles, [2, 1, 0]);
}

#[test]
fn mistakes_are_named() {
    let (sorter, floats) = (PORTABLE.sorter(), || Sort::new(Key::F32, 9));
    let with = |more: &str| floats().key_function(&format!("fn key(r: f32) -> f32 {{ return r; }} {more}"));
    for (sort, words) in [
        (floats().cull(), "fn keep("),
        (with("").cull(), "fn keep("),
        (with("fn keep(r: u32) -> bool { return true; }").cull(), "fn keep("),
        (with("fn keep(r: f32) -> bool { return dpdx(r) > 0; }").cull(), "stage"),
        (with("@group(0) @binding(0) var<storage, read_write> log: f32;"), "var<storage, read>"),
        (by_life(9).cull().segments(2), "one array"),
        (floats().comparison("fn less(a: f32, b: f32) -> bool { return a < b; }").cull(), "Sort::comparison"),
    ] {
        assert_refused(sorter.plan(sort), ErrorKind::InvalidSort, &[words]);
    }
    let many: String =
        (0..8).map(|nth| format!("@group(0) @binding({nth}) var<storage> s{nth}: f32;")).collect();
    assert_refused(sorter.plan(with(&many)), ErrorKind::Limit, &["max_storage_buffers_per_shader_stage"]);

    let [list, lives] = [(); 2].map(|()| upload(&PORTABLE, &[0_u32; 128]));
    let (plan, keys) = (sorter.plan(by_life(9)).unwrap(), || Buffers::keys(list.slice(..36)));
    for (buffers, words) in [
        (keys(), "`storage` is missing"),
        (keys().storage(lives.slice(4..)), "multiple of 256"),
        (keys().storage(lives.slice(..2)), "too small"),
        (keys().storage(list.slice(256..)), "a buffer of its own"),
        (keys().storage(lives.slice(..)).survivors(list.slice(64..)), "Sort::cull"),
    ] {
        assert_refused(plan.bind(buffers), ErrorKind::InvalidBuffer, &[words]);
    }
    let culled = sorter.plan(by_life(9).cull()).unwrap();
    let with_no_output = keys().storage(lives.slice(..)).survivors(list.slice(64..));
    assert_refused(culled.bind(with_no_output), ErrorKind::InvalidBuffer, &["`keys_out`", "Sort::cull"]);
    let empty = FAST.sort_with(by_life(1), Slices::keys(&mut [0_u32]).storage::<i32>(&[]));
    assert_refused(empty, ErrorKind::InvalidBuffer, &["at least 4"]);
}

#[test]
fn storage_on_slices_has_their_length() {
    let wgsl = "@group(0) @binding(0) var<storage> words: array<u32>;
        fn key(nth: u32) -> u32 { return words[arrayLength(&words) - 1 - nth]; }";
    let (gpu, sort) = (crate::portable(), Sort::new(Key::U32, 2).key_function(wgsl));
    // The second call gets the longer buffer of the first.
    for (words, expected) in [(&[0, 0, 0, 0, 0, 0, 9, 1][..], [0, 1]), (&[0, 0, 0, 1, 9], [1, 0])] {
        let mut keys = [0_u32, 1];
        gpu.sort_with(sort.clone(), Slices::keys(&mut keys).storage(words)).unwrap();
        assert_eq!(keys, expected);
    }
    let cut = gpu.sort_with(sort, Slices::keys(&mut [0_u32, 1]).storage(&[0_u16; 3]));
    assert_refused(cut, ErrorKind::InvalidBuffer, &["multiple of 4"]);
}

#[test]
fn a_search_of_no_keys_still_reads_storage_for_its_queries() {
    let mut bounds = [9];
    let slices = Slices::read_keys::<u32>(&[]).queries(&[0_u32]).storage::<i32>(&[]).indices(&mut bounds);
    assert_refused(FAST.run(Search::new(by_life(0), 1), slices), ErrorKind::InvalidBuffer, &["`storage`"]);
}

#[test]
fn a_search_reads_the_bitmap_that_its_sort_wrote() {
    let sort = Sort::new(Key::U32, 3).nulls(Place::Last).validity_offset(3).outputs();
    let (mut sorted, mut validity, mut bounds) = ([0_u32; 3], [0], [9]);
    let inputs = Slices::read_keys(&[0_u32, 8, 2]).read_validity(&[0b11_0000]);
    FAST.sort_with(sort.clone(), inputs.keys_out(&mut sorted).validity_out(&mut validity)).unwrap();
    let slices = Slices::read_keys(&sorted).read_validity(&validity).queries(&[5_u32]).other_validity(&[1]);
    FAST.run(Search::new(sort, 1), slices.indices(&mut bounds)).unwrap();
    assert_eq!(bounds, [1]);
}
