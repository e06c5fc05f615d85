//! Bad files, wrong usage and interrupts, which must all leave the files as they were.

use std::fs;

use bytemuck::cast_slice;
use ndarray::{Array1, array};
use ndarray_npy::write_npy;

use crate::folder::Folder;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn an_interrupt_while_writing_leaves_nothing_behind() {
    use std::process::Command;

    let folder = Folder::new();
    // Wide values take long to write, and little to sort.
    folder.craft("v.npy", 1, "'|V60000'", false, "(1000,)", &vec![0; 60_000_000]);
    write_npy(folder.path("k.npy"), &Array1::<u32>::zeros(1000)).unwrap();
    let files = || Vec::from_iter(fs::read_dir(&folder.0).unwrap().flatten());
    let is_draft = |file: &fs::DirEntry| file.path().extension().is_none();
    let is_being_written =
        |file: &fs::DirEntry| is_draft(file) && file.metadata().is_ok_and(|it| it.len() > 0);
    // The signal may come too late, and then the run is a whole one.
    let was_interrupted = (0..20).any(|_| {
        // Tests that run in the background or under nohup would pass on a signal that is ignored.
        let mut child = Command::new("env")
            .args(["--default-signal", env!("CARGO_BIN_EXE_wgsort")])
            .args("sort k.npy -o o.npy --values v.npy --values-out w.npy".split(' '))
            .current_dir(&folder.0)
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none() {
            if files().iter().any(is_being_written) {
                Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
                break;
            }
        }
        let status = child.wait().unwrap();
        assert!(!files().iter().any(is_draft), "{status}");
        let has_no_output = files().len() == 2;
        ["o.npy", "w.npy"].iter().for_each(|name| _ = fs::remove_file(folder.path(name)));
        has_no_output && status.code() == Some(130)
    });
    assert!(was_interrupted);
}

#[test]
fn refuses_bad_files() {
    let folder = Folder::new();
    let words = cast_slice(&[3_u32, 2, 1]);
    folder.craft("good.npy", 1, "'<u4'", false, "(3,)", words);
    folder.craft("short.npy", 1, "'<u4'", false, "(4,)", words);
    folder.craft("huge.npy", 1, "'<u4'", false, "(4611686018427387904, 8)", words);
    folder.craft("two.npy", 1, "'<u4'", false, "(2,)", &words[..8]);
    folder.craft("text.npy", 1, "'<U1'", false, "(3,)", words);
    folder.craft("complex.npy", 1, "[('a', '<c8')]", false, "(0,)", &[]);
    folder.craft("long.npy", 1, "'<f16'", false, "(0,)", &[]);
    folder.craft("objects.npy", 1, "'|O'", false, "(3,)", words);
    folder.craft("many.npy", 1, "[('a', '|u1', (257,))]", false, "(0,)", &[]);
    folder.craft("wide.npy", 1, "[('a', '|u1', (99999999999,))]", false, "(0,)", &[]);
    folder.craft("nested.npy", 1, &"[".repeat(24), false, "(3,)", words);
    folder.craft("bf16.npy", 1, "'<V2'", false, "(6,)", words);
    folder.craft("times.npy", 1, "'<M8[D]'", false, "(1,)", &words[..8]);
    folder.craft("rows.npy", 1, "'<u4'", false, "(3, 1)", words);
    fs::write(folder.path("claim.npy"), b"\x93NUMPY\x02\x00\xff\xff\xff\xff{}").unwrap();
    fs::write(folder.path("zip.npz"), b"PK\x03\x04").unwrap();
    folder.craft("future.npy", 9, "'<u4'", false, "(3,)", words);
    fs::write(folder.path("empty.npy"), "").unwrap();
    fs::write(folder.path("table.npy"), "1,2,3\n4,5,6\n").unwrap();
    fs::create_dir(folder.path("folder")).unwrap();
    for (arguments, words) in [
        ("absent.npy", "cannot read absent.npy"),
        ("short.npy", "damaged"),
        ("huge.npy", "damaged"),
        ("text.npy", "<U1"),
        ("complex.npy", "'<c8')], which cannot be a key: view complex numbers"),
        ("long.npy", "'<f16', which cannot be a key"),
        ("objects.npy", "'|O', is Python objects"),
        ("many.npy", "more than 256 fields"),
        ("wide.npy", "more than 65536 fields"),
        ("nested.npy", "deep, and the limit is 6"),
        ("claim.npy", "4294967295 bytes"),
        ("zip.npz", "unzip"),
        ("bf16.npy", "--as bf16"),
        ("bf16.npy --as f8e4m3", "of 2 bytes"),
        ("good.npy --as bf16", "leave out --as"),
        ("times.npy --bits 0..8", "--bits is for numbers"),
        ("rows.npy --segments good.npy", "--axis or --lengths"),
        ("rows.npy --lengths two.npy", "rows have [3]"),
        ("rows.npy --lengths good.npy", "length 0 is 3"),
        ("rows.npy --lengths good.npy --axis 0", "leave out --axis"),
        ("good.npy --ranges good.npy two.npy", "one axis of m in each"),
        ("future.npy", "version"),
        ("empty.npy", "it is empty"),
        ("table.npy", "not a sound .npy"),
        ("good.npy --bits 0..40", "0..40"),
        ("good.npy --values two.npy --values-out v.npy", "shape [2]"),
        ("good.npy --indices absent/i.npy", "cannot write absent/i.npy"),
        ("good.npy --indices new/.", "names a folder"),
        (&format!("good.npy --indices {}", "long".repeat(70)), "cannot write"),
        ("good.npy --indices folder", "not a regular file"),
    ] {
        folder.refuses(&mut folder.command(&format!("sort {arguments} -o good.npy")), 1, words);
    }
}

