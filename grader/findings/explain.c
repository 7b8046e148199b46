#include "grader/findings/explain.h"

#include "common/fnv.h"
#include "emulator/host_model/causes.h"
#include "grader/findings/wording.h"

#include <string.h>

static uint64_t subject_of(const TraceFinding *record) {
  const TraceObject *object = &record->object;
  uint64_t hash = fnv_add(FNV_START, &record->kind, sizeof record->kind);
  hash = fnv_add(hash, record->access.name, strlen(record->access.name));
  hash = fnv_add(hash, object->name, strlen(object->name));
  return fnv_add(hash, &object->allocated.line, sizeof object->allocated.line);
}

static Finding explain(const TraceFinding *record) {
  Finding finding = {.kind = (TraceKind)record->kind,
                     .line = (int)record->access.place.line,
                     .other_line = (int)record->other.place.line,
                     .is_endless = record->cause == CAUSE_LOOP_RECURS,
                     .is_by_thread = record->access.actor == ACTOR_THREAD,
                     .subject = subject_of(record)};
  SET_TEXT(finding.file, "%s", record->access.place.file);
  SET_TEXT(finding.other_file, "%s", record->other.place.file);
  SET_TEXT(finding.object, "%s", record->object.name);
  if (record->cause < RUNTIME_CAUSE_FIRST)
    explain_kernel_finding(record, &finding);
  else if (record->cause < MODEL_CAUSE_FIRST)
    explain_runtime_finding(record, &finding);
  else
    explain_model_finding(record, &finding);
  bool misses_cells = finding.kind == KIND_OUT_OF_BOUNDS || finding.kind == KIND_UNINITIALISED_READ;
  if (misses_cells && record->object.pitch)
    SET_TEXT(finding.next_step,
             "This memory is pitched: its rows start %s bytes apart, whatever their width. A "
             "kernel finds a row at (char *)base + row * pitch, and a copy needs cudaMemcpy2D. See "
             "that every use does so.",
             grouped(record->object.pitch).text);
  // When the grader's own call exposed the mistake, the learner's line is the other one.
  if (finding.line == 0 && finding.other_line != 0) {
    SET_TEXT(finding.file, "%s", finding.other_file);
    finding.line = finding.other_line;
    finding.other_line = 0;
  }
  return finding;
}

static void explain_null(const TraceFinding *allocation, Finding *finding) {
  const TraceAccess *call = &allocation->access;
  Phrase who = phrase("%s%s", call->name, at_phrase(&call->place, &call->place).text);
  if (allocation->bytes)
    SET_TEXT(finding->next_step,
             "Earlier, %s found no room for %s bytes, with %s free on this device, and gave a null "
             "pointer. Check what each allocation returns, and how its size is worked out.",
             who.text, grouped(allocation->bytes).text, number_phrase(allocation->numbers[0]).text);
  else
    SET_TEXT(finding->next_step,
             "Earlier, %s was asked for 0 bytes, and gave a null pointer. If this is that pointer, "
             "see how its size is worked out: a product of ints may have overflowed.",
             who.text);
}

// The runner and the libraries have no lines, and their memory is not the answer's to free.
static bool is_for_the_user(const TraceFinding *record, const Finding *finding) {
  if (record->cause == CAUSE_HOST_NEVER_FREED) return finding->line;
  return !kind_is_advice(finding->kind) || !record->access.place.is_courses;
}

static bool has_cause(const Records *records, uint32_t cause) {
  for (size_t i = 0; i < records->finding_count; i++)
    if (records->findings[i].cause == cause) return true;
  return false;
}

void explain_records(const Records *records, FindingList *findings) {
  const TraceFinding *gave_null = NULL;
  for (size_t i = 0; i < records->finding_count; i++) {
    const TraceFinding *record = &records->findings[i];
    if (record->cause == CAUSE_ALLOCATION_GAVE_NULL) {
      if (record->access.place.line) gave_null = record;
      continue;
    }
    if (record->cause == CAUSE_GRID_IS_FLAT && !has_cause(records, CAUSE_UNWRITTEN_RESULT))
      continue;
    Finding finding = explain(record);
    if (gave_null && (record->cause == CAUSE_NULL_ADDRESS || record->cause == CAUSE_NULL_IN_CALL))
      explain_null(gave_null, &finding);
    if (is_for_the_user(record, &finding)) findings_add(findings, &finding);
  }
}
