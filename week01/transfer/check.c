#include "grader/check.h"

#include <math.h>
#include <string.h>

enum { STATUS_BYTES = 64 };

// Claiming a huge array makes cudaMalloc fail on any device, and takes no memory from its other
// users. In whatever order the arrays are allocated, one of the two claims fails after a success.
enum { TRUE_SIZES, HUGE_N, HUGE_CHANNELS, PAST_INT };
static const double HUGE_COUNT = (double)(1ULL << 40);

enum { PLAIN, LONG_COUNTS, LONG_GAINS };

// The sizes are n, channels and the kind of values.
static const Case cases[] = {
    {.size = {0, 1}, .use = CASE_TECHNIQUE},
    {.size = {1, 1}},
    {.size = {2, 1}},
    {.size = {31, 5}},
    {.size = {32, 32}},
    {.size = {33, 100}},
    {.size = {256, 16}},
    {.size = {257, 3}},
    {.size = {1000, 48}},
    {.size = {4096, 1}},
    {.size = {502, 61, LONG_COUNTS}, .note = "counts of any sign and size"},
    {.size = {502, 61, LONG_GAINS}, .note = "gains of any sign and size"},
    {.size = {70001, 1009}, .use = CASE_TECHNIQUE},
    // Just more gains than shared memory holds by default, and then than constant memory does.
    {.size = {13001, 12289}},
    {.size = {17001, 16385}},
    // More gains than any shared memory holds, or a short can count.
    {.size = {70001, 66003}},
    {.size = {1100003, 7},
     .use = CASE_LONG,
     .note = "more readings than a capped grid has threads"},
    {.size = {5000011, 4093}, .use = CASE_LARGE},
    {.size = {1 << 22, 4096}, .use = CASE_TIMED},
    {{1000, 48},
     CASE_TECHNIQUE,
     HUGE_N,
     "n = 2^40, where cudaMalloc must fail and calibrate return its error"},
    {{1000, 1000},
     CASE_TECHNIQUE,
     HUGE_CHANNELS,
     "channels = 2^40, where cudaMalloc must fail and calibrate return its error"},
    {.size = {300, 7}, .note = "after a call that failed"},
    // An array's bytes overflow an int, and then both counts do.
    {.size = {(1 << 29) + 1025, 48}, .use = CASE_SAMPLED},
    {{1025, 1}, CASE_SAMPLED, PAST_INT, "n = 2^31 + 1025 and channels = 2^31 + 1"},
};

enum { N, CHANNELS };

static size_t true_size(const Case *shape, int which) {
  return shape->size[which] + (shape->variant == PAST_INT ? (size_t)1 << 31 : 0);
}

static void set_sizes(Trial *trial, const Case *shape) {
  if (shape->variant == TRUE_SIZES) {
    trial_set_int(trial, "n", shape->size[0]);
    trial_set_int(trial, "channels", shape->size[1]);
  } else {
    trial_set_real(trial, "n", shape->variant == HUGE_N ? HUGE_COUNT : (double)true_size(shape, N));
    trial_set_real(trial, "channels",
                   shape->variant == HUGE_CHANNELS ? HUGE_COUNT
                                                   : (double)true_size(shape, CHANNELS));
  }
}

// A count and a gain have at most 24 significant bits together, so every product is exact in a
// float.
static int draw_count(Random *random, int kind, int i) {
  if (kind == PLAIN) return random_int(random, 1, 4095);
  if (i % 10 == 5) return 0;
  return kind == LONG_COUNTS ? random_odd(random, 24) * (1 << i % 8) : random_odd(random, 2);
}

static float draw_gain(Random *random, int kind, int i) {
  if (kind == PLAIN) return random_int(random, 1, 1023) / 64.0F;
  if (kind == LONG_COUNTS) return ldexpf(1, i % 9 - 4);
  return i % 10 == 7 ? 0 : ldexpf(random_odd(random, 22), (i % 11 - 5) * 20 - 20);
}

