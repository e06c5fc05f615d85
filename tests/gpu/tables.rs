//! Tensors and tables as they come, on slices: small inputs with known answers, and misuse.

use wgsort::wgpu::{Features, Limits};
use wgsort::{By, ErrorKind, Gpu, Key, Place, Slices, Sort};

use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE, with_limits};

#[test]
fn a_top_puts_nans_last_when_told_to() {
    let (mut best, sort) = ([0.0_f32; 2], Sort::new(Key::F32, 4).descending().nans(Place::Last).top(2));
    FAST.sort_with(sort, Slices::read_keys(&[1.0, f32::NAN, 3.0, 2.0]).keys_out(&mut best)).unwrap();
    assert_eq!(best, [3.0, 2.0]);
}

#[test]
fn fp8_bools_and_halves_sort() {
    let mut minus_one_and_two = [0xb8_u8, 0xc0];
    FAST.sort_with(Sort::new(Key::F8E4M3, 2), Slices::keys(&mut minus_one_and_two)).unwrap();
    assert_eq!(minus_one_and_two, [0xc0, 0xb8]);

    let mut flags = [true, false, true, false, false];
    assert_eq!(FAST.argsort(&flags).unwrap(), [1, 3, 4, 0, 2]);
    FAST.sort(&mut flags).unwrap();
    assert_eq!(flags, [false, false, false, true, true]);

    let mut halves = [2.0, -1.0, 0.5].map(half::f16::from_f32);
    FAST.sort(&mut halves).unwrap();
    assert_eq!(halves.map(f32::from), [-1.0, 0.5, 2.0]);
    let halves = [2.0, -1.0].map(half::bf16::from_f32);
    assert_eq!(FAST.argsort(&halves).unwrap(), [1, 0]);
}

/// Outputs that are written whole are not uploaded, and buffers are used again.
#[test]
fn what_a_sort_leaves_out_stays_the_callers_own() {
    let (gpu, keys) = (Gpu::new().unwrap(), [[4, 3, 2], [9, 8, 7]]);
    let argsort = |sort: Sort, slices: Slices<'static>, stale| {
        let mut order = [stale; 6];
        gpu.sort_with(sort.leave_keys().indices(), slices.indices(&mut order)).map(|()| order).unwrap()
    };
    let (rows, all) = (|| Sort::tensor(Key::I32, &[2, 3]), || Slices::read_keys(&*keys.to_vec().leak()));
    assert_eq!(argsort(rows(), all(), 5), [2, 1, 0, 2, 1, 0]);
    assert_eq!(argsort(rows().lengths(), all().lengths(&[2, 0]), 6), [1, 0, 6, 6, 6, 6]);
    assert_eq!(argsort(Sort::new(Key::I32, 6).segments(1), all().offsets(&[1, 3]), 7), [7, 1, 0, 7, 7, 7]);
    gpu.release_memory();
    assert_eq!(argsort(Sort::tensor(Key::I32, &[2, 2]).row_pitch(3), all(), 8), [1, 0, 8, 1, 0, 8]);
}

#[test]
fn an_array_longer_than_a_binding_is_sorted_in_pieces() {
    let gpu = with_limits(Limits { max_storage_buffer_binding_size: 1 << 17, ..Limits::default() });
    let mut rng = fastrand::Rng::with_seed(4);
    for len in [32_769, 49_152, 100_003] {
        let keys: Vec<i16> = (0..len).map(|nth| rng.i16(-50..50) - (nth / 999) as i16).collect();
        let mut order: Vec<u32> = (0..len as u32).collect();
        order.sort_by_key(|&at| keys[at as usize]);
        assert!(gpu.argsort(&keys).unwrap() == order, "{len}");

        let (mut moved, mut values) = (keys.clone(), Vec::from_iter((0..len as u32).map(|at| [at; 3])));
        let sort = Sort::of(&keys).values::<[u32; 3]>();
        assert!(gpu.explain(&sort).unwrap().contains(" pieces"));
        gpu.sort_with(sort, Slices::keys(&mut moved).values(&mut values)).unwrap();
        assert!(moved.is_sorted() && values.into_iter().eq(order.iter().map(|&at| [at; 3])), "{len}");
    }

    // Bare keys, in many pieces. Sorted and reversed ones empty one piece after another.
    let orders: [fn(u32) -> u32; 3] = [|nth| nth, |nth| !nth, |nth| nth.wrapping_mul(2_654_435_761) >> 12];
    for (order, len) in orders.into_iter().zip([98_304, 130_560, 300_001]) {
        let mut keys: Vec<u32> = (0..len).map(order).collect();
        let mut expected = keys.clone();
        expected.sort_unstable();
        gpu.sort(&mut keys).unwrap();
        assert!(keys == expected, "{len}");
    }

    let keys: Vec<u32> = (0..70_001).map(|_| rng.u32(..)).collect();
    let by_remainder =
        "@group(0) @binding(0) var<uniform> by: u32; fn key(it: u32) -> u32 { return it % by; }";
    let (mut first, mut expected) = (vec![0_u32; 20_001], keys.clone());
    let slices = Slices::read_keys(&keys).uniform(&1000).keys_out(&mut first);
    gpu.sort_with(Sort::of(&keys).key_function(by_remainder).top(20_001), slices).unwrap();
    expected.sort_by_key(|key| key % 1000);
    assert!(expected.starts_with(&first));
    let (mut compared, less) =
        (keys.clone(), "fn less(a: u32, b: u32) -> bool { return a % 1000u < b % 1000u; }");
    gpu.sort_with(Sort::of(&keys).comparison(less), Slices::keys(&mut compared)).unwrap();
    assert!(compared == expected);

    assert_refused(gpu.explain(&Sort::new(Key::U32, 1 << 23)), ErrorKind::Limit, &["2064384", "pieces"]);
    assert_refused(gpu.explain(&Sort::tensor(Key::U32, &[2, 20_000])), ErrorKind::Limit, &["one binding"]);
}

