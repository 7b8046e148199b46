// histogram, tuned. A copy of the bins for each lane gains nothing on an H100, even with half of
// the values in one bin. docs/tuning.md says how the gains were measured.
//
// 1. Each thread loads 16 bytes at a time, and floats are mapped to integers of the same order, so
//    that atomicMax replaces the atomicCAS loop. With the second launch gone too, the gain is 30%.
// 2. There are no memsets, and no copy that makes the host wait. Blocks add to totals that start at
//    zero. The last block to finish writes the outputs, and sets the totals back. Gain: 7%.
#include "histogram.h"

#include <stdint.h>

enum { THREADS = 512, WARP = 32, BLOCKS_PER_SM = 4, BINS = HISTOGRAM_BINS };
enum { WIDTH = 4, LEAST_ROUNDS = 4 };

// Calls take turns with these, since all go to the default stream.
__device__ int total_counts[BINS];
__device__ unsigned highest_rank, finished_blocks;

// A larger float has a larger rank, and -INFINITY has the rank 0.
__device__ unsigned rank_of(float value) {
  unsigned bits = __float_as_uint(value);
  return (bits >> 31 ? ~bits : bits | 1U << 31) - 0x7fffff;
}

__device__ float value_of(unsigned rank) {
  unsigned bits = rank + 0x7fffff;
  return __uint_as_float(bits >> 31 ? bits ^ 1U << 31 : ~bits);
}

// All lanes must call this, and all get the result.
__device__ unsigned warp_max(unsigned value) {
  for (int step = WARP / 2; step > 0; step /= 2)
    value = max(value, __shfl_xor_sync(0xffffffff, value, step));
  return value;
}

__device__ void count_value(int *bins, float value, float *largest) {
  atomicAdd(&bins[histogram_bin(value)], 1);
  *largest = fmaxf(*largest, value);
}

// The `head` values before the first aligned address, and those after the last quad, go singly.
// Returns the largest that this thread has seen.
__device__ float count_share(int *bins, const float *values, int n, int head) {
  const float4 *quads = (const float4 *)(values + head);
  int quad_count = (n - head) / WIDTH, tail = head + WIDTH * quad_count, thread = threadIdx.x;
  float largest = -INFINITY;
  for (int i = blockIdx.x * THREADS + thread; i < quad_count; i += gridDim.x * THREADS) {
    float4 quad = quads[i];
    count_value(bins, quad.x, &largest);
    count_value(bins, quad.y, &largest);
    count_value(bins, quad.z, &largest);
    count_value(bins, quad.w, &largest);
  }
  if (blockIdx.x == 0 && thread < head) count_value(bins, values[thread], &largest);
  if (blockIdx.x == 0 && thread < n - tail) count_value(bins, values[tail + thread], &largest);
  return largest;
}

// For the last block's first warp.
__device__ void write_outputs(int *counts, int *tallest, float *largest) {
  int taken[BINS / WARP], most = 0;
#pragma unroll
  for (int k = 0; k < BINS / WARP; k++)
    taken[k] = atomicExch(&total_counts[k * WARP + threadIdx.x], 0);
#pragma unroll
  for (int k = 0; k < BINS / WARP; k++) {
    counts[k * WARP + threadIdx.x] = taken[k];
    most = max(most, taken[k]);
  }
  most = (int)warp_max(most);
  if (threadIdx.x > 0) return;
  *tallest = most;
  *largest = value_of(atomicExch(&highest_rank, 0));
}

__global__ void __launch_bounds__(THREADS)
    histogram_kernel(const float *__restrict__ values, int n, int head, int *counts, int *tallest,
                     float *largest) {
  __shared__ int bins[BINS];
  __shared__ unsigned block_rank;
  if (threadIdx.x < BINS) bins[threadIdx.x] = 0;
  if (threadIdx.x == 0) block_rank = 0;
  __syncthreads();

  unsigned rank = warp_max(rank_of(count_share(bins, values, n, head)));
  if (threadIdx.x % WARP == 0) atomicMax(&block_rank, rank);
  __syncthreads();

  if (threadIdx.x < BINS) atomicAdd(&total_counts[threadIdx.x], bins[threadIdx.x]);
  if (threadIdx.x == 0) atomicMax(&highest_rank, block_rank);
  __threadfence(); // The block's share is visible to all before its ticket is.
  __syncthreads();

  // atomicInc wraps around, which leaves the counter at 0 for the next call.
  bool is_last = threadIdx.x == 0 && atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1;
  __threadfence();
  if (__syncthreads_or(is_last) && threadIdx.x < WARP) write_outputs(counts, tallest, largest);
}

void histogram(const float *values, int n, int *counts, int *tallest, float *largest) {
  int device = 0, multiprocessors = 1;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  int head = min(n, (int)(-(uintptr_t)values % sizeof(float4) / sizeof(float)));
  // No more blocks than run at once: each pays for zeroing and merging its bins.
  int blocks = min(n / (WIDTH * THREADS * LEAST_ROUNDS) + 1, BLOCKS_PER_SM * multiprocessors);
  histogram_kernel<<<blocks, THREADS>>>(values, n, head, counts, tallest, largest);
}
