// expect: fails correctness "surface_count = 33000"
// It launches 32,768 surfaces at a time, and moves the surfaces on but not the totals. With
// more than 32,768 surfaces the later ones add to the first totals.
#include "../../common/cuda_versions.h"
#include "unified.h"
#include "unified_kernel.h"

void *unified_allocate(size_t bytes) {
  void *memory;
  CUDA_CHECK(cudaMallocManaged(&memory, bytes));
  return memory;
}

void unified_release(void *memory) {
  CUDA_CHECK(cudaFree(memory));
}

void unified_run(const Surface *surfaces, int surface_count, unsigned *totals) {
  dim3 grid = grid_for(surfaces, surface_count);
  for (int s = 0; s < surface_count; s++)
    CUDA_CHECK(
        prefetch_to_device(surfaces[s].charges, surfaces[s].hit_count * sizeof(unsigned), 0));
  CUDA_CHECK(prefetch_to_device(surfaces, surface_count * sizeof *surfaces, 0));
  CUDA_CHECK(prefetch_to_device(totals, surface_count * sizeof *totals, 0));
  for (int first = 0; first < surface_count; first += 32768) {
    grid.y = surface_count - first < 32768 ? surface_count - first : 32768;
    add_charges<<<grid, HIT_THREADS>>>(surfaces + first, totals);
  }
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(prefetch_to_host(totals, surface_count * sizeof *totals, 0));
  CUDA_CHECK(cudaDeviceSynchronize());
}
