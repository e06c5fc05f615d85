# Runs the conformance cases on the two backends that Linux cannot run natively.
name: verify

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Metal, os: macos-latest, backend: metal }
          - { name: Metal portable, os: macos-latest, backend: metal, flags: --no-subgroups --default-limits }
          - { name: WARP with FXC, os: windows-latest, backend: dx12 }
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
      WGPU_DX12_COMPILER: fxc
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: cargo build --locked --release --features cli
      - run: target/release/wgsort info ${{ matrix.flags }}
      - run: target/release/wgsort verify ${{ matrix.flags }}
