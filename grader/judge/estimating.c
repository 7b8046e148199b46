#include "grader/judge/estimating.h"

#include "common/fnv.h"
#include "grader/estimate/card_choice.h"
#include "grader/findings/places.h"
#include "grader/support/course.h"
#include "grader/support/sandbox.h"
#include "grader/toolchain/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/** Sampling ends a run long before this, unless host code goes over large arrays itself. */
enum { MAX_PROCESSOR_SECONDS = 5 };

enum { TOTALS = sizeof(CostTotals) / sizeof(double) };

static const Target no_gpu = {0};

static double scale_of(const Case *shape) {
  return shape->estimated_size ? (double)shape->size[0] / shape->estimated_size : 1;
}

void estimating_prepare(Trial *trial, const Exercise *exercise, const Case *shape) {
  Case smaller = *shape;
  if (shape->estimated_size) smaller.size[0] = shape->estimated_size;
  trial_prepare_as(trial, exercise, &smaller, (size_t)(shape - exercise->cases), 1, MODE_ESTIMATED);
  trial->shape = shape;
  if (shape->estimated_size) ADD_TEXT(trial->label, ", times %g", scale_of(shape));
  trial->items *= scale_of(shape), trial->operations *= scale_of(shape);
  trial->traffic = trial_least_bytes(trial) * scale_of(shape);
}

bool estimating_run(const Trial *trial, const char *program, Records *records, Problem *problem) {
  const ChosenCard *card = card_chosen(problem);
  if (!card) return false;
  Link *link = allocate(sizeof *link);
  Arguments wrapper = {0};
  ADD_ARGUMENTS(&wrapper, "env");
  arguments_add(&wrapper, TRACE_TIMING_VARIABLE "=%g", scale_of(trial->shape));
  arguments_add(&wrapper, TRACE_CARD_VARIABLE "=%s", card->text);
  Limits limits = link_limits();
  limits.processor_seconds = MAX_PROCESSOR_SECONDS;
  CallTime ignored;
  bool is_timed = (link_open(link, &wrapper, program, limits) && trial_send(trial, link) &&
                   trial_call(link, 0, &ignored)) ||
                  fail(problem, "with only some of its blocks run at that size, the code %s",
                       link->problem.text);
  if (is_timed && link->records.truncated)
    is_timed = fail(problem, "the code makes more than %s launches, copies and waits",
                    grouped(MAX_RECORDED_OPERATIONS).text);
  if (is_timed) places_resolve(&link->records, program);
  *records = link->records;
  link->records = (Records){0};
  link_close(link);
  arguments_free(&wrapper);
  free(link);
  return is_timed;
}

static uint64_t card_digest(const ChosenCard *card) {
  return fnv_add(FNV_START, &card->constants, sizeof card->constants);
}

static Path exported_path(const char *root, const Entry *entry, const ChosenCard *card) {
  return path_of("%s/baselines/estimates/%s.%016" PRIx64, root, entry->name, card_digest(card));
}

static bool read_totals(const char *path, CostTotals *totals) {
  Text text = {0};
  Problem ignored;
  bool is_whole = read_file(path, MAX_CARD_BYTES, &text, &ignored) && text.data;
  char *next = text.data;
  for (size_t i = 0; i < TOTALS && is_whole; i++) {
    ((double *)totals)[i] = strtod(next, &next);
    is_whole = *next == '\n';
  }
  text_free(&text);
  return is_whole;
}

static bool write_totals(const char *path, const CostTotals *totals, Problem *problem) {
  char text[32 * TOTALS] = "";
  for (size_t i = 0; i < TOTALS; i++) ADD_TEXT(text, "%.17g\n", ((const double *)totals)[i]);
  return make_folders(path_folder(path).text, problem) &&
         write_file(path, text, strlen(text), problem);
}

// The runner's folder in the cache is named for all that went into it, so the totals can stay
// there.
static bool time_solution(const Entry *entry, const Trial *trial, const ChosenCard *card,
                          CostTotals *totals, Problem *problem) {
  Path source = entry_solution(entry);
  if (!is_file(source.text))
    return read_totals(exported_path(course_root(), entry, card).text, totals) ||
           fail(problem, "this copy of the course has no estimate of the solution for that card");
  Built *built = allocate(sizeof *built);
  FindingList *ignored = allocate(sizeof *ignored);
  bool is_timed = build_runner(entry, source.text, &no_gpu, built, ignored) == STATUS_OK ||
                  fail(problem, "the solution cannot be built: %s", built->problem.text);
  Path kept = path_of("%s.%016" PRIx64, built->path.text,
                      fnv_add(card_digest(card), entry->check.text, strlen(entry->check.text)));
  if (is_timed && !read_totals(kept.text, totals)) {
    Records records = {0};
    is_timed = estimating_run(trial, built->path.text, &records, problem);
    *totals = breakdown_of(&records, &card->constants).totals;
    if (is_timed) write_totals(kept.text, totals, &built->problem);
    records_free(&records);
  }
  free(ignored);
  free(built);
  return is_timed;
}

void estimate_answer(const Entry *entry, const char *program, Estimate *estimate) {
  if (!card_is_wanted() || !entry_timed_case(entry)) return;
  const ChosenCard *card = card_chosen(&estimate->problem);
  if (!card) return;
  Trial *trial = allocate(sizeof *trial);
  estimating_prepare(trial, entry->exercise, entry_timed_case(entry));
  SET_TEXT(estimate->case_label, "%s", trial->label);
  estimate->limit_seconds = 1e-9 * trial_least_bytes(trial) / card->constants.memory_rate;
  Records records = {0};
  CostTotals solution = {0};
  if (estimating_run(trial, program, &records, &estimate->problem))
    estimate_from(&records, &card->constants,
                  time_solution(entry, trial, card, &solution, &estimate->problem) ? &solution
                                                                                   : NULL,
                  estimate);
  records_free(&records);
  trial_free(trial);
  free(trial);
}

typedef struct {
  const Entry *entry;
  const char *program;
} Answer;

static void estimate_and_reply(void *context, Text *reply) {
  const Answer *answer = context;
  Estimate *estimate = allocate(sizeof *estimate);
  estimate_answer(answer->entry, answer->program, estimate);
  text_add(reply, (const char *)estimate, sizeof *estimate);
  free(estimate);
}

// A class keeps all cores busy with other answers.
Background estimate_start(const Entry *entry, const char *program) {
  if (sandbox_folder() || !card_is_wanted() || !entry_timed_case(entry)) return (Background){0};
  return background_start(estimate_and_reply, &(Answer){entry, program});
}

bool estimate_finish(Background pending, Estimate *estimate) {
  Text reply = {0};
  bool is_whole = background_finish(pending, estimate ? &reply : NULL) && estimate &&
                  reply.length == sizeof *estimate;
  if (is_whole) memcpy(estimate, reply.data, sizeof *estimate);
  text_free(&reply);
  return is_whole;
}

bool estimate_export_solution(const Entry *entry, const char *root, Problem *problem) {
  const ChosenCard *card = card_chosen(problem);
  if (!card) return false;
  Trial *trial = allocate(sizeof *trial);
  estimating_prepare(trial, entry->exercise, entry_timed_case(entry));
  CostTotals totals = {0};
  bool is_written = time_solution(entry, trial, card, &totals, problem) &&
                    write_totals(exported_path(root, entry, card).text, &totals, problem);
  trial_free(trial);
  free(trial);
  return is_written;
}
