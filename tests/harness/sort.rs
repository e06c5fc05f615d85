//! What `wgsort sort` reads and writes.

use std::fs;

use bytemuck::cast_slice;
use ndarray::{Array1, array};
use ndarray_npy::{read_npy, write_npy};

use crate::folder::Folder;

/// The index of an unused slot.
const NONE: u32 = u32::MAX;

#[test]
fn sorts_keys_values_and_indices_over_its_inputs() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![1, -5, 7, 1]).unwrap();
    write_npy(folder.path("v.npy"), &array![0.5_f32, 1.5, 2.5, 3.5]).unwrap();
    folder.run("sort k.npy -o k.npy --values v.npy --values-out v.npy --indices i.npy --descending");
    assert_eq!(folder.load::<i32>("k.npy"), [7, 1, 1, -5]);
    assert_eq!(folder.load::<f32>("v.npy"), [2.5, 0.5, 3.5, 1.5]);
    assert_eq!(folder.load::<u32>("i.npy"), [2, 0, 3, 1]);
    assert_eq!(folder.files().len(), 3);
}

#[test]
fn orders_follow_the_flags() {
    let folder = Folder::new();
    write_npy(folder.path("f.npy"), &array![0.0, -f32::NAN, -0.0, 1.0]).unwrap();
    write_npy(folder.path("u.npy"), &array![0x21_u32, 0x12, 0x20]).unwrap();
    for (arguments, expected) in [
        ("f.npy", &[1, 2, 0, 3][..]),
        ("f.npy --floats numpy --no-subgroups --default-limits", &[0, 2, 3, 1]),
        ("u.npy --bits 4..8", &[1, 0, 2]),
    ] {
        folder.run(&format!("sort {arguments} --indices i.npy"));
        assert_eq!(folder.load::<u32>("i.npy"), expected, "{arguments}");
    }
}

#[test]
fn reads_every_form_that_numpy_writes() {
    let folder = Folder::new();
    let keys = [258_i32, -3, 1];
    let (little, big) = (keys.map(i32::to_le_bytes), keys.map(i32::to_be_bytes));
    for (version, descr, fortran, data) in
        [(1, "'>i4'", false, big), (2, "'<i4'", true, little), (3, "'<i4'", false, little)]
    {
        folder.craft("in.npy", version, descr, fortran, "(3,)", data.as_flattened());
        folder.run("sort in.npy -o out.npy");
        assert_eq!(folder.load::<i32>("out.npy"), [-3, 1, 258]);
    }
    folder.craft("in.npy", 1, "'<f4'", false, "(0,)", &[]);
    folder.run("sort in.npy -o out.npy --indices i.npy");
    assert!(folder.load::<f32>("out.npy").is_empty() && folder.load::<u32>("i.npy").is_empty());
}

#[test]
fn sorts_along_any_axis_of_either_memory_order() {
    let folder = Folder::new();
    folder.craft("c.npy", 1, "'<u4'", false, "(2, 3)", cast_slice(&[5, 1, 9, 2, 7, 3]));
    folder.craft("f.npy", 1, "'<u4'", true, "(2, 3)", cast_slice(&[5, 2, 1, 7, 9, 3]));
    for (flags, keys, indices) in [
        ("--algorithm radix", array![[1_u32, 5, 9], [2, 3, 7]], [1, 0, 2, 0, 2, 1]),
        ("--axis -2 --algorithm bitonic", array![[2, 1, 3], [5, 7, 9]], [1, 0, 1, 0, 1, 0]),
    ] {
        for input in ["c.npy", "f.npy"] {
            folder.run(&format!("sort {input} {flags} -o out.npy --indices i.npy"));
            assert_eq!(read_npy::<_, ndarray::Array2<u32>>(folder.path("out.npy")).unwrap(), keys);
            assert_eq!(folder.load::<u32>("i.npy"), indices);
        }
    }
    folder.craft("scalar.npy", 1, "'<u4'", false, "()", cast_slice(&[8]));
    folder.run("sort scalar.npy -o out.npy");
    assert_eq!(read_npy::<_, ndarray::Array0<u32>>(folder.path("out.npy")).unwrap(), ndarray::arr0(8));
    folder.refuses(&mut folder.command("sort c.npy --axis 2 -o c.npy"), 1, "no axis 2");
}

