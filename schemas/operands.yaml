# The names that operands and modifiers give to numbers, as LLVM 22 takes them. src/operands.rs explains each field.
# A row is a name, its value and, unless all have it, its processors. Of two names for a value, the first is printed.

processors:
  - &gfx6-8 { before: [9, 0] }
  - &gfx6-9 { before: [10, 0] }
  - &gfx6-10 { before: [11, 0] }
  - &gfx6-11 { before: [12, 0] }
  - &gfx6-7 { before: [8, 0] }
  - &gfx8-9 { from: [8, 0], before: [10, 0] }
  - &gfx8-10 { from: [8, 0], before: [11, 0] }
  - &gfx9 { from: [9, 0], before: [10, 0] }
  - &gfx9-10 { from: [9, 0], before: [11, 0] }
  - &gfx9-11 { from: [9, 0], before: [12, 0] }
  - &gfx9-on { from: [9, 0] }
  - &cdna2 { before: [9, 4], with: unified-vgprs }
  - &cdna2-on { with: unified-vgprs }
  - &cdna3-on { from: [9, 4], before: [10, 0] }
  - &before-cdna3 { before: [9, 4] }
  - &gfx10 { from: [10, 0], before: [11, 0] }
  - &gfx101 { from: [10, 0], before: [10, 3] }
  - &gfx10-11 { from: [10, 0], before: [12, 0] }
  - &gfx10-on { from: [10, 0] }
  - &gfx103-11 { from: [10, 3], before: [12, 0] }
  - &gfx103-on { from: [10, 3] }
  - &gfx11 { from: [11, 0], before: [12, 0] }
  - &gfx11-120 { from: [11, 0], before: [12, 5] }
  - &gfx11-on { from: [11, 0] }
  - &gfx120 { from: [12, 0], before: [12, 5] }
  - &gfx12-on { from: [12, 0] }
  - &gfx125 { from: [12, 5] }

# A field is a counter and its runs of bits, lowest first, each as its first bit and its width.
waits:
  - { mnemonic: s_waitcnt, on: *gfx6-8, fields: [[vmcnt, [[0, 4]]], [expcnt, [[4, 3]]], [lgkmcnt, [[8, 4]]]] }
  - { mnemonic: s_waitcnt, on: *gfx9, fields: [[vmcnt, [[0, 4], [14, 2]]], [expcnt, [[4, 3]]], [lgkmcnt, [[8, 4]]]] }
  - { mnemonic: s_waitcnt, on: *gfx10, fields: [[vmcnt, [[0, 4], [14, 2]]], [expcnt, [[4, 3]]], [lgkmcnt, [[8, 6]]]] }
  - { mnemonic: s_waitcnt, on: *gfx11-120, fields: [[vmcnt, [[10, 6]]], [expcnt, [[0, 3]]], [lgkmcnt, [[4, 6]]]] }
  - { mnemonic: s_waitcnt_vscnt, on: *gfx10-11, after_null: true, fields: [[vscnt, [[0, 6]]]] }
  - { mnemonic: s_waitcnt_vmcnt, on: *gfx10-11, after_null: true, fields: [[vmcnt, [[0, 6]]]] }
  - { mnemonic: s_waitcnt_expcnt, on: *gfx10-11, after_null: true, fields: [[expcnt, [[0, 3]]]] }
  - { mnemonic: s_waitcnt_lgkmcnt, on: *gfx10-11, after_null: true, fields: [[lgkmcnt, [[0, 6]]]] }
  - { mnemonic: s_wait_loadcnt, on: *gfx12-on, fields: [[loadcnt, [[0, 6]]]] }
  - { mnemonic: s_wait_storecnt, on: *gfx12-on, fields: [[storecnt, [[0, 6]]]] }
  - { mnemonic: s_wait_dscnt, on: *gfx12-on, fields: [[dscnt, [[0, 6]]]] }
  - { mnemonic: s_wait_kmcnt, on: *gfx12-on, fields: [[kmcnt, [[0, 5]]]] }
  - { mnemonic: s_wait_samplecnt, on: *gfx120, fields: [[samplecnt, [[0, 6]]]] }
  - { mnemonic: s_wait_bvhcnt, on: *gfx120, fields: [[bvhcnt, [[0, 3]]]] }
  - { mnemonic: s_wait_expcnt, on: *gfx120, fields: [[expcnt, [[0, 3]]]] }
  - { mnemonic: s_wait_xcnt, on: *gfx125, fields: [[xcnt, [[0, 6]]]] }
  - { mnemonic: s_wait_asynccnt, on: *gfx125, fields: [[asynccnt, [[0, 6]]]] }
  - { mnemonic: s_wait_tensorcnt, on: *gfx125, fields: [[tensorcnt, [[0, 6]]]] }
  - { mnemonic: s_wait_loadcnt_dscnt, on: *gfx12-on, fields: [[loadcnt, [[8, 6]]], [dscnt, [[0, 6]]]] }
  - { mnemonic: s_wait_storecnt_dscnt, on: *gfx12-on, fields: [[storecnt, [[8, 6]]], [dscnt, [[0, 6]]]] }

