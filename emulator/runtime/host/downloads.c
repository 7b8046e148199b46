#include "emulator/runtime/host/downloads.h"

#include "emulator/memory/divisor.h"
#include "emulator/memory/garbage.h"
#include "emulator/runtime/call.h"
#include "emulator/runtime/host/host_access.h"
#include "emulator/trace/report.h"

#include <stdatomic.h>

enum {
  REMEMBERED = 64,
  SMALLEST_COUNT = 9, /**< fewer bytes may well be just the first element */
  WORD_BYTES = sizeof(uint32_t),
  MAX_GAP_BYTES = 64,
  MAX_STRUCT_BYTES = 512,
  PERIODS = 8,
};

/** A download that brought unwritten bytes. */
typedef struct {
  Rows to, from;
  uint64_t bytes;
  TraceObject source;
  uint64_t source_address;
  const Site *site;
} Download;

/** A download of the first quarter or eighth of an allocation into a buffer that would hold all of
 * it. Its size may be a count of 4-byte or 8-byte elements. */
typedef struct {
  _Atomic uint64_t host; /**< 0 while there is none */
  uint64_t device, copied, whole;
  const Site *site;
} Shortfall;

static Download downloads[REMEMBERED];
static uint64_t download_count;
static Shortfall shortfall;

static uint64_t host_buffer_bytes(Rows rows) {
  const Region *region = region_find(rows.address);
  if (!region) return rows.room;
  return region->allocation.address == rows.address ? region->allocation.object.bytes : 0;
}

static void note_shortfall(const Command *copy, const Allocation *source, uint64_t bytes) {
  const uint64_t host = copy->transfer.to.address, whole = source->object.bytes;
  if (host < shortfall.host + shortfall.whole && shortfall.host < host + bytes) shortfall.host = 0;
  if (bytes < SMALLEST_COUNT || copy->transfer.from.address != source->address ||
      copy->transfer.extent.width != bytes || (whole != 4 * bytes && whole != 8 * bytes) ||
      host_buffer_bytes(copy->transfer.to) != whole || garbage_any(source, 0, whole))
    return;
  shortfall = (Shortfall){host, source->address, bytes, whole, copy->site};
  host_access_watch(host, whole);
}

void downloads_note(const Command *copy, const Region *source, uint64_t bytes, bool unwritten) {
  note_shortfall(copy, &source->allocation, bytes);
  if (unwritten)
    downloads[download_count++ % REMEMBERED] =
        (Download){copy->transfer.to,         copy->transfer.from,        bytes,
                   source->allocation.object, source->allocation.address, copy->site};
}

void downloads_forget(const void *block) {
  uint64_t expected = (uintptr_t)block;
  atomic_compare_exchange_strong(&shortfall.host, &expected, 0);
}

void downloads_judge_shortfall(uint64_t address, uint64_t bytes, TraceAction action,
                               const void *return_address, uint64_t *start, uint64_t *end) {
  const uint64_t host = shortfall.host, rest = host + shortfall.copied,
                 past = host + shortfall.whole;
  if (!host) return;
  if (address + bytes <= rest || address >= past) {
    if (address >= past && *start < past) *start = past;
    if (address<rest && * end> rest) *end = rest;
    return;
  }
  *end = *start;
  const Region *source = region_find(shortfall.device);
  if (action != ACTION_READ || !source || address < host || address + bytes > past) {
    shortfall.host = 0;
    return;
  }
  // If the host already holds what the device does, nothing was lost.
  const uint8_t *on_device = source->allocation.bytes;
  if (on_device && memcmp(on_device + (address - host), (void *)(uintptr_t)address, bytes) == 0)
    return;
  TraceFinding finding = region_finding(source, KIND_BAD_COPY, CAUSE_ELEMENT_COUNT,
                                        shortfall.device + (address - host), shortfall.copied);
  finding.access = site_access(site_here(NULL, return_address), ACTOR_HOST, ACTION_READ);
  finding.other = site_access(shortfall.site, ACTOR_CALL, ACTION_WRITE);
  if (!emulator_found_error()) emulator_report(&finding);
  shortfall.host = 0;
}

/** Whether the word at @p address lies in [start, end) and holds garbage. */
static bool is_garbage_within(uint64_t address, uint64_t start, uint64_t end) {
  return address >= start && address < end && garbage_at((const void *)(uintptr_t)address);
}