#[test]
fn sorts_segments_and_refuses_bad_offsets() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![9_u32, 3, 2, 8, 5, 4]).unwrap();
    let command = "sort k.npy --segments s.npy -o k.npy --indices i.npy";
    for (offsets, words) in
        [(&[0_i64, 4, 3][..], "falls"), (&[-1, 3], "is -1"), (&[0, 7], "past the end"), (&[], "m + 1")]
    {
        write_npy(folder.path("s.npy"), &ndarray::arr1(offsets)).unwrap();
        folder.refuses(&mut folder.command(command), 1, words);
    }
    write_npy(folder.path("s.npy"), &array![1_i16, 3, 3, 6]).unwrap();
    folder.run(command);
    assert_eq!(folder.load::<u32>("k.npy"), [9, 2, 3, 4, 5, 8]);
    assert_eq!(folder.load::<u32>("i.npy"), [NONE, 1, 0, 2, 1, 0]);
}

#[test]
fn sorts_every_numpy_type() {
    let folder = Folder::new();
    for kind in ["b1", "u1", "i1", "u2", "i2", "f2", "u4", "i4", "f4", "u8", "i8", "f8"] {
        let size = usize::from(kind.as_bytes()[1] - b'0');
        // Big-endian, with only the first byte set: a middling value, a negative or large one, and zero.
        let firsts = if kind == "b1" { [1, 1, 0] } else { [0x40, 0xc0, 0] };
        let data: Vec<u8> =
            firsts.into_iter().flat_map(|first| [first].into_iter().chain(vec![0; size - 1])).collect();
        folder.craft("in.npy", 1, &format!("'>{kind}'"), false, "(3,)", &data);
        folder.run("sort in.npy -o out.npy --indices i.npy");
        let order = if kind.starts_with(['b', 'u']) { [2, 0, 1] } else { [1, 2, 0] };
        assert_eq!(folder.load::<u32>("i.npy"), order, "{kind}");
        let sorted: Vec<u8> =
            order.iter().flat_map(|&at| data[at as usize * size..][..size].iter().rev().copied()).collect();
        let file = fs::read(folder.path("out.npy")).unwrap();
        assert!(
            file.ends_with(&sorted) && String::from_utf8_lossy(&file).contains(&format!("{kind}'")),
            "{kind}"
        );
    }
}

#[test]
fn keeps_the_top_with_ties_broken_by_a_second_array() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![1_i8, 7, 7, 3, 7]).unwrap();
    write_npy(folder.path("t.npy"), &array![0.0, 1.0, 3.0, 9.0, 2.0_f64]).unwrap();
    write_npy(folder.path("s.npy"), &array![0_u8, 1, 5]).unwrap();
    let command = "sort k.npy --then-by t.npy --descending --top 2 -o o.npy --indices i.npy --values t.npy --values-out v.npy";
    folder.run(command);
    assert_eq!(
        (folder.load::<i8>("o.npy"), folder.load::<u32>("i.npy"), folder.load::<f64>("v.npy")),
        (vec![7, 7], vec![2, 4], vec![3.0, 2.0])
    );
    folder.run(&format!("{command} --segments s.npy"));
    assert_eq!(read_npy::<_, ndarray::Array2<i8>>(folder.path("o.npy")).unwrap(), array![[1, 0], [7, 7]]);
}

#[cfg(unix)]
#[test]
fn writes_through_links() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![2_u32, 1]).unwrap();
    std::os::unix::fs::symlink("target.npy", folder.path("link.npy")).unwrap();
    folder.run("sort k.npy -o link.npy");
    assert!(folder.path("link.npy").is_symlink());
    assert_eq!(folder.load::<u32>("target.npy"), [1, 2]);
}

#[test]
fn previews_when_no_output_is_named() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &(0..50_000_u32).rev().collect::<Array1<_>>()).unwrap();
    let printed = folder.run("sort k.npy --explain");
    assert!(printed.contains("[0, 1, 2, 3, 4, ..., 49995, 49996, 49997, 49998, 49999]"), "{printed}");
    assert!(printed.contains("sorted 50000 u32 keys"), "{printed}");
}

#[test]
fn explains_a_slow_strategy() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &(0..50_000_u32).rev().collect::<Array1<_>>()).unwrap();
    let printed = folder.run("sort k.npy --explain --algorithm radix");
    for line in ["strategy: plain radix sort", "slow: Sort::algorithm forces", "scatter of bits 24..32"] {
        assert!(printed.contains(line), "{printed}");
    }
}

/// Sorts a file of this type and data over itself, and returns its type and data afterwards.
fn sorted(descr: &str, items: usize, data: &[u8], options: &str) -> (String, Vec<u8>) {
    let folder = Folder::new();
    folder.craft("k.npy", 1, descr, false, &format!("({items},)"), data);
    folder.run(format!("sort k.npy -o k.npy {options}").trim());
    let mut file = &fs::read(folder.path("k.npy")).unwrap()[..];
    let header = ndarray_npy::npy::header::Header::from_reader(&mut file).unwrap();
    (header.type_descriptor.to_string(), file.into())
}

