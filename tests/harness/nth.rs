//! `wgsort sort --nth`

use ndarray::{ArrayD, array};
use ndarray_npy::{read_npy, write_npy};

use crate::folder::Folder;

#[test]
fn the_axis_keeps_length_one() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![[5, 1, 5], [2, 7, 3]]).unwrap();
    write_npy(folder.path("v.npy"), &array![[0.5, 1.5, 2.5], [3.5, 4.5, 5.5]]).unwrap();
    write_npy(folder.path("t.npy"), &array![[9_u8, 0, 8], [0, 0, 0]]).unwrap();
    for (options, keys, indices, values) in [
        ("--nth 1", array![[5], [3]], vec![0, 2], vec![0.5, 5.5]),
        ("--nth 1 --descending", array![[5], [3]], vec![2, 2], vec![2.5, 5.5]),
        ("--nth 2 --then-by t.npy", array![[5], [7]], vec![0, 1], vec![0.5, 4.5]),
        ("--nth 0 --axis 0", array![[2, 1, 3]], vec![1, 0, 1], vec![3.5, 1.5, 5.5]),
    ] {
        folder
            .run(&format!("sort k.npy {options} -o o.npy --indices i.npy --values v.npy --values-out w.npy"));
        assert_eq!(read_npy::<_, ArrayD<i32>>(folder.path("o.npy")).unwrap(), keys.into_dyn(), "{options}");
        assert_eq!(
            (folder.load::<u32>("i.npy"), folder.load::<f64>("w.npy")),
            (indices, values),
            "{options}"
        );
    }
}

#[test]
fn a_line_that_is_too_short_has_no_index() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![4, -1, -3, 7]).unwrap();
    write_npy(folder.path("rows.npy"), &array![[4, 9, 9], [-1, -3, 7]]).unwrap();
    write_npy(folder.path("offsets.npy"), &array![0, 1, 4]).unwrap();
    write_npy(folder.path("lengths.npy"), &array![1, 3]).unwrap();
    for lines in ["k.npy --segments offsets.npy", "rows.npy --lengths lengths.npy"] {
        folder.run(&format!("sort {lines} --nth 1 -o o.npy --indices i.npy"));
        assert_eq!((folder.load("o.npy"), folder.load("i.npy")), (vec![0, -1], vec![u32::MAX, 0]), "{lines}");
    }
}

#[test]
fn a_place_past_the_axis_is_refused() {
    let folder = Folder::new();
    write_npy(folder.path("k.npy"), &array![[5, 1, 5], [2, 7, 3]]).unwrap();
    for (options, status, words) in [
        ("--nth 3", 1, "--nth 3 is past the axis, which has 3 items"),
        ("--nth 2 --axis 0", 1, "which has 2 items"),
        ("--nth 0 --top 1", 2, "cannot be used with"),
    ] {
        folder.refuses(&mut folder.command(&format!("sort k.npy {options} -o o.npy")), status, words);
    }
}
