/** @file
 * The records of what happens inside kernels.
 */
#ifndef EMULATOR_TRACE_KERNEL_H
#define EMULATOR_TRACE_KERNEL_H

#include "finding.h"

/** Causes of findings inside a kernel. They stay below RUNTIME_CAUSE_FIRST.
 * In all of them, the last two numbers are the dimensions of a block and the blocks in the grid. */
typedef enum {
  CAUSE_UNSUPPORTED_PTX = 1, /**< detail: the instruction or function */
  CAUSE_INDEX_OUTSIDE,       /**< the access misses its object */
  CAUSE_INDEX_WRAPPED,       /**< the same, by an unsigned index below 0; the offset is negative */
  CAUSE_NULL_ADDRESS,        /**< number 0: the address */
  CAUSE_WILD_ADDRESS,        /**< number 0: the address */
  CAUSE_HOST_ADDRESS,        /**< number 0: the address */
  CAUSE_FREED_ADDRESS,       /**< other: the call that freed the object */
  CAUSE_UNALIGNED_ADDRESS,
  CAUSE_DEAD_TEXTURE, /**< number 0: the handle */
  /** numbers: the dimensions of the fetch and of the texture, with 0 for linear memory, and whether
   * the fetch asks for floats */
  CAUSE_FETCH_SHAPE,
  CAUSE_FETCH_TYPE, /**< the same */
  /** numbers: the calls in progress, the bytes of one, the limit, and whether that is an estimate
   */
  CAUSE_STACK_OVERFLOW,
  CAUSE_STACK_NEARLY_FULL, /**< the same */
  CAUSE_WRITES_CONSTANT,
  CAUSE_LOCAL_ATOMIC,
  CAUSE_UNKNOWN_CONVERSION, /**< in these three, detail: printf's conversion */
  CAUSE_ARGUMENT_MISSING,
  CAUSE_TOO_MANY_ARGUMENTS,
  CAUSE_OUTPUT_OVERWRITTEN, /**< numbers: the calls of printf that are kept, and that are not */
  CAUSE_OUTPUT_NEVER_SHOWN, /**< the access is the launch, and `other` the printf */
  CAUSE_HEAP_FULL,       /**< other: the malloc; numbers: the bytes asked for, in use, and in all */
  CAUSE_FREED_TWICE,     /**< other: the first free */
  CAUSE_FREE_IN_KERNEL,  /**< of what no kernel's malloc gave; number 0: the address */
  CAUSE_NEVER_WRITTEN,   /**< other: the use; number 0: bytes written at the object's start */
  CAUSE_RACE_NO_BARRIER, /**< in races, `other` is the access that was made first */
  CAUSE_RACE_REUSE,      /**< a write may overtake a read that comes before it in the program */
  CAUSE_RACE_LOCKSTEP,   /**< only lanes of one warp conflict; number 0: 1 if volatile */
  CAUSE_RACE_LOST_UPDATE, /**< both threads read, change and write; number 2: 1 if their neighbours
                             use other cells; number 1: 1 if also only their blocks differ */
  CAUSE_RACE_TWO_WRITERS, /**< of different values; number 1: as above */
  CAUSE_RACE_ACROSS_BLOCKS,  /**< number 0: 1 if the kernel has a block barrier */
  CAUSE_RACE_NO_FENCE,       /**< atomics order the threads, but no fence orders the data */
  CAUSE_RACE_STALE_CHECK,    /**< a plain read decides on an atomic that does not check again */
  CAUSE_RACE_TWO_LOCKS,      /**< the threads synchronise, but at different addresses */
  CAUSE_RACE_ATOMIC_SCOPE,   /**< an atomic of block scope meets one of another block */
  CAUSE_ORDER_OF_STEPS,      /**< `other` is a schedule's last step, and overtook the access */
  CAUSE_ORDER_OF_SWAP,       /**< the same, and one is an atomicCAS whose result nothing reads */
  CAUSE_ORDER_OF_OVERWRITE,  /**< the same, and the access replaces whatever is there */
  CAUSE_SPLIT_BARRIER,       /**< numbers 0 and 1: threads at each of the two barriers */
  CAUSE_SKIPPED_BARRIER,     /**< other: the access that the thread went on to */
  CAUSE_MASK_OMITS_CALLER,   /**< number 0: the mask; 1: the lanes that call; 2: the lane */
  CAUSE_MASK_NAMES_ABSENT,   /**< number 0: the mask; 1: the lanes that call; 2: a missing lane */
  CAUSE_SHUFFLE_FROM_IDLE,   /**< other: the use; number 0: the lane that took no part */
  CAUSE_ENDLESS_LOOP,        /**< number 0: warp instructions */
  CAUSE_ENDLESS_WAIT,        /**< the same, in a loop that polls memory */
  CAUSE_WAITS_FOR_UNSTARTED, /**< a sampled block polls for ever while it is the only one running */
  CAUSE_GRID_SYNC_NOT_COOPERATIVE,
  CAUSE_GRID_SYNC_MISSED,    /**< number 0: blocks that have ended without it */
  CAUSE_MATRIX_PART_OF_WARP, /**< number 0: how many lanes take part */
  CAUSE_MATRIX_LANES_DIFFER, /**< other: the warp's first lane */
  CAUSE_MATRIX_ADDRESS,
  CAUSE_MATRIX_LEADING,  /**< numbers: the leading dimension, and what must divide it */
  CAUSE_MATRIX_OVERLAPS, /**< numbers: the leading dimension, and the length of a stored line */
  CAUSE_MATRIX_IS_LOCAL,
  CAUSE_FRAGMENT_UNSET, /**< the access is the fragment's declaration; other: the use */
  CAUSE_COPY_IN_FLIGHT, /**< other: the use */
  CAUSE_RACE_COPY,      /**< a read of what another thread has copied asynchronously */
  CAUSE_HOST_FUNCTION,  /**< a call through a pointer to one, or through a host object's table */
  CAUSE_HANDLE_AS_ADDRESS,
  CAUSE_STAND_IN_ADDRESS, /**< the object is the variable whose name host code has passed */
  CAUSE_HALF_OF_ARGUMENT, /**< detail: printf's conversion that gets the top of the value before */
  /** numbers: the two operands, the bytes of their type, and whether that is unsigned */
  CAUSE_SUM_OVERFLOWS,
  CAUSE_PRODUCT_OVERFLOWS,   /**< the same */
  CAUSE_DIVISION_BY_ZERO,    /**< other: the use */
  CAUSE_FLOAT_SUM_STALLS,    /**< number 0: the addends that changed nothing */
  CAUSE_INDEX_FORMULA,       /**< detail: the formula */
  CAUSE_FIXED_INDEX_OUTSIDE, /**< the optimiser has dropped an access that misses its array */
  CAUSE_LOOP_RECURS,         /**< number 0: warp instructions */
  KERNEL_CAUSE_END
} KernelCause;