# The value is the mask of the field.
dependency_counters:
  - [depctr_hold_cnt, 0x0080, *gfx103-on]
  - [depctr_sa_sdst, 0x0001]
  - [depctr_va_vdst, 0xf000]
  - [depctr_va_sdst, 0x0e00]
  - [depctr_va_ssrc, 0x0100]
  - [depctr_va_vcc, 0x0002]
  - [depctr_vm_vsrc, 0x001c]

delay_dependencies: [NO_DEP, VALU_DEP_1, VALU_DEP_2, VALU_DEP_3, VALU_DEP_4, TRANS32_DEP_1, TRANS32_DEP_2, TRANS32_DEP_3,
  FMA_ACCUM_CYCLE_1, SALU_CYCLE_1, SALU_CYCLE_2, SALU_CYCLE_3]
delay_skips: [SAME, NEXT, SKIP_1, SKIP_2, SKIP_3, SKIP_4]

hardware_registers:
  - [HW_REG_WAVE_MODE, 1, *gfx12-on]
  - [HW_REG_MODE, 1]
  - [HW_REG_WAVE_STATUS, 2, *gfx12-on]
  - [HW_REG_STATUS, 2]
  - [HW_REG_TRAPSTS, 3, *gfx6-11]
  - [HW_REG_HW_ID, 4, *gfx6-9]
  - [HW_REG_WAVE_STATE_PRIV, 4, *gfx12-on]
  - [HW_REG_STATE_PRIV, 4, *gfx12-on]
  - [HW_REG_WAVE_GPR_ALLOC, 5, *gfx12-on]
  - [HW_REG_GPR_ALLOC, 5]
  - [HW_REG_WAVE_LDS_ALLOC, 6, *gfx12-on]
  - [HW_REG_LDS_ALLOC, 6]
  - [HW_REG_IB_STS, 7]
  - [HW_REG_PERF_SNAPSHOT_DATA, 10, *gfx12-on]
  - [HW_REG_PERF_SNAPSHOT_PC_LO, 11, *gfx12-on]
  - [HW_REG_PERF_SNAPSHOT_PC_HI, 12, *gfx12-on]
  - [HW_REG_SH_MEM_BASES, 15, *gfx9-11]
  - [HW_REG_PERF_SNAPSHOT_DATA1, 15, *gfx12-on]
  - [HW_REG_TBA_LO, 16, *gfx9-10]
  - [HW_REG_PERF_SNAPSHOT_DATA2, 16, *gfx12-on]
  - [HW_REG_TBA_HI, 17, *gfx9-10]
  - [HW_REG_WAVE_EXCP_FLAG_PRIV, 17, *gfx12-on]
  - [HW_REG_EXCP_FLAG_PRIV, 17, *gfx12-on]
  - [HW_REG_TMA_LO, 18, *gfx9-10]
  - [HW_REG_PERF_SNAPSHOT_PC_LO, 18, *gfx11]
  - [HW_REG_WAVE_EXCP_FLAG_USER, 18, *gfx12-on]
  - [HW_REG_EXCP_FLAG_USER, 18, *gfx12-on]
  - [HW_REG_TMA_HI, 19, *gfx9-10]
  - [HW_REG_PERF_SNAPSHOT_PC_HI, 19, *gfx11]
  - [HW_REG_WAVE_TRAP_CTRL, 19, *gfx12-on]
  - [HW_REG_TRAP_CTRL, 19, *gfx12-on]
  - [HW_REG_XCC_ID, 20, *cdna3-on]
  - [HW_REG_FLAT_SCR_LO, 20, *gfx10-11]
  - [HW_REG_WAVE_SCRATCH_BASE_LO, 20, *gfx12-on]
  - [HW_REG_SCRATCH_BASE_LO, 20, *gfx12-on]
  - [HW_REG_SQ_PERF_SNAPSHOT_DATA, 21, *cdna3-on]
  - [HW_REG_FLAT_SCR_HI, 21, *gfx10-11]
  - [HW_REG_WAVE_SCRATCH_BASE_HI, 21, *gfx12-on]
  - [HW_REG_SCRATCH_BASE_HI, 21, *gfx12-on]
  - [HW_REG_SQ_PERF_SNAPSHOT_DATA1, 22, *cdna3-on]
  - [HW_REG_XNACK_MASK, 22, *gfx101]
  - [HW_REG_SQ_PERF_SNAPSHOT_PC_LO, 23, *cdna3-on]
  - [HW_REG_WAVE_HW_ID1, 23, *gfx12-on]
  - [HW_REG_HW_ID1, 23, *gfx10-on]
  - [HW_REG_HW_ID, 23, *gfx10]
  - [HW_REG_SQ_PERF_SNAPSHOT_PC_HI, 24, *cdna3-on]
  - [HW_REG_WAVE_HW_ID2, 24, *gfx12-on]
  - [HW_REG_HW_ID2, 24, *gfx10-on]
  - [HW_REG_POPS_PACKER, 25, *gfx10]
  - [HW_REG_WAVE_SCHED_MODE, 26, *gfx12-on]
  - [HW_REG_PERF_SNAPSHOT_DATA, 27, *gfx11]
  - [HW_REG_IB_STS2, 28, *gfx125]
  - [HW_REG_SHADER_CYCLES, 29, *gfx103-11]
  - [HW_REG_SHADER_CYCLES_LO, 29, *gfx12-on]
  - [HW_REG_SHADER_CYCLES_HI, 30, *gfx12-on]
  - [HW_REG_WAVE_DVGPR_ALLOC_LO, 31, *gfx12-on]
  - [HW_REG_DVGPR_ALLOC_LO, 31, *gfx12-on]
  - [HW_REG_WAVE_DVGPR_ALLOC_HI, 32, *gfx12-on]
  - [HW_REG_DVGPR_ALLOC_HI, 32, *gfx12-on]
  - [HW_REG_XNACK_STATE_PRIV, 33, *gfx125]
  - [HW_REG_XNACK_MASK, 34, *gfx125]

