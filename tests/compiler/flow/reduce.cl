// Loops, LDS with barriers, atomics and flat accesses. Any processor from gfx900.
#include <opencl-c-base.h>
#define LID __builtin_amdgcn_workitem_id_x()
#define GID (__builtin_amdgcn_workgroup_id_x() * 256 + LID)
#define GROUP __attribute__((reqd_work_group_size(256, 1, 1)))
#define SYNC() do { \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local"); \
    __builtin_amdgcn_s_barrier(); \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local"); \
  } while (0)

kernel GROUP void tree_sum(global const float *in, global float *out, unsigned n) {
  local float part[256];
  float sum = 0;
  for (unsigned i = GID; i < n; i += 65536) sum += in[i];
  part[LID] = sum;
  SYNC();
  for (unsigned step = 128; step; step >>= 1) {
    if (LID < step) part[LID] += part[LID + step];
    SYNC();
  }
  if (LID == 0) out[__builtin_amdgcn_workgroup_id_x()] = part[0];
}

kernel GROUP void tiled_product(global const float *restrict a, global const float *restrict b,
                                global float *restrict c, unsigned n) {
  local float ta[16][17], tb[16][17];
  unsigned x = LID & 15, y = LID >> 4;
  float sum = 0, na = a[y * n + x], nb = b[y * n + x];
  for (unsigned k = 16; k < n; k += 16) {
    ta[y][x] = na;
    tb[y][x] = nb;
    SYNC();
    na = a[y * n + k + x];  // in flight across the back edge
    nb = b[(k + y) * n + x];
    for (int i = 0; i < 16; i++) sum += ta[y][i] * tb[i][x];
    SYNC();
  }
  c[GID] = sum;
}

kernel GROUP void histogram(global const unsigned *in, global unsigned *bins,
                            global unsigned *rank, unsigned n) {
  local unsigned count[256];
  count[LID] = 0;
  SYNC();
  for (unsigned i = GID; i < n; i += 4096)
    rank[i] = __atomic_fetch_add(&count[in[i] & 255], 1, __ATOMIC_RELAXED);
  SYNC();
  rank[GID] += __atomic_fetch_add(&bins[LID], count[255 - LID], __ATOMIC_RELAXED);
}

kernel void swap_loop(global unsigned *cell, global const unsigned *in) {
  unsigned seen = cell[in[GID]], factor = in[GID + 1];
  while (!__atomic_compare_exchange_n(&cell[LID], &seen, seen * factor + 1, 0,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}

kernel GROUP void flat_walk(global int *far, global int *out, int near, int n) {
  local int table[256];
  table[LID] = far[GID];
  SYNC();
  int *p = near ? (int *)table : (int *)far, at = LID;
  for (int i = 0; i < n; i++) at = p[at & 255] + far[i + LID];
  out[GID] = at;
}

kernel void staggered(global const float4 *restrict in, global float4 *restrict out,
                      constant float *weight, int n) {
  float4 sum = 0;
  for (int i = 0; i < n; i++) {
    global const float4 *p = in + i * 4096 + LID;
    sum = ((sum * p[0] + p[256]) * p[512] + p[768]) * weight[i] + p[1024];
  }
  out[GID] = sum;
}
