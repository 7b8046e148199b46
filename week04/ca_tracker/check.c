#include "week04/checking/finder_case.h"
#include "week04/checking/stage_rules.h"

// The fourth size says what room the stage's two input queues had.
enum {
  USUAL,
  OTHER_WAY_ROUND,
  CELLS_FULL,
  NO_CELL_SLOTS,
  CELLS_SWAMPED,
  GRAPH_FULL,
  GRAPH_SWAMPED
};
static const struct {
  Room cells, graph;
} inputs[] = {
    [USUAL] = {ROOM_AMPLE, ROOM_EXACT},           [OTHER_WAY_ROUND] = {ROOM_EXACT, ROOM_AMPLE},
    [CELLS_FULL] = {ROOM_ONE_SHORT, ROOM_AMPLE},  [NO_CELL_SLOTS] = {ROOM_NONE, ROOM_NONE},
    [CELLS_SWAMPED] = {ROOM_SWAMPED, ROOM_AMPLE}, [GRAPH_FULL] = {ROOM_AMPLE, ROOM_ONE_SHORT},
    [GRAPH_SWAMPED] = {ROOM_AMPLE, ROOM_SWAMPED},
};

static const Case cases[] = {
    {.size = {0, 0}},
    {.size = {0, 2}},
    {.size = {1, 0}},
    {.size = {9, 2}},
    {{25, 2}, .variant = SCENE_JET, .note = "a jet, whose tracks branch"},
    {{15, 3}, .variant = SCENE_HOLES, .note = "cells that skip a layer; min_hits = 3"},
    {{41, 3}, .variant = SCENE_HOLES, .note = "cells that skip a layer; min_hits = 5"},
    {{12, 0}, .variant = SCENE_GAP, .note = "an empty layer"},
    {{5, 1}, .variant = SCENE_DEEP},
    {{2}, .variant = SCENE_FLAT},
    {{0, 0, ROOM_AMPLE, OTHER_WAY_ROUND},
     .variant = SCENE_LEAPS,
     .note = "cells that skip two layers"},
    {{3}, .variant = SCENE_CHAINS, .note = "chains of every length; min_hits = 3"},
    {{15}, .variant = SCENE_CHAINS, .note = "chains of every length; min_hits = 15"},
    {{300}, .variant = SCENE_FAN, .note = "roots with 300 tracks each"},
    {{6200}, .variant = SCENE_SIEVE, .note = "a root with over 4,096 tracks"},
    {{66000}, .variant = SCENE_LATE, .note = "only the last few hits make cells"},
    {.variant = SCENE_LEAPS, .note = BESIDE_ANOTHER},
    {{0, 0, ROOM_ONE_SHORT}, .variant = SCENE_LEAPS, .note = "one track more than room"},
    {{9, 0, ROOM_ONE_SHORT},
     .variant = SCENE_SIEVE,
     .note = "one root, with one track more than room"},
    {{30, 10, ROOM_EXACT}, .note = "just enough room"},
    {{30, 10, ROOM_HALF}, .note = "more tracks than room"},
    {{5, 0, ROOM_NONE}, .note = "no room at all"},
    {{30, 10, ROOM_AMPLE, CELLS_FULL}, .note = "the queue of cells was full"},
    {{30, 10, ROOM_AMPLE, GRAPH_FULL}, .note = "the queue of neighbours was full"},
    {{0, 0, ROOM_AMPLE, CELLS_FULL}, .variant = SCENE_FAN, .note = "there was room for one cell"},
    {{2, 0, ROOM_AMPLE, NO_CELL_SLOTS}, .note = "there was no room for cells"},
    {{9, 2, ROOM_AMPLE, CELLS_SWAMPED}, .note = "the count of cells has passed 2^32"},
    {{9, 2, ROOM_AMPLE, GRAPH_SWAMPED}, .note = "the count of neighbours has passed 2^32"},
    {{200, 100}, .use = CASE_TECHNIQUE},
    {{520, 0, ROOM_EXACT},
     .variant = SCENE_BUNDLE,
     .note = "more cells than the skeleton has threads"},
    {.use = CASE_SHAPES},
    {{200, 50}, CASE_LARGE, SCENE_PILE_UP, NULL},
    {{360, 50}, CASE_TIMED, SCENE_WEDGE, "200 collisions"},
};

static CellGraph declared_graph(const Trial *trial) {
  return (CellGraph){(int *)trial_input(trial, "graph.first_outer"),
                     (int *)trial_input(trial, "graph.outer_count"),
                     (int *)trial_input(trial, "graph.has_inner"),
                     (int *)trial_input(trial, "graph.states"),
                     (int *)trial_input(trial, "graph.neighbours"),
                     (QueueCount *)trial_input(trial, "graph.count"),
                     trial_int(trial, "graph.capacity")};
}

