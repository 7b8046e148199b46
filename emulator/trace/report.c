#include "emulator/trace/report.h"

#include "common/fnv.h"
#include "emulator/trace/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MAX_REMEMBERED = 256, SET_UP_FAULT = 2 };

static uint64_t written_findings[MAX_REMEMBERED];
static size_t written_count;
static bool found_error, work_was_left_undone, ended;
static Doubt doubted;
static void (*finding_listener)(const TraceFinding *), (*on_forbidden_record)(void);
static void (*record_tap)(TraceRecordType, const void *);

TRACE_WRITER(writer);

void emulator_record(TraceRecordType type, const void *record, size_t bytes) {
  if (on_forbidden_record) on_forbidden_record();
  if (record_tap) record_tap(type, record);
  if (!ended) trace_write(&writer, type, record, bytes);
}

void emulator_tap_records(void (*tap)(TraceRecordType type, const void *record)) {
  record_tap = tap;
}

void emulator_forbid_records(void (*end)(void)) {
  on_forbidden_record = end;
}

bool emulator_receive(void *data, size_t bytes) {
  return recv(writer.descriptor, data, bytes, MSG_WAITALL) == (ssize_t)bytes;
}

static uint64_t hash_place(const TracePlace *place) {
  uint64_t hash = fnv_add(FNV_START, &place->line, sizeof place->line);
  if (place->line) return fnv_add(hash, place->file, strnlen(place->file, sizeof place->file));
  return fnv_add(hash, place->frames, sizeof place->frames);
}

/** Remembers a finding, and says whether it is new. The order of its two places is ignored. */
static bool is_new(const TraceFinding *finding) {
  uint64_t key = hash_place(&finding->access.place) + hash_place(&finding->other.place);
  key = fnv_add(key, &finding->kind, sizeof finding->kind);
  for (size_t i = 0; i < written_count; i++)
    if (written_findings[i] == key) return false;
  if (written_count == MAX_REMEMBERED) return false;
  written_findings[written_count++] = key;
  return true;
}

void emulator_doubt(Doubt doubt) {
  if (doubt > doubted) doubted = doubt;
}

void emulator_report(const TraceFinding *finding) {
  const bool depends_on_kernel = finding->access.actor == ACTOR_THREAD ||
                                 finding->kind == KIND_STREAM_RACE ||
                                 finding->kind == KIND_HOST_RACE;
  if (doubted >= (depends_on_kernel ? DOUBT_KERNELS : DOUBT_ALL)) return;
  if (doubted == DOUBT_READS && depends_on_kernel && finding->access.action != ACTION_WRITE) return;
  // A launch or a copy that was refused wrote nothing; reading its output is no second mistake.
  if (finding->kind == KIND_UNINITIALISED_READ && work_was_left_undone) return;
  work_was_left_undone |= finding->kind == KIND_BAD_LAUNCH || finding->kind == KIND_BAD_COPY;
  found_error |= finding->kind < KIND_LEAK;
  if (!is_new(finding)) return;
  emulator_record(TRACE_FINDING, finding, sizeof *finding);
  if (finding_listener) finding_listener(finding);
}

void emulator_excuse_unwritten(void) {
  work_was_left_undone = true;
}

bool emulator_is_live(void) {
  static int is_live = -1;
  if (is_live < 0) is_live = getenv(TRACE_LIVE_VARIABLE) != NULL;
  return is_live;
}

uint64_t emulator_real_ns(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void emulator_listen(void (*listener)(const TraceFinding *finding)) {
  finding_listener = listener;
}

bool emulator_found_error(void) {
  return found_error;
}

void emulator_end_trace(void) {
  emulator_record(TRACE_END, NULL, 0);
  ended = true;
}

void *emulator_need_memory(void *memory) {
  if (memory) return memory;
  emulator_record(TRACE_NO_MEMORY, NULL, 0);
  fputs("emulator: this machine has no memory left\n", stderr);
  fflush(stdout);
  _exit(SET_UP_FAULT);
}

void *emulator_allocate(size_t bytes) {
  return emulator_need_memory(calloc(1, bytes ? bytes : 1));
}

void *emulator_grow(void *items, size_t *capacity, size_t count, size_t item_bytes) {
  if (count <= *capacity) return items;
  const size_t larger = count > 2 * *capacity ? count : 2 * *capacity;
  char *grown = emulator_need_memory(realloc(items, larger * item_bytes));
  memset(grown + *capacity * item_bytes, 0, (larger - *capacity) * item_bytes);
  *capacity = larger;
  return grown;
}

_Noreturn void emulator_stop(int exit_status) {
  if (on_forbidden_record) on_forbidden_record();
  fflush(stdout);
  emulator_end_trace();
  _exit(exit_status);
}

_Noreturn void emulator_stop_unsupported(const char *reason) {
  TraceFinding record = {.kind = KIND_UNSUPPORTED, .cause = CAUSE_UNSUPPORTED_PTX};
  snprintf(record.detail, sizeof record.detail, "%s", reason);
  emulator_report(&record);
  emulator_stop(EXIT_UNSUPPORTED);
}
