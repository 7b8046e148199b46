#include "emulator/memory/sampling.h"

#include "emulator/trace/report.h"

#include <emulator/hooks.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_ARRAYS = 32, MAX_NOTED_BLOCKS = 16, MAX_MOVED_BYTES = 4 << 20 };

/** Past this much work kernels no longer run, and past this many launches the program ends. */
enum { MAX_WARP_INSTRUCTIONS = 500000, MAX_LAUNCHES = 4096 };

/** A block that needs more is going over a large share of the data in a loop. */
enum { MAX_BLOCK_STEPS = 80000, MAX_SHARE_STEPS = 1000000 };

typedef struct {
  uint64_t address;
  uint64_t in_block, in_busiest; /**< bytes of the running block, and of any in its launch */
  uint64_t in_sample;            /**< bytes of all blocks that have run in this launch */
  uint64_t first_reached[MAX_NOTED_BLOCKS]; /**< the address at which each of those began */
  uint64_t repeats;      /**< how many began where another had, so that a byte was counted twice */
  uint64_t copied_up_to; /**< the end of the furthest copy, in bytes from its start */
  uint64_t fetched;      /**< bytes that copies have taken from it */
  bool is_expected; /**< otherwise it is the program's own, and may be on the way to an output */
  TraceCoverage record;
} ExpectedArray;

static ExpectedArray arrays[MAX_ARRAYS];
static size_t array_count;

static struct { uint64_t address, amount; } advance;

static uint64_t launches, instructions, blocks_wanted, blocks_ended;
static bool memory_is_a_guess, host_shares_memory, host_is_guessing;
static bool runs_one_share, counts_are_unknown, reads_are_unknown;

bool sampling_is_for_time(void) {
  static int is_on = -1;
  if (is_on < 0 && (is_on = getenv(TRACE_TIMING_VARIABLE) != NULL)) emulator_doubt(DOUBT_ALL);
  return is_on;
}

double sampling_scale(void) {
  static double scale;
  if (scale) return scale;
  const char *asked = getenv(TRACE_TIMING_VARIABLE);
  return scale = asked ? fmax(strtod(asked, NULL), 1) : 1;
}

bool sampling_is_on(void) {
  static int is_on = -1;
  if (is_on < 0) is_on = getenv(TRACE_SAMPLING_VARIABLE) != NULL || sampling_is_for_time();
  return is_on;
}

// Each mapping of the one file is private, so a write to it changes no other.
void sampling_repeat(uint8_t *start, size_t period, size_t bytes) {
  int file = memfd_create("pattern", MFD_CLOEXEC);
  if (file < 0 || write(file, start, period) != (ssize_t)period) emulator_need_memory(NULL);
  for (size_t done = period; done < bytes; done += period)
    if (mmap(start + done, bytes - done < period ? bytes - done : period, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) == MAP_FAILED)
      emulator_need_memory(NULL);
  close(file);
}

// The array takes the place of any that began at the same address.
static ExpectedArray *follow(uint64_t address, size_t bytes, TraceAction action) {
  ExpectedArray *array = arrays;
  while (array < arrays + array_count && array->address != address) array++;
  if (array == arrays + MAX_ARRAYS) return NULL;
  array_count += array == arrays + array_count;
  *array = (ExpectedArray){address, .record = {.object = {.bytes = bytes}, .action = action}};
  return array;
}

void emulator_expect_whole(const void *start, size_t bytes, size_t element_bytes, const char *name,
                           int is_written) {
  ExpectedArray *array = follow((uintptr_t)start, bytes, is_written ? ACTION_WRITE : ACTION_READ);
  if (!array) return;
  array->is_expected = true;
  array->record.object.element_bytes = (uint32_t)element_bytes;
  snprintf(array->record.object.name, sizeof array->record.object.name, "%s", name);
}

