# shellcheck shell=bash
# Builds the npm package.

# shellcheck source=scripts/lib/web.sh
source "$(dirname "${BASH_SOURCE[0]}")/web.sh"

js=$root/js
planner_package=(--locked --manifest-path "$js/planner/Cargo.toml" --target "$wasm_target" --target-dir "$target/js")

# build_planner PROFILE FEATURES: and prints the path of its wasm.
build_planner() {
    # Panics name their files, and the package should not depend on where it was built.
    local remaps=("--remap-path-prefix="{"$root","${CARGO_HOME:-$HOME/.cargo}"}/=)
    CARGO_ENCODED_RUSTFLAGS=${remaps[0]}$'\x1f'${remaps[1]} cargo build --profile "$1" --features "$2" "${planner_package[@]}" &&
        echo "$target/js/$wasm_target/$1/wgsort_planner.wasm"
}

# Turns gzipped wasm into a module of JavaScript.
as_module() { printf 'export default "%s";\n' "$(base64 | tr -d '\n')"; }

# pack_planner FEATURES MODULE: builds the planner as small as it can be.
pack_planner() {
    local built wasm=$target/js/planner.wasm tools=$target/tools/packing
    built=$(build_planner release "$1") || return
    conda_install "$tools" binaryen=121 pigz=2.8 || return
    # Like functions compress better side by side.
    "$tools/bin/wasm-opt" "$built" -O2 --reorder-functions-by-name --strip-debug --strip-producers --output "$wasm" || return
    # At this level it is Zopfli, a twentieth smaller than gzip.
    mkdir -p "$(dirname "$2")" && "$tools/bin/pigz" -11 --no-name --blocksize 8192 --stdout "$wasm" | as_module >"$2"
}

# Leaves all that the package holds in js/dist.
build_package() {
    install_node_modules "$js" && require_target "$wasm_target" || return
    rm -rf "$js/dist"
    pack_planner '' "$js/dist/wasm/core.js" && pack_planner wgsl "$js/dist/wasm/wgsl.js" || return
    # The comments are in the types, and need not be downloaded.
    "$js/node_modules/.bin/tsc" --project "$js" --emitDeclarationOnly &&
        "$js/node_modules/.bin/tsc" --project "$js" --declaration false --removeComments &&
        cp "$root"/LICENSE-* "$js/dist"
}
