/** @file
 * All that an exercise's check.c sees of the grader.
 *
 * A check.c defines one Exercise, named `exercise`. For each of its cases the judge calls
 * `prepare`, has the runner call the learner's code, and calls `verify`. On the emulator it then
 * calls `technique` for the cases marked for it.
 */
#ifndef GRADER_CHECK_H
#define GRADER_CHECK_H

#include "common/random.h"
#include "emulator/trace/trace.h"

#include <stdbool.h>
#include <stddef.h>

/** Has the compiler check a printf format. */
#define CHECK_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

/** One case on its way through the judge. */
typedef struct Trial Trial;

/** @name Describing an exercise
 * @{ */

/** What a case is used for, beside correctness. */
typedef enum {
  CASE_SMALL,     /**< runs everywhere, and under compute-sanitizer */
  CASE_TECHNIQUE, /**< the same, and the technique rules are held against it */
  CASE_LARGE,     /**< runs only on a GPU */
  CASE_TIMED,     /**< runs only on a GPU, repeatedly; at most one. See Exercise::pass_line */
  CASE_BENCH,     /**< runs only under `bench`, as the timed case does too */
  /** The largest size that the contract allows. The emulator runs its host code and a few blocks of
   * each launch, on large inputs that are all zeros. It is not verified. */
  CASE_SAMPLED,
  CASE_SHAPES, /**< the same with no block at all, where zeros are no valid input */
  /** Long enough to overflow a narrow counter, or to send a capped grid round its loop again. Only
   * the emulator runs it, once and last, and an answer that is too slow for it loses nothing. */
  CASE_LONG,
  /** Like CASE_SAMPLED, but one block counts its whole share of the input into a buffer that is a
   * tally. These cases rise in size, from one that is known not to overflow. */
  CASE_SHARE,
} CaseUse;

/** One input to try. */
typedef struct {
  int size[4]; /**< the exercise says what they mean */
  CaseUse use;
  int variant;      /**< likewise */
  const char *note; /**< for the learner, such as "all bytes equal"; may be NULL */
  /** In a project, an index into Exercise::milestones. It may not fall from one case to the next,
   * and counts only for CASE_SMALL and CASE_TECHNIQUE. In any exercise, a wrong case keeps those
   * with a higher number from being tried. */
  int milestone;
  /** In a timed case whose kernels need all that earlier ones have written: the size[0] at which
   * the speed model runs it whole, to multiply its grids and copies. Otherwise 0. */
  int estimated_size;
} Case;

enum { MAX_MILESTONES = 8 };

/** A step on the way through a project. It is reached when all of its cases are right. */
typedef struct {
  const char *name; /**< a few words in lower case, such as "dead cells" */
  const char *asks; /**< what it adds to the one before, in whole sentences */
} Milestone;

/** Whether a case is too large to hold. `prepare` then leaves its large inputs unfilled. */
static inline bool case_is_sampled(const Case *shape) {
  return shape->use == CASE_SAMPLED || shape->use == CASE_SHAPES || shape->use == CASE_SHARE;
}

/** Whether the emulator runs the whole of a case. */
static inline bool case_is_emulated(const Case *shape) {
  return shape->use < CASE_LARGE || shape->use == CASE_LONG;
}

/** The rows of the toolchain table. */
typedef enum {
  TOOLCHAIN_CUDA,
  TOOLCHAIN_THRUST,  /**< Thrust alone, with no kernel and no CUDA call */
  TOOLCHAIN_OFFLOAD, /**< C with directives; entry points end in _openmp or _openacc */
  TOOLCHAIN_COUNT
} ToolchainRow;

/** Does one of a case's items with the CPU's reference. Several threads call it at once.
 * @return any number that depends on the result, so that the compiler keeps the work */
typedef double ItemOnCpu(const Trial *trial, size_t item);

/** As Exercise::pass_line: the timed case's time is shown, and there is no speed part. */
#define TIME_SHOWN_ONLY (-1.0)

/** An exercise. Its name is its folder's. */
typedef struct {
  int position;      /**< orders a week; the course counts in tens, which leaves room between */
  const char *title; /**< a few words for `list` */
  /** It lies off the core path: `list` and `watch` offer it, and do not lead the learner to it. */
  bool is_further_work;
  ToolchainRow toolchain;
  bool needs_tensor_cores;     /**< answers cannot be compiled for cards before Volta */
  const char *entry_points[4]; /**< the contract's functions */
  /** Of the course's references and ready-made stages, which are otherwise off limits, what an
   * answer may use: a header by its name, or a function that kernels may call. */
  const char *offers[8];
  /** One call of CUB or Thrust would do the work, so both are off limits. */
  bool forbids_libraries;
  const Case *cases; /**< smallest first, so that a failure is shown on a small input */
  size_t case_count;
  /** A project's own, in order. The judge adds robustness, technique and speed after them. */
  Milestone milestones[MAX_MILESTONES];
  void (*prepare)(Trial *trial, const Case *shape); /**< declares and fills the arguments */
  void (*verify)(Trial *trial);                     /**< judges the outputs */
  void (*technique)(Trial *trial); /**< judges the effects; NULL for no technique part */
  /** The greatest ratio to the solution's time that passes speed, below 10; 0 means 1.25. Or
   * TIME_SHOWN_ONLY. */
  double pass_line;
  bool releases_all; /**< the contract has a function that releases, so a leak fails safety */
  /** The skeleton is right and safe, and lacks only the technique. `check` then warns that
   * those two parts alone earn nothing in a class. */
  bool skeleton_is_correct;
  ItemOnCpu *on_cpu; /**< for `bench`, after trial_set_items(); may be NULL */
} Exercise;