static ExpectedArray *array_at(uint64_t address, TraceAction action) {
  for (ExpectedArray *array = arrays; array < arrays + array_count; array++)
    if (address - array->address < array->record.object.bytes &&
        (action == array->record.action || action == ACTION_ATOMIC))
      return array;
  return NULL;
}

static void show_memory_to_host(void) {
  host_is_guessing |= memory_is_a_guess;
  if (host_is_guessing) emulator_doubt(DOUBT_ALL);
}

void *sampling_allocate(uint64_t address, size_t bytes, TraceSpace space) {
  const bool is_host_visible = space == SPACE_PINNED || space == SPACE_MANAGED;
  host_shares_memory |= space == SPACE_MANAGED || (is_host_visible && bytes <= MAX_MOVED_BYTES);
  if (!is_host_visible && bytes > MAX_MOVED_BYTES) follow(address, bytes, ACTION_WRITE);
  void *memory = mmap((void *)(uintptr_t)(is_host_visible ? address : 0), bytes,
                      PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const bool is_usable = memory != MAP_FAILED && (!is_host_visible || (uintptr_t)memory == address);
  return emulator_need_memory(is_usable ? memory : NULL);
}

uint64_t sampling_begin_launch(uint64_t blocks) {
  if (host_is_guessing || ++launches > MAX_LAUNCHES) emulator_stop(EXIT_SUCCESS);
  if (memory_is_a_guess) emulator_doubt(DOUBT_KERNELS);
  const char *setting = getenv(TRACE_SAMPLING_VARIABLE);
  runs_one_share = getenv(TRACE_SHARE_VARIABLE);
  const uint64_t allowed = MAX_WARP_INSTRUCTIONS + (runs_one_share ? 2 * MAX_SHARE_STEPS : 0);
  const uint64_t most = setting && instructions < allowed ? strtoull(setting, NULL, 10) : 0;
  blocks_ended = 0;
  return blocks_wanted = blocks < most ? blocks : most;
}

void sampling_count(uint64_t address, uint64_t bytes, TraceAction action) {
  ExpectedArray *array = array_at(address, action);
  if (!array) return;
  if (!array->in_block && blocks_ended < MAX_NOTED_BLOCKS) {
    size_t same = 0;
    while (same < blocks_ended && array->first_reached[same] != address) same++;
    array->repeats += same < blocks_ended;
    array->first_reached[blocks_ended] = address;
  }
  array->in_block += bytes;
}

void emulator_advance_count(void *count, unsigned long long amount) {
  advance.address = (uintptr_t)count, advance.amount = amount;
}

void sampling_begin_update(uint64_t address, uint8_t *contents) {
  if (address != advance.address) return;
  uint64_t count;
  memcpy(&count, contents, sizeof count);
  count += advance.amount;
  memcpy(contents, &count, sizeof count);
  advance.address = 0;
  // An answer may also hand out its work with the count, which then runs past that work's end.
  emulator_doubt(DOUBT_READS);
}

uint64_t sampling_block_steps(void) {
  return runs_one_share ? MAX_SHARE_STEPS : MAX_BLOCK_STEPS;
}

bool sampling_end_block(void) {
  blocks_ended++;
  for (ExpectedArray *array = arrays; array < arrays + array_count; array++) {
    if (array->in_block > array->in_busiest) array->in_busiest = array->in_block;
    if (runs_one_share && array->in_block && array->record.action == ACTION_READ)
      blocks_wanted = blocks_ended;
    array->in_sample += array->in_block;
    array->in_block = 0;
  }
  return runs_one_share && blocks_ended == blocks_wanted;
}

void sampling_end_launch(const TraceLaunch *totals, const TracePlace *place, bool has_failed) {
  const uint64_t blocks = (uint64_t)totals->grid[0] * totals->grid[1] * totals->grid[2];
  if (has_failed) emulator_stop(EXIT_SUCCESS);
  instructions += totals->counts.warp_instructions;
  memory_is_a_guess |= blocks_ended < blocks;
  if (host_shares_memory) show_memory_to_host();
  counts_are_unknown |= blocks_ended < blocks_wanted || !blocks_wanted;
  reads_are_unknown |= totals->counts.texture_fetches > 0;
  for (ExpectedArray *array = arrays; array < arrays + array_count; array++) {
    TraceCoverage *record = &array->record;
    // Blocks that were left out may fill an output, or decide what a later launch puts into it.
    record->is_uncertain |= record->action == ACTION_WRITE && memory_is_a_guess &&
                            !array->in_busiest && !record->reached;
    if (!array->in_busiest) continue;
    uint64_t bytes;
    counts_are_unknown |=
        __builtin_mul_overflow(array->in_busiest, blocks - blocks_ended, &bytes) ||
        __builtin_add_overflow(record->reached + array->in_sample - array->repeats, bytes,
                               &record->reached);
    record->launches++;
    record->blocks = blocks;
    record->block_bytes = array->in_busiest;
    record->has_signals |= totals->has_signals;
    record->place = *place;
    array->in_busiest = array->in_sample = array->repeats = 0;
    memset(array->first_reached, 0, sizeof array->first_reached);
  }
}

// A copy into an output passes on only as much as kernels have put into its source.
static uint64_t bytes_passed_on(uint64_t from, uint64_t bytes, TraceCoverage *output) {
  ExpectedArray *source = array_at(from, ACTION_WRITE);
  if (!source || source->is_expected || source->record.is_uncertain || !source->record.launches)
    return bytes;
  const TraceCoverage *written = &source->record;
  const uint64_t left = written->reached - source->fetched;
  source->fetched += left < bytes ? left : bytes;
  if (left >= bytes) return bytes;
  *output = (TraceCoverage){.object = output->object,
                            .action = output->action,
                            .reached = output->reached,
                            .launches = written->launches,
                            .blocks = written->blocks,
                            .block_bytes = written->block_bytes,
                            .has_signals = written->has_signals,
                            .place = written->place};
  return left;
}

static void count_copy(ExpectedArray *array, uint64_t address, uint64_t span, uint64_t bytes) {
  array->record.reached += bytes;
  const uint64_t end = address - array->address + span;
  if (end > array->copied_up_to) array->copied_up_to = end;
}

bool sampling_skips_transfer(uint64_t to, uint64_t from, uint64_t bytes, bool has_rows,
                             bool sets_zeros, bool reaches_host) {
  if (sampling_is_for_time()) return bytes > MAX_MOVED_BYTES;
  ExpectedArray *target = array_at(to, ACTION_WRITE), *source = array_at(from, ACTION_READ);
  const uint64_t span = has_rows ? UINT64_MAX / 2 : bytes;
  if (target) count_copy(target, to, span, bytes_passed_on(from, bytes, &target->record));
  if (source) count_copy(source, from, span, bytes);
  // A large input holds zeros, and so does any large array that nothing has reached.
  memory_is_a_guess |= bytes > MAX_MOVED_BYTES && !sets_zeros && !source;
  // What the host fetches, other than its results, may decide what it does next.
  if (reaches_host && !target) show_memory_to_host();
  return bytes > MAX_MOVED_BYTES;
}

void sampling_report(void) {
  for (ExpectedArray *array = arrays; array < arrays + array_count; array++) {
    TraceCoverage *record = &array->record;
    // Copies that overlap may add up to the whole, and still stop short of its end.
    const bool stops_short = !record->launches && record->reached >= record->object.bytes &&
                             array->copied_up_to < record->object.bytes;
    if (stops_short) record->reached = array->copied_up_to;
    const bool is_known =
        !counts_are_unknown && (record->action == ACTION_WRITE || !reads_are_unknown);
    if (array->is_expected && (is_known || stops_short))
      emulator_record(TRACE_COVERAGE, record, sizeof *record);
  }
}