/// Slices are staged in chunks of 64 MiB. The second call finds the first one's buffers.
#[test]
fn a_slice_longer_than_its_staging_buffer_arrives_whole() {
    let gpu = Gpu::new().unwrap();
    for is_async in [false, false, true] {
        let mut keys: Vec<u32> = (0..70_001).rev().collect();
        let mut values: Vec<_> = keys.iter().map(|&key| [key; 256]).collect();
        let (sort, slices) =
            (Sort::of(&keys).values::<[u32; 256]>(), Slices::keys(&mut keys).values(&mut values));
        if is_async {
            pollster::block_on(gpu.sort_with_async(sort, slices))
        } else {
            gpu.sort_with(sort, slices)
        }
        .unwrap();
        assert!(values.into_iter().eq((0..70_001).map(|key| [key; 256])));
    }
}

#[test]
fn a_plan_compiles_ahead_and_into_a_cache() {
    let gpu = Gpu::new_with(|adapter, descriptor| {
        descriptor.required_features |= adapter.features() & Features::PIPELINE_CACHE
    })
    .unwrap();
    let plan = gpu.sorter().plan(Sort::new(Key::U32, 3)).unwrap();
    assert!(!plan.is_compiled());
    std::thread::scope(|scope| scope.spawn(|| pollster::block_on(plan.compile_async())).join())
        .unwrap()
        .unwrap();
    assert!(plan.is_compiled() && gpu.sorter().plan(Sort::new(Key::U32, 4)).unwrap().is_compiled());

    if gpu.device().features().contains(Features::PIPELINE_CACHE) {
        let descriptor = wgsort::wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: true };
        #[allow(unsafe_code, reason = "only saved data can make it unsound, and there is none")]
        let cache = unsafe { gpu.device().create_pipeline_cache(&descriptor) };
        let cached = Gpu::from_sorter(wgsort::Sorter::with_cache(gpu.device(), &cache), gpu.queue());
        assert_eq!(cached.argsort(&[3, 1, 2]).unwrap(), [1, 2, 0]);
    }
}

#[test]
fn wgsl_takes_the_types_that_the_device_has() {
    // Each record is 16 bytes, and its key is in the last 8.
    let records = [[7, 3 << 40], [8, 1 << 32 | 0x4200_0000], [9, 1 << 32 | 0x3c00_0000_u64]];
    let halves = "enable f16; struct Item { rest: vec2u, halves: vec3<f16> }";
    for (feature, key, wgsl, expected) in [
        (Features::SHADER_INT64, Key::U64, "fn key(it: vec2<u64>) -> u64 { return it.y; }".into(), [2, 1, 0]),
        (
            Features::SHADER_INT64,
            Key::I64,
            "fn key(it: array<i64, 2>) -> i64 { return -it[1]; }".into(),
            [0, 1, 2],
        ),
        (
            Features::SHADER_F16,
            Key::F32,
            format!("{halves} fn key(it: Item) -> f32 {{ return f32(it.halves.y); }}"),
            [0, 2, 1],
        ),
    ] {
        let (sort, mut order) = (Sort::new(key, 3).key_function(&wgsl).leave_keys().indices(), [0; 3]);
        let name = feature.iter_names().next().unwrap().0;
        assert_refused(PORTABLE.sorter().plan(sort.clone()), ErrorKind::Limit, &[name]);
        if FAST.device().features().contains(feature) {
            FAST.sort_with(sort, Slices::read_keys(&records).indices(&mut order)).unwrap();
            assert_eq!(order, expected, "{wgsl}");
        }
    }
    if FAST.device().features().contains(Features::SHADER_F16) {
        let mut halves = [1.0, -3.0, 2.0, -0.5, 0.25].map(half::f16::from_f32);
        let sort = Sort::new(Key::F32, 5)
            .key_function("enable f16; fn key(it: f16) -> f32 { return f32(abs(it)); }");
        FAST.sort_with(sort, Slices::keys(&mut halves)).unwrap();
        assert_eq!(halves.map(f32::from), [0.25, -0.5, 1.0, 2.0, -3.0]);
    }
}

