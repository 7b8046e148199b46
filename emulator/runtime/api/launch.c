#include "emulator/runtime/api/launch.h"

#include "emulator/checks/checks.h"
#include "emulator/debug/debugger.h"
#include "emulator/memo/memo.h"
#include "emulator/memory/pages.h"
#include "emulator/memory/partial.h"
#include "emulator/parallel/parallel.h"
#include "emulator/runtime/api/launch_advice.h"
#include "emulator/runtime/api/limits.h"
#include "emulator/runtime/api/module.h"
#include "emulator/runtime/api/occupancy.h"
#include "emulator/runtime/api/properties.h"
#include "emulator/runtime/api/texture_object.h"
#include "emulator/runtime/call.h"
#include "emulator/runtime/streams/stream.h"
#include "emulator/speed/profile.h"
#include "emulator/speed/sample.h"
#include "emulator/trace/report.h"

#include <emulator/hooks.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** What stood between <<< and >>>. */
typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  const Site *site;
} Configuration;

/** The arguments of a launch are evaluated after its configuration, and may launch too. */
enum { MAX_NESTING = 16 };

/** Of kernels that launch kernels. Each takes room on the host's stack. */
enum { MAX_GENERATIONS = 1000 };

static const cudaError_t STATUS_ERRORS[] = {
    [DEVICE_ILLEGAL_ADDRESS] = cudaErrorIllegalAddress,
    [DEVICE_MISALIGNED_ADDRESS] = cudaErrorMisalignedAddress,
    [DEVICE_ASSERT] = cudaErrorAssert,
    [DEVICE_TRAP] = cudaErrorLaunchFailure,
};

static _Thread_local Configuration configurations[MAX_NESTING];
static _Thread_local unsigned nesting;
static _Thread_local const Site *configured_at; // of the launch that comes next, if it had <<<>>>
static const Site *running_site;

static void note_touch(void *context, Allocation *allocation, uint64_t offset, uint64_t bytes,
                       TraceAction action, const char *file, uint32_t line) {
  Operation *operation = context;
  Region *region = region_of(allocation);
  operation_touch(operation, region, offset, bytes, action, file, line);
  if (action != ACTION_READ) partial_note_write(allocation);
  if (region->pages)
    pages_touch(region, offset, bytes, SIDE_DEVICE, action != ACTION_READ, &operation->record);
  if (allocation->object.space == SPACE_PINNED) operation->record.remote_bytes += bytes;
}

/** Whether an extent is within the limits; if not, the limit that it breaks. */
static bool fits(dim3 extent, const int limits[3], uint64_t *broken) {
  const unsigned sizes[3] = {extent.x, extent.y, extent.z};
  for (int axis = 0; axis < 3; axis++) {
    *broken = (uint64_t)limits[axis];
    if (sizes[axis] > *broken) return false;
  }
  return true;
}

/** Whether a launch's shape is possible; if not, says why in @p finding. */
static bool check_shape(const KernelCommand *kernel, TraceFinding *finding) {
  const dim3 grid = kernel->grid, block = kernel->block;
  const KernelInfo *info = &kernel->function->info;
  const uint64_t threads = (uint64_t)block.x * block.y * block.z;
  *finding = (TraceFinding){KIND_BAD_LAUNCH, CAUSE_EMPTY_LAUNCH,
                            .numbers = {grid.x, grid.y, grid.z, block.x, block.y, block.z}};
  if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z) return false;
  finding->cause = CAUSE_GRID_TOO_LARGE;
  if (!fits(grid, DEVICE.maxGridSize, &finding->bytes)) return false;
  finding->cause = CAUSE_BLOCK_TOO_LARGE;
  if (!fits(block, DEVICE.maxThreadsDim, &finding->bytes)) return false;
  finding->bytes = (uint64_t)DEVICE.maxThreadsPerBlock;
  if (threads > finding->bytes) return false;
  finding->cause = CAUSE_OVER_LAUNCH_BOUNDS;
  finding->bytes = info->max_threads;
  if (info->max_threads && threads > info->max_threads) return false;

  *finding = (TraceFinding){KIND_BAD_LAUNCH, CAUSE_LOCAL_TOO_LARGE,
                            .numbers = {(int64_t)info->local_bytes}};
  if (info->local_bytes >= MAX_STACK_BYTES) return false;

  const int allowed = kernel->function->max_dynamic_bytes;
  *finding =
      (TraceFinding){KIND_BAD_LAUNCH, CAUSE_SHARED_TOO_LARGE,
                     .numbers = {(int64_t)info->static_shared_bytes, (int64_t)kernel->shared_bytes,
                                 allowed + (int64_t)info->static_shared_bytes,
                                 (int64_t)DEVICE.sharedMemPerBlockOptin}};
  return allowed >= 0 && kernel->shared_bytes <= (size_t)allowed;
}

