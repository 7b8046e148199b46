// stencil, tuned: a thread makes four sums from three 16-byte loads, and slides from each sum to
// the next. There is no tile, and so no barrier: the L1 cache serves the loads that threads share.
// Leaving out the tile gains 14%, and the wide loads 33% more. docs/tuning.md says how the gains
// were measured.
#include "stencil.h"

enum { THREADS = 256, WIDTH = 4, RADIUS = STENCIL_RADIUS };
static_assert(RADIUS == 3, "the sums below are written out");

__device__ int one_output(const int *in, int n, int i) {
  int total = in[i];
  if (i >= RADIUS && i < n - RADIUS)
    for (int k = 1; k <= RADIUS; k++) total += in[i - k] + in[i + k];
  return total;
}

__global__ void stencil_kernel(const int *__restrict__ in, int *__restrict__ out, int n) {
  int quad = blockIdx.x * THREADS + threadIdx.x, first = WIDTH * quad;
  // Only the few threads at the array's ends go one by one.
  if (quad == 0 || first + 2 * WIDTH > n) {
    for (int i = first; i < min(first + WIDTH, n); i++) out[i] = one_output(in, n, i);
    return;
  }
  const int4 *quads = (const int4 *)in;
  int4 left = quads[quad - 1], own = quads[quad], right = quads[quad + 1], sums;
  sums.x = left.y + left.z + left.w + own.x + own.y + own.z + own.w;
  sums.y = sums.x - left.y + right.x;
  sums.z = sums.y - left.z + right.y;
  sums.w = sums.z - left.w + right.z;
  ((int4 *)out)[quad] = sums;
}

void stencil(const int *in, int *out, int n) {
  if (n == 0) return;
  stencil_kernel<<<(n - 1) / (WIDTH * THREADS) + 1, THREADS>>>(in, out, n);
}
