#include "grader/check.h"
#include "week03/checking/collision_events.h"

#include <math.h>
#include <stdlib.h>

enum { VERTEX_INTS = sizeof(Vertex) / sizeof(int) };

enum { ONE_VERTEX, MANY_EVENTS, GAPS, CUTS, BUSY_EVENTS, ANY_INPUT };

// What the finder has done before the call.
enum { NO_BATCH, OTHER_BATCH, SAME_TOTALS };

// The sizes are the events, about how many tracks each has, and whether the finder has been used
// before. The variant is an EventKind.
static const Case cases[] = {
    {{1, 3}, .variant = ONE_COLLISION, .milestone = ONE_VERTEX},
    {{1, 20}, .variant = ONE_COLLISION, .milestone = ONE_VERTEX},
    {{2, 4}, .variant = ONE_COLLISION, .milestone = MANY_EVENTS},
    {{37, 6}, .variant = ONE_COLLISION, .milestone = MANY_EVENTS},
    {{1, 10}, .variant = APART, .milestone = GAPS},
    {{4, 15}, .variant = APART, .milestone = GAPS},
    {{5, 18}, .variant = CHAINS, .note = "gaps at the limit and just over it", .milestone = GAPS},
    {{2, 20}, .variant = SMALL_GROUPS, .note = "groups of 1 to 4 tracks", .milestone = CUTS},
    {{3, 24}, .variant = BRIDGES, .note = "imprecise tracks between groups", .milestone = CUTS},
    {{3, 300}, .variant = PILE_UP, .milestone = BUSY_EVENTS},
    {{3, 189}, .variant = CROWDED, .note = "63, 64 and 65 vertices", .milestone = BUSY_EVENTS},
    {{1, 1101}, .variant = CROWDED, .note = "367 vertices", .milestone = BUSY_EVENTS},
    {{128, 40}, CASE_TECHNIQUE, PILE_UP, .milestone = BUSY_EVENTS},
    {{0}, .milestone = ANY_INPUT},
    {{2, 0}, .variant = PILE_UP, .note = "all events empty", .milestone = ANY_INPUT},
    {{20, 30}, .variant = SOME_EMPTY, .note = "most events empty", .milestone = ANY_INPUT},
    {{2, 15},
     .variant = FAR_ENDS,
     .note = "z0 near both limits, and near 0",
     .milestone = ANY_INPUT},
    {{1, 6}, .variant = AT_LIMITS, .note = "a vertex at each limit of z0", .milestone = ANY_INPUT},
    {{12, 30, OTHER_BATCH},
     .variant = SOME_EMPTY,
     .note = "the finder's second batch",
     .milestone = ANY_INPUT},
    {{12, 30, SAME_TOTALS},
     .variant = SOME_EMPTY,
     .note = "after a batch with as many events and tracks",
     .milestone = ANY_INPUT},
    {{3, MAX_EVENT_TRACKS}, CASE_LARGE, PILE_UP},
    {{3, 1024}, CASE_LARGE, LONG_CHAIN, "one vertex from end to end"},
    {{30000, 10}, CASE_LARGE, PILE_UP},
    {{1024, MAX_EVENT_TRACKS}, CASE_LARGE, LOPSIDED, "all tracks in 32 neighbouring events"},
    {{8192, 1000, OTHER_BATCH}, CASE_TIMED, PILE_UP},
    {{30000, 2236}, CASE_SAMPLED, LONG_CHAIN},
    {{1, MAX_EVENT_TRACKS}, CASE_LONG, PILE_UP},
    {{16500, 40}, CASE_LONG, SOME_EMPTY, "more tracks and slots than 16 bits can count"},
    // A chunk's share of the events says nothing of its share of the tracks.
    {{256, 1500}, CASE_LONG, LOPSIDED, "all tracks in 8 neighbouring events"},
    {{1, 1024}, CASE_LONG, LONG_CHAIN, "one vertex from end to end"},
};

static void *declare(Trial *trial, Buffer buffer) {
  buffer.place = ON_HOST_PINNED;
  return trial_buffer(trial, buffer);
}

