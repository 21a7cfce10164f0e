# shellcheck shell=bash
# Installs the tools that the tests need, on Debian 12, unless they are on PATH already.

# The editor tests rely on details of this version's page.
code_server_version=4.114.0
conda_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/amdhsa-lsp/tools
# Last, because code-server brings a Node.js of its own.
PATH=$PATH:$conda_prefix/bin

# Each argument is PROGRAM=PACKAGE.
install_debian_packages() {
  local entry missing=() as_root=()
  for entry; do
    command -v "${entry%%=*}" >/dev/null || missing+=("${entry#*=}")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  require apt-get "Install these with your package manager: ${missing[*]}"
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

# Each argument is PROGRAM or PROGRAM=VERSION, from the conda-forge package of that name.
install_conda_packages() {
  local entry missing=() verb=create
  for entry; do
    command -v "${entry%%=*}" >/dev/null || missing+=("$entry")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  require micromamba "Install it, or put these on PATH yourself: ${missing[*]}"
  [ ! -d "$conda_prefix/conda-meta" ] || verb=install
  micromamba "$verb" --yes --quiet --prefix "$conda_prefix" \
    --override-channels --channel conda-forge "${missing[@]}"
}

install_rust_test_tools() {
  install_debian_packages gcc=gcc g++=g++ llvm-mc-22=llvm-22 llc-22=llvm-22 llvm-mc-19=llvm-19 llvm-mc-16=llvm-16 \
    clang-22=clang-22 ld.lld-22=lld-22 clang-offload-bundler-22=clang-tools-22 \
    jsonschema=python3-jsonschema
  require cargo "Install Rust 1.95 or later."
  { cargo fmt --version && cargo clippy --version; } >/dev/null || rustup component add rustfmt clippy
}

install_extension_test_tools() {
  install_debian_packages shellcheck=shellcheck
  install_conda_packages actionlint
  require npm "Install Node.js 20 or later."
  install_npm_packages
}

install_editor_test_tools() {
  install_debian_packages chromium=chromium clang-22=clang-22 llvm-mc-22=llvm-22 ld.lld-22=lld-22 \
    clang-offload-bundler-22=clang-tools-22
  install_conda_packages "code-server=$code_server_version" nvim
  require cargo "Install Rust 1.95 or later."
  require npm "Install Node.js 20 or later."
  install_npm_packages
}
