//! Runs a query with the rule and without it.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use datafusion::arrow::array::{AsArray, RecordBatch};
use datafusion::arrow::compute::{concat_batches, take_record_batch};
use datafusion::arrow::datatypes::UInt32Type;
use datafusion::catalog::MemTable;
use datafusion::execution::runtime_env::RuntimeEnv;
use datafusion::physical_plan::collect;
use datafusion::physical_plan::display::DisplayableExecutionPlan;
use datafusion::prelude::{SessionConfig, SessionContext};
use wgsort_datafusion::GpuSort;
use wgsort_datafusion::wgsort::Gpu;

use crate::table::{partitions, table};

pub const ROWS: usize = 5000;

/// Takes sorts of any size. All tests share its shaders.
pub fn eager() -> GpuSort {
    static SHARED: LazyLock<GpuSort> = LazyLock::new(|| GpuSort::with_gpu(Gpu::new().unwrap()));
    SHARED.clone().min_rows(0).wait_for_warm_up()
}

pub fn config() -> SessionConfig {
    SessionConfig::new().with_target_partitions(4).with_batch_size(500)
}

/// Two sessions with the same table `t`.
pub struct Pair {
    pub table: RecordBatch,
    pub ours: SessionContext,
    pub theirs: SessionContext,
}

impl Pair {
    pub fn new(seed: u64) -> Self {
        Self::with(&eager(), table(seed, ROWS))
    }

    pub fn with(rule: &GpuSort, table: RecordBatch) -> Self {
        Self::configured(rule, partitions(&table), table, config(), Arc::default())
    }

    pub fn configured(
        rule: &GpuSort,
        partitions: Vec<Vec<RecordBatch>>,
        table: RecordBatch,
        config: SessionConfig,
        runtime: Arc<RuntimeEnv>,
    ) -> Self {
        let ours = SessionContext::new_with_config_rt(config.clone(), runtime);
        let theirs = SessionContext::new_with_config(config);
        let provider = Arc::new(MemTable::try_new(table.schema(), partitions).unwrap());
        for context in [&ours, &theirs] {
            context.register_table("t", provider.clone()).unwrap();
        }
        rule.register(&ours);
        Self { table, ours, theirs }
    }

    /// For a query with only one right answer. Returns our plan, with its metrics.
    pub async fn same(&self, sql: &str) -> String {
        let ((found, plan), (expected, _)) = (run(&self.ours, sql).await, run(&self.theirs, sql).await);
        assert!(found == expected, "{sql} differs from DataFusion's:\n{plan}");
        assert_eq!(self.ours.runtime_env().memory_pool.reserved(), 0, "{sql} still holds memory");
        plan
    }

    /// Ties may come in any order. So the keys must be DataFusion's, and each row another of the table's.
    pub async fn ordered(&self, keys: &[&str], order: &str) -> String {
        let sql = format!("SELECT * FROM t ORDER BY {order}");
        let (found, plan) = run(&self.ours, &sql).await;
        let (expected, _) =
            run(&self.theirs, &format!("SELECT {} FROM t ORDER BY {order}", keys.join(", "))).await;
        for key in keys {
            assert!(found[*key].eq(&expected[*key]), "{sql} differs from DataFusion's in {key}:\n{plan}");
        }
        let ids = found["id"].as_primitive::<UInt32Type>();
        assert_eq!(HashSet::<_>::from_iter(ids.values()).len(), ids.len(), "{sql} repeats a row");
        assert!(found == take_record_batch(&self.table, ids).unwrap(), "{sql} mixes up rows");
        plan
    }
}

pub async fn run(context: &SessionContext, sql: &str) -> (RecordBatch, String) {
    let plan = context.sql(sql).await.unwrap().create_physical_plan().await.unwrap();
    let batches = collect(plan.clone(), context.task_ctx()).await.unwrap();
    let shown = DisplayableExecutionPlan::with_metrics(plan.as_ref()).indent(true).to_string();
    (concat_batches(&plan.schema(), &batches).unwrap(), shown)
}

#[track_caller]
pub fn assert_has(plan: &str, words: &str) {
    assert!(plan.contains(words), "no `{words}` in:\n{plan}");
}

#[track_caller]
pub fn assert_on_gpu(plan: &str) {
    assert_has(plan, "ran=[GPU]");
    assert!(!plan.contains("DataFusion:") && !plan.contains(" SortExec"), "not all on the GPU:\n{plan}");
}
