//! Reads all partitions of the input side by side, until they end or the GPU is ruled out.

use std::sync::{Arc, Mutex, PoisonError};

use datafusion::arrow::array::{ArrayRef, RecordBatch};
use datafusion::common::runtime::SpawnedTask;
use datafusion::common::utils::memory::RecordBatchMemoryCounter;
use datafusion::common::{DataFusionError, Result};
use datafusion::execution::SendableRecordBatchStream;
use datafusion::execution::memory_pool::MemoryReservation;
use datafusion::physical_expr::LexOrdering;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use tokio::sync::watch;

use crate::keys::string_bytes;
use crate::outcome::Reason;

/// A batch that has rows, with the value of each sort expression.
pub(crate) struct Keyed {
    pub batch: RecordBatch,
    pub keys: Vec<ArrayRef>,
    /// For each key. It is 0 for numbers.
    pub string_bytes: Vec<usize>,
}

/// One partition of the input: what was read of it, and what was not.
pub(crate) struct Partition {
    pub read: Vec<Keyed>,
    pub rest: stream::Fuse<SendableRecordBatchStream>,
}

pub(crate) struct Gatherer {
    ordering: LexOrdering,
    most_rows: usize,
    reservation: Arc<MemoryReservation>,
    /// The rows and buffers so far. Batches often share buffers.
    held: Mutex<(usize, RecordBatchMemoryCounter)>,
    stop: watch::Sender<Option<Reason>>,
}

impl Gatherer {
    pub fn new(ordering: LexOrdering, most_rows: usize, reservation: Arc<MemoryReservation>) -> Self {
        let held = Mutex::new((0, RecordBatchMemoryCounter::new()));
        Self { ordering, most_rows, reservation, held, stop: watch::Sender::new(None) }
    }

    /// Also gives the reason, if it stopped early.
    pub async fn gather(
        self,
        inputs: Vec<SendableRecordBatchStream>,
    ) -> Result<(Vec<Partition>, Option<Reason>)> {
        let this = Arc::new(self);
        let tasks = inputs.into_iter().map(|input| joined(SpawnedTask::spawn(this.clone().read(input))));
        let partitions = try_join_all(tasks).await?;
        Ok((partitions, this.stop.borrow().clone()))
    }

    async fn read(self: Arc<Self>, input: SendableRecordBatchStream) -> Result<Partition> {
        let (mut read, mut rest, mut stop) = (Vec::new(), input.fuse(), self.stop.subscribe());
        // This partition may get no more until another is read, so it must not wait for a batch to stop.
        let stopped = Box::pin(async move { stop.wait_for(Option::is_some).await.map(drop) });
        let mut batches = rest.by_ref().take_until(stopped);
        while let Some(batch) = batches.try_next().await? {
            if batch.num_rows() > 0 {
                read.push(self.hold(batch)?);
            }
        }
        Ok(Partition { read, rest })
    }

    fn hold(&self, batch: RecordBatch) -> Result<Keyed> {
        let keys = self.ordering.iter().map(|key| key.expr.evaluate(&batch)?.into_array(batch.num_rows()));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let key_batch = RecordBatch::try_from_iter(keys.iter().map(|key| ("", key.clone())))?;

        let (rows, new_bytes) = {
            let (rows, buffers) = &mut *self.held.lock().unwrap_or_else(PoisonError::into_inner);
            *rows += batch.num_rows();
            (*rows, buffers.count_batch(&batch) + buffers.count_batch(&key_batch))
        };
        if rows > self.most_rows {
            self.stop.send_replace(Some(Reason::LowLimit));
        // Twice, as DataFusion's sort does, which may yet have to take these rows over and spill them.
        } else if self.reservation.try_grow(2 * new_bytes).is_err() {
            self.stop.send_replace(Some(Reason::MemoryRefused));
        }
        Ok(Keyed { batch, string_bytes: keys.iter().map(string_bytes).collect(), keys })
    }
}

/// Dropping the future aborts the task.
pub(crate) async fn joined<T: 'static>(task: SpawnedTask<Result<T>>) -> Result<T> {
    task.join_unwind().await.map_err(|error| DataFusionError::ExecutionJoin(Box::new(error)))?
}
