// propagate: a thread for each track, and the field map in a 3-D texture.
#include "propagate.h"

#include "../../common/cuda_check.h"

// An event has few tracks. Small blocks spread them over more multiprocessors.
enum { THREADS = 64 };

// The texel is a float4 here, and a float2 in the tuned solution.
template <class Texel> static cudaArray_t copy_to_array(FieldGrid grid, const void *values) {
  cudaChannelFormatDesc texel = cudaCreateChannelDesc<Texel>();
  cudaExtent extent = make_cudaExtent(grid.points[0], grid.points[1], grid.points[2]);
  cudaArray_t array;
  CUDA_CHECK(cudaMalloc3DArray(&array, &texel, extent));
  cudaMemcpy3DParms copy = {};
  // The pitch, from one row to the next, is in bytes. An array's extent is in texels.
  copy.srcPtr = make_cudaPitchedPtr((void *)values, extent.width * sizeof(Texel), extent.width,
                                    extent.height);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&copy));
  return array;
}

static DeviceField with_texture(FieldGrid grid, cudaArray_t array) {
  DeviceField field = {grid, array, 0};
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = field.array;
  cudaTextureDesc reading = {};
  reading.filterMode = cudaFilterModeLinear;
  for (int axis = 0; axis < 3; axis++) reading.addressMode[axis] = cudaAddressModeClamp;
  CUDA_CHECK(cudaCreateTextureObject(&field.texture, &resource, &reading, NULL));
  return field;
}

DeviceField field_upload(FieldGrid grid, const float *values) {
  return with_texture(grid, copy_to_array<float4>(grid, values));
}

void field_release(DeviceField field) {
  CUDA_CHECK(cudaDestroyTextureObject(field.texture));
  CUDA_CHECK(cudaFreeArray(field.array));
}

// Texel i covers the coordinates from i to i + 1, and has its own value in the middle.
__device__ float texel_coordinate(const FieldGrid *grid, int axis, float mm) {
  // The division is the same in every step, so the compiler moves it out of the loop.
  return (mm - grid->origin[axis]) * (1 / grid->spacing[axis]) + 0.5F;
}

__device__ float4 field_at(const DeviceField *field, float x, float y, float z) {
  const FieldGrid *grid = &field->grid;
  return tex3D<float4>(field->texture, texel_coordinate(grid, 0, x), texel_coordinate(grid, 1, y),
                       texel_coordinate(grid, 2, z));
}

// The Lorentz force: how much the slopes tx and ty change for each mm of z, in the field b.
__device__ float2 bend(float tx, float ty, float q_over_p, float4 b) {
  float scale = (float)CURVATURE_PER_TESLA * q_over_p * sqrtf(1 + tx * tx + ty * ty);
  return make_float2(scale * (tx * ty * b.x - (1 + tx * tx) * b.y + ty * b.z),
                     scale * ((1 + ty * ty) * b.x - tx * ty * b.y - tx * b.z));
}

__device__ TrackState step(const DeviceField *field, TrackState t, float h) {
  float half = h / 2, sixth = h / 6;
  float2 k1 = bend(t.tx, t.ty, t.q_over_p, field_at(field, t.x, t.y, t.z));
  // The second and third stages are at the same place, so one fetch serves both.
  float4 middle = field_at(field, t.x + half * t.tx + h * h / 8 * k1.x,
                           t.y + half * t.ty + h * h / 8 * k1.y, t.z + half);
  float2 k2 = bend(t.tx + half * k1.x, t.ty + half * k1.y, t.q_over_p, middle);
  float2 k3 = bend(t.tx + half * k2.x, t.ty + half * k2.y, t.q_over_p, middle);
  float4 end =
      field_at(field, t.x + h * t.tx + h * half * k3.x, t.y + h * t.ty + h * half * k3.y, t.z + h);
  float2 k4 = bend(t.tx + h * k3.x, t.ty + h * k3.y, t.q_over_p, end);
  // The position moves first, since it needs the old slopes.
  t.x += h * t.tx + h * sixth * (k1.x + k2.x + k3.x);
  t.y += h * t.ty + h * sixth * (k1.y + k2.y + k3.y);
  t.z += h;
  t.tx += sixth * (k1.x + 2 * k2.x + 2 * k3.x + k4.x);
  t.ty += sixth * (k1.y + 2 * k2.y + 2 * k3.y + k4.y);
  return t;
}

__global__ void propagate_kernel(DeviceField field, const TrackState *in, TrackState *out, int n,
                                 float z_end, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  TrackState track = in[i];
  float h = (z_end - track.z) / steps;
  for (int s = 0; s < steps; s++) track = step(&field, track, h);
  // The rounded steps add up to nearly this.
  track.z = z_end;
  out[i] = track;
}

void propagate(DeviceField field, const TrackState *in, TrackState *out, int n, float z_end,
               int steps) {
  if (n == 0) return;
  propagate_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(field, in, out, n, z_end, steps);
}
