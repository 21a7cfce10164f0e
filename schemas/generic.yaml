# The assembler's directives that are not AMDGPU's own. `GenericDirective` in src/generic.rs explains each field.
# Of two names of one length, the one that is higher here is found sooner.

# Symbols
- names: [.set, .equ]
  action: assign
  operands: [[NAME, name], [VALUE, value]]
  doc: Gives a symbol a value, as `NAME = VALUE` does. A later line may set it again, and each use sees the value that holds there.
- names: [.equiv]
  action: assign-once
  operands: [[NAME, name], [VALUE, value]]
  doc: Gives a symbol a value for good. It is an error if the symbol is already defined.
- names: [.globl, .global]
  action: export
  operands: [[NAME, global-name]]
  repeats: true
  doc: Makes symbols visible to the linker and the loader. A kernel needs this before its descriptor, or the runtime cannot find it.
- names: [.weak]
  action: export
  operands: [[NAME, name]]
  repeats: true
  lower_case_only: true
  doc: Exports symbols, and lets a definition in another object take their place.
- names: [.local]
  action: keep-local
  operands: [[NAME, name]]
  repeats: true
  lower_case_only: true
  doc: Keeps symbols inside this object, which is the default for all that it defines.
- names: [.protected]
  action: declare
  operands: [[NAME, name]]
  repeats: true
  lower_case_only: true
  doc: Leaves exported symbols visible to the loader, while references from this code object always mean its own definition. Compilers mark kernels so.
- names: [.hidden, .internal]
  action: declare
  operands: [[NAME, name]]
  repeats: true
  lower_case_only: true
  doc: Shows symbols to the linker but not to the loader, so the runtime cannot look them up.
- names: [.extern]
  action: declare
  operands: [[NAME, text]]
  optional: 1
  doc: Says that another object defines a symbol. The assembler assumes that of any undefined symbol anyway.
- names: [.type]
  action: type
  operands: [[NAME, name], ['@function|@object', symbol-type]]
  usual: ['@function', '@object']
  lower_case_only: true
  doc: Records whether a symbol is code or data. Debuggers, profilers and disassemblers go by it.
- names: [.size]
  action: size
  operands: [[NAME, name], [BYTES, late-constant]]
  lower_case_only: true
  doc: Records how many bytes a symbol covers. At the end of a kernel, write `.size NAME, . - NAME`.
- names: [.comm, .common]
  action: common
  operands: [[NAME, name], [BYTES, size], [ALIGNMENT, constant]]
  optional: 1
  doc: Asks the linker for zeroed global memory under an exported name.
- names: [.lcomm]
  action: local-common
  operands: [[NAME, name], [BYTES, size]]
  doc: Reserves zeroed global memory in `.bss` under a local name.
- names: [.amdgpu_lds] # Described in top-level.yaml.
  action: common
  operands: [[NAME, name], [SIZE, lds-size], [ALIGNMENT, lds-alignment]]
  optional: 1
  lower_case_only: true

# Conditions
- names: [.if, .ifne]
  action: {if: not-zero}
  operands: [[CONDITION, constant]]
  doc: Assembles the lines up to `.else`, `.elseif` or `.endif` if the value is not zero. Its symbols must have values by this line.
- names: [.endif]
  action: end-if
  doc: Closes a condition.
- names: [.else]
  action: else
  doc: Starts the lines that are assembled if no arm above was.
- names: [.elseif]
  action: else-if
  operands: [[CONDITION, constant]]
  doc: Starts lines that are assembled if no arm above was, and the value is not zero.
- names: [.ifdef]
  action: {if: defined}
  operands: [[NAME, name]]
  doc: Assembles its lines if an earlier line or `--defsym` has defined the symbol. It does not see macros.
- names: [.ifndef, .ifnotdef]
  action: {if: undefined}
  operands: [[NAME, name]]
  doc: Assembles its lines if the symbol is not defined yet. Around a `.set`, it gives a default that `--defsym` can override.
