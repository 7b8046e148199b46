// gpu_load SECONDS BUSY_MS IDLE_MS [BLOCKS]: another user's program. It keeps the GPU's memory busy
// for BUSY_MS, rests for IDLE_MS, and so on, with a line each time. A few BLOCKS make its kernels
// tiny. repeatability.sh builds it.
#include "../common/cuda_check.h"

#include <chrono>
#include <thread>

enum { N = 1 << 26, THREADS = 256 };

__global__ void churn(unsigned *values) {
  unsigned *value = &values[blockIdx.x * THREADS + threadIdx.x];
  *value = *value * 1664525 + 1013904223;
}

int main(int count, char **words) {
  int blocks = count == 5 ? atoi(words[4]) : N / THREADS;
  if (count < 4 || count > 5 || blocks < 1 || blocks > N / THREADS)
    return fputs("usage: gpu_load SECONDS BUSY_MS IDLE_MS [BLOCKS, up to 262144]\n", stderr), 2;
  auto now = std::chrono::steady_clock::now;
  auto end = now() + std::chrono::seconds(atoi(words[1]));
  unsigned *values;
  CUDA_CHECK(cudaMalloc(&values, N * sizeof *values));
  CUDA_CHECK(cudaMemset(values, 1, N * sizeof *values));
  while (now() < end) {
    for (auto rest = now() + std::chrono::milliseconds(atoi(words[2])); now() < rest;) {
      for (int i = 0; i < 10; i++) churn<<<blocks, THREADS>>>(values);
      CUDA_CHECK(cudaDeviceSynchronize());
    }
    puts("busy");
    fflush(stdout);
    std::this_thread::sleep_for(std::chrono::milliseconds(atoi(words[3])));
  }
  CUDA_CHECK(cudaFree(values));
  return 0;
}
