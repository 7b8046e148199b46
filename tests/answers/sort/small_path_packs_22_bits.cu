// expect: fails correctness "key_bits = 23"
// Up to 1,024 hits are ranked by one word, with the key above a 10-bit index. That has room
// for 22 bits of key, but the path is taken up to 23. It breaks for n <= 1,024 with key_bits == 23.
#include "scan_ready.h"
#include "sort.h"

enum { THREADS = 256, WARPS = THREADS / 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

__global__ void count_digits(const unsigned *keys, int n, int shift, int *table) {
  __shared__ int counts[DIGITS];
  int i = blockIdx.x * THREADS + threadIdx.x;
  counts[threadIdx.x] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&counts[(keys[i] >> shift) % DIGITS], 1);
  __syncthreads();
  table[threadIdx.x * gridDim.x + blockIdx.x] = counts[threadIdx.x];
}

__global__ void move_hits(Hits from, int n, int shift, const int *table, Hits to) {
  __shared__ int starts[WARPS][DIGITS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t, lane = t % 32, warp = t / 32;
  for (int w = 0; w < WARPS; w++) starts[w][t] = 0;
  __syncthreads();
  unsigned key = i < n ? from.keys[i] : 0, digit = (key >> shift) % DIGITS;
  unsigned peers = __ballot_sync(0xffffffff, i < n);
  for (int bit = 0; bit < DIGIT_BITS; bit++) {
    unsigned ones = __ballot_sync(0xffffffff, digit >> bit & 1);
    peers &= digit >> bit & 1 ? ones : ~ones;
  }
  int rank = __popc(peers & ((1U << lane) - 1));
  if (i < n && rank == 0) starts[warp][digit] = __popc(peers);
  __syncthreads();
  int start = table[t * gridDim.x + blockIdx.x];
  for (int w = 0; w < WARPS; w++) {
    int count = starts[w][t];
    starts[w][t] = start;
    start += count;
  }
  __syncthreads();
  if (i >= n) return;
  to.keys[starts[warp][digit] + rank] = key;
  to.ids[starts[warp][digit] + rank] = from.ids[i];
}

__global__ void sort_few(Hits from, int n, Hits to) {
  __shared__ unsigned words[1024];
  for (int i = threadIdx.x; i < n; i += THREADS) words[i] = from.keys[i] << 10 | i;
  __syncthreads();
  int i = blockIdx.x * THREADS + threadIdx.x, slot = 0;
  if (i >= n) return;
  unsigned own = words[i];
  for (int k = 0; k < n; k++) slot += words[k] < own;
  to.keys[slot] = from.keys[i];
  to.ids[slot] = from.ids[i];
}

void sort_hits(Hits hits, int n, int key_bits, Hits sorted, Hits spare, int *table) {
  if (n == 0) return;
  int blocks = (n + THREADS - 1) / THREADS;
  if (n <= 1024 && key_bits - 1 + 10 <= 32) {
    sort_few<<<blocks, THREADS>>>(hits, n, sorted);
    return;
  }
  int passes = (key_bits + DIGIT_BITS - 1) / DIGIT_BITS;
  Hits from = hits;
  for (int pass = 0; pass < passes; pass++) {
    Hits to = (passes - pass) % 2 ? sorted : spare;
    count_digits<<<blocks, THREADS>>>(from.keys, n, pass * DIGIT_BITS, table);
    scan_in_place(table, DIGITS * blocks);
    move_hits<<<blocks, THREADS>>>(from, n, pass * DIGIT_BITS, table, to);
    from = to;
  }
}
