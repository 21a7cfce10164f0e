# Faults in code that assembles, most from public bug reports. `sound` turns affine.s into a correct kernel for
# `processor`, and `fault` breaks that. `rule` must report the line `at`.

- name: an LDS read is awaited on the wrong counter
  processor: gfx942
  sound: [["  v_mul_f32 v1, s8, v1", "  ds_read_b32 v4, v0\n  s_waitcnt lgkmcnt(0)\n  v_mul_f32 v1, v1, v4"]]
  fault: [["v0\n  s_waitcnt lgkmcnt(0)\n  v_mul", "v0\n  s_waitcnt vmcnt(0)\n  v_mul"]]
  rule: use-before-wait
  at: v_mul_f32 v1, v1, v4

- name: a count in a prefetching loop is one too high
  processor: gfx942
  sound:
    - - "  v_mul_f32 v1, s8, v1\n"
      - |
        global_load_dword v2, v0, s[4:5] offset:1024
        .Lloop:
        global_load_dword v3, v0, s[4:5] offset:2048
        s_waitcnt vmcnt(1)
        v_add_f32 v1, v1, v2
        global_load_dword v2, v0, s[4:5]
        s_waitcnt vmcnt(1)
        v_add_f32 v1, v1, v3
        s_sub_u32 s8, s8, 1
        s_cbranch_scc0 .Lloop
  fault: [["vmcnt(1)", "vmcnt(2)"]]
  rule: use-before-wait
  at: v_add_f32 v1, v1, v2

- name: the wait for an LDS write comes after the barrier
  processor: gfx900
  sound: [["  v_mul_f32", "  ds_write_b32 v0, v1\n  s_waitcnt 0\n  s_barrier\n  ds_read_b32 v1, v0 offset:4\n  s_waitcnt 0\n  v_mul_f32"]]
  fault: [["s_waitcnt 0\n  s_barrier", "s_barrier\n  s_waitcnt 0"]]
  rule: barrier-before-wait
  at: s_barrier

- name: a reciprocal is used at once
  processor: gfx950
  sound: [["  v_mul_f32 v1, s8, v1", "  v_rcp_f32 v2, v1\n  s_nop 0\n  v_mul_f32 v1, s8, v2"]]
  fault: [["  s_nop 0\n", ""]]
  rule: missing-wait-states
  at: v_mul_f32 v1, s8, v2

- name: an accumulator is read straight after its MFMA
  processor: gfx950
  sound:
    - - "  v_mul_f32 v1, s8, v1\n"
      - |
        global_load_dwordx4 v[4:7], v0, s[4:5]
        s_waitcnt vmcnt(0)
        v_mfma_f32_16x16x32_bf16 a[0:3], v[4:7], v[4:7], 0
        s_nop 7
        v_accvgpr_read_b32 v1, a0
        v_accvgpr_read_b32 v2, a1
  fault: [["s_nop 7\n", ""]]
  rule: mfma-wait-states
  at: v_accvgpr_read_b32 v1, a0

- name: the work-group id is read from s2 on gfx12
  processor: gfx1201
  sound:
    - [".end_amdhsa_kernel", "  .amdhsa_wavefront_size32 0\n.end_amdhsa_kernel"]
    - ["s_waitcnt lgkmcnt(0)", "s_wait_kmcnt 0"]
    - ["s_waitcnt vmcnt(0)", "s_wait_loadcnt 0"]
    - ["v0, s2,", "v0, ttmp9,"]
  fault: [["ttmp9", "s2"]]
  rule: unset-register
  at: v_lshl_add_u32 v0, s2, 8, v0

- name: the descriptor leaves the work-group id off
  processor: gfx942
  fault: [["workgroup_id_x 1", "workgroup_id_x 0"]]
  rule: unset-register
  at: v_lshl_add_u32 v0, s2, 8, v0

- name: a pointer is loaded four bytes too far on
  processor: gfx942
  sound: [["s_load_dwordx4 s[4:7], s[0:1], 0x0", "s_load_dwordx2 s[4:5], s[0:1], 0x0\n  s_load_dwordx2 s[6:7], s[0:1], 0x8"]]
  fault: [["s[0:1], 0x8", "s[0:1], 0xc"]]
  rule: split-address
  at: s_load_dwordx2 s[6:7], s[0:1], 0xc

- name: the dispatch pointer has moved the kernarg pointer
  processor: gfx942
  sound: [["s[4:7], s[0:1], 0x0", "s[4:7], s[0:1], 0"], ["v0, s2, 8, v0", "v0, 0, 8, v0"], ["  global_store_dword v0, v1, s[6:7]", "  global_store_dword v0, v1, s[4:5]"]]
  fault: [[".end_amdhsa_kernel", "  .amdhsa_user_sgpr_dispatch_ptr 1\n.end_amdhsa_kernel"]]
  rule: packet-as-address
  at: s_load_dwordx4 s[4:7], s[0:1], 0

- name: scratch is written with no private segment
  processor: gfx942
  fault: [["  s_endpgm", "  scratch_store_dword off, v0, off\n  s_endpgm"]]
  rule: scratch-without-size
  at: scratch_store_dword off, v0, off

- name: the entry is not aligned
  processor: gfx942
  fault: [[".p2align 8", "s_nop 0"]]
  rule: misaligned-kernel
  at: "affine:"

- name: a hidden argument follows a byte at once
  processor: gfx942
  sound:
    - ["s_load_dwordx2 s[8:9], s[0:1], 0x10", "s_load_dword s8, s[0:1], 0x10\n  s_mov_b32 s9, 0"]
    - ["16, .size: 4", "16, .size: 1"]
    - [".name: bias, .offset: 20, .size: 4, .value_kind: by_value", ".offset: 24, .size: 4, .value_kind: hidden_block_count_x"]
    - ["kernarg_size 24", "kernarg_size 32"]
    - ["segment_size: 24", "segment_size: 32"]
  fault: [[".offset: 24", ".offset: 17"]]
  rule: hidden-arg-misaligned
  at: "- { .offset: 17, .size: 4, .value_kind: hidden_block_count_x }"
