// expect: fails correctness "layer_reach = 15"
// The windows of a hit are kept in an array of 4. With a layer_reach of 5 or more, on 6 or
// more layers, the cells that reach further are lost.
#include "doublets.h"

enum { THREADS = 128, WARPS = THREADS / 32 };

__global__ void doublets_kernel(Event event, Cuts cuts, CellQueue cells) {
  int i = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (i >= event.hit_count) return;
  Hit inner = event_hit(&event, i);
  int reach = min(cuts.layer_reach, event.layer_count - 1 - inner.layer);
  PhiWindow windows[4]; // all the searches first, so that their loads overlap
  int count = 0;
  for (; count < 4 && count < reach; count++)
    windows[count] = phi_window(&event, &cuts, inner, inner.layer + 1 + count);
  for (int w = 0; w < count; w++) {
    PhiWindow window = windows[w];
    for (int k = lane; k < window.count; k += 32) {
      int outer = window_hit(window, k);
      if (!hits_make_cell(&cuts, inner, event_hit(&event, outer))) continue;
      QueueCount slot = atomicAdd(cells.count, 1ULL);
      if (slot < (QueueCount)cells.capacity) cells.cells[slot] = {i, outer};
    }
  }
}

void find_doublets(Event event, Cuts cuts, CellQueue cells, cudaStream_t stream) {
  cudaMemsetAsync(cells.count, 0, sizeof *cells.count, stream);
  if (event.hit_count == 0) return;
  int blocks = (event.hit_count + WARPS - 1) / WARPS;
  doublets_kernel<<<blocks, THREADS, 0, stream>>>(event, cuts, cells);
}
