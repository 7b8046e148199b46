/** @file
 * Traces the use of an undefined value back to the load, the shuffle or the division that gave it.
 */
#ifndef EMULATOR_CHECKS_UNSET_VALUES_H
#define EMULATOR_CHECKS_UNSET_VALUES_H

#include "emulator/execute/state.h"

/** Observer::undefined_is_used. */
void unset_values_report(Warp *warp, Frame *frame, const Instruction *user, Lanes lane,
                         Origin origin);

#endif