static bool check_child(const KernelCommand *child, const TraceAccess *launcher) {
  TraceFinding finding;
  if (check_shape(child, &finding)) return true;
  finding.access = (TraceAccess){.actor = ACTOR_KERNEL, .place = launcher->place};
  snprintf(finding.access.name, sizeof finding.access.name, "%s", child->function->info.name);
  emulator_report(&finding);
  return false;
}

/** Puts launches in the order in which they were made, with the tail launches after the others. */
static ChildLaunch *in_running_order(ChildLaunch *latest) {
  ChildLaunch *lists[2] = {NULL, NULL}, **end = &lists[0];
  for (ChildLaunch *child; (child = latest);) {
    latest = child->next;
    child->next = lists[child->is_tail];
    lists[child->is_tail] = child;
  }
  while (*end) end = &(*end)->next;
  *end = lists[1];
  return lists[0];
}

static DeviceStatus run_alone(const DeviceLaunch *launch, TraceLaunch *totals) {
  textures_begin_launch(launch, running_site);
  const DeviceStatus status = sample_skips(launch->kernel) ? DEVICE_OK : device_run(launch, totals);
  textures_end_launch();
  return status;
}

/** Runs a kernel, and then those that it has launched. */
static DeviceStatus run_family(const KernelCommand *kernel, const TracePlace *place,
                               const Site *site, Operation *operation, int depth) {
  ChildLaunch *children = NULL;
  const DeviceLaunch launch = {
      .kernel = kernel->function->kernel,
      .grid = {kernel->grid.x, kernel->grid.y, kernel->grid.z},
      .block = {kernel->block.x, kernel->block.y, kernel->block.z},
      .dynamic_shared_bytes = kernel->shared_bytes,
      .is_cooperative = kernel->is_cooperative,
      .arguments = kernel->arguments,
      .limits = limits_for_launch(&kernel->function->info),
      .observer = debugger_is_on() ? debugger_observer()
                  : sample_is_on() ? &SAMPLER
                                   : &CHECKS,
      .profiler = &PROFILER,
      .stream = operation->record.stream,
      .place = *place,
      .touched = note_touch,
      .run_rest = debugger_is_on() || sample_is_on() ? NULL : parallel_run_rest,
      .context = operation,
      .children = &children,
  };
  TraceLaunch totals = {0};
  running_site = site;
  DeviceStatus status = launch.observer == &CHECKS && emulator_is_live()
                            ? memo_run(&launch, &totals, run_alone)
                            : run_alone(&launch, &totals);
  if (depth == 0 && !children) launch_advise_afterwards(kernel, site, &totals.counts);
  const KernelTime time = profile_time(&launch);
  operation->kernel_ns += time.ns;
  if (time.share > operation->card_share) operation->card_share = time.share;
  if (children && depth == MAX_GENERATIONS)
    call_unsupported("launches from kernels that nest over 1,000 deep");
  for (ChildLaunch *child = in_running_order(children), *next; child; child = next) {
    const uint32_t *grid = child->shape.grid, *block = child->shape.block;
    RegisteredKernel function = {.kernel = child->kernel,
                                 .info = device_kernel_info(child->kernel)};
    function.max_dynamic_bytes =
        (int)(DEVICE.sharedMemPerBlockOptin - function.info.static_shared_bytes);
    const KernelCommand command = {.function = &function,
                                   .grid = {grid[0], grid[1], grid[2]},
                                   .block = {block[0], block[1], block[2]},
                                   .shared_bytes = child->shape.dynamic_shared_bytes,
                                   .arguments = child->arguments};
    if (status == DEVICE_OK && check_child(&command, &child->launcher))
      status = run_family(&command, &child->launcher.place, site, operation, depth + 1);
    next = child->next;
    free(child);
  }
  return status;
}

