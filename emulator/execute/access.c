#include "emulator/execute/access.h"

#include "emulator/decode/flow.h"
#include "emulator/execute/counters.h"
#include "emulator/execute/moves.h"
#include "emulator/execute/objects.h"
#include "emulator/execute/observer.h"
#include "emulator/execute/schedule.h"
#include "emulator/execute/undefined.h"
#include "emulator/memory/sampling.h"

static const Row *operand(const Access *access, int index) {
  return source_row(access->warp->launch->code, access->frame, access->instruction->sources[index]);
}

static const Observer *observer_of(const Access *access) {
  return access->warp->launch->observer;
}

ALWAYS_INLINE void load(const Access *access, const Pattern *pattern) {
  const Instruction *instruction = access->instruction;
  undefined_load(access);
  moves_load(access, pattern);
  if (instruction->is_volatile && flow_has(access->warp->launch->code, instruction, TRAIT_STEERS))
    access->warp->has_polled = true;
}

ALWAYS_INLINE void store(const Access *access, const Pattern *pattern) {
  // Lanes that share an address go one by one, so that each is compared with the value before it.
  bool go_together = pattern->leaders == access->lanes || !is_public(access->object);
  for (Lanes left = access->lanes, lanes; left; left &= ~lanes) {
    lanes = go_together ? left : left & -left;
    observer_of(access)->lanes_store(access, lanes);
    moves_store(access, lanes);
  }
  undefined_store(access);
  observer_of(access)->write_ends(access);
  access->warp->launch->changes += is_public(access->object);
}

__attribute__((noinline)) static void update(const Access *access) {
  Warp *warp = access->warp;
  const Observer *observer = observer_of(access);
  undefined_atomic(access);
  Lanes flip = schedule_lane_flip(warp->launch), changed = 0;
  if (!flip && !observer->lane_updated)
    changed = moves_update(access, access->lanes);
  else
    FOR_TURNS(access->lanes, flip) {
      changed |= moves_update(access, 1u << lane);
      if (observer->lane_updated) observer->lane_updated(access, lane);
    }
  // One whose result is not used counts as a store does, whatever other blocks have left there.
  bool is_used = flow_has(warp->launch->code, access->instruction, TRAIT_USED);
  warp->launch->changes += changed || !is_used;
  warp->has_polled |= is_used;
  observer->lanes_updated(access, flip, changed);
  observer->write_ends(access);
}

/** Runs an access whose lanes all lie inside its object, the first of them at @p address. */
ALWAYS_INLINE void run(Access *access, Pattern *pattern, uint64_t address) {
  uint64_t first = address - access->object->address, stride = access->object->lane_stride;
  FOR_ALL_LANES access->offsets[lane] = first + (uint64_t)pattern->distances[lane];
  if (stride) FOR_ALL_LANES access->offsets[lane] += lane * stride;
  access->followers = stride ? 0 : pattern->followers;
  access->start = first + (uint64_t)pattern->lowest;
  access->end = first + (uint64_t)pattern->highest + (WARP_SIZE - 1) * stride + access->bytes;
  pattern->leap = access->start - pattern->last_start, pattern->last_start = access->start;
  uint64_t ahead;
  if (pattern_foresees(pattern, access, &ahead))
    for (uint32_t done = 0; done < WARP_SIZE * access->bytes; done += 64)
      __builtin_prefetch(access->object->bytes + ahead + done);
  observer_of(access)->access_begins(access, pattern);
  counters_add_access(access, pattern, address);
  if (access->warp->launch->is_followed)
    access->warp->launch->request->profiler->lanes_access(access, pattern, address);
  if (access->warp->launch->schedule.is_sampled) {
    sampling_count(address, (uint64_t)lane_count(access->lanes) * access->bytes,
                   action_of(access->instruction));
    if (access->instruction->kind == DO_ATOMIC)
      sampling_begin_update(address, access->object->bytes + first);
  }
  if (access->instruction->kind == DO_LOAD)
    load(access, pattern);
  else if (access->instruction->kind == DO_STORE)
    store(access, pattern);
  else
    update(access);
}

