// A loop copies one struct to the place before an array that is a member of a local variable.
// says: outside a local array
#include "expect.h"

enum { SIZE = 4, STEPS = FIXED ? SIZE : SIZE + 1 };

struct Patch {
  float2 corners[SIZE];
};

__global__ void backwards(const float2 *in, float *out) {
  Patch patch;
  for (int i = 0; i < STEPS; i++) patch.corners[SIZE - 1 - i] = in[i]; // expect: out-of-bounds
  out[threadIdx.x] = patch.corners[0].x + patch.corners[SIZE - 1].y;
}

int main() {
  backwards<<<1, 32>>>(zeros<float2>(8), zeros<float>(32));
  return finish();
}
