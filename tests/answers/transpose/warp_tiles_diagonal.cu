// expect: passes
// Each warp turns a tile of its own, with rotated rows in place of padding and only
// __syncwarp. Tiles go in diagonal order from a flat grid, by run-time division and modulo.
#include "transpose.h"

__global__ void kernel(const float *in, float *out, int rows, int columns, int down, int across) {
  __shared__ float tiles[4][32][32];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize, number = blockIdx.x * 4 + warp;
  if (number >= down * across) return;
  float(&tile)[32][32] = tiles[warp];
  int r0 = number % down * 32, c0 = (number / down + number % down) % across * 32;
#pragma unroll 8
  for (int y = 0; y < 32; y++)
    if (r0 + y < rows && c0 + lane < columns)
      tile[y][(lane + y) & 31] = in[(r0 + y) * columns + c0 + lane];
  __syncwarp();
#pragma unroll 8
  for (int x = 0; x < 32; x++)
    if (c0 + x < columns && r0 + lane < rows)
      out[(c0 + x) * rows + r0 + lane] = tile[lane][(x + lane) & 31];
}

void transpose(const float *in, float *out, int rows, int columns) {
  int down = (rows + 31) / 32, across = (columns + 31) / 32;
  if (down * across > 0)
    kernel<<<(down * across + 3) / 4, 128>>>(in, out, rows, columns, down, across);
}
