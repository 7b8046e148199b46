#include "grader/check.h"

#include <math.h>

enum { RADIUS = 3, WARP = 32 };

enum { PLAIN, MANY_ZEROS };

// From 1,025 to 1,027 the array ends inside a halo, for any block size that is a power of two.
static const Case cases[] = {
    {.size = {0}},
    {.size = {1}},
    {.size = {2}},
    {.size = {3}},
    {.size = {4}},
    {.size = {5}},
    {.size = {6}},
    {.size = {7}},
    {.size = {8}},
    {.size = {31}},
    {.size = {32}},
    {.size = {33}},
    {.size = {255}},
    {.size = {256}},
    {.size = {257}},
    {.size = {1000}},
    {.size = {1024}},
    {.size = {1025}},
    {.size = {1026}},
    {.size = {1027}},
    {.size = {1028}},
    {.size = {4096}},
    {.size = {4099}},
    {.size = {2050}, .variant = MANY_ZEROS, .note = "inputs of -1, 0 and 1"},
    {.size = {70001}, .use = CASE_TECHNIQUE},
    {.size = {270001}, .use = CASE_LONG, .note = "more than 1,024 blocks of 256 take at once"},
    {.size = {20000003}, .use = CASE_LARGE},
    {.size = {1 << 26}, .use = CASE_TIMED},
    {.size = {(1 << 30) - 65535}, .use = CASE_SAMPLED},
};

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  trial_set_int(trial, "n", n);
  trial_set_operations(trial, 2.0 * RADIUS * n);
  int *in = trial_buffer(trial, (Buffer){"in", BUFFER_INPUT, TYPE_INT, .count = n});
  trial_buffer(trial, (Buffer){"out", BUFFER_OUTPUT, TYPE_INT, .count = n, .whole = true});
  if (case_is_sampled(shape)) return;
  // Small values are easy to add up by eye. The long cases' do not survive a float, and seven of
  // them just fit an int.
  Random *random = trial_random(trial);
  for (int i = 0, used = trial_records_used(trial, "in"); i < used; i++)
    in[i] = shape->variant == MANY_ZEROS ? (i > 0 && i < n - 1) * random_int(random, -1, 1)
            : n < 4096                   ? random_nonzero(random, 99)
                                         : random_odd(random, 28);
}

typedef struct {
  const int *in;
  size_t n;
} Inputs;

static const Expected anything = {0, INFINITY};

static bool is_copied(const Inputs *inputs, size_t i) {
  return i < RADIUS || i + RADIUS >= inputs->n;
}

static Expected right(void *context, size_t i) {
  const Inputs *inputs = context;
  if (is_copied(inputs, i)) return (Expected){inputs->in[i], 0};
  double total = 0;
  for (size_t k = i - RADIUS; k <= i + RADIUS; k++) total += inputs->in[k];
  return (Expected){total, 0};
}

static Expected right_but_for_the_ends(void *context, size_t i) {
  return is_copied(context, i) ? anything : right(context, i);
}

static Expected right_but_for_the_seams(void *context, size_t i) {
  return i >= WARP - RADIUS && (i + RADIUS) % WARP < (size_t)2 * RADIUS ? anything
                                                                        : right(context, i);
}

static Expected one_short(void *context, size_t i) {
  const Inputs *inputs = context;
  if (is_copied(inputs, i)) return anything;
  return (Expected){right(context, i).value - inputs->in[i + RADIUS], 0};
}

static Expected nearly_right(void *context, size_t i) {
  // Seven inputs and six partial sums, each below 2^31 and so rounded by at most 64.
  return (Expected){right(context, i).value, 13 * 64};
}

static void verify(Trial *trial) {
  Inputs inputs = {trial_input(trial, "in"), trial_int(trial, "n")};
  if (expect_values(trial, "out", right, &inputs)) return;
  if (output_matches(trial, "out", right_but_for_the_ends, &inputs))
    trial_cause(trial, "The first 3 and the last 3 outputs must be copies of their inputs. With n "
                       "below 7, that is all of them.");
  // In a short array, the signatures below could fit by chance.
  if (inputs.n < WARP) return;
  if (output_matches(trial, "out", one_short, &inputs))
    trial_cause(trial, "Each sum lacks in[i + 3]: the window has 7 values, both ends included.");
  if (output_matches(trial, "out", right_but_for_the_seams, &inputs))
    trial_cause(trial, "Only sums that reach into another warp's or block's values are wrong: a "
                       "halo cell was not loaded, or a cell was read before it was filled.");
  if (inputs.n >= 4096 && output_matches(trial, "out", nearly_right, &inputs))
    trial_cause(trial, "The values are rounded. A float keeps only 24 bits: use int throughout.");
}

static void technique(Trial *trial) {
  int n = trial_int(trial, "n");
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, sizeof(int) * n);
  // An atomic addition and a texture fetch read global memory too.
  double reads = (double)counts->global_load.thread_bytes / sizeof(int) +
                 counts->global_atomic.operations + counts->texture_fetches;
  require_at_most(trial, "reads of global memory per input", ratio(reads, n), 3.5,
                  "Neighbouring threads fetch the same inputs again and again. Load each into a "
                  "tile in shared memory once, and take the sums from the tile.");
}

const Exercise exercise = {
    .position = 10,
    .title = "shared memory: a tile, its halo and the barrier",
    .entry_points = {"stencil"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.5,
};
