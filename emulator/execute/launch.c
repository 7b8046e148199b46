#include "emulator/execute/launch.h"

#include "emulator/execute/counters.h"
#include "emulator/execute/grid.h"
#include "emulator/execute/objects.h"
#include "emulator/execute/observer.h"
#include "emulator/execute/schedule.h"
#include "emulator/memory/partial.h"
#include "emulator/memory/sampling.h"
#include "emulator/trace/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** A module's state, which is made at its first launch. */
static ModuleState *state_of(const Code *code) {
  static ModuleState *states;
  for (ModuleState *state = states; state; state = state->next)
    if (state->code == code) return state;
  ModuleState *state = emulator_allocate(sizeof *state);
  state->code = code;
  state->instructions = emulator_allocate(code->instruction_count * sizeof(InstructionState));
  state->functions = ARENA_ARRAY(&state->arena, FunctionState, code->function_count);
  state->lines = ARENA_ARRAY(&state->arena, LineState, code->line_count);
  state->next = states;
  return states = state;
}

static void pack_arguments(Launch *launch) {
  const DeviceKernel *kernel = launch->request->kernel;
  MemoryObject *object = &launch->arguments;
  object->address = window_start(WINDOW_PARAMETER) + zone_address(1);
  object->space = SPACE_LOCAL;
  object->size = kernel->argument_bytes;
  // With a word to spare, any argument can be read as a whole word.
  object->bytes = arena_take(&launch->arena, object->size + sizeof(uint64_t));
  for (uint32_t i = 0; i < kernel->info.parameter_count; i++)
    memcpy(object->bytes + kernel->parameter_offsets[i], launch->request->arguments[i],
           kernel->info.parameter_bytes[i]);
}

static void number_threads(Launch *launch) {
  const uint32_t *size = launch->request->block;
  launch->block_threads = size[0] * size[1] * size[2];
  launch->block_warps = (launch->block_threads + WARP_SIZE - 1) / WARP_SIZE;
  launch->thread_indices = ARENA_ARRAY(&launch->arena, Row, 3 * launch->block_warps);
  for (uint32_t z = 0, thread = 0; z < size[2]; z++)
    for (uint32_t y = 0; y < size[1]; y++)
      for (uint32_t x = 0; x < size[0]; x++, thread++) {
        Row *rows = &launch->thread_indices[thread / WARP_SIZE * 3];
        Lanes lane = thread % WARP_SIZE;
        rows[0].u32[lane] = x, rows[1].u32[lane] = y, rows[2].u32[lane] = z;
      }
}

static void describe(const DeviceLaunch *request, TraceLaunch *totals) {
  const KernelInfo *info = &request->kernel->info;
  *totals = (TraceLaunch){.shared_bytes = info->static_shared_bytes + request->dynamic_shared_bytes,
                          .dynamic_bytes = request->dynamic_shared_bytes};
  snprintf(totals->kernel, sizeof totals->kernel, "%s", info->name);
  memcpy(totals->grid, request->grid, sizeof totals->grid);
  memcpy(totals->block, request->block, sizeof totals->block);
}

/** A function of its own, so that nothing of the caller's is lost when a fault jumps back. */
static void run_until_fault(Launch *launch) {
  if (!setjmp(launch->abort)) grid_run(launch);
}

static bool is_pure(const Launch *launch) {
  return launch->status == DEVICE_OK && !launch->findings && !launch->has_side_effects &&
         !launch->budget && !getenv(TRACE_SCHEDULE_VARIABLE) && !getenv(TRACE_PARTIAL_VARIABLE);
}

DeviceStatus device_run(const DeviceLaunch *request, TraceLaunch *totals) {
  int programs_errno = errno;
  const char *budget = getenv(TRACE_BUDGET_VARIABLE);
  const Code *code = device_code(request->kernel->module);
  Launch launch = {.request = request,
                   .code = code,
                   .state = state_of(code),
                   .observer = request->observer,
                   .block_count = (uint64_t)request->grid[0] * request->grid[1] * request->grid[2],
                   .budget = budget ? strtoull(budget, NULL, 10) : 0,
                   .totals = totals};
  launch.state->launches++;
  describe(request, totals);
  pack_arguments(&launch);
  number_threads(&launch);
  schedule_begin(&launch);
  launch.observer->launch_begins(&launch);
  request->profiler->launch_begins(&launch);
  run_until_fault(&launch);
  if (request->is_pure) *request->is_pure = is_pure(&launch);
  launch.observer->launch_stops(&launch);
  request->profiler->launch_ends(&launch);
  totals->blocks_left_out = partial_end_launch(launch.block_count - launch.blocks_ended);
  counters_record(&launch);
  launch.observer->launch_ends(&launch);
  objects_finish(&launch);
  if (launch.schedule.is_sampled)
    sampling_end_launch(totals, &request->place, launch.status != DEVICE_OK);
  arena_free(&launch.arena);
  errno = programs_errno;
  return launch.status;
}
