.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set s_args, 4
.set count_offset, 8
.macro wait
  s_waitcnt lgkmcnt(0)
.endm
.text
.globl scale
.p2align 8
.type scale,@function
scale:
  s_load_dwordx2 s[s_args:s_args+1], s[0:1], 0 ; données
  s_load_dword s6, s[0:1], count_offset
  wait
  v_bfe_u32 v1, v0, 10, 10

  s_cmp_eq_u32 s6, 0
  s_cbranch_scc1 .Ldone
  s_mov_b64 s[8:9], s[0:1]
  s_load_dwordx2 s[10:11], s[8:9], 8
  v_mov_b32 v7, s10
.Ldone:
  s_endpgm
.globl fill
.p2align 8
fill:
  s_load_dwordx4 s[4:7], s[0:1], 0
  v_mov_b32 v2, s7
  s_endpgm
.globl idle
idle:
  s_endpgm
.rodata
.amdhsa_kernel scale
  .amdhsa_kernarg_size 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr later
  .amdhsa_accum_offset 8
.end_amdhsa_kernel
.amdhsa_kernel fill
  .amdhsa_user_sgpr_kernarg_segment_ptr 1 // 指针
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr s_args + 4
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.amdhsa_kernel idle
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 0
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.set later, 16
.amdgpu_metadata
---
amdhsa.version: [ 1, 2 ]
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64 # lanes
    .sgpr_count: 22
    .vgpr_count: 8
    .max_flat_workgroup_size: 256
    .args:
      - .name: données
        .type_name: 'float*'
        .offset: 0
        .size: 8
        .value_kind: global_buffer
      - { .name: "count 😀", .offset: 8, .size: 8, .value_kind: by_value }
  - .args:
      - { .offset: 0, .size: 16, .value_kind: by_value }
    .name: fill
    .symbol: fill.kd
    .language_version:
      - 2
      - 0
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 14
    .vgpr_count: 4
    .max_flat_workgroup_size: 256

  - { .name: idle, .symbol: idle.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 4,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
      .sgpr_count: 6, .vgpr_count: 1, .max_flat_workgroup_size: 64 }
...
.end_amdgpu_metadata
