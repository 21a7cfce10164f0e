# One behaviour of the assembler a case: `edits` turn the sample kernel, or for V2 scale-v2.s, into it. `accepts` and
# `rejects` name the versions of llvm-mc that were run on it, and `line` is where a person would mend it.
- name: asm-apostrophe-shields-semicolon
  accepts: [19, 22]
  edits: [["- .name: data", "- .name: 'a;b'"]]
- name: asm-baseline
  accepts: [19, 22]
- name: asm-block-after-end
  accepts: [19, 22]
  edits: [[".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.end\n.amdgpu_metadata\nnot: [ valid\n.end_amdgpu_metadata\n"]]
- name: asm-block-comment-after-string
  accepts: [19, 22]
  edits: [["- .name: data", "- .name: data /* note */"]]
- name: asm-block-comment-after-value
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 8 /* note */"]]
- name: asm-block-comment-column-zero
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "/* note */\n    .max_flat_workgroup_size:"]]
- name: asm-block-comment-multi-line-indented
  accepts: [19, 22]
  edits: [["    .max_flat_workgroup_size:", "    /* one\n   two: x */\n    .max_flat_workgroup_size:"]]
- name: asm-bom
  rejects: [19, 22]
  line: 1
  edits: [[".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"", "\uFEFF.amdgcn_target \"amdgcn-amd-amdhsa--gfx942\""]]
- name: asm-document-start-on-directive-line
  accepts: [19, 22]
  edits: [[".amdgpu_metadata\n---", ".amdgpu_metadata ---"]]
- name: asm-double-quote-inside-single-quotes
  rejects: [19, 22]
  line: 21
  edits: [["amdhsa.target:", "amdhsa.printf:\n  - '1:1:4:say \" %d'\namdhsa.target:"]]
- name: asm-empty-block
  rejects: [19, 22]
  line: 17
  edits: [["---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n...\n", ""]]
- name: asm-hash-comment-after-value
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 8 # note"]]
- name: asm-hash-comment-touching-value
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 8#note"]]
- name: asm-hash-comment-with-block-comment-opener
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 8 # see dir/*"]]
- name: asm-hash-ifdef-keeps-both-branches
  rejects: [19, 22]
  line: 34
  edits:
    - ["    .vgpr_count:", "#ifdef BIG\n    .vgpr_count:"]
    - ["    .max_flat_workgroup_size:", "#else\n    .vgpr_count: 8\n#endif\n    .max_flat_workgroup_size:"]
- name: asm-hash-indented-comment-with-lone-double-quote
  accepts: [19, 22]
  edits: [["    .max_flat_workgroup_size:", "    # 5\" disk\n    .max_flat_workgroup_size:"]]
- name: asm-if-inside-block
  rejects: [19, 22]
  line: 31
  edits:
    - ["    .vgpr_count:", ".if 1\n    .vgpr_count:"]
    - ["    .max_flat_workgroup_size:", ".endif\n    .max_flat_workgroup_size:"]
- name: asm-indented-directives
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", "\t.amdgpu_metadata"]
    - [".end_amdgpu_metadata", "  .end_amdgpu_metadata"]
- name: asm-indented-document-end
  accepts: [19, 22]
  edits: [["...", " ..."]]
- name: asm-indented-document-start
  rejects: [19, 22]
  line: 18
  edits: [["---", " ---"]]
- name: asm-label-before-begin-directive
  accepts: [19, 22]
  edits: [[".amdgpu_metadata", "meta: .amdgpu_metadata"]]
- name: asm-label-before-end-directive
  rejects: [19, 22]
  line: 41
  edits: [[".end_amdgpu_metadata", "done: .end_amdgpu_metadata"]]
- name: asm-missing-end-directive
  rejects: [19, 22]
  line: 17
  edits: [[".end_amdgpu_metadata\n", ""]]
- name: asm-non-ascii-name
  accepts: [19, 22]
  edits: [["- .name: data", "- .name: données"]]
- name: asm-second-block-invalid
  rejects: [19, 22]
  line: 43
  edits: [[".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.amdgpu_metadata\namdhsa.version: [ 1, 2 ]\n.end_amdgpu_metadata\n"]]
- name: asm-semicolon-comment-after-end-directive
  accepts: [19, 22]
  edits: [[".end_amdgpu_metadata", ".end_amdgpu_metadata ; note"]]
- name: asm-semicolon-comment-touching-value
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 8;note"]]
- name: asm-semicolon-comment-with-lone-double-quote
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 8 ; 5\" disk"]]
- name: asm-semicolon-inside-double-quotes
  accepts: [19, 22]
  edits: [["amdhsa.target:", "amdhsa.printf:\n  - \"1:1:4:a ; %d\"\namdhsa.target:"]]
