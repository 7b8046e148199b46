/** @file
 * A run at a size that is too large to run whole: see TRACE_SAMPLING_VARIABLE.
 *
 * Host code runs as it is, on memory that holds zeros and costs nothing until it is touched. Of
 * each launch only a few blocks run, and large copies move nothing. That is how a real run may
 * begin, so what goes wrong in it is wrong. Once code has read what the blocks that were left out
 * might have changed, the run is a guess, and findings are dropped.
 */
#ifndef EMULATOR_MEMORY_SAMPLING_H
#define EMULATOR_MEMORY_SAMPLING_H

#include "emulator/trace/trace.h"

#include <stdbool.h>
#include <stddef.h>

/** Whether this is such a run, or one for its time, which has the same kind of memory. */
bool sampling_is_on(void);

/** Whether it is the latter: see TRACE_TIMING_VARIABLE. */
bool sampling_is_for_time(void);

/** How many times as large each grid and copy counts; 1 in any other run. */
double sampling_scale(void);

/** Repeats the first @p period bytes of lazily mapped memory, which are whole pages, all over it.
 */
void sampling_repeat(uint8_t *start, size_t period, size_t bytes);

/** Maps the contents of an allocation: at its @p address, if host code may use that. */
void *sampling_allocate(uint64_t address, size_t bytes, TraceSpace space);

/** Begins a launch. @return how many of its blocks are to run */
uint64_t sampling_begin_launch(uint64_t blocks);

/** Counts bytes that the running block reads or writes. */
void sampling_count(uint64_t address, uint64_t bytes, TraceAction action);

/** An atomic is about to change @p contents, at @p address: see emulator_advance_count(). */
void sampling_begin_update(uint64_t address, uint8_t *contents);

/** The warp instructions after which a block is given up. */
uint64_t sampling_block_steps(void);

/** Ends a block. @return whether the launch is to end here: see TRACE_SHARE_VARIABLE */
bool sampling_end_block(void);

/** Ends a launch, and takes each block that was left out to do as much as the busiest one that ran.
 * @param has_failed whether it ended in an error */
void sampling_end_launch(const TraceLaunch *totals, const TracePlace *place, bool has_failed);

/** Counts a copy or, with a @p from of 0, a memset.
 * @param has_rows whether its bytes may lie apart
 * @param sets_zeros whether it is a memset to zero
 * @param reaches_host whether it copies to where host code can read
 * @return whether it is so large that it must move nothing */
bool sampling_skips_transfer(uint64_t to, uint64_t from, uint64_t bytes, bool has_rows,
                             bool sets_zeros, bool reaches_host);

/** Writes a TraceCoverage for each array of emulator_expect_whole(), if the counts can be trusted.
 */
void sampling_report(void);

#endif