/** Whether garbage lies at all of the nearest multiples of @p distance from @p address. */
static bool is_periodic(uint64_t address, uint64_t distance, uint64_t start, uint64_t end) {
  for (uint64_t at = address - PERIODS * distance; at != address + PERIODS * distance;
       at += distance)
    if (at >= start && at < end && !is_garbage_within(at, start, end)) return false;
  return address >= start + distance || address + distance < end;
}

/** Compiled code may copy a struct in pieces, and so load padding or a field that is unset and
 * unused. Those make short gaps that come again and again in [start, end); a result that was never
 * written makes a long gap, or a single one.
 * @param is_plain_array whether only gaps at even distances may pass, as after padded rows */
static bool looks_like_part_of_struct(uint64_t address, uint64_t start, uint64_t end,
                                      bool is_plain_array) {
  uint64_t low = address, high = address + WORD_BYTES;
  while (high - low <= MAX_GAP_BYTES && is_garbage_within(low - WORD_BYTES, start, end))
    low -= WORD_BYTES;
  while (high - low <= MAX_GAP_BYTES && is_garbage_within(high, start, end)) high += WORD_BYTES;
  if (high - low > MAX_GAP_BYTES) return false;
  for (uint64_t distance = WORD_BYTES; distance <= MAX_STRUCT_BYTES; distance += WORD_BYTES)
    if (is_plain_array ? is_periodic(low, distance, start, end)
                       : is_garbage_within(low - distance, start, end) ||
                             is_garbage_within(high + distance, start, end))
      return true;
  return false;
}

/** Whether the loads of garbage that one instruction has made lie so that it must be stepping
 * through an array of plain numbers. Those of a struct's field lie a whole struct apart. */
static bool walks_array(uint64_t address, size_t bytes, const void *instruction, uint64_t array) {
  static struct {
    const void *instruction;
    uint64_t array, first, stride;
  } walk;
  if (walk.instruction != instruction || walk.array != array)
    walk.instruction = instruction, walk.array = array, walk.first = address, walk.stride = 0;
  uint64_t distance = address > walk.first ? address - walk.first : walk.first - address;
  walk.stride = common_divisor(walk.stride, distance);
  return walk.stride == bytes && bytes >= WORD_BYTES;
}

/** The latest download that brought the byte at @p address, or NULL. */
static const Download *download_of(uint64_t address) {
  for (uint64_t age = 1; age <= REMEMBERED && age <= download_count; age++) {
    const Download *download = &downloads[(download_count - age) % REMEMBERED];
    if (address - download->to.address < download->bytes) return download;
  }
  return NULL;
}

static void blame_download(TraceFinding *finding, const Download *download, uint64_t address) {
  const uint64_t offset = address - download->to.address, pitch = download->to.row_pitch;
  const uint64_t in_source = offset < pitch || !pitch
                                 ? offset
                                 : offset / pitch * download->from.row_pitch + offset % pitch;
  finding->object = download->source;
  finding->offset = (int64_t)(download->from.address - download->source_address + in_source);
  finding->other = site_access(download->site, ACTOR_CALL, ACTION_READ);
}

void downloads_judge_garbage(const void *pointer, size_t bytes, const void *return_address) {
  if (emulator_found_error() || fault_pending() || !garbage_at((const char *)pointer + bytes - 1))
    return;
  const uint64_t address = (uintptr_t)pointer;
  const Download *download = download_of(address);
  const Region *region = region_find(address);
  if (!download &&
      (!region || !garbage_any(&region->allocation, address - region->allocation.address, bytes)))
    return;
  const uint64_t start = download ? download->to.address : region->allocation.address;
  const uint64_t size = download ? download->bytes : region->allocation.object.bytes;
  const bool is_plain_array = walks_array(address, bytes, return_address, start);
  if (looks_like_part_of_struct(address, start, start + size, is_plain_array)) return;

  TraceFinding finding = {KIND_UNINITIALISED_READ, CAUSE_UNWRITTEN_RESULT, .bytes = bytes};
  if (download)
    blame_download(&finding, download, address);
  else
    finding = region_finding(region, finding.kind, finding.cause, address, bytes);
  finding.access = site_access(site_here(NULL, return_address), ACTOR_HOST, ACTION_READ);
  emulator_report(&finding);
}
