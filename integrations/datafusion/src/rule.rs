//! Which sorts of a plan are replaced.

use std::sync::Arc;

use datafusion::common::Result;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::config::ConfigOptions;
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_expr::{LexOrdering, PhysicalExpr, PhysicalSortExpr};
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::sorts::sort::SortExec;
use datafusion::physical_plan::sorts::sort_preserving_merge::SortPreservingMergeExec;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties, replace_children_if_necessary};

use crate::{GpuSort, GpuSortExec};

impl PhysicalOptimizerRule for GpuSort {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, _: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        // From the top, so that a merge is met before its sort.
        plan.transform_down(|node| Ok(self.replace(&node)?.map_or(Transformed::no(node), Transformed::yes)))
            .data()
    }

    fn name(&self) -> &str {
        "GpuSort"
    }

    fn schema_check(&self) -> bool {
        true
    }
}

impl GpuSort {
    fn replace(&self, node: &Arc<dyn ExecutionPlan>) -> Result<Option<Arc<dyn ExecutionPlan>>> {
        if let Some([projection, merge]) = swap_with_projection(node.as_ref())? {
            let below = self.replace(&merge)?;
            return below.map(|it| replace_children_if_necessary(projection, vec![it])).transpose();
        }
        Ok(match sort_in(node.as_ref()) {
            Some(sort) if self.gains(node.as_ref(), sort)? => {
                Some(Arc::new(GpuSortExec::try_new(node.clone(), self.clone())?))
            }
            _ => None,
        })
    }

    fn gains(&self, node: &dyn ExecutionPlan, sort: &SortExec) -> Result<bool> {
        let input = sort.input();
        let (sorted_by, _) =
            input.equivalence_properties().extract_common_sort_prefix(sort.expr().clone())?;
        // In these cases DataFusion streams, prunes or stops early.
        let streams = input.boundedness().is_unbounded()
            || !sorted_by.is_empty()
            || node.fetch().is_some_and(|limit| limit < self.min_rows.max(1));
        Ok(!streams && (self.replaces_merges || node.is::<SortExec>()))
    }
}

/// The node if it is a sort, or the sort below it if it is a merge and both together do what one sort does.
pub(crate) fn sort_in(node: &dyn ExecutionPlan) -> Option<&SortExec> {
    let Some(merge) = node.downcast_ref::<SortPreservingMergeExec>() else {
        return node.downcast_ref();
    };
    let sort = merge.input().downcast_ref::<SortExec>()?;
    let keeps_enough = sort.fetch().unwrap_or(usize::MAX) >= merge.fetch().unwrap_or(usize::MAX);
    (sort.preserve_partitioning() && sort.expr() == merge.expr() && keeps_enough).then_some(sort)
}

/// A query that renames its columns has a projection between the merge and the sort. This gives the projection, and the
/// merge as it would be below it. A projection that computes stays where it runs on all cores.
fn swap_with_projection(node: &dyn ExecutionPlan) -> Result<Option<[Arc<dyn ExecutionPlan>; 2]>> {
    let Some(merge) = node.downcast_ref::<SortPreservingMergeExec>() else { return Ok(None) };
    let Some(projection) = merge.input().downcast_ref::<ProjectionExec>() else { return Ok(None) };
    if !projection.expr().iter().all(|it| it.expr.is::<Column>()) {
        return Ok(None);
    }
    let source = |expr: Arc<dyn PhysicalExpr>| {
        Ok(match expr.downcast_ref::<Column>() {
            Some(column) => Transformed::yes(projection.expr()[column.index()].expr.clone()),
            None => Transformed::no(expr),
        })
    };
    let below = |key: &PhysicalSortExpr| {
        Ok(PhysicalSortExpr::new(key.expr.clone().transform_up(source)?.data, key.options))
    };
    let ordering = LexOrdering::new(merge.expr().iter().map(below).collect::<Result<Vec<_>>>()?);
    Ok(ordering.map(|ordering| {
        let lower =
            SortPreservingMergeExec::new(ordering, projection.input().clone()).with_fetch(merge.fetch());
        [merge.input().clone(), Arc::new(lower)]
    }))
}