- {names: [.ifeq], action: {if: zero}, operands: [[VALUE, constant]], doc: Assembles its lines if the value is zero.}
- {names: [.ifgt], action: {if: positive}, operands: [[VALUE, constant]], doc: Assembles its lines if the value is above zero.}
- {names: [.ifge], action: {if: not-negative}, operands: [[VALUE, constant]], doc: Assembles its lines if the value is zero or more.}
- {names: [.iflt], action: {if: negative}, operands: [[VALUE, constant]], doc: Assembles its lines if the value is below zero.}
- {names: [.ifle], action: {if: not-positive}, operands: [[VALUE, constant]], doc: Assembles its lines if the value is zero or less.}
- names: [.ifb]
  action: {if: blank}
  operands: [[TEXT, text]]
  optional: 1
  doc: Assembles its lines if nothing follows on this one, as when a macro's argument is left out.
- names: [.ifnb]
  action: {if: not-blank}
  operands: [[TEXT, text]]
  optional: 1
  doc: Assembles its lines if any text follows on this one, as when a macro's argument is given.
- {names: [.ifc], action: {if: same}, operands: [[TEXT, field], [TEXT, text]], doc: Assembles its lines if the two texts are spelt alike.}
- {names: [.ifnc], action: {if: different}, operands: [[TEXT, field], [TEXT, text]], doc: Assembles its lines if the two texts differ.}
- {names: [.ifeqs], action: {if: same}, operands: [['"TEXT"', raw-string], ['"TEXT"', raw-string]], doc: Assembles its lines if the two strings are equal.}
- {names: [.ifnes], action: {if: different}, operands: [['"TEXT"', raw-string], ['"TEXT"', raw-string]], doc: Assembles its lines if the two strings differ.}

# Macros and repetitions
- names: [.macro]
  action: macro
  operands: [[NAME, name], ['PARAMETER[:req|:vararg][=DEFAULT] …', text]]
  optional: 1
  doc: Defines a macro, up to `.endm`. In its body `\PARAMETER` stands for an argument's text, `\()` ends a parameter's name, and `\@` counts calls, which makes labels unique.
- names: [.endm, .endmacro]
  action: end-macro
  doc: Closes the definition of a macro.
- names: [.exitm]
  action: exit-macro
  doc: Leaves the macro or repetition that is being expanded.
- names: [.purgem]
  action: purge-macro
  operands: [[NAME, name]]
  doc: Forgets a macro, so that its name can be defined again.
- names: [.altmacro]
  action: alt-macro
  doc: From here on, an argument `%EXPRESSION` passes its value as digits, `<TEXT>` passes any text, and from LLVM 19 a parameter needs no backslash.
- names: [.noaltmacro]
  action: no-alt-macro
  doc: Ends what `.altmacro` began.
- names: [.rept, .rep]
  action: repeat
  operands: [[COUNT, size]]
  doc: Assembles the lines up to `.endr` that many times. From LLVM 19, `\+` in them is the number of the round.
- names: [.irp]
  action: for-each-value
  operands: [[PARAMETER, name], ['VALUE, …', text]]
  doc: Assembles the lines up to `.endr` once for each value, which `\PARAMETER` stands for.
- names: [.irpc]
  action: for-each-character
  operands: [[PARAMETER, name], [CHARACTERS, text]]
  doc: Assembles the lines up to `.endr` once for each character, which `\PARAMETER` stands for.
- names: [.endr]
  action: end-repeat
  doc: Closes `.rept`, `.irp` or `.irpc`.
- names: [.include]
  action: include
  operands: [['"FILE"', string]]
  doc: Assembles another file here. The assembler looks in the folder where it runs, and then in those named with `-I`.

# Messages
- names: [.error]
  action: fail
  operands: [['"MESSAGE"', raw-string]]
  optional: 1
  doc: Fails the build with this message, if the assembler gets here.
- names: [.err, .abort]
  action: fail
  operands: [[TEXT, text]]
  optional: 1
  doc: Fails the build, if the assembler gets here.
- {names: [.warning], operands: [['"MESSAGE"', raw-string]], optional: 1, doc: Makes the assembler warn with this message and go on.}
- {names: [.print], operands: [['"TEXT"', raw-string]], doc: Makes the assembler write a line to its standard output.}
- {names: [.end], action: end, doc: Ends the source. The assembler reads nothing below it.}

