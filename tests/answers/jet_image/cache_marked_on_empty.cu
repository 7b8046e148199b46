// expect: fails correctness "whose image was empty"
// It notes the weights as uploaded before the early return for an empty image. A call with
// an empty image and new weights, and then a real image with those same weights, uses the old
// filter.
#include "jet_image.h"

#include <string.h>

enum { WIDE = 32, TALL = 8 };

__constant__ float filter[FILTER_SIZE * FILTER_SIZE];

__global__ void jet_image_kernel(const float *image, int width, int height, float bias,
                                 float *out) {
  int x0 = blockIdx.x * WIDE, y0 = blockIdx.y * TALL;
  int x = x0 + threadIdx.x, y = y0 + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = bias;
  for (int dy = -FILTER_RADIUS; dy <= FILTER_RADIUS; dy++)
    for (int dx = -FILTER_RADIUS; dx <= FILTER_RADIUS; dx++)
      if (y + dy >= 0 && y + dy < height && x + dx >= 0 && x + dx < width)
        sum += filter[(dy + FILTER_RADIUS) * FILTER_SIZE + dx + FILTER_RADIUS] *
               image[(y + dy) * width + x + dx];
  out[y * width + x] = fmaxf(sum, 0);
}

void jet_image(const float *image, int width, int height, const float *weights, float bias,
               float *out) {
  static float last[FILTER_SIZE * FILTER_SIZE];
  static bool have_last = false;
  bool changed = !have_last || memcmp(last, weights, sizeof last) != 0;
  memcpy(last, weights, sizeof last);
  have_last = true;
  if (width == 0 || height == 0) return;
  if (changed) cudaMemcpyToSymbol(filter, weights, sizeof filter);
  dim3 grid((width + WIDE - 1) / WIDE, (height + TALL - 1) / TALL);
  jet_image_kernel<<<grid, dim3(WIDE, TALL)>>>(image, width, height, bias, out);
}
