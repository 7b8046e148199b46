// expect: finds bad-launch "shared memory" on the emulator
// It asks for more than 48 KiB of shared memory only when the dynamic part alone exceeds
// that, and forgets the 4 KiB of static memory. The launch is refused for inputs from 1,424 to
// 1,536, unless an earlier call had more inputs.
#include "tensor_cores.h"

#include <mma.h>

using namespace nvcuda;

enum { SIDE = 16, WARPS = 4, TILES = 4 };

typedef wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> Totals;

// Adds the products of 16 inputs to a warp's row of tiles.
__device__ __forceinline__ void step(Totals (&totals)[TILES], const half *rows, const half *weights,
                                     int left, int k, int inputs, int neurons) {
  wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::col_major> b;
  wmma::load_matrix_sync(a, rows + k, inputs);
#pragma unroll
  for (int j = 0; j < TILES; j++) {
    if (left + j * SIDE >= neurons) continue;
    wmma::load_matrix_sync(b, weights + (left + j * SIDE) * inputs + k, inputs);
    wmma::mma_sync(totals[j], a, b, totals[j]);
  }
}

__global__ void dense_kernel(const half *features, const half *weights, const float *biases,
                             float *out, int inputs, int neurons) {
  __shared__ __align__(32) float stage[WARPS][SIDE * SIDE];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int top = blockIdx.y * SIDE, left = (blockIdx.x * WARPS + warp) * TILES * SIDE;
  extern __shared__ __align__(32) half rows[];
  for (int i = threadIdx.x; i < SIDE * inputs / 8; i += WARPS * 32)
    ((float4 *)rows)[i] = ((const float4 *)(features + top * inputs))[i];
  __syncthreads();
  if (left >= neurons) return;
  Totals totals[TILES];
#pragma unroll
  for (int j = 0; j < TILES; j++) wmma::fill_fragment(totals[j], 0.0F);
  for (int k = 0; k < inputs; k += SIDE) step(totals, rows, weights, left, k, inputs, neurons);
#pragma unroll
  for (int j = 0; j < TILES; j++) {
    if (left + j * SIDE >= neurons) continue;
    wmma::store_matrix_sync(stage[warp], totals[j], SIDE, wmma::mem_row_major);
    __syncwarp();
    for (int i = lane; i < SIDE * SIDE; i += 32) {
      int neuron = left + j * SIDE + i % SIDE;
      out[(top + i / SIDE) * neurons + neuron] = fmaxf(stage[warp][i] + biases[neuron], 0);
    }
    __syncwarp();
  }
}

void dense_layer(const half *features, const half *weights, const float *biases, float *out,
                 int jets, int inputs, int neurons) {
  if (jets == 0) return;
  int wide = WARPS * TILES * SIDE;
  dim3 grid((neurons + wide - 1) / wide, jets / SIDE);
  int bytes = SIDE * inputs * sizeof(half);
  if (bytes > 48 * 1024)
    cudaFuncSetAttribute(dense_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  dense_kernel<<<grid, WARPS * 32, bytes>>>(features, weights, biases, out, inputs, neurons);
}