- name: asm-single-quoted-last-line-hides-end
  rejects: [19, 22]
  line: 41
  edits: [["...", "amdhsa.printf:\n  - '1:1:4:%d'"]]
- name: asm-single-quoted-last-line-then-dots
  accepts: [19, 22]
  edits: [["...", "amdhsa.printf:\n  - '1:1:4:%d'\n..."]]
- name: asm-single-quoted-then-comment
  accepts: [19, 22]
  edits: [["- .name: data", "- .name: 'data' ; note"]]
- name: asm-slashes-comment-after-value
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 8 // note"]]
- name: asm-slashes-inside-single-quotes
  rejects: [19, 22]
  line: 21
  edits: [["amdhsa.target:", "amdhsa.printf:\n  - '1:1:4:a // %d'\namdhsa.target:"]]
- name: asm-stray-end-directive
  rejects: [19, 22]
  line: 42
  edits: [[".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.end_amdgpu_metadata\n"]]
- name: asm-uppercase-begin-directive
  rejects: [19, 22]
  line: 17
  edits: [[".amdgpu_metadata", ".AMDGPU_METADATA"]]
- name: asm-uppercase-end-directive
  rejects: [19, 22]
  line: 41
  edits: [[".end_amdgpu_metadata", ".END_AMDGPU_METADATA"]]
- name: asm-v2-directive-in-v3-file
  rejects: [19, 22]
  line: 17
  edits: [[".amdgpu_metadata\n---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n...\n.end_amdgpu_metadata", ".amd_amdgpu_hsa_metadata\nVersion: [ 1, 0 ]\n.end_amd_amdgpu_hsa_metadata"]]
- name: asm-word-after-begin-directive
  rejects: [19, 22]
  line: 17
  edits: [[".amdgpu_metadata", ".amdgpu_metadata scale"]]
- name: descriptor-accum-offset-above-vgpr-count
  rejects: [19, 22]
  line: 15
  edits: [[".amdhsa_accum_offset 8", ".amdhsa_accum_offset 12"]]
- name: descriptor-accum-offset-not-multiple-of-four
  rejects: [19, 22]
  line: 15
  edits: [[".amdhsa_accum_offset 8", ".amdhsa_accum_offset 6"]]
- name: descriptor-accum-offset-rounds-vgpr-count-up
  accepts: [19, 22]
  edits:
    - [".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr 5"]
    - [".vgpr_count: 8", ".vgpr_count: 5"]
- name: descriptor-code-object-version-3
  rejects: [19, 22]
  line: 1
  edits: [[".amdgcn_target", ".amdhsa_code_object_version 3\n.amdgcn_target"]]
- name: descriptor-code-object-version-5
  accepts: [19, 22]
  edits: [[".amdgcn_target", ".amdhsa_code_object_version 5\n.amdgcn_target"]]
- name: descriptor-comparison-value
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_ieee_mode 2 > 1\n.end_amdhsa_kernel"]]
- name: descriptor-defined-twice
  rejects: [19, 22]
  line: 17
  edits: [[".amdhsa_kernel", ".amdhsa_kernel scale\n  .amdhsa_kernarg_size 16\n  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n  .amdhsa_next_free_vgpr 8\n  .amdhsa_next_free_sgpr 16\n  .amdhsa_accum_offset 8\n.end_amdhsa_kernel\n.amdhsa_kernel"]]
- name: descriptor-expression-value
  accepts: [19, 22]
  edits:
    - [".amdhsa_kernel", ".set REGS, 4\n.amdhsa_kernel"]
    - [".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr (1 << 2) + REGS"]
- name: descriptor-hash-comment-after-value
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_ieee_mode 1 # note\n.end_amdhsa_kernel"]]
- name: descriptor-ieee-mode-on-gfx1200
  mcpu: gfx1200
  rejects: [19, 22]
  line: 15
  edits:
    - [".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1200\""]
    - [".amdhsa_accum_offset 8", ".amdhsa_ieee_mode 0"]
    - ["amdhsa.target: amdgcn-amd-amdhsa--gfx942", "amdhsa.target: amdgcn-amd-amdhsa--gfx1200"]
    - ["    .agpr_count: 0\n", ""]
    - [".wavefront_size: 64\n    .sgpr_count: 22", ".wavefront_size: 32\n    .sgpr_count: 18"]
- name: descriptor-if-inside
  rejects: [19, 22]
  line: 15
  edits:
    - ["  .amdhsa_accum_offset", ".if 1\n  .amdhsa_accum_offset"]
    - [".end_amdhsa_kernel", ".endif\n.end_amdhsa_kernel"]
- name: descriptor-kernarg-preload-past-segment
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_user_sgpr_kernarg_preload_length 5\n.end_amdhsa_kernel"]]
- name: descriptor-kernarg-size-differs-from-metadata
  accepts: [19, 22]
  edits: [[".amdhsa_kernarg_size 16", ".amdhsa_kernarg_size 64"]]
