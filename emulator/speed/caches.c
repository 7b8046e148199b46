#include "emulator/speed/caches.h"

#include <math.h>
#include <string.h>

enum { LINE_BITS = 7, LINE_BYTES = 1 << LINE_BITS, TABLE_BITS = 14, MAX_WARPS = 32 };

/** Warps whose clocks are this close want a line while it is on its way. */
enum { SAME_MOMENT = 2 };

/** The L1 cache is what shared memory leaves of their common store, which is this much larger. */
enum { L1_EXTRA_BYTES = 28 << 10 };

/** What each sector of a store costs, where one alone costs 1. */
static const double FURTHER_STORE = 0.55;

/** A line that the running block has touched. One that loses its place counts as new again. */
typedef struct {
  uint64_t line;
  uint32_t clock;
  uint16_t block;
  uint8_t warp;
  uint8_t sectors[2]; /**< a bit for each that it has read, and written */
} Touch;

/** The lines of one request, and a bit for each of their sectors that it uses. */
typedef struct {
  uint64_t lines[WARP_SIZE];
  uint8_t sectors[WARP_SIZE];
  int count;
} Request;

static Touch table[1 << TABLE_BITS];
static uint32_t clocks[MAX_WARPS];
static uint16_t block_serial = 1;
static double l1_bytes, warps_on_sm, warps_on_card;
static ArrayProfile *arrays;

/** All bytes that have passed through the L2 cache. */
static double l2_clock = 1;

void caches_begin_launch(const Launch *launch, const LaunchShape *shape) {
  const CardConstants *card = card_constants();
  double blocks_on_sm = fmin(shape->resident, ceil(shape->blocks / card->multiprocessors));
  l1_bytes = fmax(card->shared_bytes - blocks_on_sm * (double)launch->totals->shared_bytes, 0) +
             L1_EXTRA_BYTES;
  warps_on_sm = blocks_on_sm * shape->warps;
  warps_on_card = fmin(shape->resident * card->multiprocessors, shape->blocks) * shape->warps;
  arrays = NULL;
  caches_end_block();
}

void caches_end_block(void) {
  block_serial++;
  memset(clocks, 0, sizeof clocks);
}

void caches_align_warps(void) {
  uint32_t latest = 0;
  for (int warp = 0; warp < MAX_WARPS; warp++)
    latest = clocks[warp] > latest ? clocks[warp] : latest;
  for (int warp = 0; warp < MAX_WARPS; warp++) clocks[warp] = latest;
}

/** Replacement is not perfect, so misses begin before a cache is full. */
static double miss_share(double footprint, double capacity) {
  return fmin(fmax(footprint / capacity - 0.75, 0), 1);
}

/** Each half of the L2 cache keeps its own copy of what its SMs read. */
static double l2_capacity(void) {
  return card_constants()->l2_bytes / 2;
}

double caches_local_misses(uint64_t thread_bytes) {
  return miss_share((double)thread_bytes * WARP_SIZE * warps_on_sm, l1_bytes);
}

static ArrayProfile *array_of(const Access *access) {
  ArrayProfile *array = arrays;
  while (array && array->allocation != access->object->allocation) array = array->next;
  if (!array) {
    array = ARENA_ARRAY(&access->warp->launch->arena, ArrayProfile, 1);
    *array = (ArrayProfile){access->object->allocation, UINT64_MAX, .next = arrays};
    arrays = array;
  }
  if (access->start < array->lowest) array->lowest = access->start;
  return array;
}

static void gather(const Access *access, Lanes leaders, Request *request) {
  request->count = 0;
  FOR_LANES(leaders) {
    uint64_t address = access->object->address + access->offsets[lane];
    int i = request->count - 1;
    while (i >= 0 && request->lines[i] != address >> LINE_BITS) i--;
    if (i < 0) request->lines[i = request->count++] = address >> LINE_BITS, request->sectors[i] = 0;
    request->sectors[i] |= 1 << (address >> SECTOR_BITS & 3);
  }
}

/** What one request does to the caches. */
typedef struct {
  double l2_ns, l2_cycles, first_sectors, evicted_sectors, wait;
  uint32_t new_lines;
} Traffic;

/** Memory moves two neighbouring sectors at a time. */
static unsigned in_pairs(unsigned sectors) {
  return sectors | (sectors & 5) << 1 | (sectors & 10) >> 1;
}

/** The L1 cache looks up four lines in a cycle, and has the banks of shared memory. */
static double l1_cycles(const Access *access, const Pattern *pattern, int lines) {
  Pattern banked = *pattern;
  pattern_count_banks(&banked, 0, access->bytes, access->instruction->kind == DO_LOAD);
  return fmax(banked.wavefronts[0], lines / 4.0);
}

