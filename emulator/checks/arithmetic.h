/** @file
 * Notices sums and products that overflow their type, and a float that is too large for what is
 * added to it. decode/watched.h says which instructions are looked at.
 */
#ifndef EMULATOR_CHECKS_ARITHMETIC_H
#define EMULATOR_CHECKS_ARITHMETIC_H

#include "emulator/execute/state.h"

/** Lanes are about to compute a watched instruction. */
void arithmetic_check(Warp *warp, const Frame *frame, const Instruction *instruction, Lanes lanes);

/** The lanes of a watched atomic have had their turns, in which some have @p changed memory. */
void arithmetic_check_updates(const Access *access, Lanes changed);

#endif
