#include "grader/judge/grade.h"

#include "grader/judge/cases.h"
#include "grader/judge/estimating.h"
#include "grader/judge/long_cases.h"
#include "grader/judge/off_limits.h"
#include "grader/judge/sampled.h"
#include "grader/judge/shares.h"
#include "grader/speed/verdict.h"
#include "grader/toolchain/baseline.h"
#include "grader/toolchain/build_findings.h"
#include "grader/toolchain/tools.h"

#include <math.h>
#include <stdlib.h>

static const struct {
  const char *name;
  int weight;
} parts[PART_COUNT] = {{"correctness", 4}, {"safety", 1}, {"technique", 2}, {"speed", 3}};

static const Target no_gpu = {0};

const char *part_name(PartName part) {
  return parts[part].name;
}

int part_weight(const Entry *entry, PartName part) {
  if (part == PART_TECHNIQUE && !entry->exercise->technique) return 0;
  if (part == PART_SPEED && !speed_is_graded(entry->exercise)) return 0;
  return parts[part].weight;
}

int grade_weight(const Grade *grade, PartName part) {
  return part_weight(&grade->job.entry, part);
}

double grade_part_points(const Grade *grade, PartName part) {
  const Outcome *outcome = &grade->job.outcome;
  if (outcome->parts[part].mark == PASSED) return grade_weight(grade, part);
  if (outcome->parts[part].mark == NOT_MEASURED || part != PART_SPEED) return 0;
  return floor(10 * outcome->timing.share * grade_weight(grade, part)) / 10;
}

double grade_points(const Grade *grade) {
  double points = 0;
  for (PartName part = 0; part < PART_COUNT; part++) points += grade_part_points(grade, part);
  return points;
}

int grade_max_points(const Grade *grade) {
  int points = 0;
  for (PartName part = 0; part < PART_COUNT; part++)
    if (grade->job.outcome.parts[part].mark != NOT_MEASURED) points += grade_weight(grade, part);
  return points;
}

bool grade_is_complete(const Grade *grade) {
  for (PartName part = 0; part < PART_COUNT; part++)
    if (grade->job.outcome.parts[part].mark == NOT_MEASURED && grade_weight(grade, part))
      return false;
  return true;
}

bool grade_is_like_skeletons(const Grade *grade) {
  const Part *marked = grade->job.outcome.parts;
  return grade->job.entry.exercise->skeleton_is_correct &&
         marked[PART_CORRECTNESS].mark == PASSED && marked[PART_TECHNIQUE].mark == FAILED &&
         marked[PART_SPEED].mark != PASSED;
}

Status grade_status(const Grade *grade) {
  const Outcome *outcome = &grade->job.outcome;
  if (outcome->fault != STATUS_OK) return outcome->fault;
  for (PartName part = 0; part < PART_COUNT; part++)
    if (outcome->parts[part].mark == FAILED) return STATUS_FAILED;
  return STATUS_OK;
}

static bool build_answer(const GpuJob *job, const Target *target, Built *built, Outcome *outcome) {
  Status status = build_runner(&job->entry, job->source.text, target, built, &outcome->findings);
  if (status == STATUS_OK) build_findings_add_advice(built, job->source.text, &outcome->findings);
  if (status == STATUS_OK) return true;
  SET_TEXT(outcome->evidence, "%s", built->diagnostics);
  if (status != STATUS_FAILED) {
    const Finding *unsupported = findings_first_of(&outcome->findings, KIND_UNSUPPORTED);
    outcome_fault(outcome, "%s", unsupported ? unsupported->message : built->problem.text);
    outcome->fault = status;
  } else {
    outcome_mark(outcome, PART_CORRECTNESS, FAILED, "%s", build_failure(built).text);
  }
  return false;
}

// What checks the code without a GPU: the emulator or, for a library's code, the host model.
static const Toolchain *checker(const Grade *grade) {
  return toolchain_for(grade->job.entry.exercise->toolchain, &no_gpu);
}

static const char *checker_name(const Grade *grade) {
  return checker(grade)->runs_on == RUNS_ON_HOST ? "the host model" : "the emulator";
}

static bool checker_can_help(const Grade *grade, Problem *problem) {
  if (checker(grade)->runs_on == RUNS_ON_HOST)
    return toolchain_is_ready(checker(grade), &no_gpu, problem);
  return tool_clang()[0] ||
         fail(problem, "it needs the emulator: ./gpucourse check --backend emulator offers to "
                       "install clang, without root if need be");
}

static void build_record(GpuJob *job, const Target *target, Built *built) {
  Path tuned = entry_tuned(&job->entry);
  Problem lacking;
  FindingList *ignored = allocate(sizeof *ignored);
  if (baseline_is_available(&job->entry, tuned.text, &lacking) &&
      build_runner(&job->entry, tuned.text, target, built, ignored) == STATUS_OK)
    job->record = built->path;
  free(ignored);
}

