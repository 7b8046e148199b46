/** @file
 * Carries a mark along with each value that nothing wrote or that a division by zero made, as LLVM
 * does with poison, and tells the observer when such a value has an effect.
 *
 * Loading one is no mistake: compilers load ahead, and tiles have spare cells. It becomes one when
 * the value decides a branch or an address, or reaches global memory, an atomic or printf.
 */
#ifndef EMULATOR_EXECUTE_UNDEFINED_H
#define EMULATOR_EXECUTE_UNDEFINED_H

#include "emulator/execute/state.h"

/** The lanes of a source that hold such a value. */
static inline Lanes undefined_lanes(const Frame *frame, Slot slot) {
  return frame->has_undefined && slot > 0 ? frame->undefined[slot] : 0;
}

/** Some lanes of a register now hold proper values. */
static inline void undefined_clear(Frame *frame, Slot slot, Lanes lanes) {
  if (frame->has_undefined) frame->undefined[slot] &= ~lanes;
}

/** One lane of a register now holds such a value. */
void undefined_set(Warp *warp, Frame *frame, Slot slot, Lanes lane, Origin origin);

/** Passes the sources' state on to the result, before the instruction is computed. */
void undefined_compute(Warp *warp, Frame *frame, const Instruction *instruction, Lanes lanes);

/** Marks the lanes that are about to divide an integer by zero. It follows undefined_compute(). */
void undefined_divide(Warp *warp, Frame *frame, const Instruction *division, Lanes lanes);

/** Tells the observer if some of @p lanes of a source are such values, and returns those lanes. */
Lanes undefined_use(Warp *warp, Frame *frame, const Instruction *user, Slot slot, Lanes lanes);

/** Whether all the memory around an access is known to have been written. */
static inline bool undefined_is_ruled_out(const Access *access) {
  return access->end <= access->object->written_bytes || !access->object->undefined;
}

/** The part of undefined_load() that looks at each lane. */
void undefined_load_lanes(const Access *access);

/** Passes the state of memory on to the results of a load. */
static inline void undefined_load(const Access *access) {
  if (access->frame->has_undefined || !undefined_is_ruled_out(access)) undefined_load_lanes(access);
}

/** The part of undefined_store() that looks at each lane. */
void undefined_store_lanes(const Access *access);

/** Passes the state of a store's values on to memory. */
static inline void undefined_store(const Access *access) {
  if (access->frame->has_undefined || !undefined_is_ruled_out(access))
    undefined_store_lanes(access);
}

/** Makes up to a word of shared memory count as never written while a copy to it is in flight. */
void undefined_mark_in_flight(Launch *launch, MemoryObject *object, uint64_t offset, uint32_t bytes,
                              bool is_in_flight);

/** Tells the observer of an atomic that changes such a value. */
void undefined_atomic(const Access *access);

#endif
