/** @file
 * Takes one runner through an exercise's untimed cases.
 */
#ifndef GRADER_JUDGE_CASES_H
#define GRADER_JUDGE_CASES_H

#include "grader/findings/outcome.h"
#include "grader/judge/trial/link.h"
#include "grader/toolchain/toolchain.h"

/** Marks correctness, and adds the findings. Unless it runs on a GPU, it marks technique too.
 * The cases that only the emulator runs are left to the caller. */
void judge_cases(const Exercise *exercise, const char *program, RunsOn runs_on, uint64_t seed,
                 Outcome *outcome);

/** Records why link_open() failed. */
void report_no_start(const Link *link, Outcome *outcome);

#endif
