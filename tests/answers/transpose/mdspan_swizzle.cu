// expect: passes
// Views from cuda::std::mdspan, and a swizzled tile behind a lambda that returns a reference.
#include "transpose.h"
#include <cuda/std/mdspan>
template <class T> using Matrix = cuda::std::mdspan<T, cuda::std::dextents<int, 2>>;
__global__ void k(Matrix<const float> in, Matrix<float> out) {
  __shared__ float cells[1024];
  auto at = [&](int y, int x) -> float & { return cells[y << 5 | (x ^ y)]; };
  int x = threadIdx.x, r0 = blockIdx.y * 32, c0 = blockIdx.x * 32;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (r0 + y < in.extent(0) && c0 + x < in.extent(1)) at(y, x) = in(r0 + y, c0 + x);
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (c0 + y < out.extent(0) && r0 + x < out.extent(1)) __stwt(&out(c0 + y, r0 + x), at(x, y));
}
void transpose(const float *in, float *out, int rows, int columns) {
  if (rows == 0 || columns == 0) return;
  dim3 grid((columns + 31) / 32, (rows + 31) / 32), block(32, 8);
  k<<<grid, block>>>(Matrix<const float>(in, rows, columns), Matrix<float>(out, columns, rows));
}
