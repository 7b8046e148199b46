// expect: fails correctness "x, y or z is 0"
// Phi comes from atanf(y / x), mended for x < 0. For a hit on the y axis with x = -0.0 the
// quotient has the other sign, but x < 0 is false, so phi is off by pi.
#include "soa.h"

enum { THREADS = 256 };

__device__ int pitch_for(int n) {
  return n;
}

__global__ void arrange_kernel(const Hit *hits, int n, float *store) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, pitch = pitch_for(n);
  if (i >= n) return;
  store[i] = hits[i].x;
  store[pitch + i] = hits[i].y;
  store[2 * pitch + i] = hits[i].z;
}

__global__ void coordinates_kernel(const float *store, int n, float *r, float *eta, float *phi) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, pitch = pitch_for(n);
  if (i >= n) return;
  float x = store[i], y = store[pitch + i], z = store[2 * pitch + i];
  float radius = hypotf(x, y);
  r[i] = radius;
  eta[i] = asinhf(z / radius);
  float angle = atanf(y / x);
  if (x < 0) angle += copysignf(3.14159265F, y);
  phi[i] = angle;
}

void arrange_hits(const Hit *hits, int n, float *store) {
  if (n == 0) return;
  arrange_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(hits, n, store);
}

void hit_coordinates(const float *store, int n, float *r, float *eta, float *phi) {
  if (n == 0) return;
  coordinates_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(store, n, r, eta, phi);
}