messages:
  - [MSG_INTERRUPT, 1]
  - [MSG_GS, 2, *gfx6-10]
  - [MSG_HS_TESSFACTOR, 2, *gfx11-on]
  - [MSG_GS_DONE, 3, *gfx6-10]
  - [MSG_DEALLOC_VGPRS, 3, *gfx11-on]
  - [MSG_SAVEWAVE, 4, *gfx8-10]
  - [MSG_STALL_WAVE_GEN, 5, *gfx9-11]
  - [MSG_HALT_WAVES, 6, *gfx9-11]
  - [MSG_ORDERED_PS_DONE, 7, *gfx9-10]
  - [MSG_EARLY_PRIM_DEALLOC, 8, *gfx9-10]
  - [MSG_GS_ALLOC_REQ, 9, *gfx9-on]
  - [MSG_GET_DOORBELL, 10, *gfx9-10]
  - [MSG_SAVEWAVE_HAS_TDM, 10, *gfx125]
  - [MSG_GET_DDID, 11, *gfx10]
  - [MSG_SYSMSG, 15]
  - [MSG_RTN_GET_DOORBELL, 128, *gfx11-on]
  - [MSG_RTN_GET_DDID, 129, *gfx11-on]
  - [MSG_RTN_GET_TMA, 130, *gfx11-on]
  - [MSG_RTN_GET_REALTIME, 131, *gfx11-on]
  - [MSG_RTN_SAVE_WAVE, 132, *gfx11-on]
  - [MSG_RTN_GET_TBA, 133, *gfx11-on]
  - [MSG_RTN_GET_TBA_TO_PC, 134, *gfx11-on]
  - [MSG_RTN_GET_SE_AID_ID, 135, *gfx12-on]
  - [MSG_RTN_GET_CLUSTER_BARRIER_STATE, 136, *gfx125]
