// MFMA on gfx908, gfx90a, gfx942 and gfx950; WMMA on gfx11 and gfx12 (wave32).
// Other processors get only the last kernel.
#include <opencl-c-base.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LID __builtin_amdgcn_workitem_id_x()

// A loop through the accumulator; then the result goes to arithmetic and memory.
#define LOOP(name, In, Acc, OP) \
  kernel void name(global const In *a, global const In *b, global Acc *c, int n) { \
    Acc acc = c[LID]; \
    for (int k = 0; k < n; k++) acc = OP(a[k * 64 + LID], b[k * 64 + LID], acc); \
    c[LID] = OP(a[LID], b[LID], acc * acc); \
  }

#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
#define F32_4(a, b, c) __builtin_amdgcn_mfma_f32_4x4x1f32(a, b, c, 0, 0, 0)
#define F32_16(a, b, c) __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, c, 0, 0, 0)
#define F32_32(a, b, c) __builtin_amdgcn_mfma_f32_32x32x2f32(a, b, c, 0, 0, 0)
#define F16_16(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#define F16_32(a, b, c) __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, c, 0, 0, 0)
LOOP(f32_4x4, float, float4, F32_4)
LOOP(f32_16x16, float, float4, F32_16)
LOOP(f32_32x32, float, float16, F32_32)
LOOP(f16_16x16, half4, float4, F16_16)
LOOP(f16_32x32, half4, float16, F16_32)

// One product's result is the next one's A operand, and is then staged in LDS.
kernel void chained(global float4 *data) {
  local float4 stage[256];
  float4 x = data[LID];
  x = F32_16(x.x, x.y, x);
  x = F32_16(x.z, x.w, x);
  stage[LID] = F32_4(x.x, 2.0f, x);
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
  data[LID] = stage[255 - LID];
}
#ifndef __gfx908__
#define F64_16(a, b, c) __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, c, 0, 0, 0)
#define F64_4(a, b, c) __builtin_amdgcn_mfma_f64_4x4x4f64(a, b, c, 0, 0, 0)
LOOP(f64_16x16, double, double4, F64_16)
LOOP(f64_4x4, double, double, F64_4)
#endif
#ifdef __gfx950__
#define WIDE(a, b, c) __builtin_amdgcn_mfma_f32_32x32x16_f16(a, b, c, 0, 0, 0)
LOOP(f16_32x32x16, half8, float16, WIDE)
#endif

#elif defined(__GFX11__) || defined(__gfx1200__) || defined(__gfx1201__)
#ifdef __GFX11__
typedef half16 Tile;
#define WMMA __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#define AS_TILE(x) __builtin_astype(x, half16)
#else
typedef half8 Tile;
#define WMMA __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#define AS_TILE(x) __builtin_astype(x.lo, half8)
#endif
LOOP(wmma_loop, Tile, float8, WMMA)

// One product's result is the next one's A operand, which needs a v_nop.
kernel void chained(global const Tile *a, global float8 *c) {
  Tile t = a[LID];
  float8 x = WMMA(t, t, c[LID]);
  c[LID] = WMMA(AS_TILE(x), t, (float8)0);
}
#endif

kernel void scale(global float4 *data, float by) { data[LID] *= by; }
