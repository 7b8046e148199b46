#include "week04/checking/finder_case.h"
#include "week04/checking/stage_rules.h"

enum { SCENE_WIDE_WINDOWS = SCENE_COUNT };

// In the last scene, the sizes are the hits of its two layers, and a window holds a sixteenth.
static const float WIDE_REACH = HALF_TURN / 16;

static const Case cases[] = {
    {.size = {0, 0}},
    {.size = {1, 0}},
    {.size = {2, 1}},
    {.size = {7, 1}},
    {.size = {30, 35}},
    {{45, 2}, .variant = SCENE_JET, .note = "a jet where phi wraps around"},
    {{13, 3}, .variant = SCENE_HOLES, .note = "layer_reach = 2"},
    {{12, 0}, .variant = SCENE_GAP, .note = "layer_reach = 2, and an empty layer"},
    {{3, 1}, .variant = SCENE_DEEP},
    {{0}, .variant = SCENE_FLAT},
    {{1, 1}, .variant = SCENE_FLAT},
    {{1}, .variant = SCENE_FLAT},
    {{2}, .variant = SCENE_FLAT, .note = "nothing is cut, so a window is a whole layer"},
    {.variant = SCENE_LEAPS, .note = "layer_reach = 3"},
    {{3}, .variant = SCENE_CHAINS},
    {{3, 14}, .variant = SCENE_CHAINS, .note = "layer_reach = 15"},
    {{300}, .variant = SCENE_FAN, .note = "one hit makes 300 cells"},
    {{7, 1}, .note = BESIDE_ANOTHER},
    {{0, 0, ROOM_EXACT}, .variant = SCENE_LEAPS, .note = "just enough room"},
    {{0, 0, ROOM_ONE_SHORT}, .variant = SCENE_LEAPS, .note = "one cell more than room"},
    {{30, 10, ROOM_EXACT}, .note = "just enough room"},
    {{30, 10, ROOM_HALF}, .note = "more cells than room"},
    {{5, 0, ROOM_NONE}, .note = "no room at all"},
    {{401, 3001}, CASE_TECHNIQUE, SCENE_WIDE_WINDOWS, "wide windows"},
    {{33000}, .variant = SCENE_FAN, .note = "one hit makes 33,000 cells"},
    {{33000}, .variant = SCENE_LATE, .note = "only the last few hits make cells"},
    {{1 << 20, 1}, .use = CASE_SAMPLED},
    {{(1 << 17) + (1 << 15), 1 << 15, ROOM_HALF},
     .use = CASE_SAMPLED,
     .note = "2^32 cells, of which other blocks have counted half, so that an int holds no slot"},
    {{MAX_EVENT_HITS}, .use = CASE_SHAPES},
    {{200, 50}, CASE_LARGE, SCENE_PILE_UP, NULL},
    // In a real event's narrow windows, a thread for each hit is nearly as fast as a warp.
    {{2048, 30000}, CASE_TIMED, SCENE_WIDE_WINDOWS, "wide windows"},
    {{360, 50}, CASE_BENCH, SCENE_WEDGE, "200 collisions"},
};

static FinderCase draw_wide_windows(Trial *trial, const Case *shape) {
  int count = shape->size[0] + shape->size[1];
  SpacePoint *points = trial_scratch(trial, count * sizeof *points);
  for (int i = 0; i < count; i++) {
    int layer = i >= shape->size[0];
    double r = layer ? 72 : 32, phi = random_real(trial_random(trial), -HALF_TURN, HALF_TURN);
    double z = r * random_real(trial_random(trial), -3, 3);
    points[i] = (SpacePoint){r * cos(phi), r * sin(phi), z, layer};
  }
  FinderCase in = {.cuts = cuts_open()};
  in.cuts.max_cell_dphi = WIDE_REACH;
  in.cuts.max_z0 = 20;
  if (!event_build(points, count, 2, trial_scratch(trial, event_bytes(count)), &in.event)) abort();
  declare_event(trial, in);
  return in;
}

static int cell_order(const void *first, const void *second) {
  const Cell *a = first, *b = second;
  if (a->inner != b->inner) return a->inner < b->inner ? -1 : 1;
  return (a->outer > b->outer) - (a->outer < b->outer);
}

static CellQueue cells_with(Trial *trial, FinderCase in, float widening) {
  CellQueue cells = reference_memory(trial, &in.event).cells;
  find_doublets_on_cpu(in.event, cuts_widened(in.cuts, widening), cells);
  return cells;
}

