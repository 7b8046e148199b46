/** @file
 * Reads an emulated program's records, which it does not trust, into bounded totals.
 */
#ifndef GRADER_FINDINGS_RECORDS_H
#define GRADER_FINDINGS_RECORDS_H

#include "emulator/trace/trace.h"

#include <stdbool.h>
#include <stddef.h>

/** Past these, records are counted in Records::truncated and not kept. */
enum {
  MAX_RECORDED_FINDINGS = 256,
  MAX_RECORDED_KERNELS = 1024,
  MAX_RECORDED_LINES = 16384,
  MAX_RECORDED_OPERATIONS = 32768
};

/** Samples only illustrate, so those beyond this are dropped uncounted. */
enum { MAX_RECORDED_SAMPLES = 1024 };

/** The arrays that a sampled run reports on. */
enum { MAX_RECORDED_COVERAGE = 8 };

/** All launches of one kernel. */
typedef struct {
  uint64_t launches, replayed_launches;
  /** Counts, threads and accesses are sums; the other fields are the largest of any launch. */
  TraceLaunch total;
} KernelTotals;

/** One source line, over all launches of one kernel. */
typedef struct {
  size_t kernel; /**< index into Records::kernels */
  TraceLine total;
  bool is_courses; /**< places_resolve() has found it in a file that the user cannot edit */
} LineTotals;

/** Takes the messages of the debugger in a program. Without one, such a message is malformed. */
typedef struct {
  void (*take)(void *context, const TraceDebug *message);
  void *context;
} DebugListener;

/** What a program has recorded so far. Start from all zeros. */
typedef struct {
  TraceFinding *findings;
  size_t finding_count;
  size_t preview_count;   /**< the last so many findings are previews from the running kernel */
  TraceProgress progress; /**< of the running kernel; all zeros if it has told none */
  KernelTotals *kernels;
  size_t kernel_count;
  LineTotals *lines;
  size_t line_count;
  TraceCost *costs; /**< of each kernel, kind and line; `ns` and counts that add up are sums */
  size_t cost_count;
  TraceOperation *operations;
  size_t operation_count;
  TraceSample *samples; /**< the costliest of each kind and line, in the whole run */
  size_t sample_count;
  TraceCoverage coverage[MAX_RECORDED_COVERAGE];
  size_t coverage_count;
  uint64_t truncated; /**< records beyond the limits */
  bool ended;         /**< the end record has come */
  bool lacked_memory; /**< the emulator gave up, since the machine had none */
  bool malformed;     /**< something came that is no record of ours; the rest was ignored */

  TraceSeal seal;
  DebugListener debugger;
  bool has_begun;        /**< a record has come, so no key may */
  size_t current_kernel; /**< one more than the index of the kernel whose lines are coming */
  size_t pending_bytes;  /**< of a record that has come in part */
  unsigned char pending[sizeof(TraceHeader) + sizeof(TraceFinding) + sizeof(uint64_t)];
} Records;

/** Takes the next bytes of the stream, cut anywhere. */
void records_feed(Records *records, const void *data, size_t bytes);

/** How many of the findings are errors. */
size_t records_error_count(const Records *records);

/** Forgets kernels, lines, costs and operations, and keeps findings and samples. */
void records_clear_counts(Records *records);

/** Adds @p more to @p sum, field by field. */
void counts_add(TraceCounts *sum, const TraceCounts *more);

/** Adds a launch to @p sum, as KernelTotals::total describes. */
void launch_add(TraceLaunch *sum, const TraceLaunch *more);

/** Releases everything. */
void records_free(Records *records);

#endif
