; SYNTAX TEST "source.asm.other" "A block inside another extension's language"

  .text
; ^^^^^ keyword.other
  .amdgpu_metadata
  .size: 8
; ^^^^^ meta.embedded.block.yaml entity.name.tag.yaml
  .end_amdgpu_metadata
  .size f, 8
; ^^^^^ keyword.other - meta.embedded.block.yaml
