//! Checks that keys are sorted.

use super::{count, gather};
use crate::api::fault::Cause;
use crate::api::sort::Sort;
use crate::graph::{Graph, Note};
use crate::job::{EitherSide, Job, StoredKey};
use crate::kernels::wgsl;

/// Notes the address of the last item that is out of order. The least significant field comes first.
pub fn find(graph: &mut Graph, job: Job<'_>, sort: &Sort, fields: &[StoredKey<'_>], cause: Cause) {
    if sort.is_empty() {
        return;
    }
    let (shape, marks, found) = (job.policy.elementwise(), graph.scratch(job.lines.items), graph.state(4));
    let workgroups = job.lines.items.div_ceil(shape.tile());
    for (nth, &field) in fields.iter().enumerate() {
        let kernel = wgsl::DisorderMark { is_first: nth == 0, marks };
        graph.push(job.step("compare neighbours", kernel, shape, workgroups).with(EitherSide(field)));
    }
    count::clear(graph, job.policy, [Some(found), None, None]);
    let kernel = wgsl::DisorderFind { marks, found };
    graph.push(job.step("find keys out of order", kernel, shape, workgroups).with(gather::positions(sort)));
    graph.note(Note::new(cause, found, 0, 0));
}