- name: descriptor-max-expression
  accepts: [19, 22]
  edits: [[".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr max(4, 8)"]]
- name: descriptor-missing-end
  rejects: [19, 22]
  line: 10
  edits: [[".end_amdhsa_kernel\n", ""]]
- name: descriptor-missing-next-free-sgpr
  rejects: [19, 22]
  line: 10
  edits: [["  .amdhsa_next_free_sgpr 16\n", ""]]
- name: descriptor-missing-next-free-vgpr
  rejects: [19, 22]
  line: 10
  edits: [["  .amdhsa_next_free_vgpr 8\n", ""]]
- name: descriptor-next-free-symbols
  accepts: [19, 22]
  edits:
    - ["  s_endpgm", "  v_mov_b32 v7, s15\n  s_endpgm"]
    - [".amdhsa_next_free_vgpr 8\n  .amdhsa_next_free_sgpr 16", ".amdhsa_next_free_vgpr .amdgcn.next_free_vgpr\n  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr"]
- name: descriptor-private-segment-buffer-on-gfx942
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_user_sgpr_private_segment_buffer 0\n.end_amdhsa_kernel"]]
- name: descriptor-repeated-directive
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_next_free_vgpr 8\n.end_amdhsa_kernel"]]
- name: descriptor-symbol-defined-later
  accepts: [19, 22]
  edits:
    - [".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr REGS"]
    - [".amdgpu_metadata", ".set REGS, 8\n.amdgpu_metadata"]
- name: descriptor-symbol-defined-later-for-kernarg-size
  rejects: [19, 22]
  line: 11
  edits:
    - [".amdhsa_kernarg_size 16", ".amdhsa_kernarg_size BYTES"]
    - [".amdgpu_metadata", ".set BYTES, 16\n.amdgpu_metadata"]
- name: descriptor-symbol-never-defined
  rejects: [19, 22]
  line: 13
  edits: [[".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr REGS"]]
- name: descriptor-target-single-dash
  rejects: [19, 22]
  line: 1
  edits: [[".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"", ".amdgcn_target \"amdgcn-amd-amdhsa-gfx942\""]]
- name: descriptor-two-directives-on-one-line
  accepts: [19, 22]
  edits: [[".amdhsa_next_free_vgpr 8\n  .amdhsa_next_free_sgpr 16", ".amdhsa_next_free_vgpr 8  .amdhsa_next_free_sgpr 16"]]
- name: descriptor-unknown-directive
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_user_sgpr_kernarg_ptr 1\n.end_amdhsa_kernel"]]
- name: descriptor-value-after-colon
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_ieee_mode: 1\n.end_amdhsa_kernel"]]
- name: descriptor-vgpr-count-above-limit
  rejects: [19, 22]
  line: 13
  edits: [[".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr 513"]]
- name: descriptor-vgpr-count-at-limit
  accepts: [19, 22]
  edits:
    - [".amdhsa_next_free_vgpr 8", ".amdhsa_next_free_vgpr 512"]
    - [".amdhsa_accum_offset 8", ".amdhsa_accum_offset 256"]
    - ["    .agpr_count: 0\n", ""]
    - [".vgpr_count: 8", ".vgpr_count: 512\n    .agpr_count: 256"]
- name: descriptor-wavefront-size32-on-gfx942
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_wavefront_size32 0\n.end_amdhsa_kernel"]]
- name: descriptor-without-label
  accepts: [19, 22]
  edits: [["scale:\n", ""]]
- name: descriptor-xnack-mask-contradicts-target
  rejects: [19, 22]
  line: 16
  edits: [[".end_amdhsa_kernel", "  .amdhsa_reserve_xnack_mask 0\n.end_amdhsa_kernel"]]
- name: macro-altmacro-bare-parameter
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".altmacro\n.macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta 8\n"]
- name: macro-altmacro-parameter-named-like-value
  rejects: [19, 22]
  line: 41
  edits:
    - [".amdgpu_metadata", ".altmacro\n.macro meta count\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\count"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta 8\n"]
- name: macro-altmacro-percent-expression
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".set REGS, 4\n.altmacro\n.macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta %(REGS*2)\n"]
- name: macro-default-argument
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".macro meta regs=8\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta\n"]
- name: macro-expression-argument-not-evaluated
  rejects: [19, 22]
  line: 44
  edits:
    - [".amdgpu_metadata", ".macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta 4+4\n"]
