#include "grader/drive.h"
#include "vertices.h"

#include <cuda_runtime.h>
#include <stdlib.h>
#include <string.h>

enum { EARLIER_EVENTS = 40, EARLIER_TRACKS = EARLIER_EVENTS * MIN_TRACKS };

typedef struct {
  int first[EARLIER_EVENTS + 1], counts[EARLIER_EVENTS], vertex_of[EARLIER_TRACKS];
  float z0[EARLIER_TRACKS], errors[EARLIER_TRACKS];
  Vertex vertices[EARLIER_EVENTS * VERTEX_SLOTS];
} EarlierBatch;

static VertexFinder *finder;

// It warms the new streams up, and leaves a vertex behind in each event for the next call to meet.
static void run_earlier_batch(void) {
  EarlierBatch *earlier;
  if (cudaMallocHost(&earlier, sizeof *earlier) != cudaSuccess) abort();
  for (int event = 0; event <= EARLIER_EVENTS; event++) earlier->first[event] = event * MIN_TRACKS;
  for (int i = 0; i < EARLIER_TRACKS; i++) earlier->z0[i] = 1, earlier->errors[i] = 0.1F;
  vertices_find(finder, Batch{EARLIER_EVENTS, earlier->first, earlier->z0, earlier->errors},
                Results{earlier->counts, earlier->vertices, earlier->vertex_of});
  cudaDeviceSynchronize();
  cudaFreeHost(earlier);
}

// The same tracks in as many events, but shared evenly among them.
static void run_shared_evenly(int events, int tracks) {
  int *first;
  Results results;
  cudaMallocHost(&first, (events + 1) * sizeof(int));
  cudaMallocHost(&results.counts, drive_bytes("counts"));
  cudaMallocHost(&results.vertices, drive_bytes("vertices"));
  cudaMallocHost(&results.vertex_of, drive_bytes("vertex_of"));
  for (int event = 0; event <= events; event++) first[event] = event * tracks / events;
  vertices_find(finder,
                Batch{events, first, (const float *)drive_buffer("z0"),
                      (const float *)drive_buffer("errors")},
                results);
  cudaDeviceSynchronize();
  void *const arrays[] = {first, results.counts, results.vertices, results.vertex_of};
  for (void *array : arrays) cudaFreeHost(array);
}

void drive_prepare(void) {
  int events = drive_int("events"), tracks = drive_int("tracks");
  if (!drive_int("second_batch")) {
    finder = vertices_create(events, tracks);
    return;
  }
  finder = vertices_create(events + EARLIER_EVENTS, tracks + EARLIER_TRACKS);
  run_earlier_batch();
  if (drive_int("same_totals")) run_shared_evenly(events, tracks);
}

// The runner waits for the device after the call, which would hide a missing wait. So what has
// arrived by now is what counts.
static void freeze_results(void) {
  static const char *const names[] = {"vertex_of", "vertices", "counts"};
  void *copies[3];
  for (int i = 0; i < 3; i++) {
    copies[i] = malloc(drive_bytes(names[i]) + 1);
    memcpy(copies[i], drive_buffer(names[i]), drive_bytes(names[i]));
  }
  cudaDeviceSynchronize();
  for (int i = 0; i < 3; i++) {
    memcpy(drive_buffer(names[i]), copies[i], drive_bytes(names[i]));
    free(copies[i]);
  }
}

void drive_call(void) {
  vertices_find(finder,
                Batch{drive_int("events"), (const int *)drive_buffer("first"),
                      (const float *)drive_buffer("z0"), (const float *)drive_buffer("errors")},
                Results{(int *)drive_buffer("counts"), (Vertex *)drive_buffer("vertices"),
                        (int *)drive_buffer("vertex_of")});
  if (drive_int("freeze")) freeze_results();
}

void drive_collect(void) {
  vertices_destroy(finder);
}
