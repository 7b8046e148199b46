#include "grader/check.h"
#include "week02/checking/pixel_modules.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PLACES = SIDE * SIDE, MOST_CHARGE = 1023, CLUSTER_INTS = sizeof(Cluster) / sizeof(int) };

enum { ONE_MODULE, MANY_MODULES, NEIGHBOURS, CHAINS, BUSY_MODULES, ANY_INPUT };

// The sizes are the modules, and about how many pixels each has. The variant is a ModuleKind.
static const Case cases[] = {
    {{1, 1}, .variant = LONE_PIXELS, .milestone = ONE_MODULE},
    {{1, 5}, .variant = LONE_PIXELS, .milestone = ONE_MODULE},
    {{1, 31}, .variant = LONE_PIXELS, .milestone = ONE_MODULE},
    {{2, 3}, .variant = LONE_PIXELS, .milestone = MANY_MODULES},
    {{9, 30}, .variant = LONE_PIXELS, .milestone = MANY_MODULES},
    {{1, 2}, .variant = SQUARES, .milestone = NEIGHBOURS},
    {{1, 8}, .variant = SQUARES, .milestone = NEIGHBOURS},
    {{4, 28}, .variant = SQUARES, .milestone = NEIGHBOURS},
    {{2}, .variant = EDGES, .note = "pixels on the edges", .milestone = NEIGHBOURS},
    {{3, 20}, .variant = STREAKS, .milestone = CHAINS},
    {{1}, .variant = HOOKS, .note = "a ring, a V and a comb", .milestone = CHAINS},
    {{1, 120}, .variant = SNAKE, .note = "one winding chain", .milestone = CHAINS},
    {{2, 300}, .variant = STREAKS, .milestone = BUSY_MODULES},
    // Its chains are short, so that the emulator can finish even a design that compares all pairs.
    {{1, 1100}, .variant = SQUARES, .milestone = BUSY_MODULES},
    {{1}, .variant = LATTICE, .note = "1,024 clusters in a module", .milestone = BUSY_MODULES},
    {{80, 24}, CASE_TECHNIQUE, STREAKS, .milestone = BUSY_MODULES},
    {{0}, .milestone = ANY_INPUT},
    {{3, 0}, .note = "all modules empty", .milestone = ANY_INPUT},
    {{300, 20}, .variant = MOSTLY_EMPTY, .note = "most modules empty", .milestone = ANY_INPUT},
    {{2, 6}, .variant = STREAKS, .note = "after calls with more pixels", .milestone = ANY_INPUT},
    {{3}, CASE_LARGE, FULL, "every pixel has fired"},
    {{3, PLACES}, CASE_LARGE, SNAKE, "one chain through the whole module"},
    {{20000, 8}, CASE_LARGE, STREAKS},
    {{16000}, CASE_TIMED, MIXED},
    {{1, 1100}, CASE_LONG, STREAKS},
    {{65}, CASE_LONG, LATTICE, "more pixels and clusters than 16 bits can count"},
    {{1}, CASE_LONG, FULL, "every pixel has fired"},
    {{1, PLACES}, CASE_LONG, SNAKE, "one chain through the whole module"},
    {{20000, 125}, CASE_LONG, SAME_CORNER, "most modules empty"},
};

// The modules are drawn twice: to count their pixels, and to list them.
static int count_pixels(Random random, const Case *shape, Module *module) {
  int count = 0;
  for (int index = 0; index < shape->size[0]; index++) {
    draw_module(module, &random, shape->variant, index, shape->size[1]);
    count += module->count;
  }
  return count;
}

