; One shader for each hardware stage of PAL, and a function. Their names sort as the stages do.
@shared = addrspace(3) global [4096 x i32] poison

define amdgpu_hs void @a_hull() {
  ret void
}

define amdgpu_gs void @b_geometry() {
  call void asm sideeffect "", "~{v70}"()
  ret void
}

define amdgpu_vs float @c_vertex(float %x) {
  call void asm sideeffect "", "~{v100}"()
  ret float %x
}

define amdgpu_ps float @d_pixel(float %x) {
  call void asm sideeffect "", "~{v150}"()
  ret float %x
}

define amdgpu_cs void @e_compute(i32 inreg %value, i32 %index) {
  %cell = getelementptr i32, ptr addrspace(3) @shared, i32 %index
  store i32 %value, ptr addrspace(3) %cell
  ret void
}

define amdgpu_gfx float @helper(float %x) {
  ret float %x
}