static void declare_largest(Trial *trial, int hits) {
  declare_empty_event(trial, hits);
  declare_output(trial, "cells.cells", (size_t)MAX_QUEUE_CAPACITY * sizeof(Cell));
  declare_output(trial, "cells.count", sizeof(QueueCount));
}

// The sizes are all hits, and those of the outer layer. Each layer's hits lie on one point, so
// every pair makes a cell.
static void declare_funnel(Trial *trial, const Case *shape) {
  int hits = shape->size[0], inner = hits - shape->size[1];
  float *arrays = trial_scratch(trial, 7 * sizeof(float) * hits);
  float *x = arrays, *r = arrays + 3 * (size_t)hits;
  for (int i = 0; i < hits; i++) {
    x[i] = r[i] = i < inner ? 40 : 80;
    memcpy(&arrays[6 * (size_t)hits + i], &(int){i >= inner}, sizeof(int));
  }
  declare_event(trial, (FinderCase){{hits, 2, {0, inner, hits}, {40, 80}, .x = x}, cuts_open()});
  trial_buffer(trial, (Buffer){"cells.cells", BUFFER_OUTPUT, TYPE_INT, .count = 2 * (size_t)inner,
                               .whole = shape->size[2] == ROOM_AMPLE, .is_queue = true});
  declare_output(trial, "cells.count", sizeof(QueueCount));
}

static void prepare(Trial *trial, const Case *shape) {
  declare_stage(trial, shape);
  trial_set_real(trial, "counted",
                 shape->use == CASE_SAMPLED && shape->size[2] == ROOM_HALF ? 0x1p31 : 0);
  if (shape->use == CASE_SHAPES) declare_largest(trial, shape->size[0]);
  if (shape->use == CASE_SAMPLED) declare_funnel(trial, shape);
  if (case_is_sampled(shape)) return;
  FinderCase in = shape->variant == SCENE_WIDE_WINDOWS ? draw_wide_windows(trial, shape)
                                                       : draw_event(trial, shape);
  int capacity = room_for(shape->size[2], *cells_with(trial, in, CUT_ROUNDING).count);
  trial_set_int(trial, "capacity", capacity);
  declare_output(trial, "cells.cells", capacity * sizeof(Cell));
  declare_output(trial, "cells.count", sizeof(QueueCount));
}

static void judge_cell(Trial *trial, FinderCase in, Cell cell) {
  const Event *event = &in.event;
  if (cell.inner < 0 || cell.inner >= event->hit_count || cell.outer < 0 ||
      cell.outer >= event->hit_count) {
    trial_wrong(trial, "a slot that the count includes holds no pair of hits");
    if (never_written(&cell.inner) || never_written(&cell.outer))
      trial_cause(trial, "It was never written. Take a slot only for a pair that has passed the "
                         "cuts, and then fill it.");
    return;
  }
  Hit inner = event_hit(event, cell.inner), outer = event_hit(event, cell.outer);
  Cuts wide = cuts_widened(in.cuts, CUT_ROUNDING);
  int apart = outer.layer - inner.layer;
  bool in_reach = apart >= 1 && apart <= in.cuts.layer_reach;
  if (in_reach && hits_make_cell(&wide, inner, outer)) return;
  trial_wrong(trial, "hit %d on layer %d and hit %d on layer %d were queued, but make no cell",
              cell.inner, inner.layer, cell.outer, outer.layer);
  if (apart < 0 && hits_make_cell(&wide, outer, inner))
    trial_cause(trial, "The inner hit and the outer one are swapped.");
  if (!in_reach)
    trial_cause(trial, "The outer hit must lie 1 to cuts.layer_reach layers further out. Store its "
                       "index in the event, which window_hit() gives, and not its place in the "
                       "window.");
  trial_cause(trial, "A window holds more than the cells: hits_make_cell() decides.");
}

// Of the cells of one kind, how many there are and how many are missing.
typedef struct {
  int all, missing;
} Tally;

