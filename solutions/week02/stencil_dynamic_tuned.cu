// stencil_dynamic, tuned: a window's sum is the difference of two running totals. The two steps go
// together, and gain 16% at radius 64. docs/tuning.md says how the gains were measured.
//
// 1. The plain solution adds up the first window of each run, which costs more as the radius grows.
//    With running totals, an output is two reads of shared memory at any radius.
// 2. The totals are made in registers, with shuffles, straight from 16-byte loads. Only they go to
//    shared memory, which halves what a block needs, and so more blocks fit on a multiprocessor.
#include "stencil_dynamic.h"

enum { WARP = 32, THREADS = 256, WARPS = THREADS / WARP, WIDTH = 4, ROUNDS = 4 };
enum { TILE = THREADS * WIDTH * ROUNDS };

// Totals are unsigned, so they may wrap around: their differences are still right.
__device__ uint4 load_quad(const unsigned *in, int n, int i) {
  if (i >= 0 && i + WIDTH <= n) return *(const uint4 *)(in + i);
  if (i < 0) return make_uint4(0, 0, 0, 0);
  return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

// The sum of this lane's value and those of all lanes before it.
__device__ unsigned warp_running_total(unsigned value, int lane) {
#pragma unroll
  for (int step = 1; step < WARP; step *= 2) {
    unsigned earlier = __shfl_up_sync(0xffffffff, value, step);
    if (lane >= step) value += earlier;
  }
  return value;
}

// The halo is the radius, rounded up so that every block's loads and stores stay aligned.
__global__ void stencil_kernel(const unsigned *__restrict__ in, unsigned *__restrict__ out, int n,
                               int radius, int halo) {
  __shared__ __align__(16) unsigned before[TILE + 1]; // the total of all cells before each
  __shared__ unsigned warp_totals[WARPS];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  int start = (int)blockIdx.x * (TILE - 2 * halo) - halo;
  int first = WIDTH * (warp * ROUNDS * WARP + lane);

  // All loads are under way before the first is used.
  uint4 quads[ROUNDS];
#pragma unroll
  for (int round = 0; round < ROUNDS; round++)
    quads[round] = load_quad(in, n, start + first + round * WIDTH * WARP);

  unsigned total = 0, earlier[ROUNDS];
#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    unsigned own = quads[round].x + quads[round].y + quads[round].z + quads[round].w;
    unsigned running = warp_running_total(own, lane);
    earlier[round] = total + running - own;
    total += __shfl_sync(0xffffffff, running, WARP - 1);
  }
  if (lane == 0) warp_totals[warp] = total;
  __syncthreads();

  unsigned base = 0;
  for (int other = 0; other < warp; other++) base += warp_totals[other];
#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    unsigned a = base + earlier[round], b = a + quads[round].x, c = b + quads[round].y;
    *(uint4 *)&before[first + round * WIDTH * WARP] = make_uint4(a, b, c, c + quads[round].z);
  }
  if (threadIdx.x == THREADS - 1) before[TILE] = base + total;
  __syncthreads();

  int end = min(TILE - halo, n - start);
#pragma unroll 4
  for (int cell = halo + threadIdx.x; cell < end; cell += THREADS) {
    int i = start + cell;
    // An output with no whole window is a window of one.
    int reach = i < radius || i >= n - radius ? 0 : radius;
    out[i] = before[cell + reach + 1] - before[cell - reach];
  }
}

void stencil_dynamic(const int *in, int *out, int n, int radius) {
  if (n == 0) return;
  int halo = (radius + WARP - 1) / WARP * WARP;
  stencil_kernel<<<(n - 1) / (TILE - 2 * halo) + 1, THREADS>>>((const unsigned *)in,
                                                               (unsigned *)out, n, radius, halo);
}
