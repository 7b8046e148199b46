// Sums and products that overflow, slips in a thread's index, and sound code that looks like both.
#include "scenario.h"

#include <limits.h>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

static void fill(int value) {
  for (int i = 0; i < N; i++) managed[i] = value + i;
}

__global__ void tree(const int *in, int *out);
SCENARIO(tree_in_shared_memory) {
  fill(fixed ? 8000000 : 9000000);
  tree<<<1, N>>>(managed, device);
}
__global__ void tree(const int *in, int *out) {
  __shared__ int part[N];
  part[THREAD] = in[THREAD];
  for (int half = N / 2; half > 0; half /= 2) {
    __syncthreads();
    // expect: bad-arithmetic: overflows an int, which ends at 2,147,483,647
    if (THREAD < half) part[THREAD] += part[THREAD + half];
  }
  if (THREAD == 0) *out = part[0];
}

template <class T> __global__ void add_all(const T *in, T *total);
SCENARIO(atomic_sum_of_ints) {
  fill(fixed ? -8000000 : -9000000);
  add_all<<<1, N>>>(managed, device);
}
template <class T> __global__ void add_all(const T *in, T *total) {
  // expect: bad-arithmetic: unsigned long long for atomicAdd
  atomicAdd(total, in[THREAD]);
}

__global__ void add_sizes(const unsigned *in, unsigned *total);
SCENARIO(atomic_sum_of_unsigned) {
  fill(10000000);
  for (int i = 0; i < (fixed ? 1 : 2); i++)
    add_sizes<<<1, N>>>((unsigned *)managed, (unsigned *)device);
}
__global__ void add_sizes(const unsigned *in, unsigned *total) {
  // expect: bad-arithmetic: an unsigned int, which ends at 4,294,967,295
  atomicAdd(total, in[THREAD]);
}

__global__ void squares(const int *in, long long *out);
SCENARIO(product_widened_too_late) {
  fill(fixed ? 46000 : 46300);
  squares<<<1, N / 2>>>(managed, (long long *)device);
}
__global__ void squares(const int *in, long long *out) {
  // expect: bad-arithmetic: multiplies 46,341 by 46,341
  out[THREAD] = (long long)(in[THREAD] * in[THREAD]);
}

__global__ void dot(const int *x, const int *y, int n, int *out);
SCENARIO(product_and_sum_in_one) {
  fill(fixed ? 2000 : 3000);
  dot<<<1, 1>>>(managed, managed, N, device);
}
__global__ void dot(const int *x, const int *y, int n, int *out) {
  int sum = 0;
  // expect: bad-arithmetic: the sum overflows an int
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  *out = sum;
}

template <class Sum> __global__ void blur(const unsigned char *in, int count, int *out);
SCENARIO(pixels_added_in_a_byte) {
  memset(managed, 100, 25);
  (fixed ? blur<int> : blur<unsigned char>)<<<1, 1>>>((unsigned char *)managed, 25, device);
}
template <class Sum> __global__ void blur(const unsigned char *in, int count, int *out) {
  Sum sum = 0;
  // expect: bad-arithmetic: an unsigned char, which ends at 255
  for (int i = 0; i < count; i++) sum += in[i];
  *out = sum / count;
}

__global__ void means(const int *sums, const int *counts, int *out, bool is_fixed);
SCENARIO(mean_of_no_values) {
  fill(0);
  means<<<1, N>>>(managed, managed, device, fixed);
}
__global__ void means(const int *sums, const int *counts, int *out, bool is_fixed) {
  // expect: division-by-zero: and it is used
  int mean = (sums[THREAD] + 7) / counts[THREAD];
  out[THREAD] = is_fixed && !counts[THREAD] ? 0 : mean;
}

// The optimiser would leave no division in any of the next three.
__global__ void weigh(const int *errors, float *out);
SCENARIO(one_over_an_int) {
  fill(fixed);
  weigh<<<1, N>>>(managed, (float *)device);
}
__global__ void weigh(const int *errors, float *out) {
  // expect: division-by-zero: divides an integer by zero
  out[THREAD] = (float)(1 / errors[THREAD]); // NOLINT(bugprone-integer-division)
}

