.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.include "shared.inc"
.include "shared.inc"
.set top, base + tile
.macro describe name, vgprs
.rodata
.p2align 6
.amdhsa_kernel \name
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr \vgprs
  .amdhsa_next_free_sgpr later
  .amdhsa_accum_offset 8
.end_amdhsa_kernel
.text
.endm

.globl scale
.p2align 8
scale:
  s_load_dwordx2 s[4:5], s[0:1], 0
.if tile > 2
  s_load_dword s6, s[0:1], base
.else
  s_mov_b32 s6, 0
.endif
  clear 2, tile
  s_waitcnt lgkmcnt(0)
.Lloop:
  v_mov_b32 v7, s6
.ifdef DEBUG
  v_mov_b32 v[top], s4
  depth = 2
.endif
  s_sub_u32 s6, s6, 1
  s_cbranch_scc0 .Lloop
.Ldone:
  s_endpgm
describe scale, 16

.set .amdgcn.next_free_vgpr, 0
.globl fill
.p2align 8
fill:
  .irp register, 4, 6
    clear \register
  .endr
  s_endpgm
describe fill, .amdgcn.next_free_vgpr
.set later, 16

.amdgpu_metadata
---
amdhsa.version: [ 1, 2 ]
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 22
    .vgpr_count: 16
    .max_flat_workgroup_size: 256
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .offset: 8, .size: 4, .value_kind: by_value }
  - .name: fill
    .symbol: fill.kd
    .kernarg_segment_size: 0
    .vgpr_count: 8
...
.end_amdgpu_metadata