static void judge_without_gpu(Grade *grade, const char *program, Outcome *outcome) {
  const GpuJob *job = &grade->job;
  RunsOn runs_on = checker(grade)->runs_on;
  judge_cases(job->entry.exercise, program, runs_on, job->seed, outcome);
  if (runs_on != RUNS_ON_EMULATOR) return;
  bool is_estimated = grade->wants_estimate && outcome_is_sound(outcome);
  Background pending = is_estimated ? estimate_start(&job->entry, program) : (Background){0};
  judge_sampled_cases(job->entry.exercise, program, outcome);
  judge_long_cases(job->entry.exercise, program, job->seed, outcome);
  judge_shares(job->entry.exercise, program, outcome);
  is_estimated = is_estimated && outcome_is_sound(outcome);
  if (!estimate_finish(pending, is_estimated ? &grade->estimate : NULL) && is_estimated)
    estimate_answer(&job->entry, program, &grade->estimate);
  if (is_estimated) grade->estimated_program = path_of("%s", program);
}

static void prepare_for_gpu(Grade *grade, const Machine *machine) {
  GpuJob *job = &grade->job;
  Built *built = allocate(sizeof *built);
  Problem ignored;
  // The registers that count are those of this card.
  Target emulator = no_gpu;
  SET_TEXT(emulator.architecture, "%s", machine->target.architecture);
  if (checker_can_help(grade, &ignored) && build_answer(job, &emulator, built, &grade->emulated)) {
    judge_without_gpu(grade, built->path.text, &grade->emulated);
    // The host model takes orders that a library allows, and that one GPU may never show.
    if (checker(grade)->runs_on == RUNS_ON_HOST && grade->emulated.wrong_output)
      grade->emulated.wrong_beyond_gpu = true;
    // Going on without its findings would pass code that it fails in any other run.
    if (grade->emulated.fault == STATUS_FAULT)
      outcome_fault(&job->outcome, "%s", grade->emulated.problem.text);
  }
  const Finding *error = findings_first_error(&grade->emulated.findings);
  job->known_unsafe = error && error->kind != KIND_HANG;
  job->emulated =
      grade->emulated.parts[PART_CORRECTNESS].mark != NOT_MEASURED && !grade->emulated.stopped;
  if (entry_timed_case(&job->entry) && !job->known_unsafe) {
    Path solution = entry_solution(&job->entry);
    Problem lacking;
    if (!baseline_is_available(&job->entry, solution.text, &lacking))
      outcome_mark(&job->outcome, PART_SPEED, NOT_MEASURED, "%s", lacking.text);
    else if (build_runner(&job->entry, solution.text, &machine->target, built,
                          &job->outcome.findings) == STATUS_OK)
      job->solution = built->path;
    else
      outcome_fault(&job->outcome, "the course's solution cannot be built: %s",
                    built->problem.text);
  }
  if (grade->wants_record && job->solution.text[0]) build_record(job, &machine->target, built);
  grade->awaits_gpu = job->outcome.fault == STATUS_OK;
  free(built);
}

void grade_begin(Grade *grade, const Machine *machine) {
  GpuJob *job = &grade->job;
  const Exercise *exercise = job->entry.exercise;
  const Toolchain *toolchain = toolchain_for(exercise->toolchain, &machine->target);
  Problem ignored; // The build says it.
  grade->ran_on = toolchain->runs_on;
  grade->lacks_tools = !toolchain_is_ready(toolchain, &machine->target, &ignored);
  grade->compiled = build_answer(job, &machine->target, &grade->built, &job->outcome);
  job->program = grade->built.path;
  if (!grade->compiled || !stays_within_limits(&job->entry, job->source.text, &machine->target,
                                               &grade->built, &job->outcome))
    return;
  grade->host_note = toolchain_host_note(exercise->toolchain, &machine->target);
  if (machine->backend == BACKEND_NONE)
    outcome_fault(&job->outcome, "it compiles, but cannot run here");
  else if (grade->ran_on == RUNS_ON_GPU)
    prepare_for_gpu(grade, machine);
  else
    judge_without_gpu(grade, job->program.text, &job->outcome);
}

