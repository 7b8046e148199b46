#include "grader/check.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BINS = 256, LOW = -128, HIGH = LOW + BINS - 1 };

enum { SPREAD, NEGATIVE, FAR_BELOW, FAR_ABOVE, LOWEST, ONE_BIN, SKEWED, ON_EDGES };

// The second size says where the largest value is put, or what it is.
enum { ANYWHERE, FIRST, MIDDLE, LAST, ZERO, MINUS_ZERO };

// The third size is the fullest bin, if it is not left to chance. Each warp of a block gets one.

// The first case is one that a plain ++ gets wrong, so that lost counts are met before all else.
static const Case cases[] = {
    {.size = {31}, .variant = ONE_BIN, .note = "all in one bin"},
    {.size = {0}},
    {.size = {1}},
    {.size = {32, FIRST}},
    {.size = {33, LAST}},
    {.size = {100}, .variant = NEGATIVE, .note = "all negative"},
    {.size = {255}, .variant = FAR_BELOW, .note = "all far below the first bin"},
    {.size = {254}, .variant = FAR_ABOVE, .note = "all far above the last bin"},
    {.size = {2}, .variant = LOWEST, .note = "all are -FLT_MAX"},
    {.size = {101, ZERO}, .variant = NEGATIVE, .note = "the largest is 0"},
    {.size = {102, MINUS_ZERO}, .variant = NEGATIVE, .note = "the largest is -0"},
    {.size = {256, LAST}},
    {.size = {257, LAST, 33}, .variant = SKEWED, .note = "half in one bin"},
    {.size = {300, MIDDLE, 94}, .variant = SKEWED, .note = "half in one bin"},
    {.size = {1024, LAST, 127}, .variant = SKEWED, .note = "half in one bin"},
    {.size = {1025, FIRST, 128}, .variant = SKEWED, .note = "half in one bin"},
    {.size = {1500, MIDDLE, 171}, .variant = SKEWED, .note = "half in one bin"},
    {.size = {4096, MIDDLE, 212}, .variant = SKEWED, .note = "half in one bin"},
    {.size = {3 * (BINS + 3)}, .variant = ON_EDGES, .note = "on and beside the bins' edges"},
    {.size = {5003}},
    {.size = {5003}, .variant = NEGATIVE, .note = "all negative"},
    {.size = {70001, LAST}, .variant = ONE_BIN, .note = "all but one in one bin"},
    // More values than 1,024 blocks of any size have threads, so a limited grid needs its loop. The
    // largest is then neither the first nor the last that its thread sees.
    {.size = {1100009, MIDDLE},
     .use = CASE_TECHNIQUE,
     .variant = SKEWED,
     .note = "half in one bin"},
    {.size = {300}, .variant = NEGATIVE, .note = "after a call with more and larger values"},
    {.size = {0}, .note = "after a call with more values"},
    {.size = {(1 << 26) + 1027}, .use = CASE_LARGE, .variant = ONE_BIN, .note = "all in one bin"},
    {.size = {1 << 26}, .use = CASE_TIMED, .variant = SKEWED, .note = "half in one bin"},
    {.size = {1 << 26}, .use = CASE_BENCH, .note = "evenly spread"},
    {.size = {(1 << 30) - 65535}, .use = CASE_SAMPLED},
    // No float holds this count, and 256 blocks would each count past 16 bits.
    {.size = {(1 << 24) + 1025}, .use = CASE_LONG, .variant = ONE_BIN, .note = "all in one bin"},
    // More blocks, or bins for each warp or thread, put the overflow off until these sizes. The
    // first is no round number, so that two kernels with different grids have different shares.
    {.size = {15000017}, .use = CASE_SHARE},
    {.size = {1 << 26}, .use = CASE_SHARE, .note = "all in one bin"},
    {.size = {1 << 28}, .use = CASE_SHARE, .note = "all in one bin"},
    {.size = {1 << 30}, .use = CASE_SHARE, .note = "all in one bin"},
};