static void prepare(Trial *trial, const Case *shape) {
  Random *random = trial_random(trial);
  Module *module = trial_scratch(trial, sizeof *module);
  size_t modules = shape->size[0], count = count_pixels(*random, shape, module);
  trial_set_int(trial, "modules", (int)modules);
  trial_set_int(trial, "pixels", (int)count);
  trial_set_items(trial, (double)count, "pixels");
  trial_set_traffic(trial, (2.0 + sizeof(int)) * count);
  int *first =
      trial_buffer(trial, (Buffer){"first", BUFFER_INPUT, TYPE_INT, modules + 1, .fixed = true});
  unsigned char *rows =
      trial_buffer(trial, (Buffer){"rows", BUFFER_INPUT, TYPE_BYTE, count, .fixed = true});
  unsigned char *columns =
      trial_buffer(trial, (Buffer){"columns", BUFFER_INPUT, TYPE_BYTE, count, .fixed = true});
  int *charges = trial_buffer(trial, (Buffer){"charges", BUFFER_INPUT, TYPE_INT, .count = count});
  trial_buffer(trial, (Buffer){"scratch", BUFFER_SCRATCH, TYPE_INT,
                               .count = SCRATCH_INTS * (count + modules)});
  trial_buffer(trial, (Buffer){"clusters", BUFFER_OUTPUT, TYPE_INT, count * CLUSTER_INTS,
                               .record = CLUSTER_INTS, .is_queue = true});
  trial_buffer(trial, (Buffer){"cluster_count", BUFFER_OUTPUT, TYPE_INT, .count = 1});
  for (size_t index = 0; index < modules; index++) {
    draw_module(module, random, shape->variant, (int)index, shape->size[1]);
    for (int i = 0; i < module->count; i++) {
      rows[first[index] + i] = module->places[i] / SIDE;
      columns[first[index] + i] = module->places[i] % SIDE;
    }
    first[index + 1] = first[index] + module->count;
  }
  for (size_t i = 0; i < count; i++)
    charges[i] = i % 16 == 3 ? MOST_CHARGE : i % 16 == 9 ? 1 : random_int(random, 2, MOST_CHARGE);
}

// The reference makes any one of these mistakes on request, to see whether the answer made it.
typedef enum {
  NO_MISTAKE,
  NOT_JOINED,
  SIDES_ONLY,
  ROWS_RUN_ON,
  UNWEIGHTED,
  WHOLE_CENTRE,
  NOT_DIVIDED,
  SWAPPED,
  MISTAKES
} Mistake;

static const char *const causes[MISTAKES] = {
    [NOT_JOINED] = "Each pixel was reported by itself, though some touch.",
    [SIDES_ONLY] = "Pixels that touch at a corner were not joined. A pixel has eight neighbours.",
    [ROWS_RUN_ON] =
        ("A pixel in the last column was joined to one in the first. In an image that is "
         "one array, the next element after a row's end belongs to the next row."),
    [UNWEIGHTED] = "The centre is the plain mean of the pixels. Each must count by its charge.",
    [WHOLE_CENTRE] = "The centre has lost its fraction, as in a division of two ints.",
    [NOT_DIVIDED] = "The weighted sums were not divided by the cluster's charge.",
    [SWAPPED] = "Row and column are swapped.",
};

typedef struct {
  int size, charge;
  double row, column;
  int place; // of one of its pixels
  bool is_reported;
} TrueCluster;

typedef struct {
  Pixels pixels;
  const Cluster *reported;
  int *latest, *earlier; // lists of each module's reported clusters, by index + 1
  int charge_at[PLACES]; // all 0 between modules
  TrueCluster right[PLACES];
  int right_count;
} Judging;

// A flood fill, which takes each pixel out of the image as it reaches it.
static TrueCluster flood(int charge_at[PLACES], int start, Mistake mistake) {
  TrueCluster cluster = {.place = start};
  int places[PLACES], charges[PLACES];
  places[0] = start, charges[0] = charge_at[start], charge_at[start] = 0;
  for (int reached = 1; cluster.size < reached; cluster.size++) {
    int row = places[cluster.size] / SIDE, column = places[cluster.size] % SIDE;
    int weight = mistake == UNWEIGHTED ? 1 : charges[cluster.size];
    cluster.charge += charges[cluster.size];
    cluster.row += weight * row;
    cluster.column += weight * column;
    for (int way = 0; way < 9 && mistake != NOT_JOINED; way++) {
      int beside = column + way % 3 - 1, other = (row + way / 3 - 1) * SIDE + beside;
      if ((beside < 0 || beside >= SIDE) && mistake != ROWS_RUN_ON) continue;
      if (other < 0 || other >= PLACES || !charge_at[other]) continue;
      if (mistake == SIDES_ONLY && way % 2 == 0) continue;
      places[reached] = other, charges[reached++] = charge_at[other], charge_at[other] = 0;
    }
  }
  return cluster;
}

static void find_true_clusters(Judging *judging, int module, Mistake mistake) {
  const Pixels *pixels = &judging->pixels;
  int begin = pixels->first[module], end = pixels->first[module + 1];
  for (int i = begin; i < end; i++)
    judging->charge_at[pixels->rows[i] * SIDE + pixels->columns[i]] = pixels->charges[i];
  judging->right_count = 0;
  for (int i = begin; i < end; i++) {
    int place = pixels->rows[i] * SIDE + pixels->columns[i];
    if (!judging->charge_at[place]) continue;
    TrueCluster cluster = flood(judging->charge_at, place, mistake);
    double whole = mistake == NOT_DIVIDED  ? 1
                   : mistake == UNWEIGHTED ? cluster.size
                                           : cluster.charge;
    double row = cluster.row / whole, column = cluster.column / whole;
    if (mistake == WHOLE_CENTRE) row = floor(row), column = floor(column);
    cluster.row = mistake == SWAPPED ? column : row;
    cluster.column = mistake == SWAPPED ? row : column;
    judging->right[judging->right_count++] = cluster;
  }
}