/** Fills in Exercise::cases and Exercise::case_count from an array. */
#define CASES(array) .cases = (array), .case_count = sizeof(array) / sizeof((array)[0])

/** @}
 * @name Preparing a case
 * @{ */

/** How the learner's code uses a buffer. */
typedef enum {
  BUFFER_INPUT,   /**< must be unchanged afterwards */
  BUFFER_OUTPUT,  /**< starts poisoned */
  BUFFER_UPDATED, /**< is read and written */
  BUFFER_SCRATCH, /**< starts poisoned, and is never looked at */
} BufferRole;

/** The type of a buffer's elements. */
typedef enum {
  TYPE_BYTE,
  TYPE_INT,
  TYPE_UNSIGNED,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_HALF, /**< for inputs only; a check holds the bits of each in a uint16_t */
} ElementType;

/** Where the runner puts a buffer. */
typedef enum { ON_DEVICE, ON_HOST, ON_HOST_PINNED } BufferPlace;

/** An array that the runner makes for the call.
 *
 * Before each timed repeat, an input's records are rotated and some are replaced by copies of
 * others, in the same way for all inputs with as many records. So every record must be valid at
 * every position; mark any other input `fixed`. */
typedef struct {
  const char *name; /**< as in the contract */
  BufferRole role;
  ElementType type;
  size_t count;   /**< of elements */
  size_t columns; /**< for a row-major matrix, so that errors are given by row and column */
  size_t record;  /**< elements that belong together, as in an array of structs; 0 means 1 */
  bool fixed;     /**< stays the same in all timed repeats */
  bool whole;     /**< any right answer reads all of this input, or writes all of this output */
  size_t used;    /**< of each record of a `whole` input, the elements that matter; 0 means all */
  bool is_queue;  /**< the data decide which threads write this output */
  bool is_tally;  /**< its ints add up to the number of elements of the one `whole` input */
  BufferPlace place;
} Buffer;

/** Declares a buffer.
 * @return an input's or an updated buffer's contents, for the caller to fill; otherwise NULL. In a
 * sampled case an input of over 4 MiB is NULL too, and holds zeros */
void *trial_buffer(Trial *trial, Buffer buffer);

/** How many of an input's records the answer will get: all, except that the run for an estimate
 * repeats the start of a long input. Filling no more than these makes every check quicker. */
int trial_records_used(const Trial *trial, const char *name);

/** Declares an integer argument. Failures quote these, as in "n = 1000". */
void trial_set_int(Trial *trial, const char *name, int value);

/** Declares a floating-point argument. */
void trial_set_real(Trial *trial, const char *name, double value);

/** Says how many bytes the call has to move at least, for the card's limit. The default is each
 * input read once, and each output written once. */
void trial_set_traffic(Trial *trial, double bytes);

/** For `bench`: says how many arithmetic operations the work is, for the card's other limit. */
void trial_set_operations(Trial *trial, double operations);

/** For `bench`: says what a rate counts. @param unit a plural that lasts, such as "tracks" */
void trial_set_items(Trial *trial, double count, const char *unit);

/** Zeroed memory for what only the judge may know, such as a simulation's truth. It lasts as long
 * as the case, and `verify` gets it from trial_truth(). A case has at most one such block. */
void *trial_keep_truth(Trial *trial, size_t bytes);

/** The generator for this case, drawn from the seed. */
Random *trial_random(Trial *trial);

/** @}
 * @name Verifying a case
 * `verify` runs after each timed repeat too, so it must start from trial_input() every time.
 * @{ */

/** An integer argument. */
int trial_int(const Trial *trial, const char *name);

/** A floating-point argument. */
double trial_real(const Trial *trial, const char *name);

/** The case being tried. */
const Case *trial_case(const Trial *trial);

/** What an input or an updated buffer held before the call. */
const void *trial_input(const Trial *trial, const char *name);

/** What `prepare` got from trial_keep_truth(). */
const void *trial_truth(const Trial *trial);

/** Zeroed memory that lasts until the calling function returns to the judge. */
void *trial_scratch(Trial *trial, size_t bytes);

/** The right value of one element. An infinite tolerance accepts anything, even NaN. */
typedef struct {
  double value, tolerance;
} Expected;

/** Gives the right value of any element. It is asked for runs of rising indices. */
typedef Expected Reference(void *context, size_t index);

/** Holds an output against its reference, and describes the pattern of any wrong values. After
 * most timed repeats it looks at a sample only. NaN is always wrong.
 * @return whether it is right */
