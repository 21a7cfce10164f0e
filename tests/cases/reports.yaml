# Faults from public bug reports, each rebuilt in a small kernel. `sound` turns affine.s into the mended kernel, and
# `fault` turns that into the broken one. A diagnostic must stand on one of `lines`.

# An argument is named N, which LLVM's YAML reader takes for a boolean instead of a string.
- name: arg-name-is-yaml-boolean
  rule: boolean-name
  lines: [56]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\""]
    - [".end_amdhsa_kernel", "  .amdhsa_wavefront_size32 1\n.end_amdhsa_kernel"]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx1030"]
    - [".wavefront_size: 64\n    .sgpr_count: 16", ".wavefront_size: 32\n    .sgpr_count: 12"]
  fault: [["- { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }", "- { .name: N, .offset: 16, .size: 4, .value_kind: by_value }"]]

# The kernel uses code object V2 directives that the assembler no longer knows.
- name: code-object-v2-directives
  rule: code-object-v2
  lines: [1, 2, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\""]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx900"]
    - ["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]
  fault:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n.amdhsa_code_object_version 5", ".hsa_code_object_version 2,1\n.hsa_code_object_isa 9,0,0,\"AMD\",\"AMDGPU\""]
    - [".type affine,@function", ".amdgpu_hsa_kernel affine"]
    - ["  s_load_dwordx4", "  .amd_kernel_code_t\n    is_ptr64 = 1\n    enable_sgpr_kernarg_segment_ptr = 1\n    user_sgpr_count = 2\n    enable_sgpr_workgroup_id_x = 1\n    kernarg_segment_byte_size = 24\n    float_mode = 192\n    enable_ieee_mode = 1\n    enable_dx10_clamp = 1\n    wavefront_sgpr_count = 16\n    workitem_vgpr_count = 2\n    granulated_wavefront_sgpr_count = 1\n    granulated_workitem_vgpr_count = 0\n  .end_amd_kernel_code_t\n  s_load_dwordx4"]
    - [".Lend:\n.size affine, .Lend-affine\n", ""]
    - [".rodata\n.p2align 6\n.amdhsa_kernel affine\n  .amdhsa_group_segment_fixed_size 0\n  .amdhsa_private_segment_fixed_size 0\n  .amdhsa_kernarg_size 24\n  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n  .amdhsa_system_sgpr_workgroup_id_x 1\n  .amdhsa_system_vgpr_workitem_id 0\n  .amdhsa_next_free_vgpr 2\n  .amdhsa_next_free_sgpr 10\n.end_amdhsa_kernel\n\n.amdgpu_metadata\n---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx900\namdhsa.kernels:\n  - .name: affine\n    .symbol: affine.kd\n    .kernarg_segment_size: 24\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 16\n    .vgpr_count: 2\n    .max_flat_workgroup_size: 256\n    .reqd_workgroup_size: [ 256, 1, 1 ]\n    .args:\n      - .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value\n...\n.end_amdgpu_metadata", ".amd_amdgpu_hsa_metadata\nVersion: [ 1, 0 ]\nKernels:\n  - Name: affine\n    SymbolName: 'affine@kd'\n    Attrs: { ReqdWorkGroupSize: [ 256, 1, 1 ] }\n    CodeProps: { KernargSegmentSize: 24, KernargSegmentAlign: 8, GroupSegmentFixedSize: 0, PrivateSegmentFixedSize: 0, WavefrontSize: 64, MaxFlatWorkGroupSize: 256 }\n    Args:\n      - { Name: src, Size: 8, Align: 8, ValueKind: GlobalBuffer, AddrSpaceQual: Global }\n      - { Name: dst, Size: 8, Align: 8, ValueKind: GlobalBuffer, AddrSpaceQual: Global }\n      - { Name: gain, Size: 4, Align: 4, ValueKind: ByValue }\n      - { Name: bias, Size: 4, Align: 4, ValueKind: ByValue }\n.end_amd_amdgpu_hsa_metadata"]

