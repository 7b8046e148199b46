#include "grader/drive.h"
#include "graphs.h"

static Plan *plan, *older, *twin;
static cudaStream_t stream;
static float *other_arrays, *twins_arrays;

// A smaller job with arrays of its own, which has had one run in the default stream.
static Plan *other_plan(int steps) {
  enum { N = 9 };
  const size_t bytes = (3 * LAYERS + 1) * N * sizeof(float);
  if (!other_arrays) cudaMalloc(&other_arrays, bytes);
  float *scratch = other_arrays + LAYERS * N;
  Plan *other = graphs_create({N, steps, other_arrays, scratch, scratch + 2 * LAYERS * N});
  cudaMemset(other_arrays, 0, bytes);
  graphs_run(other, 0);
  cudaDeviceSynchronize();
  return other;
}

// The same job on the same cells, with results of its own.
static Plan *twin_plan(Smoothing job) {
  cudaMalloc(&twins_arrays, (2 * LAYERS + 1) * job.n * sizeof(float));
  return graphs_create(
      {job.n, job.steps, job.cells, twins_arrays, twins_arrays + 2 * LAYERS * job.n});
}

// A graph's first launch is its slowest, so a run on zeros goes before the one that counts.
void drive_prepare(void) {
  bool among_others = drive_int("among_others");
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (among_others) older = other_plan(1);
  Smoothing job = {drive_int("n"), drive_int("steps"), (const float *)drive_buffer("cells"),
                   (float *)drive_buffer("scratch"), (float *)drive_buffer("job.total")};
  if (among_others) twin = twin_plan(job);
  plan = graphs_create(job);
  cudaMemset(drive_buffer("cells"), 0, drive_bytes("cells"));
  cudaDeviceSynchronize();
  graphs_run(plan, among_others ? 0 : stream);
  cudaDeviceSynchronize();
  if (among_others) graphs_destroy(other_plan(2));
}

// The job's `cells` and `total` are filled and emptied in the stream, around the run, so a run
// that is out of order with its stream races with those copies.
void drive_call(void) {
  cudaMemcpyAsync(drive_buffer("cells"), drive_buffer("readings"), drive_bytes("cells"),
                  cudaMemcpyDeviceToDevice, stream);
  graphs_run(plan, stream);
  cudaMemcpyAsync(drive_buffer("total"), drive_buffer("job.total"), drive_bytes("total"),
                  cudaMemcpyDeviceToDevice, stream);
}

void drive_collect(void) {
  graphs_destroy(plan);
  cudaStreamDestroy(stream);
  if (!drive_int("among_others")) return;
  graphs_destroy(older);
  graphs_destroy(twin);
  cudaFree(twins_arrays);
  cudaFree(other_arrays);
  other_arrays = NULL;
}