# Sections
- names: [.text]
  action: standard-section
  operands: &subsection [[SUBSECTION, subsection]]
  optional: 1
  lower_case_only: true
  doc: Goes on in the section for code, where a file starts.
- {names: [.rodata], action: standard-section, operands: *subsection, optional: 1, lower_case_only: true, doc: 'Goes on in the section for read-only data, where kernel descriptors belong.'}
- {names: [.data], action: standard-section, operands: *subsection, optional: 1, lower_case_only: true, doc: Goes on in the section for global variables with initial values.}
- {names: [.bss], action: standard-section, operands: *subsection, optional: 1, lower_case_only: true, doc: Goes on in the section for global variables that start as zero.}
- {names: [.tdata, .tbss], action: standard-section, operands: *subsection, optional: 1, lower_case_only: true, rare: true, doc: 'Goes on in a section for thread-local data, which GPU code has no use for.'}
- {names: [.data.rel, .data.rel.ro, .eh_frame], action: standard-section, operands: *subsection, optional: 1, lower_case_only: true, until_llvm: 21, rare: true, doc: Goes on in the section of this name. `.section` does the same in every LLVM.}
- names: [.section]
  action: section
  operands: &section [['NAME[, "FLAGS"[, @TYPE]]', text]]
  usual: [.text, .rodata, .data, .bss]
  lower_case_only: true
  doc: Goes on in the section of this name. Its usual flags are `a` (loaded), `w` (writable) and `x` (code), and its type is `@progbits`, `@nobits` or `@note`.
- {names: [.pushsection], action: push-section, operands: *section, lower_case_only: true, doc: 'Goes on in another section, until `.popsection` comes back.'}
- {names: [.popsection], action: pop-section, lower_case_only: true, doc: Returns to the section that the last `.pushsection` left.}
- {names: [.previous], action: previous-section, lower_case_only: true, doc: Swaps the current section with the one before it.}
- {names: [.subsection], operands: *subsection, optional: 1, lower_case_only: true, rare: true, doc: Goes on in a numbered part of this section. The parts are laid out in ascending order.}

# Alignment and data
- names: [.p2align]
  action: data
  operands: &exponent [[EXPONENT, exponent], [FILL, fill], [LIMIT, positive]]
  optional: 3
  doc: Pads to a multiple of 2 to this power. A kernel's entry needs `.p2align 8`, and its descriptor `.p2align 6`. Code is padded with `s_nop`.
- {names: [.p2alignl], action: data, operands: *exponent, optional: 2, doc: 'As `.p2align`, with a fill of 32 bits, such as an encoded instruction.'}
- {names: [.p2alignw], action: data, operands: *exponent, optional: 2, rare: true, doc: 'As `.p2align`, with a fill of 16 bits.'}
- names: [.align, .balign]
  action: data
  operands: &alignment [[BYTES, alignment], [FILL, fill], [LIMIT, positive]]
  optional: 2
  doc: Pads to a multiple of this many bytes, which is a power of two. With a limit, it pads only if that many bytes suffice.
