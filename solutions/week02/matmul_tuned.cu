// matmul, tuned. The plain solution reads two cells of shared memory for each product, and that is
// what limits it. The gains are for 4096^3. docs/tuning.md says how the gains were measured.
//
// 1. A thread keeps 16 x 8 results in registers, so 24 cells serve 128 products. This is most of
//    the whole gain, and 19% over 8 x 4 results.
// 2. a's tile is stored turned, so that both tiles are read 16 bytes at a time. Gain: 11%.
// 3. A warp's lanes form a 4 x 8 grid, and take their rows and columns in fours that lie side by
//    side. Each of their reads is then one run of cells, with no bank conflict. Gain: 1%.
// 4. There are two pairs of tiles. The next pair is on its way from global memory, in registers,
//    while this one is multiplied; and a pair needs one barrier, not two. Gain: 7%.
// 5. Matrices that are a whole number of tiles get a kernel with no tests for their edges. Gain:
//    1%.
#include "matmul.h"

enum { WARP = 32, WIDTH = 4, TILE = 128, DEPTH = 8 };
enum {
  WARP_TILE = 64,
  WARPS_ACROSS = TILE / WARP_TILE,
  THREADS = WARPS_ACROSS * WARPS_ACROSS * WARP
};
enum { LANES_DOWN = 4, LANES_ACROSS = WARP / LANES_DOWN };
enum { OWN_ROWS = WARP_TILE / LANES_DOWN, OWN_COLUMNS = WARP_TILE / LANES_ACROSS };
enum { LOADS = TILE * DEPTH / WIDTH / THREADS }; // float4s of each tile that a thread brings

struct Matrix {
  const float *values;
  int rows, columns;
};

// The padding spreads the stores that turn a's tile over all banks.
struct __align__(16) Tiles {
  float a[DEPTH][TILE + WIDTH], b[DEPTH][TILE];
};

struct Share {
  float4 a[LOADS], b[LOADS];
};

// Four values along a row, with zeros beyond the edges.
template <bool WHOLE> __device__ float4 load_quad(Matrix matrix, int row, int column) {
  if (!WHOLE && (row >= matrix.rows || column >= matrix.columns)) return make_float4(0, 0, 0, 0);
  const float *from = matrix.values + row * matrix.columns + column;
  if (WHOLE || matrix.columns % WIDTH == 0) return *(const float4 *)from;
  int left = matrix.columns - column;
  return make_float4(from[0], left > 1 ? from[1] : 0, left > 2 ? from[2] : 0,
                     left > 3 ? from[3] : 0);
}

// Where a thread's float4 number `load` lies in a tile whose rows have `length` cells.
__device__ int2 place_of(int load, int length) {
  unsigned cell = (load * THREADS + threadIdx.x) * WIDTH;
  return make_int2(cell % length, cell / length);
}

template <bool WHOLE> __device__ void fetch(Share *share, Matrix a, Matrix b, int start) {
#pragma unroll
  for (int load = 0; load < LOADS; load++) {
    int2 in_a = place_of(load, DEPTH), in_b = place_of(load, TILE);
    share->a[load] = load_quad<WHOLE>(a, blockIdx.y * TILE + in_a.y, start + in_a.x);
    share->b[load] = load_quad<WHOLE>(b, start + in_b.y, blockIdx.x * TILE + in_b.x);
  }
}

__device__ void fill(Tiles *tiles, const Share *share) {
#pragma unroll
  for (int load = 0; load < LOADS; load++) {
    int2 in_a = place_of(load, DEPTH), in_b = place_of(load, TILE);
    tiles->a[in_a.x][in_a.y] = share->a[load].x;
    tiles->a[in_a.x + 1][in_a.y] = share->a[load].y;
    tiles->a[in_a.x + 2][in_a.y] = share->a[load].z;
    tiles->a[in_a.x + 3][in_a.y] = share->a[load].w;
    *(float4 *)&tiles->b[in_b.y][in_b.x] = share->b[load];
  }
}

