#include "emulator/memo/memo.h"

#include "common/fnv.h"
#include "emulator/decode/code.h"
#include "emulator/memo/spans.h"
#include "emulator/memory/region.h"
#include "emulator/speed/profile.h"
#include "emulator/trace/report.h"

#include <stdlib.h>
#include <string.h>

enum {
  MEMO_COUNT = 1024,
  MAX_SPANS = 64,
  MAX_TOUCHES = 1 << 16,
  /** Digests and copies must cost far less than the launch. */
  LEAST_INSTRUCTIONS = 50000,
  BYTES_FOR_AN_INSTRUCTION = 64,
  LEAST_ROOM = 64 << 20, /**< for all copies; the program's device memory, if that is more */
};

/** One call of DeviceLaunch::touched. */
typedef struct {
  uint64_t offset, bytes;
  const char *file;
  uint32_t line;
  uint16_t span, action;
} Touch;

/** What a launch did, beside the bytes in its spans. */
typedef struct {
  Touch *touches;
  TraceLine *lines;
  size_t touch_count, touch_capacity, line_count, line_capacity;
  TraceLaunch totals;
  struct KernelProfile *profile; /**< NULL until the recording is complete */
} Recording;

/** What is known of the launches of one kernel with one shape and one set of arguments. */
typedef struct {
  uint64_t key;
  Span spans[MAX_SPANS];
  uint16_t span_count;
  Recording recording;
  uint64_t misses; /**< launches since the last replay */
  bool is_worth_recording;
} Memo;

/** Found by the key's low bits. A new key takes the place of an old one. */
static Memo *memos[MEMO_COUNT];
static uint64_t kept_bytes;

/** The launch that is running. */
static struct {
  Memo *memo;
  const DeviceLaunch *launch;
  bool is_recording, is_too_scattered;
} now;

static uint64_t key_of(const DeviceLaunch *launch) {
  const KernelInfo *info = &launch->kernel->info;
  const uintptr_t kernel = (uintptr_t)launch->kernel;
  uint64_t key = fnv_add(FNV_START, &kernel, sizeof kernel);
  key = fnv_add(key, &launch->dynamic_shared_bytes, sizeof launch->dynamic_shared_bytes);
  key = fnv_add(key, &launch->is_cooperative, sizeof launch->is_cooperative);
  key = fnv_add(key, &launch->limits, sizeof launch->limits);
  key = fnv_add(key, launch->grid, sizeof launch->grid);
  key = fnv_add(key, launch->block, sizeof launch->block);
  for (uint32_t i = 0; i < info->parameter_count; i++)
    key = fnv_add(key, launch->arguments[i], info->parameter_bytes[i]);
  return key ^ key >> 32;
}

#define FOR_SPANS(memo)                                                                            \
  for (Span *span = (memo)->spans; span < (memo)->spans + (memo)->span_count; span++)

static void drop_recording(Memo *memo) {
  FOR_SPANS(memo) {
    if (span->after) kept_bytes -= span->end - span->start;
    free(span->after);
    span->after = NULL;
  }
  free(memo->recording.touches);
  free(memo->recording.lines);
  free(memo->recording.profile);
  memo->recording = (Recording){0};
}

void memo_forget(void) {
  for (size_t i = 0; i < MEMO_COUNT; i++)
    if (memos[i]) drop_recording(memos[i]);
}

static Memo *memo_for(const DeviceLaunch *launch) {
  const uint64_t key = key_of(launch);
  Memo **slot = &memos[key % MEMO_COUNT];
  if (!*slot) *slot = emulator_allocate(sizeof(Memo));
  bool is_known = (*slot)->key == key;
  FOR_SPANS(*slot) is_known = is_known && span_allocation(span);
  if (is_known) return *slot;
  drop_recording(*slot);
  **slot = (Memo){.key = key};
  return *slot;
}

static void note_touch(void *context, Allocation *allocation, uint64_t offset, uint64_t bytes,
                       TraceAction action, const char *file, uint32_t line) {
  now.launch->touched(context, allocation, offset, bytes, action, file, line);
  Memo *memo = now.memo;
  Recording *recording = &memo->recording;
  uint16_t index = 0;
  while (index < memo->span_count && memo->spans[index].address != allocation->address) index++;
  now.is_too_scattered |= index == MAX_SPANS || recording->touch_count == MAX_TOUCHES;
  if (now.is_too_scattered) return;
  if (index == memo->span_count)
    memo->spans[memo->span_count++] =
        (Span){.address = allocation->address, .size = allocation->object.bytes};
  // What lies beyond a span is not in its digest.
  if (span_widen(&memo->spans[index], offset, bytes)) now.is_recording = false;
  if (!now.is_recording) return;
  recording->touches = emulator_grow(recording->touches, &recording->touch_capacity,
                                     recording->touch_count + 1, sizeof(Touch));
  recording->touches[recording->touch_count++] =
      (Touch){offset, bytes, file, line, index, (uint16_t)action};
}

