// propagate, tuned. With the card full, the texture unit is what limits the plain solution.
// docs/tuning.md says how the gains were measured.
//
// 1. A step starts with the field that the one before fetched for its last stage, so it reads the
//    field in two places and not three. The place differs by a term in h^3. Gain: 49%.
// 2. The texels are float2s, of which two are filtered faster than one float4. Gain: 2.1 times.
//
// Quicker arithmetic gains nothing on an H100, where the texture unit is still the limit.
#include "propagate.h"

// The force, the texture and its release are the plain solution's.
#define field_upload plain_field_upload
#define propagate plain_propagate
#include "../../solutions/week03/propagate.cu"
#undef field_upload
#undef propagate

#include <stdlib.h>

// The array is twice as deep as the map. Its first half holds Bx and By, and its second half Bz.
static cudaArray_t copy_to_halves(FieldGrid grid, const float *values) {
  size_t points = (size_t)grid.points[0] * grid.points[1] * grid.points[2];
  float2 *halves = (float2 *)malloc(2 * points * sizeof *halves);
  if (!halves) CUDA_CHECK(cudaErrorMemoryAllocation);
  for (size_t i = 0; i < points; i++) {
    const float *b = &values[FIELD_CHANNELS * i];
    halves[i] = make_float2(b[0], b[1]);
    halves[points + i] = make_float2(b[2], 0);
  }
  grid.points[2] *= 2;
  cudaArray_t array = copy_to_array<float2>(grid, halves);
  free(halves);
  return array;
}

DeviceField field_upload(FieldGrid grid, const float *values) {
  return with_texture(grid, copy_to_halves(grid, values));
}

struct Texels {
  cudaTextureObject_t texture;
  float per_mm[3], at_zero[3];
  float depth; // of one half
};

__device__ float4 fetch(const Texels *map, float x, float y, float z) {
  float u = x * map->per_mm[0] + map->at_zero[0], v = y * map->per_mm[1] + map->at_zero[1];
  // The texture would clamp only at the array's ends, and not where its halves meet.
  float w = fminf(fmaxf(z * map->per_mm[2] + map->at_zero[2], 0.5F), map->depth - 0.5F);
  float2 across = tex3D<float2>(map->texture, u, v, w);
  float2 along = tex3D<float2>(map->texture, u, v, w + map->depth);
  return make_float4(across.x, across.y, along.x, 0);
}

__global__ void tuned_kernel(Texels map, const TrackState *in, TrackState *out, int n, float z_end,
                             int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  TrackState t = in[i];
  float h = (z_end - t.z) / steps, half = h / 2, sixth = h / 6;
  float4 b = fetch(&map, t.x, t.y, t.z);
  for (int s = 0; s < steps; s++) {
    float2 k1 = bend(t.tx, t.ty, t.q_over_p, b);
    b = fetch(&map, t.x + half * t.tx + h * h / 8 * k1.x, t.y + half * t.ty + h * h / 8 * k1.y,
              t.z + half);
    float2 k2 = bend(t.tx + half * k1.x, t.ty + half * k1.y, t.q_over_p, b);
    float2 k3 = bend(t.tx + half * k2.x, t.ty + half * k2.y, t.q_over_p, b);
    t.z += h;
    b = fetch(&map, t.x + h * t.tx + h * half * k3.x, t.y + h * t.ty + h * half * k3.y, t.z);
    float2 k4 = bend(t.tx + h * k3.x, t.ty + h * k3.y, t.q_over_p, b);
    t.x += h * t.tx + h * sixth * (k1.x + k2.x + k3.x);
    t.y += h * t.ty + h * sixth * (k1.y + k2.y + k3.y);
    t.tx += sixth * (k1.x + 2 * k2.x + 2 * k3.x + k4.x);
    t.ty += sixth * (k1.y + 2 * k2.y + 2 * k3.y + k4.y);
  }
  t.z = z_end;
  out[i] = t;
}

void propagate(DeviceField field, const TrackState *in, TrackState *out, int n, float z_end,
               int steps) {
  if (n == 0) return;
  Texels map = {field.texture, {0}, {0}, (float)field.grid.points[2]};
  for (int axis = 0; axis < 3; axis++) {
    map.per_mm[axis] = 1 / field.grid.spacing[axis];
    map.at_zero[axis] = 0.5F - field.grid.origin[axis] / field.grid.spacing[axis];
  }
  tuned_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(map, in, out, n, z_end, steps);
}
