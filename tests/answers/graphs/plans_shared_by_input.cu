// expect: fails correctness "other plans"
// A live plan is reused for a job with the same n, steps and cells, whatever its scratch and
// total. Of two live plans that read the same cells into different totals, the second never writes
// its own.
#include "../../common/cuda_check.h"
#include "graphs.h"
#include "graphs_kernels.h"

// Records `count` steps from `first` on, with the opening and the closing kernel if asked.
static cudaGraphExec_t record(Smoothing job, int first, int count, bool opens, bool closes) {
  cudaStream_t streams[LAYERS];
  cudaEvent_t events[LAYERS];
  for (int l = 0; l < LAYERS; l++) {
    CUDA_CHECK(cudaStreamCreateWithFlags(&streams[l], cudaStreamNonBlocking));
    CUDA_CHECK(cudaEventCreateWithFlags(&events[l], cudaEventDisableTiming));
  }
  int blocks = blocks_for(job);
  CUDA_CHECK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  if (opens) split_layers<<<blocks, CELL_THREADS, 0, streams[0]>>>(job);
  CUDA_CHECK(cudaEventRecord(events[0], streams[0]));
  for (int l = 0; l < LAYERS; l++) {
    if (l > 0) CUDA_CHECK(cudaStreamWaitEvent(streams[l], events[0], 0));
    for (int step = first; step < first + count; step++)
      smooth_layer<<<blocks, CELL_THREADS, 0, streams[l]>>>(job, l, step);
    if (l == 0) continue;
    CUDA_CHECK(cudaEventRecord(events[l], streams[l]));
    CUDA_CHECK(cudaStreamWaitEvent(streams[0], events[l], 0));
  }
  if (closes) add_layers<<<blocks, CELL_THREADS, 0, streams[0]>>>(job);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  CUDA_CHECK(cudaStreamEndCapture(streams[0], &graph));
  CUDA_CHECK(cudaGraphInstantiate(&ready, graph, 0));
  CUDA_CHECK(cudaGraphDestroy(graph));
  for (int l = 0; l < LAYERS; l++) {
    CUDA_CHECK(cudaStreamDestroy(streams[l]));
    CUDA_CHECK(cudaEventDestroy(events[l]));
  }
  return ready;
}

struct Plan {
  Smoothing job;
  cudaGraphExec_t graph;
  int users;
};

static Plan *latest; // Instantiating is slow, so do not do it twice for one job.

Plan *graphs_create(Smoothing job) {
  if (!latest || latest->job.n != job.n || latest->job.steps != job.steps ||
      latest->job.cells != job.cells) {
    latest = (Plan *)calloc(1, sizeof *latest);
    latest->job = job;
    latest->graph = record(job, 0, job.steps, true, true);
  }
  latest->users++;
  return latest;
}

void graphs_run(Plan *plan, cudaStream_t stream) {
  CUDA_CHECK(cudaGraphLaunch(plan->graph, stream));
}

void graphs_destroy(Plan *plan) {
  if (--plan->users > 0) return;
  if (plan == latest) latest = NULL;
  CUDA_CHECK(cudaGraphExecDestroy(plan->graph));
  free(plan);
}
