// expect: fails
// It uploads `first` again only if the number of events or of tracks has changed. A second
// batch with the same two totals, but with the tracks shared otherwise among its events, is cut at
// the old places.
#include "../../common/cuda_check.h"
#include "vertices.h"

#include <limits.h>

enum { THREADS = 256, RUN = 4, BINS = THREADS * RUN, UNIT = 4096, GAP = 1024, CHUNKS = 8 };

struct VertexFinder {
  int *first, *counts, *vertex_of;
  float *z0, *errors;
  Vertex *vertices;
  int last_events, last_tracks;
  cudaStream_t streams[CHUNKS];
};

// Replaces BINS flags by their inclusive sums.
__device__ void scan_bins(int *flags, int *warp_totals) {
  int t = threadIdx.x, own = 0;
  for (int k = 0; k < RUN; k++) own += flags[RUN * t + k];
  int sum = own;
  for (int step = 1; step < 32; step *= 2) {
    int other = __shfl_up_sync(0xffffffff, sum, step);
    if (t % 32 >= step) sum += other;
  }
  if (t % 32 == 31) warp_totals[t / 32] = sum;
  __syncthreads();
  sum -= own;
  for (int w = 0; w < t / 32; w++) sum += warp_totals[w];
  for (int k = 0; k < RUN; k++) flags[RUN * t + k] = sum += flags[RUN * t + k];
  __syncthreads();
}

__device__ int bin_of(int z) {
  return (z + BINS / 2 * GAP) / GAP;
}

__global__ void vertex_kernel(const int *first, const float *z0, const float *errors, int offset,
                              int *counts, Vertex *vertices, int *vertex_of) {
  __shared__ int low[BINS], high[BINS], group[BINS], size[BINS], number[BINS], warp_totals[8];
  __shared__ float weights[VERTEX_SLOTS], moments[VERTEX_SLOTS];
  __shared__ int tracks[VERTEX_SLOTS];
  int t = threadIdx.x, event = offset + blockIdx.x, begin = first[event], end = first[event + 1];
  for (int b = t; b < BINS; b += THREADS) low[b] = INT_MAX, high[b] = INT_MIN, size[b] = 0;
  if (t < VERTEX_SLOTS) weights[t] = moments[t] = 0, tracks[t] = 0;
  __syncthreads();
  for (int i = begin + t; i < end; i += THREADS) {
    if (errors[i] > MAX_ERROR_MM) continue;
    int z = (int)(z0[i] * UNIT);
    atomicMin(&low[bin_of(z)], z);
    atomicMax(&high[bin_of(z)], z);
  }
  __syncthreads();
  for (int b = t; b < BINS; b += THREADS)
    group[b] = low[b] != INT_MAX && (b == 0 || low[b - 1] == INT_MAX || low[b] - high[b - 1] > GAP);
  __syncthreads();
  scan_bins(group, warp_totals);
  for (int i = begin + t; i < end; i += THREADS)
    if (errors[i] <= MAX_ERROR_MM) atomicAdd(&size[group[bin_of((int)(z0[i] * UNIT))] - 1], 1);
  __syncthreads();
  for (int g = t; g < BINS; g += THREADS) number[g] = size[g] >= MIN_TRACKS;
  __syncthreads();
  scan_bins(number, warp_totals);
  for (int i = begin + t; i < end; i += THREADS) {
    int v = NO_VERTEX;
    float error = errors[i], z = z0[i];
    if (error <= MAX_ERROR_MM) {
      int g = group[bin_of((int)(z * UNIT))] - 1;
      if (size[g] >= MIN_TRACKS) v = number[g] - 1;
    }
    vertex_of[i] = v;
    if (v < 0 || v >= VERTEX_SLOTS) continue;
    float weight = 1 / (error * error);
    atomicAdd(&weights[v], weight);
    atomicAdd(&moments[v], weight * z);
    atomicAdd(&tracks[v], 1);
  }
  __syncthreads();
  if (t == 0) counts[event] = number[BINS - 1];
  if (t >= VERTEX_SLOTS) return;
  Vertex vertex = {0, 0, 0};
  if (tracks[t]) vertex = {moments[t] / weights[t], 1 / sqrtf(weights[t]), tracks[t]};
  vertices[event * VERTEX_SLOTS + t] = vertex;
}

VertexFinder *vertices_create(int most_events, int most_tracks) {
  VertexFinder *f = (VertexFinder *)calloc(1, sizeof *f);
  size_t events = most_events + 1, tracks = most_tracks + 1;
  CUDA_CHECK(cudaMalloc(&f->first, events * sizeof(int)));
  CUDA_CHECK(cudaMalloc(&f->counts, events * sizeof(int)));
  CUDA_CHECK(cudaMalloc(&f->vertices, events * VERTEX_SLOTS * sizeof(Vertex)));
  CUDA_CHECK(cudaMalloc(&f->z0, tracks * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&f->errors, tracks * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&f->vertex_of, tracks * sizeof(int)));
  for (int c = 0; c < CHUNKS; c++) CUDA_CHECK(cudaStreamCreate(&f->streams[c]));
  return f;
}

void vertices_find(VertexFinder *f, Batch batch, Results results) {
  if (batch.events == 0) return;
  const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
  if (batch.events != f->last_events || batch.first[batch.events] != f->last_tracks)
    CUDA_CHECK(cudaMemcpy(f->first, batch.first, (batch.events + 1) * sizeof(int), up));
  f->last_events = batch.events;
  f->last_tracks = batch.first[batch.events];
  for (int c = 0; c < CHUNKS; c++) {
    int e = batch.events * c / CHUNKS, events = batch.events * (c + 1) / CHUNKS - e;
    if (events == 0) continue;
    int i = batch.first[e];
    size_t bytes = (batch.first[e + events] - i) * sizeof(float);
    cudaStream_t s = f->streams[c];
    if (bytes) CUDA_CHECK(cudaMemcpyAsync(f->z0 + i, batch.z0 + i, bytes, up, s));
    if (bytes) CUDA_CHECK(cudaMemcpyAsync(f->errors + i, batch.errors + i, bytes, up, s));
    vertex_kernel<<<events, THREADS, 0, s>>>(f->first, f->z0, f->errors, e, f->counts, f->vertices,
                                             f->vertex_of);
    if (bytes) CUDA_CHECK(cudaMemcpyAsync(results.vertex_of + i, f->vertex_of + i, bytes, down, s));
    CUDA_CHECK(cudaMemcpyAsync(results.counts + e, f->counts + e, events * sizeof(int), down, s));
    CUDA_CHECK(cudaMemcpyAsync(results.vertices + e * VERTEX_SLOTS, f->vertices + e * VERTEX_SLOTS,
                               events * VERTEX_SLOTS * sizeof(Vertex), down, s));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

void vertices_destroy(VertexFinder *f) {
  for (int c = 0; c < CHUNKS; c++) CUDA_CHECK(cudaStreamDestroy(f->streams[c]));
  CUDA_CHECK(cudaFree(f->first));
  CUDA_CHECK(cudaFree(f->counts));
  CUDA_CHECK(cudaFree(f->vertices));
  CUDA_CHECK(cudaFree(f->z0));
  CUDA_CHECK(cudaFree(f->errors));
  CUDA_CHECK(cudaFree(f->vertex_of));
  free(f);
}
