/** @file
 * Runs an exercise's timed case on the emulator, for the time that it would take on a card.
 */
#ifndef GRADER_JUDGE_ESTIMATING_H
#define GRADER_JUDGE_ESTIMATING_H

#include "grader/estimate/causes.h"
#include "grader/judge/trial/trial.h"
#include "grader/support/background.h"
#include "grader/toolchain/catalogue.h"

/** Draws the inputs of a case that is to be estimated. They are the same in every check.
 * trial_free() must follow. */
void estimating_prepare(Trial *trial, const Exercise *exercise, const Case *shape);

/** Has a runner that was built for the emulator make the call. records_free() must follow.
 * @param problem why it gave no time, as a clause */
bool estimating_run(const Trial *trial, const char *program, Records *records, Problem *problem);

/** Estimates a right answer's time beside the solution's. */
void estimate_answer(const Entry *entry, const char *program, Estimate *estimate);

/** Begins estimate_answer() beside the caller's own work, if it can. estimate_finish() must follow.
 */
Background estimate_start(const Entry *entry, const char *program);

/** Waits for it, or ends it if @p estimate is NULL. @return whether @p estimate has been filled */
bool estimate_finish(Background pending, Estimate *estimate);

/** Writes what estimate_answer() needs of the solution into a copy of the course that has none. */
bool estimate_export_solution(const Entry *entry, const char *root, Problem *problem);

#endif
