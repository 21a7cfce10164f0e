// Transcendentals, division, packed and 16-bit arithmetic. Any processor from gfx900.
#include <opencl-c-base.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LID __builtin_amdgcn_workitem_id_x()

kernel void trans_chain(global float *data, int n) {
  float x = data[LID];
  for (int i = 0; i < n; i++) {
    x = __builtin_amdgcn_exp2f(x) + 1.0f;
    x = __builtin_amdgcn_rcpf(x) * x + 2.0f;
    x = __builtin_amdgcn_logf(x) - __builtin_amdgcn_rsqf(x);
    x = __builtin_amdgcn_sinf(x) * 0.75f;
  }
  data[LID] = x;
}

kernel void divide_double(global double *a, global const double *b) {
  a[LID] = __builtin_sqrt(a[LID] / b[LID]);
}

kernel void divide_int(global unsigned *a, global const int *b, unsigned d) {
  a[LID] = a[LID] / d + b[LID] % b[LID + 64];
}

kernel void divide_long(global unsigned long *a, global const unsigned long *b) {
  a[LID] /= b[LID];
}

kernel void scaled_fma(global float *a, global const float *b) {
  bool flag;
  float x = __builtin_amdgcn_div_scalef(a[LID], b[LID], true, &flag);
  a[LID] = __builtin_amdgcn_div_fmasf(x, x, x, flag);
}

kernel void halves(global half2 *data, global const half *in, global const uchar *bytes, int n) {
  half2 x = (half2)(in[LID], in[LID * 3 + 64]);
  for (int i = 0; i < n; i++) x = x * x.yx + (half2)((half)bytes[i + LID], x.x / x.y);
  data[LID] = x;
}

kernel void private_table(global float *data, global const int *index) {
  float table[80];
  for (int i = 0; i < 80; i++) table[i] = data[i * 64 + LID];
  table[index[LID] & 63] = 1;
  data[LID] = table[index[LID + 64] & 63];
}
