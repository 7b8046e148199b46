#include "grader/check.h"
#include "scan.h"

#include <limits.h>
#include <math.h>

// What the counts are, for scan(); and from A_QUARTER on, which energies are hits, for compact().
enum { SMALL_COUNTS, MOSTLY_ZEROS, LARGE_COUNTS, A_QUARTER, LAST_IS_NO_HIT, ALL, NONE, RARE };

// For compact(), the second size says what the threshold is, and how far apart the energies lie.
enum { QUARTERS, ZERO, LONG, MINUS_LONG, VAST };

static const struct {
  float threshold, step;
} scales[] = {
    [QUARTERS] = {-2.25F, 0.125F},         [ZERO] = {0, 1e-20F},    [LONG] = {0x1.3c0ca6p0F, 0.7F},
    [MINUS_LONG] = {-0x1.3c0ca6p0F, 0.7F}, [VAST] = {1e30F, 1e30F},
};

// compact() builds on scan(), so a mistake in an earlier stage ends the check before the next.
enum { ORDINARY_SCAN, SPECIAL_SCAN, COMPACT };

#define COMPACT_CASE(hits, words, ...)                                                             \
  { .size = {__VA_ARGS__}, .variant = (hits), .note = "compact" words, .milestone = COMPACT }

static const Case cases[] = {
    {.size = {0}},
    {.size = {1}},
    {.size = {2}},
    {.size = {31}},
    {.size = {33}},
    {.size = {256}},
    {.size = {257}},
    {.size = {1000}},
    {.size = {1025}},
    {.size = {4096}},
    {.size = {20011}},
    {.size = {50001}},
    {.size = {70001}, .use = CASE_TECHNIQUE},
    {.size = {300}, .note = "after a call with more counts"},
    {{3001}, .variant = MOSTLY_ZEROS, .note = "most counts are 0", .milestone = SPECIAL_SCAN},
    {{3002}, .variant = LARGE_COUNTS, .note = "the sum is INT_MAX", .milestone = SPECIAL_SCAN},
    // The same over several of the largest tiles, so that such totals pass between blocks.
    {{33001}, .variant = MOSTLY_ZEROS, .note = "most counts are 0", .milestone = SPECIAL_SCAN},
    {{33002}, .variant = LARGE_COUNTS, .note = "the sum is INT_MAX", .milestone = SPECIAL_SCAN},
    COMPACT_CASE(NONE, "", 0),
    COMPACT_CASE(ALL, "", 1),
    COMPACT_CASE(A_QUARTER, "", 33),
    COMPACT_CASE(NONE, ", with no hits", 255),
    COMPACT_CASE(LAST_IS_NO_HIT, "", 1024),
    COMPACT_CASE(A_QUARTER, ", at a threshold of 0", 1101, ZERO),
    COMPACT_CASE(A_QUARTER, ", with energies next to the threshold", 1102, LONG),
    COMPACT_CASE(A_QUARTER, ", with energies next to a negative threshold", 1103, MINUS_LONG),
    COMPACT_CASE(A_QUARTER, ", at a vast threshold", 1104, VAST),
    COMPACT_CASE(A_QUARTER, "", 4097),
    COMPACT_CASE(RARE, ", with few hits", 10007),
    {{20011}, CASE_TECHNIQUE, ALL, "compact, with all hits", COMPACT},
    COMPACT_CASE(A_QUARTER, ", after a call with more energies", 300),
    // More tiles of 1,024 counts than one block has threads, and then of 4,096. An answer may be
    // too slow for the second alone.
    {.size = {1100009}, .use = CASE_LONG},
    {.size = {4200007}, .use = CASE_LONG},
    {.size = {270001}, .use = CASE_LONG, .variant = ALL, .note = "compact, with all hits"},
    {.size = {40000003}, .use = CASE_LARGE},
    {.size = {16000000}, .use = CASE_LARGE, .variant = ALL, .note = "compact, with all hits"},
    {.size = {1 << 26}, .use = CASE_TIMED},
    {.size = {16000000}, .use = CASE_BENCH, .variant = A_QUARTER, .note = "compact"},
    {.size = {(1 << 30) - 65535}, .use = CASE_SAMPLED},
    {.size = {16000000 - 1023}, .use = CASE_SAMPLED, .variant = ALL, .note = "compact"},
};

