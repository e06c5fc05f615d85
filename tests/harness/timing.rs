//! `wgsort bench` and `wgsort tune`.

use ndarray::array;
use ndarray_npy::write_npy;
use serde_json::Value;

use crate::folder::Folder;

#[test]
fn bench_reports_each_case() {
    let report: Value =
        serde_json::from_str(&Folder::new().run("bench --json --together 2 pairs/2^10 argsort/999/few"))
            .unwrap();
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(
        cases.iter().map(|case| case["name"].as_str().unwrap()).collect::<Vec<_>>(),
        ["pairs/2^10", "argsort/999/few"]
    );
    assert!(cases.iter().all(|case| case["micros"].is_f64()));
}

#[test]
fn bench_times_the_steps_around_a_sort() {
    let (folder, names) =
        (Folder::new(), ["exclusive-sum/999", "keep-half/999", "runs/999", "sum-by-key/999"]);
    let line = format!("bench --json --profile --export . {}", names.join(" "));
    let report: Value = serde_json::from_str(&folder.run(&line)).unwrap();
    let steps = report["steps"].as_array().unwrap();
    assert!(
        steps.iter().map(|step| &step["name"]).eq(&names) && report["cases"] == serde_json::json!([]),
        "{report}"
    );
    let flags = folder.path(steps[1]["flags_file"].as_str().unwrap());
    assert_eq!(std::fs::metadata(flags).unwrap().len(), 999);
}

#[test]
fn bench_takes_key_types_bits_values_and_recipes() {
    let folder = Folder::new();
    write_npy(folder.path("scene.npy"), &array![2.0_f32, 4.0]).unwrap();
    let line = "bench --json --export . --depths scene.npy pairs-u64-45bit-8B/300/tile-depth";
    let report: Value = serde_json::from_str(&folder.run(line)).unwrap();
    let case = &report["cases"][0];
    assert!(case["key"] == "u64" && case["bits"][1] == 45 && case["payload_bytes"] == 8, "{case}");
    let keys: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(&std::fs::read(folder.path("0.keys")).unwrap());
    assert_eq!(keys.len(), 300);
    for (&[depth, tile], near) in keys.iter().zip([2.0, 4.0].into_iter().cycle()) {
        assert!((f32::from_bits(depth) - near).abs() < 0.1 && tile < 8160);
    }
    assert!(folder.run("bench pairs-u64-45bit-split/300/tile-depth").contains("exact"));
    for name in ["keys/300/morton", "keys-f32-split/300"] {
        folder.refuses(&mut folder.command(&format!("bench {name}")), 2, "no case matches");
    }
}

#[test]
fn bench_takes_counts_lengths_and_split_keys() {
    let names = [
        "first-2^32-of-lines-5-of-ragged-rows-30/300",
        "cpu-first-7-of-keys-split/300",
        "ragged-top-9-of-segments-poisson-5/30",
        "sum-uneven-segments/999",
    ];
    let table = Folder::new().run(&format!("bench {}", names.join(" ")));
    for name in names {
        assert!(table.lines().any(|line| line.starts_with(name) && line.ends_with("exact")), "{table}");
    }
}

#[test]
fn bench_takes_key_types_and_ties_in_rows() {
    let folder = Folder::new();
    let line = "bench --json --export . rows-500/1000/ties top-5-of-2^7-1-f16/300 rows-30-i64/90/ids";
    let report: Value = serde_json::from_str(&folder.run(line)).unwrap();
    let (top, ids) = (&report["cases"][1], &report["cases"][2]);
    assert!(top["key"] == "f16" && top["top"] == 5 && top["shape"] == serde_json::json!([2, 127]), "{top}");
    assert!(ids["key"] == "i64" && ids["shape"] == serde_json::json!([3, 30]), "{ids}");
    let keys = std::fs::read(folder.path("0.keys")).unwrap();
    assert_eq!(std::collections::BTreeSet::from_iter(keys.chunks(4)).len(), 50);
}

#[test]
fn bench_draws_the_lengths_of_segments() {
    let folder = Folder::new();
    folder.run("bench --export . segments-poisson-16/30000 segments-exponential-16/30000");
    for (file, deviation) in [("0.offsets", 4.0), ("1.offsets", 16.0)] {
        let offsets: Vec<u32> = bytemuck::pod_collect_to_vec(&std::fs::read(folder.path(file)).unwrap());
        let lengths = ndarray::Array1::from_iter(offsets.windows(2).map(|ends| f64::from(ends[1] - ends[0])));
        assert_eq!(lengths.sum(), 30_000.0);
        assert!((lengths.mean().unwrap() / 16.0 - 1.0).abs() < 0.1, "{file}");
        assert!((lengths.std(0.0) / deviation - 1.0).abs() < 0.1, "{file}");
    }
    folder.refuses(&mut folder.command("bench segments-poisson-0/300"), 2, "no case matches");
}

#[test]
fn bench_checks_each_option() {
    let cases = "depth-function/301 argsort-with-values/301 nulls-f32-moved/301 i64-then-f64/301/few-starts \
                 strings-16-moved/301/few-keys comparison/301 top-3-of-10-columns/300";
    assert_eq!(Folder::new().run(&format!("bench {cases}")).matches("exact").count(), 7);
}

/// One value on short cases, with time to spare.
const BRIEF_TUNE: &str = "tune --only tile_items --length 2048 --seconds 3600";

#[test]
fn tune_reports_what_it_tried_as_bench_takes_it() {
    let folder = Folder::new();
    let output = folder.command(&format!("{BRIEF_TUNE} --json")).output().unwrap();
    let progress = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && progress.contains("rows-32/2048: tile_items"), "{progress}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["version"] == env!("CARGO_PKG_VERSION") && report["info"]["driver"].is_string());
    assert_eq!([&report["failures"], &report["not_reached"]], [&Value::Array(Vec::new()); 2]);
    let [default, other] = [0, 1].map(|nth| &report["tried"][nth]);
    assert!(default["tune"].is_null() && other["micros"].is_f64(), "{report}");

    let [case, tune] = ["case", "tune"].map(|field| other[field].as_str().unwrap());
    assert!(folder.run(&format!("bench {case} --tune {tune}")).contains(&format!("exact {tune}")));
    let text = folder.run(&format!("{BRIEF_TUNE} --cpu-clock"));
    for words in ["driver ", "the CPU's clock", "candidates sorted exactly", tune] {
        assert!(text.contains(words), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn tune_fails_but_still_reports_on_a_failing_driver() {
    let (Some(driver), folder) = (crate::mock::FailingDriver::build(), Folder::new()) else { return };
    // With no subgroups there is no probe to fail first.
    for (fault, words) in [("dispatch", "WRONG ORDER on rows-32/2048"), ("wait", "STOPPED by an error")] {
        let mut tune = folder.command(&format!("{BRIEF_TUNE} --no-subgroups"));
        let output = driver.inject(fault, &mut tune).output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(1), "{report}");
        assert!(report.contains(words) && report.contains("\n0 candidates sorted exactly"), "{report}");
    }
}
