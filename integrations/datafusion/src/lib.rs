#![doc = include_str!("../README.md")]

#[cfg(feature = "ballista")]
mod ballista;
mod device;
mod exec;
mod fallback;
mod gather;
mod keys;
mod outcome;
mod output;
mod pack;
mod rule;
mod run;

use std::sync::Arc;

use datafusion::execution::{SessionState, SessionStateBuilder};
use datafusion::prelude::SessionContext;
pub use wgsort;

#[cfg(feature = "ballista")]
pub use crate::ballista::GpuSortCodec;
use crate::device::Device;
pub use crate::exec::GpuSortExec;

/// The optimizer rule that puts a [`GpuSortExec`] in place of DataFusion's sorts.
///
/// Clones share the GPU and its compiled shaders, so make one for all the sessions of a process.
/// If you add it to a [`SessionStateBuilder`] yourself, add it last.
#[derive(Clone, Debug)]
pub struct GpuSort {
    device: Arc<Device>,
    min_rows: usize,
    waits: bool,
    replaces_merges: bool,
}

impl GpuSort {
    /// Sorts on the fastest GPU, which is opened when a sort first needs it. A software adapter counts as none.
    pub fn new() -> Self {
        Self::on(Device::default())
    }

    /// Sorts on this device, even if it is a software adapter.
    pub fn with_gpu(gpu: wgsort::Gpu) -> Self {
        Self::on(Device::from(gpu))
    }

    fn on(device: Device) -> Self {
        Self { device: Arc::new(device), min_rows: 1 << 16, waits: false, replaces_merges: true }
    }

    /// Leaves a sort to DataFusion if it has fewer rows than this, or a lower `LIMIT`. The default is 65,536.
    #[must_use]
    pub fn min_rows(mut self, rows: usize) -> Self {
        self.min_rows = rows;
        self
    }

    /// Makes a query wait while the GPU is opened and its shaders are compiled. By default that happens in
    /// the background, and DataFusion sorts until it is done.
    #[must_use]
    pub fn wait_for_warm_up(mut self) -> Self {
        self.waits = true;
        self
    }

    /// Adds the rule to a session, after the rules that it has.
    pub fn register(&self, context: &SessionContext) {
        let state = context.state_ref();
        let mut state = state.write();
        *state = self.add_to(state.clone());
    }

    fn add_to(&self, state: SessionState) -> SessionState {
        let id = state.session_id().to_owned();
        let builder = SessionStateBuilder::new_from_existing(state).with_session_id(id);
        builder.with_physical_optimizer_rule(Arc::new(self.clone())).build()
    }
}

impl Default for GpuSort {
    fn default() -> Self {
        Self::new()
    }
}
