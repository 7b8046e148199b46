/** @file
 * The state of a running kernel: the launch, its blocks, their warps and the memory that they
 * reach. Each member named `notes` belongs to the observer, which defines its type: see observer.h.
 */
#ifndef EMULATOR_EXECUTE_STATE_H
#define EMULATOR_EXECUTE_STATE_H

#include "common/random.h"
#include "emulator/decode/code.h"
#include "emulator/execute/launch.h"

#include <setjmp.h>

/** Where a register's or a cell's never-written value came from. */
typedef struct {
  uint64_t address;     /**< generic; of a shuffle, the lane that took no part */
  uint32_t instruction; /**< that read it, or that divided by zero */
  uint16_t thread;
  bool is_set : 1;
  bool is_in_flight : 1; /**< an asynchronous copy had yet to deliver it */
  bool may_be_padding;   /**< it is part of a struct that has only been copied since */
} Origin;

/** One allocation, shared array, frame or set of arguments. */
typedef struct MemoryObject {
  uint64_t address, size; /**< the address is generic */
  uint8_t *bytes;         /**< NULL once freed */
  uint8_t *undefined;     /**< as in Allocation */
  uint64_t written_bytes; /**< so many at its start are known to have no `undefined` bit set */
  uint64_t lane_stride;   /**< between the lanes' own copies of local memory; else 0 */
  uint32_t space;         /**< a TraceSpace */
  Allocation *allocation; /**< NULL in the windows */
  Origin *origins;        /**< for each 4 bytes of a window that were given a never-written value */
  struct ObjectNotes *notes; /**< NULL in local memory and in the arguments */
  bool is_in_launch, is_from_kernel_heap;
  struct MemoryObject *next; /**< in the launch */
} MemoryObject;

/** One call of a function by some lanes of a warp. */
typedef struct Frame {
  Row *rows;
  Lanes *undefined; /**< for each row, the lanes that hold a never-written value */
  Origin **origins; /**< for each row that has had such lanes */
  bool has_undefined;
  const Function *function;
  uint64_t launch_number; /**< for which it holds the results of invariant instructions */
  struct Frame *caller;   /**< or the next spare frame */
  uint32_t return_to, depth;
  Lanes lanes; /**< that have not returned */
  MemoryObject local;
  struct FrameNotes *notes;
} Frame;

typedef enum { PATH_READY, PATH_YIELDED, PATH_PAUSED, PATH_AT_EXCHANGE, PATH_AT_BARRIER } PathState;

/** Lanes that are at the same instruction. A waiting path is just past what it waits at, and one
 * that the schedule has paused is just before its step. */
typedef struct {
  Lanes lanes;
  uint32_t next;
  PathState state;
  Frame *frame;
} Path;

typedef struct Warp {
  struct Launch *launch;
  struct Block *block;
  uint32_t first_thread;
  Lanes alive;
  Lanes resumed; /**< that may make the step at which they were paused */
  bool has_started;
  uint32_t path_count;
  Path paths[WARP_SIZE];
  Frame *frame;          /**< of the lanes that are running, which are on none of those paths */
  bool has_polled;       /**< since the last way round a loop */
  uint32_t polls;        /**< since it last yielded */
  uint64_t seen_changes; /**< Launch::changes at the last poll */
  uint32_t accesses[WARP_SIZE];
  struct Copies *copies; /**< see copies.c; NULL until it makes one */
  struct WarpNotes *notes;
} Warp;

typedef struct Block {
  uint64_t number;
  uint32_t index[3];
  uint32_t pause;      /**< the lowest step at which it is paused; 0 if a lane polls for others */
  uint64_t awaits;     /**< which of the grid's barriers, counted from 1; 0 if it waits at none */
  uint64_t path_steps; /**< those of its busiest warp in each round, added up */
  struct BlockNotes *notes;
  Warp *warps;
  MemoryObject **shared; /**< by zone; made on first use */
  struct Block *next;
} Block;

