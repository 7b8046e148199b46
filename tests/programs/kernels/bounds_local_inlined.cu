// A function reads one element too many of its caller's array.
// says: outside a local array
#include "expect.h"

enum { SIZE = 4, STEPS = FIXED ? SIZE : SIZE + 1 };

static __device__ int total(const int *values) {
  int sum = 0;
  for (int i = 0; i < STEPS; i++) sum += values[i]; // expect: out-of-bounds
  return sum;
}

__global__ void through_pointer(const int *in, int *out) {
  int own[SIZE] = {in[0], in[1], in[2], in[3]};
  out[threadIdx.x] = total(own);
}

int main() {
  through_pointer<<<1, 32>>>(zeros<int>(8), zeros<int>(32));
  return finish();
}
