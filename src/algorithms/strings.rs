//! What the status learns of strings of any length.

use super::count;
use crate::api::fault::Cause;
use crate::array::Array;
use crate::graph::{Graph, Note};
use crate::job::{Job, StoredKey};
use crate::kernels::wgsl;

pub fn check(graph: &mut Graph, job: Job<'_>, keys: &[StoredKey<'_>]) {
    let strings: Vec<_> = keys.iter().filter_map(|key| Some((key.records, key.text?.1))).collect();
    if strings.is_empty() {
        return;
    }
    let (shape, most) = (job.policy.elementwise(), job.policy.watchful_workgroups());
    let words = most * strings.len() as u32;
    let state = graph.state(words);
    graph.note(Note { words, ..Note::new(Cause::StringOutOfBounds, state, 0, 0) });
    for ((string_offsets, bytes), nth) in strings.into_iter().zip(0..) {
        let strays = Some(Array { offset: 4 * most * nth, ..state });
        let ends = wgsl::Indexed { has_rows: false, row_indices: 1, row_items: bytes + 1, strays };
        let (kernel, workgroups) =
            (wgsl::StringsCheck { string_offsets }, job.lines.items.div_ceil(shape.tile()));
        graph.push(job.step_within("check the strings", kernel, shape, workgroups, most).with(ends));
    }
}

/// For strings that are compared, on a driver that may be Mesa's.
pub fn watch_comparisons(graph: &mut Graph, job: Job<'_>, keys: &mut [StoredKey<'_>]) {
    if job.policy.device.slow_compiler && keys.iter().any(|key| key.text.is_some()) {
        let cut_short = graph.state(1);
        count::clear(graph, job.policy, [Some(cut_short), None, None]);
        graph.note(Note::new(Cause::ComparisonCutShort, cut_short, 0, 0));
        keys.iter_mut().filter(|key| key.text.is_some()).for_each(|key| key.cut_short = Some(cut_short));
    }
}
