/** @file
 * What the runtime asks of the executor: run a kernel to its end.
 */
#ifndef EMULATOR_EXECUTE_LAUNCH_H
#define EMULATOR_EXECUTE_LAUNCH_H

#include "emulator/decode/module.h"

#include <stddef.h>

/** The limits that cudaDeviceSetLimit sets. */
typedef struct {
  uint64_t stack_bytes, heap_bytes, print_bytes;
} DeviceLimits;

typedef struct Observer Observer;
typedef struct Profiler Profiler;
struct Launch;

/** A launch that a thread has asked for. It is one block of memory, with the arguments' values. */
typedef struct ChildLaunch {
  const DeviceKernel *kernel;
  struct {
    uint32_t grid[3], block[3], dynamic_shared_bytes;
  } shape;
  bool is_tail;         /**< it waits for all other children of its parent */
  TraceAccess launcher; /**< the thread, and its line */
  struct ChildLaunch *next;
  void *arguments[];
} ChildLaunch;

/** A launch whose shape the runtime has found valid. */
typedef struct {
  const DeviceKernel *kernel;
  uint32_t grid[3], block[3];
  uint64_t dynamic_shared_bytes;
  bool is_cooperative;    /**< all its blocks are resident, and may wait for each other */
  void *const *arguments; /**< a pointer to each */
  DeviceLimits limits;
  const Observer *observer; /**< see observer.h */
  const Profiler *profiler; /**< likewise */
  uint32_t stream;          /**< for findings */
  TracePlace place;         /**< of the launch, for findings */
  /** If not NULL, is told when the kernel has ended of each run of global bytes that it touched
   * in one way, by rising address within an allocation, with a line that touched them. */
  void (*touched)(void *context, Allocation *allocation, uint64_t offset, uint64_t bytes,
                  TraceAction action, const char *file, uint32_t line);
  void *context;
  /** If not NULL, is now and then offered all blocks from @p first_block on, when the earlier ones
   * have ended. It returns true if it has run them. */
  bool (*run_rest)(struct Launch *launch, uint64_t first_block);
  ChildLaunch *
      *children; /**< gets its threads' launches, the latest first, for the caller to free */
  /** If not NULL, gets whether the same launch on the same memory and textures would do just the
   * same, and nothing beyond what `touched` is told. */
  bool *is_pure;
} DeviceLaunch;

/** How a kernel ended. All but the first are sticky errors on a GPU. */
typedef enum {
  DEVICE_OK,
  DEVICE_ILLEGAL_ADDRESS,
  DEVICE_MISALIGNED_ADDRESS,
  DEVICE_ASSERT,
  DEVICE_TRAP,
} DeviceStatus;

/** Empties the heap of malloc in kernels, once the runtime has released its blocks. */
void device_reset_heap(void);

/** Runs a kernel, writes its findings and counters, and hands its totals back in @p totals. */
DeviceStatus device_run(const DeviceLaunch *launch, TraceLaunch *totals);

#endif
