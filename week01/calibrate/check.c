#include "grader/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLES = 6, STATUS_BYTES = 64 };

enum { PULSES, CONSTANTS, DEAD_CELLS, THRESHOLD, FROM_HOST, ANY_INPUT };

// What a case has beyond the rules of its milestone.
enum { PLAIN, MANY_DEAD, ALL_DEAD, TIES, BELOW_ZERO, FINE_VALUES, HOST_ARRAYS };

// The sizes are events, rows and columns.
static const Case cases[] = {
    {{1, 1, 3}, .milestone = PULSES},
    {{1, 3, 4}, .milestone = PULSES},
    {{1, 17, 45}, .milestone = PULSES},
    {{1, 3, 4}, .milestone = CONSTANTS},
    {{2, 3, 4}, .milestone = CONSTANTS},
    {{5, 16, 32}, .milestone = CONSTANTS},
    {{7, 35, 19}, .milestone = CONSTANTS},
    {{1, 4, 6}, .milestone = DEAD_CELLS},
    {{3, 13, 41}, .milestone = DEAD_CELLS},
    {{2, 12, 21}, .variant = MANY_DEAD, .note = "half of the cells dead", .milestone = DEAD_CELLS},
    {{2, 5, 7}, .milestone = THRESHOLD},
    {{3, 29, 37}, .milestone = THRESHOLD},
    {{4, 14, 23}, .variant = MANY_DEAD, .note = "half of the cells dead", .milestone = THRESHOLD},
    {{2, 9, 11}, .variant = TIES, .note = "energies at the threshold", .milestone = THRESHOLD},
    {{12, 40, 72}, CASE_TECHNIQUE, .milestone = THRESHOLD},
    {{2, 5, 7}, .variant = HOST_ARRAYS, .note = "calibrate_from_host", .milestone = FROM_HOST},
    {{9, 30, 50}, CASE_TECHNIQUE, HOST_ARRAYS, "calibrate_from_host", FROM_HOST},
    {{0, 4, 6}, .milestone = ANY_INPUT},
    {{0, 4, 6}, .variant = HOST_ARRAYS, .note = "calibrate_from_host", .milestone = ANY_INPUT},
    {{2, 4, 5}, .variant = ALL_DEAD, .note = "all cells dead", .milestone = ANY_INPUT},
    {{3, 9, 11}, .variant = BELOW_ZERO, .note = "a threshold below 0", .milestone = ANY_INPUT},
    {{2, 9, 11}, .variant = FINE_VALUES, .note = "values of many digits", .milestone = ANY_INPUT},
    {{2, 1, 2048}, .milestone = ANY_INPUT},
    {{2, 2048, 3}, .milestone = ANY_INPUT},
    {{1100, 2, 3}, .milestone = ANY_INPUT},
    // A host function that works in batches needs more than one.
    {{1100, 1, 3}, .variant = HOST_ARRAYS, .note = "calibrate_from_host", .milestone = ANY_INPUT},
    // More cells than constant memory has gains for, or 16 bits can count.
    {{1, 257, 257}, .milestone = ANY_INPUT},
    {{65535, 3, 5}, CASE_LARGE},
    {{2, 2048, 2048}, CASE_LARGE},
    {{65535, 7, 19}, CASE_LARGE, HOST_ARRAYS, "calibrate_from_host"},
    {{640, 96, 128}, CASE_TIMED},
    {{65535, 23, 89}, CASE_SAMPLED},
    {{32, 2048, 2048}, CASE_SAMPLED},
    {{65535, 23, 89}, CASE_SAMPLED, HOST_ARRAYS, "calibrate_from_host"},
    // A sampled run shows a limited grid with no loop in the first kernel only.
    {{9, 150, 200}, CASE_LONG},
};

typedef struct {
  int events, rows, columns, cells;
  double weights[SAMPLES], threshold;
  const float *pedestals, *gains;
  const unsigned char *is_dead;
  const int *samples;
} Inputs;

static bool has_rules_of(const Case *shape, int milestone) {
  return shape->use >= CASE_LARGE || shape->milestone >= milestone;
}

static void set_weight(Trial *trial, int s, double weight) {
  char name[16];
  snprintf(name, sizeof name, "weights[%d]", s);
  trial_set_real(trial, name, (float)weight);
}

