#include "emulator/checks/clocks.h"

#include "emulator/trace/report.h"

#include <string.h>

/** What one atomic published: in each scope, the accesses before three times. */
typedef struct Release {
  uint64_t address;
  LogicalTime time;
  uint32_t thread;
  struct {
    LogicalTime of_thread, of_warp, of_block;
  } before[SCOPES];
  struct Release *older;
} Release;

static LogicalTime later(LogicalTime a, LogicalTime b) {
  return a > b ? a : b;
}

/** Until when something may have been acquired from addresses other than @p address. */
static LogicalTime acquired_apart_from(Acquired acquired, uint64_t address) {
  return acquired.address == address ? acquired.elsewhere : acquired.time;
}

static Acquired joined(Acquired a, Acquired b) {
  Acquired newer = a.time > b.time ? a : b, older = a.time > b.time ? b : a;
  newer.elsewhere = later(newer.elsewhere, acquired_apart_from(older, newer.address));
  return newer;
}

/** Joins in what is acquired @p now, which is later than all before. */
static void learn(Acquired *acquired, uint64_t address, LogicalTime now) {
  *acquired = (Acquired){address, now, acquired_apart_from(*acquired, address)};
}

static LogicalTime tick(Launch *launch) {
  if (launch->notes->now == UINT32_MAX)
    emulator_stop_unsupported("more than 4 billion synchronisations in one launch");
  return ++launch->notes->now;
}

static void add_notes(Launch *launch, Block *block) {
  block->notes = ARENA_ARRAY(&launch->arena, BlockNotes, 1);
  for (Warp *warp = block->warps; warp < block->warps + launch->block_warps; warp++)
    warp->notes = ARENA_ARRAY(&launch->arena, WarpNotes, 1);
}

void clocks_start_turn(Launch *launch, Block *block, bool is_new) {
  if (!block->notes) add_notes(launch, block);
  block->notes->resumed = tick(launch);
  if (is_new) {
    block->notes->history = launch->notes->history_count;
    ARENA_APPEND(&launch->arena, launch->notes->histories, launch->notes->history_count)->number =
        block->number;
    block->notes->barrier = block->notes->resumed;
    block->notes->acquired = (Acquired){0};
    block->notes->fenced[SCOPE_BLOCK] = block->notes->fenced[SCOPE_DEVICE] = 0;
    // The warps' other times are older than the block, and so order nothing in it.
    for (Warp *warp = block->warps; warp < block->warps + launch->block_warps; warp++)
      if (warp->notes->acquired_by_any.time || warp->notes->last_fence[SCOPE_BLOCK])
        *warp->notes = (WarpNotes){.synced = warp->notes->synced};
  }
  *ARENA_APPEND(&launch->arena, launch->notes->turns, launch->notes->turn_count) =
      (Turn){block->notes->resumed, block->notes->history};
}

void clocks_barrier(Launch *launch, Block *block) {
  LogicalTime now = tick(launch);
  for (const Warp *warp = block->warps; warp < block->warps + launch->block_warps; warp++) {
    block->notes->acquired = joined(block->notes->acquired, warp->notes->acquired_by_any);
    for (int scope = 0; scope < SCOPES; scope++)
      if (warp->notes->last_fence[scope] > block->notes->barrier) block->notes->fenced[scope] = now;
  }
  block->notes->barrier = now;
  launch->notes->has_barrier = true;
}

void clocks_grid_barrier(Launch *launch) {
  launch->notes->grid_barrier = tick(launch);
}

/** Each of @p lanes learns of the others, and of all that they had learnt. */
VECTORISED static void sync_some(Warp *warp, Lanes lanes, LogicalTime now) {
  WarpNotes *clocks = warp->notes;
  if (!clocks->synced)
    clocks->synced = arena_take(&warp->launch->arena, sizeof(LogicalTime[WARP_SIZE][WARP_SIZE]));
  LogicalTime known[WARP_SIZE] = {0};
  FOR_LANES(lanes)
  for (int other = 0; other < WARP_SIZE; other++)
    known[other] = later(known[other], clocks->synced[lane][other]);
  FOR_LANES(lanes | ~warp->alive) known[lane] = now;
  FOR_LANES(lanes) memcpy(clocks->synced[lane], known, sizeof known);
}

