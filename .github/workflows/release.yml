# Builds the wheel, the npm packages and the bare binary for each platform. A tag gathers them in a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64, target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, target: x86_64-apple-darwin, runner: macos-15 }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-15 }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, runner: windows-2025, ending: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      # On Linux this builds in a container with an old glibc, so that the binary runs on older systems too.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          manylinux: "2_28"
          args: --release --out dist
      - name: Pack the same binary for npm, and by itself
        env:
          BUILT: target/${{ matrix.target }}/release
          PROGRAM: tabwire${{ matrix.ending }}
          PLATFORM: ${{ matrix.platform }}
        run: |
          mkdir -p out
          cp dist/*.whl out
          node packaging/npm/pack.mjs "$BUILT/$PROGRAM" out "$PLATFORM"
          tar czf "out/tabwire-$PLATFORM.tar.gz" LICENSE-MIT LICENSE-APACHE -C "$BUILT" "$PROGRAM"
          # What is the same for every platform comes from one.
          if [ "$PLATFORM" = linux-x64 ]; then "$BUILT/$PROGRAM" man >out/tabwire.1; else rm out/tabwire-[0-9]*.tgz; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: out

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: out
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." out/*
