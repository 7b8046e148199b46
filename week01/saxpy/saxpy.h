/** @file
 * The contract of `saxpy`.
 */
#ifndef SAXPY_H
#define SAXPY_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets y[i] = a * x[i] + y[i] for every i below n. It may return before its kernel has ended.
 * Both arrays are aligned as cudaMalloc aligns them.
 * @param n the number of elements, which may be 0
 * @param a the factor
 * @param x n floats in device memory, which must stay as they are
 * @param y n floats in device memory */
void saxpy(int n, float a, const float *x, float *y);

#ifdef __cplusplus
}
#endif

#endif
