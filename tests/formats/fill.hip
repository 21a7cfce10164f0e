// A HIP kernel that compiles without the HIP headers.
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
template <class T> __attribute__((global)) void fill(T *out, T value, int n) { out[n] = value; }
template __attribute__((global)) void fill<float>(float *, float, int);
