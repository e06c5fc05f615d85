//! From the description of an operation to its steps. Nothing here, or below, touches a GPU.

mod around;
mod cull;
mod direct;
mod export;
mod gather;
mod indirect;
mod ranges;
mod runs;
mod sides;
mod sorting;

use std::fmt::Write;

pub(crate) use export::workgroup_wgsl;

use crate::api::custom::Custom;
use crate::api::error::{Error, ErrorKind, Result, ensure};
use crate::api::operation::{Operation, Task};
use crate::device::Capabilities;
use crate::graph::{Graph, Style};
use crate::policy::Policy;
use crate::strategy::Strategy;

/// An operation's steps, on one device.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// None if it sorts nothing.
    pub strategy: Option<Strategy>,
    pub graph: Graph,
    pub style: Style,
}

impl Schedule {
    pub fn new(operation: &impl Operation, policy: &Policy) -> Result<Self> {
        Self::of(operation.task(), policy)
    }

    pub fn of(task: Task<'_>, policy: &Policy) -> Result<Self> {
        task.check()?;
        check_sizes(task, &policy.device)?;
        let (mut graph, mut strategy) = (Graph::default(), None);
        match task {
            Task::Sort(sort) => strategy = sorting::sort(&mut graph, sort, policy),
            Task::Scan(scan) => around::scan(&mut graph, scan, policy),
            Task::Reduce(reduce) => around::reduce(&mut graph, reduce, policy),
            Task::Compact(compact) => around::compact(&mut graph, compact, policy),
            Task::Gather(gather) => gather::gather(&mut graph, &gather.0, policy),
            Task::Scatter(scatter) => gather::scatter(&mut graph, &scatter.0, policy),
            Task::Search(search) => sides::search(&mut graph, search, policy),
            Task::Merge(merge) => sides::merge(&mut graph, merge, policy),
            Task::DispatchArgs(args) => around::dispatch_args(&mut graph, args, policy)?,
        }

        strategy.as_ref().map_or(Ok(()), |strategy| strategy.check_forced(policy))?;
        graph.check(&policy.device)?;
        let most_arrays = graph
            .steps
            .iter()
            .map(|step| step.call.arrays.len() as u32 + step.call.kernel.users_storage())
            .max();
        let share = policy.shares_bindings(most_arrays.unwrap_or(0));
        // A long merge is a few percent faster so on an H100.
        let read_only = policy.numbers.workarounds.read_only_bindings || matches!(task, Task::Merge(_));
        Ok(Self { strategy, graph, style: Style { share, read_only } })
    }

    /// The strategy, why it is slow, and the steps. Each line starts with its line break.
    pub fn explain(&self, task: Task<'_>, policy: &Policy) -> String {
        let mut text = String::new();
        if let Some(strategy) = &self.strategy {
            _ = write!(text, "\nstrategy: {strategy}");
            for reason in strategy.slowdowns(task.items(), policy) {
                _ = write!(text, "\nslow: {reason}");
            }
        }
        for (step, number) in self.graph.steps.iter().zip(1..) {
            _ = write!(text, "\n{number:3}. {step}");
        }
        text
    }
}

fn check_sizes(task: Task<'_>, device: &Capabilities) -> Result<()> {
    let sort = task.items();
    ensure!(
        device.max_threads() > 0,
        Limit,
        "this device has no compute shaders (max_compute_invocations_per_workgroup is 0): WebGL cannot sort"
    );
    let (max_bytes, limit) = device.max_binding();
    let words = max_bytes / 4;
    task.needs().iter().try_for_each(|need| device.check_binding(need.role, need.bytes))?;
    if let Some(feature) = sort.custom().and_then(|custom| custom.types.lacking_in(device.types)) {
        let message =
            format!("the sort's WGSL needs Features::{feature}: request it for the device, or do without");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let most = device.limits.max_uniform_buffer_binding_size;
    ensure!(
        sort.custom().and_then(Custom::uniform_size) <= Some(most),
        Limit,
        "the WGSL's uniform is larger than max_uniform_buffer_binding_size, {most} bytes: make it smaller"
    );
    ensure!(
        sort.is_empty() || sort.extent() <= words || matches!(task, Task::DispatchArgs(_)),
        Limit,
        "narrow items count as words, and one binding holds {words} of those on this device ({limit}): take fewer"
    );
    Ok(())
}
