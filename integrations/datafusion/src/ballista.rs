//! Lets Ballista's scheduler plan the operator, and its executors run it.

use std::sync::Arc;

use ballista_core::extension::SessionConfigExt;
use ballista_core::serde::BallistaPhysicalExtensionCodec;
use datafusion::common::Result;
use datafusion::execution::{SessionState, TaskContext};
use datafusion::physical_plan::empty::EmptyExec;
use datafusion::physical_plan::{ExecutionPlan, replace_children_if_necessary};
use datafusion_proto::physical_plan::{
    AsExecutionPlan, PhysicalExtensionCodec, PhysicalPlanDecodeContext, PhysicalProtoConverterExtension,
};
use datafusion_proto::protobuf::PhysicalPlanNode;

use crate::{GpuSort, GpuSortExec};

/// Ballista's own operators are protobuf messages, and none of those starts with a zero.
const MARK: &[u8] = b"\0GpuSortExec";

impl GpuSort {
    /// Makes a session fit for Ballista's scheduler. It adds the rule and the [codec](Self::codec), and turns
    /// off Ballista's adaptive planner, which takes no rules but its own.
    ///
    /// Merges stay in the plan, since Ballista cuts it into stages there. So each executor sorts its own partitions.
    pub fn for_ballista(&self, mut state: SessionState) -> SessionState {
        let config = state.config().clone().with_ballista_physical_extension_codec(self.codec());
        *state.config_mut() = config.with_ballista_adaptive_query_planner(false);
        Self { replaces_merges: false, ..self.clone() }.add_to(state)
    }

    /// The codec that the scheduler and every executor need. What it decodes runs with this GPU and these settings.
    pub fn codec(&self) -> Arc<GpuSortCodec> {
        Arc::new(GpuSortCodec { settings: self.clone(), ballista: BallistaPhysicalExtensionCodec::default() })
    }
}

/// Sends a [`GpuSortExec`], and Ballista's own operators, to the executors. [`GpuSort::codec`] makes one.
#[derive(Debug)]
pub struct GpuSortCodec {
    settings: GpuSort,
    ballista: BallistaPhysicalExtensionCodec,
}

impl PhysicalExtensionCodec for GpuSortCodec {
    fn try_encode(
        &self,
        node: Arc<dyn ExecutionPlan>,
        bytes: &mut Vec<u8>,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<()> {
        let Some(exec) = node.downcast_ref::<GpuSortExec>() else {
            return self.ballista.try_encode(node, bytes, converter);
        };
        // It travels as the operators that it stands for. The caller encodes the input.
        let replaced = exec.replaced_over(Arc::new(EmptyExec::new(exec.schema())))?;
        bytes.extend(MARK);
        converter.execution_plan_to_proto(&replaced, self)?.try_encode(bytes)
    }

    fn try_decode(
        &self,
        bytes: &[u8],
        inputs: &[Arc<dyn ExecutionPlan>],
        context: &TaskContext,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let Some(bytes) = bytes.strip_prefix(MARK) else {
            return self.ballista.try_decode(bytes, inputs, context, converter);
        };
        let context = PhysicalPlanDecodeContext::new(context, self);
        let replaced = converter.proto_to_execution_plan(&PhysicalPlanNode::try_decode(bytes)?, &context)?;
        let exec = GpuSortExec::try_new(replaced, self.settings.clone())?;
        replace_children_if_necessary(Arc::new(exec), inputs.to_vec())
    }
}