static void run(const Command *command, Operation *operation) {
  const DeviceStatus status =
      run_family(&command->kernel, &operation->record.place, command->site, operation, 0);
  if (status != DEVICE_OK) fault_raise(STATUS_ERRORS[status], command->site);
}

static cudaError_t describe(Command *command, const void *stub, KernelCommand kernel,
                            const Site *site) {
  kernel.function = module_function(stub);
  TraceFinding finding = {.kind = KIND_BAD_LAUNCH, .cause = CAUSE_NOT_A_KERNEL};
  if (!kernel.function) {
    call_report(finding, ACTION_NONE);
    return cudaErrorInvalidDeviceFunction;
  }
  kernel.info = &kernel.function->info;
  if (!kernel.arguments && kernel.function->info.parameter_count) return cudaErrorInvalidValue;
  *command = (Command){cudaGraphNodeTypeKernel, OPERATION_KERNEL, .run = run, .kernel = kernel,
                       .site = site_renamed(site, kernel.function->info.name)};
  if (!check_shape(&kernel, &finding)) {
    finding.access = site_access(command->site, ACTOR_KERNEL, ACTION_NONE);
    emulator_report(&finding);
    return cudaErrorInvalidValue; // CUDA 12 gives cudaErrorInvalidConfiguration for most of these
  }
  launch_advise(&kernel, command->site);
  const uint32_t threads = kernel.block.x * kernel.block.y * kernel.block.z;
  if (!occupancy_check_registers(kernel.function, threads, command->site))
    return cudaErrorLaunchOutOfResources;
  return kernel.is_cooperative && !occupancy_check_residency(&kernel, command->site)
             ? cudaErrorCooperativeLaunchTooLarge
             : cudaSuccess;
}

cudaError_t describe_launch(Command *command, const cudaKernelNodeParams *launch) {
  if (!launch) return cudaErrorInvalidValue;
  if (launch->extra) call_unsupported("kernel arguments packed in `extra`");
  const KernelCommand kernel = {.grid = launch->gridDim,
                                launch->blockDim,
                                launch->sharedMemBytes,
                                launch->kernelParams,
                                false};
  return describe(command, launch->func, kernel, call_site());
}

cudaKernelNodeParams launch_parameters(const KernelCommand *kernel) {
  return (cudaKernelNodeParams){(void *)kernel->function->stub, kernel->grid,      kernel->block,
                                (unsigned)kernel->shared_bytes, kernel->arguments, NULL};
}

static cudaError_t launch(const void *stub, KernelCommand kernel, cudaStream_t stream,
                          const Site *site) {
  if (site) call_relocate(site);
  Command command;
  const cudaError_t error = describe(&command, stub, kernel, call_site());
  return error ? error : stream_submit(stream, &command, HOLD_NEVER);
}

void emulator_begin_timed_call(void) {
  const bool was_in_emulator = runtime_lock();
  sample_begin_call();
  runtime_unlock(was_in_emulator);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  // This is called from the line of the launch; the other two, from a stub that clang writes.
  const bool was_in_emulator = runtime_lock();
  const Site *site = site_here("the launch", __builtin_return_address(0));
  runtime_unlock(was_in_emulator);
  configurations[nesting++ % MAX_NESTING] = (Configuration){grid, block, shared, stream, site};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
  const Configuration *configuration = &configurations[--nesting % MAX_NESTING];
  *grid = configuration->grid;
  *block = configuration->block;
  *shared = configuration->shared_bytes;
  *stream = configuration->stream;
  configured_at = configuration->site;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
  const Site *site = configured_at;
  configured_at = NULL;
  return CALL(
      launch(kernel, (KernelCommand){.grid = grid, block, shared, arguments, false}, stream, site));
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
  return CALL(
      launch(kernel, (KernelCommand){.grid = grid, block, shared, arguments, true}, stream, NULL));
}
