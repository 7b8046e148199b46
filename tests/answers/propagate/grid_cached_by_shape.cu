// expect: fails correctness "in other places"
// The grid is kept in __constant__ memory, and sent again only when it has changed, but the
// comparison takes the size of `points` alone. A second field with the same numbers of points, and
// another origin or spacing, is read with the first one's.
#include "propagate.h"

#include "../../common/cuda_check.h"

enum { THREADS = 64 };

static cudaArray_t copy_to_array(FieldGrid grid, const float *values) {
  cudaChannelFormatDesc texel = cudaCreateChannelDesc<float4>();
  cudaExtent extent = make_cudaExtent(grid.points[0], grid.points[1], grid.points[2]);
  cudaArray_t array;
  CUDA_CHECK(cudaMalloc3DArray(&array, &texel, extent));
  cudaMemcpy3DParms copy = {};
  // The pitch, from one row to the next, is in bytes. An array's extent is in texels.
  copy.srcPtr = make_cudaPitchedPtr((void *)values, extent.width * sizeof(float4), extent.width,
                                    extent.height);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&copy));
  return array;
}

DeviceField field_upload(FieldGrid grid, const float *values) {
  DeviceField field = {grid, copy_to_array(grid, values), 0};
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = field.array;
  cudaTextureDesc reading = {};
  reading.filterMode = cudaFilterModeLinear;
  for (auto &mode : reading.addressMode) mode = cudaAddressModeClamp;
  CUDA_CHECK(cudaCreateTextureObject(&field.texture, &resource, &reading, NULL));
  return field;
}

void field_release(DeviceField field) {
  CUDA_CHECK(cudaDestroyTextureObject(field.texture));
  CUDA_CHECK(cudaFreeArray(field.array));
}

__device__ float2 bend(float tx, float ty, float q_over_p, float4 b) {
  float scale = (float)CURVATURE_PER_TESLA * q_over_p * sqrtf(1 + tx * tx + ty * ty);
  return make_float2(scale * (tx * ty * b.x - (1 + tx * tx) * b.y + ty * b.z),
                     scale * ((1 + ty * ty) * b.x - tx * ty * b.y - tx * b.z));
}

__device__ float2 operator+(float2 a, float2 b) {
  return make_float2(a.x + b.x, a.y + b.y);
}
__device__ float2 operator*(float s, float2 a) {
  return make_float2(s * a.x, s * a.y);
}

template <typename Field>
__device__ TrackState carry(TrackState s, float z_end, int steps, Field field_at) {
  float2 r = make_float2(s.x, s.y), t = make_float2(s.tx, s.ty);
  const float h = (z_end - s.z) / steps;
  auto k = [&](float2 slope, float4 b) { return bend(slope.x, slope.y, s.q_over_p, b); };
  for (int step = 0; step < steps; step++) {
    float z = s.z + step * h;
    float2 k1 = k(t, field_at(r, z));
    float4 middle = field_at(r + (h / 2 * t + h * h / 8 * k1), z + h / 2);
    float2 k2 = k(t + h / 2 * k1, middle), k3 = k(t + h / 2 * k2, middle);
    float2 k4 = k(t + h * k3, field_at(r + (h * t + h * h / 2 * k3), z + h));
    r = r + (h * t + h * h / 6 * (k1 + k2 + k3));
    t = t + h / 6 * (k1 + 2.0f * (k2 + k3) + k4);
  }
  return {r.x, r.y, z_end, t.x, t.y, s.q_over_p};
}

#include <string.h>

__constant__ FieldGrid layout;

__global__ void propagate_kernel(DeviceField field, const TrackState *in, TrackState *out, int n,
                                 float z_end, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  auto field_at = [&](float2 r, float z) {
    return tex3D<float4>(field.texture, (r.x - layout.origin[0]) / layout.spacing[0] + 0.5f,
                         (r.y - layout.origin[1]) / layout.spacing[1] + 0.5f,
                         (z - layout.origin[2]) / layout.spacing[2] + 0.5f);
  };
  out[i] = carry(in[i], z_end, steps, field_at);
}

void propagate(DeviceField field, const TrackState *in, TrackState *out, int n, float z_end,
               int steps) {
  if (n == 0) return;
  static FieldGrid sent;
  if (memcmp(sent.points, field.grid.points, sizeof sent.points) != 0) {
    sent = field.grid;
    CUDA_CHECK(cudaMemcpyToSymbol(layout, &sent, sizeof sent));
  }
  propagate_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(field, in, out, n, z_end, steps);
}
