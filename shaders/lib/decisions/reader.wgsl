// For the kernels that follow the decisions. As a uniform, they may guard barriers.

#import decisions/layout

#uniform decisions: array<vec4u, MAX_PASSES + 1u>

// After a failed guess it has no chunks.
fn local_sort() -> LocalSort {
    let words = decisions[MAX_PASSES];
    return LocalSort(words.x, words.y, select(words.z, 0u, words.w != 0u), words.w);
}
