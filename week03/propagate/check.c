#include "grader/check.h"
#include "common/tracking/propagation_error.h"

enum { MEMBERS = sizeof(TrackState) / sizeof(float) };

// Of one step as the lesson writes it: four forces of 22, and the sums around them.
enum { OPERATIONS_PER_STEP = 142 };

// Four stages may each fetch three components apart. Blending corners by hand takes 16 or more.
enum { MOST_FETCHES = 13 };

enum { VARYING, UNIFORM, BACKWARDS, OUTSIDE, RAMP, FROM_ALL_SIDES, AMONG_OTHERS, FINE, MOVED };

#define SAME_EVERYWHERE .variant = UNIFORM, .note = "a uniform field"

// The sizes are tracks and steps. In a uniform field the texture is exact, so a few long steps show
// any fault in the formulas; the later cases can then blame the fetches.
static const Case cases[] = {
    {.size = {0, 10}},
    {.size = {1, 1}, SAME_EVERYWHERE},
    {.size = {31, 3}, SAME_EVERYWHERE},
    {.size = {32, 30}},
    {.size = {33, 12}},
    {.size = {63, 1}, .variant = RAMP, .note = "one long step, in a field that rises with x and y"},
    {.size = {63, 1, 1}, .variant = RAMP, .note = "the same step backwards"},
    {.size = {65, 25}, .variant = BACKWARDS, .note = "followed backwards"},
    {.size = {257, 20}, .variant = OUTSIDE, .note = "tracks that leave the map"},
    {{34, 20}, .variant = MOVED, .note = "as many points as in the last map, in other places"},
    {{42, 20},
     .variant = FROM_ALL_SIDES,
     .note = "tracks before, behind and on the plane, some with no charge"},
    {{35, 20},
     .variant = AMONG_OTHERS,
     .note = "other fields come and go, so each must keep its state to itself"},
    {{16, 20, 0}, .variant = FINE, .note = "a map with points 2 mm apart along x"},
    {{16, 20, 1}, .variant = FINE, .note = "a map with points 2 mm apart along y"},
    {{16, 20, 2}, .variant = FINE, .note = "a map with points 2 mm apart along z"},
    {.size = {3, 300}, SAME_EVERYWHERE},
    {.size = {1025, 32}, .use = CASE_TECHNIQUE},
    {.size = {20011, 1}, SAME_EVERYWHERE},
    {.size = {1, 10000}, .use = CASE_LARGE, SAME_EVERYWHERE},
    {.size = {1009, 200}, .use = CASE_LARGE},
    {.size = {300007, 1}, .use = CASE_LARGE, SAME_EVERYWHERE},
    {.size = {1 << 17, 32}, .use = CASE_TIMED},
    {.size = {1000000, 100}, .use = CASE_BENCH},
    {.size = {(1 << 28) + 1, 1}, .use = CASE_SAMPLED},
};

// The dipole, plus slopes that make every component vary along every axis.
static void fill_map(FieldMap *map, bool uniform, Random *random) {
  const FieldGrid *grid = &map->grid;
  field_fill_dipole(map);
  for (int c = 0; c < 3; c++) {
    double sizes[3];
    for (int axis = 0; axis < 3; axis++)
      sizes[axis] = random_nonzero(random, 1) * random_real(random, 0.4, 0.8);
    for (size_t point = 0; point < grid_size(grid); point++) {
      float *value = &map->values[FIELD_CHANNELS * point + c];
      for (int axis = 0; axis < 3; axis++)
        *value += sizes[axis] * (grid_index(grid, point, axis) / (grid->points[axis] - 1.0) - 0.5);
      if (uniform) *value = sizes[0];
    }
  }
}