// That is two roundings of a float the size of SIDE for each pixel, and eight more, which covers
// float sums in any order.
static bool fits(const Cluster *got, const TrueCluster *right) {
  double tolerance = (right->size + 4) * 0x1p-23 * SIDE;
  return got->charge == right->charge && got->size == right->size &&
         fabs(got->row - right->row) <= tolerance && fabs(got->column - right->column) <= tolerance;
}

// What is left over when a module's reported clusters are paired with its true ones.
typedef struct {
  const Cluster *stray;
  const TrueCluster *missing;
  int clusters, pixels; // reported
  bool is_repeat;       // the stray one is right, but has been reported before
} Leftovers;

static Leftovers pair_up(Judging *judging, int module, Mistake mistake) {
  find_true_clusters(judging, module, mistake);
  Leftovers left = {0};
  TrueCluster *end = judging->right + judging->right_count;
  for (int link = judging->latest[module]; link; link = judging->earlier[link - 1]) {
    const Cluster *got = &judging->reported[link - 1];
    TrueCluster *right = judging->right;
    bool is_known = false;
    for (; right < end && (!fits(got, right) || right->is_reported); right++)
      is_known |= fits(got, right);
    if (right < end)
      right->is_reported = true;
    else
      left.stray = got, left.is_repeat = is_known;
    left.clusters++;
    left.pixels += got->size > 0 && got->size <= PLACES ? got->size : PLACES + 1;
  }
  // The one to set beside the stray is the one that is most like it.
  for (const TrueCluster *right = judging->right; right < end; right++)
    if (!right->is_reported &&
        (!left.missing || (left.stray && right->charge == left.stray->charge)))
      left.missing = right;
  return left;
}

static void describe(Trial *trial, const Judging *judging, int module, const Leftovers *left) {
  char stray[200] = "", missing[200] = "";
  const Cluster *got = left->stray;
  const TrueCluster *right = left->missing;
  if (got)
    snprintf(stray, sizeof stray,
             "; clusters[%d] (size %d, charge %d, row %.7g, column %.7g) is %s",
             (int)(got - judging->reported), got->size, got->charge, got->row, got->column,
             left->is_repeat ? "there twice" : "none of them");
  if (right)
    snprintf(missing, sizeof missing,
             "; that of the pixel at row %d, column %d (size %d, charge %d, row %.7g, column %.7g) "
             "is missing",
             right->place / SIDE, right->place % SIDE, right->size, right->charge, right->row,
             right->column);
  trial_wrong(trial, "module %d has %d cluster%s, and the answer lists %d%s%s", module,
              judging->right_count, judging->right_count == 1 ? "" : "s", left->clusters, stray,
              missing);
  if (!got) return;
  bool same_charge = right && right->charge == got->charge;
  trial_blame(trial, "clusters[%d].%s", (int)(got - judging->reported),
              !same_charge                         ? "charge"
              : right->size != got->size           ? "size"
              : fabs(right->row - got->row) < 1e-4 ? "column"
                                                   : "row");
}

static const char *general_cause(const Judging *judging, int module, const Leftovers *left) {
  int pixels = judging->pixels.first[module + 1] - judging->pixels.first[module];
  if (left->is_repeat)
    return "A cluster was reported more than once. Just one thread may speak for it.";
  if (left->clusters == 0)
    return "No cluster of that module is in the list. See whether the grid reaches it, whether "
           "`module` is set, and whether two modules use the same slots.";
  if (left->pixels < pixels)
    return "The sizes add up to fewer pixels than the module has. See whether each pixel knows its "
           "whole cluster by the time that it is counted, whether a block copes with more pixels "
           "and clusters than it has threads, and whether threads overwrite each other's sums or "
           "slots.";
  if (left->pixels > pixels)
    return "The sizes add up to more pixels than the module has. Either pixels are counted more "
           "than once or in the wrong module, or a sum did not start at 0.";
  if (left->clusters > judging->right_count)
    return "Every pixel is counted once, but a cluster is in pieces. Its pixels may be joined only "
           "through a long chain, which can lead in any direction.";
  if (left->clusters < judging->right_count)
    return "Every pixel is counted once, but clusters that do not touch were joined.";
  return "The number of clusters and of pixels is right, so look at the sums: their types, where "
         "they start, and whether they are complete when they are read.";
}

