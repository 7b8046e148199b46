// What a learner is told when the GPU's large case runs out of time.
#include "grader/judge/grade.h"
#include "tests/support/command.h"
#include "tests/support/entry.h"

static Grade grade;

// The emulator has found the smaller cases right, and given this mark for technique.
static const char *advice_after(Mark technique) {
  grade.job.entry = *load_entry("saxpy");
  grade.ran_on = RUNS_ON_GPU;
  grade.compiled = true;
  outcome_mark(&grade.emulated, PART_CORRECTNESS, PASSED, "right");
  outcome_mark(&grade.emulated, PART_TECHNIQUE, technique, "One thread does all the work.");
  Outcome *outcome = &grade.job.outcome;
  outcome_mark(outcome, PART_CORRECTNESS, FAILED, "the code did not end");
  findings_add(&outcome->findings, &(Finding){.kind = KIND_HANG, .next_step = "Look for a loop."});
  grade_finish(&grade, &(Machine){.backend = BACKEND_GPU});
  cr_expect_eq(grade_points(&grade), 0);
  return outcome->findings.items[0].next_step;
}

Test(time_outs, a_broken_rule_is_named_as_the_likely_cause) {
  assert_says(advice_after(FAILED), "only be very slow. Technique fails: One thread does all");
  assert_says(grade.job.outcome.parts[PART_TECHNIQUE].message, "One thread does all");
}

Test(time_outs, with_no_broken_rule_an_endless_loop_is) {
  cr_expect_str_eq(advice_after(PASSED), "Look for a loop.");
}
