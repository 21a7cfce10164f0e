.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_code_object_version 5

.ifndef TILE_ROWS
  .set TILE_ROWS, 16
.endif
.equ TILE_COLUMNS, 4
.equiv ELEMENT_BYTES, 1 << 2
TILE_BYTES = TILE_ROWS * TILE_COLUMNS * ELEMENT_BYTES
.if TILE_ROWS % 8 != 0
  .error "TILE_ROWS must be a multiple of 8"
.elseif TILE_ROWS > 32
  .set UNROLL, 2
.else
  .set UNROLL, (TILE_ROWS + 7) / 8
.endif

.set next_vgpr, 1
.macro .allocate name:req, count=1
  .set \name, next_vgpr
  .set next_vgpr, next_vgpr + \count
.endm
.allocate address
.allocate value, TILE_COLUMNS
.allocate name=total

.macro load first, stride, flags:vararg
  .set column, 0
  .rept TILE_COLUMNS
    global_load_dword v[\first + column], v[address], s[4:5] offset:column * \stride \flags
    .set column, column + 1
  .endr
.endm

.macro combine operation, source
  .ifc \operation, add
    v_add_f32 v[total], v[total], v[\source]
  .else
    v_max_f32 v[total], v[total], v[\source]
  .endif
.endmacro

.macro repeat_sum rounds
  .ifle \rounds
    .exitm
  .endif
  s_mov_b32 s8, \rounds
.Lloop\@:
  .irp index, 0, 1, 2, 3
    combine add, value + \index
  .endr
  s_sub_u32 s8, s8, 1
  s_cbranch_scc0 .Lloop\@
.endm

.text
.globl tiled
.protected tiled
.p2align 8
.type tiled,@function
tiled:
  s_load_dwordx2 s[4:5], s[0:1], 0
  v_lshlrev_b32 v[address], 4, v0
  v_mov_b32 v[total], 0
  s_waitcnt lgkmcnt(0)
  load value, ELEMENT_BYTES, nt
  s_waitcnt vmcnt(0)
  repeat_sum UNROLL
  repeat_sum rounds=0
  combine max value
  s_branch .Lstore
  .long 0xbf800000
.Lstore:
  global_store_dword v[address], v[total], s[4:5]
  s_endpgm
.Ltiled_end:
.size tiled, .Ltiled_end - tiled
.purgem combine
.p2alignl 6, 0xbf800000
.fill 4, 4, 0xbf800000

.amdgpu_lds scratchpad, TILE_BYTES, 16

.section .rodata,"a",@progbits
.p2align 6
.amdhsa_kernel tiled
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 64
.end_amdhsa_kernel
