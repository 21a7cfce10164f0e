# The directives inside `.amdhsa_kernel`. `Directive` in src/descriptor.rs explains each field.
# `field` is [byte, shift, width]. Byte 44 starts COMPUTE_PGM_RSRC3, 48 RSRC1, 52 RSRC2, 56 the code
# properties, and 58 the preload word. Directives that enable registers stand in register order.

- name: .amdhsa_group_segment_fixed_size
  field: [0, 0, 32]
  unit: bytes
  v2_field: workgroup_group_segment_byte_size
  doc: The LDS that each work-group needs, without what a launch adds. It is handed out in granules of 256 to 2,048 bytes. HIP and OpenCL use the metadata's `.group_segment_fixed_size`, so keep the two equal.
- name: .amdhsa_private_segment_fixed_size
  field: [4, 0, 32]
  unit: bytes
  v2_field: workitem_private_segment_byte_size
  doc: The scratch memory that each work-item needs. HIP and OpenCL use the metadata's `.private_segment_fixed_size`, so keep the two equal.
- name: .amdhsa_kernarg_size
  field: [8, 0, 32]
  known_on_the_spot: true
  unit: bytes
  v2_field: kernarg_segment_byte_size
  doc: The size of the kernarg segment, or 0 to leave it unsaid. Otherwise it should equal the metadata's `.kernarg_segment_size`.
- name: .amdhsa_user_sgpr_count
  field: [52, 1, 5]
  wider: [{ from: [12, 5] }, 6]
  default: enabled-user-sgprs
  known_on_the_spot: true
  unit: registers
  v2_field: user_sgpr_count
  doc: The user SGPRs, which start at `s0`. The system SGPRs come after them, which before gfx12 start with the work-group ids. It must cover all that the `.amdhsa_user_sgpr_` directives enable.
- name: .amdhsa_user_sgpr_private_segment_buffer
  field: [56, 0, 1]
  processors: { without: architected-flat-scratch }
  known_on_the_spot: true
  user_sgprs: 4
  holds: scratch buffer resource
  v2_field: enable_sgpr_private_segment_buffer
  doc: Puts the buffer resource for scratch memory in four user SGPRs.
- name: .amdhsa_user_sgpr_dispatch_ptr
  field: [56, 1, 1]
  known_on_the_spot: true
  user_sgprs: 2
  holds: dispatch packet pointer
  v2_field: enable_sgpr_dispatch_ptr
  doc: Puts the address of the dispatch packet, which holds the grid and work-group sizes, in two user SGPRs.
- name: .amdhsa_user_sgpr_queue_ptr
  field: [56, 2, 1]
  known_on_the_spot: true
  user_sgprs: 2
  holds: queue pointer
  v2_field: enable_sgpr_queue_ptr
  doc: Puts the address of the HSA queue in two user SGPRs.
- name: .amdhsa_user_sgpr_kernarg_segment_ptr
  field: [56, 3, 1]
  known_on_the_spot: true
  user_sgprs: 2
  holds: kernarg segment pointer
  v2_field: enable_sgpr_kernarg_segment_ptr
  doc: Puts the address of the kernel's arguments in two user SGPRs.
- name: .amdhsa_user_sgpr_dispatch_id
  field: [56, 4, 1]
  known_on_the_spot: true
  user_sgprs: 2
  holds: dispatch id
  v2_field: enable_sgpr_dispatch_id
  doc: Puts the launch's 64-bit index in its queue in two user SGPRs.
- name: .amdhsa_user_sgpr_flat_scratch_init
  field: [56, 5, 1]
  processors: { without: architected-flat-scratch }
  known_on_the_spot: true
  user_sgprs: 2
  holds: flat scratch set-up
  v2_field: enable_sgpr_flat_scratch_init
  doc: Puts the values from which the kernel sets up `flat_scratch` in two user SGPRs.
- name: .amdhsa_user_sgpr_private_segment_size
  field: [56, 6, 1]
  known_on_the_spot: true
  user_sgprs: 1
  holds: scratch size of a work-item
  v2_field: enable_sgpr_private_segment_size
  doc: Puts the bytes of scratch that each work-item has in one user SGPR.
- name: .amdhsa_user_sgpr_kernarg_preload_length
  field: [58, 0, 7]
  processors: { with: kernarg-preload }
  since_llvm: 18
  known_on_the_spot: true
  user_sgprs: 1
  holds: preloaded arguments
  unit: dwords
  doc: How much of the kernarg segment arrives in user SGPRs, after the other user SGPRs, so that the kernel need not load it. An MI210 cannot preload.
- name: .amdhsa_user_sgpr_kernarg_preload_offset
  field: [58, 7, 9]
  processors: { with: kernarg-preload }
  since_llvm: 18
  known_on_the_spot: true
  unit: dwords
  doc: Where in the kernarg segment the preloaded arguments start.
