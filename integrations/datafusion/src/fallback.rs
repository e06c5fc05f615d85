//! Runs DataFusion's own operators over an input that is partly read.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::{Result, internal_err};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::{PartitionStream, StreamingTableExec};
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use futures::{StreamExt, stream};

use crate::GpuSortExec;
use crate::gather::Partition;

pub(crate) fn resume(
    exec: &GpuSortExec,
    partition: usize,
    inputs: Vec<Partition>,
    context: Arc<TaskContext>,
) -> Result<SendableRecordBatchStream> {
    let (schema, sources, mut inputs) = (exec.schema(), exec.sources(partition), inputs.into_iter());
    let replay = |source| {
        let input = sources.contains(&source).then(|| inputs.next()).flatten();
        Arc::new(Replay { schema: schema.clone(), input: Mutex::new(input) }) as Arc<dyn PartitionStream>
    };
    let replays = (0..exec.sort.input().output_partitioning().partition_count()).map(replay).collect();
    let input = StreamingTableExec::try_new(schema, replays, None, [], false, None)?;
    exec.replaced_over(Arc::new(input))?.execute(partition, context)
}

/// Gives a partition from its start, once.
struct Replay {
    schema: SchemaRef,
    input: Mutex<Option<Partition>>,
}

impl PartitionStream for Replay {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, _: Arc<TaskContext>) -> SendableRecordBatchStream {
        let batches = match self.input.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(Partition { read, rest }) => stream::iter(read).map(|it| Ok(it.batch)).chain(rest).boxed(),
            None => stream::iter([internal_err!("GpuSortExec does not hold this partition")]).boxed(),
        };
        Box::pin(RecordBatchStreamAdapter::new(self.schema.clone(), batches))
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Replay")
    }
}
