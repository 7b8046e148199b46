// expect: fails correctness "other calibrators"
// Pedestal and gain live in __constant__ memory, which all calibrators share, but each one
// remembers for itself what it last sent. Run A with (p, g), B with other values, and A with (p, g)
// again: A's second run uses B's constants.
#include "../../common/cuda_check.h"
#include "streams.h"

enum { THREADS = 256, CHUNKS = 16, STREAMS = 4 };

struct Constants {
  int pedestal;
  float gain;
};
__constant__ Constants constants;

struct Calibrator {
  int n;
  int *counts, *device_counts;
  float *energies, *device_energies;
  cudaStream_t streams[STREAMS];
  Constants *sent; // pinned
  bool has_sent;
};

__global__ void calibrate(int n, const int *counts, float *energies) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) energies[i] = constants.gain * (float)(counts[i] - constants.pedestal);
}

Calibrator *streams_create(int n, int **counts, float **energies) {
  Calibrator *self = (Calibrator *)calloc(1, sizeof *self);
  self->n = n;
  size_t bytes = ((size_t)n + 1) * 4;
  CUDA_CHECK(cudaMallocHost(&self->counts, bytes));
  CUDA_CHECK(cudaMallocHost(&self->energies, bytes));
  CUDA_CHECK(cudaMallocHost(&self->sent, sizeof(Constants)));
  CUDA_CHECK(cudaMalloc(&self->device_counts, bytes));
  CUDA_CHECK(cudaMalloc(&self->device_energies, bytes));
  for (auto &s : self->streams) CUDA_CHECK(cudaStreamCreate(&s));
  *counts = self->counts;
  *energies = self->energies;
  return self;
}

void streams_run(Calibrator *self, int pedestal, float gain) {
  if (!self->has_sent || self->sent->pedestal != pedestal || self->sent->gain != gain) {
    *self->sent = {pedestal, gain};
    self->has_sent = true;
    CUDA_CHECK(cudaMemcpyToSymbol(constants, self->sent, sizeof(Constants)));
  }
  for (int c = 0; c < CHUNKS; c++) {
    int first = (long long)self->n * c / CHUNKS;
    int length = (long long)self->n * (c + 1) / CHUNKS - first;
    if (length == 0) continue;
    cudaStream_t s = self->streams[c % STREAMS];
    CUDA_CHECK(cudaMemcpyAsync(self->device_counts + first, self->counts + first,
                               length * sizeof(int), cudaMemcpyHostToDevice, s));
    calibrate<<<(length + THREADS - 1) / THREADS, THREADS, 0, s>>>(
        length, self->device_counts + first, self->device_energies + first);
    CUDA_CHECK(cudaMemcpyAsync(self->energies + first, self->device_energies + first,
                               length * sizeof(float), cudaMemcpyDeviceToHost, s));
  }
  for (auto s : self->streams) CUDA_CHECK(cudaStreamSynchronize(s));
}

void streams_destroy(Calibrator *self) {
  for (auto s : self->streams) CUDA_CHECK(cudaStreamDestroy(s));
  CUDA_CHECK(cudaFreeHost(self->counts));
  CUDA_CHECK(cudaFreeHost(self->energies));
  CUDA_CHECK(cudaFreeHost(self->sent));
  CUDA_CHECK(cudaFree(self->device_counts));
  CUDA_CHECK(cudaFree(self->device_energies));
  free(self);
}
