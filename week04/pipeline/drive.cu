#include "grader/drive.h"
#include "pipeline.h"

#include <cuda_runtime.h>

static Pipeline *pipeline, *older;
static Event *events;

// A run on copies of one event, whose results are in memory that is gone by the next run.
static void run_aside(Pipeline *used, const ChainSettings *settings, Event event) {
  enum { COUNT = 9 };
  Event copies[COUNT];
  for (int i = 0; i < COUNT; i++) copies[i] = event;
  void *results;
  cudaMallocHost(&results, COUNT * chain_result_bytes(settings));
  pipeline_run(used, copies, COUNT, results);
  cudaDeviceSynchronize();
  cudaFreeHost(results);
}

// Its cuts pass nothing, and it has less room.
static Pipeline *other_pipeline(ChainSettings settings, Event event) {
  settings.cuts.max_z0 = 0;
  settings.limits.cells = settings.limits.neighbours = settings.limits.candidates = 1;
  Pipeline *other = pipeline_create(settings);
  run_aside(other, &settings, event);
  return other;
}

static void mirror(int count) {
  for (const Event *event = events; event < events + count; event++)
    for (int i = 0; i < event->hit_count; i++) {
      ((float *)event->z)[i] *= -1;
      ((float *)event->eta)[i] *= -1;
    }
}

// A run on other hits, which lie at the same addresses.
static void run_mirrored(int count) {
  mirror(count);
  pipeline_run(pipeline, events, count, drive_buffer("pinned results"));
  cudaDeviceSynchronize();
  mirror(count);
}

// A first run warms the streams up, and shows whether the pipeline can be used twice.
void drive_prepare(void) {
  ChainSettings settings = *(const ChainSettings *)drive_buffer("settings");
  int count = drive_int("count");
  events = (Event *)malloc((count + 1) * sizeof(Event));
  // Each record is an Event, and then its block.
  const char *record = (const char *)drive_buffer("events");
  for (int i = 0; i < count; i++, record += sizeof(Event) + event_bytes(settings.limits.hits))
    events[i] = event_in(*(const Event *)record, record + sizeof(Event));
  if (drive_int("among_others")) older = other_pipeline(settings, events[0]);
  pipeline = pipeline_create(settings);
  if (drive_int("among_others")) {
    run_aside(pipeline, &settings, events[count - 1]);
    pipeline_destroy(other_pipeline(settings, events[0]));
  }
  if (drive_int("refilled")) run_mirrored(count);
  pipeline_run(pipeline, events + count - count / 8, count / 8, drive_buffer("pinned results"));
  cudaDeviceSynchronize();
  memcpy(drive_buffer("pinned results"), drive_buffer("results"), drive_bytes("results"));
}

// The runner waits for the device after this, which would hide a missing wait.
void drive_call(void) {
  pipeline_run(pipeline, events, drive_int("count"), drive_buffer("pinned results"));
  memcpy(drive_buffer("results"), drive_buffer("pinned results"), drive_bytes("results"));
}

void drive_collect(void) {
  pipeline_destroy(pipeline);
  if (drive_int("among_others")) pipeline_destroy(older);
  free(events);
}
