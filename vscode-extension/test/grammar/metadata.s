; SYNTAX TEST "source.amdgpu" "The YAML in a metadata block"

  .amdgpu_metadata
; ^^^^^^^^^^^^^^^^ keyword.control.directive.amdgpu
  amdhsa.version: [ 1, 0x2 ] ; an assembler comment
; ^^^^^^^^^^^^^^ meta.embedded.block.yaml entity.name.tag.yaml
;                   ^  ^^^ constant.numeric.yaml
;                            ^^^^^^^^^^^^^^^^^^^^^^ comment.line.yaml
  - { .name: !str 12x, .size: \bytes, .is_const: true } # a YAML comment
;     ^^^^^            ^^^^^          ^^^^^^^^^ entity.name.tag.yaml
;            ^^^^ storage.type.tag.yaml
;                 ^^^ string.unquoted.plain.yaml
;                             ^^^^^^ variable.parameter.amdgpu
;                                                ^^^^ constant.language.boolean.yaml
;                                                       ^^^^^^^^^^^^^^^^ comment.line.yaml
  amdhsa.target: amdgcn-amd-amdhsa--gfx90a:xnack-
;                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ string.unquoted.plain.yaml
  .symbol: "\kernel.kd;"
;           ^^^^^^^ variable.parameter.amdgpu
;                  ^^^^ string.quoted.double.yaml
  .half_typed: [ 1, "x
  .size: 8
; ^^^^^ entity.name.tag.yaml
  /* never closed
  .end_amdgpu_metadata
; ^^^^^^^^^^^^^^^^^^^^ keyword.control.directive.amdgpu - meta.embedded.block.yaml
  s_endpgm
; ^^^^^^^^ support.function.instruction.amdgpu - meta.embedded.block.yaml

  .amd_amdgpu_hsa_metadata
  Version: [ 1, 0 ]
; ^^^^^^^ entity.name.tag.yaml
  .end_amd_amdgpu_hsa_metadata
  .amdgpu_pal_metadata
  amdpal.pipelines:
; ^^^^^^^^^^^^^^^^ entity.name.tag.yaml
  .end_amdgpu_pal_metadata
  label:
; ^^^^^ entity.name.function.label.amdgpu