- name: macro-if-inside-block
  rejects: [19, 22]
  line: 32
  edits:
    - [".amdgpu_metadata", ".macro meta regs\n.amdgpu_metadata"]
    - ["    .vgpr_count:", ".if \\regs\n    .vgpr_count:"]
    - ["    .max_flat_workgroup_size:", ".endif\n    .max_flat_workgroup_size:"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta 8\n"]
- name: macro-irp-around-block
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".irp regs, 8\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endr\n"]
- name: macro-keyword-argument
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".macro meta regs, wave\n.amdgpu_metadata"]
    - [".wavefront_size: 64", ".wavefront_size: \\wave"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta wave=64, regs=8\n"]
- name: macro-name-argument-with-separator
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".macro meta kern\n.amdgpu_metadata"]
    - ["- .name: scale\n    .symbol: scale.kd", "- .name: \\kern\n    .symbol: \\kern\\().kd"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta scale\n"]
- name: macro-nested-call
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\n.macro outer r\n  meta \\r\n.endm\nouter 8\n"]
- name: macro-never-invoked-invalid-block
  accepts: [19, 22]
  edits: [[".amdgpu_metadata", ".macro meta\n.amdgpu_metadata\n---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: lots\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n...\n.end_amdgpu_metadata\n.endm\n\n.amdgpu_metadata"]]
- name: macro-omitted-argument
  rejects: [19, 22]
  line: 44
  edits:
    - [".amdgpu_metadata", ".macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta\n"]
- name: macro-percent-without-altmacro
  rejects: [19, 22]
  line: 45
  edits:
    - [".amdgpu_metadata", ".set REGS, 8\n.macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\regs"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta %REGS\n"]
- name: macro-quoted-argument
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".macro meta lang\n.amdgpu_metadata"]
    - ["    .max_flat_workgroup_size:", "    .language: \\lang\n    .max_flat_workgroup_size:"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta \"OpenCL C\"\n"]
- name: macro-set-symbol-as-value
  rejects: [19, 22]
  line: 32
  edits:
    - [".amdgpu_metadata", ".set REGS, 8\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: REGS"]
- name: macro-unknown-parameter
  rejects: [19, 22]
  line: 32
  edits:
    - [".amdgpu_metadata", ".macro meta regs\n.amdgpu_metadata"]
    - [".vgpr_count: 8", ".vgpr_count: \\reg"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta 8\n"]
- name: macro-vararg-list
  accepts: [19, 22]
  edits:
    - [".amdgpu_metadata", ".macro meta dims:vararg\n.amdgpu_metadata"]
    - ["    .max_flat_workgroup_size:", "    .reqd_workgroup_size: [ \\dims ]\n    .max_flat_workgroup_size:"]
    - [".end_amdgpu_metadata\n", ".end_amdgpu_metadata\n.endm\nmeta 256, 1, 1\n"]
- name: scalar-boolean-capitalised
  accepts: [19]
  rejects: [22]
  line: 35
  edits: [["        .offset:", "        .is_const: True\n        .offset:"]]
- name: scalar-boolean-tagged-yes
  accepts: [19, 22]
  edits: [["        .offset:", "        .is_const: !bool yes\n        .offset:"]]
- name: scalar-boolean-true
  accepts: [19, 22]
  edits: [["        .offset:", "        .is_const: true\n        .offset:"]]
- name: scalar-boolean-yes
  accepts: [19]
  rejects: [22]
  line: 35
  edits: [["        .offset:", "        .is_const: yes\n        .offset:"]]
- name: scalar-int-tag-on-word
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "    .note: !int many\n    .max_flat_workgroup_size:"]]
- name: scalar-integer-0o-octal
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 0o10"]]
- name: scalar-integer-0o-uppercase
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 0O10"]]
- name: scalar-integer-binary
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 0b1000"]]
- name: scalar-integer-decimal-point
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 8.0"]]
- name: scalar-integer-expression
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 4+4"]]
- name: scalar-integer-leading-zero-eight
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 08"]]
- name: scalar-integer-leading-zero-octal
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 010"]]
- name: scalar-integer-negative
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: -1"]]
- name: scalar-integer-quoted
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: \"8\""]]
- name: scalar-integer-standard-int-tag
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: !!int 8"]]
- name: scalar-integer-tagged-str
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: !str 8"]]
- name: scalar-name-digits-quoted
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: \"7\""]]
- name: scalar-name-empty-quoted
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: \"\""]]
- name: scalar-name-empty-tagged
  accepts: [19, 22]
  edits: [["- .name: data", "- .name: !str \"\""]]
- name: scalar-name-inf
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: inf"]]
- name: scalar-name-lower-y-quoted
  accepts: [22]
  rejects: [19]
  line: 34
  edits: [["- .name: data", "- .name: \"y\""]]
- name: scalar-name-nan-mixed-case
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: NaN"]]
- name: scalar-name-off
  accepts: [22]
  rejects: [19]
  line: 34
  edits: [["- .name: data", "- .name: off"]]
