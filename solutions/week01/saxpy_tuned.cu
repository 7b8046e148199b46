// saxpy, tuned: each thread moves 16 bytes at a time, so that fewer loads keep the memory busy.
// That gains 11%. docs/tuning.md says how the gains were measured.
#include "saxpy.h"

#include <stdint.h>

enum { THREADS = 256, WIDTH = 4 };

// The first `quads` groups of four go as vectors, and the rest one by one.
__global__ void saxpy_kernel(int n, int quads, float a, const float *x, float *y) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < quads) {
    float4 from = ((const float4 *)x)[i], to = ((float4 *)y)[i];
    ((float4 *)y)[i] =
        make_float4(a * from.x + to.x, a * from.y + to.y, a * from.z + to.z, a * from.w + to.w);
  } else if (i - quads < n - WIDTH * quads) {
    int single = WIDTH * quads + (i - quads);
    y[single] = a * x[single] + y[single];
  }
}

void saxpy(int n, float a, const float *x, float *y) {
  if (n == 0) return;
  // A float4 must start at a multiple of 16 bytes, which the contract does not promise.
  bool aligned = ((uintptr_t)x | (uintptr_t)y) % sizeof(float4) == 0;
  int quads = aligned ? n / WIDTH : 0, threads = quads + (n - WIDTH * quads);
  saxpy_kernel<<<(threads - 1) / THREADS + 1, THREADS>>>(n, quads, a, x, y);
}
