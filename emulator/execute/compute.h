/** @file
 * Executes the instructions that only make a register: arithmetic, and the reading of arguments and
 * of special registers.
 */
#ifndef EMULATOR_EXECUTE_COMPUTE_H
#define EMULATOR_EXECUTE_COMPUTE_H

#include "emulator/execute/state.h"

/** Executes one. @param is_in_place whether the other lanes' values may be overwritten */
void compute_row(Warp *warp, Frame *frame, const Instruction *instruction, Lanes lanes,
                 bool is_in_place);

/** Copies some lanes of a result from row 0, where it has been computed, to its register. */
void compute_commit(Frame *frame, const Instruction *instruction, Lanes lanes);

/** Executes a stretch: see stretches.h. */
ALWAYS_INLINE void compute_stretch(Warp *warp, Frame *frame, const InstructionState *at,
                                   Lanes lanes) {
  if (at->is_invariant) at = at->then;
  Row *rows = frame->rows;
  // Only compute_row() can make an undefined value out of proper ones.
  for (bool is_plain = !frame->has_undefined; at; at = at->then) {
    bool is_in_place = at->is_temporary || lanes == warp->alive;
    if (!is_plain || !at->operation) {
      compute_row(warp, frame, at->instruction, lanes, is_in_place);
      is_plain = !frame->has_undefined;
      continue;
    }
    const Row *a = row_at(rows, at->sources[0]), *b = row_at(rows, at->sources[1]),
              *c = row_at(rows, at->sources[2]);
    if (is_in_place) {
      at->operation((Row *)((char *)rows + at->result_offset), a, b, c, at->instruction, lanes);
    } else {
      at->operation(rows, a, b, c, at->instruction, lanes);
      compute_commit(frame, at->instruction, lanes);
    }
  }
}

#endif
