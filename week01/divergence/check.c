#include "grader/check.h"

enum { PIXEL_HITS = 8, TRACK_HITS = 24, PIXEL_STEPS = 768, TUBE_STEPS = 512, OPERATIONS = 1536 };

// Most times are whole ticks, so that the reference is worked out once a tick and not once a hit.
enum { TICKS = 4096 };

enum { WHOLE_TICKS, ANY_TIME };

// The size is the number of tracks. Arithmetic sets the timed case's speed, so its data need not
// outsize the cache.
static const Case cases[] = {
    {.size = {0}},
    {.size = {1}},
    {.size = {2}},
    {.size = {3}},
    {.size = {4}},
    {.size = {5}},
    {.size = {11}},
    {.size = {32}},
    {.size = {33}},
    // The hits fall just short of whole blocks, and padding the pixels to whole warps needs one
    // more.
    {.size = {85}},
    {.size = {443}, .use = CASE_TECHNIQUE},
    {.size = {7}, .variant = ANY_TIME, .note = "times of 0, of 1 and near them"},
    {.size = {70001}, .use = CASE_LARGE},
    {.size = {1 << 18}, .use = CASE_TIMED},
    {.size = {1 << 24}, .use = CASE_SAMPLED},
};

// There are seven kinds, so in seven tracks each comes at every place of a track.
static float draw_any_time(Random *random, int i) {
  static const float most[] = {0, 1, 1e-30F, 1e-7F, 1e-4F, 0.01F, 0.99999F};
  return i % 7 < 2 || i % 7 == 6 ? most[i % 7] : most[i % 7] * (float)random_real(random, 0.5, 1);
}

static void prepare(Trial *trial, const Case *shape) {
  int hits = shape->size[0] * TRACK_HITS;
  trial_set_int(trial, "tracks", shape->size[0]);
  float *times = trial_buffer(
      trial, (Buffer){"times", BUFFER_INPUT, TYPE_FLOAT, .count = hits, .record = TRACK_HITS});
  trial_buffer(trial, (Buffer){"results", BUFFER_OUTPUT, TYPE_FLOAT, .count = hits,
                               .columns = TRACK_HITS, .whole = true});
  if (case_is_sampled(shape)) return;
  for (int i = 0; i < hits; i++)
    times[i] = shape->variant == ANY_TIME
                   ? draw_any_time(trial_random(trial), i)
                   : (float)random_int(trial_random(trial), 1, TICKS) / TICKS;
}

static double pixel_charge(double time) {
  double charge = 0, step = time / PIXEL_STEPS;
  for (int i = 0; i < PIXEL_STEPS; i++) charge += (2 + 0.75 * charge) * step;
  return charge;
}

static double tube_distance(double time) {
  double distance = 0, step = time / TUBE_STEPS;
  for (int i = 0; i < TUBE_STEPS; i++) distance += (1 + (0.25 * distance - 0.75) * distance) * step;
  return distance;
}

// Each of up to 768 steps rounds by at most 6e-8 of the result, and later steps magnify that by at
// most exp(0.75): under 1e-4 in all. Neighbouring ticks differ by more.
static Expected converted(float time, bool as_pixel) {
  static double known[2][TICKS + 1];
  int tick = (int)(time * TICKS);
  double between_ticks = 0, *value = tick == time * TICKS ? &known[as_pixel][tick] : &between_ticks;
  if (*value == 0) *value = as_pixel ? pixel_charge(time) : tube_distance(time);
  return (Expected){*value, 1e-4 * *value};
}

static bool is_pixel(size_t i) {
  return i % TRACK_HITS < PIXEL_HITS;
}

typedef struct {
  const float *times;
  size_t tracks;
} Inputs;

static Expected right(void *context, size_t i) {
  return converted(((const Inputs *)context)->times[i], is_pixel(i));
}

static Expected in_thread_order(void *context, size_t thread) {
  const size_t tube_hits = TRACK_HITS - PIXEL_HITS;
  size_t pixel_threads = ((const Inputs *)context)->tracks * PIXEL_HITS;
  if (thread < pixel_threads)
    return right(context, thread / PIXEL_HITS * TRACK_HITS + thread % PIXEL_HITS);
  size_t k = thread - pixel_threads;
  return right(context, k / tube_hits * TRACK_HITS + PIXEL_HITS + k % tube_hits);
}

static bool fits(double value, Expected expected) {
  double error = value - expected.value;
  return error <= expected.tolerance && -error <= expected.tolerance;
}

static void verify(Trial *trial) {
  Inputs in = {trial_input(trial, "times"), trial_int(trial, "tracks")};
  if (expect_values(trial, "results", right, &in)) return;
  const float *results = trial_output(trial, "results");
  size_t unwritten = 0, other_kind = 0, wrong = 0;
  for (size_t i = 0; i < in.tracks * TRACK_HITS; i++) {
    wrong += !fits(results[i], right(&in, i));
    unwritten += never_written(&results[i]);
    other_kind += fits(results[i], converted(in.times[i], !is_pixel(i)));
  }
  if (trial_case(trial)->variant == ANY_TIME)
    trial_cause(trial, "A time may be anything from 0 to 1, both included, and each needs its "
                       "calculation and its store.");
  else if (unwritten > 0)
    trial_cause(trial, "Some hits got no thread, or their results went to another index. "
                       "results[t][h] stands for hit h of track t: hits 0 to 7 are in pixels, and "
                       "8 to 23 in tubes.");
  else if (other_kind == wrong)
    trial_cause(trial, "These hits went through the other kind's calculation. A hit's kind follows "
                       "from its place in its track, whichever thread takes it.");
  else if (output_matches(trial, "results", in_thread_order, &in))
    trial_cause(trial, "The results are in the order of the threads. Store each at the index that "
                       "its time came from.");
}

// A thread for each hit in turn keeps 16 lanes busy. Computing both results and choosing one keeps
// all 32 busy, with twice the operations.
static void technique(Trial *trial) {
  size_t hits = (size_t)trial_int(trial, "tracks") * TRACK_HITS;
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, sizeof(float) * hits);
  require_at_least(trial, "active lanes per floating-point instruction",
                   ratio(counts->thread_float_instructions, counts->warp_float_instructions), 24,
                   "Many of a warp's 32 lanes sit idle while the others calculate. Give each warp "
                   "32 hits of one kind.");
  require_at_most(trial, "floating-point operations per hit",
                  ratio(counts->thread_float_instructions, hits), 1.25 * OPERATIONS,
                  "A hit needs about 1,540. Lanes that compute a value only to drop it gain "
                  "nothing over idle ones: give each hit just its own calculation, once.");
}

const Exercise exercise = {
    .position = 50,
    .title = "branches: one path for each warp",
    .entry_points = {"convert_hits"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.4,
    .skeleton_is_correct = true,
};