#[test]
fn sorts_times_with_nat_greatest_unless_it_is_placed() {
    const NAT: i64 = i64::MIN;
    for (options, expected) in [
        ("", [-5, 49, i64::MAX, NAT]),
        ("--descending", [NAT, i64::MAX, 49, -5]),
        ("--nans first", [NAT, -5, 49, i64::MAX]),
        ("--nans last --descending", [i64::MAX, 49, -5, NAT]),
    ] {
        let found = sorted("'<M8[Y]'", 4, cast_slice(&[49, NAT, i64::MAX, -5]), options);
        assert_eq!(found, ("'<M8[Y]'".into(), cast_slice(&expected).into()), "{options}");
    }
    let found = sorted("'>m8[ns]'", 2, &[256_i64, 1].map(i64::to_be_bytes).concat(), "--top 1");
    assert_eq!(found, ("'<m8[ns]'".into(), 1_i64.to_le_bytes().into()));
}

#[test]
fn sorts_strings_structures_and_unnamed_floats() {
    assert_eq!(sorted("'|S4'", 2, b"pearfig\0", ""), ("'|S4'".into(), b"fig\0pear".into()));
    assert_eq!(sorted("'f4'", 2, cast_slice(&[1.0, -1.0_f32]), "").1, cast_slice::<f32, u8>(&[-1.0, 1.0]));
    assert_eq!(sorted("'<V1'", 2, &[0xb8, 0xc0], "--as f8e4m3"), ("'<V1'".into(), vec![0xc0, 0xb8]));
    assert_eq!(
        sorted("'<f1'", 3, &[0x7e, 0x3c, 0x7c], "--as f8e5m2 --nans first"),
        ("'<f1'".into(), vec![0x7e, 0x3c, 0x7c])
    );
    assert_eq!(sorted("'<V2'", 2, &[0x80, 0x3f, 0x80, 0xbf], "--as bf16").1, [0x80, 0xbf, 0x80, 0x3f]);

    // An aligned structure, whose padding counts for nothing.
    let rows = |rows: [(i32, u8, f64); 3], order: fn(i32) -> [u8; 4]| {
        rows.map(|(a, padding, b)| [&order(a)[..], &[padding; 4], &b.to_le_bytes()].concat()).concat()
    };
    let descr = |order| format!("[('a', '{order}i4'), ('', '|V4'), ('b', [('c', '<f8', (1,))])]");
    let found =
        sorted(&descr('>'), 3, &rows([(256, 0, 1.0), (1, 1, 5.0), (1, 2, 2.0)], i32::to_be_bytes), "");
    assert_eq!(found, (descr('<'), rows([(1, 2, 2.0), (1, 1, 5.0), (256, 0, 1.0)], i32::to_le_bytes)));

    let folder = Folder::new();
    folder.craft("k.npy", 1, "[('name', 'S3'), ('at', '<M8[D]')]", false, "(1,)", b"ab\0\0\0\0\0\0\0\0\x80");
    assert!(folder.run("sort k.npy").starts_with("[(\"ab\", NaT)]"));
    let latin = fs::read(folder.path("k.npy"))
        .unwrap()
        .into_iter()
        .map(|byte| if byte == b'm' { 0xf6 } else { byte });
    fs::write(folder.path("k.npy"), Vec::from_iter(latin)).unwrap();
    folder.run("sort k.npy -o k.npy");
    assert!(folder.run("sort k.npy").starts_with("[(\"ab\", NaT)]"));
}

#[test]
fn takes_integers_for_floats_only_where_no_other_type_lacks_a_name() {
    let folder = Folder::new();
    // As bf16 they are -1, 1 and 1.
    let keys = [0xbf80, 0x3f80, 0x3f80_u16];
    folder.craft("k.npy", 1, "'<u2'", false, "(3,)", cast_slice(&keys));
    folder.craft("t.npy", 1, "'<V2'", false, "(3,)", cast_slice(&[0, 0x3f80, 0xbf80_u16]));
    for (further, expected) in [("", [0, 1, 2]), (" --then-by t.npy", [2, 1, 0])] {
        folder.run(&format!("sort k.npy --as bf16 --indices i.npy{further}"));
        assert_eq!(folder.load::<u32>("i.npy"), expected, "{further}");
    }
}

#[test]
fn moves_values_that_cannot_be_keys() {
    let folder = Folder::new();
    folder.craft("k.npy", 1, "'|u1'", false, "(2,)", &[1, 0]);
    for (descr, words) in [("'>U3'", 3), ("'>c8'", 2), ("[('a', '>f4', (300,))]", 300)] {
        let values = Vec::from_iter((0..2 * words).flat_map(u32::to_be_bytes));
        folder.craft("v.npy", 1, descr, false, "(2,)", &values);
        folder.run("sort k.npy --values v.npy --values-out v.npy");
        let moved = Vec::from_iter((words..2 * words).chain(0..words).flat_map(u32::to_le_bytes));
        let file = fs::read(folder.path("v.npy")).unwrap();
        assert!(file.ends_with(&moved), "{descr}");
        assert!(String::from_utf8_lossy(&file).contains(&descr.replace('>', "<")), "{descr}");
    }
}

