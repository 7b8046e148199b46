#include "grader/judge/long_cases.h"

#include "grader/findings/explain.h"
#include "grader/findings/places.h"

#include <stdlib.h>

static void report(const Trial *trial, const Link *link, const FindingList *found,
                   Outcome *outcome) {
  const Finding *error = findings_first_error(found);
  bool is_too_slow = link->process.ending == ENDED_BY_TIME ||
                     (error && error->kind == KIND_HANG && !error->is_endless);
  if (is_too_slow || findings_first_of(found, KIND_UNSUPPORTED)) return;
  if (link->error != RUNNER_OK || trial->wrongness != NOT_WRONG)
    trial_report_failure(trial, link, outcome);
  else if (error)
    outcome_mark(outcome, PART_CORRECTNESS, FAILED,
                 "the smaller cases are right, but the contract also allows %s", trial->label);
  else
    return;
  if (error) findings_add(&outcome->findings, error);
  outcome->wrong_beyond_gpu = true;
  // A project's long cases strain its algorithm too, so even its check's guess is better.
  bool is_guess = !outcome->cause[0] || starts_with(outcome->cause, GUESS_OPENING);
  if (!error && is_guess && !trial->exercise->milestones[0].name)
    SET_TEXT(outcome->cause,
             "The smaller cases are right. See whether each index, count and sum fits "
             "its type: a short holds 15 bits, and a float 24.");
}

static void try_case(const Exercise *exercise, const Case *shape, const char *program,
                     uint64_t seed, Outcome *outcome) {
  Link *link = allocate(sizeof *link);
  Trial *trial = allocate(sizeof *trial);
  FindingList *found = allocate(sizeof *found);
  trial_prepare(trial, exercise, shape, seed, MODE_CHECKED);
  if (link_open(link, NULL, program, link_limits())) trial_run(trial, link, found);
  places_resolve(&link->records, program);
  explain_records(&link->records, found);
  if (!link_is_faulty(link, outcome)) report(trial, link, found, outcome);
  link_close(link);
  trial_free(trial);
  free(found);
  free(trial);
  free(link);
}

void judge_long_cases(const Exercise *exercise, const char *program, uint64_t seed,
                      Outcome *outcome) {
  for (size_t i = 0; i < exercise->case_count && outcome_is_sound(outcome); i++)
    if (exercise->cases[i].use == CASE_LONG)
      try_case(exercise, &exercise->cases[i], program, seed, outcome);
}