system_operations:
  - [SYSMSG_OP_ECC_ERR_INTERRUPT, 1]
  - [SYSMSG_OP_REG_RD, 2]
  - [SYSMSG_OP_HOST_TRAP_ACK, 3, *gfx6-8]
  - [SYSMSG_OP_TTRACE_PC, 4]
stream_operations: [[GS_OP_NOP, 0], [GS_OP_CUT, 1], [GS_OP_EMIT, 2], [GS_OP_EMIT_CUT, 3]]

versions: [[UC_VERSION_GFX7, 0], [UC_VERSION_GFX10, 4], [UC_VERSION_GFX11, 6], [UC_VERSION_GFX12, 9]]
version_flags: [[UC_VERSION_W64_BIT, 0x2000], [UC_VERSION_W32_BIT, 0x4000], [UC_VERSION_MDP_BIT, 0x8000]]

index_modes: [SRC0, SRC1, SRC2, DST]
interpolation_slots: [p10, p20, p0]

export_targets:
  - { name: mrt, value: 0, numbers: [0, 7] }
  - { name: mrtz, value: 8 }
  - { name: "null", value: 9, on: *gfx6-10 }
  - { name: pos, value: 12, numbers: [0, 3] }
  - { name: pos, value: 16, numbers: [4, 4], on: *gfx10-on }
  - { name: prim, value: 20, on: *gfx10-on }
  - { name: dual_src_blend, value: 21, numbers: [0, 1], on: *gfx11-on }
  - { name: param, value: 32, numbers: [0, 31], on: *gfx6-10 }

# `quad_perm` takes the values below these.
dpp_controls:
  - { name: row_shl, value: 0x101, numbers: [1, 15] }
  - { name: row_shr, value: 0x111, numbers: [1, 15] }
  - { name: row_ror, value: 0x121, numbers: [1, 15] }
  - { name: wave_shl, value: 0x130, numbers: [1, 1], on: *gfx8-9 }
  - { name: wave_rol, value: 0x134, numbers: [1, 1], on: *gfx8-9 }
  - { name: wave_shr, value: 0x138, numbers: [1, 1], on: *gfx8-9 }
  - { name: wave_ror, value: 0x13c, numbers: [1, 1], on: *gfx8-9 }
  - { name: row_mirror, value: 0x140 }
  - { name: row_half_mirror, value: 0x141 }
  - { name: row_bcast, value: 0x142, numbers: [15, 15], on: *gfx8-9 }
  - { name: row_bcast, value: 0x143, numbers: [31, 31], on: *gfx8-9 }
  - { name: row_newbcast, value: 0x150, numbers: [0, 15], on: *cdna2-on }
  - { name: row_share, value: 0x150, numbers: [0, 15], on: *gfx10-on }
  - { name: row_xmask, value: 0x160, numbers: [0, 15], on: *gfx10-on }

sdwa_selectors: [BYTE_0, BYTE_1, BYTE_2, BYTE_3, WORD_0, WORD_1, DWORD]
sdwa_unused: [UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE]

matrix_formats: [MATRIX_FMT_FP8, MATRIX_FMT_BF8, MATRIX_FMT_FP6, MATRIX_FMT_BF6, MATRIX_FMT_FP4]
matrix_scales: [MATRIX_SCALE_ROW0, MATRIX_SCALE_ROW1]
matrix_scale_formats: [MATRIX_SCALE_FMT_E8, MATRIX_SCALE_FMT_E5M3, MATRIX_SCALE_FMT_E4M3]