/** Which of a finding's numbers give the shape of the launch. */
enum { NUMBER_BLOCK_DIMENSIONS = 4, NUMBER_GRID_BLOCKS = 5 };

/** Traffic of one direction to global memory. A request is one warp's instruction. */
typedef struct {
  uint64_t requests;
  uint64_t sectors;      /**< distinct 32-byte sectors, summed over requests */
  uint64_t useful_bytes; /**< distinct bytes asked for, summed over requests */
  uint64_t thread_bytes; /**< bytes, summed over threads */
} GlobalCounts;

/** Traffic of one direction to shared memory. */
typedef struct {
  uint64_t requests;
  uint64_t wavefronts;       /**< passes through the 32 banks */
  uint64_t ideal_wavefronts; /**< passes that the same requests need without conflicts */
  uint64_t thread_bytes;     /**< bytes, summed over threads */
} SharedCounts;

/** Atomic operations on one memory space. */
typedef struct {
  uint64_t requests;
  uint64_t operations; /**< summed over threads */
  uint64_t collisions; /**< operations on an address that an earlier lane of the request used */
} AtomicCounts;

/** What a launch or one of its source lines did. Every field is a uint64_t that adds up. */
typedef struct {
  uint64_t warp_instructions;
  uint64_t thread_instructions;
  uint64_t warp_float_instructions; /**< floating-point arithmetic and maths functions */
  uint64_t thread_float_instructions;
  uint64_t branches;           /**< conditional branches, a warp at a time */
  uint64_t divergent_branches; /**< those at which the warp split */
  uint64_t barriers;           /**< block barriers, a warp at a time */
  uint64_t warp_exchanges;     /**< shuffles, votes and matches, a warp at a time */
  GlobalCounts global_load, global_store;
  SharedCounts shared_load, shared_store;
  AtomicCounts global_atomic, shared_atomic;
  uint64_t constant_requests;     /**< loads from __constant__ memory, a warp at a time */
  uint64_t constant_addresses;    /**< distinct addresses, summed over those requests */
  uint64_t constant_thread_bytes; /**< their bytes, summed over threads */
  uint64_t texture_fetches;       /**< summed over threads */
  uint64_t matrix_multiply_adds;  /**< on tensor cores: 4,096 for tiles of 16 by 16 by 16 */
} TraceCounts;