- {names: [.balignl, .align32], action: data, operands: *alignment, optional: 2, rare: true, doc: 'As `.balign`, with a fill of 32 bits.'}
- {names: [.balignw], action: data, operands: *alignment, optional: 2, rare: true, doc: 'As `.balign`, with a fill of 16 bits.'}
- {names: [.long, .int, .4byte, .dc.l], action: data, operands: [[VALUE, 32-bits]], repeats: true, doc: Stores values of 32 bits. Among instructions that is an encoding written by hand.}
- {names: [.byte, .dc.b], action: data, operands: [[VALUE, 8-bits]], repeats: true, doc: Stores values of 8 bits.}
- {names: [.short, .2byte, .value, .dc.w, .dc], action: data, operands: [[VALUE, 16-bits]], repeats: true, doc: Stores values of 16 bits.}
- {names: [.quad, .8byte, .dc.a], action: data, operands: [[VALUE, 64-bits]], repeats: true, doc: 'Stores values of 64 bits, such as addresses.'}
- {names: [.octa], action: data, operands: [[NUMBER, 128-bits]], repeats: true, doc: 'Stores numbers of 128 bits, which are written out.'}
- {names: [.float, .single, .dc.s], action: data, operands: [[NUMBER, float]], repeats: true, doc: Stores floating-point numbers of 32 bits.}
- {names: [.double, .dc.d], action: data, operands: [[NUMBER, float]], repeats: true, doc: Stores floating-point numbers of 64 bits.}
- {names: [.ascii], action: data, operands: [['"TEXT"', strings]], repeats: true, doc: 'Stores the bytes of strings, with no zero after them.'}
- {names: [.asciz, .string], action: data, operands: [['"TEXT"', string]], repeats: true, doc: 'Stores strings, each with a zero byte after it.'}
- {names: [.base64], action: data, operands: [['"TEXT"', raw-string]], repeats: true, since_llvm: 22, doc: Stores the bytes that Base64 strings encode.}
- {names: [.uleb128, .sleb128], action: data, operands: [[VALUE, late-constant]], repeats: true, rare: true, doc: "Stores values in DWARF's encoding of varying length, unsigned or signed."}
- names: [.fill]
  action: data
  operands: [[COUNT, late-constant], [BYTES, constant], [VALUE, constant]]
  optional: 2
  doc: Stores a value that many times, each in this many bytes. Compilers pad the end of code with it.
- {names: [.zero, .space, .skip], action: data, operands: [[BYTES, late-size], [FILL, constant]], optional: 1, doc: 'Stores this many bytes, which are zero unless a fill is given.'}
- {names: [.org], action: data, operands: [[OFFSET, value], [FILL, constant]], optional: 1, doc: Pads up to an offset in the section. It cannot move back.}
- {names: [.incbin], action: data, operands: [['"FILE"', string], [SKIP, fill], [COUNT, value]], optional: 2, doc: 'Stores the bytes of a file, or of a part of it.'}
- {names: [.dcb, .dcb.b, .dcb.w, .dcb.l], action: data, operands: [[COUNT, constant], [VALUE, value]], rare: true, doc: 'Stores a value that many times, as `.fill` does.'}
- {names: [.dcb.s, .dcb.d], action: data, operands: [[COUNT, constant], [NUMBER, float]], rare: true, doc: Stores a floating-point number that many times.}
- {names: [.ds, .ds.b, .ds.w, .ds.l, .ds.s, .ds.d, .ds.p, .ds.x], action: data, operands: [[COUNT, constant]], rare: true, doc: 'Stores that many zeros, of the width that the suffix names.'}

