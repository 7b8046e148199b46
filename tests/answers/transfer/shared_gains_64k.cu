// expect: finds bad-launch "shared memory" on the emulator
// Keeps the gains in shared memory if they take at most 64 KiB, but the limit is 48 KiB.
// With 12,289 to 16,384 channels the launch is refused. Fewer and more both work.
#include "transfer.h"

template <bool CACHED>
__global__ void kernel(size_t n, const int *counts, size_t channels, const float *gains,
                       float *out) {
  extern __shared__ float copy[];
  if (CACHED) {
    for (size_t k = threadIdx.x; k < channels; k += blockDim.x) copy[k] = gains[k];
    __syncthreads();
  }
  size_t step = (size_t)gridDim.x * blockDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
    out[i] = (float)counts[i] * (CACHED ? copy[i % channels] : gains[i % channels]);
}

cudaError_t calibrate(size_t n, const int *counts, size_t channels, const float *gains,
                      float *energies) {
  if (n == 0) return cudaSuccess;
  cudaGetLastError();
  int *c = nullptr;
  float *g = nullptr, *out = nullptr;
  cudaError_t e = cudaMalloc(&c, 4 * n);
  if (!e) e = cudaMalloc(&g, 4 * channels);
  if (!e) e = cudaMalloc(&out, 4 * n);
  if (!e) e = cudaMemcpy(c, counts, 4 * n, cudaMemcpyHostToDevice);
  if (!e) e = cudaMemcpy(g, gains, 4 * channels, cudaMemcpyHostToDevice);
  if (!e) {
    unsigned blocks = n < 256 * 512 ? (unsigned)(n + 255) / 256 : 512;
    if (4 * channels <= 64 * 1024)
      kernel<true><<<blocks, 256, 4 * channels>>>(n, c, channels, g, out);
    else
      kernel<false><<<blocks, 256>>>(n, c, channels, g, out);
    e = cudaGetLastError();
  }
  if (!e) e = cudaMemcpy(energies, out, 4 * n, cudaMemcpyDeviceToHost);
  cudaFree(c), cudaFree(g), cudaFree(out);
  return e;
}
