#include "grader/check.h"

#include <math.h>
#include <stdlib.h>

enum { WARP = 32 };

// With positive values, a total that is too small or too large says what went wrong.
enum { POSITIVE, BOTH_SIGNS, NEGATIVE, MANY_ZEROS, LONG_VALUES, TINY, VAST, AFTER_MORE };

static const Case cases[] = {
    {.size = {0}},
    {.size = {1}},
    {.size = {31}},
    {.size = {32}},
    {.size = {33}},
    {.size = {34}},
    {.size = {255}},
    {.size = {256}},
    {.size = {257}},
    {.size = {1000}},
    {.size = {1021}, .variant = LONG_VALUES, .note = "two values of many digits"},
    {.size = {1022}, .variant = NEGATIVE, .note = "all negative"},
    {.size = {1024}, .variant = TINY, .note = "tiny values"},
    {.size = {1025}, .variant = VAST, .note = "vast values"},
    {.size = {3000}, .variant = MANY_ZEROS, .note = "mostly zeros"},
    {.size = {4096}},
    {.size = {4099}, .variant = BOTH_SIGNS, .note = "both signs"},
    // More values than 1,024 blocks of any size have threads, so a limited grid needs its loop.
    {.size = {1100009}, .use = CASE_TECHNIQUE},
    {.size = {300}, .variant = AFTER_MORE, .note = "after a call with more values"},
    {.size = {0}, .variant = AFTER_MORE, .note = "after a call with more values"},
    {.size = {5000011}, .use = CASE_LARGE, .variant = BOTH_SIGNS},
    {.size = {1 << 26}, .use = CASE_TIMED, .variant = BOTH_SIGNS},
    {.size = {(1 << 30) - 65535}, .use = CASE_SAMPLED},
};

// Each value is 0 or an odd number of units, and a float holds any sum of up to 2^24
// units exactly. In the small cases all values together stay below that. In the large ones the
// signs cancel: a sum of 2^26 values strays by about 2^16 units.
static float draw_value(Random *random, int variant, int i, int n) {
  int most = n < 5000 ? 3999 : 15;
  float units = random_int(random, variant == BOTH_SIGNS ? -most - 1 : 8, most) | 1;
  switch (variant) {
  case LONG_VALUES: return (i == 0 || i == n - 1 ? (float)abs(random_odd(random, 22)) : units) / 8;
  case NEGATIVE: return units / -8;
  // Each run of zeros is longer than any block.
  case MANY_ZEROS: return i % 1400 > 1100 && i % 2 ? units / 8 : 0;
  case TINY: return units * 0x1p-120F;
  case VAST: return units * 0x1p100F;
  default: return units / 8;
  }
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  trial_set_int(trial, "n", n);
  trial_set_operations(trial, n);
  float *values =
      trial_buffer(trial, (Buffer){"values", BUFFER_INPUT, TYPE_FLOAT, .count = n, .whole = true});
  trial_buffer(trial, (Buffer){"total", BUFFER_OUTPUT, TYPE_FLOAT, .count = 1});
  if (case_is_sampled(shape)) return;
  for (int i = 0, used = trial_records_used(trial, "values"); i < used; i++)
    values[i] = draw_value(trial_random(trial), shape->variant, i, n);
}

typedef struct {
  const float *values;
  int n;
  double right, got;
} Sum;

static bool is_of_whole_parts(const Sum *sum) {
  double total = 0;
  for (int i = 0; i < sum->n; i++) total += truncf(sum->values[i]);
  return sum->got == total || sum->got == trunc(sum->right);
}

static bool is_one_value(const Sum *sum) {
  for (int i = 0; i < sum->n; i++)
    if (sum->got == sum->values[i]) return true;
  return false;
}

// How many values from the start give the total, or 0. Only the places where a grid or a loop
// would end are tried, since among all others one might fit by chance.
static int leading_values_added(const Sum *sum) {
  double total = 0;
  for (int count = 1; count < sum->n; count++) {
    total += sum->values[count - 1];
    if (total == sum->got && (count % WARP == 0 || count >= sum->n - 3)) return count;
  }
  return 0;
}

