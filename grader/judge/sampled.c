#include "grader/judge/sampled.h"

#include "grader/findings/explain.h"
#include "grader/findings/places.h"
#include "grader/findings/wording.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLED_BLOCKS = 16 };

// Host code that goes through a whole array itself is cut short by this.
enum { MEMORY_BYTES = 512 << 20 };

// Where threads signal to each other, one that was not sampled may have been left a share.
static bool falls_short(const Trial *trial, const TraceCoverage *coverage) {
  uint64_t needed = coverage->object.bytes / (coverage->has_signals ? 2 : 1);
  for (size_t i = 0; i < trial->layout.buffer_count; i++) {
    const Buffer *buffer = &trial->held[i].declared;
    if (strcmp(buffer->name, coverage->object.name) != 0) continue;
    if (buffer->is_queue && coverage->is_uncertain) return false;
    if (buffer->used) needed = needed / buffer->record * buffer->used;
  }
  return coverage->reached < needed;
}

static Finding explain_shortfall(const TraceCoverage *coverage) {
  const TraceObject *array = &coverage->object;
  const char *verb = action_verb(coverage->action);
  uint64_t unit = array->element_bytes ? array->element_bytes : 1;
  Finding finding = {.kind = coverage->launches ? KIND_BAD_LAUNCH : KIND_BAD_COPY,
                     .line = (int)coverage->place.line};
  SET_TEXT(finding.file, "%s", coverage->place.file);
  SET_TEXT(finding.object, "%s", array->name);
  SET_TEXT(finding.message, "the call %s at most %s of the %s elements of %s", verb,
           grouped(coverage->reached / unit).text, grouped(array->bytes / unit).text, array->name);
  if (!coverage->launches) {
    SET_TEXT(finding.next_step,
             "See whether each copy starts where the last one ended, and whether a size fits "
             "its type: an int holds less than 2 GiB, and a product of two ints is an int.");
    return finding;
  }
  ADD_TEXT(finding.message, ": the launch%s has %s blocks, and each %s at most %s",
           at_phrase(&coverage->place, &coverage->place).text, grouped(coverage->blocks).text, verb,
           grouped(coverage->block_bytes / unit).text);
  if (coverage->blocks * coverage->block_bytes >= array->bytes)
    SET_TEXT(
        finding.next_step,
        "The grid is large enough, but some blocks do less than their share, or repeat another's. "
        "See whether the index fits its type, at every step: an int holds less than 2^31.");
  else
    SET_TEXT(
        finding.next_step,
        "A grid of limited size needs a loop in the kernel. If it is meant to have a thread for "
        "each element, see how its size is rounded: a float holds only 24 bits of a count.");
  return finding;
}

static void report(const Trial *trial, Records *records, const char *program, Outcome *outcome) {
  FindingList *found = allocate(sizeof *found);
  places_resolve(records, program);
  explain_records(records, found);
  for (size_t i = 0; i < records->coverage_count && !findings_first_error(found); i++) {
    if (!falls_short(trial, &records->coverage[i])) continue;
    Finding finding = explain_shortfall(&records->coverage[i]);
    findings_add(found, &finding);
  }
  const Finding *error = findings_first_error(found);
  if (error) {
    Finding finding = *error;
    SET_TEXT(finding.message, "for %s, %.560s", trial->label, error->message);
    findings_add(&outcome->findings, &finding);
    outcome->wrong_beyond_gpu = true;
    outcome_mark(outcome, PART_CORRECTNESS, FAILED,
                 "the smaller cases are right, but the contract also allows %s", trial->label);
  }
  free(found);
}

static void try_case(const Exercise *exercise, const Case *shape, const char *program,
                     Outcome *outcome) {
  Link *link = allocate(sizeof *link);
  Trial *trial = allocate(sizeof *trial);
  trial_prepare(trial, exercise, shape, 0, MODE_SAMPLED);
  Arguments wrapper = {0};
  ADD_ARGUMENTS(&wrapper, "env");
  arguments_add(&wrapper, TRACE_SAMPLING_VARIABLE "=%d",
                shape->use == CASE_SAMPLED ? SAMPLED_BLOCKS : 0);
  Limits limits = link_limits();
  limits.memory_bytes = MEMORY_BYTES;
  CallTime time;
  if (link_open(link, &wrapper, program, limits) && trial_send(trial, link) &&
      trial_call(link, 0, &time))
    link_quit(link);
  // A call that ended the program has not done all that it would have.
  if (link->error != RUNNER_OK) link->records.coverage_count = 0;
  if (process_was_interrupted(&link->process))
    link_is_faulty(link, outcome);
  else
    report(trial, &link->records, program, outcome);
  link_close(link);
  arguments_free(&wrapper);
  trial_free(trial);
  free(trial);
  free(link);
}

void judge_sampled_cases(const Exercise *exercise, const char *program, Outcome *outcome) {
  for (size_t i = 0; i < exercise->case_count && outcome_is_sound(outcome); i++)
    if (case_is_sampled(&exercise->cases[i]) && exercise->cases[i].use != CASE_SHARE)
      try_case(exercise, &exercise->cases[i], program, outcome);
}
