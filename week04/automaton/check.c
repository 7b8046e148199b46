#include "week04/checking/finder_case.h"
#include "week04/checking/stage_rules.h"

// The fourth size is the Room of the cells that the stage is given.
static const Case cases[] = {
    {.size = {0, 0}},
    {.size = {0, 1}},
    {.size = {1, 0}},
    {.size = {9, 2}},
    {{25, 2}, .variant = SCENE_JET, .note = "a jet, whose tracks branch"},
    {{14, 3}, .variant = SCENE_HOLES, .note = "cells that skip a layer"},
    {{12, 0}, .variant = SCENE_GAP, .note = "an empty layer"},
    {{5, 1}, .variant = SCENE_DEEP},
    {{0}, .variant = SCENE_FLAT},
    {{2}, .variant = SCENE_FLAT},
    {.variant = SCENE_LEAPS, .note = "cells that skip two layers"},
    {{3}, .variant = SCENE_CHAINS, .note = "chains of every length"},
    {{300}, .variant = SCENE_FAN, .note = "cells with 300 neighbours"},
    {{100}, .variant = SCENE_SIEVE, .note = "100 cells start at one hit, and 66 are neighbours"},
    {{6200}, .variant = SCENE_SIEVE, .note = "a cell with over 4,096 neighbours"},
    {{66000}, .variant = SCENE_LATE, .note = "only the last few hits make cells"},
    {.variant = SCENE_LEAPS, .note = BESIDE_ANOTHER},
    {{0, 0, ROOM_EXACT, ROOM_EXACT}, .variant = SCENE_LEAPS, .note = "just enough room"},
    {{0, 0, ROOM_ONE_SHORT}, .variant = SCENE_LEAPS, .note = "one neighbour more than room"},
    {{30, 10, ROOM_EXACT, ROOM_EXACT}, .note = "just enough room"},
    {{30, 10, ROOM_HALF}, .note = "more neighbours than room"},
    {{4, 0, ROOM_HALF},
     .variant = SCENE_TWINS,
     .note = "a run of neighbours that only partly fits"},
    {{5, 0, ROOM_NONE}, .note = "no room for neighbours"},
    {{30, 10, ROOM_AMPLE, ROOM_HALF}, .note = "the queue of cells was full"},
    {{0, 0, ROOM_AMPLE, ROOM_ONE_SHORT},
     .variant = SCENE_LEAPS,
     .note = "the queue of cells was one short"},
    {{0, 0, ROOM_AMPLE, ROOM_SWAMPED},
     .variant = SCENE_LEAPS,
     .note = "the count of cells has passed 2^32"},
    {{0, 0, ROOM_AMPLE, ROOM_ONE_SHORT},
     .variant = SCENE_FAN,
     .note = "there was room for one cell"},
    {{5, 0, ROOM_AMPLE, ROOM_NONE}, .note = "there was no room for cells"},
    {{12, 10}, CASE_TECHNIQUE, SCENE_PILE_UP, NULL},
    {{520, 0, ROOM_AMPLE, ROOM_EXACT},
     .variant = SCENE_BUNDLE,
     .note = "more cells than the skeleton has threads"},
    {{520, 0, ROOM_NONE, ROOM_EXACT},
     .variant = SCENE_BUNDLE,
     .note = "more cells than the skeleton has threads, and no room for neighbours"},
    {.use = CASE_SHAPES},
    {{200, 50}, CASE_LARGE, SCENE_PILE_UP, NULL},
    {{360, 50}, CASE_TIMED, SCENE_WEDGE, "200 collisions"},
};

static FinderMemory graph_with(Trial *trial, FinderCase in, CellQueue cells, float widening) {
  FinderMemory memory = reference_memory(trial, &in.event);
  find_neighbours_on_cpu(in.event, cuts_widened(in.cuts, widening), cells, memory.graph,
                         memory.scratch);
  return memory;
}

