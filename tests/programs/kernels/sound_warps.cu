// Shuffles, votes and matches, in full, partial and divided warps.
#include "expect.h"

const unsigned ALL = 0xffffffffu;

__global__ void shuffles() {
  int lane = threadIdx.x % warpSize, value = 100 + lane;
  EXPECT(__shfl_sync(ALL, value, 7) == 107);
  EXPECT(__shfl_sync(ALL, value, lane - 1) == 100 + (lane + 31) % 32);
  EXPECT(__shfl_sync(ALL, value, 11, 8) == 100 + lane / 8 * 8 + 3);
  EXPECT(__shfl_up_sync(ALL, value, 3) == value - (lane >= 3 ? 3 : 0));
  EXPECT(__shfl_up_sync(ALL, value, 3, 16) == value - (lane % 16 >= 3 ? 3 : 0));
  EXPECT(__shfl_down_sync(ALL, value, 5) == value + (lane < 27 ? 5 : 0));
  EXPECT(__shfl_down_sync(ALL, value, 1, 4) == value + (lane % 4 < 3));
  EXPECT(__shfl_xor_sync(ALL, value, 9) == 100 + (lane ^ 9));
  EXPECT(__shfl_xor_sync(ALL, value, 8, 8) == (lane & 8 ? value - 8 : value));
  EXPECT(__shfl_xor_sync(ALL, lane + 0.1, 1) == (lane ^ 1) + 0.1);
  EXPECT(__shfl_sync(ALL, (long long)lane << 40, 31) == 31ll << 40);
}

__global__ void votes() {
  int lane = threadIdx.x % 32, same;
  EXPECT(__ballot_sync(ALL, lane % 4 == 1) == 0x22222222);
  EXPECT(__any_sync(ALL, lane == 9) == 1);
  EXPECT(__all_sync(ALL, lane != 9) == 0);
  EXPECT(__uni_sync(ALL, lane < 0) == 1);
  EXPECT(__match_any_sync(ALL, lane / 8) == 0xffu << lane / 8 * 8);
  unsigned peers = __match_all_sync(ALL, 2.5, &same);
  EXPECT(peers == ALL && same);
  peers = __match_all_sync(ALL, lane, &same);
  EXPECT(peers == 0 && !same);
  EXPECT(__syncthreads_count(threadIdx.x % 3 == 0) == 22);
  EXPECT(__syncthreads_or(threadIdx.x == 63));
  EXPECT(!__syncthreads_and(threadIdx.x));
}

__global__ void exited_lanes(int n) {
  int lane = threadIdx.x, value = 1;
  if (lane >= n) return;
  EXPECT(__ballot_sync(ALL, 1) == (1u << n) - 1);
  for (int step = 16; step; step /= 2) {
    int other = __shfl_down_sync(ALL, value, step);
    if (lane + step < n) value += other;
  }
  EXPECT(lane || value == n);
}

__global__ void both_sides(int *out) {
  __shared__ int cells[32];
  int lane = threadIdx.x, other;
  if (lane % 2) {
    cells[lane] = 3 * lane;
    __syncwarp();
    other = __shfl_sync(ALL, lane * 7, lane - 1) + cells[lane - 1];
  } else {
    cells[lane] = 5 * lane;
    __syncwarp();
    out[lane] = 1;
    other = __shfl_sync(ALL, lane * 9, lane + 1) + cells[lane + 1];
  }
  EXPECT(other == (lane % 2 ? 14 * (lane - 1) : 10 * (lane + 1)));
}

__global__ void halves_of_a_warp() {
  __shared__ int cells[32];
  int lane = threadIdx.x;
  unsigned half = lane < 16 ? 0xffffu : 0xffff0000u;
  cells[lane] = lane;
  __syncwarp(half);
  EXPECT(cells[lane ^ 15] == (lane ^ 15));
  EXPECT(__ballot_sync(half, lane % 2) == (half & 0xaaaaaaaa));
}

__global__ void aggregated_append(int *count, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 32, start;
  if (i % 3) return;
  unsigned active = __activemask();
  int leader = __ffs(active) - 1;
  if (lane == leader) start = atomicAdd(count, __popc(active));
  start = __shfl_sync(active, start, leader); // NOLINT: only the leader's value is taken
  out[start + __popc(active & ((1u << lane) - 1))] = i;
}

int main() {
  shuffles<<<1, 64>>>();
  votes<<<1, 64>>>();
  exited_lanes<<<1, 32>>>(21);
  exited_lanes<<<1, 21>>>(21);
  both_sides<<<1, 32>>>(zeros<int>(32));
  halves_of_a_warp<<<1, 32>>>();
  int *count = zeros<int>(1), *out = zeros<int>(100), sum = 0;
  aggregated_append<<<3, 96>>>(count, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < *count; i++) sum += out[i];
  EXPECT(*count == 96 && sum == 3 * 95 * 48);
  return finish();
}
