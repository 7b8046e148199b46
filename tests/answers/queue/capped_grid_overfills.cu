// expect: finds out-of-bounds
// The grid is capped at 4,096 blocks, but a block stages only 2,048 hits. With n above 2^23
// and dense hits (2^24 energies, over half of them hits) the shared array overflows.
#include "queue.h"

enum { THREADS = 256, ROOM = 2048 };

__global__ void queue_kernel(const float *energies, int n, float threshold, int *slots,
                             int capacity, int *count) {
  __shared__ int found[ROOM], found_count, base;
  if (threadIdx.x == 0) found_count = 0;
  __syncthreads();
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
    if (energies[i] > threshold) found[atomicAdd(&found_count, 1)] = i;
  __syncthreads();
  if (threadIdx.x == 0) base = found_count ? atomicAdd(count, found_count) : 0;
  __syncthreads();
  for (int k = threadIdx.x; k < found_count; k += THREADS)
    if (base + k < capacity) slots[base + k] = found[k];
}

void queue_hits(const float *energies, int n, float threshold, int *slots, int capacity,
                int *count) {
  cudaMemset(count, 0, sizeof *count);
  if (n == 0) return;
  int blocks = min((n + ROOM - 1) / ROOM, 4096);
  queue_kernel<<<blocks, THREADS>>>(energies, n, threshold, slots, capacity, count);
}
