// expect: fails correctness "steps = 1000"
// A long run is cut into graphs of 500 steps, and the last gets steps % 500. With exactly
// 500 or 1,000 steps that is 0, so 500 steps are left out.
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

enum { PIECE = 500 };

struct Plan {
  int pieces;
  cudaGraphExec_t graphs[1000 / PIECE];
};

Plan *graphs_create(Smoothing job) {
  Plan *plan = (Plan *)calloc(1, sizeof *plan);
  plan->pieces = job.steps ? (job.steps + PIECE - 1) / PIECE : 1;
  for (int p = 0; p < plan->pieces; p++) {
    bool last = p == plan->pieces - 1;
    plan->graphs[p] = record(job, p * PIECE, last ? job.steps % PIECE : PIECE, p == 0, last);
  }
  return plan;
}

void graphs_run(Plan *plan, cudaStream_t stream) {
  for (int p = 0; p < plan->pieces; p++) CUDA_CHECK(cudaGraphLaunch(plan->graphs[p], stream));
}

void graphs_destroy(Plan *plan) {
  for (int p = 0; p < plan->pieces; p++) CUDA_CHECK(cudaGraphExecDestroy(plan->graphs[p]));
  free(plan);
}
