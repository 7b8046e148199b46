#include "grader/check.h"

#include <math.h>

enum { PLAIN, LONG_VALUES };

// The sizes are n and the radius. A radius of 256 is wider than most blocks.
static const Case cases[] = {
    {.size = {0, 3}},
    {.size = {1, 0}},
    {.size = {1, 3}},
    {.size = {6, 3}},
    {.size = {7, 3}},
    {.size = {2, 1}},
    {.size = {33, 1}},
    {.size = {100, 256}},
    {.size = {257, 0}},
    {.size = {257, 17}},
    {.size = {512, 256}},
    {.size = {513, 256}},
    {.size = {1000, 33}},
    {.size = {1022, 31}},
    {.size = {1024, 128}},
    {.size = {3840, 2}},
    {.size = {3841, 129}},
    {.size = {4096, 32}},
    {.size = {7777, 255}},
    {.size = {8209, 256}},
    {.size = {4101, 0}, .variant = LONG_VALUES, .note = "values of nine digits"},
    {.size = {4102, 8}, .variant = LONG_VALUES, .note = "values of nine digits"},
    {.size = {4103, 200}, .variant = LONG_VALUES, .note = "values of nine digits"},
    {.size = {30011, 64}, .use = CASE_TECHNIQUE},
    {.size = {70001, 3}},
    {.size = {270001, 2}, .use = CASE_LONG, .note = "more than 1,024 blocks of 256 take at once"},
    {.size = {5000011, 256}, .use = CASE_LARGE},
    {.size = {1 << 26, 64}, .use = CASE_TIMED},
    {.size = {(1 << 30) - 65535, 1}, .use = CASE_SAMPLED},
};

// Even the sum of a whole array of these fits an int, as answers that use prefix sums need: it
// wanders by only about 600 times the square root of n.
enum { LARGEST_INPUT = 999 };

// These are the steps between running totals below 2^29, so no sum of neighbours overflows, however
// many they are. The totals are odd and even in turn, so each step is odd, and few fit a float.
static void draw_long_values(Random *random, int *in, int n) {
  for (int i = 0, before = 0; i < n; before += in[i++])
    in[i] = random_odd(random, 29) - i % 2 - before;
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  Random *random = trial_random(trial);
  trial_set_int(trial, "n", n);
  trial_set_int(trial, "radius", shape->size[1]);
  trial_set_operations(trial, 2.0 * n); // one value enters a window, and one leaves
  int *in = trial_buffer(trial, (Buffer){"in", BUFFER_INPUT, TYPE_INT, .count = n});
  trial_buffer(trial, (Buffer){"out", BUFFER_OUTPUT, TYPE_INT, .count = n, .whole = true});
  if (case_is_sampled(shape)) return;
  if (shape->variant == LONG_VALUES)
    draw_long_values(random, in, n);
  else
    for (int i = 0, used = trial_records_used(trial, "in"); i < used; i++)
      in[i] = random_nonzero(random, LARGEST_INPUT);
}

// The reference slides too, whenever it is asked for the window after the last one.
typedef struct {
  const int *in;
  size_t n, radius;
  size_t next; // the window that one step would reach; 0 before the first
  int total;
} Window;

static bool has_window(const Window *window, size_t i) {
  return i >= window->radius && i + window->radius < window->n;
}

static Expected right(void *context, size_t i) {
  Window *window = context;
  if (!has_window(window, i)) return (Expected){window->in[i], 0};
  size_t first = i - window->radius, last = i + window->radius;
  if (first > 0 && i == window->next) {
    window->total += window->in[last] - window->in[first - 1];
  } else {
    window->total = 0;
    for (size_t k = first; k <= last; k++) window->total += window->in[k];
  }
  window->next = i + 1;
  return (Expected){window->total, 0};
}

static Expected any_ends(void *context, size_t i) {
  return (Expected){right(context, i).value, has_window(context, i) ? 0 : INFINITY};
}

// A float rounds these values by up to 64, and a sum may gather a thousand such errors.
static Expected nearly_right(void *context, size_t i) {
  return (Expected){right(context, i).value, 1 << 16};
}

