; Scales a buffer.
.hsa_code_object_version 2,1
.hsa_code_object_isa 9,0,0,"AMD","AMDGPU"
.set last_vgpr, 7

.text
.p2align 8
.amdgpu_hsa_kernel scale
scale:
  .amd_kernel_code_t
    is_ptr64 = 1
    enable_sgpr_kernarg_segment_ptr = 1  ; s[0:1]
    user_sgpr_count = 2
    kernarg_segment_byte_size = 24
    ; Round to nearest, and keep 64-bit denormals.
    float_mode = 192
    wavefront_sgpr_count = 22
    workitem_vgpr_count = last_vgpr + 1
    granulated_workitem_vgpr_count = last_vgpr / 4
    granulated_wavefront_sgpr_count = 2
  .end_amd_kernel_code_t
  s_load_dwordx2 s[4:5], s[0:1], 0x8  // the buffer
  s_endpgm

.amd_amdgpu_hsa_metadata
Version: [ 1, 0 ]
Kernels:
  - Name: scale
    SymbolName: 'scale@kd'
    Args:
      # The flag comes first.
      - { Name: N, Size: 1, Align: 1, ValueKind: ByValue, ValueType: I8 }
      - { Name: data, Size: 8, Align: 8, ValueKind: GlobalBuffer, AddrSpaceQual: Global, AccQual: Default }
      - { Name: gain, Size: 4, Align: 4, ValueKind: ByValue }  ; a float
    CodeProps:
      KernargSegmentSize: 24
      KernargSegmentAlign: 8
      GroupSegmentFixedSize: 0
      PrivateSegmentFixedSize: 0
      WavefrontSize: 64
      NumSGPRs: 22
      NumVGPRs: 8
      MaxFlatWorkGroupSize: 256
.end_amd_amdgpu_hsa_metadata
