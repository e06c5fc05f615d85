//! Where the rule puts the operator, and what the plan then says.

use std::sync::Arc;

use datafusion::arrow::util::pretty::pretty_format_batches;
use datafusion::catalog::MemTable;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_optimizer::sanity_checker::SanityCheckPlan;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties, displayable};
use datafusion::prelude::{SessionContext, col};
use wgsort_datafusion::{GpuSort, GpuSortExec};

use crate::harness::{Pair, ROWS, assert_has, config, eager};
use crate::table::{partitions, table};

async fn plan(context: &SessionContext, sql: &str) -> Arc<dyn ExecutionPlan> {
    context.sql(sql).await.unwrap().create_physical_plan().await.unwrap()
}

fn shown(plan: &Arc<dyn ExecutionPlan>) -> String {
    displayable(plan.as_ref()).indent(true).to_string()
}

#[tokio::test]
async fn one_operator_has_the_place_and_the_properties_of_the_merge_and_its_sort() {
    let pair = Pair::new(1);
    for sql in ["SELECT * FROM t ORDER BY few DESC, utf8", "SELECT * FROM t ORDER BY f32 LIMIT 100"] {
        let (ours, theirs) = (plan(&pair.ours, sql).await, plan(&pair.theirs, sql).await);
        assert!(ours.is::<GpuSortExec>() && ours.children()[0].children().is_empty(), "{}", shown(&ours));
        assert_eq!(theirs.name(), "SortPreservingMergeExec");
        assert_eq!(ours.output_ordering(), theirs.output_ordering());
        assert_eq!((ours.fetch(), ours.output_partitioning().partition_count()), (theirs.fetch(), 1));
        assert!(ours.execute(1, pair.ours.task_ctx()).is_err());
    }
}

#[tokio::test]
async fn a_merge_goes_too_if_only_new_names_lie_between_it_and_the_sort() {
    let (pair, sql) = (Pair::new(1), "SELECT few AS f, count(*) AS n FROM t GROUP BY few ORDER BY n DESC, f");
    let (ours, theirs) = (plan(&pair.ours, sql).await, plan(&pair.theirs, sql).await);
    assert_eq!((theirs.name(), theirs.children()[0].name()), ("SortPreservingMergeExec", "ProjectionExec"));
    assert_eq!((ours.name(), ours.children()[0].name()), ("ProjectionExec", "GpuSortExec"));
    assert_eq!((ours.output_ordering(), ours.schema()), (theirs.output_ordering(), theirs.schema()));
}

#[tokio::test]
async fn plans_stay_valid_and_a_second_pass_changes_nothing() {
    let (pair, config) = (Pair::new(2), config());
    let sql = "SELECT sum(i8) OVER (PARTITION BY few ORDER BY id) FROM t ORDER BY utf8";
    let once = SanityCheckPlan::new().optimize(plan(&pair.ours, sql).await, config.options()).unwrap();
    assert_eq!(shown(&once).matches("GpuSortExec").count(), 2);
    assert_eq!(shown(&once), shown(&eager().optimize(once.clone(), config.options()).unwrap()));
}

#[tokio::test]
async fn a_low_limit_and_a_sorted_prefix_are_left_alone() {
    let pair = Pair::with(&GpuSort::new(), table(3, ROWS));
    let sorted = MemTable::try_new(pair.table.schema(), partitions(&pair.table)).unwrap();
    let sorted = Arc::new(sorted.with_sort_order(vec![vec![col("id").sort(true, false)]]));
    for context in [&pair.ours, &pair.theirs] {
        context.register_table("sorted", sorted.clone()).unwrap();
    }
    for sql in ["SELECT * FROM t ORDER BY i32 LIMIT 1000", "SELECT * FROM sorted ORDER BY id, i32"] {
        let ours = shown(&plan(&pair.ours, sql).await);
        assert_has(&ours, " SortExec");
        assert_eq!(ours, shown(&plan(&pair.theirs, sql).await));
    }
}

#[tokio::test]
async fn explain_analyze_says_which_sort_ran() {
    let pair = Pair::new(4);
    for (key, words) in
        [("few", "ran=[GPU]"), ("dictionary", "ran=[DataFusion: the GPU does not sort by Dict")]
    {
        let frame = pair.ours.sql(&format!("EXPLAIN ANALYZE SELECT id FROM t ORDER BY {key}")).await.unwrap();
        assert_has(&pretty_format_batches(&frame.collect().await.unwrap()).unwrap().to_string(), words);
    }
}