static void explain_shortfall(Trial *trial, const Sum *sum) {
  int added = leading_values_added(sum);
  if (is_of_whole_parts(sum))
    trial_cause(trial, "The fractions were cut off: a partial sum is kept in an integer.");
  else if (is_one_value(sum))
    trial_cause(
        trial,
        "Only one value arrived. Either the others never reach it, as when a later "
        "pass "
        "reads the input and not the partial sums, or threads overwrite each other's updates.");
  else if (sum->got == sum->right - sum->values[0])
    trial_cause(trial, "Every value was added except values[0].");
  else if (added)
    trial_cause(trial,
                "That is the sum of the first %d values: the last %d never arrived. Check the "
                "size of the grid, the loop's bounds, and that every warp's and block's sum is "
                "passed on.",
                added, sum->n - added);
  else
    trial_cause(trial,
                "%.3g%% of the sum is missing. A partial sum was overwritten, read too early or "
                "left out. Look for = in place of +=, shuffles that stop before distance 1, or a "
                "tree that halves a count that is not a power of two.",
                100 * (1 - sum->got / sum->right));
}

static void explain(Trial *trial, const Sum *sum) {
  if (trial_case(trial)->variant == AFTER_MORE)
    trial_cause(trial,
                "Partial sums or a counter are left from the call before. Memory that "
                "outlasts a call must be set afresh, or read only as far as it was written.");
  else if (sum->n == 0)
    trial_cause(trial, "The sum of no values is 0, and *total holds garbage on entry: zero all "
                       "four of its bytes, before any early return.");
  else if (!isfinite(sum->got) || (trial_case(trial)->variant == POSITIVE && sum->got < 0))
    trial_cause(trial, "Garbage is in the total: *total or a partial sum was never set, or a "
                       "value was read from past the end.");
  else if (trial_case(trial)->variant != POSITIVE)
    trial_cause(trial, "Values may have any sign and size: keep every partial sum in a float or "
                       "a double, and leave none out, however large n is.");
  else if (sum->got == 0)
    trial_cause(trial, "No value reached *total. If the kernel is launched, follow values[0] "
                       "through it.");
  else if (sum->got > sum->right)
    trial_cause(trial, "The total is too large: some values were added more than once, or a "
                       "partial sum did not start at 0. The loop must step by the whole grid, "
                       "shuffles start at distance 16, and only one thread may pass a sum on.");
  else
    explain_shortfall(trial, sum);
}

static void verify(Trial *trial) {
  const float *total = trial_output(trial, "total");
  Sum sum = {trial_input(trial, "values"), trial_int(trial, "n"), 0, *total};
  for (int i = 0; i < sum.n; i++) sum.right += sum.values[i];
  if (sum.got == sum.right) return;
  if (never_written(total))
    trial_wrong(trial, "*total still holds its garbage; it should be %.10g", sum.right);
  else
    trial_wrong(trial, "*total is %.10g; it should be %.10g", sum.got, sum.right);
  explain(trial, &sum);
}

// A fixed grid that suits millions of values has warps to spare here. Each may add its zero.
static double spare_warps(const TraceLaunch *launch) {
  double blocks = (double)launch->grid[0] * launch->grid[1] * launch->grid[2];
  double warps = blocks * ceil(1.0 * launch->block[0] * launch->block[1] * launch->block[2] / WARP);
  return fmax(0, warps - launch->counts.global_load.requests);
}

static void technique(Trial *trial) {
  int n = trial_int(trial, "n");
  const TraceLaunch *total = &trial_effects(trial)->total;
  AtomicCounts atomics = total->counts.global_atomic;
  double counted = atomics.operations - fmin(atomics.requests, spare_warps(total));
  require_parallel_work(trial, n * sizeof(float));
  require_at_most(trial, "global atomics per value", counted / n, 1.0 / 8,
                  "Atomics on one address take turns. Add up within each warp or block first, "
                  "and let one of its threads do the atomic.");
}

const Exercise exercise = {
    .position = 50,
    .title = "many threads, one result: atomics and warp shuffles",
    .entry_points = {"sum"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
};
