; Scales a buffer.
.amdhsa_code_object_version 5
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.set last_vgpr, 7

.text
.p2align 8
.type scale,@function
scale:
  .globl scale
  .pushsection .rodata
  .p2align 6
  .amdhsa_kernel scale
    .amdhsa_kernarg_size 24
    .amdhsa_user_sgpr_count 2
    .amdhsa_user_sgpr_kernarg_segment_ptr 1  ; s[0:1]
    .amdhsa_system_sgpr_workgroup_id_x 0
    .amdhsa_next_free_vgpr last_vgpr + 1
    .amdhsa_next_free_sgpr 16
    ; Round to nearest, and keep 64-bit denormals.
    .amdhsa_float_round_mode_32 0
    .amdhsa_float_round_mode_16_64 0
    .amdhsa_float_denorm_mode_32 0
    .amdhsa_float_denorm_mode_16_64 3
    .amdhsa_dx10_clamp 0
    .amdhsa_ieee_mode 0
  .end_amdhsa_kernel
  .popsection
  s_load_dwordx2 s[4:5], s[0:1], 0x8  // the buffer
  s_endpgm

.amdgpu_metadata
---
amdhsa.version: [ 1, 2 ]
amdhsa.target: amdgcn-amd-amdhsa--gfx900
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 22
    .vgpr_count: 8
    .max_flat_workgroup_size: 256
    .args:
      # The flag comes first.
      - { .name: !str "N", .offset: 0, .size: 1, .value_kind: by_value, .value_type: i8 }
      - { .name: data, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }  ; a float
...
.end_amdgpu_metadata