static void prepare(Trial *trial, const Case *shape) {
  size_t n = true_size(shape, N), channels = true_size(shape, CHANNELS);
  Random *random = trial_random(trial);
  set_sizes(trial, shape);
  int *counts = trial_buffer(trial, (Buffer){"counts", BUFFER_INPUT, TYPE_INT, .count = n,
                                             .whole = true, .place = ON_HOST});
  float *gains =
      trial_buffer(trial, (Buffer){"gains", BUFFER_INPUT, TYPE_FLOAT, .count = channels,
                                   .whole = shape->variant == PAST_INT, .place = ON_HOST});
  trial_buffer(trial, (Buffer){"energies", BUFFER_OUTPUT, TYPE_FLOAT, .count = n, .whole = true,
                               .place = ON_HOST});
  trial_buffer(
      trial, (Buffer){"status", BUFFER_OUTPUT, TYPE_BYTE, .count = STATUS_BYTES, .place = ON_HOST});
  for (int i = 0; i < shape->size[0] && counts; i++)
    counts[i] = draw_count(random, shape->size[2], i);
  for (int i = 0; i < shape->size[1] && gains; i++) gains[i] = draw_gain(random, shape->size[2], i);
}

typedef struct {
  size_t n, channels;
  const int *counts;
  const float *gains;
} Inputs;

static Expected right(void *context, size_t i) {
  const Inputs *in = context;
  return (Expected){(double)in->counts[i] * in->gains[i % in->channels], 0};
}

static void name_cause(Trial *trial, Inputs *in) {
  const float *energies = trial_output(trial, "energies");
  size_t good = 0;
  while (good < in->n && energies[good] == right(in, good).value) good++;
  if (good == 0 && never_written(energies))
    trial_cause(trial, "Nothing was copied back to energies. cudaMemcpy takes the destination "
                       "first, and the way back is cudaMemcpyDeviceToHost.");
  else if (good > 1 && good == in->n / sizeof(float))
    trial_cause(trial, "Just the first quarter is right, as when a copy is given a number of "
                       "elements. Its size is in bytes.");
}

static void verify(Trial *trial) {
  const Case *shape = trial_case(trial);
  const char *status = trial_output(trial, "status");
  bool succeeded = strncmp(status, "cudaSuccess", STATUS_BYTES) == 0;
  Inputs in = {shape->size[0], shape->size[1], trial_input(trial, "counts"),
               trial_input(trial, "gains")};
  if (shape->variant == TRUE_SIZES) {
    if (!succeeded)
      trial_wrong(trial, "calibrate returned %.*s", STATUS_BYTES, status);
    else if (!expect_values(trial, "energies", right, &in))
      name_cause(trial, &in);
    return;
  }
  if (strncmp(status, "cudaErrorMemoryAllocation", STATUS_BYTES) == 0) return;
  // Only the first n gains are ever used, and an answer may upload just those.
  if (shape->variant == HUGE_CHANNELS && succeeded && output_matches(trial, "energies", right, &in))
    return;
  // No separate cause: it would put this case ahead of a plainer one that is wrong too.
  bool empty_grid = strncmp(status, "cudaErrorInvalidValue", STATUS_BYTES) == 0 || // since CUDA 13
                    strncmp(status, "cudaErrorInvalidConfiguration", STATUS_BYTES) == 0;
  trial_wrong(trial, "calibrate returned %.*s, and not cudaErrorMemoryAllocation%s", STATUS_BYTES,
              status, empty_grid ? ". Is a size kept in an int, where it wraps round to 0?" : "");
}

static double bytes_left_allocated(const Effects *effects) {
  double bytes = 0;
  for (size_t i = 0; i < effects->operation_count; i++) {
    const TraceOperation *operation = &effects->operations[i];
    if (operation->type == OPERATION_ALLOCATE) bytes += (double)operation->bytes;
    if (operation->type == OPERATION_FREE) bytes -= (double)operation->bytes;
  }
  return bytes;
}

static void technique(Trial *trial) {
  double left = bytes_left_allocated(trial_effects(trial));
  if (trial_case(trial)->variant != TRUE_SIZES) {
    require_at_most(trial, "bytes left allocated after an error", left, 0,
                    "The arrays that were allocated before the failure must be freed too.");
    return;
  }
  int n = trial_int(trial, "n");
  if (n > 0) require_parallel_work(trial, sizeof(int) * n);
  require_at_most(trial, "bytes left allocated", left, 0,
                  "Each cudaMalloc needs a cudaFree before calibrate returns, even if n is 0.");
}

const Exercise exercise = {
    .position = 20,
    .title = "device memory: allocate, copy, check for errors, free",
    .entry_points = {"calibrate"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
};
