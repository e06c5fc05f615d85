//! The merge of two sorted arrays, by the merge path.

use crate::array::Array;
use crate::graph::{Draft, Graph};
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
pub const MOST_BUFFERS: u32 = 7;

pub fn merge(graph: &mut Graph, [first, second]: [Job<'_>; 2], merging: Merging) {
    let Merging { word, first_keys, second_keys, keys_out, values, values_out } = merging;
    let (policy, first_capacity) = (first.policy, first.lines.length);
    let items = first_capacity + second.lines.length;
    let shape = policy.merge_of_arrays(items, word.key_words());
    let tiles = items.div_ceil(shape.tile());
    let arrays =
        wgsl::MergeArrays { first_keys, second_keys, first_capacity, holds_ordinals: word.is_reversible() };
    let lend = |step: Draft| step.with(word).with(arrays.clone()).with(second.as_other_side());
    let most = second.grid(u32::MAX);

    let search_apart = items > policy.numbers.merge.merge_search_above && policy.binds(MOST_BUFFERS);
    let tile_splits = search_apart.then(|| graph.scratch(tiles + 1));
    if let Some(tile_splits) = tile_splits {
        let (kernel, warp) = (wgsl::MergeSplits { tile: shape.tile(), tile_splits }, policy.shape(32, 1));
        graph.push(lend(first.step(
            "search for the splits",
            kernel,
            warp,
            (tiles + 1).div_ceil(warp.threads),
        )));
    }
    let (first_values, second_values) = values.map(<(Array, Array)>::from).unzip();
    let kernel = wgsl::MergeTiles { keys_out, values_out, first_values, second_values, tile_splits };
    let tile = wgsl::MergeTile { held_words: word.key_words(), has_values: values_out.is_some() };
    graph.push(lend(first.step_within("merge each tile", kernel, shape, tiles, most)).with(tile));
}