- name: .amdhsa_wavefront_size32
  field: [56, 10, 1]
  processors: { from: [10, 0] }
  default: wave32
  known_on_the_spot: true
  v2_field: enable_wavefront_size32
  doc: 1 runs waves of 32 lanes, and 0 waves of 64, which gfx1250 and gfx1251 lack. It must suit the code, since the two use `exec` and `vcc` differently.
- name: .amdhsa_uses_dynamic_stack
  field: [56, 11, 1]
  since_llvm: 15
  v2_field: is_dynamic_callstack
  doc: Says that the stack's size is unknown at build time, so that the runtime adds scratch to the fixed size.
- name: .amdhsa_enable_private_segment
  field: [52, 0, 1]
  processors: { with: architected-flat-scratch }
  v2_field: enable_sgpr_private_segment_wave_byte_offset
  doc: Has the hardware set up scratch memory for each wave. A kernel that uses scratch needs it.
- name: .amdhsa_system_sgpr_workgroup_id_x
  field: [52, 7, 1]
  default: { fixed: 1 }
  holds: work-group id X
  trap_register: { ttmp: 9 }
  v2_field: enable_sgpr_workgroup_id_x
  doc: Puts the work-group's index in X in an SGPR after the user SGPRs. From gfx12 it arrives in `ttmp9` instead.
- name: .amdhsa_system_sgpr_workgroup_id_y
  field: [52, 8, 1]
  holds: work-group id Y
  trap_register: { ttmp: 7, bits: [0, 15] }
  v2_field: enable_sgpr_workgroup_id_y
  doc: Puts the work-group's index in Y in an SGPR after the user SGPRs. From gfx12 it arrives in the low half of `ttmp7` instead.
- name: .amdhsa_system_sgpr_workgroup_id_z
  field: [52, 9, 1]
  holds: work-group id Z
  trap_register: { ttmp: 7, bits: [16, 31] }
  v2_field: enable_sgpr_workgroup_id_z
  doc: Puts the work-group's index in Z in an SGPR after the user SGPRs. From gfx12 it arrives in the high half of `ttmp7` instead.
- name: .amdhsa_system_sgpr_workgroup_info
  field: [52, 10, 1]
  holds: work-group info
  v2_field: enable_sgpr_workgroup_info
  doc: Puts the number of waves in the work-group, and a flag for the first of them, in the next system SGPR.
- name: .amdhsa_system_sgpr_private_segment_wavefront_offset
  field: [52, 0, 1]
  processors: { without: architected-flat-scratch }
  holds: scratch offset of the wave
  v2_field: enable_sgpr_private_segment_wave_byte_offset
  doc: Turns scratch memory on, and puts the wave's offset into it in the last system SGPR. A kernel that uses scratch needs it.
- name: .amdhsa_system_vgpr_workitem_id
  field: [52, 11, 2]
  v2_field: enable_vgpr_workitem_id
  doc: "The work-item ids that arrive in VGPRs: 0 for X, 1 for X and Y, 2 for all three. On gfx90a, gfx942, gfx950 and from gfx11 they share `v0`, ten bits each."
- name: .amdhsa_next_free_vgpr
  field: [48, 0, 6]
  encoded: true
  default: required
  unit: registers
  v2_field: workitem_vgpr_count
  doc: One more than the highest VGPR that the kernel uses, with the AGPRs on top where the two share a file. Rounded up, it is what each wave is given.
- name: .amdhsa_next_free_sgpr
  field: [48, 6, 4]
  encoded: true
  default: required
  unit: registers
  v2_field: wavefront_sgpr_count
  doc: One more than the highest SGPR that the kernel uses, without the reserved ones. From gfx10 every wave has all SGPRs, whatever this says.
- name: .amdhsa_accum_offset
  field: [44, 0, 6]
  encoded: true
  max: 256
  processors: { with: unified-vgprs }
  default: required
  unit: registers
  doc: Where the AGPRs start in the register file that they share with the VGPRs. It is a multiple of 4, from 4 up to `.amdhsa_next_free_vgpr` rounded up to 4.
- name: .amdhsa_named_barrier_count
  field: [44, 14, 3]
  encoded: true
  processors: { from: [12, 5] }
  since_llvm: 22
  doc: The named barriers that a work-group needs. They are handed out in blocks of four, up to 16.
- name: .amdhsa_reserve_vcc
  max: 1
  default: { fixed: 1 }
  doc: Counts the two SGPRs of `vcc` in the allocation.
- name: .amdhsa_reserve_flat_scratch
  max: 1
  processors: { from: [7, 0], without: architected-flat-scratch }
  default: { fixed: 1 }
  doc: Counts the two SGPRs of `flat_scratch` in the allocation. Flat instructions that reach scratch need them.
