# How one generation says what another says differently. src/retarget.rs explains each field.
# Names that LLVM knows as aliases of each other need no row. A `caveat` says how the meaning changes.

# Aliases that do something else.
false_aliases: [v_dot4_i32_i8, v_dot8_i32_i4]

# Mnemonics that do the same with the same operands.
synonyms:
  - { names: [v_add_co_u32, v_add_u32, v_add_i32], needs_carry: true }
  - { names: [v_sub_co_u32, v_sub_u32, v_sub_i32], needs_carry: true }
  - { names: [v_subrev_co_u32, v_subrev_u32, v_subrev_i32], needs_carry: true }
  - { names: [v_add_co_ci_u32, v_addc_co_u32, v_addc_u32] }
  - { names: [v_sub_co_ci_u32, v_subb_co_u32, v_subb_u32] }
  - { names: [v_subrev_co_ci_u32, v_subbrev_co_u32, v_subbrev_u32] }
  - { names: [v_mul_lo_u32, v_mul_lo_i32] }
  - { names: [v_add_nc_u16, v_add_u16], caveat: &high-half the high half of the result may differ }
  - { names: [v_sub_nc_u16, v_sub_u16], caveat: *high-half }
  - { names: [v_add_nc_i16, v_add_i16], caveat: *high-half }
  - { names: [v_sub_nc_i16, v_sub_i16], caveat: *high-half }
  - { names: [v_fmac_f32, v_mac_f32], caveat: &rounding it rounds differently }
  - { names: [v_fma_f32, v_mad_f32], caveat: *rounding }
  - { names: [v_fmaak_f32, v_madak_f32], caveat: *rounding }
  - { names: [v_fmamk_f32, v_madmk_f32], caveat: *rounding }
  - { names: [v_fmac_f16, v_mac_f16], caveat: *rounding }
  - { names: [v_fma_f16, v_mad_f16], caveat: *rounding }
  - { names: [v_fma_mix_f32, v_mad_mix_f32], caveat: *rounding }
  - { names: [v_fma_mixlo_f16, v_mad_mixlo_f16], caveat: *rounding }
  - { names: [v_fma_mixhi_f16, v_mad_mixhi_f16], caveat: *rounding }

