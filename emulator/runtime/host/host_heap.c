#include "emulator/runtime/host/host_heap.h"

#include "emulator/runtime/call.h"
#include "emulator/trace/report.h"

#include <emulator/hooks.h>
#include <stdatomic.h>

/** The sizes of small blocks are not trusted: they are many, and libraries free them unseen. */
enum { SLOT_BITS = 12, SMALLEST_BLOCK = 32 };
enum { MOST_ARRAYS = 32 };

/** Fewer blocks from one call may be a cache that is meant to last. */
enum { LEAKED_BLOCKS = 6 };

/** A new block takes the slot of an old one with the same hash, so the table never grows. */
typedef struct {
  atomic_flag busy;
  uint64_t address, bytes;
  const void *caller;
} Slot;

static Slot slots[1 << SLOT_BITS];

static Slot *lock_slot(uint64_t address) {
  Slot *slot = &slots[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)];
  while (atomic_flag_test_and_set_explicit(&slot->busy, memory_order_acquire)) continue;
  return slot;
}

static void unlock_slot(Slot *slot) {
  atomic_flag_clear_explicit(&slot->busy, memory_order_release);
}

void *host_heap_note(void *block, size_t bytes, const void *caller) {
  Slot *slot = lock_slot((uintptr_t)block);
  if (bytes >= SMALLEST_BLOCK || slot->address == (uintptr_t)block ||
      (caller && slot->bytes < SMALLEST_BLOCK)) {
    slot->address = (uintptr_t)block;
    slot->bytes = bytes;
    slot->caller = caller;
  }
  unlock_slot(slot);
  return block;
}

size_t host_heap_forget(const void *block) {
  Slot *slot = lock_slot((uintptr_t)block);
  const size_t bytes = slot->address == (uintptr_t)block && slot->caller ? slot->bytes : SIZE_MAX;
  if (slot->address == (uintptr_t)block) slot->bytes = 0, slot->caller = NULL;
  unlock_slot(slot);
  return bytes;
}

void host_heap_report_leaks(void) {
  const Slot *end = slots + (1 << SLOT_BITS);
  for (const Slot *first = slots; first < end; first++) {
    int count = 0;
    for (const Slot *slot = first; first->caller && slot < end; slot++)
      count += slot->caller == first->caller;
    if (count != LEAKED_BLOCKS) continue;
    const Site site = {"malloc", {(uintptr_t)first->caller - 1}};
    TraceFinding finding = {KIND_LEAK, CAUSE_HOST_NEVER_FREED,
                            .access = site_access(&site, ACTOR_CALL, ACTION_NONE)};
    emulator_report(&finding);
  }
}

/** A harness's arrays. They lie inside its own blocks, and are read under the runtime's lock. */
static struct { uint64_t start, bytes; } arrays[MOST_ARRAYS];

void emulator_bound_host_array(const void *start, size_t bytes) {
  const bool was_in_emulator = runtime_lock();
  size_t vacant = MOST_ARRAYS;
  for (size_t i = 0; i < MOST_ARRAYS; i++) {
    if (arrays[i].start == (uintptr_t)start) arrays[i].bytes = 0;
    if (arrays[i].bytes == 0) vacant = i;
  }
  if (vacant < MOST_ARRAYS) {
    arrays[vacant].start = (uintptr_t)start;
    arrays[vacant].bytes = bytes;
  }
  runtime_unlock(was_in_emulator);
}

uint64_t host_heap_block_bytes(uint64_t address) {
  for (size_t i = 0; i < MOST_ARRAYS; i++)
    if (address - arrays[i].start < arrays[i].bytes)
      return arrays[i].start + arrays[i].bytes - address;
  Slot *slot = lock_slot(address);
  const uint64_t bytes =
      address && slot->address == address && slot->bytes >= SMALLEST_BLOCK ? slot->bytes : 0;
  unlock_slot(slot);
  return bytes;
}
