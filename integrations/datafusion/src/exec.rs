//! The operator, as DataFusion's planner sees it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use datafusion::common::stats::Precision;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{Result, Statistics, internal_datafusion_err, internal_err};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::execution_plan::CardinalityEffect;
use datafusion::physical_plan::metrics::{BaselineMetrics, MetricValue, MetricsSet, RecordOutput};
use datafusion::physical_plan::sorts::sort::SortExec;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{
    ChildStats, DisplayAs, DisplayFormatType, ExecutionPlan, ExecutionPlanProperties,
    InputDistributionRequirements, PhysicalExpr, PlanProperties, StatisticsArgs, StatisticsContext,
    replace_children_if_necessary,
};
use futures::{TryStreamExt, stream};

use crate::GpuSort;
use crate::outcome::Outcomes;
use crate::rule::sort_in;
use crate::run::run;

/// Stands for a `SortExec`, or for one and the `SortPreservingMergeExec` above it, and has their properties.
///
/// It sorts on the GPU where it can, and otherwise runs the operators that it stands for.
#[derive(Clone, Debug)]
pub struct GpuSortExec {
    /// The topmost of the operators that it stands for.
    pub(crate) replaced: Arc<dyn ExecutionPlan>,
    pub(crate) sort: SortExec,
    pub(crate) settings: GpuSort,
    pub(crate) outcomes: Outcomes,
}

impl GpuSortExec {
    pub(crate) fn try_new(replaced: Arc<dyn ExecutionPlan>, settings: GpuSort) -> Result<Self> {
        let sort = sort_in(replaced.as_ref()).cloned();
        let sort = sort.ok_or_else(|| internal_datafusion_err!("{} is not a sort", replaced.name()))?;
        Ok(Self { replaced, sort, settings, outcomes: Outcomes::default() })
    }

    fn merges(&self) -> bool {
        !self.replaced.is::<SortExec>()
    }

    /// The partitions of the input that go into this one of the output.
    pub(crate) fn sources(&self, partition: usize) -> Range<usize> {
        match self.merges() {
            true => 0..self.sort.input().output_partitioning().partition_count(),
            false => partition..partition + 1,
        }
    }

    /// How many rows go into this partition, if the input knows that exactly.
    pub(crate) fn known_rows(&self, partition: usize) -> Option<usize> {
        let part = StatisticsArgs::new().with_partition(self.keeps_partitions().then_some(partition));
        match StatisticsContext::new().compute(self.sort.input().as_ref(), &part).ok()?.num_rows {
            Precision::Exact(rows) => Some(rows),
            _ => None,
        }
    }

    /// DataFusion's own operators, over another input.
    pub(crate) fn replaced_over(&self, input: Arc<dyn ExecutionPlan>) -> Result<Arc<dyn ExecutionPlan>> {
        self.with_merge(replace_children_if_necessary(Arc::new(self.sort.clone()), vec![input])?)
    }

    fn with_merge(&self, sort: Arc<dyn ExecutionPlan>) -> Result<Arc<dyn ExecutionPlan>> {
        if self.merges() {
            replace_children_if_necessary(self.replaced.clone(), vec![sort])
        } else {
            Ok(sort)
        }
    }

    fn keeps_partitions(&self) -> bool {
        self.sort.preserve_partitioning() && !self.merges()
    }
}

impl DisplayAs for GpuSortExec {
    fn fmt_as(&self, format: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = vec![format!("expr=[{}]", self.sort.expr())];
        parts.extend(self.fetch().map(|rows| format!("fetch={rows}")));
        parts.push(format!("preserve_partitioning=[{}]", self.keeps_partitions()));
        parts.extend(self.outcomes.summary().map(|summary| format!("ran=[{summary}]")));
        match format {
            DisplayFormatType::TreeRender => writeln!(f, "{}", parts.join("\n")),
            _ => write!(f, "GpuSortExec: {}", parts.join(", ")),
        }
    }
}

impl ExecutionPlan for GpuSortExec {
    fn name(&self) -> &str {
        "GpuSortExec"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.replaced.properties()
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        self.sort.children()
    }

    fn input_distribution_requirements(&self) -> InputDistributionRequirements {
        self.sort.input_distribution_requirements()
    }

    fn benefits_from_input_partitioning(&self) -> Vec<bool> {
        self.sort.benefits_from_input_partitioning()
    }

    fn apply_expressions(
        &self,
        f: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        self.sort.apply_expressions(f)
    }

    fn dynamic_expressions_produced(&self) -> Vec<Arc<dyn PhysicalExpr>> {
        self.sort.dynamic_expressions_produced()
    }

    fn with_new_children(
        self: Arc<Self>,
        children: Vec<Arc<dyn ExecutionPlan>>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let [input] = children.as_slice() else {
            return internal_err!("GpuSortExec takes one input, and was given {}", children.len());
        };
        Ok(Arc::new(Self::try_new(self.replaced_over(input.clone())?, self.settings.clone())?))
    }

    fn reset_state(self: Arc<Self>) -> Result<Arc<dyn ExecutionPlan>> {
        let sort = Arc::new(self.sort.clone()).reset_state()?;
        Ok(Arc::new(Self::try_new(self.with_merge(sort)?, self.settings.clone())?))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        if partition >= self.replaced.output_partitioning().partition_count() {
            return internal_err!("GpuSortExec has no partition {partition}");
        }
        let baseline = BaselineMetrics::new(&self.outcomes.metrics, partition);
        let sorted = run(self.clone(), partition, context, baseline.elapsed_compute().clone())?;
        let batches = stream::once(sorted).try_flatten().map_ok(move |batch| batch.record_output(&baseline));
        Ok(Box::pin(RecordBatchStreamAdapter::new(self.schema(), batches)))
    }

    fn metrics(&self) -> Option<MetricsSet> {
        use MetricValue::{SpillCount, SpilledBytes, SpilledRows};
        let mut metrics = self.outcomes.metrics.clone_inner();
        // A `SortExec` shares its metrics with the copies that run over other inputs.
        for metric in self.sort.metrics()?.iter() {
            if matches!(metric.value(), SpillCount(_) | SpilledBytes(_) | SpilledRows(_)) {
                metrics.push(metric.clone());
            }
        }
        Some(metrics)
    }

    fn child_stats_requests(&self, partition: Option<usize>) -> Vec<ChildStats> {
        vec![ChildStats::At(partition.filter(|_| self.keeps_partitions()))]
    }

    fn statistics_from_inputs(
        &self,
        inputs: &[Arc<Statistics>],
        _: &StatisticsArgs,
    ) -> Result<Arc<Statistics>> {
        Ok(Arc::new(inputs[0].as_ref().clone().with_fetch(self.fetch(), 0, 1)?))
    }

    fn fetch(&self) -> Option<usize> {
        self.replaced.fetch()
    }

    fn cardinality_effect(&self) -> CardinalityEffect {
        if self.fetch().is_some() { CardinalityEffect::LowerEqual } else { CardinalityEffect::Equal }
    }
}