bool expect_values(Trial *trial, const char *name, Reference *reference, void *context);

/** Whether an output equals what a known mistake would give. It marks nothing as wrong. */
bool output_matches(Trial *trial, const char *name, Reference *mistake, void *context);

/** The whole of an output, for results that expect_values() cannot judge, such as sets. */
const void *trial_output(Trial *trial, const char *name);

/** Judges one record of the outputs, such as a track. */
typedef void RecordJudge(Trial *trial, size_t index, void *context);

/** Has @p count records judged, until one is wrong. After most timed repeats it picks a sample. */
void judge_records(Trial *trial, size_t count, RecordJudge *judge, void *context);

/** Record @p index of an output whose records have @p bytes each. In a sample, only that is
 * fetched. */
const void *trial_record(Trial *trial, const char *name, size_t index, size_t bytes);

/** Whether a 4-byte element of an output still holds its poison. */
bool never_written(const void *element);

/** Marks the case wrong. The first message stands; it starts in lower case, with no final stop. */
void trial_wrong(Trial *trial, const char *format, ...) CHECK_FORMAT(2);

/** Names the wrong value as the debugger would, such as "tracks[3].chi2", so that a failed check
 * can say who stored it. The first one stands. A message that begins with an array's element needs
 * none. */
void trial_blame(Trial *trial, const char *format, ...) CHECK_FORMAT(2);

/** Names the likely cause of a wrong case, in whole sentences. The first one stands. */
void trial_cause(Trial *trial, const char *format, ...) CHECK_FORMAT(2);

/** Adds a line to what is shown under the message of a wrong case. */
void trial_add_evidence(Trial *trial, const char *format, ...) CHECK_FORMAT(2);

/** Says how good a result is, where right ones can differ. Reports and the leaderboard show up to
 * four such figures: those of the timed case or, if that has not run, of the technique case.
 * @param name with its unit, such as "efficiency (%)" */
void trial_set_figure(Trial *trial, const char *name, double value);

/** Whether all earlier cases were right. Only then can what is special about this one be the cause.
 */
bool trial_is_first_failure(const Trial *trial);

/** What the cause of trial_guess() opens with. */
#define GUESS_OPENING "The output does not show the cause. One thing to check: "

/** trial_cause(), for a cause that is common but that the output does not show. The report says so.
 */
#define trial_guess(trial, ...) trial_cause(trial, GUESS_OPENING __VA_ARGS__)

/** @}
 * @name Judging technique
 * @{ */

/** What the call did, as the emulator saw it. */
typedef struct {
  uint64_t launches;
  /** Counts, threads and accesses are sums over launches; other fields are the largest of any. */
  TraceLaunch total;
  uint64_t uploaded_bytes, downloaded_bytes;
  const TraceOperation *operations; /**< in the order of issue */
  size_t operation_count;
} Effects;

/** The effects of this case's call. */
const Effects *trial_effects(const Trial *trial);

/** A rule: @p measured may not exceed @p limit.
 * @param quantity what is measured, such as "global atomics per element"
 * @param meaning shown if the rule is broken: the cause and next step, in whole sentences */
void require_at_most(Trial *trial, const char *quantity, double measured, double limit,
                     const char *meaning);

/** A rule: @p measured must reach @p limit. */
void require_at_least(Trial *trial, const char *quantity, double measured, double limit,
                      const char *meaning);

/** The rules that every kernel is under: kernels read at least 90% of @p input_bytes, no thread
 * makes more than 1/32 of all accesses, and the call downloads no bulk data unless a buffer is on
 * the host. */
void require_parallel_work(Trial *trial, size_t input_bytes);

/** @p part over @p whole, or 0 when @p whole is 0. */
static inline double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

/** Bytes moved for each byte asked for: 1 when perfectly coalesced. */
static inline double moved_per_useful_byte(GlobalCounts counts) {
  return ratio(32.0 * counts.sectors, counts.useful_bytes);
}

/** @}
 * @name Judging the order and the cost of CUDA calls
 * @{ */

/** How much of some quantity one operation accounts for. */
typedef double OperationMeasure(const TraceOperation *operation);

/** The sum of a measure over the call's operations. */
double operations_total(const Trial *trial, OperationMeasure *measure);

/** A rule: a measure's sum, divided by @p whole, may not exceed @p limit.
 * @param predicate shown if the rule is broken, after the name and line of the operation with the
 * largest measure, which is its subject: "copies pageable memory. Pin it." */
void require_operations_at_most(Trial *trial, const char *quantity, OperationMeasure *measure,
                                double whole, double limit, const char *predicate);

/** The share of one type's work that is free to run beside earlier work of the other type, taken
 * the way round that gives more. Copies count by their bytes and kernels by their number. It
 * depends on streams, events and waits, and not on how long anything takes. */
double overlap_share(const Trial *trial, TraceOperationType first, TraceOperationType second);

/** A rule: an overlap_share() must reach @p limit. If it does not, the learner is told which call
 * put the work in single file. */
void require_overlap(Trial *trial, const char *quantity, double share, double limit);

/** @} */

#endif