static void touch_line(const Access *access, const Request *request, int i, Traffic *traffic) {
  const CardConstants *card = card_constants();
  uint8_t warp = (uint8_t)(access->warp->first_thread / WARP_SIZE), wanted = request->sectors[i];
  Touch *touch = &table[request->lines[i] * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS)];
  if (touch->block != block_serial || touch->line != request->lines[i])
    *touch = (Touch){request->lines[i], clocks[warp], block_serial, MAX_WARPS, {0, 0}};
  double age = fabs((double)clocks[warp] - touch->clock),
         bytes = (age + request->count) * LINE_BYTES;
  bool loads = access->instruction->kind == DO_LOAD;
  uint8_t *known = &touch->sectors[access->instruction->kind == DO_STORE];
  double first = __builtin_popcount(wanted & ~*known), again = __builtin_popcount(wanted & *known);
  // Every SM soon has all of a small table. Stores and atomics always go on to the L2 cache.
  bool is_table = (double)access->object->size < l1_bytes / 8 &&
                  (double)access->object->size < warps_on_card * LINE_BYTES / 4;
  double sectors = !loads || access->instruction->is_volatile ? first + again
                   : is_table                                 ? 0
                              : first + again * miss_share(bytes * warps_on_sm, l1_bytes);
  traffic->l2_ns +=
      loads ? fmax(sectors * SECTOR_BYTES / card->l2_rate, fmin(sectors, 1) * card->l2_load_ns)
            : fmax(sectors * FURTHER_STORE, 1) * card->l2_store_ns;
  traffic->l2_cycles += sectors > 0 ? fmax(sectors / 2, fmin(sectors, 1)) : 0;
  traffic->first_sectors += __builtin_popcount(in_pairs(wanted) & ~in_pairs(*known));
  traffic->evicted_sectors += again * miss_share(bytes * warps_on_card, 2 * l2_capacity());
  bool is_on_its_way = !is_table && touch->warp != warp && age < SAME_MOMENT;
  traffic->wait = fmax(traffic->wait, is_on_its_way ? 1 : fmin(sectors, 1));
  traffic->new_lines += touch->warp != warp || age > WARP_SIZE;
  touch->clock = clocks[warp];
  touch->warp = warp;
  *known |= wanted;
}

void caches_follow(const Access *access, const Pattern *pattern, AccessProfile *profile) {
  Request request;
  Traffic traffic = {0};
  gather(access, pattern->leaders, &request);
  for (int i = 0; i < request.count; i++) touch_line(access, &request, i, &traffic);
  clocks[access->warp->first_thread / WARP_SIZE] += traffic.new_lines;
  // Consecutive addresses that merely start in the middle of a line count as the best.
  double useful = (double)lane_count(pattern->leaders) * access->bytes;
  bool is_dense = (double)(access->end - access->start) <= useful;
  double least_lines = is_dense ? request.count : ceil(useful / LINE_BYTES);
  double cycles = fmax(l1_cycles(access, pattern, request.count), traffic.l2_cycles);
  double first = traffic.first_sectors * SECTOR_BYTES;
  profile->l1_cycles.actual += cycles;
  profile->l1_cycles.ideal += is_dense ? cycles : fmax(least_lines, access->bytes / 8.0);
  profile->l2_ns.actual += traffic.l2_ns;
  profile->l2_ns.ideal += traffic.l2_ns * least_lines / request.count;
  profile->first_bytes.actual += first;
  profile->first_bytes.ideal += is_dense ? first : useful;
  profile->evicted_bytes += traffic.evicted_sectors * SECTOR_BYTES;
  profile->misses += traffic.wait;
  profile->lines += request.count;
  ArrayProfile *array = profile->array = array_of(access);
  *(access->instruction->kind == DO_STORE ? &array->written : &array->read) += first;
  array->useful += is_dense ? first : useful;
}

void caches_note_transfer(Allocation *allocation, double bytes) {
  l2_clock += allocation ? bytes : 2 * l2_capacity();
  if (allocation) allocation->cached_at = l2_clock;
}

const ArrayProfile *caches_end_launch(double scale) {
  double began = l2_clock;
  for (ArrayProfile *array = arrays; array; array = array->next) {
    array->read *= scale, array->written *= scale, array->useful *= scale;
    // What several blocks read, the L2 cache supplies to all but the first.
    Allocation *allocation = array->allocation;
    double size = (double)allocation->object.bytes, bytes[2] = {array->read, array->written};
    double misses = allocation->cached_at > 0
                        ? miss_share(began - allocation->cached_at + size, l2_capacity())
                        : 1;
    for (int i = 0; i < 2; i++) array->from_memory[i] = misses * fmin(share_of(size, bytes[i]), 1);
    array->is_used_whole = array->useful >= 0.9 * fmin(fmax(array->read, array->written), size);
    caches_note_transfer(allocation, fmin(array->read + array->written, size));
  }
  return arrays;
}
