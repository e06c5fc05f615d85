//! A cull lists the addresses of the items that the user's function keeps. The sort then takes only those.

use super::indirect::{self, Listed};
use crate::api::operands::Role;
use crate::api::sort::Sort;
use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Job, StoredKey};
use crate::kernels::wgsl::{self, CULL_ITEMS, CULL_THREADS};

/// The arrays of `cull_join.wgsl`, if one dispatch does it all.
const JOINING_BUFFERS: u32 = 7;

/// Returns the job of sorting the survivors, their list, and where the function's keys lie unless the list has them.
pub fn cull<'a>(graph: &mut Graph, job: Job<'a>, sort: &'a Sort) -> (Job<'a>, Listed, StoredKey<'a>) {
    let (Job { policy, lines, .. }, key) = (job, StoredKey::new(sort, 0, false));
    let (shape, key_words) = (policy.shape(CULL_THREADS, CULL_ITEMS), sort.keys[0].size() as u32 / 4);
    let blocks = job.grid(lines.length.div_ceil(shape.tile()).clamp(1, policy.numbers.around.mark_blocks));
    let (addresses, keys) = (job.column(graph), job.columns(graph, key_words));
    // Zeros, if no step writes them.
    let marks = if lines.length > 0 { graph.scratch(blocks) } else { graph.state(1) };
    let sizes = || wgsl::MarksLayout { marks };

    // Anything but one sort by one word reads the keys by their addresses.
    let is_one_word = key_words == 1 && sort.keys.len() == 1 && sort.keys[0].is_plain_number();
    let packs_keys = is_one_word && !sort.finds_runs();
    if lines.length > 0 {
        let kernel = wgsl::CullBlocks { packs_keys, has_two_words: key_words == 2, addresses, keys };
        let step = job.step("cull each block", kernel, shape, blocks).with(sizes());
        graph.push(step.with(key.records()).with(key.users_code()));
    }

    let listed =
        Listed { order: indirect::order(graph, sort, lines), keys: packs_keys.then(|| job.column(graph)) };
    let count = Some(graph.state(1));
    let all = wgsl::CullJoin {
        top: sort.kept() as u32,
        skipped: sort.nth.map_or(0, |nth| nth.least_place().min(sort.length()) as u32),
        addresses_in: Some(addresses),
        addresses_out: Some(listed.order),
        keys_in: listed.keys.map(|_| keys),
        keys_out: listed.keys,
        next_count: count,
        survivors: Some(Array::caller(Role::Survivors)),
    };
    let mut join = |kernel| graph.push(job.step("join the blocks", kernel, shape, blocks).with(sizes()));
    if policy.binds(JOINING_BUFFERS) {
        join(all);
    } else {
        join(wgsl::CullJoin { keys_in: None, keys_out: None, survivors: None, ..all });
        join(wgsl::CullJoin { addresses_in: None, addresses_out: None, next_count: None, ..all });
    }
    (Job { count, ..Job::new(&sort.of_survivors(), policy) }, listed, key.in_words(keys))
}