static void judge_module(Trial *trial, size_t index, void *context) {
  Judging *judging = context;
  int module = (int)index;
  Leftovers left = pair_up(judging, module, NO_MISTAKE);
  if (!left.stray && !left.missing) return;
  describe(trial, judging, module, &left);
  const char *cause = general_cause(judging, module, &left);
  if (trial_case(trial)->variant == SAME_CORNER && left.clusters > 0)
    cause = "Fewer modules were right. If a block takes several modules in turn, see whether it "
            "clears all that one has left behind before it starts on the next.";
  for (Mistake mistake = MISTAKES - 1; mistake > NO_MISTAKE; mistake--) {
    left = pair_up(judging, module, mistake);
    if (!left.stray && !left.missing) cause = causes[mistake];
  }
  trial_cause(trial, "%s", cause);
}

static bool count_is_possible(Trial *trial, const int *count) {
  int pixels = trial_int(trial, "pixels");
  if (*count >= 0 && *count <= pixels) return true;
  if (never_written(count)) {
    trial_wrong(trial, "*cluster_count was never written");
    trial_cause(trial, pixels
                           ? "Start with the list: give each cluster a slot, and count them."
                           : "With no pixels there are 0 clusters, and that must be stored too.");
  } else {
    trial_wrong(trial, "*cluster_count is %d, but there are only %d pixels", *count, pixels);
    trial_cause(trial, "The count holds garbage on entry. Set it before any thread adds to it, and "
                       "count each cluster once.");
  }
  return false;
}

static bool sort_by_module(Trial *trial, Judging *judging, int count) {
  for (int i = 0; i < count; i++) {
    const int *module = &judging->reported[i].module;
    if (*module >= 0 && *module < judging->pixels.modules) {
      judging->earlier[i] = judging->latest[*module];
      judging->latest[*module] = i + 1;
    } else if (never_written(module)) {
      trial_wrong(trial, "clusters[%d].module was never written, but *cluster_count is %d", i,
                  count);
      trial_cause(trial, "The list has a gap. Each slot that is counted must be filled: see that "
                         "no two clusters take the same one.");
      return false;
    } else {
      trial_wrong(trial, "clusters[%d].module is %d, and there is no such module", i, *module);
      return false;
    }
  }
  return true;
}

static void verify(Trial *trial) {
  const int *count = trial_output(trial, "cluster_count");
  if (!count_is_possible(trial, count)) return;
  Judging *judging = trial_scratch(trial, sizeof *judging);
  judging->pixels = (Pixels){trial_int(trial, "modules"),   trial_int(trial, "pixels"),
                             trial_input(trial, "first"),   trial_input(trial, "rows"),
                             trial_input(trial, "columns"), trial_input(trial, "charges")};
  judging->reported = trial_output(trial, "clusters");
  judging->latest = trial_scratch(trial, judging->pixels.modules * sizeof(int));
  judging->earlier = trial_scratch(trial, *count * sizeof(int));
  if (sort_by_module(trial, judging, *count))
    judge_records(trial, judging->pixels.modules, judge_module, judging);
}

static void technique(Trial *trial) {
  require_parallel_work(trial, trial_int(trial, "pixels") * (2 + sizeof(int)));
}

const Exercise exercise = {
    .position = 90,
    .title = "project: join touching pixels into clusters",
    .entry_points = {"find_clusters"},
    CASES(cases),
    .milestones =
        {
            [ONE_MODULE] = {"lone pixels",
                            "In one module of up to 31 pixels, of which no two touch, "
                            "each is listed as a cluster, and they are counted."},
            [MANY_MODULES] = {"many modules",
                              "The lone pixels of several modules go into one list."},
            [NEIGHBOURS] = {"neighbours", "Up to four pixels that all touch each other become one "
                                          "cluster, with its size, charge and centre."},
            [CHAINS] = {"chains", "Clusters of any shape are found whole, however long the chain "
                                  "between two of their pixels is."},
            [BUSY_MODULES] = {"busy modules", "A module may have over a thousand pixels, and 1,024 "
                                              "clusters."},
            [ANY_INPUT] = {"any input", "Modules may be empty, there may be none, and nothing is "
                                        "left over from the call before."},
        },
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 4,
    .releases_all = true,
};