static void prepare(Trial *trial, const Case *shape) {
  declare_stage(trial, shape);
  if (case_is_sampled(shape)) {
    declare_largest_graph(trial, BUFFER_OUTPUT);
    declare_output(trial, "scratch",
                   automaton_scratch_ints(MAX_EVENT_HITS, VAST_CAPACITY) * sizeof(int));
    return;
  }
  static const char *const arrays[] = {"graph.first_outer", "graph.outer_count", "graph.has_inner",
                                       "graph.states"};
  FinderCase in = draw_event(trial, shape);
  CellQueue cells = declare_cells(trial, in, shape->size[3]).cells;
  int capacity = room_for(shape->size[2], *graph_with(trial, in, cells, CUT_ROUNDING).graph.count);
  trial_set_int(trial, "graph.capacity", capacity);
  for (int i = 0; i < 4; i++) declare_output(trial, arrays[i], cells.capacity * sizeof(int));
  declare_output(trial, "graph.neighbours", capacity * sizeof(int));
  declare_output(trial, "graph.count", sizeof(QueueCount));
  trial_buffer(trial,
               (Buffer){"scratch", BUFFER_SCRATCH, TYPE_INT,
                        .count = automaton_scratch_ints(in.event.hit_count, cells.capacity)});
}

static bool has_neighbour(const CellGraph *graph, int cell, int other, int before) {
  for (int k = 0; k < before; k++)
    if (graph->neighbours[graph->first_outer[cell] + k] == other) return true;
  return false;
}

static bool run_is_inside(Trial *trial, const CellGraph *found, int cell) {
  int first = found->first_outer[cell], count = found->outer_count[cell];
  if (count == 0 || (count > 0 && first >= 0 && first <= found->capacity - count)) return true;
  if (never_written(&found->outer_count[cell])) {
    trial_wrong(trial, "graph.outer_count[%d] was never written", cell);
    trial_cause(trial, "Every cell needs one, also a cell with no neighbour. The grid may have "
                       "fewer threads than there are cells.");
  }
  trial_wrong(trial, "cell %d has %d neighbours from slot %d on, which is outside graph.neighbours",
              cell, count, first);
  trial_cause(trial, "A cell's run starts at what atomicAdd returns when it reserves its slots.");
  return false;
}

// Between the two graphs lie the pairs that are within rounding of a cut.
static bool judge_run(Trial *trial, const CellGraph *found, const CellGraph *sure,
                      const CellGraph *possible, int cell) {
  if (!run_is_inside(trial, found, cell)) return false;
  for (int k = 0; k < found->outer_count[cell]; k++) {
    const int *other = &found->neighbours[found->first_outer[cell] + k];
    if (has_neighbour(possible, cell, *other, possible->outer_count[cell]) &&
        !has_neighbour(found, cell, *other, k))
      continue;
    trial_wrong(trial, "the run of cell %d holds %d, which is no further outer neighbour of it",
                cell, *other);
    trial_cause(trial, never_written(other)
                           ? "That slot of graph.neighbours was never written."
                           : "A run holds the index of each cell that starts at this cell's outer "
                             "hit and passes cells_are_neighbours(). Its slots must lie side by "
                             "side, so reserve them all with one atomicAdd.");
    return false;
  }
  for (int k = 0; k < sure->outer_count[cell]; k++) {
    int other = sure->neighbours[sure->first_outer[cell] + k];
    if (has_neighbour(found, cell, other, found->outer_count[cell])) continue;
    trial_wrong(trial, "cell %d lacks its outer neighbour %d", cell, other);
    if (trial_case(trial)->size[2] == ROOM_EXACT && found->outer_count[cell] == 0 &&
        *found->count > 0)
      trial_cause(trial, "A run that ends exactly at graph.capacity still fits.");
    trial_cause(trial, *found->count == 0
                           ? "No neighbour was found for any cell. A cell's outer neighbours are "
                             "among the cells that start at its outer hit."
                           : "A cell may have several neighbours: walk the whole list "
                             "of the cells that start at its outer hit.");
    return false;
  }
  return true;
}

static void judge_inner_marks(Trial *trial, const CellGraph *found, int cell_count) {
  int *right = trial_scratch(trial, (cell_count + 1) * sizeof(int));
  for (int cell = 0; cell < cell_count; cell++)
    for (int k = 0; k < found->outer_count[cell]; k++)
      right[found->neighbours[found->first_outer[cell] + k]] = 1;
  for (int cell = 0; cell < cell_count; cell++) {
    if (found->has_inner[cell] == right[cell]) continue;
    trial_wrong(trial, "graph.has_inner[%d] is %d, and should be %d", cell, found->has_inner[cell],
                right[cell]);
    trial_guess(trial,
                "It starts at 0, and the cell that finds a neighbour sets the neighbour's to "
                "1, not its own.");
  }
}

