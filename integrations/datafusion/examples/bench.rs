//! Times queries with the rule and without it, and checks that they agree: `cargo run --release --example bench`.
//!
//! An argument replaces the 20 million rows of the large tables.

use std::sync::Arc;
use std::time::Instant;

use datafusion::arrow::array::{
    ArrayRef, Float64Array, Int32Array, Int64Array, RecordBatch, StringViewArray,
};
use datafusion::arrow::compute::concat_batches;
use datafusion::catalog::MemTable;
use datafusion::common::Result;
use datafusion::physical_plan::collect;
use datafusion::physical_plan::display::DisplayableExecutionPlan;
use datafusion::prelude::SessionContext;
use fastrand::Rng;
use wgsort_datafusion::GpuSort;

const BATCH: usize = 8192;

#[tokio::main]
async fn main() -> Result<()> {
    let large = std::env::args().nth(1).map_or(20_000_000, |rows| rows.parse().expect("a number of rows"));
    let gpu_sort = GpuSort::new();
    let [theirs, ours, waiting] = [(); 3].map(|()| SessionContext::new());
    gpu_sort.register(&ours);
    gpu_sort.wait_for_warm_up().register(&waiting);
    let cores = theirs.copied_config().target_partitions();
    let tables = [
        ("large", table(large, cores, numbers)?),
        ("medium", table(1_000_000, cores, numbers)?),
        ("small", table(100_000, cores, numbers)?),
        ("tiny", table(1000, cores, numbers)?),
        ("pages", table(large / 4, cores, urls)?),
    ];
    for (name, table) in tables {
        for context in [&theirs, &ours, &waiting] {
            context.register_table(name, table.clone())?;
        }
    }

    println!("{cores} cores. `large` has {large} rows, and `pages` a quarter as many. Medians, in ms.\n");
    println!("| Query | DataFusion | With the rule | Times as fast | First run | Then to warm up | Ran |");
    println!("|---|---|---|---|---|---|---|");
    for (sql, runs) in [
        ("SELECT a FROM large ORDER BY a", 3),
        ("SELECT g, x FROM large ORDER BY g, x DESC", 1),
        ("SELECT url FROM pages ORDER BY url", 1),
        ("SELECT a FROM large ORDER BY a LIMIT 100000", 1),
        ("SELECT a FROM large ORDER BY a LIMIT 10", 9),
        ("SELECT a FROM medium ORDER BY a", 5),
        ("SELECT a FROM small ORDER BY a", 21),
        ("SELECT a FROM tiny ORDER BY a", 51),
    ] {
        let first = time(&ours, sql).await?.ms;
        let warm_up = time(&waiting, sql).await?.ms;
        let (mut their_times, mut our_times, mut plan) = (Vec::new(), Vec::new(), String::new());
        for _ in 0..runs {
            let (expected, found) = (time(&theirs, sql).await?, time(&ours, sql).await?);
            assert!(same_rows(&expected.batches, &found.batches), "the results of {sql} differ");
            their_times.push(expected.ms);
            our_times.push(found.ms);
            plan = found.plan;
        }
        let (theirs, ours) = (median(their_times), median(our_times));
        let ran =
            plan.split_once("ran=[").and_then(|(_, rest)| rest.split(']').next()).unwrap_or("left alone");
        println!(
            "| `{sql}` | {theirs:.2} | {ours:.2} | {:.2} | {first:.1} | {warm_up:.1} | {ran} |",
            theirs / ours
        );
        eprintln!("{}", plan.lines().next().unwrap_or_default());
    }
    Ok(())
}

struct Timed {
    ms: f64,
    batches: Vec<RecordBatch>,
    plan: String,
}

/// From the planned query to its last batch in memory.
async fn time(context: &SessionContext, sql: &str) -> Result<Timed> {
    let (plan, task) = (context.sql(sql).await?.create_physical_plan().await?, context.task_ctx());
    let start = Instant::now();
    let batches = collect(plan.clone(), task).await?;
    let ms = start.elapsed().as_secs_f64() * 1e3;
    Ok(Timed {
        ms,
        batches,
        plan: DisplayableExecutionPlan::with_metrics(plan.as_ref()).indent(true).to_string(),
    })
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Wherever their batches end.
fn same_rows(ours: &[RecordBatch], theirs: &[RecordBatch]) -> bool {
    let whole = |batches: &[RecordBatch]| concat_batches(&batches[0].schema(), batches).expect("one schema");
    ours == theirs || whole(ours) == whole(theirs)
}

/// Random batches, dealt out to a partition for each core.
fn table(
    rows: usize,
    cores: usize,
    batch: fn(&mut Rng, usize) -> Result<RecordBatch>,
) -> Result<Arc<MemTable>> {
    let partition = |nth: usize| {
        let (mut rng, starts) = (Rng::with_seed(nth as u64), (nth * BATCH..rows).step_by(cores * BATCH));
        starts.map(|start| batch(&mut rng, BATCH.min(rows - start))).collect::<Result<Vec<_>>>()
    };
    let partitions = std::thread::scope(|scope| {
        let threads = Vec::from_iter(
            (0..cores.min(rows.div_ceil(BATCH))).map(|nth| scope.spawn(move || partition(nth))),
        );
        threads.into_iter().map(|thread| thread.join().expect("no panic")).collect::<Result<Vec<_>>>()
    })?;
    Ok(Arc::new(MemTable::try_new(partitions[0][0].schema(), partitions)?))
}

fn numbers(rng: &mut Rng, rows: usize) -> Result<RecordBatch> {
    let a: ArrayRef = Arc::new(Int64Array::from_iter_values((0..rows).map(|_| rng.i64(..))));
    let g: ArrayRef = Arc::new(Int32Array::from_iter_values((0..rows).map(|_| rng.i32(0..1000))));
    let x: ArrayRef = Arc::new(Float64Array::from_iter_values((0..rows).map(|_| rng.f64())));
    Ok(RecordBatch::try_from_iter([("a", a), ("g", g), ("x", x)])?)
}

fn urls(rng: &mut Rng, rows: usize) -> Result<RecordBatch> {
    let url = |_| format!("https://www.example.org/catalog/{}/item-{}", rng.u32(..100), rng.u32(..));
    Ok(RecordBatch::try_from_iter([(
        "url",
        Arc::new(StringViewArray::from_iter_values((0..rows).map(url))) as _,
    )])?)
}
