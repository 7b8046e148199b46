/** @file
 * The contract of `histogram`.
 */
#ifndef HISTOGRAM_H
#define HISTOGRAM_H

/** The number of bins. Each is 1 wide, and the first starts at HISTOGRAM_LOW. */
enum { HISTOGRAM_BINS = 256, HISTOGRAM_LOW = -128 };

#ifdef __CUDACC__
#include <math.h>

/** The bin of a value. Values beyond either end go into the bin at that end. */
static inline __host__ __device__ int histogram_bin(float value) {
  float inside = fminf(fmaxf(value, (float)HISTOGRAM_LOW), HISTOGRAM_LOW + HISTOGRAM_BINS - 1.0F);
  return (int)floorf(inside) - HISTOGRAM_LOW;
}
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Counts the values in each bin, and finds the tallest bin's count and the largest value.
 * All pointers are to device memory, aligned as cudaMalloc aligns it, and the three outputs hold
 * garbage on entry. It may return before its kernels have ended.
 * @param values n finite floats, which must stay as they are
 * @param n the number of values, from 0 to 2^30
 * @param counts HISTOGRAM_BINS ints: each gets the number of values in that bin
 * @param tallest one int, which gets the greatest of those counts
 * @param largest one float, which gets the greatest value, or -INFINITY if there is none */
void histogram(const float *values, int n, int *counts, int *tallest, float *largest);

#ifdef __cplusplus
}
#endif

#endif