// The emulator's findings go first, since they say more. The GPU decides what is right and what
// ends: the emulator's counters count only if it ran the code to the same result.
static void take_from_emulator(Outcome *outcome, const Outcome *emulated, const char *name) {
  FindingList *merged = allocate(sizeof *merged);
  bool ended_on_gpu =
      !emulated->wrong_beyond_gpu && !findings_first_of(&outcome->findings, KIND_HANG);
  for (size_t i = 0; i < emulated->findings.count; i++) {
    const Finding *finding = &emulated->findings.items[i];
    if (finding->kind != KIND_UNSUPPORTED && !(finding->kind == KIND_HANG && ended_on_gpu))
      findings_add(merged, finding);
  }
  bool explained = findings_first_error(merged) != NULL;
  for (size_t i = 0; i < outcome->findings.count; i++) {
    const Finding *finding = &outcome->findings.items[i];
    if (!explained && !findings_first_of(&emulated->findings, finding->kind))
      findings_add(merged, finding);
  }
  outcome->findings = *merged;
  free(merged);
  if (emulated->wrong_beyond_gpu && outcome->parts[PART_CORRECTNESS].mark == PASSED) {
    outcome->parts[PART_CORRECTNESS] = emulated->parts[PART_CORRECTNESS];
    outcome->wrong_output = emulated->wrong_output;
    SET_TEXT(outcome->cause, "%s", emulated->cause);
    SET_TEXT(outcome->evidence, "%s", emulated->evidence);
  }
  if (emulated->fault != STATUS_OK || emulated->parts[PART_CORRECTNESS].mark != PASSED) {
    outcome_mark(outcome, PART_TECHNIQUE, NOT_MEASURED, "%s could not follow the GPU: %s", name,
                 emulated->fault ? emulated->problem.text
                                 : emulated->parts[PART_CORRECTNESS].message);
    return;
  }
  outcome->parts[PART_TECHNIQUE] = emulated->parts[PART_TECHNIQUE];
  for (size_t i = 0; i < emulated->rule_count; i++) outcome->rules[i] = emulated->rules[i];
  outcome->rule_count = emulated->rule_count;
  if (outcome->parts[PART_SAFETY].mark != PASSED)
    outcome_mark(outcome, PART_SAFETY, PASSED, "%s's checks found no error", name);
}

// Code that is right on the smaller cases, and lacks the technique, may be slow and not endless.
static bool explain_time_out(Outcome *outcome) {
  const Part *technique = &outcome->parts[PART_TECHNIQUE];
  const Finding *error = findings_first_error(&outcome->findings);
  if (!error || error->kind != KIND_HANG || outcome->wrong_output || technique->mark != FAILED)
    return false;
  SET_TEXT(outcome->findings.items[error - outcome->findings.items].next_step,
           "It is right on the smaller cases, so it may only be very slow. Technique fails: %s",
           technique->message);
  return true;
}

// Wrong or unsafe code earns nothing in the later parts that this machine could have measured.
static void withhold_points(Grade *grade, const bool measurable[PART_COUNT], bool too_slow) {
  Outcome *outcome = &grade->job.outcome;
  const Finding *error = findings_first_error(&outcome->findings);
  bool right = outcome->parts[PART_CORRECTNESS].mark == PASSED;
  if (right && !error) return;
  outcome->timing = (Timing){0};
  grade->estimate = (Estimate){0};
  for (PartName part = PART_SAFETY; part < PART_COUNT; part++) {
    bool broke_a_rule =
        (right || too_slow) && part == PART_TECHNIQUE && outcome->parts[part].mark == FAILED;
    if (measurable[part] && !broke_a_rule)
      outcome_mark(outcome, part, FAILED, "earns nothing until the code is %s",
                   right ? "safe" : "right");
  }
  if (error) outcome_mark(outcome, PART_SAFETY, FAILED, "%s", error->message);
}

void grade_finish(Grade *grade, const Machine *machine) {
  Outcome *outcome = &grade->job.outcome;
  Problem unhelped = {{0}};
  bool on_gpu = grade->ran_on == RUNS_ON_GPU, helped = on_gpu && checker_can_help(grade, &unhelped);
  bool by_estimate = grade->grades_estimate && machine->backend == BACKEND_EMULATOR &&
                     grade->job.entry.exercise->toolchain == TOOLCHAIN_CUDA;
  const bool measurable[PART_COUNT] = {
      true, true, grade_weight(grade, PART_TECHNIQUE) && (helped || !on_gpu),
      grade_weight(grade, PART_SPEED) &&
          (by_estimate || (on_gpu && machine->backend == BACKEND_GPU))};
  if (outcome->fault != STATUS_OK) {
    for (PartName part = 0; part < PART_COUNT; part++)
      outcome_mark(outcome, part, NOT_MEASURED, "%s", outcome->problem.text);
    return;
  }
  if (helped && grade->compiled) take_from_emulator(outcome, &grade->emulated, checker_name(grade));
  if (!on_gpu)
    outcome_mark(outcome, PART_SAFETY, PASSED, "%s's checks found no error", checker_name(grade));
  if (!measurable[PART_TECHNIQUE])
    outcome_mark(outcome, PART_TECHNIQUE, NOT_MEASURED, "%s", unhelped.text);
  if (!measurable[PART_SPEED]) outcome_mark(outcome, PART_SPEED, NOT_MEASURED, "it needs a GPU");
  if (measurable[PART_SPEED] && by_estimate)
    speed_conclude_from_estimate(&grade->estimate, speed_estimate_line(grade->job.entry.exercise),
                                 outcome);
  const Finding *leak = findings_first_of(&outcome->findings, KIND_LEAK);
  if (leak && grade->job.entry.exercise->releases_all)
    outcome_mark(outcome, PART_SAFETY, FAILED, "%s. %s", leak->message, leak->next_step);
  withhold_points(grade, measurable, helped && explain_time_out(outcome));
  for (PartName part = 0; part < PART_COUNT; part++)
    if (grade_weight(grade, part) == 0)
      outcome_mark(outcome, part, NOT_MEASURED, "this exercise has no such part");
}