static void prepare(Trial *trial, const Case *shape) {
  Random *random = trial_random(trial);
  int events = shape->size[0];
  int *first = declare(trial, (Buffer){"first", BUFFER_INPUT, TYPE_INT, events + 1, .fixed = true});
  for (int e = 0; e < events; e++)
    first[e + 1] = first[e] + draw_track_count(random, shape->variant, e, events, shape->size[1]);
  int tracks = first[events];
  trial_set_int(trial, "events", events);
  trial_set_int(trial, "tracks", tracks);
  trial_set_real(trial, "second_batch", shape->size[2]);
  trial_set_real(trial, "same_totals", shape->size[2] == SAME_TOTALS);
  trial_set_real(trial, "freeze", shape->use <= CASE_LARGE);
  trial_set_items(trial, events, "events");
  float *z0 = declare(trial, (Buffer){"z0", BUFFER_INPUT, TYPE_FLOAT, .count = tracks});
  float *errors = declare(trial, (Buffer){"errors", BUFFER_INPUT, TYPE_FLOAT, .count = tracks});
  declare(trial, (Buffer){"counts", BUFFER_OUTPUT, TYPE_INT, .count = events});
  declare(trial, (Buffer){"vertices", BUFFER_OUTPUT, TYPE_INT,
                          (size_t)events * VERTEX_SLOTS * VERTEX_INTS, .record = VERTEX_INTS});
  declare(trial, (Buffer){"vertex_of", BUFFER_OUTPUT, TYPE_INT, .count = tracks, .whole = true});
  for (int e = 0; e < events && !case_is_sampled(shape); e++)
    draw_event(random, shape->variant, first[e + 1] - first[e], z0 + first[e], errors + first[e]);
}

// The reference makes any one of these mistakes on request, to see whether the answer made it.
typedef enum {
  NO_MISTAKE,
  GAP_TOO_STRICT,
  GAP_TO_FIRST,
  BINS_ONLY,
  NO_ERROR_CUT,
  ERROR_TOO_STRICT,
  ANY_SIZE,
  SIZE_TOO_STRICT,
  UNWEIGHTED,
  WEIGHT_NOT_SQUARED,
  VARIANCE,
  COUNT_CAPPED,
  ONE_GROUP, // last, since several of the others can have the same effect on one event
  MISTAKES
} Mistake;

static const char *const causes[MISTAKES] = {
    [ONE_GROUP] = "All tracks of the event were put into one vertex: rule 2 is missing.",
    [GAP_TOO_STRICT] = "Tracks that are exactly MAX_GAP_MM apart were not linked.",
    [GAP_TO_FIRST] =
        ("A group was cut off at MAX_GAP_MM from its first track. Links form chains, so "
         "a group can be far longer than one gap."),
    [BINS_ONLY] =
        ("Tracks in neighbouring bins were always linked, but they can be almost two bins "
         "apart. Rule 2 is about the tracks' own z0."),
    [NO_ERROR_CUT] = "Tracks that are not precise took part: see rule 1.",
    [ERROR_TOO_STRICT] = "A track whose error is exactly MAX_ERROR_MM was left out.",
    [ANY_SIZE] = "Groups of fewer than MIN_TRACKS tracks became vertices: see rule 3.",
    [SIZE_TOO_STRICT] = "A group of exactly MIN_TRACKS tracks was left out.",
    [UNWEIGHTED] = "z is the plain mean of the tracks. Each must count by its weight.",
    [WEIGHT_NOT_SQUARED] = "The weights are 1 / error, and should be 1 / error^2.",
    [VARIANCE] = "The error is 1 / the sum of the weights, without the square root.",
    [COUNT_CAPPED] =
        "The count stops at VERTEX_SLOTS. It must tell the caller that there were more.",
};

typedef struct {
  double z, error, farthest;
  int tracks;
} TrueVertex;

typedef struct {
  float z0, error;
  int index;
} SortedTrack;

typedef struct {
  Batch batch;
  SortedTrack sorted[MAX_EVENT_TRACKS];
  // The right results of the event at hand.
  int count, vertex_of[MAX_EVENT_TRACKS];
  TrueVertex vertices[VERTEX_SLOTS];
} Judging;

static int by_z0(const void *first, const void *second) {
  const SortedTrack *a = first, *b = second;
  return (a->z0 > b->z0) - (a->z0 < b->z0);
}

static bool is_linked(const SortedTrack *start, const SortedTrack *next, Mistake mistake) {
  float gap = next->z0 - (mistake == GAP_TO_FIRST ? start : next - 1)->z0;
  if (mistake == BINS_ONLY)
    return floorf(next->z0 / MAX_GAP_MM) - floorf(next[-1].z0 / MAX_GAP_MM) <= 1;
  return mistake == ONE_GROUP || (mistake == GAP_TOO_STRICT ? gap < MAX_GAP_MM : gap <= MAX_GAP_MM);
}

static TrueVertex fit(const SortedTrack *start, const SortedTrack *end, Mistake mistake) {
  double weights = 0, weighted_z = 0, plain_z = 0;
  for (const SortedTrack *track = start; track < end; track++) {
    double weight = 1.0 / track->error / (mistake == WEIGHT_NOT_SQUARED ? 1 : track->error);
    weights += weight;
    weighted_z += weight * track->z0;
    plain_z += track->z0 / (double)(end - start);
  }
  return (TrueVertex){mistake == UNWEIGHTED ? plain_z : weighted_z / weights,
                      1 / (mistake == VARIANCE ? weights : sqrt(weights)),
                      fmaxf(-start->z0, end[-1].z0), (int)(end - start)};
}

