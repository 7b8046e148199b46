/** @file
 * The record of one mistake: who did what, to which memory, and where in the source.
 */
#ifndef EMULATOR_TRACE_FINDING_H
#define EMULATOR_TRACE_FINDING_H

#include <stdint.h>

/** Sizes of the text fields, which all end in a zero byte, and of a host call stack. */
enum { TRACE_NAME_BYTES = 128, TRACE_FILE_BYTES = 256, TRACE_FRAMES = 6 };

/** Every kind of finding, with its name in reports. The errors come first, the advice begins at
 * KIND_LEAK, and the last is for what the emulator cannot run. */
#define TRACE_KINDS(KIND)                                                                          \
  KIND(KIND_OUT_OF_BOUNDS, "out-of-bounds")                                                        \
  KIND(KIND_MISALIGNED, "misaligned")                                                              \
  KIND(KIND_HOST_POINTER, "host-pointer")                                                          \
  KIND(KIND_DEVICE_POINTER_ON_HOST, "device-pointer-on-host")                                      \
  KIND(KIND_USE_AFTER_FREE, "use-after-free")                                                      \
  KIND(KIND_BAD_FREE, "bad-free")                                                                  \
  KIND(KIND_UNINITIALISED_READ, "uninitialised-read")                                              \
  KIND(KIND_RACE, "race")                                                                          \
  KIND(KIND_DIVERGENT_BARRIER, "divergent-barrier")                                                \
  KIND(KIND_BAD_WARP_MASK, "bad-warp-mask")                                                        \
  KIND(KIND_BAD_LAUNCH, "bad-launch")                                                              \
  KIND(KIND_BAD_COPY, "bad-copy")                                                                  \
  KIND(KIND_STREAM_RACE, "stream-race")                                                            \
  KIND(KIND_HOST_RACE, "host-race")                                                                \
  KIND(KIND_HANG, "hang")                                                                          \
  KIND(KIND_STACK_OVERFLOW, "stack-overflow")                                                      \
  KIND(KIND_WRONG_SPACE, "wrong-memory-space")                                                     \
  KIND(KIND_BAD_TEXTURE, "bad-texture")                                                            \
  KIND(KIND_BAD_FORMAT, "bad-format")                                                              \
  KIND(KIND_BAD_CALL, "bad-call")                                                                  \
  KIND(KIND_DIVISION_BY_ZERO, "division-by-zero")                                                  \
  KIND(KIND_UNFINISHED_WORK, "unfinished-work")                                                    \
  KIND(KIND_GPU_ERROR, "gpu-error")                                                                \
  KIND(KIND_LEAK, "leak")                                                                          \
  KIND(KIND_NEAR_LIMIT, "near-limit")                                                              \
  KIND(KIND_UNCOALESCED, "uncoalesced")                                                            \
  KIND(KIND_BANK_CONFLICT, "bank-conflict")                                                        \
  KIND(KIND_DIVERGENCE, "divergence")                                                              \
  KIND(KIND_ATOMIC_CONTENTION, "atomic-contention")                                                \
  KIND(KIND_PAGEABLE_ASYNC, "pageable-async")                                                      \
  KIND(KIND_SERIALISED_STREAMS, "serialised-streams")                                              \
  KIND(KIND_PAGE_MIGRATION, "page-migration")                                                      \
  KIND(KIND_UNUSED_DIMENSION, "unused-dimension")                                                  \
  KIND(KIND_BAD_INDEX, "bad-index")                                                                \
  KIND(KIND_BAD_ARITHMETIC, "bad-arithmetic")                                                      \
  KIND(KIND_SHARED_ALIAS, "shared-alias")                                                          \
  KIND(KIND_BAD_TIMING, "bad-timing")                                                              \
  KIND(KIND_REMOVED_API, "removed-api")                                                            \
  KIND(KIND_GPU_WARNING, "gpu-warning")                                                            \
  KIND(KIND_UNSUPPORTED, "unsupported")

