// pipeline, tuned. The gains are for events of 200 collisions. docs/tuning.md says how the gains
// were measured.
//
// 1. The plain solution gives an event one block, and has eight in flight: eight multiprocessors
//    work, however large the events are. Here each phase of the finder is a kernel of many blocks.
//    Gain: 5.9 times.
// 2. That takes more launches, so events go in batches, and blockIdx.y picks the event. A batch
//    also comes back in one copy. Gain: 14%, and 4.9 times for small events.
// 3. Batches take turns in a few streams, so that copies and the thin last phases of one overlap
//    the work of the next. Gain: 37%.
#include "pipeline.h"

#include "../../common/cuda_check.h"
#include "../../common/tracking/chain_ready.h"

enum { SLOTS = 4, MOST_EVENTS = 16, HITS_PER_BATCH = 1 << 17, ALIGNMENT = 256 };
enum { THREADS = 128, MOST_BLOCKS = 1024, FITTER_THREADS = 32 };

// All that the kernels need to know about one event, in device memory.
struct Work {
  Event event;
  ChainMemory memory;
  void *result;
};

// It fits the 4 KiB that a kernel's arguments may have.
struct Batch {
  Event events[MOST_EVENTS];
};

struct Slot {
  cudaStream_t stream;
  char *hits, *scratch, *results;
  Work *work;
};

struct Pipeline {
  ChainSettings settings;
  int batch_events;
  Slot slots[SLOTS];
};

__global__ void begin_kernel(Batch batch, Work *work) {
  work[threadIdx.x].event = batch.events[threadIdx.x];
  *work[threadIdx.x].memory.finder.counts = {0, 0, 0};
}

__device__ int first_item(void) {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void cells_kernel(const Work *__restrict__ all, Cuts cuts) {
  const Work *work = &all[blockIdx.y];
  const FinderMemory *memory = &work->memory.finder;
  if (first_item() < work->event.hit_count)
    find_hit_cells(&work->event, &cuts, memory->cells, memory->scratch, first_item());
}

__global__ void connect_kernel(const Work *__restrict__ all, Cuts cuts, int layer) {
  const Work *work = &all[blockIdx.y];
  const FinderMemory *memory = &work->memory.finder;
  const Cell *cells = memory->cells.cells;
  int count = queue_length(memory->cells.count, memory->cells.capacity);
  for (int cell = first_item(); cell < count; cell += gridDim.x * THREADS)
    if (work->event.layer[cells[cell].inner] == layer)
      connect_cell(&work->event, &cuts, cells, memory->graph, memory->scratch, cell);
}

__global__ void paths_kernel(const Work *__restrict__ all, Cuts cuts) {
  const Work *work = &all[blockIdx.y];
  const FinderMemory *memory = &work->memory.finder;
  if (*memory->graph.count > (QueueCount)memory->graph.capacity) return;
  int count = queue_length(memory->cells.count, memory->cells.capacity);
  for (int cell = first_item(); cell < count; cell += gridDim.x * THREADS)
    queue_paths(&work->event, &cuts, memory->cells.cells, &memory->graph, cell, NULL,
                memory->tracks);
}

__global__ void fit_kernel(const Work *__restrict__ all, ChainSettings settings) {
  const Work *work = &all[blockIdx.y];
  fit_result_slot(&settings, &work->event, &work->memory, work->result, first_item());
}

static size_t aligned(size_t bytes) {
  return (bytes / ALIGNMENT + 1) * ALIGNMENT;
}

static void open_slot(Slot *slot, const ChainSettings *settings, int events) {
  size_t scratch_bytes = aligned(chain_scratch_bytes(settings));
  CUDA_CHECK(cudaStreamCreate(&slot->stream));
  CUDA_CHECK(cudaMalloc(&slot->hits, events * aligned(event_bytes(settings->limits.hits))));
  CUDA_CHECK(cudaMalloc(&slot->scratch, events * scratch_bytes));
  CUDA_CHECK(cudaMalloc(&slot->results, events * chain_result_bytes(settings)));
  CUDA_CHECK(cudaMalloc(&slot->work, events * sizeof(Work)));
  Work work[MOST_EVENTS] = {};
  for (int i = 0; i < events; i++) {
    work[i].memory = chain_memory_in(settings, slot->scratch + i * scratch_bytes);
    work[i].result = slot->results + i * chain_result_bytes(settings);
  }
  CUDA_CHECK(cudaMemcpy(slot->work, work, events * sizeof(Work), cudaMemcpyHostToDevice));
}

Pipeline *pipeline_create(ChainSettings settings) {
  Pipeline *pipeline = (Pipeline *)malloc(sizeof *pipeline);
  pipeline->settings = settings;
  pipeline->batch_events = min(HITS_PER_BATCH / (settings.limits.hits + 1) + 1, (int)MOST_EVENTS);
  for (int i = 0; i < SLOTS; i++) open_slot(&pipeline->slots[i], &settings, pipeline->batch_events);
  return pipeline;
}

static void queue_batch(const ChainSettings *settings, const Slot *slot, const Event *events,
                        int count, void *results) {
  cudaStream_t stream = slot->stream;
  Batch batch = {};
  for (int i = 0; i < count; i++) {
    char *hits = slot->hits + i * aligned(event_bytes(settings->limits.hits));
    CUDA_CHECK(cudaMemcpyAsync(hits, events[i].x, event_bytes(events[i].hit_count),
                               cudaMemcpyHostToDevice, stream));
    batch.events[i] = event_in(events[i], hits);
  }
  FinderLimits limits = settings->limits;
  dim3 by_hit(limits.hits / THREADS + 1, count);
  dim3 by_cell(min(limits.cells / THREADS + 1, (int)MOST_BLOCKS), count);
  dim3 by_track(limits.candidates / FITTER_THREADS + 1, count);
  begin_kernel<<<1, count, 0, stream>>>(batch, slot->work);
  cells_kernel<<<by_hit, THREADS, 0, stream>>>(slot->work, settings->cuts);
  for (int layer = settings->layer_count - 2; layer >= 0; layer--)
    connect_kernel<<<by_cell, THREADS, 0, stream>>>(slot->work, settings->cuts, layer);
  paths_kernel<<<by_cell, THREADS, 0, stream>>>(slot->work, settings->cuts);
  fit_kernel<<<by_track, FITTER_THREADS, 0, stream>>>(slot->work, *settings);
  CUDA_CHECK(cudaMemcpyAsync(results, slot->results, count * chain_result_bytes(settings),
                             cudaMemcpyDeviceToHost, stream));
}

void pipeline_run(Pipeline *pipeline, const Event *events, int count, void *results) {
  const ChainSettings *settings = &pipeline->settings;
  int size = pipeline->batch_events;
  for (int first = 0; first < count; first += size)
    queue_batch(settings, &pipeline->slots[first / size % SLOTS], events + first,
                min(size, count - first), (char *)results + first * chain_result_bytes(settings));
  CUDA_CHECK(cudaGetLastError());
  for (int i = 0; i < SLOTS; i++) CUDA_CHECK(cudaStreamSynchronize(pipeline->slots[i].stream));
}

void pipeline_destroy(Pipeline *pipeline) {
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + SLOTS; slot++) {
    CUDA_CHECK(cudaStreamDestroy(slot->stream));
    CUDA_CHECK(cudaFree(slot->hits));
    CUDA_CHECK(cudaFree(slot->scratch));
    CUDA_CHECK(cudaFree(slot->results));
    CUDA_CHECK(cudaFree(slot->work));
  }
  free(pipeline);
}
