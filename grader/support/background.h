/** @file
 * Does a piece of the grader's own work in a forked process, beside the caller's.
 */
#ifndef GRADER_SUPPORT_BACKGROUND_H
#define GRADER_SUPPORT_BACKGROUND_H

#include "grader/support/text.h"

#include <sys/types.h>

/** Work that has been begun. All zeros stands for none. */
typedef struct {
  pid_t child;
  int pipe;
} Background;

/** Begins @p work, which adds its results to `reply`. background_finish() must follow. */
Background background_start(void (*work)(void *context, Text *reply), void *context);

/** Waits for the work, or ends it if @p reply is NULL.
 * @return whether the whole reply has come. If not, the machine is at fault, and never an answer */
bool background_finish(Background background, Text *reply);

#endif