# Metadata says wave64 but the descriptor omits .amdhsa_wavefront_size32, so it defaults to wave32.
- name: wave64-kernel-omits-wavefront-size32
  rule: wavefront-size
  lines: [25, 34, 47]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\""]
    - [".end_amdhsa_kernel", "  .amdhsa_wavefront_size32 0\n.end_amdhsa_kernel"]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx1030"]
    - [".sgpr_count: 16", ".sgpr_count: 12"]
    - ["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]
  fault: [["  .amdhsa_wavefront_size32 0\n", ""]]

# The kernel entry lacks the required .symbol key.
- name: symbol-key-missing
  rule: missing-key
  lines: [41]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\""]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx900"]
    - ["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]
  fault: [["    .symbol: affine.kd\n", ""]]

# The kernel has and reads a 24-byte kernarg segment but the metadata lists no .args.
- name: args-list-missing
  rule: missing-args
  lines: [9, 10, 28, 41, 43]
  fault: [["    .args:\n      - { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }\n", ""]]

# The kernel has a descriptor but the file has no .amdgpu_metadata block.
- name: metadata-block-missing
  rule: missing-kernel-metadata
  lines: [8, 25]
  sound: [["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]]
  fault: [["\n.amdgpu_metadata\n---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx906\namdhsa.kernels:\n  - .name: affine\n    .symbol: affine.kd\n    .kernarg_segment_size: 24\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 16\n    .vgpr_count: 2\n    .max_flat_workgroup_size: 256\n    .reqd_workgroup_size: [ 256, 1, 1 ]\n    .args:\n      - .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value\n...\n.end_amdgpu_metadata\n", ""]]

# The code loads two arguments at offset 24 that neither .args nor the kernarg size covers.
- name: code-loads-undeclared-args
  rule: load-outside-segment
  lines: [11, 30, 45, 54]
  sound:
    - ["  v_lshl_add_u32", "  s_load_dwordx2 s[10:11], s[0:1], 0x18\n  v_lshl_add_u32"]
    - ["  v_lshlrev_b32 v0, 2, v0\n", ""]
    - ["global_load_dword v1, v0, s[4:5]", "v_mul_lo_u32 v1, v0, s10\n  v_mul_lo_u32 v0, v0, s11\n  global_load_dword v1, v1, s[4:5]"]
    - [".amdhsa_kernarg_size 24", ".amdhsa_kernarg_size 32"]
    - [".amdhsa_next_free_sgpr 10", ".amdhsa_next_free_sgpr 12"]
    - [".kernarg_segment_size: 24", ".kernarg_segment_size: 32"]
    - [".sgpr_count: 16", ".sgpr_count: 18"]
    - ["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value\n      - .name: src_step\n        .offset: 24\n        .size: 4\n        .value_kind: by_value\n      - .name: dst_step\n        .offset: 28\n        .size: 4\n        .value_kind: by_value"]
  fault:
    - [".amdhsa_kernarg_size 32", ".amdhsa_kernarg_size 24"]
    - [".kernarg_segment_size: 32", ".kernarg_segment_size: 24"]
    - ["      - .name: src_step\n        .offset: 24\n        .size: 4\n        .value_kind: by_value\n      - .name: dst_step\n        .offset: 28\n        .size: 4\n        .value_kind: by_value\n", ""]

# The descriptor's kernarg size is 0 while the metadata says 24, so the HSA size query returns 0.
- name: descriptor-kernarg-size-left-zero
  rule: kernarg-size-mismatch
  lines: [28, 43]
  sound: [["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]]
  fault: [[".amdhsa_kernarg_size 24", ".amdhsa_kernarg_size 0"]]

# The workgroup is 64x2x2 and the code reads the Z id, but .amdhsa_system_vgpr_workitem_id 1 provides only X and Y.
- name: workitem-id-z-not-enabled
  rule: workitem-id-disabled
  lines: [12, 36, 58]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx950\""]
    - ["  v_lshl_add_u32", "  v_bfe_u32 v1, v0, 10, 10\n  v_bfe_u32 v2, v0, 20, 10\n  v_and_b32 v0, 0x3ff, v0\n  v_lshl_add_u32 v0, v1, 6, v0\n  v_lshl_add_u32 v0, v2, 7, v0\n  v_lshl_add_u32"]
    - [".amdhsa_system_vgpr_workitem_id 0\n  .amdhsa_next_free_vgpr 2", ".amdhsa_system_vgpr_workitem_id 2\n  .amdhsa_next_free_vgpr 3"]
    - [".end_amdhsa_kernel", "  .amdhsa_accum_offset 4\n.end_amdhsa_kernel"]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx950"]
    - [".vgpr_count: 2", ".vgpr_count: 3\n    .agpr_count: 0"]
    - [".reqd_workgroup_size: [ 256, 1, 1 ]", ".reqd_workgroup_size: [ 64, 2, 2 ]"]
    - ["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]
  fault: [[".amdhsa_system_vgpr_workitem_id 2", ".amdhsa_system_vgpr_workitem_id 1"]]

# .amdhsa_accum_offset is used on a processor that lacks it.
- name: accum-offset-on-rdna
  rule: unavailable-directive
  lines: [1, 32]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1012\""]
    - [".end_amdhsa_kernel", "  .amdhsa_wavefront_size32 1\n.end_amdhsa_kernel"]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx1012"]
    - [".wavefront_size: 64\n    .sgpr_count: 16", ".wavefront_size: 32\n    .sgpr_count: 12"]
    - ["- { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: dst, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }\n      - { .name: gain, .offset: 16, .size: 4, .value_kind: by_value }\n      - { .name: bias, .offset: 20, .size: 4, .value_kind: by_value }", "- .name: src\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: dst\n        .offset: 8\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - .name: gain\n        .offset: 16\n        .size: 4\n        .value_kind: by_value\n      - .name: bias\n        .offset: 20\n        .size: 4\n        .value_kind: by_value"]
  fault: [["  .amdhsa_next_free_vgpr", "  .amdhsa_accum_offset 4\n  .amdhsa_next_free_vgpr"]]

# Sixteen user SGPRs are preloaded but the SGPR counts cover only the eight the code names.
- name: preloaded-sgprs-not-counted
  rule: preloaded-sgprs-not-counted
  lines: [32, 33, 38, 54]
  sound:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\""]
    - ["s_load_dwordx4 s[4:7], s[0:1], 0x0\n  s_load_dwordx2 s[8:9], s[0:1], 0x10\n  v_lshl_add_u32 v0, s2, 8, v0", "s_load_dwordx2 s[2:3], s[0:1], 0x0\n  s_load_dwordx4 s[4:7], s[0:1], 0x8\n  s_waitcnt lgkmcnt(0)\n  s_branch .Lbody\n.p2align 8\n.Lbody:"]
    - ["s_waitcnt lgkmcnt(0)\n  global_load_dword v1, v0, s[4:5]", "global_load_dword v1, v0, s[2:3]"]
    - ["v_mul_f32 v1, s8, v1\n  v_add_f32 v1, s9, v1\n  global_store_dword v0, v1, s[6:7]", "v_mul_f32 v1, s6, v1\n  v_add_f32 v1, s7, v1\n  global_store_dword v0, v1, s[4:5]"]
    - [".amdhsa_kernarg_size 24", ".amdhsa_kernarg_size 56"]
    - [".amdhsa_system_sgpr_workgroup_id_x 1", ".amdhsa_user_sgpr_count 16\n  .amdhsa_user_sgpr_kernarg_preload_length 14\n  .amdhsa_user_sgpr_kernarg_preload_offset 0\n  .amdhsa_system_sgpr_workgroup_id_x 0"]
    - [".amdhsa_next_free_sgpr 10", ".amdhsa_next_free_sgpr 16\n  .amdhsa_accum_offset 4"]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx906", "amdhsa.target: amdgcn-amd-amdhsa--gfx942"]
    - [".kernarg_segment_size: 24", ".kernarg_segment_size: 56"]
    - [".sgpr_count: 16", ".sgpr_count: 22"]
    - ["    .max_flat_workgroup_size:", "    .agpr_count: 0\n    .max_flat_workgroup_size:"]
    - ["...", "      - { .name: spare0, .offset: 24, .size: 8, .value_kind: by_value }\n      - { .name: spare1, .offset: 32, .size: 8, .value_kind: by_value }\n      - { .name: spare2, .offset: 40, .size: 8, .value_kind: by_value }\n      - { .name: spare3, .offset: 48, .size: 8, .value_kind: by_value }\n..."]
  fault:
    - [".amdhsa_next_free_sgpr 16", ".amdhsa_next_free_sgpr 8"]
    - [".sgpr_count: 22", ".sgpr_count: 14"]