static TrackSet tracks_with(Trial *trial, Cuts cuts, CellGraph graph) {
  Event event = declared_event(trial).event;
  CandidateQueue tracks = reference_memory(trial, &event).tracks;
  find_tracks_on_cpu(event, cuts, declared_cells(trial), graph, tracks);
  return track_set(trial, tracks.candidates, queue_length(tracks.count, tracks.capacity));
}

// The CPU's stage lists runs in the order of their cells, which no answer may rely on.
static void reverse_runs(CellGraph graph, int cell_count) {
  int total = (int)*graph.count;
  for (int i = 0; i < total / 2; i++) {
    int kept = graph.neighbours[i];
    graph.neighbours[i] = graph.neighbours[total - 1 - i];
    graph.neighbours[total - 1 - i] = kept;
  }
  for (int cell = 0; cell < cell_count; cell++)
    graph.first_outer[cell] = graph.outer_count[cell]
                                  ? total - graph.first_outer[cell] - graph.outer_count[cell]
                                  : -MAX_QUEUE_CAPACITY;
}

// Slots that mean nothing hold likely values, so that a stage that reads them goes wrong: a full
// queue has the graph that it would have had, and the slots past the last cell repeat the first.
static CellGraph likely_graph(Trial *trial, FinderCase in, FinderMemory memory) {
  QueueCount count = trial_int(trial, "cells");
  CellGraph graph = memory.graph;
  run_automaton_on_cpu(in.event, in.cuts, (CellQueue){memory.cells.cells, &count, (int)count},
                       graph, memory.scratch);
  reverse_runs(graph, (int)count);
  int *const arrays[] = {graph.first_outer, graph.outer_count, graph.has_inner, graph.states};
  for (int cell = (int)count; count > 0 && cell < memory.cells.capacity; cell++)
    for (int i = 0; i < 4; i++) arrays[i][cell] = arrays[i][cell % count];
  return graph;
}

static void prepare(Trial *trial, const Case *shape) {
  declare_stage(trial, shape);
  if (case_is_sampled(shape)) {
    declare_largest_graph(trial, BUFFER_INPUT);
    declare_output(trial, "tracks.candidates", sizeof(Candidate));
    declare_output(trial, "tracks.count", sizeof(QueueCount));
    return;
  }
  FinderCase in = draw_event(trial, shape);
  FinderMemory memory = declare_cells(trial, in, inputs[shape->size[3]].cells);
  CellGraph graph = likely_graph(trial, in, memory);
  size_t bytes = memory.cells.capacity * sizeof(int);
  Room room = inputs[shape->size[3]].graph;
  int capacity = room_for(room, *graph.count);
  bool cells_were_full = *memory.cells.count > (QueueCount)memory.cells.capacity;
  *graph.count = cells_were_full ? 0 : count_for(room, *graph.count);
  trial_set_real(trial, "graph.capacity", capacity);
  declare_copy(trial, "graph.first_outer", ON_DEVICE, graph.first_outer, bytes);
  declare_copy(trial, "graph.outer_count", ON_DEVICE, graph.outer_count, bytes);
  declare_copy(trial, "graph.has_inner", ON_DEVICE, graph.has_inner, bytes);
  declare_copy(trial, "graph.states", ON_DEVICE, graph.states, bytes);
  declare_copy(trial, "graph.neighbours", ON_DEVICE, graph.neighbours, capacity * sizeof(int));
  declare_copy(trial, "graph.count", ON_DEVICE, graph.count, sizeof(QueueCount));
  TrackSet possible =
      tracks_with(trial, cuts_widened(in.cuts, CUT_ROUNDING), declared_graph(trial));
  // An ample queue also holds what a search that is too generous finds, which shows its fault.
  capacity = room_for(shape->size[2], possible.count * (shape->size[2] == ROOM_AMPLE ? 8 : 1));
  trial_set_int(trial, "capacity", capacity);
  declare_output(trial, "tracks.candidates", capacity * sizeof(Candidate));
  declare_output(trial, "tracks.count", sizeof(QueueCount));
}

static int cell_between(CellQueue cells, int inner, int outer) {
  for (int cell = 0; cell < queue_length(cells.count, cells.capacity); cell++)
    if (cells.cells[cell].inner == inner && cells.cells[cell].outer == outer) return cell;
  return -1;
}