/** See schedule.h. */
typedef struct {
  bool is_special, is_reversed, is_shuffled;
  bool has_ended; /**< just now, so that the grid has yet to go back to its first block */
  uint32_t interleaved_steps; /**< that are left */
  uint32_t gate;              /**< the step that paused lanes may make in this round; 0 for any */
  bool is_sampled;
  bool runs_blocks_alone; /**< they are sampled from more than a GPU holds, so none may wait */
  uint64_t blocks;        /**< that are to run: all of them, unless they are sampled */
  uint64_t last_step, first_block, block_stride;
  /** If not NULL, gives the next block, whose observer ends the launch when it has seen enough. */
  uint64_t (*choose_block)(const struct Launch *launch, uint64_t started);
  Random random;
  bool has_made_last_step; /**< in this launch */
} Schedule;

/** Where a source's row is: at `offset`, plus the address of the frame's rows and-ed with `mask`.
 * That serves for registers and constants alike, with no branch. */
typedef struct {
  uintptr_t offset, mask;
} RowPlace;

/** One instruction, ready to run (see stretches.h), and what it has done in this launch. */
typedef struct InstructionState {
  uint64_t warps, threads; /**< that have executed it; of a stretch, only the first counts */
  const Instruction *instruction;
  uint16_t stretch; /**< the length of the one that starts here; else 0 */
  /** Its result is dead after its stretch, so lanes on other paths need not keep their values. */
  bool is_temporary;
  bool is_invariant; /**< it gives the same in all warps of a launch, so a frame computes it once */
  uint32_t result_offset; /**< of its row among the frame's, in bytes */
  RowFunction *operation; /**< NULL unless it is plain arithmetic in a stretch */
  RowPlace sources[3];
  /** The next in its stretch that is not invariant; NULL if there is none. */
  const struct InstructionState *then;
  struct Pattern *pattern; /**< of the addresses that it used last */
} InstructionState;

/** What is kept for one function. */
typedef struct {
  Frame *spare_frames;
  const Instruction **invariants; /**< in their order, and then NULL */
  const Slot *unset_rows;         /**< see unset_rows.h */
  bool is_entered;                /**< in this launch */
  bool is_prepared;               /**< its instructions are ready to run */
  bool runs_in_order; /**< it is a kernel whose blocks could not be shared out among workers */
} FunctionState;

/** What one line of the source has done in this launch. */
typedef struct {
  bool is_used;
  TraceCounts counts;
  uint32_t
      sampled[SAMPLE_KINDS]; /**< the rank of the last TraceSample of each kind, in any launch */
} LineState;

/** A request that is the costliest so far of its kind on its line. */
typedef struct {
  uint32_t line, rank;
  TraceSample record;
} RankedSample;

/** What changes when a module's code runs. It lasts from launch to launch, so that a small launch
 * of a large module costs little. The arrays have the indices of those in Code. */
typedef struct ModuleState {
  const Code *code;
  Arena arena;
  uint64_t launches; /**< so far, with the running one */
  InstructionState *instructions;
  FunctionState *functions;
  LineState *lines;
  struct InstructionProfile *profiles; /**< the profiler's */
  struct ModuleNotes *notes;
  struct ModuleState *next;
} ModuleState;

/** Block::path_steps, of the blocks that have ended. */
typedef struct {
  uint64_t blocks, sum, most;
} PathSteps;

/** Adds further blocks to @p all. */
static inline void add_path_steps(PathSteps *all, PathSteps more) {
  all->blocks += more.blocks, all->sum += more.sum;
  if (more.most > all->most) all->most = more.most;
}