// Rule 3 is a step, so rounding must not decide it. Pedestals are halves, weights eighths and gains
// sixteenths, with 22 bits between them: an energy is a whole number of 1/256, and a sum of four is
// exact in a float. A mean is then a whole number of twelfths of that, which an eighth is not.
static void draw_settings(Trial *trial, const Case *shape) {
  static const int eighths[SAMPLES] = {-4, 1, 7, 5, 3, -2};
  Random *random = trial_random(trial);
  for (int s = 0; s < SAMPLES; s++) {
    int weight = eighths[s] + (eighths[s] < 0 ? -1 : 1) * random_int(random, 0, 1);
    set_weight(trial, s, weight / 8.0 * (shape->variant == FINE_VALUES ? 1.0137 : 1));
  }
  double threshold = random_int(random, 30, 60) + 1.0 / 2048;
  if (!has_rules_of(shape, THRESHOLD) || shape->variant == FINE_VALUES) threshold = -1e6;
  if (shape->variant == BELOW_ZERO) threshold = -2 - 1.0 / 2048;
  if (shape->variant == TIES) threshold = 0;
  trial_set_real(trial, "threshold", threshold);
}

static bool draw_is_dead(Random *random, const Case *shape, int cell) {
  int columns = shape->size[2], cells = shape->size[1] * columns;
  if (!has_rules_of(shape, DEAD_CELLS) || shape->variant == TIES) return false;
  if (shape->variant == ALL_DEAD) return true;
  // The first cell then has no live neighbour.
  bool is_in_corner = cell <= 1 || cell == columns - 1 || cell == columns;
  if (shape->variant == MANY_DEAD) return is_in_corner || random_int(random, 0, 1);
  // Each edge of the grid has a dead cell, and two of them touch.
  if (cell == 2 || cell == columns || cell == 3 * columns - 1 || cell == cells - 1) return true;
  return cells > 100 && random_int(random, 0, 49) == 0;
}

static void draw_constants(Random *random, const Case *shape, float *pedestals, float *gains,
                           unsigned char *is_dead) {
  for (int cell = 0; cell < shape->size[1] * shape->size[2]; cell++) {
    bool is_fine = shape->variant == FINE_VALUES;
    pedestals[cell] = is_fine ? random_real(random, 20, 400) : random_int(random, 100, 600) / 2.0;
    gains[cell] = is_fine ? random_real(random, 1e-4, 3) : random_int(random, 5, 15) / 16.0;
    if (!has_rules_of(shape, CONSTANTS)) pedestals[cell] = 0, gains[cell] = 1;
    if (shape->variant == TIES) pedestals[cell] = floorf(pedestals[cell]);
    is_dead[cell] = draw_is_dead(random, shape, cell);
  }
}

// One cell in eight has a pulse, and all have noise. With TIES and BELOW_ZERO most cells have a
// dip, so that the few cells with no signal at all are the highest around.
static void draw_samples(Random *random, const Case *shape, float pedestal, int *first) {
  static const int sixteenths[SAMPLES] = {0, 5, 16, 12, 6, 3};
  uint64_t bits = random_bits(random);
  bool has_dips = shape->variant == TIES || shape->variant == BELOW_ZERO;
  bool is_rare = bits % 8 == 0, has_pulse = is_rare || !has_rules_of(shape, THRESHOLD);
  int height = has_pulse ? 20 + (int)((bits >> 3) % 3500 >> (bits >> 20) % 4) : 0;
  if (has_dips) height = is_rare ? 0 : -40;
  for (int s = 0; s < SAMPLES; s++) {
    int noise = has_dips && is_rare ? 0 : (int)(bits >> (32 + 4 * s) & 7) - 3;
    int sample = (int)pedestal + 3 * (pedestal == 0) + height * sixteenths[s] / 16 + noise;
    if (shape->variant == FINE_VALUES) sample = is_rare ? 65535 - s : random_int(random, 0, 65535);
    first[(size_t)s * shape->size[1] * shape->size[2]] = sample;
  }
}

