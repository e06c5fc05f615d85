//! WGSL that the user gives us, and WGSL that we give the user.

use wgsort::{Algorithm, ErrorKind, Gpu, Key, Slices, Sort, wgpu};

use crate::conformance::run::{download, upload};
use crate::misuse::assert_refused;
use crate::{FAST, PORTABLE};

#[test]
fn mistakes_come_back_with_their_line() {
    let floats = || Sort::new(Key::F32, 10);
    let less = "fn less(a: u32, b: u32) -> bool { return a < b; }";
    for (sort, words) in [
        (
            floats().key_function("fn key(r: vec2f) -> f32 {\n  let a = r.x;\n  return depht;\n}"),
            &["depht", "wgsl:3:"][..],
        ),
        (floats().key_function("\nfn key(r: f32) -> f32 { return r < 1.0; }"), &["wgsl:2:"]),
        (floats().key_function("fn depth(r: f32) -> f32 { return r; }"), &["fn key("]),
        (floats().key_function("fn key(r: u32) -> u32 { return r; }"), &["returns u32", "f32 keys"]),
        (floats().key_function("fn key(r: bool) -> f32 { return 1.0; }"), &["bool"]),
        (
            floats().key_function("var<workgroup> w: f32; fn key(r: f32) -> f32 { return w; }"),
            &["no other variable"],
        ),
        (floats().key_function("fn key(r: vec4f) -> f32 { return r.w; }").records(8, 0), &["16 bytes"]),
        (floats().comparison("fn less(a: u32, b: f32) -> bool { return true; }"), &["fn less("]),
        (floats().comparison(less).algorithm(Algorithm::Radix), &["radix"]),
        (floats().key_function("fn key(r: f32) -> f32 { return dpdx(r); }"), &["stage"]),
        (floats().comparison(less).bits(0..8), &["bit range"]),
    ] {
        assert_refused(PORTABLE.sorter().plan(sort), ErrorKind::InvalidSort, words);
    }
}

