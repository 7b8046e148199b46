// A block for each element.
// says: has only 1 thread
#include "expect.h"

__global__ void work(float *values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += 1; // expect: divergence
}

int main() {
  work<<<FIXED ? 16 : 4096, FIXED ? 256 : 1>>>(zeros<float>(4096));
  return finish();
}
