#include "grader/check.h"

#include <math.h>

enum { SENSOR, WIDE_COUNTS, HIGH_PEDESTAL, FINE_GAIN, AMONG_OTHERS };

static const Case cases[] = {
    {.size = {0}},
    {.size = {1}},
    {.size = {3}},
    {.size = {33}},
    {.size = {257}},
    {.size = {1000}},
    {.size = {8192}},
    {.size = {131101}, .use = CASE_TECHNIQUE},
    {{300}, .variant = WIDE_COUNTS, .note = "large counts of both signs, and a negative gain"},
    {{300}, .variant = HIGH_PEDESTAL, .note = "counts that no float holds, near their pedestal"},
    {{300}, .variant = FINE_GAIN, .note = "a gain with many digits"},
    {{700},
     .variant = AMONG_OTHERS,
     .note = "other calibrators come and go, so each must keep its state to itself"},
    {.size = {1100009}},
    {.size = {5000011}, .use = CASE_LARGE},
    {.size = {1 << 24}, .use = CASE_TIMED}, // drive.cu knows this size
    {.size = {(1 << 30) - 65535}, .use = CASE_SAMPLED},
};

// Four equal chunks, the fewest that pass, give shares of 1/4 and 3/4.
static const double LARGEST_SHARE = 0.3, LEAST_OVERLAP = 0.7;

// A difference and the gain have at most 24 bits between them, so every energy is exact. None is
// zero.
static const struct {
  int pedestals[2], counts[2], gains[2];
  double gain_step;
} ranges[] = {
    [SENSOR] = {{50, 200}, {0, 4095}, {4, 18}, 0.25},
    [WIDE_COUNTS] = {{-300000, -100000}, {-600000, 600000}, {-8, -2}, 0.25},
    [HIGH_PEDESTAL] = {{1000000050, 1000000200}, {1000000000, 1000004095}, {4, 18}, 0.25},
    [FINE_GAIN] = {{50, 200}, {0, 255}, {16384, 32767}, 1.0 / 65536},
    [AMONG_OTHERS] = {{50, 200}, {0, 4095}, {4, 18}, 0.25},
};

static int draw(Trial *trial, const int range[2]) {
  return random_int(trial_random(trial), range[0], range[1]);
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0], variant = shape->variant;
  int pedestal = draw(trial, ranges[variant].pedestals) | 1;
  trial_set_int(trial, "n", n);
  trial_set_real(trial, "pedestal", pedestal);
  trial_set_real(trial, "gain",
                 (2 * draw(trial, ranges[variant].gains) + 1) * ranges[variant].gain_step);
  trial_set_real(trial, "among_others", variant == AMONG_OTHERS);
  trial_set_real(trial, "sampled", case_is_sampled(shape));
  int *counts = trial_buffer(
      trial, (Buffer){"counts", BUFFER_INPUT, TYPE_INT, .count = n, .place = ON_HOST_PINNED});
  trial_buffer(
      trial, (Buffer){"energies", BUFFER_OUTPUT, TYPE_FLOAT, .count = n, .place = ON_HOST_PINNED});
  for (int i = 0, used = trial_records_used(trial, "counts"); counts && i < used;
       i += counts[i] != pedestal)
    counts[i] = i % 100 < 98 ? draw(trial, ranges[variant].counts) : ranges[variant].counts[i % 2];
}

typedef struct {
  double pedestal, gain;
  const int *counts;
} Inputs;

static Expected right(void *context, size_t i) {
  const Inputs *in = context;
  return (Expected){in->gain * (in->counts[i] - in->pedestal), 0};
}

// Whether the values from `first` on start as those of the first chunk should. Small chunks
// repeat them more than once.
static bool repeats_the_start(Inputs *in, const float *energies, int first, int n) {
  enum { ENOUGH = 4 };
  int same = 0;
  while (same < ENOUGH && first + same < n &&
         energies[first + same] == right(in, same % first).value)
    same++;
  return same == ENOUGH;
}

static void verify(Trial *trial) {
  Inputs in = {trial_real(trial, "pedestal"), trial_real(trial, "gain"),
               trial_input(trial, "counts")};
  if (expect_values(trial, "energies", right, &in)) return;
  const float *energies = trial_output(trial, "energies");
  int n = trial_int(trial, "n"), first = 0, unwritten = 0;
  while (first < n && energies[first] == right(&in, first).value) first++;
  for (int i = first; i < n; i++) unwritten += never_written(&energies[i]);
  if (first > 0 && repeats_the_start(&in, energies, first, n))
    trial_cause(trial, "A later chunk holds the first chunk's results: one of the pointers given "
                       "to its copies or its kernel lacks the chunk's offset.");
  else if (first > 0 && first < n && unwritten == n - first)
    trial_cause(trial, "The end of the array had not come back when streams_run returned. Either "
                       "the chunks do not cover all n readings, or it did not wait for them all.");
  else if (first < n && !never_written(&energies[first]) && in.counts[first] < in.pedestal)
    trial_cause(trial, "That count lies below the pedestal, so the difference is negative.");
}

