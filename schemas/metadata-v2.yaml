# The metadata of code object V2, in the shape of metadata.yaml. `v3` gives the later spelling, and a
# value takes its text, size and slot from there.

accesses: &accesses
  - { name: Default, doc: No qualifier. Later versions leave the key out. }
  - { name: ReadOnly, v3: read_only }
  - { name: WriteOnly, v3: write_only }
  - { name: ReadWrite, v3: read_write }

argument: &argument
  name: argument
  keys:
    - { name: Name, v3: .name, type: string, doc: The argument's name in the source. }
    - { name: TypeName, v3: .type_name, type: string, doc: The argument's type as the source spells it. }
    - { name: Size, v3: .size, type: integer, bits: 32, required: true, unit: bytes, example: "8", doc: The bytes that the argument takes in the kernarg segment., when_wrong: Every later argument moves. }
    - { name: Align, type: integer, bits: 32, required: true, unit: bytes, example: "8", doc: "The argument's alignment, a power of two. V2 has no offsets: an argument starts at the first multiple of this after the one before.", when_wrong: This argument and the later ones move. }
    - name: ValueKind
      v3: .value_kind
      type: string
      required: true
      example: GlobalBuffer
      doc: How the runtime sets the argument up. The host passes the ordinary kinds, and the runtime fills in the `Hidden` ones.
      values:
        - { name: ByValue, v3: by_value }
        - { name: GlobalBuffer, v3: global_buffer }
        - { name: DynamicSharedPointer, v3: dynamic_shared_pointer }
        - { name: Sampler, v3: sampler }
        - { name: Image, v3: image }
        - { name: Pipe, v3: pipe }
        - { name: Queue, v3: queue }
        - { name: HiddenGlobalOffsetX, v3: hidden_global_offset_x }
        - { name: HiddenGlobalOffsetY, v3: hidden_global_offset_y }
        - { name: HiddenGlobalOffsetZ, v3: hidden_global_offset_z }
        - { name: HiddenNone, v3: hidden_none }
        - { name: HiddenPrintfBuffer, v3: hidden_printf_buffer }
        - { name: HiddenHostcallBuffer, v3: hidden_hostcall_buffer }
        - { name: HiddenDefaultQueue, v3: hidden_default_queue }
        - { name: HiddenCompletionAction, v3: hidden_completion_action }
        - { name: HiddenMultiGridSyncArg, v3: hidden_multigrid_sync_arg }
    - name: ValueType
      v3: .value_type
      type: string
      deprecated: true
      doc: The type of the value or of a buffer's elements. LLVM checks the spelling and then drops it.
      values:
        - { name: Struct, v3: struct }
        - { name: I8, v3: i8 }
        - { name: U8, v3: u8 }
        - { name: I16, v3: i16 }
        - { name: U16, v3: u16 }
        - { name: F16, v3: f16 }
        - { name: I32, v3: i32 }
        - { name: U32, v3: u32 }
        - { name: F32, v3: f32 }
        - { name: I64, v3: i64 }
        - { name: U64, v3: u64 }
        - { name: F64, v3: f64 }
    - { name: PointeeAlign, v3: .pointee_align, type: integer, bits: 32, unit: bytes, example: "4", doc: The alignment of the LDS block behind a `DynamicSharedPointer`. }
    - name: AddrSpaceQual
      v3: .address_space
      type: string
      example: Global
      doc: The memory that a pointer argument points to.
      values:
        - { name: Global, v3: global }
        - { name: Constant, v3: constant }
        - { name: Local, v3: local }
        - { name: Generic, v3: generic }
        - { name: Private, v3: private }
        - { name: Region, v3: region }
    - { name: AccQual, v3: .access, type: string, values: *accesses, doc: The access qualifier that the source gives an image or a pipe. }
    - { name: ActualAccQual, v3: .actual_access, type: string, values: *accesses, doc: "What the code really does with a buffer, image or pipe." }
    - { name: IsConst, v3: .is_const, type: boolean, example: "true", doc: Whether the source declares the buffer's contents `const`. }
    - { name: IsRestrict, v3: .is_restrict, type: boolean, example: "true", doc: Whether the source declares the pointer `restrict`. }
    - { name: IsVolatile, v3: .is_volatile, type: boolean, example: "true", doc: Whether the source declares the buffer's contents `volatile`. }
    - { name: IsPipe, v3: .is_pipe, type: boolean, example: "true", doc: Whether the source declares the argument a `pipe`. }

attributes: &attributes
  name: attributes
  keys:
    - { name: ReqdWorkGroupSize, v3: .reqd_workgroup_size, type: integer, bits: 32, list: true, unit: work-items, example: "[256, 1, 1]", doc: "The one work-group size, in X, Y and Z, that the kernel may be launched with." }
    - { name: WorkGroupSizeHint, v3: .workgroup_size_hint, type: integer, bits: 32, list: true, unit: work-items, example: "[256, 1, 1]", doc: "The work-group size, in X, Y and Z, that the kernel expects." }
    - { name: VecTypeHint, v3: .vec_type_hint, type: string, example: float4, doc: The type in OpenCL's `vec_type_hint` attribute. }
    - { name: RuntimeHandle, v3: .device_enqueue_symbol, type: string, doc: "The variable in which the runtime stores this kernel's handle, so that another kernel can enqueue it." }

code-properties: &code-properties
  name: code properties
  keys:
    - { name: KernargSegmentSize, v3: .kernarg_segment_size, type: integer, bits: 64, required: true, unit: bytes, example: "0", doc: The size of the buffer that carries all arguments., when_wrong: Arguments beyond this size are cut off. }
    - { name: KernargSegmentAlign, v3: .kernarg_segment_align, type: integer, bits: 32, required: true, unit: bytes, example: "8", doc: "The alignment of the kernarg segment, a power of two." }
    - { name: GroupSegmentFixedSize, v3: .group_segment_fixed_size, type: integer, bits: 32, required: true, unit: bytes, example: "0", doc: "The LDS that each work-group needs, without what a launch adds.", when_wrong: Too little gives wrong results and no error. }
    - { name: PrivateSegmentFixedSize, v3: .private_segment_fixed_size, type: integer, bits: 32, required: true, unit: bytes, example: "0", doc: The scratch memory that each work-item needs., when_wrong: With too little the kernel overruns its scratch. }
    - { name: WavefrontSize, v3: .wavefront_size, type: integer, bits: 32, required: true, unit: work-items, example: "64", doc: "The lanes of a wave, 32 or 64." }
    - { name: NumSGPRs, v3: .sgpr_count, type: integer, bits: 16, manual_requires: true, unit: registers, example: "16", doc: "The scalar registers that a wave uses, reserved ones included." }
    - { name: NumVGPRs, v3: .vgpr_count, type: integer, bits: 16, manual_requires: true, unit: registers, example: "8", doc: The vector registers that a work-item uses. }
    - { name: MaxFlatWorkGroupSize, v3: .max_flat_workgroup_size, type: integer, bits: 32, manual_requires: true, unit: work-items, example: "256", doc: "The largest work-group, as X × Y × Z, that the kernel may be launched with.", when_wrong: A larger launch is refused. }
    - { name: IsDynamicCallStack, v3: .uses_dynamic_stack, type: boolean, example: "false", doc: Whether the stack's size is unknown at build time. }
    - { name: IsXNACKEnabled, type: boolean, example: "false", doc: Whether the code can replay a memory access after a page fault. Later versions say so in the target ID. }
    - { name: NumSpilledSGPRs, v3: .sgpr_spill_count, type: integer, bits: 16, example: "0", doc: The number of stores that spill a scalar register. }
    - { name: NumSpilledVGPRs, v3: .vgpr_spill_count, type: integer, bits: 16, example: "0", doc: The number of stores that spill a vector register. }

debug-properties: &debug-properties
  name: debug properties
  keys:
    - { name: DebuggerABIVersion, type: integer, bits: 32, list: true, example: "[1, 0]", doc: The major and minor version of the debugger interface. }
    - { name: ReservedNumVGPRs, type: integer, bits: 16, unit: registers, doc: The vector registers set aside for the debugger. }
    - { name: ReservedFirstVGPR, type: integer, bits: 16, doc: The first vector register set aside for the debugger. }
    - { name: PrivateSegmentBufferSGPR, type: integer, bits: 16, doc: The first of the four SGPRs in which the debugger finds the scratch buffer. }
    - { name: WavefrontPrivateSegmentOffsetSGPR, type: integer, bits: 16, doc: The SGPR in which the debugger finds the wave's offset in scratch. }

kernel: &kernel
  name: kernel
  keys:
    - { name: Name, v3: .name, type: string, required: true, doc: The name by which the host asks for the kernel. }
    - { name: SymbolName, v3: .symbol, type: string, required: true, doc: "The name of the kernel's header, by custom the kernel's name with `@kd` added." }
    - { name: Language, v3: .language, type: string, example: OpenCL C, doc: The language that the kernel was written in. Any text will do. }
    - { name: LanguageVersion, v3: .language_version, type: integer, bits: 32, list: true, example: "[2, 0]", doc: The major and minor version of `Language`. }
    - { name: Attrs, type: map, map: *attributes, doc: The attributes that the source gives the kernel. }
    - { name: Args, v3: .args, type: map, list: true, map: *argument, doc: "The kernel's arguments, in the order that they lie in the kernarg segment.", when_wrong: Only declared arguments reach the kernel. }
    - { name: CodeProps, type: map, map: *code-properties, doc: The memory and registers that the kernel needs. }
    - { name: DebugProps, type: map, map: *debug-properties, deprecated: true, doc: The registers set aside for a debugger. Later versions have no such keys. }

root:
  name: root
  keys:
    - { name: Version, v3: amdhsa.version, type: integer, bits: 32, list: true, required: true, example: "[1, 0]", doc: "The major and minor version of the metadata, which is `[1, 0]` in code object V2." }
    - { name: Printf, v3: amdhsa.printf, type: string, list: true, doc: "The format of each `printf` call, as `ID:N:SIZE:…:FORMAT`, where N counts the call's arguments and a size in bytes follows for each." }
    - { name: Kernels, v3: amdhsa.kernels, type: map, list: true, map: *kernel, doc: One entry for each kernel in the code object. }
