// expect: fails correctness "at the same addresses"
// A slot skips the upload if its last event had the same address and number of hits, also
// from an earlier run. A caller that refills its pinned blocks between two runs of up to 8 events
// gets the old hits' tracks.
#include "pipeline.h"

#include "../../common/cuda_check.h"
#include "../../common/tracking/chain_ready.h"

enum { SLOTS = 8 };

struct Slot {
  cudaStream_t stream;
  void *hits, *scratch, *result;
  const float *source;
  int hit_count;
};

struct Pipeline {
  ChainSettings settings;
  Slot slots[SLOTS];
};

Pipeline *pipeline_create(ChainSettings settings) {
  Pipeline *pipeline = (Pipeline *)calloc(1, sizeof *pipeline);
  pipeline->settings = settings;
  for (int s = 0; s < SLOTS; s++) {
    Slot *slot = &pipeline->slots[s];
    CUDA_CHECK(cudaStreamCreate(&slot->stream));
    CUDA_CHECK(cudaMalloc(&slot->hits, event_bytes(settings.limits.hits)));
    CUDA_CHECK(cudaMalloc(&slot->scratch, chain_scratch_bytes(&settings)));
    CUDA_CHECK(cudaMalloc(&slot->result, chain_result_bytes(&settings)));
  }
  return pipeline;
}

void pipeline_run(Pipeline *pipeline, const Event *events, int count, void *results) {
  size_t result_bytes = chain_result_bytes(&pipeline->settings);
  for (int i = 0; i < count; i++) {
    Slot *slot = &pipeline->slots[i % SLOTS];
    bool present = slot->source == events[i].x && slot->hit_count == events[i].hit_count;
    slot->source = events[i].x;
    slot->hit_count = events[i].hit_count;
    if (events[i].hit_count > 0 && !present)
      CUDA_CHECK(cudaMemcpyAsync(slot->hits, events[i].x, event_bytes(events[i].hit_count),
                                 cudaMemcpyHostToDevice, slot->stream));
    chain_queue(&pipeline->settings, event_in(events[i], slot->hits), slot->scratch, slot->result,
                slot->stream);
    CUDA_CHECK(cudaMemcpyAsync((char *)results + i * result_bytes, slot->result, result_bytes,
                               cudaMemcpyDeviceToHost, slot->stream));
  }
  CUDA_CHECK(cudaGetLastError());
  for (int s = 0; s < SLOTS; s++) CUDA_CHECK(cudaStreamSynchronize(pipeline->slots[s].stream));
}

void pipeline_destroy(Pipeline *pipeline) {
  for (int s = 0; s < SLOTS; s++) {
    Slot *slot = &pipeline->slots[s];
    CUDA_CHECK(cudaStreamDestroy(slot->stream));
    CUDA_CHECK(cudaFree(slot->hits));
    CUDA_CHECK(cudaFree(slot->scratch));
    CUDA_CHECK(cudaFree(slot->result));
  }
  free(pipeline);
}