static float draw_value(Random *random, int variant, int peak) {
  static const struct {
    float low, high;
    int halves_in_peak;
  } ranges[] = {
      [SPREAD] = {LOW - 4, HIGH + 5, 0},  [NEGATIVE] = {LOW - 4, -0.5F, 0},
      [FAR_BELOW] = {-3e38F, -1e38F, 0},  [ONE_BIN] = {0, 0, 2},
      [SKEWED] = {LOW - 4, HIGH + 5, 1},  [FAR_ABOVE] = {1e38F, 3e38F, 0},
      [LOWEST] = {-FLT_MAX, -FLT_MAX, 0},
  };
  // One draw and no branch keep the timed case quick to fill.
  uint64_t bits = random_bits(random);
  float fraction = (int)(bits >> 40) * 0x1p-24F;
  float choices[] = {ranges[variant].low + fraction * (ranges[variant].high - ranges[variant].low),
                     peak + 0.99F * fraction};
  return choices[(int)(bits & 1) < ranges[variant].halves_in_peak];
}

// Each edge comes with the floats on both sides of it. An edge is repeated in some bins and not in
// their neighbours, so that a shift of all edges changes the counts.
static float beside_edge(int i) {
  int edge = LOW - 1 + i / 3;
  if (i % 3 == 1 || i % 6 == 0) return edge;
  float side = i % 3 == 0 ? -1 : 1;
  return edge == 0 ? side * FLT_MIN : nextafterf(edge, edge + side);
}

static void place_largest(Random *random, int choice, float *values, int n) {
  int place = choice == FIRST ? 0 : choice == LAST ? n - 1 : n / 2;
  values[place] = choice == ZERO         ? 0
                  : choice == MINUS_ZERO ? -0.0F
                                         : abs(random_odd(random, 24)) / 64.0F;
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  Random *random = trial_random(trial);
  trial_set_int(trial, "n", n);
  trial_set_operations(trial, 2.0 * n);
  float *values =
      trial_buffer(trial, (Buffer){"values", BUFFER_INPUT, TYPE_FLOAT, .count = n, .whole = true});
  trial_buffer(trial, (Buffer){"counts", BUFFER_OUTPUT, TYPE_INT, .count = BINS, .is_tally = true});
  trial_buffer(trial, (Buffer){"tallest", BUFFER_OUTPUT, TYPE_INT, .count = 1});
  trial_buffer(trial, (Buffer){"largest", BUFFER_OUTPUT, TYPE_FLOAT, .count = 1});
  if (case_is_sampled(shape)) return;
  int peak = shape->size[2] ? LOW + shape->size[2] : random_int(random, 1, HIGH - 1);
  for (int i = 0, used = trial_records_used(trial, "values"); i < used; i++)
    values[i] =
        shape->variant == ON_EDGES ? beside_edge(i) : draw_value(random, shape->variant, peak);
  if (shape->size[1] != ANYWHERE) place_largest(random, shape->size[1], values, n);
}

typedef struct {
  int n, counts[BINS], tallest;
  float largest, smallest;
} Summary;

static Summary summarise(const float *values, int n) {
  Summary summary = {.n = n};
  float largest = -INFINITY, smallest = INFINITY;
  for (int i = 0; i < n; i++) {
    float value = values[i], inside = value < LOW ? LOW : value > HIGH ? HIGH : value;
    summary.counts[(int)inside - (inside < (int)inside) - LOW]++;
    largest = value > largest ? value : largest;
    smallest = value < smallest ? value : smallest;
  }
  summary.largest = largest;
  summary.smallest = smallest;
  for (int bin = 0; bin < BINS; bin++)
    if (summary.counts[bin] > summary.tallest) summary.tallest = summary.counts[bin];
  return summary;
}

static Expected right_count(void *context, size_t bin) {
  return (Expected){((const Summary *)context)->counts[bin], 0};
}

static void explain_counts(Trial *trial, const Summary *right) {
  const int *counts = trial_output(trial, "counts");
  long long counted = 0;
  bool garbage = false;
  for (int bin = 0; bin < BINS; bin++) {
    counted += counts[bin];
    garbage |= counts[bin] < 0 || counts[bin] > (right->n + 1LL) * 1024;
  }
  if (garbage)
    trial_cause(trial, "Some counts hold garbage. All 256 bins must start at 0, in counts and in "
                       "shared memory, however many threads a block has, and even if n is 0.");
  else if (counted < right->n)
    trial_cause(trial,
                "The counts add up to %lld, not %d. Counts are lost when threads update one bin "
                "without an atomic, or when a value or a block's bin is left out.",
                counted, right->n);
  else if (counted > right->n)
    trial_cause(trial,
                "The counts add up to %lld, not %d. Either a block's bins did not start at 0, or "
                "something was counted or merged more than once.",
                counted, right->n);
  else if (trial_case(trial)->variant == ON_EDGES)
    trial_cause(trial, "The counts add up to n, but some are in the wrong bin. A bin includes its "
                       "lower edge, and adding 128 to a float can round it up into the next bin. "
                       "histogram_bin() minds both.");
  else
    trial_cause(trial, "The counts add up to n, but some are in the wrong bin. Either a bin or a "
                       "value is taken from the wrong index, or the bin is not that of "
                       "histogram_bin(), which rounds down where a cast to int rounds towards 0.");
}

