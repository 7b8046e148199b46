// expect: advises bad-copy "starts where the last one ended" on the emulator
// Calibrate_from_host works in chunks of at most 2^22 cells, and the offset of a later
// chunk's samples lacks the factor SAMPLES. Any host call with events * rows * columns above 2^22
// gets wrong energies.
#include "calibrate.h"

enum { THREADS = 256 };

__device__ int neighbour(Settings s, int cell, int k) {
  int row = cell / s.columns, column = cell % s.columns;
  if (k == 0) return column > 0 ? cell - 1 : cell + s.columns - 1;
  if (k == 1) return column + 1 < s.columns ? cell + 1 : cell - column;
  if (k == 2) return row > 0 ? cell - s.columns : -1;
  return row + 1 < s.rows ? cell + s.columns : -1;
}

__global__ void live_kernel(Settings s, const float *pedestals, const float *gains,
                            const unsigned char *is_dead, const int *samples, float *raw) {
  int cells = s.rows * s.columns, cell = blockIdx.x * THREADS + threadIdx.x, event = blockIdx.y;
  if (cell >= cells || is_dead[cell]) return;
  float sum = 0, pedestal = pedestals[cell];
  for (int k = 0; k < SAMPLES; k++)
    sum += s.weights[k] * (samples[(event * SAMPLES + k) * cells + cell] - pedestal);
  raw[event * cells + cell] = gains[cell] * sum;
}

__global__ void dead_kernel(Settings s, const unsigned char *is_dead, float *raw) {
  int cells = s.rows * s.columns, cell = blockIdx.x * THREADS + threadIdx.x;
  if (cell >= cells || !is_dead[cell]) return;
  raw += blockIdx.y * cells;
  float sum = 0;
  int live = 0;
  for (int k = 0; k < 4; k++) {
    int other = neighbour(s, cell, k);
    if (other < 0 || is_dead[other]) continue;
    sum += raw[other];
    live++;
  }
  raw[cell] = live ? sum / live : 0;
}

__global__ void keep_kernel(Settings s, const float *raw, float *energies) {
  int cells = s.rows * s.columns, cell = blockIdx.x * THREADS + threadIdx.x;
  if (cell >= cells) return;
  raw += blockIdx.y * cells;
  float own = raw[cell];
  bool keep = own >= s.threshold;
  for (int k = 0; k < 4; k++) {
    int other = neighbour(s, cell, k);
    if (other >= 0 && raw[other] >= s.threshold) keep = true;
  }
  energies[blockIdx.y * cells + cell] = keep ? own : 0;
}

void calibrate_on_device(Settings s, const float *pedestals, const float *gains,
                         const unsigned char *is_dead, const int *samples, float *scratch,
                         float *energies) {
  if (s.events == 0) return;
  dim3 grid((s.rows * s.columns + THREADS - 1) / THREADS, s.events);
  live_kernel<<<grid, THREADS>>>(s, pedestals, gains, is_dead, samples, scratch);
  dead_kernel<<<grid, THREADS>>>(s, is_dead, scratch);
  keep_kernel<<<grid, THREADS>>>(s, scratch, energies);
}

#define TRY(call)                                                                                  \
  if (status == cudaSuccess) status = (call)

cudaError_t calibrate_from_host(Settings s, const float *pedestals, const float *gains,
                                const unsigned char *is_dead, const int *samples, float *energies) {
  if (s.events == 0) return cudaSuccess;
  size_t cells = s.rows * s.columns, chunk = ((size_t)1 << 22) / cells;
  if (chunk > (size_t)s.events) chunk = s.events;
  size_t all = cells * chunk;
  float *d_pedestals = NULL, *d_gains = NULL, *d_scratch = NULL, *d_energies = NULL;
  unsigned char *d_dead = NULL;
  int *d_samples = NULL;
  cudaError_t status = cudaSuccess;
  TRY(cudaMalloc(&d_pedestals, cells * sizeof(float)));
  TRY(cudaMalloc(&d_gains, cells * sizeof(float)));
  TRY(cudaMalloc(&d_dead, cells));
  TRY(cudaMalloc(&d_samples, all * SAMPLES * sizeof(int)));
  TRY(cudaMalloc(&d_scratch, all * sizeof(float)));
  TRY(cudaMalloc(&d_energies, all * sizeof(float)));
  TRY(cudaMemcpy(d_pedestals, pedestals, cells * sizeof(float), cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(d_gains, gains, cells * sizeof(float), cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(d_dead, is_dead, cells, cudaMemcpyHostToDevice));
  for (size_t first = 0; first < (size_t)s.events && status == cudaSuccess; first += chunk) {
    Settings part = s;
    part.events = (int)(s.events - first < chunk ? s.events - first : chunk);
    size_t n = cells * part.events;
    TRY(cudaMemcpy(d_samples, samples + first * cells, n * SAMPLES * sizeof(int),
                   cudaMemcpyHostToDevice));
    if (status == cudaSuccess)
      calibrate_on_device(part, d_pedestals, d_gains, d_dead, d_samples, d_scratch, d_energies);
    TRY(cudaGetLastError());
    TRY(cudaMemcpy(energies + first * cells, d_energies, n * sizeof(float),
                   cudaMemcpyDeviceToHost));
  }
  cudaFree(d_pedestals);
  cudaFree(d_gains);
  cudaFree(d_dead);
  cudaFree(d_samples);
  cudaFree(d_scratch);
  cudaFree(d_energies);
  return status;
}