#[test]
fn says_that_a_header_cannot_tell_8_bit_floats_apart() {
    let folder = Folder::new();
    folder.craft("fnuz.npy", 1, "'<V1'", false, "(2,)", &[0x80, 0x7f]);
    for words in ["cannot tell the 8-bit floats apart", "fnuz types: convert it to float32"] {
        folder.refuses(&mut folder.command("sort fnuz.npy -o fnuz.npy"), 1, words);
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![2_u32, 1]).unwrap();
    for (arguments, words) in [
        ("sort k.npy --bits 8", "LO..HI"),
        ("sort k.npy --values k.npy", "--values-out"),
        ("sort k.npy -o a.npy --indices ./a.npy", "two outputs"),
        ("bench nonsense", "no case matches"),
        ("bench --tune items=8,blocks=512/0", "`blocks` cannot be 0: it must be at least 1"),
        ("bench --tune items=-1", "`items` cannot be `-1`"),
        ("bench --tune itmes=8", "no tuning value `itmes`"),
    ] {
        folder.refuses(&mut folder.command(arguments), 2, words);
    }
}

#[test]
fn never_falls_back_to_the_cpu() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![2_u32, 1]).unwrap();
    let sort = || folder.command("sort k.npy -o k.npy");
    folder.refuses(sort().env("WGPU_ADAPTER_NAME", "no such card"), 1, "no GPU adapter matches");
    folder.refuses(
        sort().env("WGPU_BACKEND", "noop").env_remove("WGPU_ADAPTER_NAME"),
        1,
        "no GPU adapter was found",
    );
}

/// The keys are holes in their file. `Folder::refuses` would read them all.
#[track_caller]
fn refuses_vast_keys(shape: &[u64], flags: &str, words: &str) {
    let (folder, axes) = (Folder::new(), shape.iter().map(|axis| format!("{axis},")).collect::<Vec<_>>());
    folder.craft("vast.npy", 1, "'<u4'", false, &format!("({})", axes.concat()), &[]);
    let file = fs::File::options().append(true).open(folder.path("vast.npy")).unwrap();
    file.set_len(file.metadata().unwrap().len() + 4 * shape.iter().product::<u64>()).unwrap();
    let output = folder.command(&format!("sort vast.npy{flags}")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(words));
}

#[test]
fn a_limit_that_a_flag_has_lowered_names_the_flag() {
    refuses_vast_keys(&[2, 20_000_000], " --default-limits", "or drop --default-limits");
}

#[cfg(unix)]
#[test]
fn refuses_more_than_the_device_holds_before_reading_it() {
    // A terabyte, which no memory could take.
    refuses_vast_keys(&[250_000_000_000], "", "that this device sorts in pieces");
}
