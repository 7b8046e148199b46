// soa, tuned: each thread takes four hits, in 16-byte accesses. The plain solution is near the
// memory's limit already, so that gains 4%, and quicker arithmetic gains nothing. docs/tuning.md
// says how the gains were measured.
#include "soa.h"

#include <stdint.h>

enum { THREADS = 256, WIDTH = 4 };

// Each array has room for a whole number of float4s, so that all three start aligned.
__host__ __device__ int quads_of(int n) {
  return (n + WIDTH - 1) / WIDTH;
}

// The last hit is repeated to fill the last float4.
__global__ void arrange_kernel(const Hit *hits, int n, float *store) {
  int i = blockIdx.x * THREADS + threadIdx.x, length = WIDTH * quads_of(n);
  if (i >= length) return;
  const Hit *hit = &hits[min(i, n - 1)];
  store[i] = hit->x;
  store[length + i] = hit->y;
  store[2 * length + i] = hit->z;
}

// Stores the first `count` values.
__device__ void put(float *to, float4 values, int count, bool aligned) {
  if (count >= WIDTH && aligned) {
    *(float4 *)to = values;
    return;
  }
  to[0] = values.x;
  if (count > 1) to[1] = values.y;
  if (count > 2) to[2] = values.z;
  if (count > 3) to[3] = values.w;
}

__device__ void convert(float x, float y, float z, float *r, float *eta, float *phi) {
  *r = sqrtf(x * x + y * y);
  *eta = asinhf(z / *r);
  *phi = atan2f(y, x);
}

__global__ void coordinates_kernel(const float4 *store, int n, float *r, float *eta, float *phi,
                                   bool aligned) {
  int quad = blockIdx.x * THREADS + threadIdx.x, quads = quads_of(n), first = WIDTH * quad;
  if (quad >= quads) return;
  float4 x = store[quad], y = store[quads + quad], z = store[2 * quads + quad], rs, etas, phis;
  convert(x.x, y.x, z.x, &rs.x, &etas.x, &phis.x);
  convert(x.y, y.y, z.y, &rs.y, &etas.y, &phis.y);
  convert(x.z, y.z, z.z, &rs.z, &etas.z, &phis.z);
  convert(x.w, y.w, z.w, &rs.w, &etas.w, &phis.w);
  put(r + first, rs, n - first, aligned);
  put(eta + first, etas, n - first, aligned);
  put(phi + first, phis, n - first, aligned);
}

void arrange_hits(const Hit *hits, int n, float *store) {
  if (n == 0) return;
  arrange_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(hits, n, store);
}

void hit_coordinates(const float *store, int n, float *r, float *eta, float *phi) {
  if (n == 0) return;
  // The contract promises alignment for the store alone.
  bool aligned = ((uintptr_t)r | (uintptr_t)eta | (uintptr_t)phi) % sizeof(float4) == 0;
  coordinates_kernel<<<(quads_of(n) + THREADS - 1) / THREADS, THREADS>>>((const float4 *)store, n,
                                                                         r, eta, phi, aligned);
}
