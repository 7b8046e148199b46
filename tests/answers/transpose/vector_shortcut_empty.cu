// expect: finds out-of-bounds
// A single row or column is only copied, and that test comes before the one for an empty
// matrix. For 1 x 0 and 0 x 1 it copies one float between arrays that have none.
#include "transpose.h"

__global__ void copy(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void kernel(const float *in, float *out, int rows, int columns) {
  __shared__ float tile[32][33];
  int r0 = blockIdx.y * 32, c0 = blockIdx.x * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (r0 + y < rows && c0 + x < columns) tile[y][x] = in[(r0 + y) * columns + c0 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (c0 + y < columns && r0 + x < rows) out[(c0 + y) * rows + r0 + x] = tile[x][y];
}

void transpose(const float *in, float *out, int rows, int columns) {
  if (rows == 1 || columns == 1) {
    int n = max(rows, columns);
    copy<<<(n + 255) / 256, 256>>>(in, out, n);
  } else if (rows > 0 && columns > 0)
    kernel<<<dim3((columns + 31) / 32, (rows + 31) / 32), dim3(32, 8)>>>(in, out, rows, columns);
}
