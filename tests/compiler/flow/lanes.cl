// DPP, readlane, swizzles and lane masks. Any processor from gfx900.
#include <opencl-c-base.h>
#define LID __builtin_amdgcn_workitem_id_x()
#define DPP(x, control) __builtin_amdgcn_update_dpp(0, x, control, 15, 15, 1)

kernel void row_scan(global int *data, int n) {
  int x = data[LID];
  for (int i = 0; i < n; i++) {
    x += DPP(x, 0x111);  // row_shr:1
    x += DPP(x, 0x112);
    x += DPP(x, 0x114);
    x += DPP(x, 0x118);
    x ^= __builtin_amdgcn_readlane(x, 15);
  }
  data[LID] = x;
}

kernel void chosen_lane(global int *data) {
  int x = data[LID] * 3;
  int lane = __builtin_amdgcn_readfirstlane(x + 1);
  int y = __builtin_amdgcn_readlane(x, lane);
  data[LID] = x + __builtin_amdgcn_readlane(x ^ y, y);
}

kernel void uniform_base(global const unsigned long *table, global int *out) {
  unsigned long p = table[LID] + 64;
  unsigned lo = __builtin_amdgcn_readfirstlane((unsigned)p);
  unsigned hi = __builtin_amdgcn_readfirstlane((unsigned)(p >> 32));
  ((global int *)((unsigned long)hi << 32 | lo))[LID] = LID;
}

kernel void shuffle_max(global int *data) {
  int x = data[LID];
  for (int step = 1; step < 32; step *= 2) {
    int y = __builtin_amdgcn_ds_bpermute((LID ^ step) * 4, x);
    x = x > y ? x : y + step;
  }
  data[LID] = __builtin_amdgcn_ds_swizzle(x, 0x041f) + DPP(x * 5, 0x1b);
}

kernel void select_chain(global long *data, long limit) {
  long x = data[LID];
  for (int i = 0; i < 3; i++) x = x > limit ? x - limit : x * 2 + i;
  data[LID] = x;
}

kernel void wide_stores(global int4 *out, int n) {
  int4 x = (int4)(LID, 1, 2, 3);
  for (int i = 0; i < n; i++) {
    out[LID] = x;
    __builtin_amdgcn_sched_barrier(0);
    x = x * 3 + i;
    out += 256;
  }
}
