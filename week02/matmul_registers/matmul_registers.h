/** @file
 * The contract of `matmul_registers`.
 */
#ifndef MATMUL_REGISTERS_H
#define MATMUL_REGISTERS_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets c to the matrix product of a and b: c[row * columns + column] is the sum, over every k
 * below @p inner, of a[row * inner + k] * b[k * columns + column].
 *
 * All three matrices are stored row after row, start at an address aligned as cudaMalloc aligns
 * it, and do not overlap. Their rows are a multiple of 4 floats long, so every row starts on a
 * multiple of 16 bytes. The call may return before its kernel has ended.
 * @param a rows x inner finite floats in device memory, which must stay as they are
 * @param b inner x columns finite floats in device memory, which must stay as they are
 * @param c rows x columns floats in device memory, which hold garbage on entry
 * @param rows any number from 0 to 32,768
 * @param inner a multiple of 4 from 0 to 32,768; a sum of no products is 0
 * @param columns a multiple of 4 from 0 to 32,768 */
void matmul_registers(const float *a, const float *b, float *c, int rows, int inner, int columns);

#ifdef __cplusplus
}
#endif

#endif