#[test]
fn sorts_ranges_and_ragged_rows() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![2, 1, 9, 8, 4, 3]).unwrap();
    write_npy(folder.path("begins.npy"), &array![4_i64, 0]).unwrap();
    write_npy(folder.path("ends.npy"), &array![6_u8, 2]).unwrap();
    folder.run("sort k.npy --ranges begins.npy ends.npy -o o.npy --indices i.npy");
    assert_eq!(
        (folder.load("o.npy"), folder.load("i.npy")),
        (vec![1, 2, 9, 8, 3, 4], vec![1, 0, NONE, NONE, 1, 0])
    );
    folder.run("sort k.npy --ranges begins.npy ends.npy --top 1 -o o.npy");
    assert_eq!(folder.load::<i32>("o.npy"), [3, 1]);

    write_npy(folder.path("k.npy"), &array![[4, 3, 2, 1], [8, 7, 6, 5]]).unwrap();
    write_npy(folder.path("lengths.npy"), &array![2, 4]).unwrap();
    folder.run("sort k.npy --lengths lengths.npy -o o.npy --indices i.npy");
    assert_eq!(folder.load::<i32>("o.npy"), [3, 4, 2, 1, 5, 6, 7, 8]);
    assert_eq!(folder.load::<u32>("i.npy"), [1, 0, NONE, NONE, 3, 2, 1, 0]);
}

#[test]
fn the_padding_of_a_top_has_no_index() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![-3, -1, 7]).unwrap();
    write_npy(folder.path("rows.npy"), &array![[-3, -1, 7]]).unwrap();
    write_npy(folder.path("offsets.npy"), &array![0, 2]).unwrap();
    write_npy(folder.path("two.npy"), &array![2]).unwrap();
    write_npy(folder.path("zero.npy"), &array![0]).unwrap();
    for lines in
        ["k.npy --segments offsets.npy", "k.npy --ranges zero.npy two.npy", "rows.npy --lengths two.npy"]
    {
        folder.run(&format!("sort {lines} --top 3 -o o.npy --indices i.npy"));
        assert_eq!(
            (folder.load("o.npy"), folder.load("i.npy")),
            (vec![-3, -1, 0], vec![0, 1, NONE]),
            "{lines}"
        );
    }
}

#[test]
fn says_how_many_keys_lay_outside_every_segment() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![4, 3, 2, 1]).unwrap();
    write_npy(folder.path("starts.npy"), &array![0, 2]).unwrap();
    write_npy(folder.path("ends.npy"), &array![1, 4]).unwrap();
    write_npy(folder.path("offsets.npy"), &array![0, 2, 4]).unwrap();
    for (lines, outside) in [
        ("--segments starts.npy", Some(2)),
        ("--segments ends.npy --top 1", Some(1)),
        ("--ranges starts.npy ends.npy", Some(1)),
        ("--segments offsets.npy", None),
    ] {
        let notes =
            String::from_utf8(folder.succeeds(&format!("sort k.npy {lines} -o o.npy")).stderr).unwrap();
        let said = notes.lines().find_map(|line| line.split_once(" of the 4 keys lay outside every segment"));
        assert_eq!(
            said.map(|(start, _)| start.into()),
            outside.map(|keys| format!("note: {keys}")),
            "{lines}"
        );
    }
}

#[test]
fn a_field_with_an_empty_name_is_a_key() {
    for descr in ["[('', '|u1'), ('b', '|u1')]", "[('', [('a', '|u1')]), ('b', '|u1')]"] {
        assert_eq!(sorted(descr, 2, &[2, 0, 1, 9], ""), (descr.into(), vec![1, 9, 2, 0]));
    }
}

#[test]
fn reads_the_headers_of_python_2() {
    let folder = Folder::new();
    folder.craft("k.npy", 1, "'<i4'", false, "(3L,)", cast_slice(&[3, 1, 2]));
    folder.run("sort k.npy -o k.npy");
    assert_eq!(folder.load::<i32>("k.npy"), [1, 2, 3]);

    // Within a name the same letters stay.
    let found = sorted(r#"[(u'"3L\'u', '|u1', (2L,))]"#, 2, &[2, 0, 1, 9], "");
    assert_eq!(found, (r#"[('"3L\'u', '|u1', (2,))]"#.into(), vec![1, 9, 2, 0]));
}