- name: scalar-name-standard-str-tag
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: !!str 7"]]
- name: scalar-name-tagged-str
  accepts: [19, 22]
  edits: [["- .name: data", "- .name: !str N"]]
- name: scalar-name-true-quoted
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: \"true\""]]
- name: scalar-name-upper-n
  accepts: [22]
  rejects: [19]
  line: 34
  edits: [["- .name: data", "- .name: N"]]
- name: scalar-name-without-value
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name:"]]
- name: schema-address-space-unknown
  rejects: [19, 22]
  line: 38
  edits: [[".address_space: global", ".address_space: flat"]]
- name: schema-agpr-count-is-word
  accepts: [19, 22]
  edits:
    - ["    .agpr_count: 0\n", ""]
    - ["    .max_flat_workgroup_size:", "    .agpr_count: lots\n    .max_flat_workgroup_size:"]
- name: schema-args-absent
  accepts: [19, 22]
  edits:
    - [".amdhsa_kernarg_size 16", ".amdhsa_kernarg_size 0"]
    - [".kernarg_segment_size: 16", ".kernarg_segment_size: 0"]
    - ["    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n", ""]
- name: schema-args-tilde
  rejects: [19, 22]
  line: 33
  edits:
    - [".amdhsa_kernarg_size 16", ".amdhsa_kernarg_size 0"]
    - [".kernarg_segment_size: 16", ".kernarg_segment_size: 0"]
    - [".args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", ".args: ~"]
- name: schema-argument-missing-offset
  rejects: [19, 22]
  line: 34
  edits: [["        .offset: 0\n", ""]]
- name: schema-argument-missing-size
  rejects: [19, 22]
  line: 34
  edits: [["        .size: 8\n", ""]]
- name: schema-argument-without-name
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .offset: 8, .size: 8, .value_kind: by_value }"]]
- name: schema-cluster-dims-malformed
  accepts: [19]
  rejects: [22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "    .cluster_dims: [ 2, 1 ]\n    .max_flat_workgroup_size:"]]
- name: schema-globals
  accepts: [19, 22]
  edits: [["amdhsa.target:", "amdhsa.globals:\n  - { .name: table, .size: 4 }\namdhsa.target:"]]
- name: schema-hidden-heap-v1
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .offset: 8, .size: 8, .value_kind: hidden_heap_v1 }"]]
- name: schema-is-const-integer
  rejects: [19, 22]
  line: 35
  edits: [["        .offset:", "        .is_const: 1\n        .offset:"]]
- name: schema-kernel-missing-kernarg-segment-align
  rejects: [19, 22]
  line: 22
  edits: [["    .kernarg_segment_align: 8\n", ""]]
- name: schema-kernel-missing-name
  rejects: [19, 22]
  line: 22
  edits: [["- .name: scale\n    .symbol: scale.kd", "- .symbol: scale.kd"]]
- name: schema-kernel-missing-symbol
  rejects: [19, 22]
  line: 22
  edits: [["    .symbol: scale.kd\n", ""]]
- name: schema-kernel-missing-wavefront-size
  rejects: [19, 22]
  line: 22
  edits: [["    .wavefront_size: 64\n", ""]]
- name: schema-kernels-is-map
  rejects: [19, 22]
  line: 21
  edits: [["- .name: scale", "  .name: scale"]]
- name: schema-language-unknown
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "    .language: CUDA\n    .max_flat_workgroup_size:"]]
- name: schema-missing-kernels
  rejects: [19, 22]
  line: 19
  edits: [["amdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n", ""]]
- name: schema-missing-version
  rejects: [19, 22]
  line: 19
  edits: [["amdhsa.version: [ 1, 2 ]\n", ""]]
- name: schema-overlapping-arguments
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 4, .size: 8, .value_kind: by_value }"]]
- name: schema-printf-integer-item
  rejects: [19, 22]
  line: 21
  edits: [["amdhsa.target:", "amdhsa.printf:\n  - 7\namdhsa.target:"]]
- name: schema-required-key-without-dot
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", "vgpr_count: 8"]]
- name: schema-symbol-not-defined
  accepts: [19, 22]
  edits: [[".symbol: scale.kd", ".symbol: other.kd"]]
- name: schema-target-mismatch
  accepts: [19, 22]
  edits: [["amdhsa.target: amdgcn-amd-amdhsa--gfx942", "amdhsa.target: amdgcn-amd-amdhsa--gfx1100"]]
- name: schema-unknown-kernel-key
  accepts: [19, 22]
  edits: [["    .max_flat_workgroup_size:", "    .vgpr_spil_count: 0\n    .max_flat_workgroup_size:"]]
