/** @file
 * Watches a launch, and gives its time on the card.
 *
 * Every instruction is counted in all blocks that run. Only the first of them have their accesses
 * followed, and the others are taken to be like those.
 */
#ifndef EMULATOR_SPEED_PROFILE_H
#define EMULATOR_SPEED_PROFILE_H

#include "emulator/speed/bottlenecks.h"

/** For DeviceLaunch::profiler. */
extern const Profiler PROFILER;

/** The time of a launch that has just ended, or of one that was left out, which is then taken to be
 * like its kernel's last. If a card was chosen, it also writes the launch's TraceCost records. */
KernelTime profile_time(const DeviceLaunch *launch);

/** A copy of what is known of a kernel's last launch, for the caller to free. */
struct KernelProfile *profile_copy(const DeviceKernel *kernel);

/** Makes such a copy count as its kernel's last launch. */
void profile_restore(const struct KernelProfile *copy);

/** How many blocks of a kernel one SM of the card can hold. */
uint32_t profile_resident_blocks(uint32_t threads, uint32_t registers, uint64_t shared_bytes);

#endif
