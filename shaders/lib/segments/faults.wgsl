// For the kernels that come after the offsets are checked: see `checks.wgsl`.

#uniform faults: vec4u

// Such segments could overlap without end, so then nothing is sorted.
fn offsets_fell() -> bool {
    return faults.x != 0u;
}