static void verify_tallest(Trial *trial, const Summary *right) {
  const int *tallest = trial_output(trial, "tallest");
  if (*tallest == right->tallest) return;
  trial_wrong(trial, "*tallest is %d; it should be %d", *tallest, right->tallest);
  if (never_written(tallest))
    trial_cause(trial, "That is the garbage that it held on entry. atomicMax only raises a "
                       "value, so *tallest must start at 0.");
  else if (*tallest >= 0 && *tallest < BINS && right->counts[*tallest] == right->tallest)
    trial_cause(trial, "That is the tallest bin's index. The contract asks for its count.");
  else
    trial_cause(
        trial,
        "The counts are right, so the fault is in finding their maximum. It must cover all 256 "
        "bins, lose no thread's value, and be taken only after every block has added its share.");
}

static bool is_one_byte_repeated(const float *value) {
  const unsigned char *bytes = (const unsigned char *)value;
  return memcmp(bytes, bytes + 1, sizeof *value - 1) == 0;
}

static void verify_largest(Trial *trial, const Summary *right) {
  const float *largest = trial_output(trial, "largest");
  if (*largest == right->largest) return;
  trial_wrong(trial, "*largest is %.8g; it should be %.8g", *largest, right->largest);
  if (never_written(largest))
    trial_cause(trial, "That is the garbage that it held on entry: it must start at -INFINITY.");
  else if (*largest != 0 && is_one_byte_repeated(largest))
    trial_cause(trial, "Its four bytes are all alike: cudaMemset sets bytes, not floats. Copy the "
                       "starting value with cudaMemcpy, or store it from a kernel.");
  else if (right->largest == 0 && *largest < 0)
    trial_cause(trial, "The largest value is a zero here. -0 equals 0 as a float, but has its sign "
                       "bit set: as an int it is the lowest of all.");
  else if (*largest > right->largest)
    trial_guess(trial, "Every running maximum must start at -INFINITY, "
                       "since all values may be negative; cudaMemset cannot write that.");
  else if (right->largest < 0 && (*largest == right->smallest || *largest == -INFINITY))
    trial_cause(trial, "All values are negative here. Compare them as floats: as ints, the bits of "
                       "negative floats are in reverse order. A first guess for atomicCAS must not "
                       "be above any value, either.");
  else
    trial_cause(trial, "The largest value was lost on its way. Two things to check: every thread's "
                       "and block's maximum "
                       "must be passed on, and an atomicCAS that fails must be tried again.");
}

static void verify(Trial *trial) {
  Summary right = summarise(trial_input(trial, "values"), trial_int(trial, "n"));
  if (!expect_values(trial, "counts", right_count, &right)) explain_counts(trial, &right);
  verify_tallest(trial, &right);
  verify_largest(trial, &right);
}

// With a thread for each value, merging private bins takes an atomic a value too. So the rule is on
// the busiest address, and not on the number of atomics. Counting in global memory gives it 1/2.
static void technique(Trial *trial) {
  int n = trial_int(trial, "n");
  const TraceLaunch *total = &trial_effects(trial)->total;
  double updates = total->counts.shared_atomic.operations +
                   total->counts.shared_store.thread_bytes / (double)sizeof(int);
  require_parallel_work(trial, n * sizeof(float));
  require_at_most(trial, "global atomics on the busiest address, per value",
                  ratio(total->hottest_atomic, n), 1.0 / 3,
                  "Atomics on one address take turns. Gather the counts and the maximum within "
                  "each block first, so that it goes to each global address only once.");
  require_at_least(trial, "updates of shared memory per value", updates / n, 1.0 / 4,
                   "The counting is done in global memory. Give each block bins of its own in "
                   "shared memory.");
}

const Exercise exercise = {
    .position = 60,
    .title = "private bins, atomicMax, and any atomic from atomicCAS",
    .entry_points = {"histogram"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.8,
};
