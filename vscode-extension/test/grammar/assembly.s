; SYNTAX TEST "source.amdgpu" "AMDGPU assembly"

  .amdgcn_target "amdgcn-amd-amdhsa--gfx942"
; ^^^^^^^^^^^^^^ keyword.control.directive.amdgpu
;                ^^^^^^^^^^^^^^^^^^^^^^^^^^^ string.quoted.double.amdgpu
  #define TILE 64
; ^^^^^^^ keyword.control.preprocessor.amdgpu
  # a comment
; ^^^^^^^^^^^ comment.line.amdgpu
  s_base = 4
; ^^^^^^ variable.other.amdgpu
  .Lloop: s_load_dwordx2 s[4:5], s0, 0x10 // load
; ^^^^^^ entity.name.function.label.amdgpu
;         ^^^^^^^^^^^^^^ support.function.instruction.amdgpu
;                        ^       ^^ variable.language.register.amdgpu
;                                    ^^^^ constant.numeric.amdgpu
;                                         ^^^^^^^ comment.line.amdgpu
  v_add_u32 v1, vcc, rows2, s1_size
;           ^^  ^^^ variable.language.register.amdgpu
;                    ^^^^^  ^^^^^^^ - variable.language.register.amdgpu constant.numeric.amdgpu
  .macro twice reg
;        ^^^^^ entity.name.function.amdgpu
  v_mov_b32 \reg, 1.0
;           ^^^^ variable.parameter.amdgpu
  .amdhsa_next_free_vgpr 8
; ^^^^^^^^^^^^^^^^^^^^^^ support.type.property-name.descriptor.amdgpu
/*
  .amdgpu_metadata
*/
  s_endpgm
; ^^^^^^^^ support.function.instruction.amdgpu