- name: schema-unknown-root-key
  accepts: [19, 22]
  edits: [["amdhsa.target:", "vendor.note: hello\namdhsa.target:"]]
- name: schema-uses-dynamic-stack-integer
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "    .uses_dynamic_stack: 0\n    .max_flat_workgroup_size:"]]
- name: schema-value-type-unknown
  accepts: [19, 22]
  edits: [["        .offset:", "        .value_type: bf16\n        .offset:"]]
- name: schema-version-as-float
  rejects: [19, 22]
  line: 19
  edits: [["amdhsa.version: [ 1, 2 ]", "amdhsa.version: 1.2"]]
- name: schema-version-three-elements
  rejects: [19, 22]
  line: 19
  edits: [["amdhsa.version: [ 1, 2 ]", "amdhsa.version: [ 1, 2, 0 ]"]]
- name: schema-workgroup-processor-mode-boolean
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "    .workgroup_processor_mode: false\n    .max_flat_workgroup_size:"]]
- name: v2-access-default
  mcpu: gfx900
  accepts: [16]
  edits: [["        Align:", "        AccQual: Default\n        Align:"]]
- name: v2-argument-missing-align
  mcpu: gfx900
  rejects: [16]
  line: 25
  edits: [["        Align: 8\n", ""]]
- name: v2-baseline
  mcpu: gfx900
  accepts: [16]
- name: v2-boolean-yes
  mcpu: gfx900
  accepts: [16]
  edits: [["        Align:", "        IsConst: yes\n        Align:"]]
- name: v2-duplicate-key
  mcpu: gfx900
  accepts: [16]
  edits: [["        Align:", "        Size: 8\n        Align:"]]
- name: v2-indented-document-end
  mcpu: gfx900
  rejects: [16]
  line: 40
  edits: [["...", " ..."]]
- name: v2-language-free-text
  mcpu: gfx900
  accepts: [16]
  edits: [["    Args:", "    Language: CUDA\n    Args:"]]
- name: v2-missing-symbol-name
  mcpu: gfx900
  rejects: [16]
  line: 22
  edits: [["    SymbolName: 'scale@kd'\n", ""]]
- name: v2-missing-wavefront-size
  mcpu: gfx900
  rejects: [16]
  line: 31
  edits: [["      WavefrontSize: 64\n", ""]]
- name: v2-name-looks-like-boolean
  mcpu: gfx900
  accepts: [16]
  edits: [["- Name: data", "- Name: N"]]
- name: v2-register-count-above-16-bits
  mcpu: gfx900
  rejects: [16]
  line: 38
  edits: [["NumVGPRs: 8", "NumVGPRs: 65536"]]
- name: v2-undocumented-code-props
  mcpu: gfx900
  accepts: [16]
  edits: [["MaxFlatWorkGroupSize: 256", "IsDynamicCallStack: false\n      IsXNACKEnabled: false\n    DebugProps:\n      DebuggerABIVersion: [ 1, 0 ]\n      ReservedNumVGPRs: 4\n      ReservedFirstVGPR: 4\n      PrivateSegmentBufferSGPR: 0\n      WavefrontPrivateSegmentOffsetSGPR: 11"]]
- name: v2-unknown-kernel-key
  mcpu: gfx900
  rejects: [16]
  line: 24
  edits: [["    Args:", "    Langauge: OpenCL C\n    Args:"]]
- name: v2-v3-directive-in-v2-file
  mcpu: gfx900
  rejects: [16]
  line: 42
  edits: [[".end_amd_amdgpu_hsa_metadata\n", ".end_amd_amdgpu_hsa_metadata\n.amdgpu_metadata\n---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n...\n.end_amdgpu_metadata\n"]]
- name: v2-value-type-unknown
  mcpu: gfx900
  rejects: [16]
  line: 27
  edits: [["        Align:", "        ValueType: BF16\n        Align:"]]
- name: v2-version-one-element
  mcpu: gfx900
  accepts: [16]
  edits: [["Version: [ 1, 0 ]", "Version: [ 1 ]"]]
- name: v2-without-code-props
  mcpu: gfx900
  accepts: [16]
  edits: [["    CodeProps:\n      KernargSegmentSize: 16\n      KernargSegmentAlign: 8\n      GroupSegmentFixedSize: 0\n      PrivateSegmentFixedSize: 0\n      WavefrontSize: 64\n      NumSGPRs: 22\n      NumVGPRs: 8\n      MaxFlatWorkGroupSize: 256\n", ""]]
- name: v2-without-register-counts
  mcpu: gfx900
  accepts: [16]
  edits: [["      NumSGPRs: 22\n      NumVGPRs: 8\n      MaxFlatWorkGroupSize: 256\n", ""]]
