#include "grader/check.h"
#include "week01/soa/soa.h"

#include <math.h>
#include <string.h>

enum { HIT_WORDS = sizeof(Hit) / sizeof(float) };
enum { COUNT_COORDINATES, COUNT_BOTH, ON_THE_AXES, NEAR_AND_FAR, TWO_STORES };

// One call is too short to time well. Its data outsizes the cache, so each costs much the same.
enum { TIMED_CALLS = 4 };

// On fewer hits, one mistake's output may equal another's by chance.
enum { TELLING_HITS = 30 };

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
    // Too few warps to draw advice on the loads of arrange_hits, which have to be far apart.
    {{601}, CASE_TECHNIQUE, COUNT_BOTH, "both functions counted"},
    {.size = {1025}},
    {.size = {4096}},
    {.size = {102}, .variant = ON_THE_AXES, .note = "x, y or z is 0"},
    {.size = {500}, .variant = NEAR_AND_FAR, .note = "hits near the beam, far out and far forward"},
    {.size = {40001}, .use = CASE_TECHNIQUE},
    {.size = {300}, .variant = TWO_STORES, .note = "with another store arranged in between"},
    {.size = {270001}, .use = CASE_LONG, .note = "more than 1,024 blocks of 256 take at once"},
    {.size = {1000003}, .use = CASE_LARGE},
    {.size = {5000000}, .use = CASE_TIMED, .note = "four calls in a row"},
    {.size = {1 << 24}, .use = CASE_BENCH},
    {.size = {1 << 24}, .use = CASE_SAMPLED},
};

// Most hits are at least 30 mm from the beam and have |eta| under 3, as in a real tracker.
static Hit draw_hit(Random *random) {
  float x = 0, y = 0;
  while (x * x + y * y < 30 * 30) {
    x = random_nonzero(random, 700 << 10) / 1024.0F;
    y = random_nonzero(random, 700 << 10) / 1024.0F;
  }
  float reach = fminf(10 * sqrtf(x * x + y * y), 3000);
  float z = reach * random_nonzero(random, 1 << 20) / (1 << 20);
  int tag = random_int(random, 1, 3000);
  float real = tag / 16.0F;
  return (Hit){1 + tag % 9, 1 + tag % 7, tag,         x,           y,    z,
               1 / real,    2 / real,    1 + tag % 5, 1 + tag % 3, real, real + 1};
}

// All four half axes come with and without z, and so do x = -0 and y = -0, where atan2f jumps.
static void move_to_axis(Hit *hit, int i) {
  static const float axes[][2] = {{1, 0},      {0, 1},     {-1, 0},    {0, -1},
                                  {-1, -0.0F}, {-0.0F, 1}, {-0.0F, -1}};
  float r = hypotf(hit->x, hit->y);
  hit->x = r * axes[i % 7][0];
  hit->y = r * axes[i % 7][1];
  if (i % 3 == 1) hit->z = 0;
}

// From half a micrometre to 30 m off the beam, and with |eta| up to 6.
static void move_near_or_far(Hit *hit, int i) {
  float scale = ldexpf(1, i % 22 - 16);
  hit->x *= scale;
  hit->y *= scale;
  hit->z *= i % 3 ? scale : 20 * scale;
}

