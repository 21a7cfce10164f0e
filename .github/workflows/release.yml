# A tag such as v0.1.0 drafts a release with the server and a .vsix for each platform.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # Linux binaries are static, since GPU clusters often run an old glibc.
        include:
          - { platform: linux-x64, os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, os: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, os: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      SERVER: target/${{ matrix.target }}/release/amdhsa-lsp${{ matrix.suffix }}
      CC_aarch64_unknown_linux_musl: musl-gcc
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Build the server
        run: |
          # The allocator is written in C.
          if [ "$RUNNER_OS" = Linux ]; then sudo apt-get update && sudo apt-get install --yes musl-tools; fi
          rustup toolchain install 1.95 --profile minimal --target "$TARGET" --no-self-update
          cargo +1.95 build --locked --release --target "$TARGET" --bin amdhsa-lsp
      - name: Try the server
        run: |
          "$SERVER" new 'saxpy(float a, const float* x, float* y, int n)' --mcpu gfx942 > saxpy.s
          "$SERVER" check --deny-warnings saxpy.s
      - name: Package
        run: |
          name=amdhsa-lsp-$PLATFORM
          mkdir packages "$name"
          (cd vscode-extension && npm ci --ignore-scripts)
          node vscode-extension/package.mjs "$SERVER" "packages/$name.vsix" "$PLATFORM"
          cp "$SERVER" README.md LICENSE-MIT LICENSE-APACHE vscode-extension/dist/NOTICES.txt "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packages/$name.zip" "$name"
          else
            tar -czf "packages/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: packages
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum amdhsa-lsp-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes amdhsa-lsp-* SHA256SUMS
