// sum, tuned: a thread loads 16 bytes at a time. The plain solution is near the memory's limit
// already, so that gains 1 to 3%. On an H100, more loads under way gain nothing, and nor does
// telling the cache that the data will not be needed again. docs/tuning.md says how the gains were
// measured.
#include "sum.h"

#include <stdint.h>

enum { THREADS = 256, WARP = 32, WARPS = THREADS / WARP, MOST_BLOCKS = 4096, WIDTH = 4 };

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
  for (int i = blockIdx.x * THREADS + thread; i < quad_count; i += gridDim.x * THREADS) {
    float4 quad = quads[i];
    mine += (quad.x + quad.y) + (quad.z + quad.w);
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
  int blocks = min(n / (WIDTH * THREADS) + 1, (int)MOST_BLOCKS);
  cudaMemsetAsync(total, 0, sizeof *total);
  sum_kernel<<<blocks, THREADS>>>(values, n, head, total);
}
