# shellcheck shell=bash
# Builds the WebGPU demo, and readies the tools that test it.

# shellcheck source=scripts/lib/rust.sh
source "$(dirname "${BASH_SOURCE[0]}")/rust.sh"

web=$root/examples/web
site=$target/demo
bindings=$target/web/bindings
wasm_target=wasm32-unknown-unknown
web_package=(--locked --manifest-path "$web/Cargo.toml" --target "$wasm_target" --target-dir "$target/web")
bindgen_package=(--locked --manifest-path "$web/bindgen/Cargo.toml" --target-dir "$target/web")

require_node_modules() { install_node_modules "$web"; }

# install_node_modules FOLDER: installs what its package-lock.json lists, unless that is already there.
install_node_modules() {
    local folder=$1
    local installed=$folder/node_modules/.installed-lock.json
    if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
        echo "This needs Node.js 20 or newer, with npm. Get it from https://nodejs.org and run this again." >&2
        return 1
    fi
    cmp -s "$folder/package-lock.json" "$installed" && return
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund) >&2 || return
    cp "$folder/package-lock.json" "$installed"
}

# Sets CHROMIUM, unless the user has.
require_chromium() {
    if [[ -z ${CHROMIUM:-} ]]; then
        CHROMIUM=$(command -v chromium || command -v google-chrome) ||
            { apt_install chromium fonts-dejavu-core && CHROMIUM=$(command -v chromium); } || return
    fi
    export CHROMIUM
}

# Sets FIREFOX, unless the user has.
require_firefox() {
    if [[ -z ${FIREFOX:-} ]]; then
        apt_install firefox-esr && FIREFOX=$(command -v firefox-esr) || return
    fi
    export FIREFOX
}

# Leaves the demo's static files in $site.
build_demo() {
    local wasm=$target/web/$wasm_target/release/wgsort_web.wasm
    require_target "$wasm_target" || return
    cargo build --release "${web_package[@]}" || return
    if [[ ! $bindings/wgsort_web_bg.wasm -nt $wasm ]]; then
        cargo run "${bindgen_package[@]}" -- "$wasm" "$bindings" || return
    fi
    rm -rf "$site"
    cp -R "$web/site" "$site"
    cp "$bindings"/wgsort_web{.js,_bg.wasm} "$site/js"
    bundle_libraries || echo "note: without its libraries, the demo has no rivals to race and opens only .splat files." >&2
}

# Bundles each module that uses a library, in its own place. The page loads them only when it needs them.
bundle_libraries() {
    local modules=("$web"/site/js/{checks/rivals/{three,playcanvas},splats/reader/worker}.js)
    require_node_modules || return
    "$web/node_modules/.bin/esbuild" "${modules[@]}" --bundle --minify --format=esm --log-level=warning \
        --external:'node:*' --loader:.wasm=dataurl --outbase="$web/site" --outdir="$site" || return
    mkdir "$site/licences"
    tar --create --directory "$web/node_modules" {three,playcanvas,@playcanvas/splat-transform}/LICENSE |
        tar --extract --directory "$site/licences"
}

# run_in chromium|firefox FILE...: runs those tests on a fresh build.
run_in() {
    require_node_modules && "require_$1" && build_demo || return
    WGSORT_BROWSER=$1 WGSORT_SITE=$site node --test --test-concurrency=1 --test-reporter=spec "${@:2}"
}
