# The metadata of code objects V3 to V6. `Key` and `Value` in src/metadata.rs explain each field.
# The document starts at `root`, at the end; the maps above it are named for it to refer to.

# The hidden arguments start at a multiple of `alignment` after the others. The sizes count every slot, used or not.
hidden-block: { alignment: 8, bytes_v3: 56, bytes_v5: 256 }

value-kinds: &value-kinds
  - { name: by_value, doc: "A scalar, vector or struct, copied into the kernarg segment." }
  - { name: global_buffer, size: 8, doc: A pointer to global or constant memory. }
  - { name: dynamic_shared_pointer, doc: "A pointer to LDS that is sized at launch. The host passes the size, and the kernel receives the address. It needs `.address_space: local`." }
  - { name: sampler, size: 8, doc: A pointer to an image sampler's descriptor. }
  - { name: image, size: 8, doc: A pointer to an image's descriptor. }
  - { name: pipe, size: 8, doc: A pointer to an OpenCL pipe. }
  - { name: queue, size: 8, doc: A pointer to an OpenCL device queue. }
  - { name: hidden_block_count_x, size: 4, slot_v5: 0, since_code_object: 5, doc: The number of whole work-groups in X. }
  - { name: hidden_block_count_y, size: 4, slot_v5: 4, since_code_object: 5, doc: The number of whole work-groups in Y. }
  - { name: hidden_block_count_z, size: 4, slot_v5: 8, since_code_object: 5, doc: The number of whole work-groups in Z. }
  - { name: hidden_group_size_x, size: 2, slot_v5: 12, since_code_object: 5, doc: The work-items of a whole work-group in X. }
  - { name: hidden_group_size_y, size: 2, slot_v5: 14, since_code_object: 5, doc: The work-items of a whole work-group in Y. }
  - { name: hidden_group_size_z, size: 2, slot_v5: 16, since_code_object: 5, doc: The work-items of a whole work-group in Z. }
  - { name: hidden_remainder_x, size: 2, slot_v5: 18, since_code_object: 5, doc: "The work-items of the last, partial work-group in X, or 0." }
  - { name: hidden_remainder_y, size: 2, slot_v5: 20, since_code_object: 5, doc: "The work-items of the last, partial work-group in Y, or 0." }
  - { name: hidden_remainder_z, size: 2, slot_v5: 22, since_code_object: 5, doc: "The work-items of the last, partial work-group in Z, or 0." }
  - { name: hidden_global_offset_x, size: 8, slot_v5: 40, slot_v3: 0, doc: The number that OpenCL adds to every global id in X. }
  - { name: hidden_global_offset_y, size: 8, slot_v5: 48, slot_v3: 8, doc: The number that OpenCL adds to every global id in Y. }
  - { name: hidden_global_offset_z, size: 8, slot_v5: 56, slot_v3: 16, doc: The number that OpenCL adds to every global id in Z. }
  - { name: hidden_grid_dims, size: 2, slot_v5: 64, since_code_object: 5, doc: "The dimensions of the launch: 1, 2 or 3." }
  - { name: hidden_printf_buffer, size: 8, slot_v5: 72, slot_v3: 24, doc: A pointer to the buffer that `printf` writes to. Before V5 it shares a slot with the hostcall buffer. }
  - { name: hidden_hostcall_buffer, size: 8, slot_v5: 80, slot_v3: 24, doc: "A pointer to the buffer for requests to the host, such as HIP's `printf`. Before V5 it shares a slot with the printf buffer." }
  - { name: hidden_multigrid_sync_arg, size: 8, slot_v5: 88, slot_v3: 48, doc: A pointer to the state that a cooperative launch synchronises on. }
  - { name: hidden_heap_v1, size: 8, slot_v5: 96, since_code_object: 5, since_llvm: 15, doc: A pointer to the heap behind `malloc` on the device. }
  - { name: hidden_default_queue, size: 8, slot_v5: 104, slot_v3: 32, doc: A pointer to the queue that OpenCL's `enqueue_kernel` uses by default. }
  - { name: hidden_completion_action, size: 8, slot_v5: 112, slot_v3: 40, doc: A pointer that ties the kernels enqueued on the device to their parent. }
  - { name: hidden_dynamic_lds_size, size: 4, slot_v5: 120, since_code_object: 5, since_llvm: 18, doc: The bytes of LDS that the launch added to the fixed size. }
  - { name: hidden_private_base, size: 4, slot_v5: 192, since_code_object: 5, doc: "The upper half of the flat address of scratch, for processors with no aperture register." }
  - { name: hidden_shared_base, size: 4, slot_v5: 196, since_code_object: 5, doc: "The upper half of the flat address of LDS, for processors with no aperture register." }
  - { name: hidden_queue_ptr, size: 8, slot_v5: 200, since_code_object: 5, doc: A pointer to the HSA queue that launched the kernel. }
  - { name: hidden_none, doc: A hidden slot that the kernel does not use. It keeps the later ones in place. }

accesses: &accesses
  - { name: read_only, doc: The kernel only reads it. }
  - { name: write_only, doc: The kernel only writes it. }
  - { name: read_write, doc: The kernel reads and writes it. }

argument: &argument
  name: argument
  keys:
    - { name: .name, type: string, doc: The argument's name in the source. It need not be unique. }
    - { name: .type_name, type: string, doc: "The argument's type as the source spells it, such as `float*`. It informs queries and changes no layout." }
    - name: .offset
      type: integer
      required: true
      unit: bytes
      example: "0"
      doc: Where the argument starts in the kernarg segment. The kernel's loads must use the same offset.
      when_wrong: The runtime copies each argument to its declared offset, even from one packed buffer. Where two overlap, the later one wins.
    - name: .size
      type: integer
      required: true
      unit: bytes
      example: "8"
      doc: The bytes that the argument takes in the kernarg segment. For a pointer this is the size of the pointer, not of the buffer.
      when_wrong: Bytes that no argument declares never reach the kernel. A buffer declared with 4 bytes arrives as 0.
    - name: .value_kind
      type: string
      required: true
      values: *value-kinds
      example: global_buffer
      doc: How the runtime sets the argument up. The host passes the ordinary kinds, and the runtime fills in the `hidden_` ones.
      when_wrong: A hidden argument that is not declared is never filled in. A kind that the runtime does not know is taken for one that the host passes.
    - name: .address_space
      type: string
      example: global
      doc: The memory that a pointer argument points to.
      when_wrong: With `local` the runtime takes the value for a size in LDS, which destroys any other argument. A `dynamic_shared_pointer` without `local` gets no LDS.
      values:
        - { name: global, doc: Device memory that every work-item can read and write. }
        - { name: constant, doc: Device memory that does not change while the kernel runs. }
        - { name: local, doc: "LDS, which the work-items of one work-group share." }
        - { name: generic, doc: "A flat address, which may lead to global memory, LDS or scratch." }
        - { name: private, doc: "Scratch, of which each work-item has its own." }
        - { name: region, doc: "GDS, the small store that all work-groups share." }
    - name: .pointee_align
      type: integer
      unit: bytes
      example: "4"
      doc: The alignment of the LDS block behind a `dynamic_shared_pointer`, a power of two.
      when_wrong: Left out or 0, it counts as 128.
    - name: .access
      type: string
      values: *accesses
      doc: The access qualifier that the source gives an image or a pipe.
      when_wrong: OpenCL may skip a barrier between kernels for what is read-only, so an untrue claim risks stale data.
    - name: .actual_access
      type: string
      values: *accesses
      doc: What the code really does with a buffer, image or pipe, which may be less than the source allows.
      when_wrong: OpenCL may skip a barrier between kernels for what is read-only, so an untrue claim risks stale data.
    - name: .is_const
      type: boolean
      example: "true"
      doc: Whether the source declares the buffer's contents `const`.
      when_wrong: The runtime does not mark a `const` buffer as written, so an untrue claim risks stale data.
    - { name: .is_restrict, type: boolean, example: "true", doc: Whether the source declares the pointer `restrict`. }
    - { name: .is_volatile, type: boolean, example: "true", doc: Whether the source declares the buffer's contents `volatile`. }
    - { name: .is_pipe, type: boolean, example: "true", doc: Whether the source declares the argument a `pipe`. The runtime does not read this. }
    - name: .value_type
      type: string
      unchecked: true
      deprecated: true
      doc: The type of the value or of a buffer's elements. Old compilers wrote it, and nothing reads it.
      values:
        - { name: struct, doc: A struct or another aggregate. }
        - { name: i8, doc: A signed 8-bit integer. }
        - { name: u8, doc: An unsigned 8-bit integer. }
        - { name: i16, doc: A signed 16-bit integer. }
        - { name: u16, doc: An unsigned 16-bit integer. }
        - { name: f16, doc: A 16-bit float. }
        - { name: i32, doc: A signed 32-bit integer. }
        - { name: u32, doc: An unsigned 32-bit integer. }
        - { name: f32, doc: A 32-bit float. }
        - { name: i64, doc: A signed 64-bit integer. }
        - { name: u64, doc: An unsigned 64-bit integer. }
        - { name: f64, doc: A 64-bit float. }

kernel: &kernel
  name: kernel
  keys:
    - name: .name
      type: string
      required: true
      doc: The name by which the host asks for the kernel.
      when_wrong: The host does not find the kernel. Of two kernels with one name, only the last can be launched.
    - name: .symbol
      type: string
      required: true
      doc: The ELF symbol of the kernel's descriptor, which is the name after `.amdhsa_kernel` with `.kd` added.
      when_wrong: If the symbol is undefined or local, the whole code object fails to load.
    - name: .kernarg_segment_size
      type: integer
      required: true
      unit: bytes
      example: "0"
      doc: The size of the kernarg segment, the buffer that carries all arguments, hidden ones too.
      when_wrong: Arguments beyond this size are cut off without an error.
    - name: .kernarg_segment_align
      type: integer
      required: true
      unit: bytes
      example: "8"
      doc: The alignment of the kernarg segment, a power of two. It is usually that of the most aligned argument.
      when_wrong: A small value is harmless, since the runtime aligns to at least 128.
    - name: .group_segment_fixed_size
      type: integer
      required: true
      unit: bytes
      example: "0"
      doc: The LDS that each work-group needs, without what a launch adds. It should equal `.amdhsa_group_segment_fixed_size`.
      when_wrong: HIP and OpenCL allocate LDS from this value, so too little gives wrong results and no error. Above the device's limit, the launch fails.
    - name: .private_segment_fixed_size
      type: integer
      required: true
      unit: bytes
      example: "0"
      doc: The scratch memory that each work-item needs. It should equal `.amdhsa_private_segment_fixed_size`.
      when_wrong: HIP and OpenCL allocate scratch from this value, so with too little the kernel overruns it.
    - name: .wavefront_size
      type: integer
      required: true
      unit: work-items
      example: "64"
      doc: The lanes of a wave, which are 64 before gfx10, 32 on gfx1250 and gfx1251, and either on the others.
      when_wrong: The hardware follows `.amdhsa_wavefront_size32` in the descriptor. This value can only mislead occupancy queries.
    - name: .sgpr_count
      type: integer
      required: true
      unit: registers
      example: "16"
      doc: The scalar registers that a wave uses, with those reserved for VCC, flat scratch and the XNACK mask.
      when_wrong: The descriptor allocates the registers. This value feeds occupancy queries, which also bound cooperative launches.
    - name: .vgpr_count
      type: integer
      required: true
      unit: registers
      example: "8"
      doc: The vector registers that a work-item uses. On gfx90a, gfx942 and gfx950 it is the VGPRs rounded up to 4 plus the AGPRs; on gfx908, the larger of the two.
      when_wrong: The descriptor allocates the registers. This value feeds occupancy queries, which fail if it is impossible.
    - name: .max_flat_workgroup_size
      type: integer
      required: true
      unit: work-items
      example: "256"
      doc: The largest work-group, as X × Y × Z, that the kernel may be launched with, from 1 to 1024. OpenCL uses it as the default size.
      when_wrong: A larger launch is refused. With 0 the code object fails to load.
    - name: .args
      type: map
      list: true
      map: *argument
      doc: The kernel's arguments, in the order that the host passes them, and then the hidden ones.
      when_wrong: Only declared arguments are copied. Without this list the kernel receives nothing, even from one packed buffer.
    - { name: .agpr_count, type: integer, unchecked: true, manual_requires: true, unit: registers, example: "0", doc: "The accumulation registers that a work-item uses, on processors that have them. The runtime does not read this." }
    - { name: .sgpr_spill_count, type: integer, example: "0", doc: The number of stores that spill a scalar register. It is only a statistic. }
    - { name: .vgpr_spill_count, type: integer, example: "0", doc: The number of stores that spill a vector register. It is only a statistic. }
    - name: .reqd_workgroup_size
      type: integer
      list: true
      length: 3
      unit: work-items
      example: "[256, 1, 1]"
      doc: The one work-group size, in X, Y and Z, that the kernel may be launched with. All zeros mean any size.
      when_wrong: It replaces the size that a launch asks for. OpenCL refuses a different size, and HIP silently runs this one.
    - { name: .workgroup_size_hint, type: integer, list: true, length: 3, unit: work-items, example: "[256, 1, 1]", doc: "The work-group size, in X, Y and Z, that the kernel expects. It binds nothing." }
    - name: .uniform_work_group_size
      type: integer
      since_llvm: 16
      since_code_object: 5
      example: "1"
      doc: 1 if the grid must be a whole number of work-groups in each dimension, else 0.
      when_wrong: Only exactly 1 makes a launch with a partial work-group an error.
    - name: .uses_dynamic_stack
      type: boolean
      since_llvm: 15
      since_code_object: 5
      example: "false"
      doc: Whether the stack's size is unknown at build time, as with recursion or indirect calls.
      when_wrong: The runtime enlarges the stack only if the descriptor sets `.amdhsa_uses_dynamic_stack`.
    - name: .workgroup_processor_mode
      type: integer
      since_llvm: 16
      since_code_object: 5
      example: "1"
      doc: 1 if a work-group spans both compute units of a work-group processor, 0 if it keeps to one. It is an integer, although LLVM's manual calls it a boolean.
      when_wrong: The hardware follows the descriptor. This value can only mislead occupancy queries.
    - name: .language
      type: string
      example: Assembler
      doc: The language that the kernel was written in. The runtime does not read this.
      values:
        - { name: Assembler, doc: Assembly. }
        - { name: HIP, doc: "HIP, AMD's C++ dialect for GPUs." }
        - { name: OpenCL C, doc: The C dialect of OpenCL. }
        - { name: OpenCL C++, doc: The C++ dialect of OpenCL. }
        - { name: OpenMP, doc: An OpenMP target region. }
        - { name: HCC, doc: "HCC, the C++ dialect that came before HIP." }
    - { name: .language_version, type: integer, list: true, length: 2, example: "[2, 0]", doc: The major and minor version of `.language`. }
    - { name: .vec_type_hint, type: string, example: float4, doc: The type in OpenCL's `vec_type_hint` attribute. }
    - name: .device_enqueue_symbol
      type: string
      doc: The variable in which the runtime stores this kernel's handle, so that another kernel can enqueue it.
      when_wrong: If the symbol is undefined, the code object fails to load.
    - name: .kind
      type: string
      unchecked: true
      doc: When the kernel runs.
      when_wrong: Any other string means `normal`.
      values:
        - { name: normal, doc: The kernel runs when it is launched. This is the default. }
        - { name: init, doc: The runtime runs the kernel once after it loads the code object. }
        - { name: fini, doc: The runtime runs the kernel once before it unloads the code object. }
    - { name: .cluster_dims, type: integer, list: true, length: 3, since_llvm: 22, since_code_object: 6, unit: work-groups, example: "[2, 1, 1]", doc: "The size of a cluster of work-groups in X, Y and Z, on processors that have clusters." }
    - { name: .max_num_workgroups_x, type: integer, unchecked: true, unit: work-groups, doc: The most work-groups in X that the kernel was compiled for. The runtime does not enforce it. }
    - { name: .max_num_workgroups_y, type: integer, unchecked: true, unit: work-groups, doc: The most work-groups in Y that the kernel was compiled for. The runtime does not enforce it. }
    - { name: .max_num_workgroups_z, type: integer, unchecked: true, unit: work-groups, doc: The most work-groups in Z that the kernel was compiled for. The runtime does not enforce it. }
    - { name: .max_num_work_groups_x, type: integer, unchecked: true, deprecated: true, doc: The spelling in LLVM's manual of what the compiler writes as `.max_num_workgroups_x`. }
    - { name: .max_num_work_groups_y, type: integer, unchecked: true, deprecated: true, doc: The spelling in LLVM's manual of what the compiler writes as `.max_num_workgroups_y`. }
    - { name: .max_num_work_groups_z, type: integer, unchecked: true, deprecated: true, doc: The spelling in LLVM's manual of what the compiler writes as `.max_num_workgroups_z`. }

global: &global
  name: global
  keys:
    - { name: .name, type: string, required: true, doc: The ELF symbol of a global variable. It must be defined in this code object and not be local. }
    - { name: .size, type: integer, required: true, unit: bytes, example: "4", doc: The size that the source declares for the global variable. Its symbol is larger when a sanitizer has appended a redzone. }

root:
  name: root
  keys:
    - name: amdhsa.version
      type: integer
      list: true
      length: 2
      required: true
      example: "[1, 2]"
      doc: "The major and minor version of the metadata: `[1, 0]` for code object V3, `[1, 1]` for V4, and `[1, 2]` for V5 and V6."
      when_wrong: With any other version the runtime may not read the arguments. It never compares the version with the ELF header.
    - name: amdhsa.target
      type: string
      unchecked: true
      manual_requires: true
      since_code_object: 4
      doc: The target that the code was built for, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
      when_wrong: Nothing happens, since the runtime takes the processor from the ELF header.
    - name: amdhsa.kernels
      type: map
      list: true
      required: true
      map: *kernel
      doc: One entry for each kernel in the code object.
      when_wrong: The host cannot find a kernel that has no entry.
    - name: amdhsa.printf
      type: string
      list: true
      doc: The format of each `printf` call, as `ID:N:SIZE:…:FORMAT`, where N counts the call's arguments and a size in bytes follows for each.
      when_wrong: An entry with too few fields is skipped, and a field that is not a number makes loading throw. Entries that share an ID get mixed up.
    - name: amdhsa.globals
      type: map
      list: true
      proposed: true
      map: *global
      doc: The declared sizes of the non-local variables that this code object defines, so that a runtime can tell a variable from a sanitizer's redzone after it.
      when_wrong: The key is proposed for LLVM. LLVM 22 stores it unchecked, and ROCm 6.3 does not read it.