- name: yaml-alias
  rejects: [19, 22]
  line: 39
  edits:
    - [".size: 8", ".size: &eight 8"]
    - ["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: *eight, .size: 8, .value_kind: by_value }"]
- name: yaml-anchor-without-alias
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: &regs 8"]]
- name: yaml-block-colon-space-in-plain-value
  rejects: [19, 22]
  line: 21
  edits: [["amdhsa.target:", "amdhsa.printf:\n  - 1:1:4:value: %d\namdhsa.target:"]]
- name: yaml-block-no-space-after-colon
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count:8"]]
- name: yaml-block-no-space-after-colon-optional-key
  accepts: [19, 22]
  edits:
    - ["    .agpr_count: 0\n", ""]
    - ["    .max_flat_workgroup_size:", "    .agpr_count:0\n    .max_flat_workgroup_size:"]
- name: yaml-block-sequence-inside-flow-map
  accepts: [19, 22]
  edits:
    - ["- .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global", "- { .name: scale, .symbol: scale.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,\n      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,\n      .sgpr_count: 22, .vgpr_count: 8, .agpr_count: 0, .max_flat_workgroup_size: 256,\n      .args:\n      - { .name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }"]
    - ["...", "    }\n..."]
- name: yaml-block-sequence-inside-flow-map-with-commas
  rejects: [19, 22]
  line: 26
  edits:
    - ["- .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global", "- { .name: scale, .symbol: scale.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,\n      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,\n      .sgpr_count: 22, .vgpr_count: 8, .agpr_count: 0, .max_flat_workgroup_size: 256,\n      .args:\n      - { .name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global },"]
    - ["...", "    }\n..."]
- name: yaml-block-sequence-misaligned-item
  rejects: [19, 22]
  line: 39
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", " - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }"]]
- name: yaml-block-sequence-unindented
  accepts: [19, 22]
  edits: [["  - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- .name: data\n      .offset: 0\n      .size: 8\n      .value_kind: global_buffer\n      .address_space: global\n    - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }"]]
- name: yaml-block-trailing-comma-after-integer
  rejects: [19, 22]
  line: 31
  edits: [[".vgpr_count: 8", ".vgpr_count: 8,"]]
- name: yaml-duplicate-key
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "    .vgpr_count: 8\n    .max_flat_workgroup_size:"]]
- name: yaml-explicit-key
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", "? .vgpr_count\n    : 8"]]
- name: yaml-flow-list-leading-comma
  accepts: [19, 22]
  edits: [["amdhsa.version: [ 1, 2 ]", "amdhsa.version: [ , 1, 2 ]"]]
- name: yaml-flow-list-missing-comma
  rejects: [19, 22]
  line: 19
  edits: [["amdhsa.version: [ 1, 2 ]", "amdhsa.version: [ 1 2 ]"]]
- name: yaml-flow-map-closing-brace-at-column-zero
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8, .size: 8, .value_kind: by_value\n}"]]
- name: yaml-flow-map-colon-inside-value
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .type_name: std::size_t, .offset: 8, .size: 8, .value_kind: by_value }"]]
- name: yaml-flow-map-continuation-at-column-zero
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8,\n.size: 8, .value_kind: by_value }"]]
- name: yaml-flow-map-followed-by-comma
  rejects: [19, 22]
  line: 39
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8, .size: 8, .value_kind: by_value },"]]
- name: yaml-flow-map-missing-comma
  rejects: [19, 22]
  line: 39
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8 .size: 8, .value_kind: by_value }"]]
- name: yaml-flow-map-missing-comma-after-quoted-newline
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: \"count\"\n          .offset: 8, .size: 8, .value_kind: by_value }"]]
- name: yaml-flow-map-no-space-after-colon
  rejects: [19, 22]
  line: 39
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8, .size:8, .value_kind: by_value }"]]
- name: yaml-flow-map-no-space-after-colon-optional-key
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name:count, .offset: 8, .size: 8, .value_kind: by_value }"]]
- name: yaml-flow-map-quoted-key-no-space
  accepts: [19, 22]
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8, \".size\":8, .value_kind: by_value }"]]
- name: yaml-flow-map-unclosed
  rejects: [19, 22]
  line: 39
  edits: [["- { .name: count, .offset: 8, .size: 8, .value_kind: by_value }", "- { .name: count, .offset: 8, .size: 8, .value_kind: by_value"]]
