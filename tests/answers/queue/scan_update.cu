// expect: passes
// Uses cg::exclusive_scan_update on a __shared__ cuda::atomic, placement new.
#include "queue.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <new>
namespace cg = cooperative_groups;
__global__ void k(const float *e, int n, float threshold, int *slots, int capacity, int *count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool hit = i < n && e[i] > threshold;
  using Counter = cuda::atomic<int, cuda::thread_scope_block>;
  __shared__ Counter used;
  __shared__ int base;
  if (threadIdx.x == 0) new (&used) Counter(0);
  __syncthreads();
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int mine = cg::exclusive_scan_update(warp, used, hit ? 1 : 0);
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, used.load());
  __syncthreads();
  if (hit && base + mine < capacity) slots[base + mine] = i;
}
void queue_hits(const float *energies, int n, float threshold, int *slots, int capacity,
                int *count) {
  cudaMemset(count, 0, sizeof(int));
  if (n > 0) k<<<(n + 255) / 256, 256>>>(energies, n, threshold, slots, capacity, count);
}
