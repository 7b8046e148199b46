/** @file
 * The contract of `sum`.
 */
#ifndef SUM_H
#define SUM_H

#ifdef __cplusplus
extern "C" {
#endif

/** Adds up the values, in any order. It may return before its kernels have ended.
 * @param values n floats in device memory, aligned as cudaMalloc aligns them, which must stay as
 * they are
 * @param n the number of values, from 0 to 2^30
 * @param total one float in device memory, which gets the sum; it holds garbage on entry */
void sum(const float *values, int n, float *total);

#ifdef __cplusplus
}
#endif

#endif
