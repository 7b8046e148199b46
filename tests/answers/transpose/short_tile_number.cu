// expect: advises bad-launch "repeat another"
// A flat grid whose tile number is kept in 16 bits, to make the division cheap. A matrix of
// more than 65,536 tiles, such as 8,224 x 8,192, has its later tiles never written.
#include "transpose.h"

__global__ void kernel(const float *in, float *out, int rows, int columns, unsigned short across) {
  __shared__ float tile[32][33];
  unsigned short number = blockIdx.x;
  int r0 = number / across * 32, c0 = number % across * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (r0 + y < rows && c0 + x < columns) tile[y][x] = in[(r0 + y) * columns + c0 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (c0 + y < columns && r0 + x < rows) out[(c0 + y) * rows + r0 + x] = tile[x][y];
}

void transpose(const float *in, float *out, int rows, int columns) {
  if (rows == 0 || columns == 0) return;
  int across = (columns + 31) / 32;
  kernel<<<across *((rows + 31) / 32), dim3(32, 8)>>>(in, out, rows, columns, across);
}