/** The kind of a finding. */
typedef enum {
#define KIND_CONSTANT(constant, name) constant,
  TRACE_KINDS(KIND_CONSTANT) KIND_COUNT
#undef KIND_CONSTANT
} TraceKind;

/** A place in the source. Device code gives file and line; host code gives return addresses,
 * which the grader turns into the innermost line that is not a library's. */
typedef struct {
  char file[TRACE_FILE_BYTES];   /**< empty when unknown */
  uint32_t line;                 /**< 0 when unknown */
  uint32_t is_courses;           /**< set by the grader: the user cannot edit that file */
  uint64_t frames[TRACE_FRAMES]; /**< innermost first, as linked (no load offset); 0 ends them */
} TracePlace;

/** Where memory lives. */
typedef enum {
  SPACE_NONE,
  SPACE_GLOBAL,   /**< cudaMalloc and its kin, and __device__ variables */
  SPACE_MANAGED,  /**< cudaMallocManaged and __managed__ variables */
  SPACE_PINNED,   /**< cudaMallocHost, cudaHostAlloc and cudaHostRegister */
  SPACE_CONSTANT, /**< __constant__ variables */
  SPACE_SHARED,
  SPACE_DYNAMIC_SHARED,
  SPACE_LOCAL,
  SPACE_HOST, /**< pageable host memory */
  SPACE_COUNT
} TraceSpace;

/** A variable or an allocation. */
typedef struct {
  uint32_t space;              /**< a TraceSpace */
  uint32_t element_bytes;      /**< 0 when unknown */
  uint64_t bytes;              /**< its size */
  char name[TRACE_NAME_BYTES]; /**< as in the source; empty for a nameless allocation */
  TracePlace allocated;        /**< the call that made it */
  uint64_t pitch; /**< of its rows, if it came from cudaMallocPitch or cudaMalloc3D; else 0 */
} TraceObject;

/** What was done to memory. */
typedef enum { ACTION_NONE, ACTION_READ, ACTION_WRITE, ACTION_ATOMIC, ACTION_FREE } TraceAction;

/** Who did it. */
typedef enum { ACTOR_NONE, ACTOR_THREAD, ACTOR_KERNEL, ACTOR_CALL, ACTOR_HOST } TraceActor;

/** One side of a finding. */
typedef struct {
  uint32_t actor;              /**< a TraceActor */
  uint32_t action;             /**< a TraceAction */
  uint32_t block[3];           /**< blockIdx of an ACTOR_THREAD */
  uint32_t thread[3];          /**< threadIdx of an ACTOR_THREAD */
  uint32_t stream;             /**< 0 is the default stream; others count up as they are made */
  char name[TRACE_NAME_BYTES]; /**< the kernel or the CUDA call, as in the source */
  TracePlace place;
  /** If the place is a call of the course's own code: the functions from there to the access, and
   * its line. Only a build for the debugger knows them. */
  char inside[TRACE_NAME_BYTES];
  /** Likewise, if the place is in a function of the user's: the calls that led there. */
  char callers[TRACE_NAME_BYTES];
} TraceAccess;

/** One mistake. */
typedef struct {
  uint32_t kind;                  /**< a TraceKind */
  uint32_t cause;                 /**< a KernelCause or a RuntimeCause */
  TraceAccess access;             /**< what exposed it */
  TraceAccess other;              /**< what that conflicts with, if anything */
  TraceObject object;             /**< the memory, if any */
  int64_t offset;                 /**< of the access, in bytes from the object's start */
  uint64_t bytes;                 /**< of the access */
  int64_t numbers[6];             /**< each cause says what they are */
  char detail[TRACE_NAME_BYTES];  /**< each cause says what it is */
  char element[TRACE_NAME_BYTES]; /**< such as "hits->x[17]", in a build for the debugger; else
                                     empty */
} TraceFinding;

#endif
