/** @file
 * Tells from the times of empty kernels how long the GPU was taken by other programs.
 */
#ifndef GRADER_RUNNER_WATCH_H
#define GRADER_RUNNER_WATCH_H

#include <stdbool.h>

/** Starts as zeros. */
typedef struct {
  double seconds, waited_seconds;
  bool has_forgiven;
} Watch;

/** Takes in one empty kernel.
 *
 * On an H100 it takes about 0.01 ms. If the card must switch over from another program it takes
 * 0.27 ms or more, and 2.4 ms if that program uses its whole turn. But after some calls, one kernel
 * takes up to 0.24 ms on a card that is free. So one short wait is left out of the watch. */
static inline void watch_add(Watch *watch, double seconds) {
  const double least_wait = 1.5e-4, short_wait = 1e-3;
  bool waited = seconds > least_wait;
  if (waited && seconds < short_wait && !watch->has_forgiven) {
    watch->has_forgiven = true;
    return;
  }
  watch->seconds += seconds;
  if (waited) watch->waited_seconds += seconds;
}

#endif