// Weak enough for all fourth-order methods to agree in one step. The tolerance grows with a cell's
// size, and in these cells it is less than what a stage's bend adds to its position.
static void fill_ramp(FieldMap *map, Random *random) {
  for (int c = 0; c < 2; c++) {
    double level = random_nonzero(random, 1) * random_real(random, 0.15, 0.25), rise[2];
    for (int axis = 0; axis < 2; axis++)
      rise[axis] = random_nonzero(random, 1) * random_real(random, 0.003, 0.006);
    for (size_t point = 0; point < grid_size(&map->grid); point++) {
      double value = level;
      for (int axis = 0; axis < 2; axis++)
        value += rise[axis] * (grid_index(&map->grid, point, axis) - map->grid.points[axis] / 2.0);
      map->values[FIELD_CHANNELS * point + c] = value;
    }
  }
}

// The tolerance grows with a cell's size, so only small cells show a position that is rounded.
static FieldGrid fine_grid(int axis) {
  FieldGrid grid = {{2, 2, 2}, {-1000, -1000, -1000}, {2000, 2000, 2000}};
  grid.points[axis] = 1001;
  grid.spacing[axis] = 2;
  return grid;
}

static void fill_fine(FieldMap *map, int axis) {
  for (size_t point = 0; point < grid_size(&map->grid); point++)
    map->values[FIELD_CHANNELS * point + 1] = (grid_index(&map->grid, point, axis) - 480) / 500.0;
}

// Steep tracks are past what the tolerance covers, and only one case is about the map's faces.
static bool is_tame(const FieldMap *map, TrackState track, double z_end, bool may_leave) {
  enum { LOOKS = 3 };
  PreciseState state = precise_state(track);
  for (int look = 0; look < LOOKS; look++) {
    propagation_step(&state, (z_end - track.z) / LOOKS, field_interpolate, map);
    bool inside = fabs(state.at[0]) < 800 && fabs(state.at[1]) < 400;
    if (!(hypot(state.slope[0], state.slope[1]) < 0.8) || !(inside || may_leave)) return false;
  }
  return true;
}

static TrackState draw_track(Random *random, int variant) {
  double reach = variant == OUTSIDE ? 4 : 1;
  TrackState track;
  track.x = reach * random_real(random, -300, 300);
  track.y = reach * random_real(random, -150, 150);
  track.z = random_real(random, variant == OUTSIDE ? -900 : -700, -600);
  if (variant == BACKWARDS) track.z = -track.z;
  track.tx = random_real(random, -0.3, 0.3);
  track.ty = random_real(random, -0.15, 0.15);
  track.q_over_p = random_nonzero(random, 1) * random_real(random, 0.3, 1);
  return track;
}

static TrackState from_any_side(TrackState track, int i, float z_end) {
  if (i % 3 == 1) track.z = -track.z;
  if (i % 7 == 2) track.z = z_end;
  if (i % 7 == 3) track.q_over_p = 0;
  return track;
}