static void prepare(Trial *trial, const Case *shape) {
  int events = shape->size[0], columns = shape->size[2];
  size_t cells = (size_t)shape->size[1] * columns, results = events * cells;
  bool from_host = shape->variant == HOST_ARRAYS;
  BufferPlace place = from_host ? ON_HOST : ON_DEVICE;
  trial_set_int(trial, "events", events);
  trial_set_int(trial, "rows", shape->size[1]);
  trial_set_int(trial, "columns", columns);
  trial_set_real(trial, "from_host", from_host);
  trial_set_items(trial, events, "events");
  draw_settings(trial, shape);
  float *pedestals = trial_buffer(
      trial, (Buffer){"pedestals", BUFFER_INPUT, TYPE_FLOAT, cells, .fixed = true, .place = place});
  float *gains = trial_buffer(
      trial, (Buffer){"gains", BUFFER_INPUT, TYPE_FLOAT, cells, .fixed = true, .place = place});
  unsigned char *is_dead = trial_buffer(
      trial, (Buffer){"is_dead", BUFFER_INPUT, TYPE_BYTE, cells, .fixed = true, .place = place});
  int *samples =
      trial_buffer(trial, (Buffer){"samples", BUFFER_INPUT, TYPE_INT, results * SAMPLES,
                                   .record = cells * SAMPLES, .whole = true, .place = place});
  trial_buffer(trial, (Buffer){"energies", BUFFER_OUTPUT, TYPE_FLOAT, results, .columns = columns,
                               .whole = true, .place = place});
  if (from_host)
    trial_buffer(trial,
                 (Buffer){"status", BUFFER_OUTPUT, TYPE_BYTE, STATUS_BYTES, .place = ON_HOST});
  else
    trial_buffer(trial, (Buffer){"scratch", BUFFER_SCRATCH, TYPE_FLOAT, .count = results});
  if (case_is_sampled(shape)) return;
  draw_constants(trial_random(trial), shape, pedestals, gains, is_dead);
  for (int event = 0; event < events; event++)
    for (size_t cell = 0; cell < cells; cell++)
      draw_samples(trial_random(trial), shape, pedestals[cell],
                   &samples[event * cells * SAMPLES + cell]);
}

// The reference makes any one of these mistakes on request, to see whether the answer made it.
typedef enum {
  NO_MISTAKE,
  NO_WEIGHTS,
  SAMPLES_SIDE_BY_SIDE,
  FIRST_EVENT,
  NO_CONSTANTS,
  NO_PEDESTAL,
  PEDESTAL_ONCE,
  WHOLE_PEDESTAL,
  NO_GAIN,
  DEAD_AS_LIVE,
  DEAD_AS_ZERO,
  MEAN_OF_FOUR,
  MEAN_WITH_DEAD,
  NO_WRAP,
  WRAP_INTO_NEXT_ROW,
  ROWS_WRAP,
  NO_THRESHOLD,
  OWN_ENERGY_ONLY,
  NEIGHBOURS_ONLY,
  DEAD_KEEP_NONE,
  STRICTLY_ABOVE,
  MISSING_AS_ZERO,
  MISTAKES
} Mistake;

static const char *const causes[MISTAKES] = {
    [NO_WEIGHTS] = "The samples were added up without their weights.",
    [SAMPLES_SIDE_BY_SIDE] =
        "A cell's samples were taken to lie side by side. They are a whole grid "
        "of cells apart: see the layout in calibrate.h.",
    [FIRST_EVENT] = "Every event has the first one's energies: the index into samples leaves the "
                    "event out.",
    [NO_CONSTANTS] = "Neither pedestals nor gains were applied. Rule 1 needs both from here on.",
    [NO_PEDESTAL] = "The pedestals were not subtracted.",
    [PEDESTAL_ONCE] =
        "The pedestal was subtracted once, from the weighted sum. It is part of every "
        "sample, and the weights do not add up to 1.",
    [WHOLE_PEDESTAL] = "The pedestals lost their fractions: one passes through an integer.",
    [NO_GAIN] = "The gains were not applied.",
    [DEAD_AS_LIVE] = "Dead cells were treated as live ones. Their own samples mean nothing: see "
                     "rule 2.",
    [DEAD_AS_ZERO] = "Dead cells got 0, though they have live neighbours: see rule 2.",
    [MEAN_OF_FOUR] = "A dead cell's sum was divided by 4. The mean is over its live neighbours "
                     "alone, and it may have fewer.",
    [MEAN_WITH_DEAD] = "A dead cell's mean includes neighbours that are dead themselves.",
    [NO_WRAP] =
        "The first and the last column were not taken as neighbours. The grid is a cylinder.",
    [WRAP_INTO_NEXT_ROW] =
        "At the end of a row, the neighbour was taken from another row. Adding 1 "
        "to a cell's number does not wrap round the cylinder.",
    [ROWS_WRAP] =
        "The first and the last row were taken as neighbours. Only the columns wrap round.",
    [NO_THRESHOLD] = "No cell was set to 0: rule 3 is missing.",
    [OWN_ENERGY_ONLY] = "A cell was kept only if its own energy reaches the threshold. A "
                        "neighbour's is enough too.",
    [NEIGHBOURS_ONLY] = "A cell was kept only if a neighbour reaches the threshold. Its own energy "
                        "is enough too.",
    [DEAD_KEEP_NONE] = "Rule 3 passed over dead neighbours. Their energies from rule 2 count like "
                       "any others, so they must be known by then.",
    [STRICTLY_ABOVE] = "An energy that equals the threshold was taken to be too low.",
    [MISSING_AS_ZERO] =
        "Rule 3 saw an energy of 0 that no cell has, and 0 is above this threshold. "
        "Does a maximum start at 0, or a missing neighbour count as 0?",
};

