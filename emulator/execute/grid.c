#include "emulator/execute/grid.h"

#include "emulator/execute/block.h"
#include "emulator/execute/findings.h"
#include "emulator/execute/observer.h"
#include "emulator/execute/schedule.h"
#include "emulator/memory/sampling.h"

/** How many blocks can wait for each other at once, as a GPU has room for only so many. */
enum { MAX_RESIDENT_BLOCKS = 1024, MAX_RESIDENT_THREADS = 128 * 1024 };

/** An interleaved schedule starts blocks in waves of this size. */
enum { WAVE_BLOCKS = 64, WAVE_THREADS = 32 * 1024 };

enum { FIRST_OFFER_STEPS = 50000 };

typedef struct {
  Launch *launch;
  Block *spare, *waiting, **end_of_waiting;
  uint64_t started, resident;
  uint64_t next_offer;  /**< the steps at which DeviceLaunch::run_rest is next tried */
  uint8_t *has_started; /**< by block, in a schedule that may end early; else NULL */
  Block *set_aside;     /**< those that were resident when it ended */
} Grid;

static bool has_room(const Grid *grid, uint64_t blocks, uint64_t threads) {
  const Launch *launch = grid->launch;
  if (grid->started == launch->schedule.blocks || launch->schedule.runs_blocks_alone) return false;
  return launch->request->is_cooperative ||
         (grid->resident < blocks && (grid->resident + 1) * launch->block_threads <= threads);
}

static void add_waiting(Grid *grid, Block *block) {
  block->next = NULL;
  *grid->end_of_waiting = block;
  grid->end_of_waiting = &block->next;
}

static Block *take_waiting(Grid *grid) {
  Block *block = grid->waiting;
  if (!(grid->waiting = block->next)) grid->end_of_waiting = &grid->waiting;
  return block;
}

static void end_block(Launch *launch, const Block *block) {
  if (launch->schedule.is_sampled && sampling_end_block()) findings_abort(launch, DEVICE_OK);
  if (launch->is_followed) launch->request->profiler->block_ends(launch);
  launch->blocks_ended++;
  add_path_steps(&launch->path_steps, (PathSteps){1, block->path_steps, block->path_steps});
}

static void run_turn(Grid *grid, Block *block) {
  if (!block_run(grid->launch, block)) {
    add_waiting(grid, block);
    return;
  }
  end_block(grid->launch, block);
  block->next = grid->spare;
  grid->spare = block;
  grid->resident--;
}

static void resume(Grid *grid, Block *block) {
  grid->launch->observer->block_runs(grid->launch, block, false);
  run_turn(grid, block);
}

static void resume_if_set_aside(Grid *grid, uint64_t number) {
  Block **link = &grid->set_aside;
  while (*link && (*link)->number != number) link = &(*link)->next;
  Block *block = *link;
  if (!block) return;
  *link = block->next;
  resume(grid, block);
}

static void start_next(Grid *grid) {
  uint64_t number = schedule_block(grid->launch, grid->started++);
  if (grid->has_started && grid->has_started[number]) {
    resume_if_set_aside(grid, number);
    return;
  }
  if (grid->has_started) grid->has_started[number] = true;
  Block *block = grid->spare ? grid->spare : block_create(grid->launch);
  grid->spare = block->next;
  grid->resident++;
  block_start(grid->launch, block, number);
  run_turn(grid, block);
}

static bool is_interleaved(const Grid *grid) {
  return grid->launch->schedule.interleaved_steps > 0;
}

/** The warps that lag furthest make one step each. So all of them read a cell before any of them
 * goes on to change it, however long each took to get there. */
static void run_round(Grid *grid) {
  Schedule *schedule = &grid->launch->schedule;
  uint32_t gate = UINT32_MAX;
  for (const Block *block = grid->waiting; block; block = block->next)
    if (block->pause < gate) gate = block->pause;
  schedule->gate = schedule->is_shuffled ? 0 : gate;
  for (uint64_t left = grid->resident; left > 0 && grid->waiting && is_interleaved(grid); left--) {
    Block *block = take_waiting(grid);
    if (schedule->gate && block->pause != gate)
      add_waiting(grid, block);
    else
      resume(grid, block);
  }
}

static void run_wave(Grid *grid) {
  while (is_interleaved(grid) && has_room(grid, WAVE_BLOCKS, WAVE_THREADS)) start_next(grid);
  while (is_interleaved(grid) && grid->waiting) run_round(grid);
}

/** Goes over the blocks again from the first, once the schedule has made its last step. */
static void go_on_in_order(Grid *grid) {
  Schedule *schedule = &grid->launch->schedule;
  *schedule =
      (Schedule){.blocks = schedule->blocks, .has_made_last_step = schedule->has_made_last_step};
  grid->set_aside = grid->waiting;
  grid->waiting = NULL;
  grid->end_of_waiting = &grid->waiting;
  grid->started = 0;
}

/** Blocks may differ in their work, so the offer is made again whenever the work has doubled. */
static bool hands_over(Grid *grid) {
  Launch *launch = grid->launch;
  if (launch->steps < grid->next_offer || grid->waiting || !launch->request->run_rest) return false;
  // The profiler cannot follow blocks on other cores.
  if (launch->is_followed) return false;
  grid->next_offer = 2 * launch->steps;
  return launch->request->run_rest(launch, grid->started);
}

/** Unless they are interleaved, blocks run one at a time: only while one waits do others start. */
void grid_run(Launch *launch) {
  Grid grid = {.launch = launch, .end_of_waiting = &grid.waiting, .next_offer = FIRST_OFFER_STEPS};
  if (launch->schedule.is_special && launch->schedule.last_step != UINT64_MAX)
    grid.has_started = arena_take(&launch->arena, launch->block_count);
  while (grid.started < launch->schedule.blocks || grid.waiting) {
    if (hands_over(&grid)) return;
    if (is_interleaved(&grid))
      run_wave(&grid);
    else if (!grid.waiting || has_room(&grid, MAX_RESIDENT_BLOCKS, MAX_RESIDENT_THREADS))
      start_next(&grid);
    else
      resume(&grid, take_waiting(&grid));
    if (launch->schedule.has_ended) go_on_in_order(&grid);
  }
}
