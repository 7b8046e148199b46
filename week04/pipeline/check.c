#include "common/tracking/chain.h"
#include "week04/checking/finder_case.h"
#include "week04/checking/fit_case.h"
#include "week04/checking/stage_rules.h"

enum { USUAL, FEW_CELLS, MOSTLY_EMPTY, AMONG_OTHERS, REFILLED };

// The sizes are the events, the most particles and the collisions of pile-up in each, and the room
// for candidates.
static const Case cases[] = {
    {.size = {0, 1, 0, 4}},
    {.size = {1, 3, 0, 8}},
    {.size = {3, 5, 0, 8}},
    {{5, 12, 0, 4}, .note = "some with too many tracks"},
    {{37, 3, 0, 8}, .use = CASE_TECHNIQUE},
    {{2, 9, 0, 16}, .variant = FEW_CELLS, .note = "one with too many cells"},
    {{260, 1, 0, 1}, .variant = MOSTLY_EMPTY, .note = "most of them empty"},
    {{3, 2, 0, 4},
     .variant = AMONG_OTHERS,
     .note = "after a longer run, while other pipelines come and go, so each must keep its state "
             "to itself"},
    {{2, 2, 0, 4}, .variant = REFILLED, .note = "after a run on other hits at the same addresses"},
    {{301, 30, 1, 64}, .use = CASE_LARGE},
    {{128, 30, 15, 160}, .use = CASE_TIMED},
    {{32, 30, 200, 4000}, .use = CASE_BENCH, .note = "200 collisions each"},
};

static size_t record_bytes(const ChainSettings *settings) {
  return sizeof(Event) + event_bytes(settings->limits.hits);
}

static void prepare(Trial *trial, const Case *shape) {
  SimulationSetup setup = setup_pixel_barrel();
  setup.signal.count = shape->size[1];
  setup.pile_up_collisions = shape->size[2];
  int count = shape->size[0], most_hits = setup.layer_count * (int)setup_particles(&setup);
  // The cells of a hit grow with the pile-up.
  int most_cells = most_hits * (4 + shape->size[2] / 16);
  ChainSettings settings = {cuts_pixel_barrel(),
                            simulated_settings(&setup),
                            {{0.015F, 0.016F}, 0.015F},
                            {most_hits, most_cells, most_hits, shape->size[3]},
                            setup.layer_count};
  if (shape->variant == FEW_CELLS) settings.limits.cells = 20;
  if (shape->variant == AMONG_OTHERS) settings.layer_count += 2;
  size_t words = record_bytes(&settings) / sizeof(int);
  size_t result_words = count * chain_result_bytes(&settings) / sizeof(int);
  trial_set_int(trial, "count", count);
  trial_set_real(trial, "among_others", shape->variant == AMONG_OTHERS);
  trial_set_real(trial, "refilled", shape->variant == REFILLED);
  trial_set_items(trial, count, "events");
  declare_copy(trial, "settings", ON_HOST, &settings, sizeof settings);
  int *records =
      trial_buffer(trial, (Buffer){"events", BUFFER_INPUT, TYPE_INT, .count = count * words,
                                   .record = words, .place = ON_HOST_PINNED});
  trial_buffer(trial, (Buffer){"pinned results", BUFFER_SCRATCH, TYPE_INT, .count = result_words,
                               .place = ON_HOST_PINNED});
  trial_buffer(
      trial, (Buffer){"results", BUFFER_OUTPUT, TYPE_INT, .count = result_words, .place = ON_HOST});
  for (int i = 0; i < count; i++) {
    // Events differ in size, and some small ones are empty.
    setup.signal.count = shape->size[1] - i * 5 % (shape->size[1] + 1);
    if (shape->variant == MOSTLY_EMPTY) setup.signal.count = i % 86 == 1;
    SimulatedEvent simulated;
    if (simulate_event(&setup, trial_random(trial), &simulated)) abort();
    Event *header = (Event *)(records + i * words);
    *header = simulated_event(trial, &simulated, setup.layer_count, header + 1);
    memset(&header->x, 0, sizeof *header - offsetof(Event, x));
    simulation_free(&simulated);
  }
}