# The first row counts whose lines the processor accepts, if need be in its own spelling. In a line:
#   $1         operand 1, counted from 0         $1.0, $1.1   its first and its second register, or half of a number
#   $1.lo      the half that op_sel picks        $1.hi        the half that op_sel_hi picks
#   $1.signed, $1.unsigned   16 bits, extended   $modifiers   all modifiers, which otherwise rule a row out
sequences:
  - { from: [s_barrier], to: [s_barrier_signal -1, s_barrier_wait -1] }
  - { from: [s_barrier_signal], when: [0, -1], to: [] }
  - { from: [s_barrier_wait], when: [0, -1], to: [s_barrier] }
  # Hints, and waits for hazards that only their own generations have.
  - { from: [s_delay_alu, s_clause, s_code_end, s_version, s_inst_prefetch, s_set_inst_prefetch_distance, s_prefetch_inst,
        s_prefetch_inst_pc_rel, s_prefetch_data, s_prefetch_data_pc_rel, s_waitcnt_depctr, s_wait_alu, s_wait_xcnt], to: [] }
  - { from: [s_sendmsg], on: { from: [11, 0] }, when: [0, 3], to: [] }

  # Each becomes the widest of its kind.
  - { from: &invalidations [buffer_inv, global_inv, buffer_gl0_inv, buffer_gl1_inv, buffer_invl2, buffer_wbinvl1, buffer_wbinvl1_vol],
      drops_modifiers: true, to: ["global_inv scope:SCOPE_SYS"] }
  - { from: *invalidations, drops_modifiers: true, to: [buffer_inv sc0 sc1] }
  - { from: *invalidations, drops_modifiers: true, to: [buffer_gl1_inv, buffer_gl0_inv] }
  - { from: *invalidations, drops_modifiers: true, to: [buffer_invl2, buffer_wbinvl1] }
  - { from: *invalidations, drops_modifiers: true, to: [buffer_wbinvl1] }
  - { from: &writebacks [buffer_wbl2, global_wb], drops_modifiers: true, to: ["global_wb scope:SCOPE_SYS"] }
  - { from: *writebacks, drops_modifiers: true, to: [buffer_wbl2 sc0 sc1] }
  - { from: *writebacks, drops_modifiers: true, to: [buffer_wbl2] }
  - { from: *writebacks, drops_modifiers: true, to: [] }

  - { from: [s_cmpk_eq_i32], to: ["s_cmp_eq_i32 $0, $1.signed"] }
  - { from: [s_cmpk_lg_i32], to: ["s_cmp_lg_i32 $0, $1.signed"] }
  - { from: [s_cmpk_lt_i32], to: ["s_cmp_lt_i32 $0, $1.signed"] }
  - { from: [s_cmpk_le_i32], to: ["s_cmp_le_i32 $0, $1.signed"] }
  - { from: [s_cmpk_gt_i32], to: ["s_cmp_gt_i32 $0, $1.signed"] }
  - { from: [s_cmpk_ge_i32], to: ["s_cmp_ge_i32 $0, $1.signed"] }
  - { from: [s_cmpk_eq_u32], to: ["s_cmp_eq_u32 $0, $1.unsigned"] }
  - { from: [s_cmpk_lg_u32], to: ["s_cmp_lg_u32 $0, $1.unsigned"] }
  - { from: [s_cmpk_lt_u32], to: ["s_cmp_lt_u32 $0, $1.unsigned"] }
  - { from: [s_cmpk_le_u32], to: ["s_cmp_le_u32 $0, $1.unsigned"] }
  - { from: [s_cmpk_gt_u32], to: ["s_cmp_gt_u32 $0, $1.unsigned"] }
  - { from: [s_cmpk_ge_u32], to: ["s_cmp_ge_u32 $0, $1.unsigned"] }

  - { from: [s_add_nc_u64], to: ["s_add_u32 $0.0, $1.0, $2.0", "s_addc_u32 $0.1, $1.1, $2.1"], caveat: &scc it overwrites SCC }
  - { from: [s_sub_nc_u64], to: ["s_sub_u32 $0.0, $1.0, $2.0", "s_subb_u32 $0.1, $1.1, $2.1"], caveat: *scc }
  - { from: [s_load_b96], to: ["s_load_b32 $0.2, $1, $2+8 $modifiers", "s_load_b64 $0.0-1, $1, $2 $modifiers"] }

  - { from: [s_memrealtime], to: ["s_sendmsg_rtn_b64 $0, sendmsg(MSG_RTN_GET_REALTIME)"] }
  - { from: [s_sendmsg_rtn_b64], when: [1, 131], to: ["s_memrealtime $0"] }

  # The new value and the expected one changed places.
  - { from: [ds_cmpst_b32], to: ["ds_cmpstore_b32 $0, $2, $1 $modifiers"] }
  - { from: [ds_cmpst_b64], to: ["ds_cmpstore_b64 $0, $2, $1 $modifiers"] }
  - { from: [ds_cmpst_rtn_b32], to: ["ds_cmpstore_rtn_b32 $0, $1, $3, $2 $modifiers"] }
  - { from: [ds_cmpst_rtn_b64], to: ["ds_cmpstore_rtn_b64 $0, $1, $3, $2 $modifiers"] }
  - { from: [ds_cmpstore_b32], to: ["ds_cmpst_b32 $0, $2, $1 $modifiers"] }
  - { from: [ds_cmpstore_b64], to: ["ds_cmpst_b64 $0, $2, $1 $modifiers"] }
  - { from: [ds_cmpstore_rtn_b32], to: ["ds_cmpst_rtn_b32 $0, $1, $3, $2 $modifiers"] }
  - { from: [ds_cmpstore_rtn_b64], to: ["ds_cmpst_rtn_b64 $0, $1, $3, $2 $modifiers"] }

  - { from: [v_mov_b64], either_order: true, to: ["v_mov_b32 $0.0, $1.0", "v_mov_b32 $0.1, $1.1"] }
  - { from: [v_pk_mov_b32], either_order: true, to: ["v_mov_b32 $0.0, $1.lo", "v_mov_b32 $0.1, $2.lo"] }
  - { from: [v_pk_add_f32], either_order: true, to: ["v_add_f32 $0.0, $1.lo, $2.lo", "v_add_f32 $0.1, $1.hi, $2.hi"] }
  - { from: [v_pk_mul_f32], either_order: true, to: ["v_mul_f32 $0.0, $1.lo, $2.lo", "v_mul_f32 $0.1, $1.hi, $2.hi"] }
  - { from: [v_pk_fma_f32], either_order: true, to: ["v_fma_f32 $0.0, $1.lo, $2.lo, $3.lo", "v_fma_f32 $0.1, $1.hi, $2.hi, $3.hi"] }
  - { from: [v_fmac_f64], to: ["v_fma_f64 $0, $1, $2, $0"] }
  - { from: [v_fmac_f32], to: ["v_fma_f32 $0, $1, $2, $0"] }
  - { from: [v_dot2c_f32_f16, v_dot2acc_f32_f16], to: ["v_dot2_f32_f16 $0, $1, $2, $0"] }
  - { from: [v_dot4c_i32_i8], to: ["v_dot4_i32_iu8 $0, $1, $2, $0 neg_lo:[1,1,0]"] }
  - { from: [v_dot8c_i32_i4], to: ["v_dot8_i32_iu4 $0, $1, $2, $0 neg_lo:[1,1,0]"] }
  - { from: [v_lshl_b32], to: ["v_lshlrev_b32 $0, $2, $1"] }
  - { from: [v_lshr_b32], to: ["v_lshrrev_b32 $0, $2, $1"] }
  - { from: [v_ashr_i32], to: ["v_ashrrev_i32 $0, $2, $1"] }
  - { from: [v_lshl_b64], to: ["v_lshlrev_b64 $0, $2, $1"] }
  - { from: [v_lshr_b64], to: ["v_lshrrev_b64 $0, $2, $1"] }
  - { from: [v_ashr_i64], to: ["v_ashrrev_i64 $0, $2, $1"] }
  - { from: [v_xor3_b32], to: ["v_xor_b32 $0, $1, $2", "v_xor_b32 $0, $3, $0"] }
  - { from: [v_xor3_b32], to: ["v_xor_b32 $0, $3, $2", "v_xor_b32 $0, $1, $0"] }
  - { from: [v_add_nc_u32, v_add_u32], to: ["v_add_co_u32 $0, vcc, $1, $2"], caveat: &vcc it overwrites VCC }
  - { from: [v_sub_nc_u32, v_sub_u32], to: ["v_sub_co_u32 $0, vcc, $1, $2"], caveat: *vcc }
  - { from: [v_subrev_nc_u32, v_subrev_u32], to: ["v_subrev_co_u32 $0, vcc, $1, $2"], caveat: *vcc }
  - { from: [v_add_nc_u64], to: ["v_lshl_add_u64 $0, $1, 0, $2"] }
  - { from: [v_lshl_add_u64], when: [2, 0], caveat: *vcc,
      to: ["v_add_co_u32 $0.0, vcc, $1.0, $3.0", "v_add_co_ci_u32 $0.1, vcc, $1.1, $3.1, vcc"] }
  - { from: [v_lshl_add_u64], caveat: *vcc,
      to: ["v_lshlrev_b64 $0, $2, $1", "v_add_co_u32 $0.0, vcc, $3.0, $0.0", "v_add_co_ci_u32 $0.1, vcc, $3.1, $0.1, vcc"] }

# For a counter that a processor lacks, the first row counts whose counters it has.
counters:
  # Among the operations that a count leaves under way, some may be of another kind, so only 0 is as strong.
  - { counter: vmcnt, only_zero: [loadcnt, storecnt], for_images: [samplecnt, bvhcnt] }
  # Scalar loads finish in any order, so a count above 0 says nothing of them.
  - { counter: lgkmcnt, same: [dscnt], if_zero: [kmcnt] }
  - { counter: vscnt, same: [storecnt] }
  - { counter: vscnt, same: [vmcnt] }
  - { counter: storecnt, same: [vscnt] }
  - { counter: storecnt, same: [vmcnt] }
  - { counter: loadcnt, same: [vmcnt] }
  - { counter: samplecnt, same: [vmcnt] }
  - { counter: bvhcnt, same: [vmcnt] }
  - { counter: dscnt, same: [lgkmcnt] }
  - { counter: kmcnt, same: [lgkmcnt] }
  - { counter: expcnt }
