//! Whatever rules the GPU out, DataFusion's sort gets every row, and the plan says why.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int64Array, RecordBatch};
use datafusion::execution::memory_pool::{FairSpillPool, GreedyMemoryPool, MemoryPool};
use datafusion::execution::runtime_env::RuntimeEnvBuilder;
use wgsort_datafusion::GpuSort;
use wgsort_datafusion::wgsort::Gpu;
use wgsort_datafusion::wgsort::wgpu::DeviceType;

use crate::harness::{Pair, ROWS, assert_has, assert_on_gpu, config, eager};
use crate::table::table;

#[tokio::test]
async fn an_unsupported_type() {
    let plan = Pair::new(1).ordered(&["few", "list"], "few, list").await;
    assert_has(&plan, "ran=[DataFusion: the GPU does not sort by List");
}

#[tokio::test]
async fn too_few_rows() {
    let pair = Pair::with(&eager().min_rows(ROWS + 1), table(2, ROWS));
    assert_has(&pair.ordered(&["i32"], "i32").await, "ran=[DataFusion: too few rows");
    assert_has(&pair.same("SELECT * FROM t WHERE flag ORDER BY i8, id").await, "cpu_few_rows=1");
    let window = "SELECT id, rank() OVER (PARTITION BY few ORDER BY f32) FROM t ORDER BY id";
    assert_has(&pair.same(window).await, "cpu_few_rows=4");
    assert_on_gpu(&Pair::with(&eager().min_rows(ROWS), table(2, ROWS)).ordered(&["i32"], "i32").await);
}

#[tokio::test]
async fn no_rows() {
    assert_has(&Pair::with(&eager(), table(3, 0)).ordered(&["i32"], "i32").await, "cpu_few_rows=1");
    assert_has(&Pair::new(3).same("SELECT id FROM t WHERE few > 9 ORDER BY utf8").await, "cpu_few_rows=1");
}

#[tokio::test]
async fn a_limit_that_proves_low_before_the_input_or_halfway_through() {
    let pair = Pair::new(4);
    assert_has(&pair.ordered(&["u64", "id"], "u64 DESC NULLS LAST, id LIMIT 5").await, "cpu_low_limit=1");
    let filtered = "SELECT id, utf8 FROM t WHERE few <> 0 ORDER BY f64, id LIMIT 5";
    assert_has(&pair.same(filtered).await, "cpu_low_limit=1");
    let behind_a_repartition = "SELECT id, count(*) FROM t GROUP BY id ORDER BY id % 7, id LIMIT 3";
    assert_has(&pair.same(behind_a_repartition).await, "cpu_low_limit=1");
}

/// 8 bytes a row, in batches that share no buffer.
fn with_pool(batches: usize, pool: Arc<dyn MemoryPool>) -> Pair {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut batch = || {
        let numbers: ArrayRef = Arc::new(Int64Array::from_iter_values((0..500).map(|_| rng.i64(..))));
        RecordBatch::try_from_iter([("n", numbers)]).unwrap()
    };
    let partitions = Vec::from_iter((0..2).map(|_| Vec::from_iter((0..batches / 2).map(|_| batch()))));
    let config = config().with_target_partitions(2).with_sort_spill_reservation_bytes(32 << 10);
    let runtime = RuntimeEnvBuilder::new().with_memory_pool(pool).build_arc().unwrap();
    Pair::configured(&eager(), partitions, batch(), config, runtime)
}

#[tokio::test]
async fn a_pool_that_is_too_small_makes_datafusion_spill() {
    let plan = with_pool(300, Arc::new(FairSpillPool::new(1 << 20))).same("SELECT n FROM t ORDER BY n").await;
    assert_has(&plan, "cpu_memory_refused=1");
    assert!(plan.contains("spill_count=") && !plan.contains("spill_count=0"), "{plan}");
}

#[tokio::test]
async fn the_pool_must_also_hold_the_packed_keys() {
    let sql = "SELECT n FROM t ORDER BY n";
    let with_bytes_a_row = |bytes: usize| with_pool(100, Arc::new(GreedyMemoryPool::new(bytes * 50_000)));
    assert_has(&with_bytes_a_row(30).same(sql).await, "cpu_memory_refused=1");
    assert_on_gpu(&with_bytes_a_row(45).same(sql).await);
}

#[tokio::test]
async fn a_limit_of_the_device() {
    let gpu = Gpu::new_with(|_, device| device.required_limits.max_storage_buffer_binding_size = 1 << 14);
    let pair = Pair::with(&GpuSort::with_gpu(gpu.unwrap()).min_rows(0), table(6, ROWS));
    assert_has(&pair.ordered(&["i64"], "i64").await, "cpu_too_large=1");
}

#[tokio::test]
async fn a_device_that_is_lost_after_its_warm_up() {
    let gpu = Gpu::new().unwrap();
    let pair = Pair::with(&GpuSort::with_gpu(gpu.clone()).min_rows(0).wait_for_warm_up(), table(7, ROWS));
    assert_on_gpu(&pair.ordered(&["few"], "few").await);
    gpu.device().destroy();
    assert_has(&pair.ordered(&["few"], "few").await, "cpu_gpu_error=1");
    assert_has(&pair.ordered(&["i64"], "i64").await, "cpu_gpu_error=1");
}

#[tokio::test]
async fn a_software_adapter_is_no_gpu() {
    let is_software = Gpu::new().unwrap().device().adapter_info().device_type == DeviceType::Cpu;
    let pair = Pair::with(&GpuSort::new().min_rows(0).wait_for_warm_up(), table(8, ROWS));
    // The second query knows before it reads a row.
    for _ in 0..2 {
        let plan = pair.ordered(&["few"], "few").await;
        assert_has(&plan, if is_software { "cpu_no_gpu=1" } else { "gpu_sorts=1" });
    }
}

#[tokio::test]
async fn datafusion_sorts_until_the_shaders_are_compiled() {
    let pair = Pair::with(&GpuSort::with_gpu(Gpu::new().unwrap()).min_rows(0), table(9, ROWS));
    let mut plan = pair.ordered(&["few"], "few").await;
    assert_has(&plan, "ran=[DataFusion: the GPU is warming up]");
    for _ in 0..1000 {
        if plan.contains("cpu_warming_up") {
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            plan = pair.ordered(&["few"], "few").await;
        }
    }
    assert_on_gpu(&plan);
}

#[tokio::test]
async fn an_error_in_the_input_or_a_key_is_the_querys_error() {
    let pair = Pair::new(10);
    for sql in ["SELECT id FROM t ORDER BY 1 / few", "SELECT id FROM t WHERE 1 / few > 0 ORDER BY id"] {
        let error = pair.ours.sql(sql).await.unwrap().collect().await.unwrap_err();
        assert_has(&error.to_string(), "Divide by zero");
    }
}
