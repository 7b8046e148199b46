#include "emulator/checks/root_causes.h"

#include "emulator/execute/findings.h"
#include "emulator/trace/report.h"

#include <string.h>

static bool same_thread(const TraceAccess *a, const TraceAccess *b) {
  return memcmp(a->block, b->block, sizeof a->block) == 0 &&
         memcmp(a->thread, b->thread, sizeof a->thread) == 0;
}

static bool share_a_line(const TraceFinding *a, const TraceFinding *b) {
  uint32_t first = b->access.place.line, second = b->other.place.line;
  return a->access.place.line == first || a->access.place.line == second ||
         a->other.place.line == first || a->other.place.line == second;
}

/** Whether @p effect is likely to go away once @p cause is mended. */
static bool explains(const PendingFinding *cause, const PendingFinding *effect, bool came_first) {
  TraceKind from = cause->record.kind, to = effect->record.kind;
  const TraceAccess *a = &cause->record.access, *b = &effect->record.access;
  if (from == KIND_DIVERGENT_BARRIER || from == KIND_BAD_WARP_MASK)
    if (to == KIND_RACE || to == KIND_UNINITIALISED_READ) return true;
  // A copy that is read too early also races with that read, and so do the copies beside it.
  if (cause->record.cause == CAUSE_COPY_IN_FLIGHT)
    return to == KIND_RACE || (effect->record.cause == CAUSE_COPY_IN_FLIGHT && came_first);
  if (effect->record.cause == CAUSE_COPY_IN_FLIGHT) return false;
  if (to == KIND_UNINITIALISED_READ && cause->object_address == effect->object_address)
    return from == KIND_RACE || from == KIND_OUT_OF_BOUNDS;
  if (from == KIND_RACE && to == KIND_RACE && share_a_line(&cause->record, &effect->record)) {
    // One barrier guards several tiles. A race between warps says more than one within a warp.
    bool is_vague = cause->record.cause == CAUSE_RACE_LOCKSTEP;
    return is_vague == (effect->record.cause == CAUSE_RACE_LOCKSTEP) ? came_first : !is_vague;
  }
  if (from == KIND_STACK_OVERFLOW && to == KIND_NEAR_LIMIT) return true;
  // After an error, or an overflow, the numbers are no longer the program's.
  if (to == KIND_DIVISION_BY_ZERO && from < KIND_LEAK) return came_first;
  if (to == KIND_BAD_ARITHMETIC && (from < KIND_LEAK || from == to)) return came_first;
  if (from != to || !came_first) return false;
  // A thread that lacks its guard misses every array.
  if (to == KIND_OUT_OF_BOUNDS && same_thread(a, b)) return true;

  return a->place.line == b->place.line;
}

static bool is_root_cause(const Launch *launch, const PendingFinding *finding) {
  bool came_first = true;
  for (const PendingFinding *other = launch->findings; other; other = other->next) {
    came_first &= other != finding;
    if (other != finding && explains(other, finding, came_first)) return false;
  }
  return true;
}

void root_causes_report(Launch *launch) {
  for (const PendingFinding *finding = launch->findings; finding; finding = finding->next)
    if (is_root_cause(launch, finding)) emulator_report(&finding->record);
  launch->findings = NULL;
}

void root_causes_preview(Launch *launch) {
  for (PendingFinding *finding = launch->findings; finding; finding = finding->next) {
    if (finding->is_previewed || !is_root_cause(launch, finding)) continue;
    finding->is_previewed = true;
    emulator_record(TRACE_PREVIEW, &finding->record, sizeof finding->record);
  }
}
