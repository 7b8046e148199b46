/** @file
 * What the checks keep about a module, a launch, its blocks and their warps.
 */
#ifndef EMULATOR_CHECKS_NOTES_H
#define EMULATOR_CHECKS_NOTES_H

#include "emulator/execute/state.h"

/** A launch's own clock, which ticks whenever threads synchronise. An access comes before such an
 * event if its time is less than the event's. 0 is before everything. */
typedef uint32_t LogicalTime;

enum { SCOPE_BLOCK, SCOPE_DEVICE, SCOPES };

/** What a thread has learnt from atomics and flags: all that was published at `address` until
 * `time`, and at any other address until `elsewhere`. */
typedef struct {
  uint64_t address;
  LogicalTime time, elsewhere;
} Acquired;

/** What orders the accesses of a warp's lanes. */
typedef struct WarpNotes {
  LogicalTime all_synced;  /**< the last __syncwarp of all lanes */
  LogicalTime some_synced; /**< and of any */
  LogicalTime (
      *synced)[WARP_SIZE]; /**< [a][b]: before when b's accesses precede a's; NULL until needed */
  LogicalTime exchanged[WARP_SIZE]; /**< a lane's last shuffle or vote */
  Acquired acquired[WARP_SIZE];
  LogicalTime fenced[SCOPES][WARP_SIZE];
  LogicalTime published[WARP_SIZE]; /**< its last atomic after a fence */
  uint64_t published_at[WARP_SIZE]; /**< that atomic's address */
  uint64_t locks[WARP_SIZE][2];     /**< the last addresses at which it swapped a value in */
  LogicalTime last_fence[SCOPES];
  Acquired acquired_by_any;
} WarpNotes;

/** What orders the accesses of a block's threads. */
typedef struct BlockNotes {
  uint32_t history;           /**< its entry of LaunchNotes::histories */
  LogicalTime resumed;        /**< since when it alone has run */
  LogicalTime barrier;        /**< its last barrier, or its start */
  Acquired acquired;          /**< by any of its threads, at that barrier */
  LogicalTime fenced[SCOPES]; /**< accesses before this have been followed by a fence */
} BlockNotes;

/** What an access that is over can still need of its block. */
typedef struct {
  uint64_t number;
  struct Release *releases; /**< newest first */
} BlockHistory;

/** A stretch of time in which one block ran. */
typedef struct {
  LogicalTime start;
  uint32_t history;
} Turn;

/** The pages of global memory's shadow that are not packed, in the order of their packing. */
typedef struct {
  struct ShadowPage *oldest, *newest;
  uint64_t count, unpackings;
} FlatPages;

/** What atomics have added to one float without changing it. */
typedef struct {
  uint64_t address, count;
  double total;
} LostAddends;

/** What orders the accesses of a launch's blocks, and what the launch has done so far. */
typedef struct LaunchNotes {
  LogicalTime now;
  LogicalTime grid_barrier; /**< the last one that opened */
  LogicalTime
      relayed; /**< what was published until then may have been passed on to other addresses */
  BlockHistory *histories;
  Turn *turns;
  uint32_t history_count, turn_count;
  bool has_barrier, has_fence[SCOPES], has_lock; /**< among what it has executed */
  bool is_in_worker; /**< so a page that is new here may not be new to the launch */
  FlatPages flat;
  struct ReadOnly *read_only; /**< NULL if the kernel may write anywhere: see read_only.h */
  Lanes signalling;           /**< the lanes of the present store that unlock or may raise a flag */
  struct LastStep *last_step; /**< see step_order.c */
  LostAddends lost;
  struct Recurrence *recurrence; /**< see recurrence.c */
} LaunchNotes;

/** What earlier launches have shown about a module's code. */
typedef struct ModuleNotes {
  bool *unlocks;         /**< by instruction: a store that has been seen to give back a lock */
  uint32_t *stack_bytes; /**< by function: one more than a call takes on a GPU; 0 until known */
  struct WriteTargets **targets; /**< by function: what a kernel may write; NULL until known */
  uint8_t *line_codes;           /**< by line: see read_only.c */
  bool *wraps;       /**< by instruction: an atomic sum that has been seen to wrap on purpose */
  bool *has_no_slip; /**< by function: index_formulas.c has nothing more to say of that kernel */
} ModuleNotes;

/** Where a race's two accesses are, and their block if they have the same: see barriers.c. */
typedef struct FindingNotes {
  const Instruction *upper, *lower;           /**< in the order of the code */
  const Instruction *phase_start, *phase_end; /**< the code between the barriers around them */
  uint64_t block;
  uint32_t lower_thread;
} FindingNotes;

#endif