// How far a thread's row or column number `own` is from its first.
__device__ int offset_of(int own, int lanes) {
  return own / WIDTH * WIDTH * lanes + own % WIDTH;
}

template <int COUNT> __device__ void read_cells(float (&cells)[COUNT], const float *first) {
#pragma unroll
  for (int own = 0; own < COUNT; own += WIDTH) {
    float4 quad = *(const float4 *)(first + offset_of(own, WARP_TILE / COUNT));
    cells[own] = quad.x;
    cells[own + 1] = quad.y;
    cells[own + 2] = quad.z;
    cells[own + 3] = quad.w;
  }
}

// Every index is a constant once the loops are unrolled, so the arrays are registers.
__device__ void multiply(float (&totals)[OWN_ROWS][OWN_COLUMNS], const Tiles *tiles, int2 corner) {
#pragma unroll
  for (int k = 0; k < DEPTH; k++) {
    float from_a[OWN_ROWS], from_b[OWN_COLUMNS];
    read_cells(from_a, &tiles->a[k][corner.y]);
    read_cells(from_b, &tiles->b[k][corner.x]);
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++)
#pragma unroll
      for (int j = 0; j < OWN_COLUMNS; j++) totals[i][j] += from_a[i] * from_b[j];
  }
}

template <bool WHOLE>
__device__ void store_quad(float *c, int rows, int columns, int row, int column, float4 quad) {
  if (!WHOLE && (row >= rows || column >= columns)) return;
  float *to = c + row * columns + column;
  if (WHOLE || columns % WIDTH == 0) {
    *(float4 *)to = quad;
    return;
  }
  to[0] = quad.x;
  if (column + 1 < columns) to[1] = quad.y;
  if (column + 2 < columns) to[2] = quad.z;
  if (column + 3 < columns) to[3] = quad.w;
}

template <bool WHOLE>
__global__ void __launch_bounds__(THREADS, 2) matmul_kernel(Matrix a, Matrix b, float *c) {
  __shared__ Tiles tiles[2];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  int2 corner = make_int2(warp % WARPS_ACROSS * WARP_TILE + lane % LANES_ACROSS * WIDTH,
                          warp / WARPS_ACROSS * WARP_TILE + lane / LANES_ACROSS * WIDTH);
  float totals[OWN_ROWS][OWN_COLUMNS] = {};
  Share share;
  fetch<WHOLE>(&share, a, b, 0);
  for (int start = 0, turn = 0; start < a.columns; start += DEPTH, turn = 1 - turn) {
    // The others may still be reading the other pair, but all have finished with this one.
    fill(&tiles[turn], &share);
    // After the barrier, nvcc would move these loads down among the products, to save registers.
    // The last round fetches its own pair again.
    fetch<WHOLE>(&share, a, b, start + DEPTH < a.columns ? start + DEPTH : start);
    __syncthreads();
    multiply(totals, &tiles[turn], corner);
  }
#pragma unroll
  for (int i = 0; i < OWN_ROWS; i++)
#pragma unroll
    for (int j = 0; j < OWN_COLUMNS; j += WIDTH)
      store_quad<WHOLE>(
          c, a.rows, b.columns, blockIdx.y * TILE + corner.y + offset_of(i, LANES_DOWN),
          blockIdx.x * TILE + corner.x + offset_of(j, LANES_ACROSS),
          make_float4(totals[i][j], totals[i][j + 1], totals[i][j + 2], totals[i][j + 3]));
}

void matmul(const float *a, const float *b, float *c, int rows, int inner, int columns) {
  if (rows == 0 || columns == 0) return;
  Matrix left = {a, rows, inner}, right = {b, inner, columns};
  dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  if (rows % TILE == 0 && columns % TILE == 0 && inner % DEPTH == 0 && inner > 0)
    matmul_kernel<true><<<grid, THREADS>>>(left, right, c);
  else
    matmul_kernel<false><<<grid, THREADS>>>(left, right, c);
}
