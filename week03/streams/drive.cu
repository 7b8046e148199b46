#include "grader/drive.h"
#include "streams.h"

#include <cuda_runtime.h>
#include <string.h>

// The case of this size is timed, and a larger one is sampled.
enum { TIMED_SIZE = 1 << 24 };

static Calibrator *calibrator, *older;
static int *counts;
static float *energies;

// A first run on other data warms the new streams up, and shows whether they can be used twice.
static Calibrator *create_and_run(int n, int **its_counts, float **its_energies) {
  Calibrator *made = streams_create(n, its_counts, its_energies);
  if (n == 0) return made;
  memset(*its_counts, 0, n * sizeof(int));
  streams_run(made, 1, 1.0F);
  cudaDeviceSynchronize();
  return made;
}

static void run_as_asked(void) {
  streams_run(calibrator, (int)drive_real("pedestal"), (float)drive_real("gain"));
}

void drive_prepare(void) {
  int n = drive_int("n"), *other_counts;
  float *other_energies;
  if (drive_int("sampled")) {
    calibrator = streams_create(n, &counts, &energies);
    drive_follow("energies", energies);
    return;
  }
  if (drive_int("among_others")) older = create_and_run(n / 3, &other_counts, &other_energies);
  calibrator = create_and_run(n, &counts, &energies);
  if (drive_int("among_others")) {
    // What this run leaves outside its calibrator is then replaced by the other's.
    run_as_asked();
    cudaDeviceSynchronize();
    streams_destroy(create_and_run(n / 2, &other_counts, &other_energies));
  }
  if (n == 0) return;
  memcpy(counts, drive_buffer("counts"), drive_bytes("counts"));
  memcpy(energies, drive_buffer("energies"), drive_bytes("energies"));
}

static void take_results(void) {
  if (drive_int("n") == 0) return;
  memcpy(drive_buffer("energies"), energies, drive_bytes("energies"));
  memcpy(drive_buffer("counts"), counts, drive_bytes("counts"));
}

// The runner waits for the device after this, which would hide a missing wait. So the results are
// taken at once, except where that would be timed.
void drive_call(void) {
  run_as_asked();
  if (drive_int("n") < TIMED_SIZE) take_results();
}

void drive_collect(void) {
  if (drive_int("n") == TIMED_SIZE) take_results();
  streams_destroy(calibrator);
  if (drive_int("among_others")) streams_destroy(older);
}
