// A loop has a barrier between its read and its write, and none before the next round's read.
// says: no barrier lies between
#include "expect.h"

__global__ void rotate(int *out, int rounds) {
  __shared__ int ring[64];
  ring[threadIdx.x] = threadIdx.x;
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
    int opposite = ring[(threadIdx.x + 32) % 64]; // expect: race
    __syncthreads();
    ring[threadIdx.x] = opposite + round;
    if (FIXED) __syncthreads();
  }
  out[threadIdx.x] = ring[threadIdx.x];
}

int main() {
  rotate<<<1, 64>>>(zeros<int>(64), 3);
  return finish();
}
