# Pairs of instructions in LLVM 22's machine IR, for `llc` to put wait states between. Each row of
# `pairs` in schemas/wait-states.yaml has one. `v[0:1]` stands for `$vgpr0_vgpr1`.
- on: [gfx803, gfx900, gfx90a, gfx942, gfx950]
  pairs:
    - - s[4] = V_READFIRSTLANE_B32 v[0], implicit $exec
      - v[1] = BUFFER_LOAD_DWORD_OFFSET s[0:3], s[4], 0, 0, 0, implicit $exec
    - - s[4] = V_READFIRSTLANE_B32 v[0], implicit $exec
      - s[5] = V_READLANE_B32 v[1], s[4]
    - - V_CMP_EQ_U32_e32 0, v[0], implicit-def $vcc, implicit $exec
      - v[1] = V_DIV_FMAS_F32_e64 0, v[0], 0, v[0], 0, v[0], 0, 0, implicit $vcc, implicit $mode, implicit $exec
    - - v[1] = V_MOV_B32_e32 0, implicit $exec
      - v[2] = V_MOV_B32_dpp v[2], v[1], 273, 15, 15, 0, implicit $exec
    - - V_CMPX_EQ_U32_e32 0, v[0], implicit-def $vcc, implicit-def $exec, implicit $exec
      - v[2] = V_MOV_B32_dpp v[2], v[1], 273, 15, 15, 0, implicit $exec
    - - BUFFER_STORE_DWORDX4_OFFSET v[0:3], s[0:3], 0, 0, 0, 0, implicit $exec
      - v[1] = V_MOV_B32_e32 0, implicit $exec
    - - S_SETREG_B32 s[0], 1, implicit-def $mode, implicit $mode
      - s[1] = S_GETREG_B32 1, implicit $mode
    - - $m0 = S_MOV_B32 0
      - s[1] = S_MOVRELS_B32 s[0], implicit $m0
    - - s[4] = V_READFIRSTLANE_B32 v[0], implicit $exec
      - v[1] = V_MOV_B32_e32 s[4], implicit $exec
    - - V_CMPX_EQ_U32_e32 0, v[0], implicit-def $vcc, implicit-def $exec, implicit $exec
      - s[4] = V_READFIRSTLANE_B32 v[0], implicit $exec
    - - v[1] = V_MOV_B32_e32 0, implicit $exec
      - s[4] = V_READFIRSTLANE_B32 v[1], implicit $exec
    - - v[1] = V_RCP_F32_e32 v[0], implicit $mode, implicit $exec
      - v[2] = V_MOV_B32_e32 v[1], implicit $exec
    - - v[1] = V_MOV_B32_sdwa 0, v[0], 0, 5, 0, 6, implicit $exec
      - v[2] = V_MOV_B32_e32 v[1], implicit $exec
- on: [gfx942, gfx950]
  pairs:
    - - $m0 = S_MOV_B32 0
      - GLOBAL_LOAD_LDS_DWORD v[0:1], 0, 0, implicit $m0, implicit $exec
- on: [gfx950]
  pairs:
    - - v[1] = V_MOV_B32_e32 0, implicit $exec
      - v[0], v[1] = V_PERMLANE32_SWAP_B32_e32 v[0], v[1], implicit $exec
    - - V_CMPX_EQ_U32_e32 0, v[0], implicit-def $vcc, implicit-def $exec, implicit $exec
      - v[0], v[1] = V_PERMLANE32_SWAP_B32_e32 v[0], v[1], implicit $exec
- on: [gfx908, gfx90a, gfx942, gfx950]
  pairs:
    - - v[1] = V_DOT2C_F32_F16_e32 v[0], v[0], v[1], implicit $mode, implicit $exec
      - v[2] = V_MOV_B32_e32 v[1], implicit $exec
    - - v[1] = V_MOV_B32_e32 0, implicit $exec
      - a[0:3] = V_MFMA_F32_4X4X1F32_e64 v[0], v[1], a[0:3], 0, 0, 0, implicit $mode, implicit $exec
    - - V_CMPX_EQ_U32_e32 0, v[0], implicit-def $vcc, implicit-def $exec, implicit $exec
      - a[0:3] = V_MFMA_F32_4X4X1F32_e64 v[0], v[1], a[0:3], 0, 0, 0, implicit $mode, implicit $exec
    - - a[0] = V_ACCVGPR_WRITE_B32_e64 0, implicit $exec
      - a[0:3] = V_MFMA_F32_4X4X1F32_e64 v[0], v[1], a[0:3], 0, 0, 0, implicit $mode, implicit $exec
- on: [gfx1100]
  pairs:
    - - v[0:7] = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, v[8:15], 8, v[8:15], 8, v[0:7], 0, 0, implicit $exec
      - v[8:15] = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, v[0:7], 8, v[0:7], 8, v[8:15], 0, 0, implicit $exec