static bool calls_compact(const Case *shape) {
  return shape->variant >= A_QUARTER;
}

static void fill_counts(Random *random, const Case *shape, int n, int *counts) {
  int left = INT_MAX;
  for (int i = 0; i < n; i++) counts[i] = random_int(random, 1, 15);
  // Tiles whose total is 0 show an answer that takes 0 to mean "not ready yet".
  for (int i = 0; i < n && shape->variant == MOSTLY_ZEROS; i++)
    counts[i] *= i > n / 10 * 7 && i % 3 == 0;
  if (shape->variant != LARGE_COUNTS) return;
  for (int i = 1; i < n - 1; i++) left -= counts[i] = random_int(random, 1, INT_MAX / n);
  counts[0] = left;
  counts[n - 1] = 0;
}

// Energies lie whole steps from the threshold, and some on it. At the unusual thresholds, the first
// step is to the very next float.
static void fill_energies(Random *random, const Case *shape, float *energies) {
  static const int steps[][2] = {[A_QUARTER] = {-11, 4},
                                 [LAST_IS_NO_HIT] = {-11, 4},
                                 [ALL] = {1, 16},
                                 [NONE] = {-15, 0},
                                 [RARE] = {-998, 1}};
  int n = shape->size[0], scale = shape->size[1];
  const int *range = steps[shape->variant];
  for (int i = 0; i < n; i++) {
    int step = i == 0 || i == n - 1 ? range[1] : random_int(random, range[0], range[1]);
    if (i == n - 1 && shape->variant == LAST_IS_NO_HIT) step = range[0];
    energies[i] = scales[scale].threshold + scales[scale].step * step;
    if (scale != QUARTERS && step * step == 1)
      energies[i] = nextafterf(scales[scale].threshold, energies[i]);
  }
}

static void prepare_scan(Trial *trial, const Case *shape, int n) {
  // The input is not `whole`, since no sum needs the last count.
  int *counts = trial_buffer(trial, (Buffer){"counts", BUFFER_INPUT, TYPE_INT, .count = n});
  if (counts) fill_counts(trial_random(trial), shape, trial_records_used(trial, "counts"), counts);
  trial_buffer(trial, (Buffer){"starts", BUFFER_OUTPUT, TYPE_INT, .count = n, .whole = true});
  trial_buffer(trial, (Buffer){"scratch", BUFFER_SCRATCH, TYPE_INT, .count = scan_scratch_ints(n)});
}

static void prepare_compact(Trial *trial, const Case *shape, int n) {
  float *energies = trial_buffer(
      trial, (Buffer){"energies", BUFFER_INPUT, TYPE_FLOAT, .count = n, .whole = true});
  if (energies) fill_energies(trial_random(trial), shape, energies);
  trial_set_real(trial, "threshold", scales[shape->size[1]].threshold);
  trial_buffer(trial, (Buffer){"hits", BUFFER_OUTPUT, TYPE_INT, .count = n});
  trial_buffer(trial, (Buffer){"count", BUFFER_OUTPUT, TYPE_INT, .count = 1});
  trial_buffer(trial,
               (Buffer){"scratch", BUFFER_SCRATCH, TYPE_INT, .count = compact_scratch_ints(n)});
  if (shape->variant == A_QUARTER)
    trial_set_traffic(trial, n * (sizeof(float) + sizeof(int) / 4.0));
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  trial_set_int(trial, "n", n);
  trial_set_operations(trial, n);
  // As a real number, it stays out of the case's label.
  trial_set_real(trial, "calls_compact", calls_compact(shape));
  (calls_compact(shape) ? prepare_compact : prepare_scan)(trial, shape, n);
}

// A timed repeat asks for a few short runs, so only every STRIDE-th sum is worked out beforehand.
enum { STRIDE = 1024 };

typedef struct {
  const int *counts;
  int n;
  int *checkpoints;
  int index, sum; // the last answer
} Sums;

static int sum_before(Sums *sums, int index) {
  if (index < sums->index || index > sums->index + STRIDE) {
    sums->index = index / STRIDE * STRIDE;
    sums->sum = sums->checkpoints[index / STRIDE];
  }
  while (sums->index < index) sums->sum += sums->counts[sums->index++];
  return sums->sum;
}

static Expected exclusive(void *sums, size_t index) {
  return (Expected){sum_before(sums, (int)index), 0};
}

