#include "grader/check.h"

#include <math.h>

// Which energies are hits.
enum { A_QUARTER, ALL, NONE, RARE };

// The second size says how many slots there are for them.
enum { AMPLE, EXACT, ONE_SHORT, HALF, ONE_SLOT, NO_SLOT };

// The third says what the threshold is, and how far apart the energies lie.
enum { QUARTERS, ZERO, MINUS_ZERO, LONG, MINUS_LONG, TINY, VAST, MINUS_VAST };

static const struct {
  float threshold, step;
} scales[] = {
    [QUARTERS] = {0, 0.125F},
    [ZERO] = {0, 1e-20F},
    [MINUS_ZERO] = {-0.0F, 1},
    [LONG] = {0x1.3c0ca6p0F, 0.7F},
    [MINUS_LONG] = {-0x1.3c0ca6p0F, 0.7F},
    [TINY] = {1e-30F, 1e-30F},
    [VAST] = {1e30F, 1e30F},
    [MINUS_VAST] = {-3e38F, 1e36F},
};

static const Case cases[] = {
    {.size = {0}},
    {.size = {0, NO_SLOT}},
    {.size = {1}},
    {.size = {31}},
    {.size = {32, EXACT}, .variant = ALL, .note = "all are hits"},
    {.size = {33, ONE_SHORT}, .note = "one hit too many"},
    {.size = {100, NO_SLOT}},
    {.size = {255}, .variant = NONE, .note = "no hits"},
    {.size = {256, ONE_SLOT}, .note = "too many hits"},
    {.size = {257, EXACT}, .note = "the hits just fit"},
    {.size = {1000}},
    {.size = {1025, HALF}, .note = "too many hits"},
    {.size = {1101, AMPLE, ZERO}, .note = "the threshold is 0"},
    {.size = {1102, AMPLE, MINUS_ZERO}, .note = "the threshold is -0"},
    {.size = {1103, AMPLE, LONG}, .note = "energies next to the threshold"},
    {.size = {1104, AMPLE, MINUS_LONG}, .note = "energies next to a negative threshold"},
    {.size = {1105, AMPLE, TINY}, .note = "a tiny threshold"},
    {.size = {1106, AMPLE, VAST}, .note = "a vast threshold"},
    {.size = {1107, AMPLE, MINUS_VAST}, .note = "a vast negative threshold"},
    {.size = {4096}, .variant = ALL, .note = "all are hits"},
    {.size = {5003, ONE_SHORT}, .variant = ALL, .note = "all are hits"},
    {.size = {20011}, .variant = RARE, .note = "few hits"},
    // More hits than a block could hold back in shared memory, if the grid is small.
    {.size = {70001, HALF}, .variant = ALL, .note = "all are hits"},
    {.size = {1100009}, .use = CASE_TECHNIQUE},
    {.size = {300}, .note = "after a call with more energies"},
    {.size = {20000003, ONE_SHORT}, .use = CASE_LARGE, .variant = ALL, .note = "all are hits"},
    {.size = {1 << 25}, .use = CASE_TIMED},
    // A sampled case's energies are zeros, so none is a hit, or all are.
    {.size = {(1 << 30) - 65535, AMPLE, LONG}, .use = CASE_SAMPLED},
    {{(1 << 30) - 65535, AMPLE, MINUS_LONG}, CASE_SAMPLED, ALL, "all are hits"},
};

// Energies lie whole steps from the threshold, and some on it. At the unusual thresholds, the first
// step is to the very next float. Both ends are hits, where any are.
static int fill_energies(Random *random, const Case *shape, float threshold, float *energies) {
  static const int steps[][2] = {
      [A_QUARTER] = {-11, 4}, [ALL] = {1, 16}, [NONE] = {-15, 0}, [RARE] = {-998, 1}};
  int n = shape->size[0], hits = 0;
  const int *range = steps[shape->variant];
  for (int i = 0; i < n; i++) {
    int step = i == 0 || i == n - 1 ? range[1] : random_int(random, range[0], range[1]);
    energies[i] = threshold + scales[shape->size[2]].step * step;
    if (shape->size[2] != QUARTERS && step * step == 1)
      energies[i] = nextafterf(threshold, energies[i]);
    hits += step > 0;
  }
  return hits;
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  Random *random = trial_random(trial);
  // Under a negative threshold, a 0 that stands in for an energy past the end becomes a hit.
  float threshold = shape->size[2] == QUARTERS
                        ? (n % 2 ? -1 : 1) * (random_int(random, 2, 9) + 0.25F)
                        : scales[shape->size[2]].threshold;
  // An answer may stop reading once the queue has overflowed.
  float *energies = trial_buffer(trial, (Buffer){"energies", BUFFER_INPUT, TYPE_FLOAT, .count = n,
                                                 .whole = shape->variant != ALL});
  int hits = energies ? fill_energies(random, shape, threshold, energies) : 0;
  const int capacities[] = {[AMPLE] = hits + hits / 8 + 8,
                            [EXACT] = hits,
                            [ONE_SHORT] = hits - 1,
                            [HALF] = hits / 2,
                            [ONE_SLOT] = 1,
                            [NO_SLOT] = 0};
  int capacity = capacities[shape->size[1]];
  trial_set_int(trial, "n", n);
  trial_set_operations(trial, n);
  trial_set_int(trial, "capacity", capacity);
  trial_set_real(trial, "threshold", threshold);
  trial_buffer(trial, (Buffer){"slots", BUFFER_OUTPUT, TYPE_INT, .count = capacity});
  trial_buffer(trial, (Buffer){"count", BUFFER_OUTPUT, TYPE_INT, .count = 1});
}