- name: .amdhsa_reserve_xnack_mask
  max: 1
  processors: { from: [8, 0] }
  default: xnack
  doc: Counts the two SGPRs of `xnack_mask` in the allocation. It must be 1 when the target's XNACK setting is on or unset, and 0 when it is off or the processor has none.
- name: .amdhsa_float_round_mode_32
  field: [48, 12, 2]
  doc: "How 32-bit floats round at entry: 0 to nearest even, 1 up, 2 down, 3 toward zero."
- name: .amdhsa_float_round_mode_16_64
  field: [48, 14, 2]
  doc: "How 16-bit and 64-bit floats round at entry: 0 to nearest even, 1 up, 2 down, 3 toward zero."
- name: .amdhsa_float_denorm_mode_32
  field: [48, 16, 2]
  doc: "Which 32-bit denormals are flushed to zero at entry: 0 inputs and results, 1 results, 2 inputs, 3 none."
- name: .amdhsa_float_denorm_mode_16_64
  field: [48, 18, 2]
  default: { fixed: 3 }
  doc: "Which 16-bit and 64-bit denormals are flushed to zero at entry: 0 inputs and results, 1 results, 2 inputs, 3 none."
- name: .amdhsa_dx10_clamp
  field: [48, 21, 1]
  processors: { before: [12, 0] }
  default: { fixed: 1 }
  v2_field: enable_dx10_clamp
  doc: Makes the `clamp` modifier turn a NaN into 0.
- name: .amdhsa_ieee_mode
  field: [48, 23, 1]
  processors: { before: [12, 0] }
  default: { fixed: 1 }
  v2_field: enable_ieee_mode
  doc: Treats signalling NaNs as IEEE 754-2008 asks. While it is on, output modifiers such as `mul:2` do nothing.
- name: .amdhsa_fp16_overflow
  field: [48, 26, 1]
  processors: { from: [9, 0] }
  doc: Makes a 16-bit float that overflows the largest finite value, not infinity.
- name: .amdhsa_tg_split
  field: [44, 16, 1]
  processors: { with: unified-vgprs }
  default: tg-split
  doc: Lets the waves of one work-group run on different compute units, where they can use neither LDS nor `s_barrier`.
- name: .amdhsa_workgroup_processor_mode
  field: [48, 29, 1]
  processors: { with: wgp-mode }
  default: wgp-mode
  v2_field: enable_wgp_mode
  doc: 1 spreads a work-group over both compute units of a work-group processor, and 0 keeps it on one.
- name: .amdhsa_memory_ordered
  field: [48, 30, 1]
  processors: { from: [10, 0] }
  default: { fixed: 1 }
  v2_field: enable_mem_ordered
  doc: Makes vector loads, samples and atomics that return a value report completion in the order they were issued.
- name: .amdhsa_forward_progress
  field: [48, 31, 1]
  processors: { from: [10, 0] }
  default: { one-since-llvm: 21 }
  v2_field: enable_fwd_progress
  doc: 1 schedules waves so that each of them advances, and 0 favours the oldest.
- name: .amdhsa_shared_vgpr_count
  field: [44, 0, 4]
  processors: { from: [10, 0], before: [12, 0] }
  since_llvm: 15
  known_on_the_spot: true
  doc: The VGPRs, in blocks of eight, that the two halves of a 64-lane wave share. It must be 0 for waves of 32 lanes.
- name: .amdhsa_inst_pref_size
  field: [44, 4, 6]
  wider: [{ from: [12, 0] }, 8]
  processors: { from: [11, 0] }
  since_llvm: 21
  doc: The code to prefetch before a wave starts, in blocks of 128 bytes.
- name: .amdhsa_round_robin_scheduling
  field: [48, 21, 1]
  processors: { from: [12, 0] }
  since_llvm: 18
  doc: Has the waves of different work-groups take turns on a SIMD, where otherwise the oldest goes first.
- { name: .amdhsa_exception_fp_ieee_invalid_op, field: [52, 24, 1], doc: Traps on an invalid floating-point operation. }
- { name: .amdhsa_exception_fp_denorm_src, field: [52, 25, 1], doc: Traps when a floating-point input is denormal. }
- { name: .amdhsa_exception_fp_ieee_div_zero, field: [52, 26, 1], doc: Traps on a floating-point division by zero. }
- { name: .amdhsa_exception_fp_ieee_overflow, field: [52, 27, 1], doc: Traps when a floating-point result overflows. }
- { name: .amdhsa_exception_fp_ieee_underflow, field: [52, 28, 1], doc: Traps when a floating-point result underflows. }
- { name: .amdhsa_exception_fp_ieee_inexact, field: [52, 29, 1], doc: Traps when a floating-point result is rounded. }
- { name: .amdhsa_exception_int_div_zero, field: [52, 30, 1], doc: Traps on an integer division by zero. }