static Expected inclusive(void *sums, size_t index) {
  return exclusive(sums, index + 1);
}

// Whether a sum runs on to the end of a warp or a tile that begins at `first`.
static bool includes_own_total(Sums *sums, int first, int sum) {
  for (int end = first + 32; end < sums->n; end += 32)
    if (sum == sum_before(sums, end)) return true;
  return sum == sum_before(sums, sums->n);
}

// Five steps that each add a value to itself give 32 times it, or 31 without the value.
static bool is_doubled(int count, int sum) {
  return sum > 0 && (sum % (31 * count) == 0 || sum % (32 * count) == 0);
}

// A mistake that shows only from here on concerns the number of tiles, and not the first seam.
enum { MANY_TILES = 128 * 128 };

// The first wrong sum is that of a warp's or a tile's first element.
static void explain_seam(Trial *trial, Sums *sums, int first, int sum) {
  int right = sum_before(sums, first);
  if (sum == 0 && first == 32)
    trial_cause(trial, "The sums start again from 0 at starts[32], where the second warp begins. "
                       "Each warp needs the total of the warps before it.");
  else if (sum == 0 && first < MANY_TILES)
    trial_cause(trial,
                "The sums start again from 0 at starts[%d]. A block sees only its own tile, so it "
                "must be told the total of all tiles before it.",
                first);
  else if (sum == right - sums->counts[first - 1])
    trial_cause(trial,
                "From starts[%d] on, counts[%d] is missing. The last value of an exclusive scan is "
                "not the total: it leaves the last count out.",
                first, first - 1);
  else if (sum == right - sum_before(sums, first / 2))
    trial_cause(trial,
                "At starts[%d], only the %d counts just before it were added. A warp or a tile "
                "starts at the sum of all earlier totals, so the totals need a scan of their own.",
                first, first / 2);
  else if (first >= MANY_TILES && trial_is_first_failure(trial))
    trial_cause(
        trial,
        "The first %d sums are right. Beyond them there may be more tiles than your grid or "
        "your scan of the totals covers. One block has too few threads for all the totals.",
        first);
}

static void explain_sums(Trial *trial, Sums *sums) {
  const int *starts = trial_output(trial, "starts");
  int first = 0;
  while (first < sums->n && starts[first] == sum_before(sums, first)) first++;
  // Several mistakes turn a single count into its own sum, and the next case tells them apart.
  if (first == sums->n || (sums->n == 1 && starts[0] == sums->counts[0])) return;
  int sum = starts[first], variant = trial_case(trial)->variant;
  if (never_written(&sum) && first < MANY_TILES) return;
  if (output_matches(trial, "starts", inclusive, sums))
    trial_cause(trial, "This is the inclusive scan. In the exclusive one, starts[i] leaves "
                       "counts[i] out, and starts[0] is 0.");
  else if (variant == LARGE_COUNTS && trial_is_first_failure(trial))
    trial_cause(trial,
                "Smaller counts were summed rightly. A sum may need all 31 bits of an int, "
                "so it fits neither a float, nor a short, nor an int that also holds flags.");
  else if (variant != SMALL_COUNTS)
    return; // Its sums can look like any mistake.
  else if (first == 0 && is_doubled(sums->counts[0], sum))
    trial_cause(trial,
                "counts[0] was doubled again and again. A lane that has no partner in a shuffle "
                "gets its own value back, and must not add it.");
  else if (first % 32 == 0 && includes_own_total(sums, first, sum))
    trial_cause(trial,
                "starts[%d] includes the total of its own warp or tile. Each starts at the sum of "
                "the earlier totals only, which is their exclusive scan.",
                first);
  else if (first % 32 == 0 && first > 0)
    explain_seam(trial, sums, first, sum);
  trial_guess(trial,
              "The first wrong sum is starts[%d]. Follow it through each level by hand: the lower "
              "lanes, the earlier warps and the earlier tiles.",
              first);
}

static void verify_scan(Trial *trial, int n) {
  Sums sums = {.counts = trial_input(trial, "counts"),
               .n = n,
               .checkpoints = trial_scratch(trial, (n / STRIDE + 1) * sizeof(int))};
  for (int point = 1; point <= n / STRIDE; point++) {
    int sum = sums.checkpoints[point - 1];
    for (int i = 0; i < STRIDE; i++) sum += sums.counts[(point - 1) * STRIDE + i];
    sums.checkpoints[point] = sum;
  }
  if (!expect_values(trial, "starts", exclusive, &sums)) explain_sums(trial, &sums);
}

