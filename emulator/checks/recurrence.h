/** @file
 * Tells a loop that cannot end from one that is only slow: its block comes back to a state that it
 * has been in, with the same registers and memory, and it waits for no other block.
 */
#ifndef EMULATOR_CHECKS_RECURRENCE_H
#define EMULATOR_CHECKS_RECURRENCE_H

#include "emulator/execute/state.h"

/** Is told whenever lanes go round a loop, from some moment of a launch on.
 * @return whether all is as it was at the first such call */
bool recurrence_is_proven(const Warp *warp, const Instruction *instruction, Lanes lanes);

#endif