__global__ void shares(const int *in, int *out, int least);
SCENARIO(divisor_that_is_zero_on_one_path) {
  fill(fixed ? 5 : 0);
  shares<<<1, N>>>(managed, device, 5);
}
__global__ void shares(const int *in, int *out, int least) {
  size_t count = in[THREAD] < least ? 0 : 4;
  // expect: division-by-zero: divides an integer by zero
  if (THREAD % count) out[THREAD] = 1; // NOLINT(clang-analyzer-core.DivideZero)
}

template <int PARTS> __global__ void split(const int *in, int *out);
SCENARIO(constant_divisor_of_zero) {
  fill(1);
  (fixed ? split<512> : split<128>)<<<1, N>>>(managed, device);
}
template <int PARTS> __global__ void split(const int *in, int *out) {
  int each = PARTS / 256;
  // expect: division-by-zero: divides an integer by zero
  out[THREAD] = in[THREAD] / each; // NOLINT(clang-analyzer-core.DivideZero)
}

__device__ unsigned next_random(unsigned *state) {
  return *state = *state * 1664525u + 1013904223u;
}
__global__ void wrap(const int *in, int *out, int count, int a, int c) {
  int text = 0, djb = 5381, seed = THREAD, given = THREAD;
  unsigned state = THREAD, checksum = 0;
  for (int i = 0; i < count; i++) {
    text = 31 * text + in[i];
    djb = (djb << 5) + djb + in[i];
    seed = (seed * 1103515245 + 12345) & INT_MAX;
    given = given * a + c;
    checksum += next_random(&state);
  }
  int cell = in[THREAD] * 73856093 ^ in[THREAD ^ 1] * a, low = (in[THREAD] * in[0] + c) & 255;
  out[THREAD] = text ^ djb ^ seed ^ checksum ^ cell ^ low;
  out[THREAD + 32] = given;
  atomicAdd((unsigned *)out + 64, next_random(&state));
  atomicAdd((unsigned *)out + 65, THREAD % 2 ? 1 : -1);
}
SCENARIO(hashes_and_generators_wrap) {
  fill(2000000000);
  wrap<<<1, 32>>>(managed, device, N, 22695477, 1);
}

__global__ void relax(const int *distances, int *out, int weight) {
  int distance = distances[THREAD];
  out[THREAD] = distance == INT_MAX ? INT_MAX : distance + weight;
  if (distance != INT_MAX && distance + weight < 100) out[THREAD + 32] = 1;
  __shared__ int part[32];
  if (THREAD < 2) part[THREAD] = 1;
  __syncthreads();
  int sum = part[THREAD];
  for (int offset = 1; offset < 32; offset *= 2) sum += __shfl_up_sync(~0u, sum, offset);
  if (THREAD == 0) out[64] = sum;
}
SCENARIO(guarded_sums_and_dropped_garbage) {
  for (int i = 0; i < 32; i++) managed[i] = i % 2 ? INT_MAX : i;
  relax<<<1, 32>>>(managed, device, 5);
}

__global__ void add_specks(float *total) {
  atomicAdd(total, THREAD ? 1e-9f : 1e3f);
}
SCENARIO(float_sum_drops_what_does_not_matter) {
  add_specks<<<16, N>>>((float *)device);
}

__global__ void count_up(int *out);
SCENARIO(grid_size_for_block_size) {
  count_up<<<fixed ? 16 : 4, 16>>>(device);
}
__global__ void count_up(int *out) {
  // expect: bad-index: blockIdx.x * gridDim.x + threadIdx.x
  atomicAdd(&out[blockIdx.x * gridDim.x + threadIdx.x], 1);
}

__global__ void windows(const int *in, int *out) {
  atomicAdd(&out[blockIdx.x], in[blockIdx.x + threadIdx.x]);
  atomicAdd(&out[threadIdx.x * gridDim.x + blockIdx.x],
            in[(blockIdx.x + 1) * blockDim.x + threadIdx.x]);
}
SCENARIO(other_uses_of_the_indices) {
  windows<<<4, 16>>>(managed, device);
}