typedef struct {
  const float *energies;
  float threshold;
  int n;
  int hits, ties; // energies above the threshold, and on it
} Search;

static bool is_hit(const Search *search, int i) {
  return i >= 0 && i < search->n && search->energies[i] > search->threshold;
}

static bool verify_count(Trial *trial, const Search *search) {
  const int *count = trial_output(trial, "count");
  int hits = search->hits;
  if (*count == hits) return true;
  if (never_written(count)) {
    trial_wrong(trial, "*count was never written; it should be %d", hits);
    trial_cause(trial, "*count holds garbage on entry, so compact() must set it, even if n is 0.");
  }
  trial_wrong(trial, "*count is %d, but there %s %d hit%s", *count, hits == 1 ? "is" : "are", hits,
              hits == 1 ? "" : "s");
  if (*count == hits - 1 && is_hit(search, search->n - 1))
    trial_cause(trial, "The last energy is a hit, and one hit went uncounted. The last value of an "
                       "exclusive scan leaves the last flag out.");
  else if (*count == hits + search->ties)
    trial_cause(trial, "Energies equal to the threshold were counted. A hit lies above it.");
  else if (trial_case(trial)->size[1] != QUARTERS && trial_is_first_failure(trial))
    trial_cause(trial, "The threshold and the energies may have any sign and size. Compare them as "
                       "the floats that they are.");
  trial_guess(trial, "*count is the sum of all n flags, and a thread past the end has no hit.");
  return false;
}

static void explain_slot(Trial *trial, const Search *search, const int *hits, int slot, int due) {
  if (never_written(&hits[slot])) {
    trial_wrong(trial, "hits[%d] was never written; it should be %d", slot, due);
    trial_cause(trial, "The list has a gap. A hit's slot is the number of hits before it in the "
                       "whole array, which does not include the hit itself.");
    return;
  }
  trial_wrong(trial, "hits[%d] is %d; it should be %d", slot, hits[slot], due);
  bool comes_later = false;
  for (int later = slot + 1; later < search->hits; later++) comes_later |= hits[later] == due;
  if (!is_hit(search, hits[slot]))
    trial_cause(trial, "That is not the index of a hit. Only hits store anything, and each stores "
                       "its index in the whole array.");
  else if (comes_later)
    trial_cause(trial, "The hits are out of order. Tickets from an atomic counter come in any "
                       "order, so a hit's slot must come from a scan.");
  trial_guess(trial, "A hit's slot is the number of hits before it in the whole array, and not "
                     "only in its tile.");
}

static void verify_compact(Trial *trial, int n) {
  Search search = {trial_input(trial, "energies"), (float)trial_real(trial, "threshold"), .n = n};
  for (int i = 0; i < n; i++) {
    search.hits += search.energies[i] > search.threshold;
    search.ties += search.energies[i] == search.threshold;
  }
  if (!verify_count(trial, &search)) return;
  const int *hits = trial_output(trial, "hits");
  for (int i = 0, slot = 0; i < n; i++) {
    if (!is_hit(&search, i) || hits[slot++] == i) continue;
    explain_slot(trial, &search, hits, slot - 1, i);
    return;
  }
}

static void verify(Trial *trial) {
  (calls_compact(trial_case(trial)) ? verify_compact : verify_scan)(trial, trial_int(trial, "n"));
}

// One pass moves 8 bytes a count, and a scan of tiles with a pass that adds their starts 16. Flags
// and slots add up to 24. Doubling steps through the whole array move 12 in each of 17 passes.
static void technique(Trial *trial) {
  int n = trial_int(trial, "n");
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, n * sizeof(int));
  require_at_most(trial, "bytes of global memory loaded and stored per element",
                  ratio(counts->global_load.thread_bytes + counts->global_store.thread_bytes, n),
                  64,
                  "Each element goes through global memory many times. Scan a tile in registers "
                  "and shared memory, and let only its total travel between blocks.");
}

const Exercise exercise = {
    .position = 80,
    .title = "a prefix sum across blocks, and compaction in order",
    .is_further_work = true,
    .entry_points = {"scan", "compact"},
    .forbids_libraries = true,
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 4,
};
