/** @file
 * Replays a launch that has been run before with the same arguments on the same data.
 *
 * Benchmarks repeat a launch many times, and on the emulator each would do exactly what the last
 * did. The first such launch shows which memory it touches. The second is recorded, along with a
 * digest of that memory. Later ones that find the same digest get the recorded effects.
 */
#ifndef EMULATOR_MEMO_MEMO_H
#define EMULATOR_MEMO_MEMO_H

#include "emulator/execute/launch.h"

/** Runs a launch with @p run, or has the same effects without it. */
DeviceStatus memo_run(const DeviceLaunch *launch, TraceLaunch *totals,
                      DeviceStatus (*run)(const DeviceLaunch *launch, TraceLaunch *totals));

/** Drops all recordings, since something other than memory that kernels read has changed. */
void memo_forget(void);

#endif