/** The name under which all kernels of the emulator's Thrust are recorded. */
#define THRUST_KERNEL "thrust::algorithm"

/** One launch. */
typedef struct {
  char kernel[TRACE_NAME_BYTES]; /**< as in the source, with template arguments */
  uint32_t grid[3], block[3];
  uint64_t shared_bytes;    /**< static and dynamic, for one block */
  uint64_t dynamic_bytes;   /**< the third launch argument */
  uint64_t working_threads; /**< threads that touched global memory or a texture */
  uint64_t busiest_thread;  /**< the most such accesses that one thread made */
  uint64_t all_accesses;    /**< such accesses, summed over threads */
  uint64_t hottest_atomic;  /**< the most global atomics that fell on one address */
  uint64_t has_signals; /**< 1 if it made an atomic or volatile access, whose order may matter */
  uint64_t blocks_left_out; /**< see TRACE_PARTIAL_VARIABLE */
  uint64_t is_replayed;     /**< 1 if it was not run, because it was the same as an earlier one */
  TraceCounts counts;
} TraceLaunch;

/** How far a launch has come. */
typedef struct {
  char kernel[TRACE_NAME_BYTES];
  uint64_t blocks, blocks_ended;
  uint64_t elapsed_ns;     /**< in real time */
  uint64_t is_cooperative; /**< 1 if its blocks run together, and so end together */
} TraceProgress;

/** How much of an array a sampled run would have read or written, had all its blocks run. */
typedef struct {
  TraceObject object;
  uint32_t action;      /**< ACTION_READ or ACTION_WRITE */
  uint32_t has_signals; /**< as in TraceLaunch, of any launch that reached it */
  uint64_t reached;     /**< bytes, if each block does as much as the busiest that was sampled */
  uint64_t launches;    /**< that reached it; the rest is of the last of them */
  uint64_t blocks, block_bytes;
  uint64_t is_uncertain; /**< blocks were left out before any had written to it */
  TracePlace place;
} TraceCoverage;

/** One source line's share of a launch. */
typedef struct {
  char file[TRACE_FILE_BYTES];
  uint32_t line;
  TraceCounts counts;
} TraceLine;

/** The kinds of request that are sampled. */
typedef enum {
  SAMPLE_GLOBAL_LOAD,
  SAMPLE_GLOBAL_STORE,
  SAMPLE_SHARED_LOAD,
  SAMPLE_SHARED_STORE,
  SAMPLE_KINDS
} TraceSampleKind;

/** The most that one lane moves in a request. */
enum { MAX_SAMPLE_BYTES = 32 };

/** One warp's request, which cost more than any earlier one of its kind on its line. */
typedef struct {
  char file[TRACE_FILE_BYTES];
  uint32_t line;
  uint32_t kind;                 /**< a TraceSampleKind */
  char object[TRACE_NAME_BYTES]; /**< the array; empty if it has no name */
  uint32_t block[3];             /**< blockIdx */
  uint32_t warp;                 /**< within that block */
  uint32_t lanes;                /**< a bit for each lane that took part */
  uint32_t bytes;                /**< of each lane */
  uint32_t phase;                /**< the address of the array, modulo 128 */
  uint64_t offsets[32];          /**< of each such lane, in bytes from the start of the array */
} TraceSample;

#endif