# For debuggers and linkers
- {names: [.loc], operands: [['FILE LINE [COLUMN] [OPTION …]', text]], doc: Tells the debugger which source line the next instruction comes from. `.file` gives files their numbers.}
- {names: [.file], operands: [['[NUMBER] ["FOLDER"] "NAME"', text]], doc: 'Names the source file, or gives one a number for `.loc`.'}
- {names: [.ident], operands: [['"TEXT"', raw-string]], lower_case_only: true, doc: 'Adds a string, usually the name of the compiler, to the section `.comment`.'}
- {names: [.cfi_startproc], operands: &any [[…, text]], optional: 1, doc: Starts the description by which a debugger unwinds a function's frame.}
- {names: [.cfi_endproc], doc: Ends what `.cfi_startproc` began.}
- {names: [.cfi_sections], operands: *any, optional: 1, doc: Chooses whether descriptions of frames go to `.debug_frame` or `.eh_frame`.}
- names: [.cfi_def_cfa, .cfi_def_cfa_offset, .cfi_def_cfa_register, .cfi_adjust_cfa_offset, .cfi_llvm_def_aspace_cfa]
  operands: *any
  rare: true
  doc: Tells the debugger how to find the address of the current frame from here on.
- names: [.cfi_offset, .cfi_rel_offset, .cfi_register, .cfi_restore, .cfi_same_value, .cfi_undefined, .cfi_return_column]
  operands: *any
  rare: true
  doc: Tells the debugger where a register of the caller is kept from here on.
- {names: [.cfi_val_offset], operands: *any, since_llvm: 20, rare: true, doc: Tells the debugger that a register of the caller held an address in the frame.}
- {names: [.cfi_escape, .cfi_personality, .cfi_lsda], operands: *any, rare: true, doc: Adds raw bytes or a handler of exceptions to the description of a frame.}
- {names: [.cfi_remember_state, .cfi_restore_state, .cfi_signal_frame, .cfi_window_save], rare: true, doc: 'Saves, restores or marks the description of the current frame.'}
- {names: [.cfi_label], operands: [[NAME, name]], since_llvm: 19, rare: true, doc: Puts a label into the description of a frame.}
- {names: [.loc_label], operands: [[NAME, name]], since_llvm: 20, rare: true, doc: Puts a label into the debugger's table of lines.}
- {names: [.line], operands: *any, optional: 1, rare: true, doc: Is accepted for old sources and has no effect.}
- {names: [.addrsig], doc: 'Starts the list of symbols whose address matters, so that the linker may merge other functions with equal code.'}
- {names: [.addrsig_sym], operands: [[NAME, name]], doc: Adds a symbol to the list that `.addrsig` starts.}
- {names: [.reloc], operands: [['OFFSET, TYPE[, VALUE]', text]], rare: true, doc: 'Adds a relocation by hand, such as `R_AMDGPU_ABS32_LO`.'}
- {names: [.weakref], operands: [[ALIAS, name], [NAME, name]], lower_case_only: true, rare: true, doc: Makes uses of the alias weak references to a symbol.}
- {names: [.symver], operands: *any, lower_case_only: true, rare: true, doc: Binds a symbol to a version for the dynamic linker.}
- {names: [.version], operands: [['"TEXT"', raw-string]], lower_case_only: true, rare: true, doc: Writes a note that holds a version string.}
- {names: [.cg_profile], operands: [[CALLER, name], [CALLEE, name], [COUNT, constant]], lower_case_only: true, rare: true, doc: Tells the linker how often one function calls another.}
- {names: [.no_dead_strip, .weak_reference, .memtag, .lto_discard], action: declare, operands: [[NAME, name]], repeats: true, rare: true, doc: Marks symbols for another kind of object or for link-time optimisation.}
- {names: [.lto_set_conditional], operands: *any, rare: true, doc: Defines an alias if its target is kept by link-time optimisation.}
- {names: [.pseudoprobe], operands: *any, rare: true, doc: Marks a place for a sampling profiler.}
- {names: [.macros_on, .macros_off], rare: true, doc: Turns the expansion of macros on or off.}
- {names: [.bundle_align_mode, .bundle_lock, .bundle_unlock], operands: *any, optional: 1, until_llvm: 21, rare: true, doc: Keeps groups of instructions from crossing a boundary.}
- {names: [.prefalign], action: data, operands: *any, since_llvm: 23, rare: true, doc: Asks for an alignment that helps but is not needed.}
- names: [.amdgpu_info, .end_amdgpu_info, .amdgpu_flags, .amdgpu_num_vgpr, .amdgpu_num_agpr, .amdgpu_num_sgpr, .amdgpu_private_segment_size, .amdgpu_use, .amdgpu_call, .amdgpu_indirect_call, .amdgpu_typeid, .amdgpu_occupancy, .amdgpu_wave_size]
  operands: *any
  optional: 1
  since_llvm: 23
  rare: true
  doc: Tells the linker what a function uses and calls, between `.amdgpu_info` and `.end_amdgpu_info`.
- names: [.cv_file, .cv_loc, .cv_func_id, .cv_inline_site_id, .cv_linetable, .cv_inline_linetable, .cv_def_range, .cv_string, .cv_stringtable, .cv_filechecksums, .cv_filechecksumoffset, .cv_fpo_data]
  operands: *any
  optional: 1
  rare: true
  doc: Writes debug information in the format of Windows.
- names: [.code16, .code16gcc, .stabs, .dc.x, .dcb.x, .cold, .reference, .lazy_reference, .symbol_resolver, .private_extern, .weak_definition, .weak_def_can_be_hidden]
  action: unsupported
  operands: *any
  optional: 1
  rare: true
  doc: Belongs to another kind of processor or object. The assembler rejects it for AMDGPU.