typedef struct {
  const float *energies;
  float threshold;
  int n, capacity;
  int hits, ties; // energies above the threshold, and on it
} Search;

static bool verify_count(Trial *trial, const Search *search) {
  int count = *(const int *)trial_output(trial, "count"), hits = search->hits;
  if (count == hits) return true;
  trial_wrong(trial, "*count is %d, but there %s %d hit%s", count, hits == 1 ? "is" : "are", hits,
              hits == 1 ? "" : "s");
  // With one hit too many, a single lost hit would look the same as a count that stopped.
  bool at_capacity = hits > search->capacity && count == search->capacity;
  if (at_capacity && hits == count + 1) return false;
  if (count < 0 || count > (search->n + 1LL) * 1024 || search->n == 0)
    trial_cause(trial, "*count holds garbage on entry, and so does a counter in shared memory. "
                       "Each must start at 0, and *count even if n is 0.");
  else if (at_capacity)
    trial_cause(trial, "The count stopped at the capacity, so the caller cannot tell that hits "
                       "were dropped. Count every hit, and limit only the store.");
  else if (count == hits + search->ties)
    trial_cause(trial, "Energies equal to the threshold were counted. A hit lies above it.");
  else if (trial_case(trial)->size[2] != QUARTERS)
    trial_cause(trial, "The threshold and the energies may have any sign and size. Compare them as "
                       "the floats that they are, and let nothing stand in for one past the end.");
  else if (count < hits)
    trial_guess(trial,
                "Hits went uncounted. Threads that raise a counter without an atomic "
                "overwrite each other, and a thread or block that leaves early adds nothing.");
  else
    trial_guess(trial, "Too many were counted. Threads past the end have no hit, and a block's "
                       "hits must be added to *count only once.");
  return false;
}

// With the count right, distinct hits in all slots that are due make the right set.
static void verify_slots(Trial *trial, const Search *search) {
  const int *slots = trial_output(trial, "slots");
  bool overflows = search->hits > search->capacity;
  int due = overflows ? search->capacity : search->hits;
  uint8_t *seen = trial_scratch(trial, search->n / 8 + 1);
  for (int slot = 0; slot < due; slot++) {
    int i = slots[slot];
    if (never_written(&slots[slot])) {
      trial_wrong(trial, "slots[%d] was never written, though there are hits for %d slot%s", slot,
                  due, due == 1 ? "" : "s");
      trial_cause(trial, overflows ? "A queue that overflows must still be full. Test each hit's "
                                     "own slot against the capacity, not its whole block's run."
                                   : "The queue has a gap. A hit's slot is what atomicAdd returns, "
                                     "the count from before; within a block's run, add the start.");
    } else if (i < 0 || i >= search->n || !(search->energies[i] > search->threshold)) {
      trial_wrong(trial, "slots[%d] is %d, which is not the index of a hit", slot, i);
      trial_cause(trial, "A slot should hold the hit's index in the whole array: not its energy, "
                         "and not its index within the block.");
    } else if (seen[i / 8] >> i % 8 & 1) {
      trial_wrong(trial, "slots[%d] is %d, and so is an earlier slot", slot, i);
      trial_cause(trial, "Each hit must be stored once, by its index in the whole array.");
    } else {
      seen[i / 8] |= 1 << i % 8;
      continue;
    }
    return;
  }
}

static void verify(Trial *trial) {
  Search search = {.energies = trial_input(trial, "energies"),
                   .threshold = (float)trial_real(trial, "threshold"),
                   .n = trial_int(trial, "n"),
                   .capacity = trial_int(trial, "capacity")};
  for (int i = 0; i < search.n; i++) {
    search.hits += search.energies[i] > search.threshold;
    search.ties += search.energies[i] == search.threshold;
  }
  if (verify_count(trial, &search)) verify_slots(trial, &search);
}

// nvcc makes one atomic of a warp's increments, so it is warps' requests that count, not threads'.
// One a warp is 31 per 1,000, and one for a block of 64 is 16.
static void technique(Trial *trial) {
  int n = trial_int(trial, "n");
  require_parallel_work(trial, n * sizeof(float));
  require_at_most(trial, "warps' global atomics per 1,000 energies",
                  1000 * ratio(trial_effects(trial)->total.counts.global_atomic.requests, n), 20,
                  "The warps all take turns at one counter. Count a block's hits in shared "
                  "memory, and let one thread reserve the slots for them, if there are any.");
}

const Exercise exercise = {
    .position = 70,
    .title = "a bounded queue on an atomic counter",
    .entry_points = {"queue_hits"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
};
