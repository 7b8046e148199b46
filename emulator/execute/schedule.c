#include "emulator/execute/schedule.h"

#include "emulator/decode/flow.h"
#include "emulator/execute/paths.h"
#include "emulator/memory/divisor.h"
#include "emulator/memory/partial.h"
#include "emulator/memory/sampling.h"

#include <stdlib.h>

/** After this many steps of a launch its warps run on undisturbed. Among a thousand interleaved
 * warps only one wins a lock or a swap in each round, so more could make sound code a hang. */
enum { MAX_INTERLEAVED_STEPS = 50000 };

/** 32 blocks on each of 256 multiprocessors. */
enum { MAX_BLOCKS_OF_ANY_GPU = 8192 };

__extension__ typedef unsigned __int128 Wide;

/** Steps that the whole program has made in its schedule. */
static uint64_t steps_made;

uint64_t schedule_stride_from(uint64_t least, uint64_t count) {
  while (common_divisor(least, count) != 1) least++;
  return least;
}

/** With 64 threads or more in a block, the index of a thread has passed 24 bits here. */
enum { FURTHEST_ROUND_BLOCK = 1 << 18 };

static uint64_t draw_stride(Schedule *schedule, uint64_t count) {
  return schedule_stride_from(random_bits(&schedule->random) % count, count);
}

void schedule_begin(Launch *launch) {
  const char *setting = getenv(TRACE_SCHEDULE_VARIABLE);
  char *rest = "";
  uint64_t number = setting ? strtoull(setting, &rest, 10) : SCHEDULE_IN_ORDER;
  uint64_t last_step = *rest == ':' ? strtoull(rest + 1, NULL, 10) : UINT64_MAX;
  if (steps_made >= last_step) number = SCHEDULE_IN_ORDER;
  Schedule *schedule = &launch->schedule;
  if (sampling_is_for_time()) {
    *schedule = (Schedule){.blocks = launch->block_count, .last_step = UINT64_MAX};
    return;
  }
  *schedule = (Schedule){
      .is_special = number != SCHEDULE_IN_ORDER,
      .is_reversed = number == SCHEDULE_REVERSED || number == SCHEDULE_INTERLEAVED_REVERSED,
      .is_shuffled = number >= SCHEDULE_SHUFFLED,
      .interleaved_steps = number >= SCHEDULE_INTERLEAVED ? MAX_INTERLEAVED_STEPS : 0,
      .is_sampled = sampling_is_on(),
      .blocks = sampling_is_on() ? sampling_begin_launch(launch->block_count)
                                 : partial_begin_launch(launch->block_count),
      .last_step = last_step,
      .random = {number},
  };
  schedule->runs_blocks_alone = schedule->is_sampled && launch->block_count > MAX_BLOCKS_OF_ANY_GPU;
  if (!schedule->is_shuffled) return;
  schedule->first_block = random_bits(&schedule->random) % launch->block_count;
  schedule->block_stride = draw_stride(schedule, launch->block_count);
}

/** The last block, the first, and others at even distances, which avoid the edges of a square. In a
 * vast grid, one is at a power of two, where an index of too few bits starts again from 0. */
static uint64_t sampled_block(uint64_t count, uint64_t samples, uint64_t index) {
  if (index < 2) return index ? 0 : count - 1;
  Wide between = count - 2, start = (index - 2) * between;
  uint64_t round = FURTHEST_ROUND_BLOCK;
  while (round > between) round /= 2;
  if (sampling_is_on() && count > MAX_BLOCKS_OF_ANY_GPU &&
      (Wide)(round - 1) * (samples - 2) - start < between)
    return round;
  return 1 + (uint64_t)((start + between * 618 / 1000) / (samples - 2));
}

uint64_t schedule_block(const Launch *launch, uint64_t started) {
  const Schedule *schedule = &launch->schedule;
  if (schedule->choose_block) return schedule->choose_block(launch, started);
  if (schedule->blocks < launch->block_count)
    return sampled_block(launch->block_count, schedule->blocks, started);
  if (schedule->is_shuffled)
    return (uint64_t)((schedule->first_block + (Wide)started * schedule->block_stride) %
                      launch->block_count);
  return schedule->is_reversed ? launch->block_count - 1 - started : started;
}

uint32_t schedule_first_warp(Launch *launch, uint32_t *stride) {
  Schedule *schedule = &launch->schedule;
  uint32_t count = launch->block_warps;
  *stride = schedule->is_shuffled   ? (uint32_t)draw_stride(schedule, count)
            : schedule->is_reversed ? count - 1
                                    : 1;
  return schedule->is_shuffled   ? (uint32_t)(random_bits(&schedule->random) % count)
         : schedule->is_reversed ? count - 1
                                 : 0;
}

Lanes schedule_lane_flip(Launch *launch) {
  Schedule *schedule = &launch->schedule;
  return schedule->is_shuffled   ? (Lanes)(random_bits(&schedule->random) % WARP_SIZE)
         : schedule->is_reversed ? WARP_SIZE - 1
                                 : 0;
}

bool schedule_is_step(const Code *code, const Instruction *instruction) {
  return instruction->window != WINDOW_LOCAL &&
         (instruction->kind == DO_ATOMIC || instruction->is_volatile ||
          (instruction->kind == DO_LOAD && flow_has(code, instruction, TRAIT_TENTATIVE)));
}

bool schedule_pauses(Warp *warp, const Instruction *instruction, Lanes lanes) {
  Schedule *schedule = &warp->launch->schedule;
  if (!schedule_is_step(warp->launch->code, instruction)) return false;
  if (steps_made == schedule->last_step) {
    schedule->has_ended = true;
    schedule->interleaved_steps = 0;
    return true;
  }
  if (schedule->interleaved_steps) {
    if (!(warp->resumed & lanes)) return true;
    schedule->interleaved_steps--;
  }
  warp->resumed &= ~lanes;
  if (++steps_made == schedule->last_step) schedule->has_made_last_step = true;
  return false;
}

void schedule_resume(Warp *warp) {
  Schedule *schedule = &warp->launch->schedule;
  for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
    if (path->state == PATH_PAUSED &&
        (!schedule->interleaved_steps ||
         (schedule->is_shuffled ? random_bits(&schedule->random) % 2
                                : !schedule->gate || path->next == schedule->gate)))
      warp->resumed |= path->lanes;
  if (warp->resumed) paths_wake(warp, warp->resumed);
}
