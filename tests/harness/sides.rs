//! `wgsort search` and `wgsort merge`. The expected bounds are those of NumPy's `searchsorted`.

use bytemuck::cast_slice;
use ndarray::{Array1, Array2, array};
use ndarray_npy::{read_npy, write_npy};

use crate::folder::Folder;

#[test]
fn searches_on_either_side_in_each_order() {
    let folder = Folder::new();
    write_npy(folder.path("up.npy"), &array![-1.0, -0.0, 0.0, 2.0, f32::NAN]).unwrap();
    write_npy(folder.path("down.npy"), &array![f32::NAN, 2.0, 0.0, -0.0, -1.0]).unwrap();
    write_npy(folder.path("q.npy"), &array![[0.0, -f32::NAN], [2.0, -9.0]]).unwrap();
    for (arguments, expected) in [
        ("up.npy q.npy --floats numpy", array![[1, 4], [3, 0]]),
        ("up.npy q.npy --floats numpy --side right", array![[3, 5], [4, 0]]),
        ("up.npy q.npy --side left", array![[2, 0], [3, 0]]),
        ("down.npy q.npy --floats numpy --descending", array![[2, 0], [1, 5]]),
    ] {
        folder.run(&format!("search {arguments} -o out.npy"));
        assert_eq!(read_npy::<_, Array2<u32>>(folder.path("out.npy")).unwrap(), expected, "{arguments}");
    }
}

#[test]
fn searches_rows_and_nothing() {
    let folder = Folder::new();
    write_npy(folder.path("rows.npy"), &array![[1_i64, 3, 5], [0, 0, 9]]).unwrap();
    write_npy(folder.path("q.npy"), &array![[5_i64], [1]]).unwrap();
    write_npy(folder.path("none.npy"), &Array1::<i64>::zeros(0)).unwrap();
    assert_eq!(folder.run("search rows.npy q.npy --side right"), "[3, 2]\n");
    assert_eq!(folder.run("search none.npy q.npy"), "[0, 0]\n");
    assert_eq!(folder.run("search none.npy none.npy"), "[]\n");
    assert_eq!(folder.run("merge none.npy none.npy"), "[]\n");
}

#[test]
fn merges_with_the_first_file_ahead_on_ties() {
    let folder = Folder::new();
    write_npy(folder.path("a.npy"), &array![7_u16, 4, 4]).unwrap();
    write_npy(folder.path("b.npy"), &array![9_u16, 4]).unwrap();
    folder.run("merge a.npy b.npy -o a.npy --indices i.npy --descending");
    assert_eq!(folder.load::<u16>("a.npy"), [9, 7, 4, 4, 4]);
    assert_eq!(folder.load::<u32>("i.npy"), [3, 0, 1, 2, 4]);

    folder.craft("a.npy", 1, "'<M8[s]'", false, "(2,)", cast_slice(&[5, i64::MIN]));
    folder.craft("b.npy", 1, "'>M8[s]'", false, "(1,)", &6_i64.to_be_bytes());
    assert_eq!(folder.run("merge a.npy b.npy"), "[5, 6, NaT]\n");
}

#[test]
fn refuses_what_is_not_sorted_or_does_not_match() {
    let folder = Folder::new();
    write_npy(folder.path("good.npy"), &array![1, 2, 3]).unwrap();
    write_npy(folder.path("bad.npy"), &array![1, 5, 4, 6]).unwrap();
    write_npy(folder.path("wide.npy"), &array![1_i64]).unwrap();
    write_npy(folder.path("rows.npy"), &array![[1, 2], [3, 4]]).unwrap();
    for (arguments, words) in [
        ("search bad.npy good.npy", "the keys are not sorted: item 2"),
        ("search good.npy good.npy --descending", "not sorted"),
        ("merge bad.npy good.npy", "the keys are not sorted: item 2"),
        ("merge good.npy bad.npy", "the second array's keys are not sorted: item 2"),
        ("search good.npy wide.npy", "convert one"),
        ("search rows.npy good.npy", "only their last axes"),
        ("merge rows.npy good.npy", "takes one axis"),
    ] {
        folder.refuses(&mut folder.command(&format!("{arguments} -o out.npy")), 1, words);
    }
}
