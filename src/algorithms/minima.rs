//! Top-k by the minima of groups of neighbours, which reads the keys only once: see `minima_find.wgsl`.

use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Job, StoredKey};
use crate::kernels::wgsl;

/// Returns the rows of minima, and their key.
fn find<'a>(graph: &mut Graph, job: Job<'a>, key: StoredKey<'a>, groups: u32) -> (Job<'a>, StoredKey<'a>) {
    let (shape, lines) = (job.policy.minima(), job.lines.cut_to(groups));
    let minima = graph.scratch(lines.extent);
    let kernel = wgsl::MinimaFind { groups, minima };
    graph.push(job.step_on_tiles("find each group's least", kernel, shape).with(key));
    (Job { lines, ..job }, key.read_from(minima))
}

/// Lists in `order` the addresses of the minima of the `top` groups that hold each row's first items.
pub fn choose_groups(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array) {
    let (minima, key) = find(graph, job, key, job.policy.group_count(job.lines.length));
    descend(graph, minima, key, top, order);
}

/// Selects among the rows' minima first, if one workgroup cannot hold a row.
pub fn descend(graph: &mut Graph, job: Job<'_>, key: StoredKey<'_>, top: u32, order: Array) {
    let Job { policy, lines, .. } = job;
    let (groups, has_list) = (policy.group_count(lines.length), policy.descends_twice(lines.length, top));
    if has_list {
        choose_groups(graph, job, key, top, order);
    }
    let kernel = wgsl::MinimaDescend { has_list, top, groups, order };
    let shape = policy.descent(if has_list { top } else { groups });
    graph.push(job.step(format!("choose among {}", lines.length), kernel, shape, lines.number).with(key));
}
