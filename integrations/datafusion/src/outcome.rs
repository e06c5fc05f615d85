//! Which sort ran and why, for `EXPLAIN ANALYZE`.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use datafusion::arrow::datatypes::DataType;
use datafusion::physical_plan::metrics::{ExecutionPlanMetricsSet, MetricBuilder, MetricType};
use wgsort::ErrorKind;

/// Why DataFusion's own sort runs.
#[derive(Clone, Debug)]
pub(crate) enum Reason {
    UnsupportedType(DataType),
    FewRows,
    LowLimit,
    MemoryRefused,
    TooLarge(String),
    NoGpu(String),
    WarmingUp,
    GpuError(String),
}

impl Reason {
    /// Ballista's scheduler learns only the counters of its executors' operators.
    fn counter(&self) -> &'static str {
        match self {
            Self::UnsupportedType(_) => "cpu_unsupported_type",
            Self::FewRows => "cpu_few_rows",
            Self::LowLimit => "cpu_low_limit",
            Self::MemoryRefused => "cpu_memory_refused",
            Self::TooLarge(_) => "cpu_too_large",
            Self::NoGpu(_) => "cpu_no_gpu",
            Self::WarmingUp => "cpu_warming_up",
            Self::GpuError(_) => "cpu_gpu_error",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedType(data_type) => write!(f, "the GPU does not sort by {data_type}"),
            Self::FewRows => f.write_str("too few rows to gain"),
            Self::LowLimit => f.write_str("the limit keeps too few of the rows to gain"),
            Self::MemoryRefused => f.write_str("the memory pool has no room for all rows"),
            Self::WarmingUp => f.write_str("the GPU is warming up"),
            Self::TooLarge(cause) | Self::NoGpu(cause) | Self::GpuError(cause) => f.write_str(cause),
        }
    }
}

impl From<wgsort::Error> for Reason {
    fn from(error: wgsort::Error) -> Self {
        match error.kind() {
            ErrorKind::Limit | ErrorKind::OutOfMemory => Self::TooLarge(error.to_string()),
            _ => Self::GpuError(error.to_string()),
        }
    }
}

/// What all partitions of one operator have done.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcomes {
    pub metrics: ExecutionPlanMetricsSet,
    descriptions: Arc<Mutex<BTreeSet<String>>>,
}

impl Outcomes {
    pub fn ran_on_gpu(&self, partition: usize) {
        self.note(partition, "gpu_sorts", "GPU".into());
    }

    pub fn fell_back(&self, partition: usize, reason: &Reason) {
        self.note(partition, reason.counter(), format!("DataFusion: {reason}"));
    }

    fn note(&self, partition: usize, counter: &'static str, description: String) {
        MetricBuilder::new(&self.metrics).with_type(MetricType::Summary).counter(counter, partition).add(1);
        self.descriptions.lock().unwrap_or_else(PoisonError::into_inner).insert(description);
    }

    pub fn summary(&self) -> Option<String> {
        let descriptions = self.descriptions.lock().unwrap_or_else(PoisonError::into_inner);
        descriptions.iter().cloned().reduce(|all, next| format!("{all}; {next}"))
    }
}