typedef struct {
  Inputs in;
  Mistake mistake;
  int event;          // whose energies are held, or -1
  Expected *energies; // by rules 1 and 2
} Model;

// The tolerance is 16 roundings of the sum of the terms' sizes, which covers any order of adding.
static Expected measure(const Model *model, int event, int cell) {
  const Inputs *in = &model->in;
  Mistake mistake = model->mistake;
  const int *samples =
      in->samples + (size_t)(mistake == FIRST_EVENT ? 0 : event) * SAMPLES * in->cells;
  double pedestal = mistake == WHOLE_PEDESTAL ? floorf(in->pedestals[cell]) : in->pedestals[cell];
  double gain = mistake == NO_GAIN || mistake == NO_CONSTANTS ? 1 : in->gains[cell];
  double height = mistake == PEDESTAL_ONCE ? -pedestal : 0, size = 0;
  if (mistake == NO_PEDESTAL || mistake == NO_CONSTANTS || mistake == PEDESTAL_ONCE) pedestal = 0;
  for (int s = 0; s < SAMPLES; s++) {
    double weight = mistake == NO_WEIGHTS ? 1 : in->weights[s];
    int sample =
        samples[mistake == SAMPLES_SIDE_BY_SIDE ? cell * SAMPLES + s : s * in->cells + cell];
    height += weight * (sample - pedestal);
    size += fabs(weight) * (sample + pedestal);
  }
  return (Expected){gain * height, 0x1p-20 * gain * size};
}

static int find_neighbours(const Model *model, int cell, int found[4]) {
  int columns = model->in.columns, cells = model->in.cells, column = cell % columns, count = 0;
  for (int step = -1; step <= 1; step += 2) {
    int beside = cell - column + (column + step + columns) % columns, above = cell + step * columns;
    if (model->mistake == WRAP_INTO_NEXT_ROW) beside = cell + step;
    if (model->mistake == NO_WRAP && beside != cell + step) beside = -1;
    if (model->mistake == ROWS_WRAP) above = (above + cells) % cells;
    if (beside >= 0 && beside < cells) found[count++] = beside;
    if (above >= 0 && above < cells) found[count++] = above;
  }
  return count;
}

static Expected estimate(const Model *model, int event, int cell) {
  int others[4], count = find_neighbours(model, cell, others), live = 0;
  Expected total = {0};
  for (int i = 0; i < count && model->mistake != DEAD_AS_ZERO; i++) {
    if (model->in.is_dead[others[i]] && model->mistake != MEAN_WITH_DEAD) continue;
    Expected energy = measure(model, event, others[i]);
    total = (Expected){total.value + energy.value, total.tolerance + energy.tolerance};
    live++;
  }
  if (model->mistake == MEAN_OF_FOUR) live = 4;
  return (Expected){ratio(total.value, live), ratio(total.tolerance, live)};
}

static bool is_kept(const Model *model, int cell) {
  Mistake mistake = model->mistake;
  int others[4], count = mistake == OWN_ENERGY_ONLY ? 0 : find_neighbours(model, cell, others);
  double highest = mistake == NEIGHBOURS_ONLY ? -INFINITY : model->energies[cell].value;
  for (int i = 0; i < count; i++)
    if (mistake != DEAD_KEEP_NONE || !model->in.is_dead[others[i]])
      highest = fmax(highest, model->energies[others[i]].value);
  if (mistake == STRICTLY_ABOVE) return highest > model->in.threshold;
  return mistake == NO_THRESHOLD || highest >= model->in.threshold ||
         (mistake == MISSING_AS_ZERO && count < 4 && model->in.threshold <= 0);
}

static Expected result(void *context, size_t index) {
  Model *model = context;
  int event = (int)(index / model->in.cells), cell = (int)(index % model->in.cells);
  for (int i = 0; event != model->event && i < model->in.cells; i++)
    model->energies[i] = model->in.is_dead[i] && model->mistake != DEAD_AS_LIVE
                             ? estimate(model, event, i)
                             : measure(model, event, i);
  model->event = event;
  return is_kept(model, cell) ? model->energies[cell] : (Expected){0};
}