dimensions:
  - { name: 1D, coordinates: 1, gradients: 2 }
  - { name: 2D, coordinates: 2, gradients: 4 }
  - { name: 3D, coordinates: 3, gradients: 6 }
  - { name: CUBE, coordinates: 3, gradients: 4 }
  - { name: 1D_ARRAY, coordinates: 2, gradients: 2 }
  - { name: 2D_ARRAY, coordinates: 3, gradients: 4 }
  - { name: 2D_MSAA, coordinates: 3, gradients: 4, multisampled: true }
  - { name: 2D_MSAA_ARRAY, coordinates: 4, gradients: 4, multisampled: true }

# Each follows BUF_DATA_FORMAT_.
data_formats: [INVALID, "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10", "8_8_8_8", "32_32",
  "16_16_16_16", "32_32_32", "32_32_32_32", RESERVED_15]
# Each follows BUF_NUM_FORMAT_.
number_formats:
  - [UNORM, 0]
  - [SNORM, 1]
  - [USCALED, 2]
  - [SSCALED, 3]
  - [UINT, 4]
  - [SINT, 5]
  - [SNORM_OGL, 6, *gfx6-7]
  - [RESERVED_6, 6, *gfx8-9]
  - [FLOAT, 7]
# For each data format, the mask of the number formats that go with it. The pairs are numbered in this order.
unified_formats:
  - { on: *gfx10, pairs: [0x01, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0xbf, 0xbf, 0x3f, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0] }
  - { on: *gfx11-on, pairs: [0x01, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0x80, 0x80, 0x33, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0] }

# The value is the bit of the policy. Scalar loads keep the older names on gfx942 and gfx950.
vector_policies:
  - [glc, 1, *before-cdna3]
  - [glc, 1, *gfx10-11]
  - [sc0, 1, *cdna3-on]
  - [slc, 2, *before-cdna3]
  - [slc, 2, *gfx10-11]
  - [nt, 2, *cdna3-on]
  - [dlc, 4, *gfx10-11]
  - [scc, 16, *cdna2]
  - [sc1, 16, *cdna3-on]
scalar_policies: [[glc, 1, *gfx6-11], [slc, 2, *gfx6-11], [dlc, 4, *gfx10-11], [scc, 16, *cdna2-on]]

scopes: [SCOPE_CU, SCOPE_SE, SCOPE_DEV, SCOPE_SYS]
# The low three bits are encoded. The others say what the name is for: 0x80 loads, 0x100 stores, 0x200 atomics, and
# 0x400 system scope.
temporal_hints:
  - [TH_DEFAULT, 0]
  - [TH_LOAD_RT, 0x80]
  - [TH_LOAD_NT, 0x81]
  - [TH_LOAD_HT, 0x82]
  - [TH_LOAD_LU, 0x83]
  - [TH_LOAD_BYPASS, 0x483]
  - [TH_LOAD_NT_RT, 0x84]
  - [TH_LOAD_RT_NT, 0x85]
  - [TH_LOAD_NT_HT, 0x86]
  - [TH_STORE_RT, 0x100]
  - [TH_STORE_NT, 0x101]
  - [TH_STORE_HT, 0x102]
  - [TH_STORE_WB, 0x103]
  - [TH_STORE_BYPASS, 0x503]
  - [TH_STORE_NT_RT, 0x104]
  - [TH_STORE_RT_NT, 0x105]
  - [TH_STORE_NT_HT, 0x106]
  - [TH_STORE_NT_WB, 0x107]
  - [TH_ATOMIC_RT, 0x200]
  - [TH_ATOMIC_RETURN, 0x201]
  - [TH_ATOMIC_RT_RETURN, 0x201]
  - [TH_ATOMIC_NT, 0x202]
  - [TH_ATOMIC_NT_RETURN, 0x203]
  - [TH_ATOMIC_CASCADE_RT, 0x204]
  - [TH_ATOMIC_CASCADE_NT, 0x206]
