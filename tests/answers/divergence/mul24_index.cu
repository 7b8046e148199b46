// expect: advises bad-launch "repeat another"
// Uses the "fast" __umul24 on the hit's number rounded down to its track, which keeps only
// 24 bits of it. Above 2^20 tracks the tube hits wrap round, and later results are never written.
#include "divergence.h"

__global__ void kernel(unsigned tracks, const float *times, float *results) {
  unsigned t = blockIdx.x * blockDim.x + threadIdx.x, pixels = tracks * PIXEL_HITS;
  if (t < pixels) {
    unsigned i = __umul24(t & ~7U, 3) + (t & 7);
    results[i] = pixel_charge(times[i]);
  } else if ((t -= pixels) < tracks * TUBE_HITS) {
    unsigned i = __umul24(t & ~15U, 3) / 2 + PIXEL_HITS + (t & 15);
    results[i] = tube_distance(times[i]);
  }
}

void convert_hits(int tracks, const float *times, float *results) {
  if (tracks) kernel<<<(tracks * TRACK_HITS + 255) / 256, 256>>>(tracks, times, results);
}
