# shellcheck shell=bash
# Build steps that the scripts share. The caller sets `root` to the top of the checkout.

extension=${root:?}/vscode-extension

fail() {
  echo "error: $*" >&2
  exit 1
}

require() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH. $2"
}

first_on_path() {
  local program
  for program; do
    command -v "$program" && return
  done
  return 1
}

install_npm_packages() {
  # npm writes this file last, so an interrupted install is done again.
  if ! [ "$extension/node_modules/.package-lock.json" -nt "$extension/package-lock.json" ]; then
    (cd "$extension" && npm ci --ignore-scripts)
  fi
}

# Builds the server with the Cargo profile $1 and packages it. Sets `server` and `vsix`.
build_vsix() {
  # Only Cargo knows where its configuration puts the program.
  server=$(
    cd "$root" &&
      cargo build --locked --profile "$1" --bin amdhsa-lsp --message-format json-render-diagnostics |
      node -p 'fs.readFileSync(0, "utf8").trim().split("\n").map(JSON.parse).findLast((m) => m.executable).executable'
  )
  vsix=$server.vsix
  node "$extension/package.mjs" "$server" "$vsix"
}
