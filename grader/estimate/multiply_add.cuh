// The kernel that finds a card's peak rate of arithmetic.

enum { CHAINS = 8 };

// In each round, a thread takes STEPS steps on each of several chains that do not wait for each
// other. No total is negative, but the compiler cannot know that.
template <int STEPS, class Real> __global__ void multiply_add(int rounds, Real factor, Real *out) {
  Real values[CHAINS], total = 0;
  for (int chain = 0; chain < CHAINS; chain++) values[chain] = threadIdx.x + chain;
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int i = 0; i < STEPS * CHAINS; i++)
      values[i % CHAINS] = values[i % CHAINS] * factor + (Real)0.25;
  }
  for (int chain = 0; chain < CHAINS; chain++) total += values[chain];
  if (total < 0) *out = total;
}
