// Prints the fields of CardLimits. Its argument divides the sizes.
#include "common/stopwatch.h"
#include "grader/estimate/multiply_add.cuh"

enum { REPEATS = 11, THREADS = 256, BLOCKS_PER_SM = 32, ROUND = 16 };

// By the host's clock, with the wait, as answers are timed.
template <class Work> static double median_seconds(Work work) {
  return median_ms(REPEATS, true, work) / 1e3;
}

static double copy_rate(void *to, const void *from, size_t bytes) {
  return (double)bytes /
         median_seconds([=] { CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); });
}

int main(int argc, char **argv) {
  int shrink = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1, multiprocessors;
  size_t bytes = (256 << 20) / shrink;
  char *device, *host;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaMalloc(&device, 2 * bytes));
  CUDA_CHECK(cudaMallocHost(&host, bytes));
  // Zeros can move faster than real data.
  for (size_t i = 0; i < bytes / sizeof(unsigned); i++) ((unsigned *)host)[i] = i * 2654435761U;
  double upload = copy_rate(device, host, bytes), download = copy_rate(host, device, bytes);
  double copy = 2 * copy_rate(device + bytes, device, bytes);
  int blocks = BLOCKS_PER_SM * multiprocessors / shrink + 1, rounds = 512 / shrink + 1;
  double seconds = median_seconds(
      [=] { multiply_add<ROUND><<<blocks, THREADS>>>(rounds, 0.999F, (float *)device); });
  printf("limits: %g %g %g %g\n", copy, 2.0 * ROUND * CHAINS * rounds * blocks * THREADS / seconds,
         upload, download);
  CUDA_CHECK(cudaFree(device));
  CUDA_CHECK(cudaFreeHost(host));
  return 0;
}