static void note_record(TraceRecordType type, const void *record) {
  Recording *recording = &now.memo->recording;
  if (type != TRACE_LINE || !now.is_recording) return;
  recording->lines = emulator_grow(recording->lines, &recording->line_capacity,
                                   recording->line_count + 1, sizeof(TraceLine));
  recording->lines[recording->line_count++] = *(const TraceLine *)record;
}

/** Copies the spans that the launch has changed. @return false if that cannot be done */
static bool keep_changes(Memo *memo) {
  const uint64_t room = regions_device_bytes() > LEAST_ROOM ? regions_device_bytes() : LEAST_ROOM;
  FOR_SPANS(memo) {
    if (!span_allocation(span)) return false;
    if (span_digest(span) == span->digest) continue;
    if (kept_bytes + span->end - span->start > room) return false;
    kept_bytes += span->end - span->start;
    span_keep(span);
  }
  return true;
}

static void conclude(Memo *memo, const TraceLaunch *totals, bool is_pure) {
  const uint64_t instructions = totals->counts.warp_instructions;
  uint64_t bytes = 0;
  FOR_SPANS(memo) bytes += span->end - span->start;
  memo->is_worth_recording = is_pure && !now.is_too_scattered &&
                             instructions >= LEAST_INSTRUCTIONS &&
                             bytes <= BYTES_FOR_AN_INSTRUCTION * instructions;
  if (!now.is_recording || !memo->is_worth_recording || !keep_changes(memo)) {
    drop_recording(memo);
    return;
  }
  memo->recording.totals = *totals;
  memo->recording.totals.is_replayed = 1;
  memo->recording.profile = profile_copy(now.launch->kernel);
}

static void replay(Memo *memo, const DeviceLaunch *launch, TraceLaunch *totals) {
  const Recording *recording = &memo->recording;
  *totals = recording->totals;
  emulator_record(TRACE_LAUNCH, totals, sizeof *totals);
  for (size_t i = 0; i < recording->line_count; i++)
    emulator_record(TRACE_LINE, &recording->lines[i], sizeof(TraceLine));
  FOR_SPANS(memo) span_restore_marks(span);
  for (size_t i = 0; i < recording->touch_count; i++) {
    const Touch *touch = &recording->touches[i];
    const Span *span = &memo->spans[touch->span];
    if (touch->action != ACTION_READ) span_restore_bytes(span, touch->offset, touch->bytes);
    launch->touched(launch->context, span_allocation(span), touch->offset, touch->bytes,
                    touch->action, touch->file, touch->line);
  }
  profile_restore(recording->profile);
  memo->misses = 0;
}

/** Brings the digests up to date. @return whether all were so already */
static bool renew_digests(Memo *memo) {
  bool are_same = true;
  FOR_SPANS(memo) {
    const uint64_t before = span->digest;
    span->digest = span_digest(span);
    are_same &= span->digest == before;
  }
  return are_same;
}

DeviceStatus memo_run(const DeviceLaunch *launch, TraceLaunch *totals,
                      DeviceStatus (*run)(const DeviceLaunch *launch, TraceLaunch *totals)) {
  Memo *memo = memo_for(launch);
  // The steps of a simulation never find the same data, so they are recorded ever more rarely.
  const bool is_due = memo->is_worth_recording && !(memo->misses & (memo->misses - 1));
  const bool is_recorded = memo->recording.profile;
  if ((is_due || is_recorded) && renew_digests(memo) && is_recorded) {
    replay(memo, launch, totals);
    return DEVICE_OK;
  }
  drop_recording(memo);
  memo->misses++;
  now.memo = memo, now.launch = launch, now.is_recording = is_due, now.is_too_scattered = false;
  bool is_pure = false;
  DeviceLaunch watched = *launch;
  watched.touched = note_touch;
  watched.is_pure = &is_pure;
  emulator_tap_records(note_record);
  const DeviceStatus status = run(&watched, totals);
  emulator_tap_records(NULL);
  conclude(memo, totals, is_pure);
  return status;
}