/** A skipped load gives zeros. */
static void skip(Frame *frame, const Instruction *instruction, Lanes lanes) {
  for (int i = 0; i < instruction->count; i++) {
    Slot result = instruction->results[i];
    FOR_LANES(lanes) row_set(&frame->rows[result], instruction->layout, lane, 0);
    undefined_clear(frame, result, lanes);
  }
}

/** Sorts the lanes by object, and leaves out those that may not access any. */
__attribute__((noinline)) static void run_in_groups(Access *access) {
  const Instruction *instruction = access->instruction;
  Row addresses = {0};
  MemoryObject *objects[WARP_SIZE];
  Lanes left = 0, all = access->lanes;
  FOR_LANES(all) {
    addresses.u64[lane] = generic_address(instruction->window, operand(access, 0)->u64[lane] +
                                                                   (uint64_t)instruction->offset);
    objects[lane] = object_for_lane(access->warp, access->frame, instruction, lane,
                                    addresses.u64[lane], access->bytes);
    if (objects[lane]) left |= 1u << lane;
  }
  skip(access->frame, instruction, all & ~left);
  for (; left; left &= ~access->lanes) {
    Pattern pattern = {0};
    access->object = objects[first_lane(left)];
    access->lanes = 0;
    FOR_LANES(left) access->lanes |= (Lanes)(objects[lane] == access->object) << lane;
    pattern_update(&pattern, &addresses, access->lanes, access->bytes);
    run(access, &pattern, addresses.u64[first_lane(left)]);
  }
}

/** The first lane lies between the lowest and the highest, so they decide for all. */
ALWAYS_INLINE bool fits(const Access *access, const Pattern *pattern, uint64_t address) {
  const MemoryObject *object = access->object;
  uint64_t lowest = address + (uint64_t)pattern->lowest;
  uint64_t spread = (uint64_t)pattern->highest - (uint64_t)pattern->lowest;
  return object && spread < object->size && object_holds(object, lowest, spread + access->bytes) &&
         array_holds(access->instruction, object, lowest, spread + access->bytes) &&
         ((address | pattern->distance_bits) & (access->bytes - 1)) == 0;
}

VECTORISED void access_execute(Warp *warp, Frame *frame, InstructionState *state, Lanes lanes) {
  const Instruction *instruction = state->instruction;
  if (frame->has_undefined && undefined_lanes(frame, instruction->sources[0]) & lanes) {
    Lanes lost = undefined_use(warp, frame, instruction, instruction->sources[0], lanes);
    skip(frame, instruction, lost);
    if (!(lanes &= ~lost)) return;
  }
  if (!state->pattern) state->pattern = ARENA_ARRAY(&warp->launch->state->arena, Pattern, 1);
  Pattern *pattern = state->pattern;
  const Row *bases = row_at(frame->rows, state->sources[0]);
  Access access; // An initialiser would clear the offsets each time.
  access.warp = warp;
  access.frame = frame;
  access.instruction = instruction;
  access.bytes = (uint32_t)instruction->count * instruction->type.bytes;
  access.lanes = lanes;
  uint64_t address = generic_address(instruction->window,
                                     bases->u64[first_lane(lanes)] + (uint64_t)instruction->offset);
  pattern_update(pattern, bases, lanes, access.bytes);
  uint32_t zone = (uint32_t)address >> ZONE_BITS;
  bool names_shared = instruction->window == WINDOW_SHARED && zone < warp->launch->code->zone_count;
  access.object = names_shared ? warp->block->shared[zone] : pattern->object;
  if (!fits(&access, pattern, address)) {
    access.object = object_near(warp, frame, address);
    if (!fits(&access, pattern, address)) {
      run_in_groups(&access);
      return;
    }
    if (access.object->allocation) pattern->object = access.object;
  }
  run(&access, pattern, address);
}