// States are held against the answer's own graph, so that rounding at a cut cannot matter.
static void judge_states(Trial *trial, CellGraph found, int cell_count, int generations) {
  const int *states = found.states;
  int *gains = trial_scratch(trial, (cell_count + 1) * sizeof(int)), stopped_after = -1;
  found.states = trial_scratch(trial, (cell_count + 1) * sizeof(int));
  for (int generation = 0; generation < generations; generation++) {
    if (memcmp(states, found.states, cell_count * sizeof(int)) == 0) stopped_after = generation;
    evolve_on_cpu(found, cell_count, gains);
  }
  for (int cell = 0; cell < cell_count; cell++) {
    if (states[cell] == found.states[cell]) continue;
    trial_wrong(trial, "graph.states[%d] is %d, and should be %d", cell, states[cell],
                found.states[cell]);
    if (trial_case(trial)->variant == SCENE_BUNDLE)
      trial_guess(trial, "Every kernel must loop over the cells, since its grid has a fixed size.");
    if (stopped_after >= 0)
      trial_cause(trial, "All states are as after %d of the %d generations.", stopped_after,
                  generations);
    trial_guess(trial, "In a generation a cell gains 1 at most, however many neighbours share its "
                       "state. And every cell must decide before any changes.");
  }
}

static void verify(Trial *trial) {
  FinderCase in = declared_event(trial);
  CellQueue cells = declared_cells(trial);
  int cell_count = queue_length(cells.count, cells.capacity);
  QueueCount count = count_of(trial, "graph.count");
  CellGraph found = {(int *)trial_output(trial, "graph.first_outer"),
                     (int *)trial_output(trial, "graph.outer_count"),
                     (int *)trial_output(trial, "graph.has_inner"),
                     (int *)trial_output(trial, "graph.states"),
                     (int *)trial_output(trial, "graph.neighbours"),
                     &count,
                     trial_int(trial, "graph.capacity")};
  CellGraph sure = graph_with(trial, in, cells, 1 / CUT_ROUNDING).graph;
  CellGraph possible = graph_with(trial, in, cells, CUT_ROUNDING).graph;
  bool fits = *possible.count <= (QueueCount)found.capacity;
  for (int cell = 0; fits && cell < cell_count; cell++)
    if (!judge_run(trial, &found, &sure, &possible, cell)) return;
  expect_count(trial, "graph.count", count, *sure.count, *possible.count, found.capacity);
  if (!fits && trial_case(trial)->variant == SCENE_BUNDLE && count < *sure.count)
    trial_cause(trial, "A thread whose run does not fit must still count its later cells' "
                       "neighbours: in a loop over the cells, continue, and do not return.");
  if (*cells.count > (QueueCount)cells.capacity)
    trial_cause(trial, "A full queue of cells counts as empty: ask queue_length().");
  if (!fits) return;
  judge_inner_marks(trial, &found, cell_count);
  judge_states(trial, found, cell_count, in.event.layer_count - 2);
}

static void technique(Trial *trial) {
  CellQueue cells = declared_cells(trial);
  int *starting = trial_scratch(trial, trial_int(trial, "hits") * sizeof(int));
  double steps = (double)*cells.count;
  for (QueueCount i = 0; i < *cells.count; i++) starting[cells.cells[i].inner]++;
  for (QueueCount i = 0; i < *cells.count; i++) steps += starting[cells.cells[i].outer];
  require_stage(trial);
  require_parallel_work(trial, *cells.count * sizeof(Cell));
  require_at_most(trial, "values read per cell and pair that shares a hit",
                  ratio(trial_effects(trial)->total.counts.global_load.thread_bytes / 4.0, steps),
                  150,
                  "Each cell looks at far more cells than start at its outer hit. Walk only that "
                  "hit's list.");
}

const Exercise exercise = {
    .position = 20,
    .title = "a cellular automaton: neighbours, and states that change in step",
    .entry_points = {"run_automaton"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 5,
};
