- id: amdhsa-lsp
  name: amdhsa-lsp check
  description: Check AMDGPU kernel metadata with the amdhsa-lsp on PATH.
  entry: amdhsa-lsp check --quiet
  # The repository is a virtual workspace, which pre-commit's Rust support cannot install.
  language: system
  files: \.(s|S|asm|inc|gcn|amdgcn|co|hsaco|ya?ml)$
  # One run sees every file, so a fault in a shared include is shown once.
  require_serial: true