static void find_true_vertices(Judging *judging, int event, Mistake mistake) {
  const Batch *batch = &judging->batch;
  SortedTrack *last = judging->sorted;
  for (int i = batch->first[event]; i < batch->first[event + 1]; i++) {
    SortedTrack track = {batch->z0[i], batch->errors[i], i - batch->first[event]};
    judging->vertex_of[track.index] = NO_VERTEX;
    if (track.error < MAX_ERROR_MM || mistake == NO_ERROR_CUT ||
        (track.error == MAX_ERROR_MM && mistake != ERROR_TOO_STRICT))
      *last++ = track;
  }
  qsort(judging->sorted, last - judging->sorted, sizeof *last, by_z0);
  for (int v = 0; v < VERTEX_SLOTS; v++) judging->vertices[v] = (TrueVertex){0};
  judging->count = 0;
  for (const SortedTrack *start = judging->sorted, *end; start < last; start = end) {
    for (end = start + 1; end < last && is_linked(start, end, mistake);) end++;
    if (end - start < (mistake == ANY_SIZE ? 1 : MIN_TRACKS + (mistake == SIZE_TOO_STRICT)))
      continue;
    if (judging->count < VERTEX_SLOTS) judging->vertices[judging->count] = fit(start, end, mistake);
    for (const SortedTrack *track = start; track < end; track++)
      judging->vertex_of[track->index] = judging->count;
    judging->count++;
  }
  if (mistake == COUNT_CAPPED && judging->count > VERTEX_SLOTS) judging->count = VERTEX_SLOTS;
}

// The first result of an event that is wrong, if any is.
typedef struct {
  const char *array, *member; // the array is NULL if all are right
  int index;
  const void *element;
  double got, right;
} Difference;

// Each of the two sums is rounded once for each track, in whatever order it is made. z may also be
// summed from a nearby origin, such as the edge of a bin.
static Difference compare_vertex(const Vertex *got, const TrueVertex *right, int slot) {
  double share = right->tracks ? (right->tracks + 8) * 0x1p-23 : 0;
  if (got->tracks != right->tracks)
    return (Difference){"vertices", ".tracks", slot, &got->tracks, got->tracks, right->tracks};
  if (!(fabs(got->z - right->z) <= share * (right->farthest + 1)))
    return (Difference){"vertices", ".z", slot, &got->z, got->z, right->z};
  if (!(fabs(got->error - right->error) <= share * right->error))
    return (Difference){"vertices", ".error", slot, &got->error, got->error, right->error};
  return (Difference){0};
}

static Difference compare_event(Trial *trial, Judging *judging, int event, Mistake mistake) {
  find_true_vertices(judging, event, mistake);
  const int *count = trial_record(trial, "counts", event, sizeof(int));
  if (*count != judging->count)
    return (Difference){"counts", "", event, count, *count, judging->count};
  const Vertex *slots = trial_record(trial, "vertices", event, sizeof(Vertex) * VERTEX_SLOTS);
  for (int v = 0; v < VERTEX_SLOTS; v++) {
    Difference found = compare_vertex(&slots[v], &judging->vertices[v], event * VERTEX_SLOTS + v);
    if (found.array) return found;
  }
  const int *vertex_of = trial_output(trial, "vertex_of"), *first = judging->batch.first + event;
  for (int i = first[0]; i < first[1]; i++)
    if (vertex_of[i] != judging->vertex_of[i - first[0]])
      return (Difference){"vertex_of",   "",           i,
                          &vertex_of[i], vertex_of[i], judging->vertex_of[i - first[0]]};
  return (Difference){0};
}

static bool is_in_wrong_order(Trial *trial, const Judging *judging, int event) {
  const Vertex *slots = trial_record(trial, "vertices", event, sizeof(Vertex) * VERTEX_SLOTS);
  for (int v = 1; v < judging->count && v < VERTEX_SLOTS; v++)
    if (slots[v].tracks >= MIN_TRACKS && slots[v].z < slots[v - 1].z) return true;
  return false;
}