- name: yaml-json-document
  accepts: [19, 22]
  edits: [["---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n...", "{\"amdhsa.version\": [1, 2], \"amdhsa.target\": \"amdgcn-amd-amdhsa--gfx942\", \"amdhsa.kernels\": [{\n  \".name\": \"scale\", \".symbol\": \"scale.kd\", \".kernarg_segment_size\": 16, \".kernarg_segment_align\": 8,\n  \".group_segment_fixed_size\": 0, \".private_segment_fixed_size\": 0, \".wavefront_size\": 64,\n  \".sgpr_count\": 22, \".vgpr_count\": 8, \".agpr_count\": 0, \".max_flat_workgroup_size\": 256, \".args\": [\n    {\".name\": \"data\", \".offset\": 0, \".size\": 8, \".value_kind\": \"global_buffer\", \".address_space\": \"global\"},\n    {\".name\": \"count\", \".offset\": 8, \".size\": 8, \".value_kind\": \"by_value\"}]}]}"]]
- name: yaml-junk-after-document-end
  accepts: [19, 22]
  edits: [[".end_amdgpu_metadata", "@ not yaml ]\n.end_amdgpu_metadata"]]
- name: yaml-key-under-indented
  rejects: [19, 22]
  line: 31
  edits: [[" .vgpr_count: 8", ".vgpr_count: 8"]]
- name: yaml-literal-block-scalar
  accepts: [19, 22]
  edits: [["amdhsa.target:", "amdhsa.printf:\n  - |\n    1:1:4:%d\namdhsa.target:"]]
- name: yaml-merge-key-with-alias
  rejects: [19, 22]
  line: 30
  edits:
    - ["amdhsa.target:", "common: &common { .wavefront_size: 64 }\namdhsa.target:"]
    - [".wavefront_size: 64\n    .sgpr_count:", "<<: *common\n    .sgpr_count:"]
- name: yaml-multi-line-plain-scalar
  accepts: [19, 22]
  edits: [["    .max_flat_workgroup_size:", "    .language: OpenCL\n      C\n    .max_flat_workgroup_size:"]]
- name: yaml-root-dedent
  accepts: [19, 22]
  edits: [["---\namdhsa.version: [ 1, 2 ]\namdhsa.target: amdgcn-amd-amdhsa--gfx942\namdhsa.kernels:\n  - .name: scale\n    .symbol: scale.kd\n    .kernarg_segment_size: 16\n    .agpr_count: 0\n    .kernarg_segment_align: 8\n    .group_segment_fixed_size: 0\n    .private_segment_fixed_size: 0\n    .wavefront_size: 64\n    .sgpr_count: 22\n    .vgpr_count: 8\n    .max_flat_workgroup_size: 256\n    .args:\n      - .name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global\n      - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\n...", "  amdhsa.version: [ 1, 2 ]\n  amdhsa.target: amdgcn-amd-amdhsa--gfx942\n  amdhsa.kernels:\n    - .name: scale\n      .symbol: scale.kd\n      .kernarg_segment_size: 16\n      .agpr_count: 0\n      .kernarg_segment_align: 8\n      .group_segment_fixed_size: 0\n      .private_segment_fixed_size: 0\n      .wavefront_size: 64\n      .sgpr_count: 22\n      .vgpr_count: 8\n      .max_flat_workgroup_size: 256\n      .args:\n        - .name: data\n          .offset: 0\n          .size: 8\n          .value_kind: global_buffer\n          .address_space: global\n        - { .name: count, .offset: 8, .size: 8, .value_kind: by_value }\nextra: 1"]]
- name: yaml-second-document-ignored
  accepts: [19, 22]
  edits: [[".end_amdgpu_metadata", "---\namdhsa.kernels: 7\n...\n.end_amdgpu_metadata"]]
- name: yaml-tab-before-end-directive-after-plain-scalar
  rejects: [19, 22]
  line: 42
  edits: [["...\n.end_amdgpu_metadata", "amdhsa.printf:\n  - 1:1:4:%d\n\t.end_amdgpu_metadata"]]
- name: yaml-tab-before-hash-comment
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: 8\t# note"]]
- name: yaml-tab-indent-after-plain-scalar
  rejects: [19, 22]
  line: 31
  edits: [["    .vgpr_count: 8", "\t\t\t\t.vgpr_count: 8"]]
- name: yaml-tab-indented-comment-after-plain-scalar
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "\t; note\n    .max_flat_workgroup_size:"]]
- name: yaml-tab-only-line-after-plain-scalar
  rejects: [19, 22]
  line: 32
  edits: [["    .max_flat_workgroup_size:", "\t\n    .max_flat_workgroup_size:"]]
- name: yaml-unknown-directive-drops-last-argument
  accepts: [19, 22]
  edits: [["...", "%FOO 1.2"]]
- name: yaml-value-on-next-line-same-indent
  accepts: [19, 22]
  edits: [[".vgpr_count: 8", ".vgpr_count: \n    8"]]
- name: yaml-value-starting-with-at-sign
  rejects: [19, 22]
  line: 34
  edits: [["- .name: data", "- .name: @data"]]
- name: yaml-version-directive
  accepts: [19, 22]
  edits: [["---", "%YAML 1.2\n---"]]