typedef struct {
  ChainSettings settings;
  FinderMemory sure, possible;
} Expectation;

static FitResult fit_candidate(const ChainSettings *settings, Event event,
                               const Candidate *candidate) {
  OneFit fit;
  FitBatch batch = {1, MAX_SITES, NULL, &fit.track, fit.sites, &fit.result, fit.states};
  fit_prepare_on_cpu(settings->fit, settings->layers, event, candidate, batch);
  fit_on_cpu(settings->fit, batch);
  return fit.result;
}

static void judge_track(Trial *trial, const ChainSettings *settings, Event event, size_t index,
                        const FittedTrack *track) {
  FitResult right = fit_candidate(settings, event, &track->candidate);
  // Hits that are far from any helix have no fit that two precisions must agree on.
  if (right.status != FIT_OK || right.chi2 > 100) return;
  if (track->status == FIT_OK && chi2_agrees(track->chi2, right.chi2) &&
      beams_agree(&track->beam, &right.beam))
    return;
  trial_wrong(
      trial,
      "in event %zu, the track with the hits %s has pT %.4g, eta %.4g and chi-square %.4g, and "
      "not %.4g, %.4g and %.4g",
      index, hit_list(&track->candidate).text, track->beam.pt, track->beam.eta, track->chi2,
      right.beam.pt, right.beam.eta, right.chi2);
}

static void judge_tracks(Trial *trial, const Expectation *reference, Event event, size_t index,
                         const FinderCounts *result) {
  int count = (int)result->candidates;
  const FittedTrack *tracks = chain_tracks(result);
  Candidate *candidates = trial_scratch(trial, (count + 1) * sizeof *candidates);
  for (int t = 0; t < count; t++) {
    candidates[t] = tracks[t].candidate;
    if (candidate_is_sound(&candidates[t], event.hit_count)) continue;
    trial_wrong(trial, "track %d of event %zu is not a list of that event's hits", t, index);
    if (never_written(&tracks[t])) trial_cause(trial, "Only the start of its result came back.");
    return;
  }
  TrackSet found = track_set(trial, candidates, count);
  const FinderMemory *sure = &reference->sure, *possible = &reference->possible;
  const Candidate *extra = first_beyond(
      found, track_set(trial, possible->tracks.candidates, (int)possible->counts->candidates));
  const Candidate *missing =
      first_beyond(track_set(trial, sure->tracks.candidates, (int)sure->counts->candidates), found);
  if (extra || missing)
    trial_wrong(trial, "event %zu %s track with the hits %s", index,
                extra ? "has a false" : "lacks the", hit_list(extra ? extra : missing).text);
  for (int t = 0; t < count; t++)
    judge_track(trial, &reference->settings, event, index, &tracks[t]);
}

static Event event_at(const Trial *trial, const ChainSettings *settings, size_t index) {
  const char *record = (const char *)trial_input(trial, "events") + index * record_bytes(settings);
  return event_in(*(const Event *)record, record + sizeof(Event));
}

