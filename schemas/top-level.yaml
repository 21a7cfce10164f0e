# The AMDGPU directives outside any block. `TopLevelDirective` in src/top_level.rs explains each field.

- name: .amdgpu_metadata
  end: .end_amdgpu_metadata
  only_under: amdhsa
  doc: Holds the YAML that tells the runtime about each kernel and its arguments. The assembler stores it as a MessagePack note. Symbols and `.if` are not evaluated inside it; only macro parameters are replaced.
- name: .amdhsa_kernel
  operands: NAME
  end: .end_amdhsa_kernel
  only_under: amdhsa
  doc: Defines `NAME.kd`, the 64-byte descriptor from which the hardware sets up the registers of the kernel at label `NAME`. It belongs in `.rodata`, aligned to 64 bytes.
- name: .amdgcn_target
  operands: '"amdgcn-amd-amdhsa--PROCESSOR[:sramecc±][:xnack±]"'
  doc: Names the target that the file is written for. The assembler rejects the file unless its own triple, `-mcpu` and `-mattr` give exactly this string.
- name: .amdhsa_code_object_version
  operands: VERSION
  only_under: amdhsa
  since_llvm: 18
  values: [[4, 18], [5, 18], [6, 19]]
  doc: Sets the code object version to 4, 5 or 6, which decides the layout of the hidden arguments. Without it LLVM 18 to 20 write version 5, and later ones 6.
- name: .amdgpu_lds
  operands: NAME, SIZE[, ALIGNMENT]
  doc: Declares a variable in LDS for the linker to place.
- name: .amdgpu_pal_metadata
  end: .end_amdgpu_pal_metadata
  doc: Holds the YAML that describes a graphics or compute pipeline to the PAL driver. The assembler checks only its syntax, and that registers go by their numbers.
- name: .amd_amdgpu_pal_metadata
  operands: REGISTER, VALUE, …
  only_under: amdpal
  doc: Gives the PAL driver pairs of a register and its value. `.amdgpu_pal_metadata` is the newer form.
- name: .amd_amdgpu_hsa_metadata
  end: .end_amd_amdgpu_hsa_metadata
  only_under: amdhsa
  v2: true
  until_llvm: 17
  doc: Holds the YAML metadata of code object V2. `.amdgpu_metadata` took its place.
- name: .amd_kernel_code_t
  end: .end_amd_kernel_code_t
  v2: true
  until_llvm: 17
  lasts_outside_hsa: true
  doc: Writes the 256-byte header that stands before a kernel's code in code object V2 and under Mesa, from lines of `field = value`. `.amdhsa_kernel` took its place, with other defaults.
- name: .amdgpu_hsa_kernel
  operands: NAME
  v2: true
  until_llvm: 17
  lasts_outside_hsa: true
  doc: Marks a symbol as a kernel in code object V2 and under Mesa. Later versions use `.type NAME,@function` and a descriptor.
- name: .hsa_code_object_version
  operands: MAJOR, MINOR
  v2: true
  until_llvm: 17
  doc: Writes the version note of code object V2. `.amdhsa_code_object_version` took its place.
- name: .hsa_code_object_isa
  operands: '[MAJOR, MINOR, STEPPING, "AMD", "AMDGPU"]'
  v2: true
  until_llvm: 17
  doc: Writes the note that names the processor in code object V2; without operands, the one from `-mcpu`. `.amdgcn_target` took its place.
- name: .amd_amdgpu_isa
  operands: '"TARGET"'
  v2: true
  until_llvm: 17
  lasts_outside_hsa: true
  doc: Writes the note that names the whole target in code object V2, and under PAL and Mesa. Under HSA, `.amdgcn_target` took its place.
