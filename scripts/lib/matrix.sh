# shellcheck shell=bash
# What the native parts of the matrix share: the harness, and a check of the adapter.

# shellcheck source=scripts/lib/rust.sh
source "$(dirname "${BASH_SOURCE[0]}")/rust.sh"
# shellcheck source=scripts/lib/vulkan.sh
source "$root/scripts/lib/vulkan.sh"
# shellcheck source=scripts/lib/jobs.sh
source "$root/scripts/lib/jobs.sh"

cd "$root" || exit
require_cargo
apt_install jq

# Each part chooses its own adapter, whatever the caller's shell has chosen.
unset "${!WGPU_@}" "${!VK_@}" LP_NATIVE_VECTOR_WIDTH
compile_shaders_quickly

# One set for every part, so that they share one build. Both majors of wgpu are on, as when two crates
# of one program choose differently.
features=cli,wgpu30

# Runs a copy, so that a build during a long run changes nothing.
build_harness() {
    build_tests "$features"
    cp "$target/debug/wgsort" "$work/"
}

harness() { "$work/wgsort" "$@"; }

# expect_adapter CONDITION: a jq condition on `wgsort info --json`. wgpu takes whatever
# adapter it finds, so without this a part could pass on the wrong driver.
expect_adapter() {
    local info
    # The validation layer adds a line of its own to the output.
    info=$(harness info --json | sed -n '/^{/,/^}/p') || fail "found no adapter with $1"
    [[ $(jq "$1" <<<"$info") == true ]] || fail "the adapter is not one with $1: $info"
}

# verify_on CONDITION
verify_on() {
    local depth=(--quick)
    [[ ${WGSORT_FULL:-} == 1 ]] && depth=()
    expect_adapter "$1"
    harness verify "${depth[@]}"
}

# use_pinned_lavapipe BITS: conda-forge's, with SIMD vectors of that many bits, 32 to a lane.
use_pinned_lavapipe() {
    use_driver "$vulkan_dir/lvp_icd.json"
    export LD_LIBRARY_PATH=$vulkan_dir/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} LP_NATIVE_VECTOR_WIDTH=$1
    # So that no width can be served another's machine code.
    export MESA_SHADER_CACHE_DIR=$vulkan_dir/cache-$1
}

# write_shaders DIRECTORY: has naga validate and translate every variant, and writes their sources.
write_shaders() {
    mkdir "$1"
    WGSORT_SHADER_DIR=$1 cargo test --features "$features" --lib variants
}

# test_integration NAME [OPTION...]: the format, the lints and the tests of integrations/NAME, on lavapipe.
test_integration() {
    local linter
    linter=$(command -v clippy-driver) || fail "this needs clippy: run \`rustup component add clippy\`"
    # Another part may be using it.
    [[ -f $vulkan_dir/lvp_icd.json ]] || install_from_conda
    use_pinned_lavapipe 256
    cd "$root/integrations/$1" || exit
    cargo fmt --check
    # The linter runs within the tests' build, since `cargo clippy` would build the host a second time.
    RUSTC_WORKSPACE_WRAPPER=$linter CLIPPY_ARGS=-Dwarnings CARGO_INCREMENTAL=0 cargo test --locked --target-dir "$target/$1" "${@:2}"
}
