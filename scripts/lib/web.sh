# shellcheck shell=bash
# Readies the tools of the WebGPU demo and its tests. The script that sources this sets `root` to the checkout.

# Installs what package-lock.json lists, unless that is already there.
require_node_modules() {
    local installed=${root:?}/node_modules/.installed-lock.json
    if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
        echo "This needs Node.js 20 or newer, with npm. Get it from https://nodejs.org and run this again." >&2
        return 1
    fi
    cmp -s "$root/package-lock.json" "$installed" && return
    (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund) >&2 || return
    cp "$root/package-lock.json" "$installed"
}
