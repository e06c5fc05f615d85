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
    local built wasm=$target/js/planner.wasm
    built=$(build_planner release "$1") || return
    # Like functions compress better side by side.
    conda_install "$target/tools/binaryen" binaryen=121 || return
    "$target/tools/binaryen/bin/wasm-opt" "$built" -O2 --reorder-functions-by-name --strip-debug --strip-producers --output "$wasm" || return
    # Its gzip is a twentieth smaller than gzip's own.
    cargo install --quiet --locked --root "$target/tools/zopfli" zopfli@0.8.4 || return
    "$target/tools/zopfli/bin/zopfli" "$wasm" && mkdir -p "$(dirname "$2")" && as_module <"$wasm.gz" >"$2"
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