static double draw_plane(Random *random, int variant) {
  // Its last bits are set, so that rounding it shows.
  double z_end = random_int(random, 600, 700) + 0.46875;
  if (variant == FROM_ALL_SIDES) return z_end - 650;
  return variant == BACKWARDS ? -z_end : variant == OUTSIDE ? z_end + 200 : z_end;
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0], variant = shape->variant;
  Random *random = trial_random(trial);
  int way = variant == RAMP && shape->size[2] ? BACKWARDS : variant;
  double z_end = draw_plane(random, way);
  trial_set_int(trial, "n", n);
  trial_set_int(trial, "steps", shape->size[1]);
  trial_set_real(trial, "z_end", z_end);
  trial_set_real(trial, "among_others", variant == AMONG_OTHERS);
  trial_set_items(trial, n, "tracks");
  trial_set_traffic(trial, 2.0 * n * sizeof(TrackState));
  trial_set_operations(trial, (double)n * shape->size[1] * OPERATIONS_PER_STEP);
  FieldMap map = {.grid = {{12, 9, 20}, {-990, -500, -760}, {180, 125, 80}}};
  if (variant == RAMP) map.grid = (FieldGrid){{34, 18, 2}, {-990, -510, -760}, {60, 60, 1520}};
  if (variant == MOVED) map.grid = (FieldGrid){{12, 9, 20}, {-1000, -580, -800}, {210, 130, 95}};
  if (variant == FROM_ALL_SIDES)
    map.grid = (FieldGrid){{5, 7, 300}, {-900.5F, -450.25F, -710.5F}, {450.5F, 150.75F, 4.75F}};
  if (variant == FINE) map.grid = fine_grid(shape->size[2]);
  FieldGrid *grid =
      trial_buffer(trial, (Buffer){"grid", BUFFER_INPUT, TYPE_BYTE, .count = sizeof *grid,
                                   .fixed = true, .place = ON_HOST});
  *grid = map.grid;
  map.values =
      trial_buffer(trial, (Buffer){"values", BUFFER_INPUT, TYPE_FLOAT, .place = ON_HOST,
                                   .count = FIELD_CHANNELS * grid_size(grid), .fixed = true});
  if (variant == RAMP)
    fill_ramp(&map, random);
  else if (variant == FINE)
    fill_fine(&map, shape->size[2]);
  else
    fill_map(&map, variant == UNIFORM, random);
  size_t count = (size_t)MEMBERS * n;
  TrackState *in = trial_buffer(
      trial, (Buffer){"in", BUFFER_INPUT, TYPE_FLOAT, .count = count, .record = MEMBERS});
  trial_buffer(trial, (Buffer){"out", BUFFER_OUTPUT, TYPE_FLOAT, .count = count, .columns = MEMBERS,
                               .whole = true});
  if (case_is_sampled(shape)) return;
  for (int i = 0, used = trial_records_used(trial, "in"); i < used;
       i += is_tame(&map, in[i], z_end, variant == OUTSIDE)) {
    in[i] = draw_track(random, way);
    if (variant == FROM_ALL_SIDES) in[i] = from_any_side(in[i], i, (float)z_end);
  }
}

// A way to read the map wrongly.
typedef struct {
  const char *cause;
  double shift[3]; // in texels
  bool nearest, zero_outside, once_a_step, no_field;
} Misreading;

#define HALF_TEXEL_RULE                                                                            \
  "Texel i has its own value at the coordinate i + 0.5, so every coordinate needs 0.5 added."

static const Misreading misreadings[] = {
    {"The tracks went straight: no field acted on them.", .no_field = true},
    {"The half texel is missing: the field was read half a cell too low. " HALF_TEXEL_RULE,
     .shift = {-0.5, -0.5, -0.5}},
    {"The half texel has the wrong sign: the field was read a whole cell too low. " HALF_TEXEL_RULE,
     .shift = {-1, -1, -1}},
    {"The half texel is missing along x. " HALF_TEXEL_RULE, .shift = {-0.5, 0, 0}},
    {"The half texel is missing along y. " HALF_TEXEL_RULE, .shift = {0, -0.5, 0}},
    {"The half texel is missing along z. " HALF_TEXEL_RULE, .shift = {0, 0, -0.5}},
    {"The field was not interpolated: each fetch gave the nearest texel, which is what a "
     "texture's filterMode does unless you set it.",
     .nearest = true},
    {"The field was not interpolated (see the texture's filterMode), and the half texel is "
     "missing. " HALF_TEXEL_RULE,
     .shift = {-0.5, -0.5, -0.5}, .nearest = true},
    {"The field was read only at the start of each step. The later stages need the field at the "
     "step's middle and end.",
     .once_a_step = true},
    {"The field fell to zero outside the map. It must stay that of the nearest place inside: see "
     "the texture's addressMode, for all three axes.",
     .zero_outside = true},
};

typedef struct {
  FieldMap map;
  const TrackState *in;
  double z_end;
  int steps;
  const Misreading *misreading; // NULL for the right answer
  size_t known;                 // 1 + the track that `result` belongs to
  BoundedState result;
} Model;

typedef struct {
  const Model *model;
  double step_start[3];
} Reader;