/** One kernel, from its launch to its end. */
typedef struct Launch {
  const DeviceLaunch *request;
  const Code *code;
  ModuleState *state;
  const Observer *observer;
  struct LaunchNotes *notes;
  Arena arena;
  MemoryObject arguments, *objects;
  uint32_t block_threads, block_warps;
  uint64_t block_count;
  Row *thread_indices; /**< three rows for each warp */
  Schedule schedule;
  uint64_t grid_barriers;                /**< that have opened */
  uint64_t blocks_arrived, blocks_ended; /**< at the next one, and before it */

  uint64_t changes; /**< counts writes to memory */
  uint64_t steps;   /**< warp instructions so far */
  uint64_t effort;  /**< the same, weighted by their cost here, since the last sign of progress */
  uint64_t budget;  /**< of steps; 0 if only effort is limited */
  uint64_t sample_steps; /**< at which a sampled launch is given up */
  uint64_t next_look;    /**< the steps at which its progress is next looked at */
  uint64_t idle_polls;   /**< since memory last changed */
  bool is_followed;      /**< the profiler wants all its events */
  bool has_side_effects; /**< it has read the clock, or used a service such as printf */
  PathSteps path_steps;
  struct PendingFinding *findings;
  TraceLaunch *totals;
  DeviceStatus status;
  jmp_buf abort;
} Launch;

/** One memory instruction, for those of its lanes that reach one object. */
typedef struct {
  Warp *warp;
  Frame *frame;
  const Instruction *instruction;
  MemoryObject *object;
  Lanes lanes;
  uint32_t bytes;
  Lanes followers;     /**< whose bytes come right after those of the lane before */
  uint64_t start, end; /**< the offsets between which all its bytes lie */
  /** Into MemoryObject::bytes. Those of idle lanes are inside the object too. */
  _Alignas(32) uint64_t offsets[WARP_SIZE];
} Access;

/** The row that a source names. */
static inline const Row *source_row(const Code *code, const Frame *frame, Slot slot) {
  return slot < 0 ? &code->constants[~slot] : &frame->rows[slot];
}

/** The row at a place. */
static inline const Row *row_at(const Row *rows, RowPlace place) {
  return (const Row *)(place.offset + ((uintptr_t)rows & place.mask));
}

/** The lowest of some lanes. */
static inline Lanes first_lane(Lanes lanes) {
  return (Lanes)__builtin_ctz(lanes);
}

/** How many lanes there are in a set. */
static inline uint32_t lane_count(Lanes lanes) {
  return lanes == ALL_LANES ? WARP_SIZE : (uint32_t)__builtin_popcount(lanes);
}

/** Whether the bytes of some lanes make one range, given those that follow the lane before. */
static inline bool is_one_range(Lanes lanes, Lanes followers) {
  return followers == (lanes & (lanes - 1));
}

/** The counters of an instruction's line. */
static inline TraceCounts *counts_of(const Warp *warp, const Instruction *instruction) {
  return &warp->launch->state->lines[instruction->line].counts;
}

/** The position of an instruction in the launch's code. */
static inline uint32_t index_of(const Launch *launch, const Instruction *instruction) {
  return (uint32_t)(instruction - launch->code->instructions);
}

/** What an instruction does to memory. */
static inline TraceAction action_of(const Instruction *instruction) {
  switch (instruction->kind) {
  case DO_LOAD: return ACTION_READ;
  case DO_STORE: return ACTION_WRITE;
  case DO_ATOMIC: return ACTION_ATOMIC;
  default: return ACTION_NONE;
  }
}

/** Whether an object is shared memory. */
static inline bool is_shared(const MemoryObject *object) {
  return object->space == SPACE_SHARED || object->space == SPACE_DYNAMIC_SHARED;
}

/** Whether other threads can reach an object, so that it can carry a signal or a race. */
static inline bool is_public(const MemoryObject *object) {
  return object->space != SPACE_LOCAL;
}

/** Runs a statement with `warp` and `path` set to each path of a block. */
#define FOR_PATHS(launch, block)                                                                   \
  for (Warp *warp = (block)->warps; warp < (block)->warps + (launch)->block_warps; warp++)         \
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++)

/** Names the cell of one lane's access. Blocks have the same shared addresses but their own cells,
 * so there the block's number fills the bits above the window's 32. */
static inline uint64_t lane_address(const Access *access, Lanes lane) {
  uint64_t block = is_shared(access->object) ? (uint16_t)access->warp->block->number : 0;
  return access->object->address + access->offsets[lane] + (block << 32);
}

#endif
