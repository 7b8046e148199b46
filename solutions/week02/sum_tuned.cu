// sum, tuned: each thread has four 16-byte loads under way, which tell the cache that their data
// will not be needed again. The plain solution is near the memory's limit already, so that gains
// 3%, and one ordinary 16-byte load at a time does as well. docs/tuning.md says how the gains were
// measured.
#include "sum.h"

#include <stdint.h>

enum { THREADS = 256, WARP = 32, WARPS = THREADS / WARP, MOST_BLOCKS = 4096 };
enum { WIDTH = 4, ROUNDS = 4, STRETCH = THREADS * ROUNDS };

// All threads must call this. Only thread 0 gets the whole sum.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[WARPS];
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int warp = 1; warp < WARPS; warp++) value += warp_sums[warp];
  return value;
}

// The `head` values before the first aligned address, and those after the last quad, go singly.
__device__ float thread_sum(const float *values, int n, int head) {
  const float4 *quads = (const float4 *)(values + head);
  int quad_count = (n - head) / WIDTH, tail = head + WIDTH * quad_count, thread = threadIdx.x;
  float mine = 0;
  for (int first = blockIdx.x * STRETCH + thread; first < quad_count;
       first += gridDim.x * STRETCH) {
    float4 loaded[ROUNDS];
#pragma unroll
    for (int round = 0; round < ROUNDS; round++) {
      int i = first + round * THREADS;
      loaded[round] = i < quad_count ? __ldcs(&quads[i]) : make_float4(0, 0, 0, 0);
    }
#pragma unroll
    for (int round = 0; round < ROUNDS; round++)
      mine += (loaded[round].x + loaded[round].y) + (loaded[round].z + loaded[round].w);
  }
  if (blockIdx.x == 0 && thread < head) mine += values[thread];
  if (blockIdx.x == 0 && thread < n - tail) mine += values[tail + thread];
  return mine;
}

__global__ void sum_kernel(const float *__restrict__ values, int n, int head, float *total) {
  float mine = block_sum(thread_sum(values, n, head));
  if (threadIdx.x == 0) atomicAdd(total, mine);
}

void sum(const float *values, int n, float *total) {
  int head = min(n, (int)(-(uintptr_t)values % sizeof(float4) / sizeof(float)));
  int blocks = min(n / (WIDTH * STRETCH) + 1, (int)MOST_BLOCKS);
  cudaMemsetAsync(total, 0, sizeof *total);
  sum_kernel<<<blocks, THREADS>>>(values, n, head, total);
}