static void misread(const void *source, const double at[3], double field[3]) {
  const Reader *reader = source;
  const Misreading *how = reader->model->misreading;
  const FieldGrid *grid = &reader->model->map.grid;
  double place[3], weight = how->no_field ? 0 : 1;
  for (int axis = 0; axis < 3; axis++) {
    double mm = how->once_a_step ? reader->step_start[axis] : at[axis];
    double index = (mm - grid->origin[axis]) / grid->spacing[axis] + how->shift[axis];
    if (how->nearest) index = floor(index + 0.5);
    // A border is a layer of zero texels, which the filter blends in.
    double beyond = fmax(0, fmax(-index, index - (grid->points[axis] - 1)));
    if (how->zero_outside) weight *= fmax(0, 1 - beyond);
    place[axis] = grid->origin[axis] + index * grid->spacing[axis];
  }
  field_interpolate(&reader->model->map, place, field);
  for (int c = 0; c < 3; c++) field[c] *= weight;
}

static PreciseState propagate_misreading(const Model *model, TrackState track) {
  PreciseState state = precise_state(track);
  for (int step = 0; step < model->steps; step++) {
    Reader reader = {model, {state.at[0], state.at[1], state.at[2]}};
    propagation_step(&state, (model->z_end - track.z) / model->steps, misread, &reader);
  }
  return state;
}

static Expected modelled(void *context, size_t index) {
  Model *model = context;
  TrackState track = model->in[index / MEMBERS];
  BoundedState *result = &model->result;
  if (model->known != 1 + index / MEMBERS) {
    model->known = 1 + index / MEMBERS;
    *result = propagate_with_bounds(&model->map, track, model->z_end, model->steps);
    if (model->misreading) result->state = propagate_misreading(model, track);
  }
  // An answer may add up its steps to get z, and may keep q/p times a constant meanwhile.
  double z_tolerance = 2 * FLT_EPSILON * model->steps * (fabs(model->z_end) + fabsf(track.z));
  const Expected members[MEMBERS] = {
      {result->state.at[0], result->position_tolerance},
      {result->state.at[1], result->position_tolerance},
      {model->z_end, z_tolerance},
      {result->state.slope[0], result->slope_tolerance},
      {result->state.slope[1], result->slope_tolerance},
      {track.q_over_p, 4 * FLT_EPSILON * fabsf(track.q_over_p)},
  };
  return members[index % MEMBERS];
}

// Real errors stay far below the worst case, and a closer fit tells the misreadings apart.
// Most tracks are enough: where a misreading jumps, rounding decides which side a fetch falls on.
static bool explains(Model model, const Misreading *misreading, const float *out, int n) {
  model.misreading = misreading;
  model.known = 0;
  int tried = n < 32 ? n : 32, fitting = 0;
  for (int track = 0; track < tried; track++) {
    bool fits = true;
    for (int i = MEMBERS * track; i < MEMBERS * (track + 1); i++) {
      Expected expected = modelled(&model, i);
      fits = fits && fabs(out[i] - expected.value) <= expected.tolerance / 4;
    }
    fitting += fits;
  }
  return 4 * fitting > 3 * tried;
}