// The store starts with known contents here, so that it can be compared whole.
static void declare_two_stores(Trial *trial, size_t words) {
  trial_buffer(trial, (Buffer){"store", BUFFER_UPDATED, TYPE_FLOAT, .count = words});
  trial_buffer(trial, (Buffer){"arranged", BUFFER_OUTPUT, TYPE_FLOAT, .count = words});
  trial_buffer(trial, (Buffer){"other_store", BUFFER_SCRATCH, TYPE_FLOAT, .count = words});
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  size_t words = (size_t)n * HIT_WORDS;
  trial_set_int(trial, "n", n);
  // Not arguments of the contract: as real numbers, they stay out of the messages.
  trial_set_real(trial, "count_both", shape->variant == COUNT_BOTH);
  trial_set_real(trial, "two_stores", shape->variant == TWO_STORES);
  trial_set_real(trial, "calls", shape->use == CASE_TIMED ? TIMED_CALLS : 1);
  trial_set_traffic(trial, 6.0 * sizeof(float) * n * trial_real(trial, "calls"));
  Hit *hits = trial_buffer(trial, (Buffer){"hits", BUFFER_INPUT, TYPE_FLOAT, .count = words,
                                           .record = HIT_WORDS, .whole = true, .used = 3});
  if (shape->variant == TWO_STORES)
    declare_two_stores(trial, words);
  else
    trial_buffer(trial, (Buffer){"store", BUFFER_SCRATCH, TYPE_FLOAT, .count = words});
  trial_buffer(trial, (Buffer){"r", BUFFER_OUTPUT, TYPE_FLOAT, .count = n, .whole = true});
  trial_buffer(trial, (Buffer){"eta", BUFFER_OUTPUT, TYPE_FLOAT, .count = n, .whole = true});
  trial_buffer(trial, (Buffer){"phi", BUFFER_OUTPUT, TYPE_FLOAT, .count = n, .whole = true});
  if (case_is_sampled(shape)) return;
  for (int i = 0, used = trial_records_used(trial, "hits"); i < used; i++) {
    hits[i] = draw_hit(trial_random(trial));
    if (shape->variant == ON_THE_AXES) move_to_axis(&hits[i], i);
    if (shape->variant == NEAR_AND_FAR) move_near_or_far(&hits[i], i);
  }
}

typedef Expected Formula(double x, double y, double z);

// A float's last place is worth at most 1.2e-7 of it. This allows 16 of them; powf may take 4.
static Expected radius(double x, double y, double z) {
  (void)z;
  double r = sqrt(x * x + y * y);
  return (Expected){r, 2e-6 * r};
}

// The touchiest usual formulas go through cos(theta) = z / |p| or through |p| - z, which magnifies
// a relative error by cosh(eta)^2. This allows 32 last places before that.
static Expected pseudorapidity(double x, double y, double z) {
  double slope = z / sqrt(x * x + y * y);
  return (Expected){asinh(slope), 4e-6 * (1 + slope * slope)};
}

// Near the x axis, acosf(x / r) turns an error e into sqrt(2 e): 1e-3 for 4 last places.
static Expected azimuth(double x, double y, double z) {
  (void)z;
  return (Expected){atan2(y, x), 1e-3};
}

static Expected distance(double x, double y, double z) {
  return radius(hypot(x, y), z, 0);
}

static Expected eta_negated(double x, double y, double z) {
  return pseudorapidity(x, y, -z);
}

static Expected phi_from_y_axis(double x, double y, double z) {
  return azimuth(y, x, z);
}

static Expected phi_folded(double x, double y, double z) {
  return azimuth(1, y / x, z);
}

static Expected phi_positive(double x, double y, double z) {
  Expected phi = azimuth(x, y, z);
  if (phi.value < 0) phi.value += 2 * acos(-1);
  return phi;
}

static const struct {
  const char *name;
  Formula *formula;
} outputs[] = {{"r", radius}, {"eta", pseudorapidity}, {"phi", azimuth}};

static const struct {
  const char *output;
  Formula *formula;
  const char *cause;
} mistakes[] = {
    {"r", distance, "r is the distance from the beam, not from the origin: leave z out."},
    {"eta", eta_negated, "eta has the wrong sign: it is positive where z is."},
    {"phi", phi_from_y_axis, "x and y are swapped: atan2f takes y first."},
    {"phi", phi_folded, "y / x is the same for opposite directions. atan2f tells them apart."},
    {"phi", phi_positive, "phi runs from -pi to pi, not from 0 to 2 pi."},
};

