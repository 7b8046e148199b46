// queue, tuned. docs/tuning.md says how the gains were measured.
//
// 1. A thread takes 16 energies, in four 16-byte loads, and notes its hits as bits. A block then
//    covers 16 times as many, so the counter that all blocks take turns at gets 16 times fewer
//    atomics. Gain: 65%.
// 2. Hits are gathered in shared memory, and leave it in coalesced stores. Gain: 44%.
#include "queue.h"

#include <stdint.h>

enum { THREADS = 256, WIDTH = 4, ROUNDS = 4, STRETCH = THREADS * WIDTH * ROUNDS };

// Bit k says whether energies[i + k] is a hit.
__device__ unsigned hits_of_quad(float4 quad, float threshold) {
  return (quad.x > threshold) | (quad.y > threshold) << 1 | (quad.z > threshold) << 2 |
         (quad.w > threshold) << 3;
}

// Where a thread's bit lies in the block's stretch.
__device__ int offset_of(int bit) {
  return (bit / WIDTH * THREADS + threadIdx.x) * WIDTH + bit % WIDTH;
}

// The last block goes one by one, and so do all if the array is not aligned for a float4.
__device__ unsigned find_hits(const float *stretch, int length, float threshold) {
  unsigned hits = 0;
  if (length >= STRETCH && (uintptr_t)stretch % sizeof(float4) == 0) {
#pragma unroll
    for (int bit = 0; bit < WIDTH * ROUNDS; bit += WIDTH)
      hits |= hits_of_quad(*(const float4 *)&stretch[offset_of(bit)], threshold) << bit;
  } else {
    for (int bit = 0; bit < WIDTH * ROUNDS; bit++)
      if (offset_of(bit) < length && stretch[offset_of(bit)] > threshold) hits |= 1U << bit;
  }
  return hits;
}

__global__ void queue_kernel(const float *__restrict__ energies, int n, float threshold, int *slots,
                             int capacity, int *count) {
  __shared__ unsigned short offsets[STRETCH];
  __shared__ int block_count, block_start;
  int start = blockIdx.x * STRETCH;
  unsigned hits = find_hits(energies + start, n - start, threshold);
  if (threadIdx.x == 0) block_count = 0;
  __syncthreads();

  int place = atomicAdd(&block_count, __popc(hits));
  __syncthreads();

  // The other warps gather their hits while this atomic is on its way.
  if (threadIdx.x == 0 && block_count > 0) block_start = atomicAdd(count, block_count);
#pragma unroll
  for (int bit = 0; bit < WIDTH * ROUNDS; bit++)
    if (hits >> bit & 1) offsets[place++] = offset_of(bit);
  __syncthreads();

  for (int k = threadIdx.x; k < block_count && block_start + k < capacity; k += THREADS)
    slots[block_start + k] = start + offsets[k];
}

void queue_hits(const float *energies, int n, float threshold, int *slots, int capacity,
                int *count) {
  cudaMemsetAsync(count, 0, sizeof *count);
  if (n == 0) return;
  queue_kernel<<<(n - 1) / STRETCH + 1, THREADS>>>(energies, n, threshold, slots, capacity, count);
}