static bool is_copy(const TraceOperation *operation) {
  return operation->type == OPERATION_UPLOAD || operation->type == OPERATION_DOWNLOAD;
}

static double uploads(const TraceOperation *operation) {
  return operation->type == OPERATION_UPLOAD;
}

static double unpinned_bytes(const TraceOperation *operation) {
  return is_copy(operation) && operation->space != SPACE_PINNED ? (double)operation->bytes : 0;
}

static double newly_pinned_bytes(const TraceOperation *operation) {
  bool pins = operation->type == OPERATION_ALLOCATE && operation->space == SPACE_PINNED;
  return pins ? (double)operation->bytes : 0;
}

static double largest_copy(const Effects *effects) {
  double largest = 0;
  for (size_t i = 0; i < effects->operation_count; i++)
    if (is_copy(&effects->operations[i]))
      largest = fmax(largest, (double)effects->operations[i].bytes);
  return largest;
}

// Uploads cross the link in the order of issue. The first download waits for the last upload ahead
// of it in its stream, and so for all before that one. A graph's nodes are in no stream.
static double bytes_before_first_download(const Effects *effects) {
  const TraceOperation *start = effects->operations, *end = start + effects->operation_count;
  const TraceOperation *download = start;
  while (download < end && download->type != OPERATION_DOWNLOAD) download++;
  if (download == end || download->graph_launch) return 0;
  double uploaded = 0, awaited = 0;
  for (const TraceOperation *operation = start; operation < download; operation++) {
    if (operation->type != OPERATION_UPLOAD) continue;
    uploaded += (double)operation->bytes;
    if (operation->stream == download->stream) awaited = uploaded;
  }
  return awaited;
}

static void technique(Trial *trial) {
  const Effects *effects = trial_effects(trial);
  size_t bytes = sizeof(int) * trial_int(trial, "n");
  require_parallel_work(trial, bytes);
  require_at_least(trial, "share of the data that is copied each way",
                   ratio(fmin(effects->uploaded_bytes, effects->downloaded_bytes), bytes), 0.9,
                   "The kernel works on the host's arrays in place. This exercise is about "
                   "copies: upload the counts, and download the energies.");
  require_operations_at_most(
      trial, "share of the copied bytes that are not pinned", unpinned_bytes, 2.0 * bytes, 0.01,
      "copies host memory that is not pinned. Such a copy is slow and holds up the host, so the "
      "next chunk is not issued meanwhile. Allocate both host arrays as pinned memory.");
  require_operations_at_most(trial, "bytes pinned during a run", newly_pinned_bytes, 1, 0,
                             "pins memory in every run, which takes longer than copying it. Do it "
                             "once, in streams_create.");
  require_at_most(trial, "largest copy's share of its array", ratio(largest_copy(effects), bytes),
                  LARGEST_SHARE,
                  "Nothing can be computed before its upload has ended, nor downloaded before "
                  "that. Cut both arrays into a fixed number of chunks, such as 16.");
  require_at_most(
      trial, "uploads in one run", operations_total(trial, uploads), 128,
      "Each call costs the host microseconds, in which the link could carry hundreds "
      "of kilobytes. Fix the number of chunks, such as 16, and let their length follow n.");
  require_overlap(trial, "share of copies that can overlap an opposite one",
                  overlap_share(trial, OPERATION_UPLOAD, OPERATION_DOWNLOAD), LEAST_OVERLAP);
  require_overlap(trial, "share of the kernels that can overlap a copy",
                  fmax(overlap_share(trial, OPERATION_KERNEL, OPERATION_UPLOAD),
                       overlap_share(trial, OPERATION_KERNEL, OPERATION_DOWNLOAD)),
                  LEAST_OVERLAP);
  require_at_most(trial, "share of uploads ahead of the first download",
                  ratio(bytes_before_first_download(effects), bytes), LARGEST_SHARE,
                  "The first download is queued behind the uploads of later chunks in its stream. "
                  "Issue a chunk's upload, kernel and download before that stream's next upload.");
}

const Exercise exercise = {
    .position = 10,
    .title = "copy and compute at once: pinned memory and streams",
    .entry_points = {"streams_create", "streams_run", "streams_destroy"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.4,
    .skeleton_is_correct = true,
    .releases_all = true,
};