static const char *general_cause(Trial *trial, const Judging *judging, int event,
                                 Difference wrong) {
  bool is_slot = wrong.member[0], is_count = wrong.array[0] == 'c';
  if (is_slot && wrong.index % VERTEX_SLOTS >= judging->count)
    return "That slot is left over, so all three of its members must be 0, in every call.";
  if (never_written(wrong.element))
    return event == 0
               ? "That result had not reached the host when vertices_find returned. All three "
                 "arrays must be filled on the device, copied back, and waited for."
               : "Earlier events are right, but this result had not reached the host when "
                 "vertices_find returned. See whether the copies cover all events and all "
                 "tracks, and whether each is waited for.";
  if (trial_case(trial)->size[2])
    return "The finder had been used for another batch, and was made for larger ones. See what it "
           "keeps from a call, and whether it takes the sizes from the batch.";
  if (is_slot && is_in_wrong_order(trial, judging, event))
    return "The vertices are not in the order of rising z.";
  if (event > 0 && trial_case(trial)->variant == ONE_COLLISION)
    return "Event 0 is right, so look at the offsets. Events, slots and tracks are counted "
           "differently, and `first` counts tracks from the start of the batch, not of a chunk.";
  if (is_count && (wrong.got < 0 || wrong.got > MAX_EVENT_TRACKS))
    return "No event has such a count. See whether the launches reach this event, and whether its "
           "counter starts at 0.";
  if (is_count)
    return "The tracks are grouped wrongly. Run that case alone, print the event's tracks, and "
           "apply rules 1 to 3 by hand.";
  return is_slot ? "The number of vertices is right. See which tracks reach this one's sums, "
                   "whether those start at 0, and whether they are complete when they are read."
                 : "The vertices are right, but this track's number is not. A track that is not "
                   "precise, or whose group is too small, gets NO_VERTEX, and numbers start at 0 "
                   "in each event.";
}

static void judge_event(Trial *trial, size_t index, void *context) {
  Judging *judging = context;
  int event = (int)index;
  Difference wrong = compare_event(trial, judging, event, NO_MISTAKE);
  if (!wrong.array) return;
  const int *first = judging->batch.first + event;
  if (never_written(wrong.element))
    trial_wrong(trial, "%s[%d]%s was never written; it should be %.7g (event %d, of %d tracks)",
                wrong.array, wrong.index, wrong.member, wrong.right, event, first[1] - first[0]);
  else
    trial_wrong(trial, "%s[%d]%s is %.7g; it should be %.7g (event %d, of %d tracks)", wrong.array,
                wrong.index, wrong.member, wrong.got, wrong.right, event, first[1] - first[0]);
  const char *cause = general_cause(trial, judging, event, wrong);
  for (Mistake mistake = MISTAKES - 1; mistake > NO_MISTAKE; mistake--)
    if (!compare_event(trial, judging, event, mistake).array) cause = causes[mistake];
  trial_cause(trial, "%s", cause);
}

static void verify(Trial *trial) {
  Judging *judging = trial_scratch(trial, sizeof *judging);
  judging->batch = (Batch){trial_int(trial, "events"), trial_input(trial, "first"),
                           trial_input(trial, "z0"), trial_input(trial, "errors")};
  judge_records(trial, judging->batch.events, judge_event, judging);
}

static void technique(Trial *trial) {
  const float *errors = trial_input(trial, "errors");
  size_t bytes = 0;
  for (int i = 0; i < trial_int(trial, "tracks"); i++)
    bytes += errors[i] <= MAX_ERROR_MM ? 2 * sizeof(float) : 0;
  require_parallel_work(trial, bytes);
  // Kernels that read the pinned arrays in place use the link while they run.
  if (trial_effects(trial)->uploaded_bytes < bytes / 4) return;
  // Two chunks, the fewest that can overlap, give a share of 1/2.
  require_overlap(trial, "share of the kernels that can overlap a copy",
                  fmax(overlap_share(trial, OPERATION_KERNEL, OPERATION_UPLOAD),
                       overlap_share(trial, OPERATION_KERNEL, OPERATION_DOWNLOAD)),
                  0.4);
}

const Exercise exercise = {
    .position = 90,
    .title = "project: the collision points of many events, from host to host",
    .entry_points = {"vertices_create", "vertices_find", "vertices_destroy"},
    CASES(cases),
    .milestones =
        {
            [ONE_VERTEX] = {"one vertex", "For one event whose few tracks all form one vertex, the "
                                          "three arrays of results reach the host."},
            [MANY_EVENTS] = {"many events", "A batch has many such events."},
            [GAPS] = {"gaps", "Rule 2 splits an event into several vertices, which are numbered in "
                              "the order of rising z."},
            [CUTS] = {"cuts", "Imprecise tracks and groups that are too small are left out."},
            [BUSY_EVENTS] = {"busy events", "An event may have over a thousand tracks, and more "
                                            "vertices than slots."},
            [ANY_INPUT] = {"any input",
                           "Events may be empty, there may be none, z0 may be near its "
                           "limits, and a finder may be used again."},
        },
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.5,
    .releases_all = true,
};
