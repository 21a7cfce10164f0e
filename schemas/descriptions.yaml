# What instructions do. A description is put together from the parts of a mnemonic: its unit, its stem, its types, its
# comparison and its qualifiers. src/descriptions.rs explains each field.
#
# A stem is the mnemonic without its unit, types, comparison and qualifiers, unless a longer key matches. Its first
# sentence stands alone in lists. It may hold these:
#   {type}, {types}    the first type in the mnemonic, as "a 32-bit float" and "32-bit floats"; without one, b32
#   {source}, {sources}   the last type likewise
#   {widened}          what a load does with a narrow type
#   {holds}            the comparison
#   {memory}           what the unit reads and writes

units:
  - { prefix: s_buffer, title: Scalar memory, memory: a buffer, groups: [scalar_memory, memory],
      note: "`sbase` is a buffer resource of four SGPRs. A read outside the buffer gives 0." }
  - { prefix: s_scratch, title: Scalar memory, memory: scratch memory, groups: [scalar_memory, memory],
      note: "An offset in an SGPR counts units of 64 bytes." }
  - { prefix: s, title: Scalar ALU, groups: [scalar, arithmetic] }
  - { prefix: s, title: Program control, groups: [control] }
  - { prefix: s, title: Scalar memory, memory: memory, groups: [scalar_memory, memory],
      note: "The address is the SGPR pair `sbase` plus the offset, which counts bytes, or dwords before gfx8." }
  - { prefix: v, title: Vector ALU, groups: [vector, arithmetic] }
  - { prefix: ds, title: LDS, memory: LDS, groups: [lds] }
  - { prefix: lds, title: LDS, memory: LDS, groups: [lds] }
  - { prefix: buffer, title: Buffer memory, memory: a buffer, groups: [memory],
      note: "A lane's address is the base in `srsrc`, plus `soffset` and `offset:`, plus `vaddr` as `idxen` and `offen` say. Outside the buffer, a load gives 0 and a store is dropped." }
  - { prefix: tbuffer, title: Typed buffer memory, memory: a buffer, groups: [memory],
      note: "The format comes from `format:`, in place of the one in `srsrc`." }
  - { prefix: flat, title: Flat memory, memory: memory, groups: [memory],
      note: "A flat address can lie in global memory, LDS or scratch, so the access counts as both a vector memory and an LDS operation." }
  - { prefix: global, title: Global memory, memory: global memory, groups: [memory],
      note: "A lane's address is a VGPR pair with `off`, or an SGPR pair plus an unsigned 32-bit VGPR, and then `offset:`." }
  - { prefix: scratch, title: Scratch memory, memory: the lane's scratch memory, groups: [memory] }
  - { prefix: cluster, title: Global memory, memory: global memory, groups: [memory],
      note: "Work-groups of a cluster that ask for the same data can share one request. M0 says which take part." }
  - { prefix: image, title: Image, memory: an image, groups: [image, memory] }
  - { prefix: "", title: Tensor memory, groups: [tensor] }
  - { prefix: "", title: Export, groups: [export] }

# Each is singular, then plural, and then for a narrow type what a load does with it.
types:
  b4: [a 4-bit value, 4-bit values]
  b6: [a 6-bit value, 6-bit values]
  b8: [a byte, bytes]
  b16: [a 16-bit value, 16-bit values]
  b32: [a 32-bit value, 32-bit values]
  b64: [a 64-bit value, 64-bit values]
  b96: [96 bits, 96-bit values]
  b128: [128 bits, 128-bit values]
  b256: [256 bits, 256-bit values]
  b512: [512 bits, 512-bit values]
  i4: [a signed 4-bit integer, signed 4-bit integers]
  i8: [a signed 8-bit integer, signed 8-bit integers, It is extended by its sign.]
  i16: [a signed 16-bit integer, signed 16-bit integers, It is extended by its sign.]
  i24: [a signed 24-bit integer, signed 24-bit integers]
  i32: [a signed 32-bit integer, signed 32-bit integers]
  i64: [a signed 64-bit integer, signed 64-bit integers]
  u4: [an unsigned 4-bit integer, unsigned 4-bit integers]
  u8: [an unsigned 8-bit integer, unsigned 8-bit integers, It is extended with zeros.]
  u16: [an unsigned 16-bit integer, unsigned 16-bit integers, It is extended with zeros.]
  u24: [an unsigned 24-bit integer, unsigned 24-bit integers]
  u32: [an unsigned 32-bit integer, unsigned 32-bit integers]
  u64: [an unsigned 64-bit integer, unsigned 64-bit integers]
  iu4: [a 4-bit integer, 4-bit integers (signed where `neg_lo` has a 1)]
  iu8: [an 8-bit integer, 8-bit integers (signed where `neg_lo` has a 1)]
  f16: [a 16-bit float, 16-bit floats]
  f32: [a 32-bit float, 32-bit floats]
  f64: [a 64-bit float, 64-bit floats]
  bf16: [a bfloat16, bfloat16 values]
  xf32: [a 32-bit float cut to a 10-bit mantissa, 32-bit floats cut to a 10-bit mantissa]
  fp8: [an 8-bit float (E4M3), 8-bit floats (E4M3)]
  bf8: [an 8-bit float (E5M2), 8-bit floats (E5M2)]
  fp6: [a 6-bit float (E2M3), 6-bit floats (E2M3)]
  bf6: [a 6-bit float (E3M2), 6-bit floats (E3M2)]
  fp4: [a 4-bit float (E2M1), 4-bit floats (E2M1)]
  f4: [a 4-bit float (E2M1), 4-bit floats (E2M1)]
  f8f6f4: ["a float of 8, 6 or 4 bits", "floats of 8, 6 or 4 bits"]
  bf16f32: [a bfloat16, "bfloat16 values, rounded from sums of 32-bit floats"]
  byte: [a byte, bytes]
  ubyte: [an unsigned 8-bit integer, unsigned 8-bit integers, It is extended with zeros.]
  sbyte: [a signed 8-bit integer, signed 8-bit integers, It is extended by its sign.]
  short: [a 16-bit value, 16-bit values]
  ushort: [an unsigned 16-bit integer, unsigned 16-bit integers, It is extended with zeros.]
  sshort: [a signed 16-bit integer, signed 16-bit integers, It is extended by its sign.]
  dword: [a 32-bit value, 32-bit values]
  dwordx2: [a 64-bit value, 64-bit values]
  dwordx3: [96 bits, 96-bit values]
  dwordx4: [128 bits, 128-bit values]
  dwordx8: [256 bits, 256-bit values]
  dwordx16: [512 bits, 512-bit values]
  x: [one component, components]
  xy: [two components, components]
  xyz: [three components, components]
  xyzw: [four components, components]
  x2: [a 64-bit value, 64-bit values]
  flt: [a float, floats]
  int: [a signed integer, signed integers]
  uint: [an unsigned integer, unsigned integers]

comparisons:
  eq: "if `src0 == src1`"
  ne: "if `src0 != src1`"
  lg: "if `src0 < src1` or `src0 > src1`"
  lt: "if `src0 < src1`"
  le: "if `src0 <= src1`"
  gt: "if `src0 > src1`"
  ge: "if `src0 >= src1`"
  neq: "if `src0 != src1` or either is NaN"
  nlg: "if `src0 == src1` or either is NaN"
  nlt: "if `src0 >= src1` or either is NaN"
  nle: "if `src0 > src1` or either is NaN"
  ngt: "if `src0 <= src1` or either is NaN"
  nge: "if `src0 < src1` or either is NaN"
  o: "if neither source is NaN"
  u: "if either source is NaN"
  f: "in no case"
  t: "in every case"
  tru: "in every case"

# Mnemonics whose meaning changed between generations.
exceptions:
  - { mnemonics: [v_add_u32, v_add_i32], on: { before: [9, 0] },
      text: "Adds 32-bit integers, with a carry out: `dst = src0 + src1`. Each lane's unsigned carry goes to its bit of `sdst`." }
  - { mnemonics: [v_sub_u32, v_sub_i32], on: { before: [9, 0] },
      text: "Subtracts 32-bit integers, with a borrow out: `dst = src0 - src1`. Each lane's unsigned borrow goes to its bit of `sdst`." }
  - { mnemonics: [v_subrev_u32, v_subrev_i32], on: { before: [9, 0] },
      text: "Subtracts 32-bit integers in reverse, with a borrow out: `dst = src1 - src0`. Each lane's unsigned borrow goes to its bit of `sdst`." }
  - { mnemonics: [s_waitcnt], on: { from: [12, 0] },
      text: "Waits until all of the wave's operations are done, whatever its operand says. `s_wait_loadcnt`, `s_wait_dscnt` and the like wait for less." }

groups:
  arithmetic:
    stems:
      add: "Adds {types}: `dst = src0 + src1`."
      sub: "Subtracts {types}: `dst = src0 - src1`."
      mul: "Multiplies {types}: `dst = src0 * src1`."
      mul_i32: "Multiplies 32-bit integers, and keeps the low 32 bits of the product. It serves signed and unsigned values alike."
      mul_u64: "Multiplies 64-bit integers, and keeps the low 64 bits of the product."
      mul_hi: "Multiplies {sources}, and keeps the bits of the product from 32 up."
      fmac: "Multiplies {types} and adds to the result, rounding once: `dst = src0 * src1 + dst`."
      fmaak: "Multiplies {types} and adds a literal, rounding once: `dst = src0 * src1 + imm`."
      fmamk: "Multiplies {type} by a literal and adds, rounding once: `dst = src0 * imm + src1`."
      min: "Takes the smaller of two {types}."
      max: "Takes the larger of two {types}."
      minimum: "Takes the smaller of two {types}, or NaN if either is one. It counts -0 as less than +0."
      maximum: "Takes the larger of two {types}, or NaN if either is one. It counts -0 as less than +0."
      ceil: "Rounds {type} up to a whole number."
      floor: "Rounds {type} down to a whole number."
      trunc: "Rounds {type} towards zero to a whole number."
      rndne: "Rounds {type} to the nearest whole number, and a tie to the even one."
      mov: "Copies {type}: `dst = src0`."
      cvt: "Converts {source} to {type}."
      cvt_i32_f32: &to-integer "Converts {source} to {type}, rounding towards zero. A value out of range saturates, and NaN gives 0."
      cvt_u32_f32: *to-integer
      cvt_i32_f64: *to-integer
      cvt_u32_f64: *to-integer
      cvt_i16_f16: *to-integer
      cvt_u16_f16: *to-integer
      cvt_pk_rtz: &pack-to-zero "Converts two {sources} to {types}, rounding towards zero, and packs them. `src0` gives the low half."
      cvt_pkrtz: *pack-to-zero
      clz: &leading-zeros "Counts the zero bits above the highest set bit of {source}. It gives -1 for 0."
      ctz: &trailing-zeros "Finds the position of the lowest set bit of {source}. It gives -1 for 0."
      cls: &leading-signs "Counts the leading bits of {source} that equal its sign bit. It gives -1 for 0 and for -1."
      ffbh: *leading-zeros
      ffbh_i32: *leading-signs
      ffbl: *trailing-zeros
      ff1: *trailing-zeros
      flbit: *leading-zeros
      flbit_i32: *leading-signs
      flbit_i32_i64: *leading-signs
      bfm: "Makes a mask of `src0` bits that starts at bit `src1`: `dst = ((1 << src0) - 1) << src1`."
      brev: &reverse "Reverses the order of the bits of {type}."
      bfrev: *reverse
    qualifiers:
      num: "A NaN loses to a number."
      nc: "It gives no carry."

  scalar:
    stems:
      add_u32: &scalar-add "Adds unsigned 32-bit integers: `dst = src0 + src1`. SCC gets the carry."
      add_co_u32: *scalar-add
      add_i32: &scalar-add-signed "Adds signed 32-bit integers: `dst = src0 + src1`. SCC tells whether the sum overflowed, which is not a carry."
      add_co_i32: *scalar-add-signed
      addc: &scalar-add-carry "Adds with the carry in SCC: `dst = src0 + src1 + SCC`. SCC gets the new carry, so this is the high half of a 64-bit sum."
      add_co_ci: *scalar-add-carry
      sub_u32: &scalar-sub "Subtracts unsigned 32-bit integers: `dst = src0 - src1`. SCC gets the borrow."
      sub_co_u32: *scalar-sub
      sub_i32: &scalar-sub-signed "Subtracts signed 32-bit integers: `dst = src0 - src1`. SCC tells whether the difference overflowed, which is not a borrow."
      sub_co_i32: *scalar-sub-signed
      subb: &scalar-sub-borrow "Subtracts with the borrow in SCC: `dst = src0 - src1 - SCC`. SCC gets the new borrow."
      sub_co_ci: *scalar-sub-borrow
      addk: &scalar-addk "Adds a signed 16-bit constant to a register: `dst = dst + imm`. SCC tells whether the signed sum overflowed."
      addk_co: *scalar-addk
      mulk: "Multiplies a register by a signed 16-bit constant: `dst = dst * imm`."
      movk: "Sets a register to a 16-bit constant, extended by its sign. So `0x8000` gives `0xffff8000`."
      cmov: "Copies {type} if SCC is 1, and otherwise leaves `dst` as it is."
      cmovk: "Sets a register to a sign-extended 16-bit constant if SCC is 1, and otherwise leaves it as it is."
      cselect: "Chooses {type} by SCC: `dst = SCC ? src0 : src1`."
      abs: "Takes the absolute value of {type}. SCC tells whether the result is not 0."
      absdiff: "Takes the absolute difference of {types}: `dst = |src0 - src1|`. SCC tells whether the result is not 0."
      min_i32: &scalar-min "Takes the smaller of two {types}. SCC tells whether `src0 < src1`."
      min_u32: *scalar-min
      max_i32: &scalar-max "Takes the larger of two {types}. SCC tells whether `src0` was chosen."
      max_u32: *scalar-max
      and: "Bitwise AND of {types}: `dst = src0 & src1`. SCC tells whether the result is not 0."
      or: "Bitwise OR of {types}: `dst = src0 | src1`. SCC tells whether the result is not 0."
      xor: "Bitwise XOR of {types}: `dst = src0 ^ src1`. SCC tells whether the result is not 0."
      not: "Inverts the bits of {type}: `dst = ~src0`. SCC tells whether the result is not 0."
      nand: "Bitwise NAND of {types}: `dst = ~(src0 & src1)`. SCC tells whether the result is not 0."
      nor: "Bitwise NOR of {types}: `dst = ~(src0 | src1)`. SCC tells whether the result is not 0."
      xnor: "Bitwise XNOR of {types}: `dst = ~(src0 ^ src1)`. SCC tells whether the result is not 0."
      andn2: &and-not "Clears in {type} the bits of another: `dst = src0 & ~src1`. SCC tells whether the result is not 0."
      and_not1: *and-not
      orn2: &or-not "Bitwise OR of {type} with the inverse of another: `dst = src0 | ~src1`. SCC tells whether the result is not 0."
      or_not1: *or-not
      and_saveexec: "Saves EXEC in `dst`, then keeps only the lanes in `src0`: `EXEC = src0 & EXEC`. This opens a divergent `if`. SCC tells whether any lane is left."
      or_saveexec: "Saves EXEC in `dst`, then turns on the lanes in `src0`: `EXEC = src0 | EXEC`. SCC tells whether any lane is on."
      xor_saveexec: "Saves EXEC in `dst`, then flips the lanes in `src0`: `EXEC = src0 ^ EXEC`. SCC tells whether any lane is on."
      nand_saveexec: "Saves EXEC in `dst`, then sets `EXEC = ~(src0 & EXEC)`. SCC tells whether any lane is on."
      nor_saveexec: "Saves EXEC in `dst`, then sets `EXEC = ~(src0 | EXEC)`. SCC tells whether any lane is on."
      xnor_saveexec: "Saves EXEC in `dst`, then sets `EXEC = ~(src0 ^ EXEC)`. SCC tells whether any lane is on."
      andn1_saveexec: &andn1-save "Saves EXEC in `dst`, then turns off the lanes in `src0`: `EXEC = ~src0 & EXEC`. SCC tells whether any lane is left."
      and_not0_saveexec: *andn1-save
      andn2_saveexec: &andn2-save "Saves EXEC in `dst`, then switches to the lanes of `src0` that were off: `EXEC = src0 & ~EXEC`. SCC tells whether any lane is on."
      and_not1_saveexec: *andn2-save
      orn1_saveexec: &orn1-save "Saves EXEC in `dst`, then sets `EXEC = ~src0 | EXEC`. SCC tells whether any lane is on."
      or_not0_saveexec: *orn1-save
      orn2_saveexec: &orn2-save "Saves EXEC in `dst`, then sets `EXEC = src0 | ~EXEC`. SCC tells whether any lane is on."
      or_not1_saveexec: *orn2-save
      andn1_wrexec: &andn1-write "Sets both EXEC and `dst` to `~src0 & EXEC`. SCC tells whether any lane is left."
      and_not0_wrexec: *andn1-write
      andn2_wrexec: &andn2-write "Sets both EXEC and `dst` to `src0 & ~EXEC`. SCC tells whether any lane is on."
      and_not1_wrexec: *andn2-write
      lshl: "Shifts {type} left: `dst = src0 << src1`. The count is taken modulo the width. SCC tells whether the result is not 0."
      lshr: "Shifts {type} right, filling with zeros: `dst = src0 >> src1`. The count is taken modulo the width. SCC tells whether the result is not 0."
      ashr: "Shifts {type} right, filling with its sign: `dst = src0 >> src1`. The count is taken modulo the width. SCC tells whether the result is not 0."
      lshl1_add: "Doubles and adds: `dst = (src0 << 1) + src1`. SCC tells whether the result passed 32 bits."
      lshl2_add: "Multiplies by 4 and adds: `dst = (src0 << 2) + src1`. SCC tells whether the result passed 32 bits."
      lshl3_add: "Multiplies by 8 and adds: `dst = (src0 << 3) + src1`. SCC tells whether the result passed 32 bits."
      lshl4_add: "Multiplies by 16 and adds: `dst = (src0 << 4) + src1`. SCC tells whether the result passed 32 bits."
      bfe: "Extracts a bit field from `src0`, as {type}. The low bits of `src1` give its first bit, and bits 22:16 its width. SCC tells whether the result is not 0."
      bcnt0: "Counts the zero bits of {source}. SCC tells whether there are any."
      bcnt1: "Counts the set bits of {source}. SCC tells whether there are any."
      ff0: "Finds the position of the lowest zero bit of {source}. It gives -1 if there is none."
      bitcmp0: "Sets SCC if bit `src1` of `src0`, {type}, is 0."
      bitcmp1: "Sets SCC if bit `src1` of `src0`, {type}, is 1."
      bitset0: "Clears bit `src0` of {type} in `dst`, and keeps the others."
      bitset1: "Sets bit `src0` of {type} in `dst`, and keeps the others."
      bitreplicate: "Doubles each bit of a 32-bit value, giving 64 bits."
      quadmask: "Reduces each group of four bits of {type} to one bit, set if any of the four is. SCC tells whether the result is not 0."
      wqm: "Sets all four bits of each group of four in {type} that has any set, for whole quad mode. SCC tells whether the result is not 0."
      sext: "Extends {source} to 32 bits by its sign."
      pack_ll: "Packs two halves: the low half of `src0` below the low half of `src1`."
      pack_lh: "Packs two halves: the low half of `src0` below the high half of `src1`."
      pack_hl: "Packs two halves: the high half of `src0` below the low half of `src1`."
      pack_hh: "Packs two halves: the high half of `src0` below the high half of `src1`."
      cvt_hi: "Converts the 16-bit float in the high half of `src0` to a 32-bit float."
      cmp: "Compares {types}, and sets SCC {holds}. Otherwise SCC becomes 0."
      cmpk: "Compares a register with a 16-bit constant as {types}, and sets SCC {holds}. Otherwise SCC becomes 0. Here `src1` is the constant, extended to 32 bits as the type says."
      movrels: "Copies {type} from the SGPR that lies M0 places after `src0`."
      movreld: "Copies {type} to the SGPR that lies M0 places after `dst`."
      movrelsd_2: "Copies between SGPRs chosen at run time. Bits 9:0 of M0 are added to the number of `src0`, and bits 25:16 to that of `dst`."

  control:
    stems:
      nop: "Does nothing for `imm + 1` wait states. It separates instructions whose dependency the hardware does not check."
      endpgm: "Ends the wave. Its stores still complete."
      endpgm_saved: "Ends a wave whose state has been saved for a context switch."
      endpgm_ordered_ps_done: "Leaves the ordered section of a pixel shader, and ends the wave."
      code_end: "Pads the end of the code, so that prefetching stays in valid memory. It traps if it is run."
      branch: "Jumps to a label. It reaches 32,768 words back and 32,767 ahead."
      cbranch_scc0: "Jumps to a label if SCC is 0."
      cbranch_scc1: "Jumps to a label if SCC is 1."
      cbranch_vccz: "Jumps to a label if no lane has its bit set in VCC."
      cbranch_vccnz: "Jumps to a label if any lane has its bit set in VCC."
      cbranch_execz: "Jumps to a label if no lane is active, to skip code that would do nothing."
      cbranch_execnz: "Jumps to a label if any lane is active."
      cbranch_cdbgsys: "Jumps to a label if the system debug flag is set."
      cbranch_cdbguser: "Jumps to a label if the user debug flag is set."
      cbranch_cdbgsys_or_user: "Jumps to a label if the system or the user debug flag is set."
      cbranch_cdbgsys_and_user: "Jumps to a label if both the system and the user debug flags are set."
      cbranch_g_fork: "Splits the active lanes by the mask in `src0` between the address in `src1` and the next instruction. One part waits on a stack in SGPRs until `s_cbranch_join`."
      cbranch_i_fork: "Splits the active lanes by a mask between a label and the next instruction. One part waits on a stack in SGPRs until `s_cbranch_join`."
      cbranch_join: "Ends one part of a fork, and runs the other if it is still waiting."
      subvector_loop_begin: "Starts a loop that runs the two halves of a wave of 64 lanes in turn."
      subvector_loop_end: "Ends a pass of the loop that `s_subvector_loop_begin` started, and jumps back for the second half of the wave."
      getpc: &get-pc "Puts the address of the next instruction in `dst`."
      get_pc: *get-pc
      setpc: &set-pc "Jumps to the address in `src0`. It serves for returns and for long jumps."
      set_pc: *set-pc
      swappc: &swap-pc "Calls the address in `src0`, and puts the return address in `dst`."
      swap_pc: *swap-pc
      call: "Calls a label, and puts the return address in `dst`."
      add_pc: "Jumps by the signed number of bytes in `src0`, counted from the next instruction."
      rfe: "Returns from the trap handler to the address in `src0`."
      rfe_restore: "Returns from the trap handler to the address in `src0`, after a context switch."
      trap: "Enters the trap handler, with `imm` as the reason. Under ROCm, 2 aborts the dispatch and 3 is a debug trap."
      barrier: "Waits until every wave of the work-group has reached a barrier or ended. It does not wait for memory: put `s_waitcnt` before it if other waves read what this one wrote."
      barrier_signal: "Tells a barrier that this wave has arrived, without waiting. -1 is the barrier of the work-group. `s_barrier_wait` does the waiting."
      barrier_signal_isfirst: "Tells a barrier that this wave has arrived, and sets SCC if it is the first to do so."
      barrier_wait: "Waits until every wave has signalled a barrier. -1 is the barrier of the work-group. It does not wait for memory."
      barrier_init: "Sets how many waves take part in a named barrier."
      barrier_join: "Makes this wave a member of a named barrier."
      barrier_leave: "Takes this wave out of the named barrier that it joined."
      get_barrier_state: "Reads the state of a barrier: its members, and how many have signalled."
      wakeup: "Wakes the waves of the work-group that are in `s_sleep`."
      wakeup_barrier: "Wakes the sleeping waves that belong to a named barrier."
      sleep: "Suspends the wave for about `64 * imm` clock cycles."
      sleep_var: "Suspends the wave for about `64 * src0` clock cycles."
      monitor_sleep: "Suspends the wave until memory that a monitoring load read has changed, or a time has passed."
      waitcnt: "Waits until each counter named has fallen to its count or below. A loaded register must not be used before the wait that covers its load."
      waitcnt_vmcnt: "Waits until at most `imm` vector memory loads are outstanding. The register is normally `null`."
      waitcnt_vscnt: "Waits until at most `imm` vector memory stores are outstanding. The register is normally `null`."
      waitcnt_lgkmcnt: "Waits until `lgkmcnt`, which counts LDS, scalar memory and message operations, is at most `imm`. The register is normally `null`."
      waitcnt_expcnt: "Waits until at most `imm` exports have yet to read their registers. The register is normally `null`."
      waitcnt_depctr: &wait-alu "Waits for dependencies between ALU instructions that the hardware does not check. Each `depctr_` field gives how many may stay outstanding."
      wait_alu: *wait-alu
      wait_loadcnt: "Waits until at most `imm` vector memory loads, and atomics that return a value, are outstanding."
      wait_storecnt: "Waits until at most `imm` vector memory stores, and atomics that return nothing, are outstanding."
      wait_dscnt: "Waits until at most `imm` LDS operations are outstanding."
      wait_kmcnt: "Waits until `kmcnt`, which counts scalar loads and messages, is at most `imm`. Scalar loads finish in any order, so only 0 is sure to cover one."
      wait_samplecnt: "Waits until at most `imm` image samples and gathers are outstanding."
      wait_bvhcnt: "Waits until at most `imm` ray intersections are outstanding."
      wait_expcnt: "Waits until at most `imm` exports and parameter loads are outstanding."
      wait_xcnt: "Waits until at most `imm` memory operations have yet to translate their addresses, and so might be replayed."
      wait_asynccnt: "Waits until at most `imm` asynchronous copies between global memory and LDS are outstanding."
      wait_tensorcnt: "Waits until at most `imm` tensor copies are outstanding."
      wait_loadcnt_dscnt: "Waits for vector memory loads and LDS operations at once. Bits 13:8 of `imm` give `loadcnt`, and bits 5:0 give `dscnt`."
      wait_storecnt_dscnt: "Waits for vector memory stores and LDS operations at once. Bits 13:8 of `imm` give `storecnt`, and bits 5:0 give `dscnt`."
      wait_idle: "Waits until all of the wave's operations are done."
      wait_event: "Waits for an event, such as this wave's turn to export."
      delay_alu: "Tells the scheduler that a coming instruction depends on a recent one, so that it can run another wave meanwhile. It affects only speed."
      clause: "Keeps the next instructions together, with no other wave's of their kind between them. Their number is one more than bits 5:0 of `imm`."
      setprio: "Sets the wave's priority, from 0 to 3. A wave of higher priority issues first."
      setprio_inc_wg: "Sets the wave's priority, and raises that of the other waves of its work-group on this SIMD."
      sethalt: "Halts the wave if bit 0 of `imm` is 1, and lets it go on if it is 0."
      setkill: "Kills the wave if bit 0 of `imm` is 1. It is meant for debugging."
      setvskip: "Sets VSKIP to bit `src1` of `src0`. While it is 1, vector instructions are skipped."
      getreg: "Reads bits of a hardware register into the low bits of `dst`."
      setreg: "Writes the low bits of an SGPR to bits of a hardware register."
      setreg_imm32: "Writes the low bits of a literal to bits of a hardware register."
      round_mode: "Sets how floats are rounded. Bits 1:0 are for 32 bits, and bits 3:2 for 16 and 64: 0 is to nearest even, 1 up, 2 down and 3 towards zero."
      denorm_mode: "Sets whether denormal floats are kept. Bits 1:0 are for 32 bits, and bits 3:2 for 16 and 64: 0 flushes inputs and results to zero, and 3 keeps both."
      sendmsg: "Sends a message to the hardware outside the wave. Some messages take data from M0."
      sendmsghalt: "Sends a message to the hardware outside the wave, and halts."
      sendmsg_rtn: "Asks the hardware outside the wave for {type}, such as the real time. The answer needs a wait, as a scalar load does."
      set_gpr_idx_on: "Starts to add the index in `src0` to the VGPR numbers of the operands that `gpr_idx(…)` names. It keeps the index and the mode in M0."
      set_gpr_idx_off: "Stops adding an index to VGPR numbers."
      set_gpr_idx_idx: "Changes the index that is added to VGPR numbers, in bits 7:0 of M0."
      set_gpr_idx_mode: "Changes which operands have an index added to their VGPR numbers, in bits 15:12 of M0."
      set_vgpr_msb: "Chooses the bank of 256 VGPRs that each operand of later instructions refers to. From bit 0, `imm` has two bits each for `src0`, `src1`, `src2` and `dst`."
      alloc_vgpr: "Changes how many VGPRs the wave has, in dynamic VGPR mode. SCC tells whether it succeeded."
      icache_inv: "Invalidates the instruction cache."
      inst_prefetch: &prefetch-distance "Sets how many cache lines ahead instructions are fetched."
      set_inst_prefetch_distance: *prefetch-distance
      get_shader_cycles: "Reads the 64-bit count of shader clock cycles."
      incperflevel: "Raises a level that performance counters can watch."
      decperflevel: "Lowers a level that performance counters can watch."
      ttracedata: "Writes M0 to the thread trace."
      ttracedata_imm: "Writes `imm` to the thread trace."
      version: "Tells tools which instruction set and wave size the code is for. It runs as a no-op."

  scalar_memory:
    stems:
      load: "Loads {type} from {memory} into SGPRs, once for the whole wave.{widened} Scalar loads finish in any order, so wait for a count of 0 before using the result."
      store: "Stores {type} from SGPRs to {memory}. It stays in the scalar cache until `s_dcache_wb`."
      memtime: "Reads the 64-bit count of shader clock cycles. The result needs a wait, as a scalar load does."
      memrealtime: "Reads a 64-bit clock that ticks at a fixed rate. The result needs a wait, as a scalar load does."
      get_waveid_in_workgroup: "Reads the number of this wave within its work-group."
      dcache_inv: "Invalidates the scalar data cache."
      dcache_inv_vol: "Invalidates the volatile lines of the scalar data cache."
      dcache_wb: "Writes the scalar data cache back, so that scalar stores reach memory."
      dcache_wb_vol: "Writes the volatile lines of the scalar data cache back."
      dcache_discard: "Drops one line of the scalar data cache without writing it back."
      dcache_discard_x2: "Drops two neighbouring lines of the scalar data cache without writing them back."
      gl1_inv: "Invalidates the L1 cache, which the compute units of a shader array share."
      atc_probe: "Fetches the translation of an address ahead of its use."
      atc_probe_buffer: "Fetches the translation of an address in a buffer ahead of its use."
      prefetch_data: "Fetches data from {memory} into the scalar cache ahead of its use."
      prefetch_data_pc_rel: "Fetches data into the scalar cache ahead of its use, from an address relative to this instruction."
      prefetch_inst: "Fetches code into the instruction cache ahead of its use."
      prefetch_inst_pc_rel: "Fetches code into the instruction cache ahead of its use, from an address relative to this instruction."
    qualifiers:
      atomic: "With `glc` it returns the old value, in the register of `data`."

  vector:
    stems:
      nop: "Does nothing, in the vector ALU."
      illegal: "Raises an illegal instruction exception. Its word is all zeros, so running into empty memory traps."
      pipeflush: "Flushes the vector ALU's cache of recent results."
      clrexcp: "Clears the wave's floating-point exception flags."
      add_co: "Adds 32-bit integers, with a carry out: `dst = src0 + src1`. Each lane's carry goes to its bit of `sdst`."
      sub_co: "Subtracts 32-bit integers, with a borrow out: `dst = src0 - src1`. Each lane's borrow goes to its bit of `sdst`."
      subrev_co: "Subtracts 32-bit integers in reverse, with a borrow out: `dst = src1 - src0`. Each lane's borrow goes to its bit of `sdst`."
      addc: &add-carry "Adds 32-bit integers with a carry in and out: `dst = src0 + src1 + carry`. A lane's carry comes from its bit of `src2` and goes to its bit of `sdst`."
      addc_co: *add-carry
      add_co_ci: *add-carry
      subb: &sub-borrow "Subtracts 32-bit integers with a borrow in and out: `dst = src0 - src1 - borrow`. A lane's borrow comes from its bit of `src2` and goes to its bit of `sdst`."
      subb_co: *sub-borrow
      sub_co_ci: *sub-borrow
      subbrev: &subrev-borrow "Subtracts 32-bit integers in reverse, with a borrow in and out: `dst = src1 - src0 - borrow`. A lane's borrow comes from its bit of `src2` and goes to its bit of `sdst`."
      subbrev_co: *subrev-borrow
      subrev_co_ci: *subrev-borrow
      subrev: "Subtracts {types} in reverse: `dst = src1 - src0`. This lets a constant or an SGPR be what is subtracted."
      add3: "Adds three 32-bit integers: `dst = src0 + src1 + src2`."
      add_lshl: "Adds 32-bit integers, then shifts left: `dst = (src0 + src1) << src2`."
      lshl_add: "Shifts {type} left, then adds: `dst = (src0 << src1) + src2`."
      lshl_add_u64: "Shifts a 64-bit integer left, then adds: `dst = (src0 << src1) + src2`. CDNA supports shifts of 0 to 4."
      lshl_or: "Shifts left, then merges: `dst = (src0 << src1) | src2`."
      add_max: "Adds {types}, then takes the larger of the sum and `src2`."
      add_min: "Adds {types}, then takes the smaller of the sum and `src2`."
      xad: "XORs, then adds: `dst = (src0 ^ src1) + src2`."
      mul_lo: "Multiplies {types}, and keeps the low half of the product."
      mul_i32_i24: &mul24 "Multiplies the low 24 bits of each source as {sources}, and keeps the low 32 bits of the product."
      mul_u32_u24: *mul24
      mul_legacy: &mul-legacy "Multiplies {types}, where 0 times anything, even infinity or NaN, is 0."
      mul_dx9_zero: *mul-legacy
      mullit: "Multiplies 32-bit floats with the special cases of Direct3D's `lit`, for specular lighting."
      mad: "Multiplies {sources} and adds {type}: `dst = src0 * src1 + src2`."
      mad_f32: &mad-float "Multiplies and adds {types}, rounding after each step: `dst = src0 * src1 + src2`. Denormals are flushed to zero."
      mad_f16: *mad-float
      mad_u64_u32: &mad-wide "Multiplies {sources} to 64 bits and adds {type}: `dst = src0 * src1 + src2`. Each lane's overflow goes to its bit of `sdst`."
      mad_i64_i32: *mad-wide
      mad_co: *mad-wide
      mad_legacy: "Multiplies and adds {types}: `dst = src0 * src1 + src2`. This is gfx8's form, which has no `op_sel`."
      mad_legacy_f32: "Multiplies and adds 32-bit floats, where 0 times anything is 0: `dst = src0 * src1 + src2`."
      mac: "Multiplies {types} and adds to the result, rounding after each step: `dst = src0 * src1 + dst`."
      mac_legacy: "Multiplies {types} and adds to the result, where 0 times anything is 0: `dst = src0 * src1 + dst`."
      madak: "Multiplies {types} and adds a literal, rounding after each step: `dst = src0 * src1 + imm`."
      madmk: "Multiplies {type} by a literal and adds, rounding after each step: `dst = src0 * imm + src1`."
      fma: "Multiplies and adds {types}, rounding once: `dst = src0 * src1 + src2`."
      fma_legacy_f16: "Multiplies and adds 16-bit floats, rounding once: `dst = src0 * src1 + src2`. This is gfx8's form, which has no `op_sel`."
      fma_legacy: &fma-legacy "Multiplies and adds {types}, rounding once, where 0 times anything is 0: `dst = src0 * src1 + src2`."
      fma_dx9_zero: *fma-legacy
      fmac_legacy: &fmac-legacy "Multiplies {types} and adds to the result, rounding once, where 0 times anything is 0: `dst = src0 * src1 + dst`."
      fmac_dx9_zero: *fmac-legacy
      fma_mix: &mix "Multiplies and adds a mix of 16-bit and 32-bit floats, giving 32 bits: `dst = src0 * src1 + src2`. A 1 in `op_sel_hi` makes a source 16 bits, and `op_sel` then picks its half."
      mad_mix: *mix
      fma_mix_f32_bf16: "Multiplies and adds a mix of bfloat16 values and 32-bit floats, giving 32 bits: `dst = src0 * src1 + src2`. A 1 in `op_sel_hi` makes a source a bfloat16, and `op_sel` then picks its half."
      fma_mixlo: &mix-low "Multiplies and adds a mix of {types} and 32-bit floats, and puts {type} in the low half of `dst`. The high half is kept. A 1 in `op_sel_hi` makes a source 16 bits, and `op_sel` then picks its half."
      mad_mixlo: *mix-low
      fma_mixhi: &mix-high "Multiplies and adds a mix of {types} and 32-bit floats, and puts {type} in the high half of `dst`. The low half is kept. A 1 in `op_sel_hi` makes a source 16 bits, and `op_sel` then picks its half."
      mad_mixhi: *mix-high
      dot2: "Adds to `src2` the dot product of two pairs of {sources}, giving {type}."
      dot4: "Adds to `src2` the dot product of two sets of four {sources}, giving {type}."
      dot8: "Adds to `src2` the dot product of two sets of eight {sources}, giving {type}."
      dot4_f32_fp8_bf8: "Adds to `src2` the dot product of four 8-bit floats (E4M3) in `src0` and four (E5M2) in `src1`, giving a 32-bit float."
      dot4_f32_bf8_fp8: "Adds to `src2` the dot product of four 8-bit floats (E5M2) in `src0` and four (E4M3) in `src1`, giving a 32-bit float."
      dot2c: &dot2-accumulate "Adds the dot product of two pairs of {sources} to {type} in `dst`."
      dot2acc: *dot2-accumulate
      dot4c: "Adds the dot product of two sets of four {sources} to {type} in `dst`."
      dot8c: "Adds the dot product of two sets of eight {sources} to {type} in `dst`."
      min3: "Takes the smallest of three {types}."
      max3: "Takes the largest of three {types}."
      med3: "Takes the middle one of three {types}. With two bounds, this clamps a value."
      minimum3: "Takes the smallest of three {types}, or NaN if any is one."
      maximum3: "Takes the largest of three {types}, or NaN if any is one."
      minmax: "Takes a minimum, then a maximum, of {types}: `dst = max(min(src0, src1), src2)`."
      maxmin: "Takes a maximum, then a minimum, of {types}: `dst = min(max(src0, src1), src2)`."
      minimummaximum: "Takes `max(min(src0, src1), src2)` of {types}, or NaN if any is one."
      maximumminimum: "Takes `min(max(src0, src1), src2)` of {types}, or NaN if any is one."
      min_legacy: "Takes the smaller of two {types} by one comparison, so that a NaN gives `src1`."
      max_legacy: "Takes the larger of two {types} by one comparison, so that a NaN gives `src1`."
      and: "Bitwise AND of {types}: `dst = src0 & src1`."
      or: "Bitwise OR of {types}: `dst = src0 | src1`."
      xor: "Bitwise XOR of {types}: `dst = src0 ^ src1`."
      xnor: "Bitwise XNOR of {types}: `dst = ~(src0 ^ src1)`."
      not: "Inverts the bits of {type}: `dst = ~src0`."
      or3: "Bitwise OR of three values: `dst = src0 | src1 | src2`."
      xor3: "Bitwise XOR of three values: `dst = src0 ^ src1 ^ src2`."
      and_or: "Masks, then merges: `dst = (src0 & src1) | src2`."
      bitop3: "Any bitwise function of three {types}. `bitop3:` is its truth table, indexed by `src0 << 2 | src1 << 1 | src2`."
      bitop2: "Any bitwise function of two {types}, whose truth table is in `bitop3:`."
      lshl: "Shifts {type} left: `dst = src0 << src1`."
      lshr: "Shifts {type} right, filling with zeros: `dst = src0 >> src1`."
      ashr: "Shifts {type} right, filling with its sign: `dst = src0 >> src1`."
      lshlrev: "Shifts {type} left, with the count first: `dst = src1 << src0`. The count is taken modulo the width."
      lshrrev: "Shifts {type} right, filling with zeros, with the count first: `dst = src1 >> src0`. The count is taken modulo the width."
      ashrrev: "Shifts {type} right, filling with its sign, with the count first: `dst = src1 >> src0`. The count is taken modulo the width."
      ashr_pk: "Shifts two {sources} right by `src2`, saturates them to {types}, and packs them into 16 bits."
      bfe: "Extracts `src2` bits of `src0` from bit `src1` up, as {type}."
      bfi: "Merges two values under a mask: `dst = (src0 & src1) | (~src0 & src2)`."
      alignbit: "Takes 32 bits from the 64 of `src0` (high) and `src1` (low), starting at bit `src2`. With equal sources it rotates right."
      alignbyte: "Takes 32 bits from the 64 of `src0` (high) and `src1` (low), starting at byte `src2`."
      perm: "Builds a value byte by byte, as the four bytes of `src2` choose. 0 to 3 pick a byte of `src1`, 4 to 7 a byte of `src0`, 8 to 11 spread a sign bit, 12 gives `0x00` and more gives `0xff`."
      perm_pk16: "Looks up sixteen {types} in a table held by `src0` and `src1`, by the 4-bit indices in `src2`."
      bcnt: "Counts the set bits of `src0`, and adds `src1`."
      mbcnt_lo: "Counts the bits of `src0` that stand for lower lanes among lanes 0 to 31, and adds `src1`. With `v_mbcnt_hi_u32_b32` and masks of -1, it gives the lane's number."
      mbcnt_hi: "Counts the bits of `src0` that stand for lower lanes among lanes 32 to 63, and adds `src1`. After `v_mbcnt_lo_u32_b32` and with masks of -1, it gives the lane's number."
      pack: "Packs two 16-bit floats into one register. `src0` gives the low half."
      sat_pk: "Saturates two packed {sources} to {types}, and packs them into 16 bits."
      sat_pk4: "Saturates four packed {sources} to {types}, and packs them into 16 bits."
      cndmask: "Chooses {type} by the lane's bit in a mask: `dst = mask ? src1 : src0`. The mask is VCC, or SGPRs in the long encoding."
      cmp: "Compares {types}, and sets a lane's bit of `dst` {holds}. The other bits, and those of inactive lanes, become 0."
      cmpx: "Compares {types}, and keeps a lane active {holds}. The result goes to EXEC, and before gfx10 to `dst` as well."
      cmps: "Compares {types}, and sets a lane's bit of `dst` {holds}. The other bits become 0. Any NaN raises the invalid exception."
      cmpsx: "Compares {types}, and keeps a lane active {holds}. The result goes to EXEC and `dst`. Any NaN raises the invalid exception."
      cmp_class: "Sets each lane's bit of `dst` to whether {type} is of a class in the mask `src1`. From bit 0 the classes are signalling NaN, quiet NaN, -infinity, -normal, -denormal, -0, +0, +denormal, +normal and +infinity."
      cmpx_class: "Keeps active only the lanes where {type} is of a class in the mask `src1`. From bit 0 the classes are signalling NaN, quiet NaN, -infinity, -normal, -denormal, -0, +0, +denormal, +normal and +infinity."
      rcp: "Approximates the reciprocal of {type}: `dst = 1 / src0`."
      rcp_iflag: "Approximates the reciprocal of {type}, as a step of integer division. It can raise only the integer divide-by-zero exception."
      rcp_clamp: "Approximates the reciprocal of {type}, giving the largest finite value in place of infinity."
      rcp_legacy: "Approximates the reciprocal of {type}, giving 0 in place of infinity."
      rsq: "Approximates the reciprocal square root of {type}: `dst = 1 / sqrt(src0)`."
      rsq_clamp: "Approximates the reciprocal square root of {type}, giving the largest finite value in place of infinity."
      rsq_legacy: "Approximates the reciprocal square root of {type}, giving 0 in place of infinity."
      sqrt: "Approximates the square root of {type}."
      exp: "Raises 2 to the power of {type}. For e to the power of x, multiply x by log2(e) first."
      exp_legacy: "Raises 2 to the power of {type}, with the precision of older processors."
      log: "Takes the base-2 logarithm of {type}."
      log_clamp: "Takes the base-2 logarithm of {type}, giving the lowest finite value in place of -infinity."
      log_legacy: "Takes the base-2 logarithm of {type}, with the precision of older processors."
      sin: "Takes the sine of {type} in turns: `dst = sin(2π * src0)`."
      cos: "Takes the cosine of {type} in turns: `dst = cos(2π * src0)`."
      tanh: "Takes the hyperbolic tangent of {type}."
      fract: "Takes the fractional part of {type}: `dst = src0 - floor(src0)`."
      ldexp: "Scales {type} by a power of two: `dst = src0 * 2^src1`, where `src1` is an integer."
      frexp_mant: "Takes the mantissa of {type}, with its sign, scaled to lie from 0.5 up to 1."
      frexp_exp: "Takes the exponent of {source} as {type}, to go with a mantissa from 0.5 up to 1."
      trig_preop: "Looks up 53 bits of 2/π, to reduce a large angle in `src0`. `src1` chooses which bits."
      div_scale: "Scales the numerator or the denominator of a division of {types}, so that its steps meet no denormal. `src0` is the one to scale, `src1` the denominator and `src2` the numerator. `sdst` tells `v_div_fmas` where to undo it."
      div_fmas: "The last multiply and add of a division of {types}. In the lanes set in VCC it undoes the scaling of `v_div_scale`."
      div_fixup: &div-fixup "Ends a division of {types}, by putting right its sign and special cases. `src0` is the quotient, `src1` the denominator and `src2` the numerator."
      div_fixup_legacy: *div-fixup
      cvt_f32_ubyte0: "Converts the unsigned byte in bits 7:0 to a 32-bit float."
      cvt_f32_ubyte1: "Converts the unsigned byte in bits 15:8 to a 32-bit float."
      cvt_f32_ubyte2: "Converts the unsigned byte in bits 23:16 to a 32-bit float."
      cvt_f32_ubyte3: "Converts the unsigned byte in bits 31:24 to a 32-bit float."
      cvt_flr: &convert-down "Converts {source} to {type}, rounding down."
      cvt_floor: *convert-down
      cvt_rpi: &convert-nearest "Converts {source} to {type}, rounding to the nearest and a tie up."
      cvt_nearest: *convert-nearest
      cvt_norm: "Converts {source} to {type} that is normalised, so that 1.0 becomes the largest value."
      cvt_off: "Converts a signed 4-bit integer to a 32-bit float in sixteenths, for the offset of a sample."
      cvt_pk: "Converts two {sources} to {types} at once. The narrower two are packed, with the first lowest."
      cvt_pk_u8_f32: "Converts a 32-bit float to an unsigned byte, and puts it in byte `src1` of a copy of `src2`."
      cvt_pkaccum: "Converts a 32-bit float to an unsigned byte, and puts it in byte `src1` of `dst`."
      cvt_pk_norm: &pack-normalised "Converts two {sources} to normalised {types}, and packs them. 1.0 becomes the largest value."
      cvt_pknorm: *pack-normalised
      cvt_scale_pk8: "Converts eight packed {sources} to {types}, and multiplies them by a scale that `scale_sel` picks from `src1`."
      cvt_scale_pk16: "Converts sixteen packed {sources} to {types}, and multiplies them by a scale that `scale_sel` picks from `src1`."
      cvt_pk8: "Converts eight {sources} to {types} at once."
      cvt_pk16: "Converts sixteen {sources} to {types} at once."
      cvt_pk32: "Converts 32 {sources} to {types} at once."
      cvt_2xpk16: "Converts two sets of sixteen {sources} to 32 packed {types}."
      prng: "Steps a pseudo-random number generator from the state in `src0`, as for stochastic rounding."
      readlane: "Copies to an SGPR the value that one lane has in a VGPR. `src1` names the lane, which need not be active."
      readfirstlane: "Copies to an SGPR the value that the lowest active lane has in a VGPR. With no active lane it reads lane 0."
      writelane: "Writes a scalar value to one lane of a VGPR, and keeps the others. `src1` names the lane, which need not be active."
      permlane16: "Gives each lane the value of any lane in its row of 16. `src1` and `src2` hold sixteen 4-bit choices, which all rows share."
      permlanex16: "Gives each lane the value of any lane in the other row of 16 within its 32. `src1` and `src2` hold sixteen 4-bit choices, which all rows share."
      permlane16_var: "Gives each lane the value of the lane in its row of 16 that its own `src1` names."
      permlanex16_var: "Gives each lane the value of the lane in the other row of 16 that its own `src1` names."
      permlane64: "Swaps the values of the two halves of a wave of 64 lanes. In a wave of 32 it does nothing."
      permlane16_swap: "Swaps the odd rows of 16 lanes of the first register with the even rows of the second. Both are written."
      permlane32_swap: "Swaps lanes 32 to 63 of the first register with lanes 0 to 31 of the second. Both are written."
      permlane_bcast: "Gives every lane the value of lane `src1` of its group, whose size is `src2`."
      permlane_up: "Gives each lane the value of the lane `src1` places below it in its group, whose size is `src2`."
      permlane_down: "Gives each lane the value of the lane `src1` places above it in its group, whose size is `src2`."
      permlane_xor: "Gives each lane the value of the lane whose number is its own XOR `src1`, within groups of size `src2`."
      permlane_idx_gen: "Works out for each lane the address that `ds_bpermute_b32` needs to read lane `src0` of its group, whose size is `src1`."
      swap: "Swaps {types} between two VGPRs."
      swaprel: "Swaps two VGPRs chosen at run time. Bits 9:0 of M0 are added to the number of `src0`, and bits 25:16 to that of `dst`."
      movrels: "Copies from the VGPR that lies M0 places after `src0`."
      movreld: "Copies to the VGPR that lies M0 places after `dst`."
      movrelsd: "Copies from the VGPR that lies M0 places after `src0` to the one M0 places after `dst`."
      movrelsd_2: "Copies between VGPRs chosen at run time. Bits 9:0 of M0 are added to the number of `src0`, and bits 25:16 to that of `dst`."
      pk_mov: "Copies two 32-bit values to a register pair: the low one from `src0`, and the high one from `src1`. `op_sel` picks the half of each source."
      accvgpr_read: "Copies an AGPR to a VGPR."
      accvgpr_write: "Copies a VGPR or a constant to an AGPR."
      accvgpr_mov: "Copies one AGPR to another."
      mfma_ld_scale: "Loads the scales of A and B for the MFMA that follows. `v_mfma_scale_…` includes this step."
      wmma_ld_scale_paired: "Loads the scales of A and B, one for each 32 values, for the WMMA that follows. `v_wmma_scale_…` includes this step."
      wmma_ld_scale16_paired: "Loads the scales of A and B, one for each 16 values, for the WMMA that follows. `v_wmma_scale16_…` includes this step."
      lerp: "Averages the four pairs of bytes of `src0` and `src1`. The lowest bit of each byte of `src2` says whether to round up."
      sad: "Adds to `src2` the absolute differences between the {types} in `src0` and those in `src1`."
      sad_hi: "Adds to `src2` the absolute differences of four pairs of bytes, shifted left by 16."
      msad: "Adds to `src2` the absolute differences of four pairs of bytes, leaving out those where `src1` has 0."
      qsad_pk: "Makes four sums of absolute differences of bytes, between `src1` and four overlapping windows of `src0`. They are added to the 16-bit values of `src2`."
      mqsad_pk: "Makes four sums of absolute differences of bytes, between `src1` and four overlapping windows of `src0`, leaving out bytes where `src1` has 0. They are added to the 16-bit values of `src2`."
      mqsad: "Makes four sums of absolute differences of bytes, between `src1` and four overlapping windows of `src0`, leaving out bytes where `src1` has 0. They are added to the 32-bit values of `src2`."
      cubeid: "Finds which face of a cube map, from 0 to 5, the direction in the three sources points at."
      cubema: "Takes twice the major axis of the direction in the three sources, for a cube map."
      cubesc: "Takes the S coordinate on the face of a cube map that the direction in the three sources points at."
      cubetc: "Takes the T coordinate on the face of a cube map that the direction in the three sources points at."
      screen_partition_4se: "Looks up which of four shader engines cover a rectangle of the screen."
      interp_mov: "Reads one term of a pixel shader's attribute from LDS, without interpolating."
      interp_p1: &interpolate-first "The first step of interpolating an attribute: `dst = P10 * i + P0`."
      interp_p1ll: *interpolate-first
      interp_p10: *interpolate-first
      interp_p1lv: "The first step of interpolating a 16-bit attribute, with P0 from a VGPR: `dst = P10 * i + P0`."
      interp_p2: &interpolate-second "The second step of interpolating an attribute, which adds `P20 * j` to the result of the first."
      interp_p2_legacy: *interpolate-second
    qualifiers:
      pk: "It is packed: each operand holds two values, which are worked on side by side. `op_sel` picks the half of each source for the low result, and `op_sel_hi` for the high one."
      dual: "It is one half of a dual instruction: the two around `::` issue together, in a wave of 32 lanes. Their sources must lie in different VGPR banks."
      s: "It works on one scalar value, and writes an SGPR."
      sr: "It rounds stochastically, with random bits from a further source."
      scalef32: "The last source is a 32-bit float whose exponent scales the values: widening multiplies by it, and narrowing divides."
      rtz: "It rounds towards zero."

  memory:
    stems:
      load: "Loads {type} for each lane from {memory}.{widened}"
      store: "Stores {type} for each lane to {memory}."
      load_format: "Loads {type} of an element for each lane from {memory}, converting from the buffer's format."
      store_format: "Stores {type} of an element for each lane to {memory}, converting to the buffer's format."
      load_lds: "Loads {type} for each lane from {memory} straight into LDS, with no VGPR. M0 gives the place in LDS, and the lanes' data lie there one after another."
      store_lds: "Stores {type} for each lane from LDS to {memory}, with no VGPR. M0 gives the place in LDS."
      load_async_to_lds: "Copies {type} for each lane from {memory} to the lane's own address in LDS, in the background. `s_wait_asynccnt` waits for it."
      store_async_from_lds: "Copies {type} for each lane from LDS to {memory}, in the background. `s_wait_asynccnt` waits for it."
      load_monitor: "Loads {type} for each lane from {memory}, and watches it for changes on behalf of `s_monitor_sleep`."
      load_block: "Loads up to 32 neighbouring VGPRs from {memory}. M0 is the mask of those to load."
      store_block: "Stores up to 32 neighbouring VGPRs to {memory}. M0 is the mask of those to store."
      load_tr: &transposed "Loads {type} of a matrix for each lane from {memory}, transposed across the lanes for a matrix instruction."
      load_tr4: &transposed4 "Loads a matrix of 4-bit values from {memory}, transposed across the lanes for a matrix instruction."
      load_tr6: &transposed6 "Loads a matrix of 6-bit values from {memory}, transposed across the lanes for a matrix instruction."
      load_tr8: &transposed8 "Loads a matrix of 8-bit values from {memory}, transposed across the lanes for a matrix instruction."
      load_tr16: &transposed16 "Loads a matrix of 16-bit values from {memory}, transposed across the lanes for a matrix instruction."
      prefetch: "Fetches the line at each lane's address into the cache ahead of its use."
      add: &atomic-add "Atomically adds `data` to {type} in {memory}."
      pk_add: &atomic-packed "Atomically adds `data` to a pair of {types} in {memory}."
      sub: &atomic-sub "Atomically subtracts `data` from {type} in {memory}."
      rsub: &atomic-rsub "Atomically replaces {type} in {memory} by `data` minus that value."
      csub: &atomic-clamp "Atomically subtracts `data` from {type} in {memory}, stopping at 0."
      sub_clamp: *atomic-clamp
      cond_sub: &atomic-conditional "Atomically subtracts `data` from {type} in {memory}, unless that would go below 0."
      inc: &atomic-inc "Atomically adds 1 to {type} in {memory}, wrapping to 0 once it has reached `data`. So `data` is a bound, not a step."
      dec: &atomic-dec "Atomically subtracts 1 from {type} in {memory}, wrapping to `data` from 0 or from above `data`. So `data` is a bound, not a step."
      and: &atomic-and "Atomically ANDs `data` into {type} in {memory}."
      or: &atomic-or "Atomically ORs `data` into {type} in {memory}."
      xor: &atomic-xor "Atomically XORs `data` into {type} in {memory}."
      min: &atomic-min "Atomically lowers {type} in {memory} to `data`, if that is smaller."
      max: &atomic-max "Atomically raises {type} in {memory} to `data`, if that is larger."
      smin: "Atomically lowers {type} in {memory} to `data`, if that is smaller as a signed integer."
      smax: "Atomically raises {type} in {memory} to `data`, if that is larger as a signed integer."
      umin: "Atomically lowers {type} in {memory} to `data`, if that is smaller as an unsigned integer."
      umax: "Atomically raises {type} in {memory} to `data`, if that is larger as an unsigned integer."
      fmin: "Atomically lowers {type} in {memory} to `data`, if that is smaller as a float."
      fmax: "Atomically raises {type} in {memory} to `data`, if that is larger as a float."
      swap: &atomic-swap "Atomically replaces {type} in {memory} by `data`."
      cmpswap: "Atomically replaces {type} in {memory}, if it equals an expected one. `data` holds the new value, and then the expected one."
      fcmpswap: "Atomically replaces {type} in {memory}, if it equals an expected one as a float. `data` holds the new value, and then the expected one."
      ordered_add: "Atomically adds to a counter in {memory} if this wave's turn has come. Of its 64 bits, one half is the turn and the other the count."
      gl0_inv: "Invalidates the compute unit's L0 vector cache, so that later loads see what others stored."
      gl1_inv: "Invalidates the L1 cache, which the compute units of a shader array share."
      wbinvl1: "Invalidates the compute unit's L1 vector cache, so that later loads see what others stored."
      wbinvl1_vol: "Invalidates the volatile lines of the compute unit's L1 vector cache."
      wbinvl1_sc: "Invalidates the system-coherent lines of the compute unit's L1 vector cache."
      inv: "Invalidates the caches within the scope that its cache policy gives, so that later loads see what others stored."
      invl2: "Invalidates the lines of the L2 cache that are not kept coherent."
      wbl2: "Writes the L2 cache back, so that other devices see earlier stores."
      wb: "Writes back the caches within the scope that `scope:` gives, so that others see earlier stores."
      wbinv: "Writes back and invalidates the caches within the scope that `scope:` gives."
    qualifiers:
      atomic: "It returns the old value if the cache policy asks: with `glc`, `sc0` or `th:TH_ATOMIC_RETURN`, by generation."
      d16: &low-halves "Each value takes 16 bits of a register, starting with the low half."
      d16_hi: &high-half "The value takes 16 bits: the high half of the register."
      addtid: "The lanes use consecutive dwords, so the address needs no VGPR."
      num: "A NaN loses to a number."

  lds:
    stems:
      read: &lds-load "Loads {type} for each lane from LDS, at the byte address `vaddr` plus `offset:`.{widened}"
      load: *lds-load
      write: &lds-store "Stores {type} for each lane to LDS, at the byte address `vaddr` plus `offset:`."
      store: *lds-store
      read2: &lds-load2 "Loads two {types} for each lane from LDS. `offset0:` and `offset1:` are added to `vaddr`, and count values of that size, not bytes."
      load_2addr: *lds-load2
      write2: &lds-store2 "Stores two {types} for each lane to LDS. `offset0:` and `offset1:` are added to `vaddr`, and count values of that size, not bytes."
      store_2addr: *lds-store2
      read2st64: &lds-load2-far "Loads two {types} for each lane from LDS. `offset0:` and `offset1:` are added to `vaddr`, and count strides of 64 such values."
      load_2addr_stride64: *lds-load2-far
      write2st64: &lds-store2-far "Stores two {types} for each lane to LDS. `offset0:` and `offset1:` are added to `vaddr`, and count strides of 64 such values."
      store_2addr_stride64: *lds-store2-far
      read_addtid: &lds-load-lane "Loads {type} for each lane from LDS, at M0 plus `offset:` plus four times the lane's number."
      load_addtid: *lds-load-lane
      write_addtid: &lds-store-lane "Stores {type} for each lane to LDS, at M0 plus `offset:` plus four times the lane's number."
      store_addtid: *lds-store-lane
      write_src2: "Copies {type} from one address in LDS to another."
      read_tr: "Loads a matrix of {sources} from LDS, transposed across the lanes for a matrix instruction."
      load_tr4: *transposed4
      load_tr6: *transposed6
      load_tr8: *transposed8
      load_tr16: *transposed16
      add: *atomic-add
      pk_add: *atomic-packed
      sub: *atomic-sub
      rsub: *atomic-rsub
      sub_clamp: *atomic-clamp
      cond_sub: *atomic-conditional
      inc: *atomic-inc
      dec: *atomic-dec
      and: *atomic-and
      or: *atomic-or
      xor: *atomic-xor
      min: *atomic-min
      max: *atomic-max
      wrxchg: *atomic-swap
      storexchg: *atomic-swap
      wrxchg2: &lds-swap2 "Atomically replaces two {types} in LDS. `offset0:` and `offset1:` count values of that size."
      storexchg_2addr: *lds-swap2
      wrxchg2st64: &lds-swap2-far "Atomically replaces two {types} in LDS. `offset0:` and `offset1:` count strides of 64 such values."
      storexchg_2addr_stride64: *lds-swap2-far
      mskor: "Atomically clears the bits of `data` in {type} in LDS, and sets those of `data1`."
      cmpst: "Atomically replaces {type} in LDS by `data1`, if it equals `data`. The expected value comes first, unlike in `ds_cmpstore`."
      cmpstore: "Atomically replaces {type} in LDS by `data`, if it equals `data1`. The new value comes first, unlike in `ds_cmpst`."
      condxchg32: "Atomically replaces each of two dwords in LDS, if its new value has its top bit set. That bit is stored as 0."
      wrap: "Atomically subtracts `data` from {type} in LDS, or adds `data1` if that would go below 0, as for a ring buffer."
      append: "Atomically adds the number of active lanes to a counter in LDS or GDS, and returns its old value."
      consume: "Atomically subtracts the number of active lanes from a counter in LDS or GDS, and returns its old value."
      ordered_count: "Adds to a counter in GDS, or swaps it, in the order in which the waves were launched."
      add_gs_reg: "Atomically adds to one of the stream-out registers."
      sub_gs_reg: "Atomically subtracts from one of the stream-out registers."
      swizzle: "Moves 32-bit values between lanes, by the pattern in `offset:`. It uses no LDS memory, but needs a wait as an LDS load does."
      permute: "Sends each lane's `data` to the lane `(vaddr + offset) / 4`. It uses no LDS memory, but needs a wait as an LDS load does."
      bpermute: "Gives each lane the `data` of the lane `(vaddr + offset) / 4`. An inactive lane gives 0. It uses no LDS memory, but needs a wait as an LDS load does."
      bpermute_fi: "Gives each lane the `data` of the lane `(vaddr + offset) / 4`, even if that lane is inactive. It uses no LDS memory, but needs a wait as an LDS load does."
      atomic_barrier_arrive: "Counts an arrival at a barrier that is kept in LDS."
      atomic_async_barrier_arrive: "Counts an arrival at a barrier that is kept in LDS, once this wave's earlier asynchronous loads are done."
      bvh_stack: &ray-stack "Pushes up to four nodes on a ray's traversal stack in LDS, and pops the next one to visit."
      bvh_stack_push4_pop1: *ray-stack
      bvh_stack_push8_pop1: "Pushes up to eight nodes on a ray's traversal stack in LDS, and pops the next one to visit."
      bvh_stack_push8_pop2: "Pushes up to eight nodes on a ray's traversal stack in LDS, and pops the next two to visit."
      gws_init: "Sets the count of a barrier or semaphore that all work-groups share."
      gws_barrier: "Waits at a barrier that all work-groups share."
      gws_sema_v: "Signals a semaphore that all work-groups share."
      gws_sema_p: "Waits for a semaphore that all work-groups share."
      gws_sema_br: "Signals several times over a semaphore that all work-groups share."
      gws_sema_release_all: "Releases every wave that waits for a semaphore that all work-groups share."
      direct_load: "Loads one value from LDS, at the address in M0, for all lanes."
      param_load: "Loads the terms of a pixel shader's attribute from LDS, for interpolation."
      nop: "Does nothing, in the LDS unit."
    qualifiers:
      rtn: "It returns the old value."
      src2: "Its `data` comes from a second address in LDS, not from a VGPR."
      d16: *low-halves
      d16_hi: *high-half
      num: "A NaN loses to a number."

  image:
    stems:
      load: "Loads a texel for each lane from an image, with no sampler. `dmask:` picks its components."
      store: "Stores a texel for each lane to an image. `dmask:` picks its components."
      msaa_load: "Loads one component of four samples for each lane from a multisampled image."
      sample: "Samples an image for each lane, filtering as the sampler says. `dmask:` picks the components."
      gather4: "Gathers one component of the four texels that bilinear filtering would use. `dmask:` picks the component."
      gather4h: "Gathers one component of four texels in a row. `dmask:` picks the component."
      get_lod: "Works out the level of detail at which an image would be sampled."
      get_resinfo: "Reads the width, height, depth and number of levels of an image, for one level."
      bvh_intersect_ray: "Tests a ray against one node of a bounding volume hierarchy, given by a 32-bit pointer."
      bvh64_intersect_ray: "Tests a ray against one node of a bounding volume hierarchy, given by a 64-bit pointer."
      bvh8_intersect_ray: "Tests a ray against a node with eight children in a bounding volume hierarchy."
      bvh_dual_intersect_ray: "Tests a ray against two nodes of a bounding volume hierarchy."
    qualifiers:
      mip: "The address ends with a mipmap level."
      pck: "The data stays packed, with no conversion of format."
      sgn: "It is extended by its sign."
      o: "The address includes an offset in texels."
      b: "The address includes a bias for the level of detail."
      c: "Each texel is compared with a reference value in the address, as for shadows."
      d: "The address includes gradients, which set the level of detail."
      cd: "The address includes coarse gradients, which a quad of lanes shares."
      g16: "The gradients are 16-bit floats."
      l: "The address ends with the level of detail."
      lz: "It uses level 0."
      cl: "The address ends with the least level of detail to use."

  tensor:
    stems:
      tensor_load_to_lds: "Copies a tile of a tensor from global memory to LDS, in the background, as the SGPRs describe it. `s_wait_tensorcnt` waits for it."
      tensor_store_from_lds: "Copies a tile of a tensor from LDS to global memory, in the background, as the SGPRs describe it. `s_wait_tensorcnt` waits for it."
      tensor_save: "Saves the state of the wave's tensor copies to memory, for a context switch."
      tensor_stop: "Stops the wave's tensor copies, for a context switch."

  export:
    stems:
      exp: &export "Sends up to four VGPRs to the graphics pipeline, as a colour, a depth, a position or a parameter."
      export: *export

matrices:
  mfma: "Multiplies matrices and adds, across the whole wave: `D = A * B + C`."
  wmma: "Multiplies matrices and adds, across the whole wave: `D = A * B + C`."
  smfmac: &sparse "Multiplies a sparse matrix by a dense one and accumulates, across the whole wave: `D = A * B + D`. A holds two of every four values along K, and the index operand says which."
  swmmac: *sparse
  scale: "Each 32 values along K, of A and of B, are multiplied by a scale from the last two operands."
  scale16: "Each 16 values along K, of A and of B, are multiplied by a scale from the last two operands."

# Modifiers, counters, the names within operands, and special registers. A key may list several words.
words:
  offen: "Adds `vaddr` to the address, as an offset in bytes."
  idxen: "Takes `vaddr` as the index of a record, which is multiplied by the buffer's stride. With `offen`, the index comes first."
  addr64: "Takes `vaddr` as a 64-bit address, which is added to the buffer's base with no range check."
  off: "No register in this place."
  lds: "Loads into LDS, at the address in M0, in place of a VGPR."
  gds: "Uses the global data share, which all work-groups see, in place of LDS."
  tfe: "Also returns whether the access failed, in one more VGPR."
  lwe: "Also returns whether the level of detail was clamped, in one more VGPR."
  offset inst_offset: "A constant number of bytes that is added to the address."
  offset0: "The offset of the first value, in values of the instruction's size, or in 64 of them with a stride of 64."
  offset1: "The offset of the second value, in values of the instruction's size, or in 64 of them with a stride of 64."
  glc: "Globally coherent: the access passes the compute unit's own cache. On an atomic it means: return the old value."
  slc: "System-level coherent: the data streams through L2, and is not expected to be used again."
  dlc: "Device-level coherent: on gfx10 a load passes the L1 cache. On gfx11 the data is not kept in the last-level cache."
  sc0: "The low bit of the scope at which the access is coherent: alone the work-group, and with `sc1` the system. On an atomic it means: return the old value."
  sc1: "The high bit of the scope at which the access is coherent: alone the device, and with `sc0` the system. On an atomic it means the system."
  nt: "Non-temporal: the data is not expected to be used again, so caches evict it early."
  nv: "Non-volatile: the data does not change, so its cache lines may outlive an invalidation."
  scale_offset: "Multiplies the offset in the register by the size of the access."
  cache_policy: "How the access uses the caches, and how far it is coherent."
  th: "The temporal hint: how long caches should keep the data. `RT` is regular, `NT` non-temporal, `HT` high priority, `LU` last use and `WB` write-back. Of two, the first is for the near caches and the second for the far one."
  TH_ATOMIC_RETURN TH_ATOMIC_RT_RETURN TH_ATOMIC_NT_RETURN: "The atomic returns the old value."
  scope: "How far the access is coherent."
  SCOPE_CU: "Coherent within the compute unit. This is the default."
  SCOPE_SE: "Coherent within the shader engine."
  SCOPE_DEV: "Coherent across the device."
  SCOPE_SYS: "Coherent across the system, with the host and other devices."
  format: "The format of a typed buffer's elements: the bits of each component, and the kind of number."
  dfmt: "The data format of a typed buffer: the bits of each component."
  nfmt: "The number format of a typed buffer, such as unsigned normalised or float."
  dmask: "Which of the four components of a texel are read or written, with red in bit 0."
  dim: "The kind of image, which decides how many coordinates the address has."
  unorm: "The coordinates count texels, and do not run from 0 to 1."
  da: "The image is an array, so the address includes a slice."
  r128: "The image resource has 128 bits, not 256."
  a16: "The parts of the address have 16 bits, two to a VGPR."
  d16: "The components of the data have 16 bits."
  done: "This is the wave's last export of its kind."
  row_en: "M0 gives the row that is exported."
  compr: "Each exported VGPR holds two 16-bit values."
  vm: "EXEC tells which pixels are valid."
  high: "Uses the high half of the 16-bit attribute."
  clamp: "Clamps a float result to lie from 0 to 1, and makes an integer result saturate."
  omod mul div: "Scales a float result by 2, 4 or 1/2, before `clamp`. It has no effect in IEEE mode, or while denormal results are kept."
  abs: "Takes the absolute value of a float source."
  neg: "Negates a float source. As `neg:[a,b,c]` it negates the matrices of a 64-bit MFMA."
  sext: "Extends by its sign the part of a source that SDWA selects."
  lit: "Encodes a constant as a literal, even if it could be inline."
  lit64: "Encodes a constant as a literal of 64 bits."
  op_sel: "For each source, and then the result, a 1 picks the high half. In a packed instruction it picks the inputs of the low result."
  op_sel_hi: "For each source of a packed instruction, picks the input of the high result: 1, the default, is the high half. In a `mix` instruction, a 1 makes the source 16 bits."
  neg_lo: "For each source, a 1 negates the input of the low result. For `iu8` and `iu4` sources, a 1 means signed."
  neg_hi: "For each source, a 1 negates the input of the high result. In a `mix` instruction, and for C of a WMMA, it takes the absolute value."
  dpp_control: "From which lane each lane reads `src0`."
  quad_perm: "Within each four lanes, each reads `src0` from the lane that is listed in its place."
  row_shl: "Each lane reads `src0` from the lane this many places above it, within its row of 16."
  row_shr: "Each lane reads `src0` from the lane this many places below it, within its row of 16."
  row_ror: "Each lane reads `src0` from the lane this many places below it, wrapping within its row of 16."
  wave_shl: "Each lane reads `src0` from the next lane up, across the whole wave."
  wave_shr: "Each lane reads `src0` from the next lane down, across the whole wave."
  wave_rol: "Each lane reads `src0` from the next lane up, wrapping around the wave."
  wave_ror: "Each lane reads `src0` from the next lane down, wrapping around the wave."
  row_mirror: "Each row of 16 lanes reads `src0` in reverse order."
  row_half_mirror: "Each 8 lanes read `src0` in reverse order."
  row_bcast: "With 15, each row of 16 reads `src0` from the last lane of the row before. With 31, the upper 32 lanes read it from lane 31."
  row_newbcast row_share: "All lanes of a row of 16 read `src0` from this lane of the row."
  row_xmask: "Each lane reads `src0` from the lane whose number is its own XOR this mask, within its row of 16."
  dpp8: "Within each eight lanes, each reads `src0` from the lane that is listed in its place."
  row_mask: "A bit for each row of 16 lanes. Rows with a 0 keep their old `dst`."
  bank_mask: "A bit for each four lanes of every row of 16. Those with a 0 keep their old `dst`."
  bound_ctrl: "A lane whose source lane is out of range or inactive reads 0, where it would otherwise keep its old `dst`. `bound_ctrl:0` and `bound_ctrl:1` both mean this."
  fi: "With 1, values are read from inactive lanes too."
  dst_sel: "Which byte or half of `dst` gets the result."
  dst_unused: "What becomes of the bits of `dst` that `dst_sel` leaves out."
  UNUSED_PAD: "The other bits become 0."
  UNUSED_SEXT: "The higher bits take the sign of the result, and the lower ones become 0."
  UNUSED_PRESERVE: "The other bits keep their value."
  src0_sel: "Which byte or half of `src0` is read."
  src1_sel: "Which byte or half of `src1` is read."
  cbsz: "Makes each 2^n blocks of an MFMA share the A of the one that `abid` picks. For `f8f6f4` it gives A's format: 0 FP8, 1 BF8, 2 FP6, 3 BF6 or 4 FP4."
  abid: "Which block's A is shared under `cbsz`. In a sparse MFMA it picks the set of indices."
  blgp: "Rearranges B between groups of lanes: 1 and 2 spread one half of the wave, 3 rotates by 16 lanes, and 4 to 7 spread one quarter. For `f8f6f4` it gives B's format: 0 FP8, 1 BF8, 2 FP6, 3 BF6 or 4 FP4."
  wait_vdst wait_va_vdst: "First waits until at most this many vector ALU instructions have yet to write their results."
  wait_exp: "First waits until `expcnt` is at most this, so that parameter loads have arrived."
  wait_vm_vsrc: "With 0, first waits until vector memory instructions have read their sources."
  byte_sel: "Which byte holds the 8-bit float."
  bitop3: "The truth table of the operation, indexed by `src0 << 2 | src1 << 1 | src2`. To get it, apply the operation to `0xf0`, `0xcc` and `0xaa`."
  index_key: "Which set of indices, within the index operand, describes the sparse matrix."
  scale_sel: "Which of the scales in the scale operand are used."
  matrix_a_fmt: "The format of A, which decides how many VGPRs it takes."
  matrix_b_fmt: "The format of B, which decides how many VGPRs it takes."
  matrix_a_scale: "Which row of 16 lanes holds the scales of A."
  matrix_b_scale: "Which row of 16 lanes holds the scales of B."
  matrix_a_scale_fmt: "The format of the scales of A."
  matrix_b_scale_fmt: "The format of the scales of B."
  matrix_a_reuse: "A hint that neighbouring matrix instructions use the same A."
  matrix_b_reuse: "A hint that neighbouring matrix instructions use the same B."
  swizzle: "The pattern by which lanes read from each other."
  QUAD_PERM: "Within each four lanes, each reads from the lane that is listed in its place."
  BITMASK_PERM: "Each lane reads from the lane whose number is its own, changed bit by bit from bit 4 down: `0` clears, `1` sets, `p` keeps and `i` inverts."
  BROADCAST: "All lanes of each group of this size read from one lane of the group."
  SWAP: "Neighbouring groups of this size swap their values."
  REVERSE: "Each group of this size is reversed."
  FFT: "Lanes are reordered by reversing bits of their numbers, as for a Fourier transform."
  ROTATE: "Each 32 lanes are rotated, to the left for 0 and to the right for 1, by this many lanes."

  vmcnt: "Counts vector memory operations under way: loads, and before gfx10 stores too. Loads finish in order, so `vmcnt(n)` waits for all but the last n."
  lgkmcnt: "Counts LDS, GDS, scalar memory and message operations under way. LDS operations finish in order, but scalar loads do not, so only `lgkmcnt(0)` is sure to cover one."
  expcnt: "Counts exports and GDS operations that have yet to read their VGPRs."
  vmcnt_sat lgkmcnt_sat expcnt_sat: "As the counter without `_sat`, but a count that is too large is cut to the largest that fits."
  vscnt storecnt: "Counts vector memory stores, and atomics that return nothing, under way."
  loadcnt: "Counts vector memory loads, and atomics that return a value, under way. They finish in order."
  dscnt: "Counts LDS operations under way. They finish in order."
  kmcnt: "Counts scalar loads and messages under way. They finish in any order."
  samplecnt: "Counts image samples and gathers under way."
  bvhcnt: "Counts ray intersections under way."
  xcnt: "Counts memory operations that have yet to translate their addresses."
  asynccnt: "Counts asynchronous copies between global memory and LDS under way."
  tensorcnt: "Counts tensor copies under way."
  depctr_va_vdst: "How many vector ALU instructions may have yet to write a VGPR."
  depctr_va_sdst: "How many vector ALU instructions may have yet to write an SGPR."
  depctr_va_ssrc: "With 0, waits until vector ALU instructions have read their SGPRs."
  depctr_va_vcc: "With 0, waits until vector ALU instructions have written VCC."
  depctr_vm_vsrc: "How many vector memory instructions may have yet to read their sources."
  depctr_sa_sdst: "With 0, waits until scalar ALU instructions have written their SGPRs."
  depctr_hold_cnt: "With 0, waits until the wave's hold counter has run down."
  instid0: "What the next instruction depends on. `VALU_DEP_n` is the nth vector ALU instruction back, `TRANS32_DEP_n` the nth transcendental one, and `SALU_CYCLE_n` n cycles after a scalar one."
  instskip: "Which instruction `instid1` is about: the same as for `instid0`, the next, or one after skipping some more."
  instid1: "What a second instruction, which `instskip` picks, depends on."
  hwreg: "A hardware register, and optionally the first bit and the number of bits of a field in it."
  HW_REG_MODE HW_REG_WAVE_MODE: "The wave's modes. Bits 3:0 say how floats are rounded, and bits 7:4 whether denormals are kept."
  HW_REG_STATUS HW_REG_WAVE_STATUS: "The wave's status flags, such as whether EXEC or VCC is zero."
  HW_REG_TRAPSTS: "The exceptions that the wave has raised."
  HW_REG_HW_ID HW_REG_HW_ID1 HW_REG_WAVE_HW_ID1: "Where the wave runs: its slot, SIMD, compute unit and shader engine."
  HW_REG_GPR_ALLOC HW_REG_WAVE_GPR_ALLOC: "Where the wave's registers lie, and how many it has."
  HW_REG_LDS_ALLOC HW_REG_WAVE_LDS_ALLOC: "Where the work-group's LDS lies, and its size."
  HW_REG_IB_STS: "The present values of the wait counters."
  HW_REG_XCC_ID: "The chiplet on which the wave runs."
  HW_REG_SH_MEM_BASES: "The top bits of the flat addresses of LDS and of scratch."
  HW_REG_SHADER_CYCLES HW_REG_SHADER_CYCLES_LO: "The low bits of the count of shader clock cycles."
  sendmsg: "A message, with its operation and stream if it takes them."
  MSG_INTERRUPT: "Interrupts the host, with data from M0."
  MSG_DEALLOC_VGPRS: "Frees the wave's VGPRs while its last stores drain. It stands just before `s_endpgm`."
  MSG_RTN_GET_REALTIME: "Asks for a clock that ticks at a fixed rate."
  gpr_idx: "The operands whose VGPR numbers have the index added."

  vcc: "The vector condition code: a bit for each of 64 lanes. Compares and carries write it, and `v_cndmask_b32` and `s_cbranch_vccz` read it. It is also an ordinary SGPR pair."
  vcc_lo: "The low 32 bits of the vector condition code, which are all of it in a wave of 32 lanes."
  vcc_hi: "The high 32 bits of the vector condition code. In a wave of 32 lanes it is a spare SGPR."
  exec: "The execution mask: a bit for each of 64 lanes. Vector instructions act only in the lanes whose bit is 1."
  exec_lo: "The execution mask of lanes 0 to 31, which is all of it in a wave of 32 lanes."
  exec_hi: "The execution mask of lanes 32 to 63."
  m0: "A scalar register that some instructions read without naming it. It gives the index of relative moves, the LDS address of loads into LDS, the data of messages, and before gfx9 the limit of LDS addresses."
  scc: "The scalar condition code: one bit, which scalar compares and most scalar arithmetic set. As a cache policy on gfx90a it means coherent across the system."
  "null": "Reads as 0, and discards what is written to it."
  vccz: "1 if VCC is zero, and otherwise 0."
  execz: "1 if no lane is active, and otherwise 0."
  flat_scratch flat_scratch_lo flat_scratch_hi: "Where the wave's scratch memory lies, for flat and scratch instructions."
  flat_scratch_base_lo flat_scratch_base_hi: "Half of the flat address of the wave's scratch memory."
  xnack_mask xnack_mask_lo xnack_mask_hi: "The lanes whose memory access met a page fault, and must be replayed."
  tba tba_lo tba_hi: "The address of the trap handler."
  tma tma_lo tma_hi: "The address of the trap handler's data."
  ttmp: "Scalar registers that belong to the trap handler. From gfx12, `ttmp9` holds the work-group's id in X, and `ttmp7` those in Y and Z."
  lds_direct: "One value from LDS, at the address in M0, for all lanes."
  shared_base: "The flat address at which LDS starts. Read it as 64 bits."
  shared_limit: "The flat address at which LDS ends. Read it as 64 bits."
  private_base: "The flat address at which scratch memory starts. Read it as 64 bits."
  private_limit: "The flat address at which scratch memory ends. Read it as 64 bits."
  pops_exiting_wave_id: "The wave that is next to leave the ordered section of a pixel shader."
  pc: "The program counter. No instruction takes it as an operand: use `s_getpc_b64`."
