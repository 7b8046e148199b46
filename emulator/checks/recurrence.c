#include "emulator/checks/recurrence.h"

#include "common/fnv.h"
#include "emulator/checks/shadow/shadow.h"

#include <string.h>

/** Each reads all the memory that the launch has written. */
enum { MAX_COMPARISONS = 16 };

/** The first call. */
typedef struct Recurrence {
  const Warp *warp;
  const Instruction *instruction;
  Lanes lanes;
  Row *rows; /**< a copy of the running frame's, which rules out nearly all later calls quickly */
  uint64_t digest, comparisons_left;
} Recurrence;

static uint64_t add_frames(uint64_t hash, const Frame *frame) {
  for (; frame; frame = frame->caller) {
    hash = fnv_add(hash, frame->rows, frame->function->row_count * sizeof(Row));
    hash = fnv_add(hash, frame->local.bytes, frame->local.lane_stride * WARP_SIZE);
  }
  return hash;
}

static uint64_t digest_state(const Warp *running) {
  const Launch *launch = running->launch;
  uint64_t hash = add_frames(running->block->number, running->frame);
  FOR_PATHS(launch, running->block) {
    hash = fnv_add(hash, &warp->first_thread, sizeof warp->first_thread);
    hash = add_frames(fnv_add(hash, path, offsetof(Path, state) + sizeof path->state), path->frame);
  }
  for (const MemoryObject *object = launch->objects; object; object = object->next)
    if (object->bytes && (is_shared(object) || object->notes->phase.kinds & ~(1u << DO_LOAD)))
      hash = fnv_add(hash, object->bytes, object->size);
  return hash;
}

bool recurrence_is_proven(const Warp *warp, const Instruction *instruction, Lanes lanes) {
  Launch *launch = warp->launch;
  Recurrence *first = launch->notes->recurrence;
  const Row *rows = warp->frame->rows;
  size_t bytes = warp->frame->function->row_count * sizeof(Row);
  bool is_first = !first;
  if (is_first) {
    first = launch->notes->recurrence = ARENA_ARRAY(&launch->arena, Recurrence, 1);
    *first = (Recurrence){warp,
                          instruction,
                          lanes,
                          memcpy(arena_take(&launch->arena, bytes), rows, bytes),
                          digest_state(warp),
                          MAX_COMPARISONS};
  }
  if (warp->has_polled || launch->request->is_cooperative) first->comparisons_left = 0;
  if (is_first || !first->comparisons_left || warp != first->warp ||
      instruction != first->instruction || lanes != first->lanes ||
      memcmp(rows, first->rows, bytes) != 0)
    return false;
  first->comparisons_left--;
  return digest_state(warp) == first->digest;
}