void clocks_meet(Warp *warp, Lanes lanes, bool orders_memory) {
  WarpNotes *clocks = warp->notes;
  LogicalTime now = tick(warp->launch);
  if (lanes == ALL_LANES)
    FOR_ALL_LANES clocks->exchanged[lane] = now;
  else
    FOR_LANES(lanes) clocks->exchanged[lane] = now;
  if (clocks->acquired_by_any.time) {
    Acquired acquired = {0};
    FOR_LANES(lanes) acquired = joined(acquired, clocks->acquired[lane]);
    FOR_LANES(lanes) clocks->acquired[lane] = acquired;
  }
  if (!orders_memory) return;
  clocks->some_synced = now;
  if (lanes == warp->alive)
    clocks->all_synced = now;
  else
    sync_some(warp, lanes, now);
}

void clocks_fence(Warp *warp, Lanes lanes, bool is_block_scoped) {
  LogicalTime now = tick(warp->launch);
  for (int scope = 0; scope <= (is_block_scoped ? SCOPE_BLOCK : SCOPE_DEVICE); scope++) {
    FOR_LANES(lanes) warp->notes->fenced[scope][lane] = now;
    warp->notes->last_fence[scope] = now;
    warp->block->notes->fenced[scope] = warp->block->notes->barrier;
    warp->launch->notes->has_fence[scope] = true;
  }
}

void clocks_release(Warp *warp, Lanes lane, uint64_t address) {
  Launch *launch = warp->launch;
  WarpNotes *clocks = warp->notes;
  launch->notes->relayed =
      later(launch->notes->relayed, acquired_apart_from(clocks_acquired(warp, lane), address));
  if (!warp->block->notes->fenced[SCOPE_BLOCK]) return;
  Release release = {.address = address, .thread = warp->first_thread + lane};
  LogicalTime newest = 0;
  for (int scope = 0; scope < SCOPES; scope++) {
    release.before[scope].of_thread = clocks->fenced[scope][lane];
    release.before[scope].of_warp = clocks->last_fence[scope] ? clocks->some_synced : 0;
    release.before[scope].of_block = warp->block->notes->fenced[scope];
    newest = later(later(newest, release.before[scope].of_thread),
                   later(release.before[scope].of_warp, release.before[scope].of_block));
  }
  if (newest < clocks->published[lane]) {
    if (address != clocks->published_at[lane])
      launch->notes->relayed = later(launch->notes->relayed, clocks->published[lane]);
    return;
  }
  clocks->published_at[lane] = address;
  BlockHistory *history = &launch->notes->histories[warp->block->notes->history];
  release.time = clocks->published[lane] = tick(launch);
  release.older = history->releases;
  history->releases = arena_take(&launch->arena, sizeof release);
  *history->releases = release;
}

void clocks_acquire(Warp *warp, Lanes lane, uint64_t address) {
  WarpNotes *clocks = warp->notes;
  LogicalTime now = tick(warp->launch);
  learn(&clocks->acquired[lane], address, now);
  learn(&clocks->acquired_by_any, address, now);
}

Acquired clocks_acquired(const Warp *warp, Lanes lane) {
  return joined(warp->notes->acquired[lane], warp->block->notes->acquired);
}

void clocks_update(const Access *access, Lanes lanes, bool acquires) {
  Warp *warp = access->warp;
  const BlockNotes *block = warp->block->notes;
  bool has_news =
      block->fenced[SCOPE_BLOCK] || block->acquired.time || warp->notes->acquired_by_any.time;
  FOR_LANES(has_news || acquires ? lanes : 0) {
    if (has_news) clocks_release(warp, lane, lane_address(access, lane));
    if (acquires) clocks_acquire(warp, lane, lane_address(access, lane));
  }
}

void clocks_lock(Warp *warp, Lanes lane, uint64_t address) {
  uint64_t *locks = warp->notes->locks[lane];
  if (locks[0] && locks[0] != address) locks[1] = locks[0];
  locks[0] = address;
}

