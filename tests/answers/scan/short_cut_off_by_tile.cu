// expect: fails correctness "n = 50001"
// For up to 64 tiles each block adds up the earlier totals itself, with one warp that takes
// only 32 of them. It breaks for 34 to 64 tiles: n from 33,793 to 65,536.
#include "scan.h"

enum { THREADS = 256, RUN = 4, TILE = THREADS * RUN };

__global__ void scan_tiles(const int *counts, int n, int *starts, int *totals) {
  __shared__ int warp_totals[THREADS / 32];
  int i = blockIdx.x * TILE + threadIdx.x * RUN, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int lower[RUN], own = 0;
  for (int k = 0; k < RUN; k++) {
    lower[k] = own;
    if (i + k < n) own += counts[i + k];
  }
  int sum = own;
  for (int step = 1; step < 32; step *= 2) {
    int other = __shfl_up_sync(0xffffffff, sum, step);
    if (lane >= step) sum += other;
  }
  if (lane == 31) warp_totals[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warp; w++) sum += warp_totals[w];
  for (int k = 0; k < RUN; k++)
    if (i + k < n) starts[i + k] = sum - own + lower[k];
  if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

__global__ void add_offsets(int *starts, int n, const int *offsets) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) starts[i] += offsets[i / TILE];
}

// For a few tiles a second scan is not worth its launches.
__global__ void add_few_totals(int *starts, int n, const int *totals) {
  int i = blockIdx.x * THREADS + threadIdx.x, lane = threadIdx.x % 32;
  int sum = lane < i / TILE ? totals[lane] : 0;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  if (i < n) starts[i] += sum;
}

void scan(const int *counts, int n, int *starts, int *scratch) {
  if (n == 0) return;
  int tiles = (n + TILE - 1) / TILE;
  int *totals = scratch, *offsets = scratch + tiles;
  scan_tiles<<<tiles, THREADS>>>(counts, n, starts, totals);
  if (tiles == 1) return;
  if (tiles <= 64) {
    add_few_totals<<<(n + THREADS - 1) / THREADS, THREADS>>>(starts, n, totals);
    return;
  }
  scan(totals, tiles, offsets, scratch + 2 * tiles);
  add_offsets<<<(n + THREADS - 1) / THREADS, THREADS>>>(starts, n, offsets);
}

__global__ void flag_hits(const float *energies, int n, float threshold, int *flags) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) flags[i] = energies[i] > threshold;
}

__global__ void place_hits(const float *energies, int n, float threshold, const int *places,
                           int *hits, int *count) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= n) return;
  if (energies[i] > threshold) hits[places[i]] = i;
  if (i == n - 1) *count = places[i] + (energies[i] > threshold);
}

void compact(const float *energies, int n, float threshold, int *hits, int *count, int *scratch) {
  if (n == 0) {
    cudaMemset(count, 0, sizeof *count);
    return;
  }
  int padded = (n + 63) / 64 * 64, blocks = (n + THREADS - 1) / THREADS;
  int *flags = scratch, *places = scratch + padded;
  flag_hits<<<blocks, THREADS>>>(energies, n, threshold, flags);
  scan(flags, n, places, scratch + 2 * padded);
  place_hits<<<blocks, THREADS>>>(energies, n, threshold, places, hits, count);
}
