//! Takes the rows in their sorted order, several batches at a time.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, RecordBatch, RecordBatchOptions, UInt32Array};
use datafusion::arrow::compute::{concat, interleave, take};
use datafusion::arrow::datatypes::{DataType, SchemaRef};
use datafusion::common::Result;
use datafusion::common::runtime::SpawnedTask;
use datafusion::execution::SendableRecordBatchStream;
use datafusion::execution::memory_pool::MemoryReservation;
use datafusion::physical_plan::metrics::Time;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use futures::{StreamExt, TryStreamExt, stream};

use crate::gather::joined;
use crate::keys::Layout;
use crate::outcome::Reason;

const BATCHES_A_TASK: usize = 4;
/// Rows are looked up by blocks of this many.
const BLOCK: usize = 1024;

/// The input's rows, numbered through all its batches.
pub(crate) struct Rows {
    schema: SchemaRef,
    /// Each has an array for each batch, or one for all.
    columns: Vec<Vec<ArrayRef>>,
    /// Each batch's first row, and then the number of rows.
    starts: Vec<usize>,
    /// The batch that holds each block's first row.
    blocks: Vec<usize>,
}

impl Rows {
    pub fn new(schema: SchemaRef, batches: &[RecordBatch]) -> Result<Self, Reason> {
        let (mut starts, mut blocks) = (vec![0], Vec::new());
        for (nth, batch) in batches.iter().enumerate() {
            let end = starts[nth] + batch.num_rows();
            starts.push(end);
            blocks.resize(end.div_ceil(BLOCK), nth);
        }
        let column = |nth| {
            let arrays: Vec<_> = batches.iter().map(|batch| batch.column(nth).clone()).collect();
            if Layout::of(schema.field(nth).data_type()).is_ok() {
                return Ok(arrays);
            }
            // `interleave` would merge all dictionaries anew for each batch of the output.
            let whole = concat(&Vec::from_iter(arrays.iter().map(AsRef::as_ref)));
            Ok(vec![whole.map_err(|error| Reason::TooLarge(error.to_string()))?])
        };
        let columns = (0..schema.fields().len()).map(column).collect::<Result<_, Reason>>()?;
        Ok(Self { schema, columns, starts, blocks })
    }

    /// The reservation lasts until the last batch has been taken.
    pub fn stream(
        self,
        order: Vec<u32>,
        batch_size: usize,
        threads: usize,
        reservation: Arc<MemoryReservation>,
        busy: Time,
    ) -> SendableRecordBatchStream {
        let (schema, rows_a_task) = (self.schema.clone(), batch_size.saturating_mul(BATCHES_A_TASK));
        let firsts = (0..order.len()).step_by(rows_a_task);
        let shared = Arc::new((self, order, busy, reservation));
        let tasks = firsts.map(move |first| {
            let shared = shared.clone();
            joined(SpawnedTask::spawn(async move {
                let (rows, order, busy, _) = &*shared;
                let _timer = busy.timer();
                let batches = order[first..].chunks(batch_size).take(BATCHES_A_TASK);
                Ok(stream::iter(Vec::from_iter(batches.map(|order| rows.take(order)))))
            }))
        });
        Box::pin(RecordBatchStreamAdapter::new(
            schema,
            stream::iter(tasks).buffered(2 * threads).try_flatten(),
        ))
    }

    fn take(&self, order: &[u32]) -> Result<RecordBatch> {
        let places: Vec<_> = order.iter().map(|&row| self.place(row as usize)).collect();
        let column = |arrays: &Vec<ArrayRef>| {
            Ok(compact(match arrays.as_slice() {
                [whole] => take(whole, &UInt32Array::from(order.to_vec()), None)?,
                _ => interleave(&Vec::from_iter(arrays.iter().map(AsRef::as_ref)), &places)?,
            }))
        };
        let columns = self.columns.iter().map(column).collect::<Result<_>>()?;
        let options = RecordBatchOptions::new().with_row_count(Some(order.len()));
        Ok(RecordBatch::try_new_with_options(self.schema.clone(), columns, &options)?)
    }

    /// A row's batch, and its position there.
    fn place(&self, row: usize) -> (usize, usize) {
        let mut batch = self.blocks[row / BLOCK];
        while self.starts[batch + 1] <= row {
            batch += 1;
        }
        (batch, row - self.starts[batch])
    }
}

/// Views would keep the whole input alive, and a spill or a shuffle would write all of it with each batch.
fn compact(array: ArrayRef) -> ArrayRef {
    match array.data_type() {
        DataType::Utf8View => Arc::new(array.as_string_view().gc()),
        DataType::BinaryView => Arc::new(array.as_binary_view().gc()),
        _ => array,
    }
}
