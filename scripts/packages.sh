# shellcheck shell=bash
# Tries the program as it reaches users: from a git URL and from the packaged crates.
# Both are built in a temporary folder, where a file that the package lacks cannot be found.

libraries=(amdhsa-schemas amdhsa-syntax amdhsa-isa amdhsa-model amdhsa-analysis)

try_packages() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  # One unoptimised build of the dependencies serves both.
  export CARGO_TARGET_DIR=$scratch/target CARGO_PROFILE_DEV_DEBUG=false

  run cargo package --locked --workspace --allow-dirty --no-verify
  cd "$scratch" || exit
  unpack_crates
  local crate patches=()
  for crate in "${libraries[@]}"; do
    patches+=(--config "patch.crates-io.$crate.path='crates/$crate'")
  done
  run cargo build --manifest-path crates/amdhsa-lsp/Cargo.toml "${patches[@]}"
  try_program target/debug/amdhsa-lsp

  # This sees the last commit, not the working tree.
  run cargo install --locked --debug --root installed --git "file://${root:?}" amdhsa-lsp
  try_program installed/bin/amdhsa-lsp
)

unpack_crates() {
  local crate file
  for crate in "${libraries[@]}" amdhsa-lsp; do
    mkdir -p "crates/$crate"
    tar -xzf "target/package/$crate"-[0-9]*.crate -C "crates/$crate" --strip-components 1
    for file in README.md LICENSE-MIT LICENSE-APACHE; do
      cmp "${root:?}/$file" "crates/$crate/$file"
    done
  done
}

try_program() {
  "$1" new 'saxpy(float a, const float* x, float* y, int n)' --mcpu gfx942 >sound.s
  run "$1" check --deny-warnings sound.s

  local report status=0
  sed s/by_value/by_valu/ sound.s >misspelt.s
  report=$("$1" check --format json misspelt.s) || status=$?
  [[ $status -eq 1 && $report == *'"unknown-value"'* ]] || fail "$1 did not report a misspelt value"
}