// The first rule of the contract that a list of hits breaks.
static const char *broken_rule(const Trial *trial, const Candidate *track) {
  FinderCase in = declared_event(trial);
  CellGraph graph = declared_graph(trial);
  if (trial_case(trial)->size[3] >= CELLS_FULL)
    return "If a queue before this stage was full, there are no tracks.";
  int state = 1;
  for (int i = 1; i < track->hit_count; i++) {
    int cell = cell_between(declared_cells(trial), track->hits[i - 1], track->hits[i]);
    if (cell < 0)
      return "Two of those hits in a row make no cell. After a step back, the hits of the path "
             "must "
             "go back too.";
    if (i == 1 && graph.has_inner[cell])
      return "That is only the outer part of a track. A path starts with the inner hit of a root, "
             "and a root has no inner neighbour.";
    if (i == 1 && graph.states[cell] < in.cuts.min_hits - 2)
      return "It is too short. A root's state must be at least cuts.min_hits - 2.";
    if (i > 1 && graph.states[cell] != state - 1)
      return "That path takes a short cut. Go only to a neighbour whose state is exactly 1 less.";
    if (!path_continues(&in.event, &in.cuts, track->hits, i, track->hits[i]))
      return "Its curvature changes too much. Ask path_continues() before each step, and give it "
             "the number of hits so far, not of cells.";
    state = graph.states[cell];
  }
  return state > 0 ? "That is only the start of a track. A path ends at a cell of state 0, and n "
                     "cells have n + 1 hits."
                   : "Each step must go to one of the cell's outer neighbours.";
}

static void explain_extra(Trial *trial, const Candidate *extra, TrackSet possible) {
  bool repeated = times_in(possible, extra) > 0;
  trial_wrong(trial, "the hits %s were queued as a track%s", hit_list(extra).text,
              repeated ? " more than once" : ", but are none");
  trial_cause(trial, "%s",
              repeated ? "Each root needs one thread, and a path is queued once: on arriving at "
                         "its last cell. Slots past queue_length() hold no cells."
                       : broken_rule(trial, extra));
}

static void explain_missing(Trial *trial, const Candidate *missing, TrackSet sure, TrackSet found) {
  trial_wrong(trial, "the queue has %d of %d tracks; one that is missing has the hits %s",
              found.count, sure.count, hit_list(missing).text);
  if (found.count == 0)
    trial_guess(trial, "No track was queued. A root has no inner neighbour, and a state that may "
                       "equal cuts.min_hits - 2.");
  if (trial_case(trial)->variant == SCENE_BUNDLE)
    trial_guess(trial, "A thread may have several cells. It must loop over them all, and go on, "
                       "not return, after one that is no root.");
  for (const Candidate *track = found.items; track < found.items + found.count; track++)
    if (memcmp(track->hits, missing->hits, 2 * sizeof(int)) == 0)
      trial_cause(trial,
                  "Another track from the same root was found. After a path has ended, go back "
                  "and try each cell's other neighbours.");
  if (missing->hit_count > 4 && found.count > 0 && found.items[0].hit_count < missing->hit_count)
    trial_cause(trial, "It is longer than any that was found. A path may have MAX_LAYERS hits.");
}

static void verify(Trial *trial) {
  FinderCase in = declared_event(trial);
  CellGraph graph = declared_graph(trial);
  TrackSet sure = tracks_with(trial, cuts_widened(in.cuts, 1 / CUT_ROUNDING), graph);
  TrackSet possible = tracks_with(trial, cuts_widened(in.cuts, CUT_ROUNDING), graph);
  int capacity = trial_int(trial, "capacity");
  QueueCount count = count_of(trial, "tracks.count"), least = sure.count;
  if (possible.count <= capacity) {
    TrackSet found = found_tracks(trial, count < (QueueCount)capacity ? (int)count : capacity,
                                  in.event.hit_count);
    const Candidate *extra = first_beyond(found, possible), *missing = first_beyond(sure, found);
    if (extra) explain_extra(trial, extra, possible);
    if (missing) explain_missing(trial, missing, sure, found);
  } else if (sure.count > capacity) {
    least = capacity + 1; // The search may stop there.
  }
  expect_count(trial, "tracks.count", count, least, possible.count, capacity);
}

static void technique(Trial *trial) {
  require_stage(trial);
  require_parallel_work(trial, trial_int(trial, "cells") * sizeof(int));
}

const Exercise exercise = {
    .position = 30,
    .title = "tracks from the automaton: a depth-first search in each thread",
    .entry_points = {"find_tracks"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
};