#[test]
fn a_long_key_function_sorts_or_is_refused_when_it_is_planned() {
    let sum = |terms| format!("return {};", vec!["it"; terms].join(" + "));
    let chain = |arms| {
        (0..arms).map(|arm| format!("if it == {arm} {{ return it; }} else ")).collect::<String>()
            + "{ return 0; }"
    };
    let run = |body: String| {
        let (sort, mut keys) = (Sort::new(Key::U32, 2), [2_u32, 1]);
        FAST.sort_with(
            sort.key_function(&format!("fn key(it: u32) -> u32 {{ {body} }}")),
            Slices::keys(&mut keys),
        )
        .map(|()| keys)
    };
    assert_eq!([sum(40), chain(40)].map(|body| run(body).unwrap()), [[1, 2]; 2]);
    for body in [sum(200), chain(130)] {
        assert_refused(run(body), ErrorKind::InvalidSort, &["too long", "`let`"]);
    }
}

#[test]
fn bad_descriptions() {
    let refused = |sort, words| assert_refused(PORTABLE.sorter().plan(sort), ErrorKind::InvalidSort, words);
    let (bytes, columns) = (|| Sort::new(Key::U8, 9), || Sort::tensor(Key::U8, &[3, 3]).axis(0));
    refused(columns().lengths(), &["axis 0", "rows"]);
    refused(columns().gpu_line_count(), &["axis 0", "rows"]);
    refused(bytes().segments(2).lengths(), &["Sort::lengths"]);
    refused(bytes().ranges(2).dense_outputs(), &["Sort::outputs"]);
    refused(Sort::new(Key::U32, 9).string_width(4), &["Key::U8"]);
    refused(bytes().string_width(4).bits(0..3), &["no bit range"]);
    refused(bytes().string_width(0), &["0 bytes"]);
    refused(bytes().then_by(By::new(Key::U8).string_width(usize::MAX)), &["1024"]);
    refused(bytes().string_width(4).records(6, 3), &["byte 3", "6 bytes"]);
    refused(bytes().validity_offset(3), &["add `nulls`"]);
    refused(bytes().nulls(Place::Last).key_table(4), &["no nulls"]);
    refused(
        bytes().nulls(Place::Last).comparison("fn less(a: u32, b: u32) -> bool { return a < b; }"),
        &["nulls"],
    );
    let less = "fn less(a: f32, b: f32) -> bool { return a < b; }";
    refused(Sort::new(Key::F32, 9).nans(Place::First).comparison(less), &["NaNs"]);
    let far = bytes().nulls(Place::Last).validity_offset(usize::MAX);
    assert_refused(PORTABLE.sorter().plan(far), ErrorKind::Limit, &["`validity`"]);
}

#[test]
fn bad_slices() {
    let mut keys = [4_u32, 3, 2, 1];
    let mut refused = |sort: Sort, lend: fn(Slices<'_>) -> Slices<'_>, words| {
        assert_refused(FAST.sort_with(sort, lend(Slices::keys(&mut keys))), ErrorKind::InvalidBuffer, words);
    };
    let four = || Sort::new(Key::U32, 4);
    refused(four().ranges(2), |slices| slices.ranges(&[2, 0], &[4, 3]), &["ranges 1 and 0", "item 2"]);
    refused(four().ranges(1), |slices| slices.ranges(&[2], &[1]), &["2..1"]);
    refused(four().ranges(1), |slices| slices.ranges(&[2], &[5]), &["past the end"]);
    refused(four().lengths(), |slices| slices.lengths(&[5]), &["length 0 is 5"]);
    refused(four().nulls(Place::Last), |slices| slices, &["`validity` is missing"]);
    refused(four().nulls(Place::Last), |slices| slices.read_validity(&[0]), &["`validity` is read-only"]);
    assert_refused(
        FAST.sort_with(four(), Slices::read_keys(&keys)),
        ErrorKind::InvalidBuffer,
        &["`keys` is read-only"],
    );
    assert_eq!(keys, [4, 3, 2, 1]);
}

#[test]
fn only_a_device_that_could_be_accelerated_is_told_so() {
    let advice = |gpu: &Gpu| gpu.sorter().plan(Sort::new(Key::U32, usize::MAX)).unwrap_err().to_string();
    assert!(advice(&PORTABLE).contains("accelerate"));
    let has_more = FAST.device().limits().max_compute_workgroup_storage_size > 16 << 10;
    assert!(!has_more || !advice(&FAST).contains("accelerate"));
}
