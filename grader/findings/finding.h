/** @file
 * A mistake, or a piece of advice, in the words that reports use.
 */
#ifndef GRADER_FINDINGS_FINDING_H
#define GRADER_FINDINGS_FINDING_H

#include "emulator/trace/trace.h"

#include <stdbool.h>
#include <stddef.h>

enum { MESSAGE_BYTES = 768, MAX_FINDINGS = 32 };

/** One finding. It holds no pointer, so it can cross to another process. */
typedef struct {
  TraceKind kind;
  char file[TRACE_FILE_BYTES], other_file[TRACE_FILE_BYTES];
  int line, other_line;          /**< 0 when there is none */
  char object[TRACE_NAME_BYTES]; /**< the variable or allocation, if any */
  bool is_by_thread;             /**< it is about what one thread of a kernel did */
  bool is_endless;               /**< it is a hang that no more time would cure */
  uint64_t subject; /**< a hash of its kind, kernel and memory, which is alike in every build */
  char message[MESSAGE_BYTES];   /**< the cause: starts in lower case, has no final stop */
  char next_step[MESSAGE_BYTES]; /**< whole sentences: what to look at, not the answer */
} Finding;

/** The findings of one run. */
typedef struct {
  Finding items[MAX_FINDINGS];
  size_t count;
  size_t dropped; /**< how many more there were */
} FindingList;

/** The name of a kind, as in reports. */
const char *kind_name(TraceKind kind);

/** Whether a kind is an error, as opposed to advice or `unsupported`. */
bool kind_is_error(TraceKind kind);

/** Whether a kind is advice, which fails nothing. */
bool kind_is_advice(TraceKind kind);

/** Whether a kind is advice that may explain a wrong result, as advice on speed cannot. */
bool kind_is_clue(TraceKind kind);

/** Adds a finding, unless the list has one of that kind on the same lines. In a full list an
 * error takes the place of advice. */
void findings_add(FindingList *list, const Finding *finding);

/** The first error, or NULL. */
const Finding *findings_first_error(const FindingList *list);

/** The first finding of a kind, or NULL. */
const Finding *findings_first_of(const FindingList *list, TraceKind kind);

#endif
