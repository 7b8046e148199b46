#include "grader/check.h"

// As in graphs.h, which needs CUDA's headers.
enum { LAYERS = 4 };

enum { ALONE, AMONG_OTHERS };

// Cells in a layer, and steps.
static const Case cases[] = {
    {.size = {1, 0}},
    {.size = {7, 1}},
    {.size = {33, 2}},
    {.size = {256, 5}},
    {.size = {257, 40}, .use = CASE_TECHNIQUE},
    {.size = {10007, 3}},
    {.size = {300, 0}},
    {.size = {40, 260}},
    {{70, 3},
     .variant = AMONG_OTHERS,
     .note = "other plans come and go, so each must keep its state to itself"},
    {.size = {262147, 1}},
    {.size = {64, 1000}, .use = CASE_LONG},
    {.size = {(1 << 28) - 65535, 1}, .use = CASE_SHAPES},
    {.size = {1000003, 8}, .use = CASE_LARGE},
    {.size = {1024, 250}, .use = CASE_TIMED},
};

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0], all = n * LAYERS;
  trial_set_int(trial, "n", n);
  trial_set_int(trial, "steps", shape->size[1]);
  trial_set_real(trial, "among_others", shape->variant == AMONG_OTHERS);
  float *readings =
      trial_buffer(trial, (Buffer){"readings", BUFFER_INPUT, TYPE_FLOAT, .count = all});
  trial_buffer(trial, (Buffer){"cells", BUFFER_SCRATCH, TYPE_FLOAT, .count = all});
  trial_buffer(trial, (Buffer){"scratch", BUFFER_SCRATCH, TYPE_FLOAT, .count = 2 * all});
  trial_buffer(trial, (Buffer){"job.total", BUFFER_SCRATCH, TYPE_FLOAT, .count = n});
  trial_buffer(trial, (Buffer){"total", BUFFER_OUTPUT, TYPE_FLOAT, .count = n});
  for (int i = 0; readings && i < all; i++)
    readings[i] = (float)random_nonzero(trial_random(trial), 4095);
}

// The kernels' own operations in their own order. Halving and quartering are exact, so a fused
// multiply-add rounds as these do, and the results agree to the last bit.
static float *smoothed_total(Trial *trial, int layers, int steps) {
  int n = trial_int(trial, "n");
  const float *readings = trial_input(trial, "readings");
  float *total = trial_scratch(trial, n * sizeof(float));
  float *rows = trial_scratch(trial, 2 * sizeof(float) * n);
  for (int layer = 0; layer < layers; layer++) {
    for (int i = 0; i < n; i++) rows[i] = readings[i * LAYERS + layer];
    for (int step = 0; step < steps; step++) {
      const float *old = rows + step % 2 * n;
      float *next = rows + (step + 1) % 2 * n;
      for (int i = 0; i < n; i++)
        next[i] = 0.5F * old[i] + 0.25F * (old[(i + n - 1) % n] + old[(i + 1) % n]);
    }
    for (int i = 0; i < n; i++) total[i] += rows[steps % 2 * n + i];
  }
  return total;
}

static Expected listed(void *values, size_t i) {
  return (Expected){((const float *)values)[i], 0};
}

static void verify(Trial *trial) {
  if (expect_values(trial, "total", listed,
                    smoothed_total(trial, LAYERS, trial_int(trial, "steps"))))
    return;
  const float *total = trial_output(trial, "total");
  if (never_written(total))
    trial_cause(trial, "add_layers did not run. A capture only records its kernels: graphs_run "
                       "must launch the graph, and all three kernels must be in it.");
  else if (output_matches(trial, "total", listed, smoothed_total(trial, 0, 0)))
    trial_cause(trial, "This is the result of the run before, whose cells were all 0. Every run "
                       "must do all the work again, after what was queued in the caller's stream.");
}

static double launch_calls(const TraceOperation *operation) {
  return operation->type == OPERATION_GRAPH_LAUNCH ||
         (operation->type == OPERATION_KERNEL && !operation->graph_launch);
}

static double instantiations(const TraceOperation *operation) {
  return operation->type == OPERATION_INSTANTIATE;
}

// The runner's own wait has no line.
static double waits(const TraceOperation *operation) {
  return operation->flags & OPERATION_BLOCKS_HOST && operation->place.line != 0;
}

static void technique(Trial *trial) {
  require_parallel_work(trial, LAYERS * sizeof(float) * trial_int(trial, "n"));
  require_at_least(trial, "kernels run", (double)trial_effects(trial)->launches,
                   LAYERS * trial_int(trial, "steps") + 2,
                   "Run every step of every layer with the given kernels. Merging kernels is worth "
                   "trying where they are yours, but these stand for a library's.");
  require_operations_at_most(trial, "graphs instantiated in a run", instantiations, 1, 0,
                             "prepares the graph anew in every run, which costs more than the "
                             "launches that it saves. Do it once, in graphs_create.");
  require_operations_at_most(trial, "launch calls in a run", launch_calls, 1, 8,
                             "is one of many calls that the host makes in every run. Capture all "
                             "the kernels in one graph in graphs_create, and launch that.");
  require_operations_at_most(trial, "waits by the host in a run", waits, 1, 0,
                             "makes the host wait for the device. graphs_run must only queue the "
                             "work: its caller decides when to wait.");
  // With four branches, only the kernels of the first have no earlier one to run beside.
  require_overlap(trial, "share of kernels that can overlap an earlier one",
                  overlap_share(trial, OPERATION_KERNEL, OPERATION_KERNEL), 0.7);
}

const Exercise exercise = {
    .position = 20,
    .title = "many small kernels in one launch: events and graphs",
    .entry_points = {"graphs_create", "graphs_run", "graphs_destroy"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.4,
    .skeleton_is_correct = true,
    .releases_all = true,
};