static void judge_coverage(Trial *trial, FinderCase in, CellQueue sure, const Cell *found,
                           int count) {
  enum { SKIPS_A_LAYER, WRAPS, LATE_IN_WINDOW, ANY, KINDS };
  static const char *const causes[KINDS] = {
      "Only cells that skip a layer are missing. Go through every layer up to cuts.layer_reach.",
      "Only cells past the end of a layer are missing. A window may wrap around from pi to -pi, "
      "which window_hit() sees to.",
      "Only cells past the first 32 hits of a window are missing. Each lane must go on, 32 hits at "
      "a time, until the window ends.",
      "See that every inner hit gets a warp, and every hit of its window a lane."};
  Tally tallies[KINDS] = {{0}};
  Cell example = {0};
  for (const Cell *cell = sure.cells + *sure.count; cell-- > sure.cells;) {
    Hit inner = event_hit(&in.event, cell->inner);
    int layer = in.event.layer[cell->outer];
    PhiWindow window = phi_window(&in.event, &in.cuts, inner, layer);
    int place = cell->outer - window.first;
    bool wraps = place < 0;
    if (wraps) place += window.layer_end - window.layer_start;
    const bool is[KINDS] = {layer > inner.layer + 1, wraps, place >= 32, true};
    bool missing = !bsearch(cell, found, count, sizeof *cell, cell_order);
    for (int kind = 0; kind < KINDS; kind++) {
      tallies[kind].all += is[kind];
      tallies[kind].missing += is[kind] && missing;
    }
    if (missing) example = *cell;
  }
  if (tallies[ANY].missing == 0) return;
  trial_wrong(trial, "of %d cells, the queue lacks %d; the first joins hit %d to hit %d",
              tallies[ANY].all, tallies[ANY].missing, example.inner, example.outer);
  if (count == 0) trial_cause(trial, "No cell was queued.");
  for (int kind = 0; kind < ANY; kind++)
    if (tallies[kind].missing == tallies[ANY].missing && tallies[kind].missing == tallies[kind].all)
      trial_cause(trial, "%s", causes[kind]);
  trial_guess(trial, "%s", causes[ANY]);
}

static void verify(Trial *trial) {
  FinderCase in = declared_event(trial);
  int capacity = trial_int(trial, "capacity");
  QueueCount count = count_of(trial, "cells.count");
  CellQueue sure = cells_with(trial, in, 1 / CUT_ROUNDING);
  QueueCount most = *cells_with(trial, in, CUT_ROUNDING).count;
  // What a full queue holds is of no use, but it shows why an ample one has overflowed.
  if (most <= (QueueCount)capacity) {
    int stored = count < (QueueCount)capacity ? (int)count : capacity;
    Cell *found = trial_scratch(trial, (stored + 1) * sizeof(Cell));
    memcpy(found, trial_output(trial, "cells.cells"), stored * sizeof(Cell));
    qsort(found, stored, sizeof(Cell), cell_order);
    for (int i = 0; i < stored; i++) judge_cell(trial, in, found[i]);
    for (int i = 1; i < stored; i++) {
      if (cell_order(&found[i - 1], &found[i]) != 0) continue;
      trial_wrong(trial, "the cell from hit %d to hit %d was queued more than once", found[i].inner,
                  found[i].outer);
      trial_guess(trial, "Several threads test the same pair. Give each lane hits of its own.");
    }
    judge_coverage(trial, in, sure, found, stored);
  }
  expect_count(trial, "cells.count", count, *sure.count, most, capacity);
}

static void technique(Trial *trial) {
  const TraceLaunch *total = &trial_effects(trial)->total;
  const int *size = trial_case(trial)->size;
  double window = size[1] * WIDE_REACH / HALF_TURN, pairs = size[0] * window;
  require_stage(trial);
  require_at_least(trial, "values read per pair in a window",
                   ratio(total->counts.global_load.thread_bytes / 4.0, pairs), 1,
                   "Kernels did not look at the pairs, so the work was not done on the GPU.");
  require_at_most(
      trial, "sectors loaded per pair in a window", ratio(total->counts.global_load.sectors, pairs),
      6,
      "Far more is loaded than the windows hold. Look only at the hits of phi_window(), "
      "and give neighbouring lanes neighbouring hits.");
  require_at_most(trial, "busiest thread's accesses per hit of a window",
                  ratio(total->busiest_thread, window), 2,
                  "One thread goes through a whole window. Give each inner hit a warp, whose 32 "
                  "lanes share its window.");
}

const Exercise exercise = {
    .position = 10,
    .title = "pairs of hits: a warp for each inner hit",
    .entry_points = {"find_doublets"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
};
