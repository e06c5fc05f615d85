//! The merge of two sorted arrays, by the merge path.

use crate::array::Array;
use crate::graph::Graph;
use crate::job::{Job, Word};
use crate::kernels::wgsl;

/// Keys of one or two words, and a word that follows each.
pub struct Merging {
    pub word: Word,
    /// Without them, each item's key is its position plus one.
    pub first_keys: Option<Array>,
    pub second_keys: Array,
    pub keys_out: Option<Array>,
    /// Without them, the items' indices follow the keys.
    pub values: Option<[Array; 2]>,
    pub values_out: Option<Array>,
}

/// The kernel binds this many arrays if it has keys and values.
pub const MOST_BUFFERS: u32 = 6;

pub fn merge(graph: &mut Graph, [first, second]: [Job<'_>; 2], merging: Merging) {
    let Merging { word, first_keys, second_keys, keys_out, values, values_out } = merging;
    let (policy, first_capacity) = (first.policy, first.lines.length);
    let items = first_capacity + second.lines.length;
    let shape = policy.merge_of_arrays(items, word.key_words());
    let arrays =
        wgsl::MergeArrays { first_keys, second_keys, first_capacity, holds_ordinals: word.is_reversible() };
    let batches = policy.merge_batches(items, shape, values_out.is_some());
    let (first_values, second_values) = values.map(<(Array, Array)>::from).unzip();
    let kernel = wgsl::MergeTiles { batches, keys_out, values_out, first_values, second_values };
    let tile = wgsl::MergeTile { held_words: word.key_words(), has_values: values_out.is_some() };
    let step = first.step_within("merge each tile", kernel, shape, batches, second.grid(u32::MAX));
    graph.push(step.with(word).with(arrays).with(second.as_other_side()).with(tile));
}