static Expected without_last_cell(void *context, size_t i) {
  const Window *window = context;
  Expected expected = any_ends(context, i);
  if (has_window(window, i)) expected.value -= window->in[i + window->radius];
  return expected;
}

// Whether most outputs differ from the one before by in[i + entering] - in[i - leaving]. Only most,
// since each run starts afresh.
static bool slides_by(const Window *window, const int *out, size_t entering, size_t leaving) {
  size_t steps = 0, fitting = 0;
  for (size_t i = window->radius + 2; i + window->radius + 1 < window->n; i++, steps++)
    fitting += (int64_t)out[i] - out[i - 1] == window->in[i + entering] - window->in[i - leaving];
  return steps >= 16 && 2 * fitting > steps;
}

static bool most_sums_are_wrong(Window *window, const int *out) {
  size_t wrong = 0;
  for (size_t i = window->radius; has_window(window, i); i++)
    wrong += out[i] != right(window, i).value;
  return 2 * wrong > window->n - 2 * window->radius;
}

static void name_wrong_step(Trial *trial, Window *window) {
  const int *out = trial_output(trial, "out");
  size_t radius = window->radius;
  if (radius == 0) return;
  if (slides_by(window, out, radius, radius) || slides_by(window, out, radius, radius + 2) ||
      slides_by(window, out, radius - 1, radius + 1) ||
      slides_by(window, out, radius + 1, radius + 1) || slides_by(window, out, radius + 1, radius))
    trial_cause(trial, "The window slides wrongly, by one cell. From output i - 1 to output i, "
                       "in[i + radius] enters and in[i - radius - 1] leaves.");
  if (slides_by(window, out, radius, radius + 1) && most_sums_are_wrong(window, out))
    trial_cause(trial,
                "The window slides rightly, but from a wrong start. A run's first sum begins "
                "at 0, and takes all 2 * radius + 1 values of its window.");
}

static void verify(Trial *trial) {
  Window window = {trial_input(trial, "in"), trial_int(trial, "n"), trial_int(trial, "radius"), 0,
                   0};
  if (expect_values(trial, "out", right, &window)) return;
  if (trial_case(trial)->variant == LONG_VALUES &&
      output_matches(trial, "out", nearly_right, &window))
    trial_cause(trial, "The values are rounded. A float keeps only 24 bits: use int throughout.");
  if (!has_window(&window, window.radius)) return;
  if (output_matches(trial, "out", any_ends, &window))
    trial_cause(trial, "The sums are right, but the first and the last `radius` outputs must be "
                       "copies of their inputs.");
  if (window.radius > 0 && output_matches(trial, "out", without_last_cell, &window))
    trial_cause(trial, "Each sum lacks in[i + radius]: a window has 2 * radius + 1 values.");
  name_wrong_step(trial, &window);
}

static void technique(Trial *trial) {
  size_t bytes = sizeof(int) * trial_int(trial, "n");
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, bytes);
  // However a value reaches a thread, it counts: a shuffle hands one to each of 32.
  double values =
      (double)(counts->global_load.thread_bytes + counts->shared_load.thread_bytes) / sizeof(int) +
      counts->global_atomic.operations + counts->shared_atomic.operations +
      counts->texture_fetches + 32.0 * counts->warp_exchanges;
  require_at_most(trial, "values read per output", ratio(values, trial_int(trial, "n")), 40,
                  "Too many windows are added up from scratch. Give each thread a long run of "
                  "neighbouring outputs, and get each sum from the one before.");
  require_at_most(trial, "bytes moved by global loads per input byte",
                  ratio(32.0 * counts->global_load.sectors, bytes), 6,
                  "The inputs are fetched many times, or from scattered addresses. Fill a tile "
                  "once, with neighbouring threads reading neighbouring inputs.");
  require_at_most(trial, "bytes moved by global stores per output byte",
                  ratio(32.0 * counts->global_store.sectors, bytes), 3.5,
                  "A warp's stores are scattered when each thread stores its own run. Collect the "
                  "sums in shared memory, and have neighbouring threads store neighbouring ones.");
}

const Exercise exercise = {
    .position = 20,
    .title = "shared memory sized at the launch, and a sliding sum",
    .entry_points = {"stencil_dynamic"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.5,
};
