// repeatability COUNT EXERCISE [ANSWER]: grades the speed of an answer, or of the plain solution,
// COUNT times, and prints a row of a Markdown table. repeatability.sh builds it.
#include "grader/judge/grade.h"
#include "grader/judge/timing.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static Catalogue catalogue;
static Grade grade;
static Machine machine;

static bool build(const char *name, const char *answer, Problem *problem) {
  Arguments names = {0};
  ADD_ARGUMENTS(&names, name);
  bool found = catalogue_load(&names, &catalogue, problem);
  arguments_free(&names);
  if (!found || !machine_choose(BACKEND_GPU, &machine, problem)) return false;
  GpuJob *job = &grade.job;
  job->entry = catalogue.entries[0];
  job->source = answer ? path_resolved(answer) : entry_solution(&job->entry);
  grade_begin(&grade, &machine);
  return (grade.awaits_gpu && job->solution.text[0]) ||
         fail(problem, "%s cannot be timed here: `check` says why", job->source.text);
}

int main(int count, char **words) {
  signal(SIGPIPE, SIG_IGN);
  int gradings = count == 3 || count == 4 ? (int)strtol(words[1], NULL, 10) : 0;
  Problem problem = {"usage: repeatability COUNT EXERCISE [ANSWER]"};
  if (gradings < 1 || !build(words[2], words[3], &problem)) return complain("%s", problem.text);
  const GpuJob *job = &grade.job;
  double least = INFINITY, most = 0;
  int tally[3] = {0, 0, 0}; // passed, failed, not measured
  for (int i = 0; i < gradings; i++) {
    static Outcome outcome;
    outcome = (Outcome){0};
    judge_speed(&(TimingJob){job->entry.exercise, entry_timed_case(&job->entry), job->program.text,
                             job->solution.text, secret_bits(), machine.card.exclusive},
                &outcome);
    Mark mark = outcome.parts[PART_SPEED].mark;
    tally[mark == PASSED ? 0 : mark == FAILED ? 1 : 2]++;
    if (mark != PASSED) fprintf(stderr, "%s: %s\n", words[2], outcome.parts[PART_SPEED].message);
    if (outcome.timing.seconds == 0) continue;
    least = fmin(least, outcome.timing.seconds / outcome.timing.solution_seconds);
    most = fmax(most, outcome.timing.seconds / outcome.timing.solution_seconds);
  }
  printf("| %s | %d | %d | %d |", path_name(job->source.text), tally[0], tally[1], tally[2]);
  if (most > 0)
    printf(" %.3f to %.3f |\n", least, most);
  else
    puts(" |");
  return 0;
}
