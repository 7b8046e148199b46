#include "grader/check.h"

enum { PLAIN, NEGATIVE, ZERO, ONE, MINUS_ONE, LONG_A, LONG_X, TINY_A, TINY_X, VAST };

static const Case cases[] = {
    {.size = {0}},
    {.size = {1}},
    {.size = {2}},
    {.size = {31}},
    {.size = {32}},
    {.size = {33}},
    {.size = {255}},
    {.size = {256}},
    {.size = {257}},
    {.size = {1000}},
    {.size = {1025}},
    {.size = {4096}},
    {.size = {102}, .variant = NEGATIVE, .note = "a is negative"},
    {.size = {103}, .variant = ZERO, .note = "a is 0"},
    {.size = {104}, .variant = ONE, .note = "a is 1"},
    {.size = {105}, .variant = MINUS_ONE, .note = "a is -1"},
    {.size = {106}, .variant = LONG_A, .note = "a has many digits"},
    {.size = {107}, .variant = LONG_X, .note = "x has many digits"},
    {.size = {108}, .variant = TINY_A, .note = "a is tiny, and x vast"},
    {.size = {109}, .variant = TINY_X, .note = "x and y are tiny"},
    {.size = {110}, .variant = VAST, .note = "a and y are vast"},
    {.size = {70001}, .use = CASE_TECHNIQUE},
    // More than 1,024 blocks of 256: a fixed grid falls short, and <<<threads, blocks>>> is
    // refused.
    {.size = {270001}},
    {.size = {5000011}, .use = CASE_LARGE},
    {.size = {1 << 25}, .use = CASE_TIMED},
    {.size = {(1 << 30) - 65535}, .use = CASE_SAMPLED},
};

// x and y are odd multiples of their units, or 0. In y's unit, a * x and y each take at most 23
// bits, so every product and sum is exact in a float, fused or not.
static const struct {
  float a;
  int x_bits;
  float x_unit, y_unit;
} ranges[] = {
    [NEGATIVE] = {-2.75F, 12, 0x1p-8F, 0x1p-10F},
    [ZERO] = {0, 23, 0x1p-8F, 0x1p-8F},
    [ONE] = {1, 23, 0x1p-8F, 0x1p-8F},
    [MINUS_ONE] = {-1, 23, 0x1p-8F, 0x1p-8F},
    [LONG_A] = {0x3243f7p-22F, 1, 1, 0x1p-22F},
    [LONG_X] = {0.75F, 21, 0x1p-20F, 0x1p-22F},
    [TINY_A] = {-0x5p-100F, 12, 0x1p90F, 0x1p-10F},
    [TINY_X] = {3, 12, 0x1p-120F, 0x1p-120F},
    [VAST] = {0x7p100F, 12, 1, 0x1p100F},
};

static void draw_in_range(Random *random, int variant, int n, float *x, float *y) {
  for (int i = 0; i < n; i++) {
    x[i] = i % 7 == 3 ? 0 : random_odd(random, ranges[variant].x_bits) * ranges[variant].x_unit;
    y[i] = i % 5 == 3 ? 0 : random_odd(random, 23) * ranges[variant].y_unit;
  }
}

// The plain cases have eighths and quarters, which are exact too, and easy to check by eye.
static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  Random *random = trial_random(trial);
  trial_set_int(trial, "n", n);
  trial_set_operations(trial, 2.0 * n);
  bool plain = shape->variant == PLAIN;
  trial_set_real(trial, "a", plain ? random_int(random, 2, 9) + 0.25 : ranges[shape->variant].a);
  float *x =
      trial_buffer(trial, (Buffer){"x", BUFFER_INPUT, TYPE_FLOAT, .count = n, .whole = true});
  float *y = trial_buffer(trial, (Buffer){"y", BUFFER_UPDATED, TYPE_FLOAT, .count = n});
  if (case_is_sampled(shape)) return;
  if (!plain) draw_in_range(random, shape->variant, n, x, y);
  for (int i = 0, used = trial_records_used(trial, "x"); i < used && plain; i++) {
    x[i] = random_nonzero(random, 800) / 8.0F;
    y[i] = random_nonzero(random, 800) / 8.0F;
  }
}

typedef struct {
  double a;
  const float *x, *y;
} Inputs;

static Expected right(void *context, size_t i) {
  const Inputs *in = context;
  return (Expected){in->a * in->x[i] + in->y[i], 0};
}

static Expected without_old_y(void *context, size_t i) {
  const Inputs *in = context;
  return (Expected){in->a * in->x[i], 0};
}

static Expected unchanged(void *context, size_t i) {
  return (Expected){((const Inputs *)context)->y[i], 0};
}

static void verify(Trial *trial) {
  Inputs in = {trial_real(trial, "a"), trial_input(trial, "x"), trial_input(trial, "y")};
  if (expect_values(trial, "y", right, &in)) return;
  if (output_matches(trial, "y", without_old_y, &in))
    trial_cause(trial, "y holds a*x alone: its old value was not added.");
  if (trial_case(trial)->variant != PLAIN && trial_is_first_failure(trial))
    trial_cause(trial, "a, x and y may have any sign and size, and may be 0. Keep them in floats, "
                       "and treat them all alike.");
  if (trial_int(trial, "n") > 1 && output_matches(trial, "y", unchanged, &in))
    trial_cause(
        trial,
        "No thread stored to y: no kernel was launched, or no thread gets as far as the store.");
}

static void technique(Trial *trial) {
  require_parallel_work(trial, 2 * sizeof(float) * trial_int(trial, "n"));
}

const Exercise exercise = {
    .position = 10,
    .title = "a first kernel: threads, blocks and the global index",
    .entry_points = {"saxpy"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.5,
};
