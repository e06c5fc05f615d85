//! What the GPU sorts comes out as DataFusion has it.

use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;

use crate::harness::{Pair, ROWS, assert_has, assert_on_gpu, config, eager, run};
use crate::table::{STRINGS, number_types, partitions, table};

const DIRECTIONS: [&str; 4] = ["ASC NULLS FIRST", "ASC NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST"];

async fn in_every_direction(seed: u64, columns: impl IntoIterator<Item = &str>) {
    let pair = Pair::new(seed);
    for column in columns {
        for direction in DIRECTIONS {
            assert_on_gpu(&pair.ordered(&[column], &format!("{column} {direction}")).await);
        }
    }
}

#[tokio::test]
async fn numbers() {
    in_every_direction(1, number_types().into_iter().map(|(name, _)| name).chain(["flag", "few"])).await;
}

#[tokio::test]
async fn strings() {
    in_every_direction(2, STRINGS).await;
}

#[tokio::test]
async fn strings_that_are_all_empty_or_null() {
    let pair = Pair::new(3);
    let key = "CASE WHEN few > 0 THEN '' END";
    assert_on_gpu(&pair.same(&format!("SELECT {key} AS k FROM t ORDER BY k")).await);
}

#[tokio::test]
async fn random_lists_of_keys() {
    let (pair, mut rng) = (Pair::new(4), fastrand::Rng::with_seed(4));
    // The first keys have many ties, so that the later ones count.
    for keys in [&["few", "f64"][..], &["dec128", "i8", "id"], &["flag", "utf8_view", "bytes", "stamp"]] {
        let order = Vec::from_iter(keys.iter().map(|key| format!("{key} {}", DIRECTIONS[rng.usize(..4)])));
        assert_on_gpu(&pair.ordered(keys, &order.join(", ")).await);
    }
}

#[tokio::test]
async fn limits_and_offsets() {
    let pair = Pair::new(5);
    for cut in ["LIMIT 20", "LIMIT 700 OFFSET 333", "LIMIT 5000", "LIMIT 9999", "OFFSET 4990", "OFFSET 6000"]
    {
        assert_on_gpu(&pair.ordered(&["i32"], &format!("i32 DESC NULLS LAST {cut}")).await);
    }
    assert_on_gpu(&pair.ordered(&["utf8", "id"], "utf8, id LIMIT 1000").await);
}

#[tokio::test]
async fn expressions() {
    let pair = Pair::new(6);
    for sql in [
        "SELECT utf8, list FROM t ORDER BY few * few DESC, id",
        "SELECT id FROM t WHERE flag ORDER BY few % 2 = 0, id DESC",
        "SELECT few, count(*) AS n FROM t GROUP BY few ORDER BY n, few",
        "SELECT id AS few, few AS id FROM t ORDER BY t.few * t.few, 1 LIMIT 99",
    ] {
        assert_on_gpu(&pair.same(sql).await);
    }
}

#[tokio::test]
async fn a_window_sorts_each_partition_by_itself() {
    let sql = "SELECT id, row_number() OVER (PARTITION BY id % 50 ORDER BY few, id) FROM t ORDER BY id";
    let plan = Pair::new(7).same(sql).await;
    assert_on_gpu(&plan);
    assert_has(&plan, "preserve_partitioning=[true]");
    assert_has(&plan, "gpu_sorts=4");
}

#[tokio::test]
async fn a_sort_that_runs_again_in_a_recursive_query() {
    let sql = "WITH RECURSIVE r AS (SELECT few AS n, 0 AS depth FROM t UNION ALL \
        (SELECT n + 1, depth + 1 FROM r WHERE depth < 3 ORDER BY 1 LIMIT 100)) SELECT n, depth FROM r ORDER BY n, depth";
    assert_has(&Pair::new(8).same(sql).await, "ran=[GPU]");
}

#[tokio::test]
async fn one_partition_and_one_row() {
    for rows in [1, ROWS] {
        let (table, config) = (table(9, rows), config().with_target_partitions(1));
        let batches = vec![partitions(&table).concat()];
        let pair = Pair::configured(&eager(), batches, table, config, Arc::default());
        assert_on_gpu(&pair.ordered(&["i32"], "i32").await);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn enough_rows_to_pack_on_several_threads() {
    let small = table(10, ROWS);
    let small: RecordBatch =
        small.project(&["i32", "bytes"].map(|it| small.schema().index_of(it).unwrap())).unwrap();
    let batches = vec![vec![small.clone(); 14]; 4];
    let pair = Pair::configured(&eager(), batches, small, config().with_batch_size(8192), Arc::default());
    let sql = "SELECT * FROM t ORDER BY i32, bytes";
    let (first, second) = tokio::join!(run(&pair.ours, sql), run(&pair.ours, sql));
    let (expected, _) = run(&pair.theirs, sql).await;
    for (found, plan) in [first, second] {
        assert_on_gpu(&plan);
        assert!(found == expected);
    }
}