typedef struct {
  const Hit *hits;
  Formula *formula;
  const float *phi; // the answer's, where a hit may lie on the negative x axis
} Column;

static Expected value_at(void *context, size_t i) {
  const Column *column = context;
  const Hit *hit = &column->hits[i];
  // On the negative x axis, -pi and pi are both right.
  float y = column->phi && hit->y == 0 ? copysignf(0, column->phi[i]) : hit->y;
  return column->formula(hit->x, y, hit->z);
}

static void name_cause(Trial *trial, const char *name) {
  const float *values = trial_output(trial, name);
  int n = trial_int(trial, "n");
  if (n < TELLING_HITS || never_written(&values[n - 1])) return;
  // These cases have no cause, so that a mistake that plainer ones show too is reported there.
  int variant = trial_case(trial)->variant;
  if (variant == ON_THE_AXES || variant == NEAR_AND_FAR) return;
  if (variant == TWO_STORES)
    trial_cause(trial, "Several stores may be in use at once, so all that hit_coordinates needs "
                       "must be in the one that it is given.");
  for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; i++) {
    Column column = {trial_input(trial, "hits"), mistakes[i].formula, NULL};
    if (strcmp(mistakes[i].output, name) == 0 && output_matches(trial, name, value_at, &column))
      trial_cause(trial, "%s", mistakes[i].cause);
  }
  trial_cause(trial,
              "If the formula for %s is right, see whether hit_coordinates looks for each field "
              "just where arrange_hits put it.",
              name);
}

static void verify_store_unchanged(Trial *trial) {
  const uint32_t *before = trial_output(trial, "arranged"), *after = trial_output(trial, "store");
  for (int i = 0; i < trial_int(trial, "n") * HIT_WORDS; i++)
    if (before[i] != after[i])
      trial_wrong(trial, "hit_coordinates changed store[%d], but must leave the store as it is", i);
}

static void verify(Trial *trial) {
  int variant = trial_case(trial)->variant;
  if (variant == TWO_STORES) verify_store_unchanged(trial);
  const float *phi = variant == ON_THE_AXES ? trial_output(trial, "phi") : NULL;
  for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++) {
    Column column = {trial_input(trial, "hits"), outputs[i].formula, phi};
    if (expect_values(trial, outputs[i].name, value_at, &column)) continue;
    name_cause(trial, outputs[i].name);
    return;
  }
}

// With an array for each field, the first ratio is 1 to 1.25. Where clang splits or narrows a wide
// load that nvcc would keep whole, it reaches 32 / 12; structs of three floats give 3.
// A hit moves 12 to 15 bytes, or 35 if each coordinate reads its inputs afresh. Whole hits move at
// least 48 however they are loaded, since x, y and z straddle a 16-byte boundary.
static void technique(Trial *trial) {
  size_t n = trial_int(trial, "n");
  require_parallel_work(trial, 3 * sizeof(float) * n);
  if (trial_case(trial)->variant == COUNT_BOTH) return;
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_at_most(trial, "bytes moved per byte loaded", moved_per_useful_byte(counts->global_load),
                  2.75,
                  "The loads of hit_coordinates are not coalesced. Give each field an array of its "
                  "own, and neighbouring threads neighbouring hits.");
  require_at_most(trial, "bytes moved by loads per hit",
                  ratio(32.0 * counts->global_load.sectors, n), 44,
                  "hit_coordinates needs 12 bytes of a hit, and fetches far more. Give x, y and z "
                  "an array each, and read each value once.");
  require_at_least(trial, "floating-point operations per hit",
                   ratio(counts->thread_float_instructions, n), 3,
                   "The coordinates are for hit_coordinates to compute: arrange_hits only moves "
                   "the positions.");
}

const Exercise exercise = {
    .position = 40,
    .title = "struct of arrays: coalesced loads",
    .entry_points = {"arrange_hits", "hit_coordinates"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.4,
};
