/** @file
 * The contract of `jet_image`.
 */
#ifndef JET_IMAGE_H
#define JET_IMAGE_H

#ifdef __cplusplus
extern "C" {
#endif

/** The filter reaches FILTER_RADIUS pixels each way, and so is FILTER_SIZE pixels square. */
enum { FILTER_RADIUS = 2, FILTER_SIZE = 2 * FILTER_RADIUS + 1 };

/** Applies one convolution layer. With dy and dx each running from -2 to 2,
 *
 *     out[y][x] = max(0, bias + the sum of weights[dy + 2][dx + 2] * image[y + dy][x + dx])
 *
 * where pixels outside the image count as 0. All three arrays are stored row after row, and both
 * images are aligned as cudaMalloc aligns them. It may return before its kernel has ended.
 * @param image height rows of width floats in device memory, which must stay as they are
 * @param width the number of columns, from 0 to 16,384
 * @param height the number of rows, from 0 to 16,384
 * @param weights FILTER_SIZE rows of FILTER_SIZE floats in host memory; each call may bring others
 * @param bias what is added to each sum
 * @param out height rows of width floats in device memory */
void jet_image(const float *image, int width, int height, const float *weights, float bias,
               float *out);

#ifdef __cplusplus
}
#endif

#endif