bool clocks_unlock(Warp *warp, Lanes lane, uint64_t address) {
  uint64_t *locks = warp->notes->locks[lane], *lock = &locks[locks[0] != address];
  if (*lock != address) return false;
  *lock = 0;
  return true;
}

const BlockHistory *clocks_block_of(const Launch *launch, AccessRecord record) {
  uint32_t low = 0, high = launch->notes->turn_count - 1;
  if (launch->notes->turns[high].start <= record_time(record)) low = high;
  while (low < high) {
    uint32_t middle = high - (high - low) / 2;
    if (launch->notes->turns[middle].start <= record_time(record))
      low = middle;
    else
      high = middle - 1;
  }
  return &launch->notes->histories[launch->notes->turns[low].history];
}

static bool precedes_in_block(const Warp *warp, Lanes lane, AccessRecord earlier, bool is_read) {
  const WarpNotes *clocks = warp->notes;
  LogicalTime time = record_time(earlier);
  uint32_t other = record_thread(earlier) - warp->first_thread;
  if (time < warp->block->notes->barrier || other == lane) return true;
  if (other >= WARP_SIZE) return false;
  if (time < clocks->all_synced || (clocks->synced && time < clocks->synced[lane][other]))
    return true;
  // A shuffle is no fence, but a lane that has joined one has finished its reads.
  return is_read && time < clocks->exchanged[other] && time < clocks->exchanged[lane];
}

static bool was_published(const BlockHistory *history, AccessRecord earlier, int scope,
                          Acquired acquired) {
  LogicalTime time = record_time(earlier);
  uint32_t thread = record_thread(earlier);
  for (const Release *release = history->releases; release && release->time > time;
       release = release->older) {
    LogicalTime before = release->before[scope].of_block;
    if (release->thread / WARP_SIZE == thread / WARP_SIZE)
      before = later(before, release->before[scope].of_warp);
    if (release->thread == thread) before = later(before, release->before[scope].of_thread);
    LogicalTime seen = release->address == acquired.address ? acquired.time : acquired.elsewhere;
    if (release->time <= seen && time < before) return true;
  }
  return false;
}

bool clocks_happens_before(const Warp *warp, Lanes lane, AccessRecord earlier) {
  const Launch *launch = warp->launch;
  if (record_time(earlier) < launch->notes->grid_barrier) return true;
  const BlockHistory *history = clocks_block_of(launch, earlier);
  InstructionKind kind = launch->code->instructions[record_instruction(earlier)].kind;
  bool is_same_block = history == &launch->notes->histories[warp->block->notes->history];
  if (is_same_block && precedes_in_block(warp, lane, earlier, kind == DO_LOAD)) return true;
  Acquired acquired = clocks_acquired(warp, lane);
  if (acquired.time <= record_time(earlier)) return false;
  acquired.elsewhere =
      later(acquired.elsewhere,
            launch->notes->relayed < acquired.time ? launch->notes->relayed : acquired.time);
  return kind == DO_ATOMIC ||
         was_published(history, earlier, is_same_block ? SCOPE_BLOCK : SCOPE_DEVICE, acquired);
}

bool clocks_is_under_other_lock(const Warp *warp, Lanes lane, AccessRecord earlier) {
  const BlockHistory *history = clocks_block_of(warp->launch, earlier);
  bool is_same_block = history->number == warp->block->number;
  if (is_same_block && warp->launch->notes->has_fence[SCOPE_BLOCK]) {
    uint32_t thread = record_thread(earlier);
    uint64_t own = warp->notes->locks[lane][0];
    uint64_t other = warp->block->warps[thread / WARP_SIZE].notes->locks[thread % WARP_SIZE][0];
    if (own && other && own != other) return true;
  }
  LogicalTime now = clocks_acquired(warp, lane).time;
  return was_published(history, earlier, is_same_block ? SCOPE_BLOCK : SCOPE_DEVICE,
                       (Acquired){.time = now, .elsewhere = now});
}