// With four layers and four hits, wider cuts can only add tracks.
static void judge_event(Trial *trial, size_t index, void *context) {
  const Expectation *reference = context;
  const ChainSettings *settings = &reference->settings;
  Event event = event_at(trial, settings, index);
  finder_run_on_cpu(event, cuts_widened(settings->cuts, 1 / CUT_ROUNDING), reference->sure);
  finder_run_on_cpu(event, cuts_widened(settings->cuts, CUT_ROUNDING), reference->possible);
  const FinderCounts *result = trial_record(trial, "results", index, chain_result_bytes(settings));
  bool full = finder_full_queue(settings->limits, *result).name;
  if (never_written(result)) {
    trial_wrong(trial, "the result of event %zu had not come back when pipeline_run returned",
                index);
    trial_cause(trial,
                "Each event's result has a place of its own, and the run must wait for every "
                "stream.");
  } else if (result->cells < reference->sure.counts->cells ||
             result->cells > reference->possible.counts->cells) {
    trial_wrong(trial, "the result of event %zu counts %llu cells, and not %llu", index,
                result->cells, reference->sure.counts->cells);
  } else if (result->cells <= (QueueCount)settings->limits.cells &&
             (result->neighbours < reference->sure.counts->neighbours ||
              result->neighbours > reference->possible.counts->neighbours)) {
    trial_wrong(trial, "the result of event %zu counts %llu neighbours, and not %llu", index,
                result->neighbours, reference->sure.counts->neighbours);
  } else if (full && !finder_full_queue(settings->limits, *reference->possible.counts).name) {
    trial_wrong(trial, "the result of event %zu reports a full queue, but there is room", index);
  } else if (!full) {
    judge_tracks(trial, reference, event, index, result);
  }
  trial_cause(trial,
              "The kernels did not get this event's hits, or something else used their memory "
              "meanwhile. Upload event_bytes() of its hits, hand on event_in() of the device's "
              "copy, and give each event in flight memory of its own.");
}

static void verify(Trial *trial) {
  Expectation reference = {.settings = *(const ChainSettings *)trial_input(trial, "settings")};
  Event largest = {.hit_count = reference.settings.limits.hits};
  reference.sure = reference_memory(trial, &largest);
  reference.possible = reference_memory(trial, &largest);
  judge_records(trial, trial_int(trial, "count"), judge_event, &reference);
}

static const double LEAST_OVERLAP = 0.7;

static double host_waits(const TraceOperation *operation) {
  return operation->type == OPERATION_HOST_WAIT && operation->place.line != 0;
}

static void technique(Trial *trial) {
  const Effects *effects = trial_effects(trial);
  int count = trial_int(trial, "count");
  require_at_least(trial, "floating-point operations per event",
                   ratio(effects->total.counts.thread_float_instructions, count), 1000,
                   "Kernels did not fit the tracks, so the work was not done on the GPU.");
  require_operations_at_most(trial, "calls that allocate or free during a run", manages_memory, 1,
                             0,
                             "manages memory, which can stall every stream. Do it once, in "
                             "pipeline_create.");
  // A launch that covers many events has them in flight together, too.
  bool batched = effects->launches < (uint64_t)count;
  double share = batched ? 1 : overlap_share(trial, OPERATION_KERNEL, OPERATION_KERNEL);
  if (share < LEAST_OVERLAP)
    require_operations_at_most(
        trial, "waits of the host per event", host_waits, count, 0.9,
        "makes the host wait for each event before it issues the next, so no "
        "two overlap. Issue them all, and wait once at the end.");
  require_overlap(trial, "share of the kernels that can overlap another", share, LEAST_OVERLAP);
}

static double on_cpu(const Trial *trial, size_t item) {
  const ChainSettings *settings = trial_input(trial, "settings");
  void *block = calloc(1, finder_bytes(settings->limits));
  if (!block) abort();
  FinderMemory memory = finder_memory_in(settings->limits, block);
  Event event = event_at(trial, settings, item);
  finder_run_on_cpu(event, settings->cuts, memory);
  double total = 0;
  for (int i = 0; i < queue_length(memory.tracks.count, memory.tracks.capacity); i++)
    total += fit_candidate(settings, event, &memory.tracks.candidates[i]).beam.pt;
  free(block);
  return total;
}

const Exercise exercise = {
    .position = 70,
    .title = "many events through finder and fitter, in streams",
    .entry_points = {"pipeline_create", "pipeline_run", "pipeline_destroy"},
    .offers = {"chain_ready.h", "paths_ready.h", "kalman_pieces.h", "reference_predict",
               "reference_update", "reference_smooth", "reference_fit"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2,
    .skeleton_is_correct = true,
    .releases_all = true,
    .on_cpu = on_cpu,
};