static void name_cause(Trial *trial, const Model *model) {
  const float *out = trial_output(trial, "out");
  int n = trial_int(trial, "n");
  for (int i = 0; i < MEMBERS * n; i++)
    if (never_written(&out[i])) {
      trial_cause(trial, "Each row of out is a track, and all six members must be set: x, y, z, "
                         "tx, ty and q_over_p.");
      return;
    }
  // If most tracks are right, a misreading that changes little would fit them too.
  bool mostly_right = explains(*model, NULL, out, n);
  for (size_t i = 0; i < sizeof misreadings / sizeof misreadings[0] && !mostly_right; i++)
    if (explains(*model, &misreadings[i], out, n)) trial_cause(trial, "%s", misreadings[i].cause);
  static const char *const suspects[] = {
      [UNIFORM] = "This field is the same all over the map, so look at the step's formulas first: "
                  "the force, the slopes that each stage takes, and the weights in the two sums.",
      [VARYING] = "A uniform field gave the right result, so look at where the field is read: the "
                  "way from mm to texels, and the position of each stage.",
      [RAMP] =
          "Short steps gave the right result, so look at where the later stages read the field: "
          "each position has a term in h squared, with k's x for x and k's y for y.",
      [BACKWARDS] = "Here z_end lies before the tracks, so h is negative.",
      [FROM_ALL_SIDES] =
          "Each track has its own h, which may be negative or 0, and q_over_p may be "
          "0. The grid's origin and spacing need not be whole numbers.",
      [AMONG_OTHERS] = "Take the grid and the texture from the DeviceField that is passed in.",
      [FINE] = "Coarser maps gave the right result, so look at the way from mm to texels: half a "
               "texel matters here, and each axis has its own spacing.",
      [MOVED] = "Take the whole grid from the DeviceField that is passed in, in every call.",
      [OUTSIDE] = "Outside the map the field must be that of the nearest place inside: see the "
                  "texture's addressMode, for all three axes.",
  };
  trial_guess(trial, "%s The columns of out are x, y, z, tx, ty and q_over_p.",
              suspects[trial_case(trial)->variant]);
}

static void blame_member(Trial *trial, Model *model) {
  static const char *const names[MEMBERS] = {"x", "y", "z", "tx", "ty", "q_over_p"};
  const float *out = trial_output(trial, "out");
  for (int i = 0; i < MEMBERS * trial_int(trial, "n"); i++) {
    Expected right = modelled(model, i);
    if (fabs(out[i] - right.value) <= right.tolerance) continue;
    trial_blame(trial, "out[%d].%s", i / MEMBERS, names[i % MEMBERS]);
    return;
  }
}

static void verify(Trial *trial) {
  const FieldGrid *grid = trial_input(trial, "grid");
  Model model = {.map = {*grid, (float *)trial_input(trial, "values")},
                 .in = trial_input(trial, "in"),
                 .z_end = trial_real(trial, "z_end"),
                 .steps = trial_int(trial, "steps")};
  if (expect_values(trial, "out", modelled, &model)) return;
  blame_member(trial, &model);
  name_cause(trial, &model);
}

static void technique(Trial *trial) {
  const Effects *effects = trial_effects(trial);
  const TraceCounts *counts = &effects->total.counts;
  int n = trial_int(trial, "n");
  double steps = (double)n * trial_int(trial, "steps");
  double fetches = counts->texture_fetches / steps;
  if (fetches < 2)
    require_at_least(trial, "texture fetches per track and step", fetches, 2,
                     "The field does not come from a texture. Read it with tex3D.");
  else
    require_at_most(trial, "texture fetches per track and step", fetches, MOST_FETCHES,
                    "Let the texture interpolate: one filtered fetch of a float4 gives all three "
                    "components between eight points.");
  require_at_most(trial, "bytes loaded from global memory per track and step",
                  counts->global_load.thread_bytes / steps, 64,
                  "Keep the track in a local variable, and take the field from the texture alone.");
  require_parallel_work(trial, n * sizeof(TrackState));
}

static double on_cpu(const Trial *trial, size_t item) {
  FieldMap map = {*(const FieldGrid *)trial_input(trial, "grid"),
                  (float *)trial_input(trial, "values")};
  PreciseState start = precise_state(((const TrackState *)trial_input(trial, "in"))[item]);
  PreciseState end = propagate_on_cpu(start, trial_real(trial, "z_end"), trial_int(trial, "steps"),
                                      field_interpolate, &map);
  return end.at[0] + end.at[1] + end.slope[0] + end.slope[1];
}

const Exercise exercise = {
    .position = 60,
    .title = "tracks through a magnetic field that is held in a 3-D texture",
    .entry_points = {"field_upload", "field_release", "propagate"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
    .releases_all = true,
    .on_cpu = on_cpu,
};
