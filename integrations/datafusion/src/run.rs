//! One partition of the output: gathers its input, and sorts it on the GPU or hands it to DataFusion.

use std::sync::Arc;

use datafusion::common::Result;
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryReservation};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::metrics::{MetricBuilder, Time};
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use futures::FutureExt;
use futures::future::{BoxFuture, ready};

use crate::device::off_the_runtime;
use crate::gather::{Gatherer, Keyed, Partition};
use crate::keys::{KeyColumn, Layout, describe};
use crate::outcome::Reason;
use crate::output::Rows;
use crate::pack::Packed;
use crate::{GpuSortExec, fallback};

/// With more rows than this for each that a `LIMIT` keeps, DataFusion's heap does better, and holds far less.
const MOST_ROWS_FOR_ONE_KEPT: usize = 256;

struct Run {
    exec: GpuSortExec,
    partition: usize,
    context: Arc<TaskContext>,
    layouts: Vec<Layout>,
    reservation: Arc<MemoryReservation>,
    busy: Time,
}

pub(crate) fn run(
    exec: GpuSortExec,
    partition: usize,
    context: Arc<TaskContext>,
    busy: Time,
) -> Result<BoxFuture<'static, Result<SendableRecordBatchStream>>> {
    let (schema, sources) = (exec.schema(), exec.sources(partition));
    let types = exec.sort.expr().iter().map(|key| key.expr.data_type(&schema)).collect::<Result<Vec<_>>>()?;
    let consumer = MemoryConsumer::new(format!("GpuSortExec[{partition}]")).with_can_spill(true);
    let reservation = Arc::new(consumer.register(context.memory_pool()));
    // DataFusion's sorts need this much to start, should they take over.
    let headroom = context.session_config().options().execution.sort_spill_reservation_bytes;

    let layouts = types.iter().map(Layout::of).collect::<Result<Vec<_>, _>>().and_then(|layouts| {
        exec.settings.device.may_exist()?;
        exec.known_rows(partition).map_or(Ok(()), |rows| check_rows(&exec, rows))?;
        reservation.try_grow(headroom.saturating_mul(sources.len())).map_err(|_| Reason::MemoryRefused)?;
        Ok(layouts)
    });
    match layouts {
        Ok(layouts) => {
            let inputs = sources.map(|source| exec.sort.input().execute(source, context.clone()));
            let inputs = inputs.collect::<Result<_>>()?;
            Ok(Run { exec, partition, context, layouts, reservation, busy }.sort(inputs).boxed())
        }
        Err(reason) => {
            exec.outcomes.fell_back(partition, &reason);
            Ok(ready(exec.replaced.execute(partition, context)).boxed())
        }
    }
}

fn most_rows(exec: &GpuSortExec) -> usize {
    exec.fetch().unwrap_or(usize::MAX).saturating_mul(MOST_ROWS_FOR_ONE_KEPT)
}

fn check_rows(exec: &GpuSortExec, rows: usize) -> Result<(), Reason> {
    match rows {
        _ if rows < exec.settings.min_rows.max(1) => Err(Reason::FewRows),
        _ if rows > most_rows(exec) => Err(Reason::LowLimit),
        _ => Ok(()),
    }
}

impl Run {
    async fn sort(self, inputs: Vec<SendableRecordBatchStream>) -> Result<SendableRecordBatchStream> {
        let gatherer =
            Gatherer::new(self.exec.sort.expr().clone(), most_rows(&self.exec), self.reservation.clone());
        let (mut inputs, stopped) = gatherer.gather(inputs).await?;
        let sorted = match stopped {
            Some(reason) => Err(reason),
            None => self.sort_on_gpu(&mut inputs).await,
        };
        let Self { exec, partition, context, reservation, .. } = self;
        match sorted {
            Ok(sorted) => {
                exec.outcomes.ran_on_gpu(partition);
                Ok(sorted)
            }
            Err(reason) => {
                exec.outcomes.fell_back(partition, &reason);
                // DataFusion reserves the same batches again, and cannot spill before it has one.
                drop(reservation);
                fallback::resume(&exec, partition, inputs, context)
            }
        }
    }

    async fn sort_on_gpu(&self, inputs: &mut [Partition]) -> Result<SendableRecordBatchStream, Reason> {
        let (settings, config) = (&self.exec.settings, self.context.session_config());
        let keyed: Vec<&Keyed> = inputs.iter().flat_map(|input| &input.read).collect();
        let rows: usize = keyed.iter().map(|it| it.batch.num_rows()).sum();
        check_rows(&self.exec, rows)?;
        let kept = self.exec.fetch().map_or(rows, |limit| limit.min(rows));
        let keys = self.layouts.iter().zip(self.exec.sort.expr()).enumerate();
        let columns: Vec<_> =
            keys.map(|(nth, (&layout, key))| KeyColumn::new(nth, layout, key.options, &keyed)).collect();
        let batches: Vec<_> = keyed.iter().map(|it| it.batch.clone()).collect();
        let sort = describe(&columns, rows, kept);
        let gpu = settings.device.ready_for(&sort, settings.waits).await?;

        // The packed keys and the order are each there twice: here, and in buffers that the GPU can reach.
        let packed_bytes: usize = columns.iter().map(|column| column.packed_bytes(rows)).sum();
        let (order_bytes, passing) = (size_of::<u32>() * kept, self.reservation.new_empty());
        self.reservation.try_grow(order_bytes).map_err(|_| Reason::MemoryRefused)?;
        passing.try_grow(2 * packed_bytes + order_bytes).map_err(|_| Reason::MemoryRefused)?;

        let threads =
            config.target_partitions().div_ceil(self.exec.replaced.output_partitioning().partition_count());
        let (schema, timer) = (self.exec.schema(), self.time("pack_time"));
        let pack = move || {
            let _timer = timer.timer();
            Ok((Packed::new(&columns, rows, threads)?, Rows::new(schema, &batches)?, passing))
        };
        let (packed, rows, passing) = off_the_runtime(pack).await?;

        let (turn, timer) = (settings.device.turn().await, self.time("gpu_time"));
        let order = off_the_runtime(move || {
            let (_held, _timer, mut order) = ((turn, passing), timer.timer(), vec![0; kept]);
            gpu.sort_with(sort, packed.slices().indices(&mut order))?;
            Ok(order)
        });
        Ok(rows.stream(
            order.await?,
            config.batch_size(),
            threads,
            self.reservation.clone(),
            self.busy.clone(),
        ))
    }

    fn time(&self, name: &'static str) -> Time {
        MetricBuilder::new(&self.exec.outcomes.metrics).subset_time(name, self.partition)
    }
}