static void describe_first_wrong_cell(Trial *trial, Model *model) {
  const Inputs *in = &model->in;
  const float *energies = trial_output(trial, "energies");
  size_t i = 0;
  while (fabs(energies[i] - result(model, i).value) <= result(model, i).tolerance) i++;
  int cell = (int)(i % in->cells);
  const char *kind = in->is_dead[cell] ? "dead" : "live";
  if (never_written(&energies[i]) && i == 0 && never_written(&energies[in->events * in->cells - 1]))
    trial_cause(trial, trial_case(trial)->variant == HOST_ARRAYS
                           ? "Nothing was copied back to energies."
                           : "No result was stored in energies. Start with one kernel that applies "
                             "rule 1 to every cell.");
  else
    trial_cause(
        trial,
        "The first wrong value is of event %d, row %d, column %d. That cell is %s, its energy "
        "by rule %d is %.7g, and rule 3 %s (the threshold is %.7g).",
        model->event, cell / in->columns, cell % in->columns, kind, 1 + in->is_dead[cell],
        model->energies[cell].value, is_kept(model, cell) ? "keeps it" : "sets it to 0",
        in->threshold);
}

static Inputs inputs_of(const Trial *trial) {
  const int *size = trial_case(trial)->size;
  Inputs in = {size[0],
               size[1],
               size[2],
               size[1] * size[2],
               .threshold = trial_real(trial, "threshold"),
               .pedestals = trial_input(trial, "pedestals"),
               .gains = trial_input(trial, "gains"),
               .is_dead = trial_input(trial, "is_dead"),
               .samples = trial_input(trial, "samples")};
  for (int s = 0; s < SAMPLES; s++) {
    char name[16];
    snprintf(name, sizeof name, "weights[%d]", s);
    in.weights[s] = trial_real(trial, name);
  }
  return in;
}

static void verify(Trial *trial) {
  const char *status = trial_real(trial, "from_host") ? trial_output(trial, "status") : NULL;
  if (status && strncmp(status, "cudaSuccess", STATUS_BYTES) != 0) {
    trial_wrong(trial, "calibrate_from_host returned %.*s", STATUS_BYTES, status);
    return;
  }
  Model model = {inputs_of(trial), .event = -1};
  model.energies = trial_scratch(trial, model.in.cells * sizeof(Expected));
  if (expect_values(trial, "energies", result, &model)) return;
  // The match with no mistake means that the output changed while it was being judged.
  for (model.mistake = NO_MISTAKE; model.mistake < MISTAKES; model.mistake++) {
    model.event = -1;
    if (!output_matches(trial, "energies", result, &model)) continue;
    if (causes[model.mistake]) trial_cause(trial, "%s", causes[model.mistake]);
    return;
  }
  model.mistake = NO_MISTAKE;
  model.event = -1;
  describe_first_wrong_cell(trial, &model);
}

static void technique(Trial *trial) {
  Inputs in = inputs_of(trial);
  size_t live = 0;
  for (int cell = 0; cell < in.cells; cell++) live += !in.is_dead[cell];
  require_parallel_work(trial, live * in.events * SAMPLES * sizeof(int));
}

const Exercise exercise = {
    .position = 90,
    .title = "project: from a calorimeter's raw samples to energies",
    .entry_points = {"calibrate_on_device", "calibrate_from_host"},
    CASES(cases),
    .milestones =
        {
            [PULSES] = {"pulses",
                        "calibrate_on_device gives each cell of one event the weighted sum "
                        "of its samples. Pedestals are 0, gains are 1, no cell is dead, "
                        "and all are kept."},
            [CONSTANTS] = {"pedestals and gains", "Rule 1 holds in full, for many events."},
            [DEAD_CELLS] = {"dead cells",
                            "Rule 2 holds: a dead cell gets the mean of its live neighbours."},
            [THRESHOLD] = {"threshold", "Rule 3 holds: a cell becomes 0 unless it or a neighbour "
                                        "reaches the threshold."},
            [FROM_HOST] = {"from the host",
                           "calibrate_from_host gives the same results for arrays in host memory."},
            [ANY_INPUT] = {"any input", "All that the contract allows works: no events, one row, "
                                        "long rows, many cells, and a threshold below 0."},
        },
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.8,
    .releases_all = true,
};
