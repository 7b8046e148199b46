#include "grader/judge/cases.h"

#include "grader/findings/explain.h"
#include "grader/findings/places.h"
#include "grader/judge/case_groups.h"
#include "grader/judge/schedules.h"
#include "grader/judge/technique.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const Exercise *exercise;
  const char *program;
  RunsOn runs_on;
  Link link;
  Outcome *outcome;
  Wrongness worst;
  size_t tried, failed;
  int milestone; // of the last case tried
  FindingList advice;
  ScheduleCases schedule_cases;
} Pass;

// Between the call and the collecting, the records hold the learner's work alone.
static void look_at_effects(Pass *pass, Trial *trial) {
  Records *records = &pass->link.records;
  if (pass->runs_on == RUNS_ON_GPU || trial->shape->use != CASE_TECHNIQUE) return;
  if (pass->runs_on == RUNS_ON_EMULATOR) {
    places_resolve(records, pass->program);
    advise_on_kernels(records, &pass->advice);
    advise_on_streams(records, &pass->advice);
  }
  if (pass->exercise->technique) technique_apply(trial, records, pass->outcome);
}

static void try_case(Pass *pass, const Case *shape, uint64_t seed) {
  Link *link = &pass->link;
  Trial *trial = allocate(sizeof *trial);
  trial_prepare(trial, pass->exercise, shape, seed, MODE_CHECKED);
  trial->follows_failure = pass->failed > 0;
  CallTime time;
  if (trial_send(trial, link) && trial_call(link, 0, &time)) {
    if (pass->runs_on == RUNS_ON_EMULATOR)
      schedules_consider(&pass->schedule_cases, shape, &link->records);
    look_at_effects(pass, trial);
    if (trial_collect(trial, link, &pass->outcome->findings)) trial_verify(trial, link, NULL);
  }
  if (shape->use == CASE_TECHNIQUE) pass->outcome->quality = trial->quality;
  pass->tried++;
  pass->failed += trial->wrongness != NOT_WRONG;
  CaseGroup group = case_group(pass->exercise, shape);
  if (group != GROUP_COUNT && trial->wrongness == NOT_WRONG && link->error == RUNNER_OK) {
    pass->outcome->right_cases[group]++;
    pass->outcome->right_by_milestone[shape->milestone]++;
  }
  pass->milestone = shape->milestone;
  // Of the wrong cases, the smallest that shows the most is the one to report.
  if (link->error != RUNNER_OK || trial->wrongness > pass->worst) {
    pass->worst = trial->wrongness;
    trial_report_failure(trial, link, pass->outcome);
  }
  trial_free(trial);
  free(trial);
}

// Arithmetic on garbage gives the same bits as a cell that was left alone.
static void allow_for_garbage(Outcome *outcome) {
  static const char claim[] = " never written";
  if (!findings_first_of(&outcome->findings, KIND_UNINITIALISED_READ)) return;
  Problem said;
  fail(&said, "%s", outcome->parts[PART_CORRECTNESS].message);
  const char *found = strstr(said.text, claim);
  if (!found) return;
  const char *rest = found + strlen(claim);
  SET_TEXT(outcome->parts[PART_CORRECTNESS].message, "%.*s, or computed from garbage%s",
           (int)(rest - said.text), said.text, rest);
}

static void take_findings(Pass *pass) {
  Outcome *outcome = pass->outcome;
  places_resolve(&pass->link.records, pass->program);
  explain_records(&pass->link.records, &outcome->findings);
  for (size_t i = 0; i < pass->advice.count; i++)
    findings_add(&outcome->findings, &pass->advice.items[i]);
  allow_for_garbage(outcome);
  const Finding *unsupported = findings_first_of(&outcome->findings, KIND_UNSUPPORTED);
  if (!unsupported) return;
  outcome->fault = STATUS_UNSUPPORTED;
  fail(&outcome->problem, "%s", unsupported->message);
}

static void finish(Pass *pass) {
  Link *link = &pass->link;
  Outcome *outcome = pass->outcome;
  if (link->error != RUNNER_OK) return;
  bool left = link_quit(link), whole = link->records.ended || pass->runs_on == RUNS_ON_GPU;
  if (link_is_faulty(link, outcome)) return;
  if (pass->failed > 0)
    ADD_TEXT(outcome->evidence, "%zu of the %zu cases gave wrong output.\n", pass->failed,
             pass->tried);
  else if (!left)
    outcome_mark(outcome, PART_CORRECTNESS, FAILED, "after its last case, the code %s",
                 link->problem.text);
  else if (!whole || link->records.malformed)
    outcome_mark(outcome, PART_CORRECTNESS, FAILED, "the code cut the grader's records short");
  else
    outcome_mark(outcome, PART_CORRECTNESS, PASSED, "all %zu cases are right", pass->tried);
}

void report_no_start(const Link *link, Outcome *outcome) {
  if (link_is_faulty(link, outcome)) return;
  outcome->stopped = true;
  outcome_mark(outcome, PART_CORRECTNESS, FAILED, "before its first case, the code %s",
               link->problem.text);
  SET_TEXT(outcome->printed, "%s", text_string(&link->process.output));
}

void judge_cases(const Exercise *exercise, const char *program, RunsOn runs_on, uint64_t seed,
                 Outcome *outcome) {
  Pass *pass = allocate(sizeof *pass);
  *pass = (Pass){.exercise = exercise, .program = program, .runs_on = runs_on, .outcome = outcome};
  if (!link_open(&pass->link, NULL, program, link_limits())) report_no_start(&pass->link, outcome);
  for (size_t i = 0; i < exercise->case_count && pass->link.error == RUNNER_OK; i++) {
    const Case *shape = &exercise->cases[i];
    // What goes wrong in a later milestone would only distract from the one at hand.
    if (pass->failed > 0 && shape->milestone > pass->milestone) break;
    bool large_wanted = runs_on == RUNS_ON_GPU && pass->failed == 0;
    if (shape->use < CASE_LARGE || (shape->use == CASE_LARGE && large_wanted))
      try_case(pass, shape, seed);
  }
  finish(pass);
  if (pass->link.records.malformed) {
    memset(outcome->right_cases, 0, sizeof outcome->right_cases);
    memset(outcome->right_by_milestone, 0, sizeof outcome->right_by_milestone);
  }
  technique_conclude(outcome);
  take_findings(pass);
  link_close(&pass->link);
  if (outcome_is_sound(outcome))
    judge_schedules(exercise, program, &pass->schedule_cases, seed, outcome);
  free(pass);
}
