/** @file
 * Writes the records of trace.h, and ends the program when the emulator cannot go on.
 */
#ifndef EMULATOR_TRACE_REPORT_H
#define EMULATOR_TRACE_REPORT_H

#include "emulator/trace/trace.h"

#include <stdbool.h>
#include <stddef.h>

/** The exit status of a program that needs something which the emulator lacks. */
enum { EXIT_UNSUPPORTED = 3 };

/** Writes one record. */
void emulator_record(TraceRecordType type, const void *record, size_t bytes);

/** For a forked process: has @p end called, to end it, before it would write a record or stop. */
void emulator_forbid_records(void (*end)(void));

/** Has @p tap called with each record from now on; NULL ends that. */
void emulator_tap_records(void (*tap)(TraceRecordType type, const void *record));

/** Writes a finding, unless one of its kind at the same places has been written. */
void emulator_report(const TraceFinding *finding);

/** Which findings can no longer be trusted. */
typedef enum { DOUBT_NONE, DOUBT_READS, DOUBT_KERNELS, DOUBT_ALL } Doubt;

/** Drops such findings from now on. */
void emulator_doubt(Doubt doubt);

/** Drops findings of never-written values from now on, since work has been left undone. */
void emulator_excuse_unwritten(void);

/** Whether TRACE_LIVE_VARIABLE is set. */
bool emulator_is_live(void);

/** The real time, on a clock that only goes forward. */
uint64_t emulator_real_ns(void);

/** Whether an error has been found. What merely follows from one is not worth a finding. */
bool emulator_found_error(void);

/** Writes the end record, once. */
void emulator_end_trace(void);

/** Returns what an allocator gave. If that is NULL, ends the program as the machine's fault. */
void *emulator_need_memory(void *memory);

/** Allocates zeroed memory for the emulator's own use, or ends the program. */
void *emulator_allocate(size_t bytes);

/** Returns @p items with room for at least @p count of @p item_bytes each; new ones are zero. */
void *emulator_grow(void *items, size_t *capacity, size_t count, size_t item_bytes);

/** Ends the program after a hang or something unsupported, with a complete trace. */
_Noreturn void emulator_stop(int exit_status);

/** Ends the program because its device code is beyond one of the emulator's limits. */
_Noreturn void emulator_stop_unsupported(const char *reason);

/** Reads what the grader sends back on the records' descriptor. @return false at its end */
bool emulator_receive(void *data, size_t bytes);

/** Has @p listener called after each finding that is written. */
void emulator_listen(void (*listener)(const TraceFinding *finding));

#endif
