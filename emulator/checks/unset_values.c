#include "emulator/checks/unset_values.h"

#include "emulator/execute/findings.h"
#include "emulator/execute/objects.h"
#include "emulator/execute/undefined.h"
#include "emulator/memory/partial.h"

static int64_t written_prefix(const MemoryObject *object) {
  uint64_t bytes = 0;
  while (bytes < object->size && !(object->undefined[bytes / 8] >> bytes % 8 & 1)) bytes++;
  return (int64_t)bytes;
}

/** The value may be one that a block which was left out would have written. */
static void follow_guess(Launch *launch, const Frame *frame, const Instruction *user, Lanes lane) {
  partial_note_guess();
  const bool is_only_stored =
      (user->kind == DO_STORE || user->kind == DO_ATOMIC) &&
      !((undefined_lanes(frame, user->sources[0]) | undefined_lanes(frame, user->guard)) >> lane &
        1);
  if (!is_only_stored) findings_abort(launch, DEVICE_OK);
}

static KernelCause cause_of(const Instruction *maker, Origin origin) {
  switch (maker->kind) {
  case DO_EXCHANGE: return CAUSE_SHUFFLE_FROM_IDLE;
  case DO_MATRIX: return CAUSE_FRAGMENT_UNSET;
  case DO_COMPUTE: return CAUSE_DIVISION_BY_ZERO;
  default: return origin.is_in_flight ? CAUSE_COPY_IN_FLIGHT : CAUSE_NEVER_WRITTEN;
  }
}

void unset_values_report(Warp *warp, Frame *frame, const Instruction *user, Lanes lane,
                         Origin origin) {
  Launch *launch = warp->launch;
  if (partial_has_gaps()) {
    follow_guess(launch, frame, user, lane);
    return;
  }
  const Instruction *reader = &launch->code->instructions[origin.instruction];
  const KernelCause cause = cause_of(reader, origin);
  const bool is_shuffle = cause == CAUSE_SHUFFLE_FROM_IDLE;
  const TraceKind kind = is_shuffle                        ? KIND_BAD_WARP_MASK
                         : cause == CAUSE_DIVISION_BY_ZERO ? KIND_DIVISION_BY_ZERO
                                                           : KIND_UNINITIALISED_READ;
  const bool is_from_memory = cause == CAUSE_NEVER_WRITTEN || cause == CAUSE_COPY_IN_FLIGHT;
  MemoryObject *object = is_from_memory ? object_near(warp, frame, origin.address) : NULL;
  if (findings_find(launch, kind, object)) return;
  TraceFinding *record = findings_add(warp, lane, reader, kind, cause, object);
  record->access = findings_thread(launch, warp->block->number, origin.thread, reader);
  if (user != reader)
    record->other = findings_thread(launch, warp->block->number, warp->first_thread + lane, user);
  if (is_shuffle) record->numbers[0] = (int64_t)origin.address;
  if (!object) return;
  record->offset = (int64_t)(origin.address - object->address);
  if (object->allocation && object->bytes) record->numbers[0] = written_prefix(object);
}