/// On a small stack, which an unoptimised naga would overflow far sooner.
#[test]
fn long_chains_sort_or_are_refused() {
    let branches = |length| {
        let chain: String =
            (0..length).map(|nth| format!("if r == {nth}u {{ return {}u; }} else ", length - nth)).collect();
        format!("fn key(r: u32) -> u32 {{ {chain} {{ return 0u; }} }}")
    };
    let terms = |length| format!("fn key(r: u32) -> u32 {{ return r{}; }}", " + r".repeat(length));
    let work = move || {
        let mut keys = [1_u32, 59, 30];
        FAST.sort_with(Sort::of(&keys).key_function(&branches(60)), Slices::keys(&mut keys)).unwrap();
        assert_eq!(keys, [59, 30, 1]);
        for wgsl in [595, 100_000].into_iter().flat_map(|length| [branches(length), terms(length)]) {
            let plan = FAST.sorter().plan(Sort::of(&keys).key_function(&wgsl));
            assert_refused(plan, ErrorKind::InvalidSort, &["too long"]);
        }
        let statements = "if r > 1u { k += r * 2u; } else { k -= 1u; } // - - -\n".repeat(700);
        let wgsl = format!("fn key(r: u32) -> u32 {{ var k = 0u; {statements} return k; }}");
        FAST.sorter().plan(Sort::of(&keys).key_function(&wgsl)).unwrap();
    };
    std::sync::LazyLock::force(&FAST);
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

fn plan_returning(key: &str) -> Result<(), wgsort::Error> {
    let wgsl = format!("fn key(r: u32) -> u32 {{ let v = vec2(r); return {key}; }}");
    FAST.sorter().plan(Sort::new(Key::U32, 2).key_function(&wgsl)).map(drop)
}

#[test]
fn every_kind_of_deep_expression_is_refused() {
    let long = |link: &str| link.repeat(100_000);
    let prefixes = ["~", "- ", "!", "*&"].map(|link| format!("{}r", long(link)));
    let suffixes = [
        ".yx",
        "[0]",
        ".yx[0]",
        " == v",
        " + 1.",
        " + array<u32, 1>(r)[0]",
        " + array<vec2<u32>, 1>(v)[0]",
        " /* ; /* , */ ) */ + v",
        " /* // */ + v",
        " // \r + v",
    ]
    .map(|link| format!("v{}", long(link)));
    // No one pair of brackets holds too long a chain.
    let nested = [
        format!("{}r{}", "(".repeat(150), format!("{})", " + r".repeat(500)).repeat(150)),
        format!("{}r{}", format!("{}bitcast<u32>(", "~".repeat(500)).repeat(150), ")".repeat(150)),
    ];
    for key in prefixes.iter().chain(&suffixes).chain(&nested) {
        assert_refused(plan_returning(key), ErrorKind::InvalidSort, &["too long"]);
    }
}

#[test]
fn wide_expressions_and_comments_are_not_deep() {
    for key in [
        format!("r{}", " + ~v.yx.yx.yx.yx[0]".repeat(100)),
        format!("array({})[r]", "v.x << 1u, v.y >> 1u, ".repeat(400)),
        format!("r /* {} */", "- a ".repeat(1000)),
    ] {
        plan_returning(&key).unwrap();
    }
}

#[test]
fn a_record_has_the_layout_of_wgsl() {
    let sort = Sort::new(Key::F32, 2).key_function(
        "struct Inner { id: u32, axes: mat2x3f }
        struct Record { inner: Inner, weights: array<vec3f, 2> }
        fn key(record: Record) -> f32 { return record.inner.axes[1].y + record.weights[1].z; }",
    );
    let record = |axis, weight| {
        std::array::from_fn::<f32, 20, _>(|word| {
            if word == 9 {
                axis
            } else if word == 18 {
                weight
            } else {
                -axis * 100.0
            }
        })
    };
    let mut records = [record(5.0, 1.0), record(1.0, 4.0)];
    FAST.sort_with(sort, Slices::keys(&mut records)).unwrap();
    assert_eq!(records, [record(1.0, 4.0), record(5.0, 1.0)]);
}

#[test]
fn an_inconsistent_comparison_loses_nothing() {
    for verdict in ["true", "(a * 2654435761u ^ b * 40503u) % 7u < 3u"] {
        for (gpu, len) in [(&FAST, 333), (&PORTABLE, 5001), (&FAST, 70_001)] {
            let less = format!("fn less(a: u32, b: u32) -> bool {{ return {verdict}; }}");
            // Records of one word move through the merge, and longer ones are read by address.
            for words in [1, 2] {
                let mut records: Vec<u32> = (0..len * words).collect();
                let sort = Sort::new(Key::U32, len as usize).records(4 * words as usize, 0).comparison(&less);
                gpu.sort_with(sort, Slices::keys(&mut records)).unwrap();
                records.sort_unstable();
                assert!(records.into_iter().eq(0..len * words));
            }
        }
    }
}

/// Runs a building block on 3 workgroups of 64 threads with 4 keys each. It returns the keys and
/// their sources.
fn run_block(gpu: &Gpu, function: &str, count: usize, keys: &[i32]) -> (Vec<i32>, Vec<u32>) {
    let shader = gpu.sorter().workgroup_wgsl(&Sort::new(Key::I32, 256).descending(), 64, "wgsort_").unwrap()
        + &format!(
            "@group(0) @binding(0) var<storage, read_write> keys: array<array<i32, 4>>;
            @group(0) @binding(1) var<storage, read_write> sources: array<array<u32, 4>>;
            @compute @workgroup_size(64)
            fn main(@builtin(workgroup_id) group: vec3u, invocation: wgsort_Invocation) {{
                let thread = group.x * 64u + invocation.thread;
                let sorted = {function}(keys[thread], {count}u, invocation);
                keys[thread] = sorted.keys;
                sources[thread] = sorted.sources;
            }}"
        );
    let device = gpu.device();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shader.into()),
        }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffers = [upload(gpu, keys), upload(gpu, keys)];
    let entries = &[0, 1].map(|binding| wgpu::BindGroupEntry {
        binding,
        resource: buffers[binding as usize].as_entire_binding(),
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(
        0,
        &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
        &[],
    );
    pass.dispatch_workgroups(3, 1, 1);
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
    (download(gpu, &buffers[0]).unwrap(), download(gpu, &buffers[1]).unwrap())
}

#[test]
fn building_blocks_sort_in_the_users_kernel() {
    let mut rng = fastrand::Rng::with_seed(1);
    let keys: Vec<_> = (0..768).map(|_| [i32::MIN, -7, 0, rng.i32(..), i32::MAX][rng.usize(..5)]).collect();
    for gpu in [&FAST, &PORTABLE] {
        for (function, count) in [("workgroup", 256), ("workgroup", 201), ("subgroup", 128), ("subgroup", 11)]
        {
            let (sorted, sources) = run_block(gpu, &format!("wgsort_sort_{function}"), count, &keys);
            let group = if function == "workgroup" { 256 } else { 128 };
            let mut expected: Vec<_> = keys.iter().copied().zip((0..group as u32).cycle()).collect();
            expected
                .chunks_mut(group)
                .for_each(|items| items[..count.min(group)].sort_by_key(|item| std::cmp::Reverse(item.0)));
            assert!(sorted.into_iter().zip(sources).eq(expected), "{function} of {count}");
        }
    }
}

#[test]
fn building_blocks_of_several_orders_share_a_shader() {
    let block = |sort: Sort, prefix| FAST.sorter().workgroup_wgsl(&sort, 32, prefix).unwrap();
    let blocks = [
        block(Sort::new(Key::U32, 32).descending(), "a_"),
        block(Sort::new(Key::I32, 64), "b_"),
        block(Sort::new(Key::F32, 32).descending(), "c_"),
    ];
    naga::front::wgsl::parse_str(&blocks.concat()).unwrap();
}

#[test]
fn building_blocks_refuse_what_they_cannot_do() {
    let block = |sort, threads| PORTABLE.sorter().workgroup_wgsl(&sort, threads, "my_");
    assert_refused(block(Sort::new(Key::U64, 64), 64), ErrorKind::InvalidSort, &["u32, i32 or f32"]);
    assert_refused(block(Sort::new(Key::U32, 64).indices(), 64), ErrorKind::InvalidSort, &["with indices"]);
    assert_refused(block(Sort::new(Key::U32, 100), 0), ErrorKind::InvalidSort, &["powers of two"]);
    assert_refused(block(Sort::new(Key::U32, 512), 512), ErrorKind::Limit, &["max_compute_invocations"]);
}
