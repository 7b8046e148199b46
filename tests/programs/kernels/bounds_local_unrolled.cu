// A loop runs one step past a thread's own array, which the optimiser keeps in registers.
// says: outside a local array
#include "expect.h"

enum { SIZE = 4, STEPS = FIXED ? SIZE : SIZE + 1 };

__global__ void fill(const int *in, int *out) {
  int own[SIZE];
#pragma unroll
  for (int i = 0; i < STEPS; i++) own[i] = in[i]; // expect: out-of-bounds
  out[threadIdx.x] = own[0] * own[1] + own[2] * own[3];
}

// The optimiser sees an overrun here too, which no thread makes. A pointer may rest at the end.
__global__ void guarded(const int *in, int *out, int count) {
  int own[SIZE] = {0};
#pragma unroll
  for (int i = 0; i < 2 * SIZE; i++)
    if (i < count) own[i] = in[i];
  for (int value : own) out[threadIdx.x] += value;
}

int main() {
  fill<<<1, 32>>>(zeros<int>(8), zeros<int>(32));
  guarded<<<1, 32>>>(zeros<int>(8), zeros<int>(32), SIZE);
  return finish();
}
