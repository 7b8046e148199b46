/** @file
 * The contract of `matmul`.
 */
#ifndef MATMUL_H
#define MATMUL_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets c to the matrix product of a and b: c[row * columns + column] is the sum, over every k
 * below @p inner, of a[row * inner + k] * b[k * columns + column].
 *
 * All three matrices are stored row after row, start at an address aligned as cudaMalloc aligns
 * it, and do not overlap. The call may return before its kernel has ended.
 * @param a rows x inner finite floats in device memory, which must stay as they are
 * @param b inner x columns finite floats in device memory, which must stay as they are
 * @param c rows x columns floats in device memory, which hold garbage on entry
 * @param rows from 0 to 32,768
 * @param inner from 0 to 32,768; a sum of no products is 0
 * @param columns from 0 to 32,768 */
void matmul(const float *a, const float *b, float *c, int rows, int inner, int columns);

#ifdef __cplusplus
}
#endif

#endif
