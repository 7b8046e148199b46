#include "grader/findings/records.h"

#include "grader/support/text.h"

#include <stdlib.h>
#include <string.h>

#define TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

typedef union {
  TraceFinding finding;
  TraceLaunch launch;
  TraceLine line;
  TraceOperation operation;
  TraceCost cost;
  TraceSample sample;
  TraceCoverage coverage;
  TraceDebug debug;
  TraceProgress progress;
  uint64_t key[2];
} Record;

_Static_assert(sizeof(Record) == sizeof(TraceFinding), "Records::pending must hold any record");

// Arrays double whenever their count reaches a power of two.
static void *room_for_one_more(void *items, size_t count, size_t item_bytes) {
  return count & (count - 1) ? items : resize(items, (count ? 2 * count : 1) * item_bytes);
}

static uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

void counts_add(TraceCounts *sum, const TraceCounts *more) {
  uint64_t sums[sizeof *sum / sizeof(uint64_t)], terms[LENGTH(sums)];
  memcpy(sums, sum, sizeof sums);
  memcpy(terms, more, sizeof terms);
  for (size_t i = 0; i < LENGTH(sums); i++) sums[i] += terms[i];
  memcpy(sum, sums, sizeof sums);
}

void launch_add(TraceLaunch *sum, const TraceLaunch *more) {
  for (int axis = 0; axis < 3; axis++) {
    sum->grid[axis] = (uint32_t)larger(sum->grid[axis], more->grid[axis]);
    sum->block[axis] = (uint32_t)larger(sum->block[axis], more->block[axis]);
  }
  sum->shared_bytes = larger(sum->shared_bytes, more->shared_bytes);
  sum->dynamic_bytes = larger(sum->dynamic_bytes, more->dynamic_bytes);
  sum->busiest_thread = larger(sum->busiest_thread, more->busiest_thread);
  sum->hottest_atomic = larger(sum->hottest_atomic, more->hottest_atomic);
  sum->has_signals |= more->has_signals;
  sum->blocks_left_out += more->blocks_left_out;
  sum->working_threads += more->working_threads;
  sum->all_accesses += more->all_accesses;
  counts_add(&sum->counts, &more->counts);
}

static bool check_access(TraceAccess *access) {
  TERMINATE(access->name);
  TERMINATE(access->inside);
  TERMINATE(access->callers);
  TERMINATE(access->place.file);
  return access->actor <= ACTOR_HOST && access->action <= ACTION_FREE;
}

static bool add_finding(Records *records, Record *record) {
  TraceFinding *finding = &record->finding;
  TERMINATE(finding->detail);
  TERMINATE(finding->element);
  TERMINATE(finding->object.name);
  TERMINATE(finding->object.allocated.file);
  if (finding->kind >= KIND_COUNT || finding->object.space >= SPACE_COUNT ||
      !check_access(&finding->access) || !check_access(&finding->other))
    return false;
  if (records->finding_count == MAX_RECORDED_FINDINGS) {
    records->truncated++;
    // A flood of advice must not hide what decides the verdict.
    if (finding->kind < KIND_LEAK || finding->kind == KIND_UNSUPPORTED)
      records->findings[MAX_RECORDED_FINDINGS - 1] = *finding;
    return true;
  }
  records->findings = room_for_one_more(records->findings, records->finding_count, sizeof *finding);
  records->findings[records->finding_count++] = *finding;
  return true;
}

static void drop_previews(Records *records) {
  records->finding_count -= records->preview_count;
  records->preview_count = 0;
}

static bool take_finding(Records *records, Record *record) {
  drop_previews(records);
  return add_finding(records, record);
}

static bool take_preview(Records *records, Record *record) {
  if (records->finding_count == MAX_RECORDED_FINDINGS) return true;
  if (!add_finding(records, record)) return false;
  records->preview_count++;
  return true;
}

static bool take_progress(Records *records, Record *record) {
  TERMINATE(record->progress.kernel);
  records->progress = record->progress;
  return true;
}

static bool take_launch(Records *records, Record *record) {
  drop_previews(records);
  records->progress = (TraceProgress){0};
  TERMINATE(record->launch.kernel);
  size_t index = 0;
  while (index < records->kernel_count &&
         strcmp(records->kernels[index].total.kernel, record->launch.kernel) != 0)
    index++;
  if (index == MAX_RECORDED_KERNELS) {
    records->current_kernel = 0;
    records->truncated++;
    return true;
  }
  if (index == records->kernel_count) {
    records->kernels = room_for_one_more(records->kernels, index, sizeof(KernelTotals));
    records->kernels[records->kernel_count++] = (KernelTotals){1, 0, record->launch};
  } else {
    records->kernels[index].launches++;
    launch_add(&records->kernels[index].total, &record->launch);
  }
  records->kernels[index].replayed_launches += record->launch.is_replayed != 0;
  records->current_kernel = index + 1;
  return true;
}

static bool take_line(Records *records, Record *record) {
  TERMINATE(record->line.file);
  if (records->current_kernel == 0) return true;
  size_t kernel = records->current_kernel - 1;
  for (size_t i = 0; i < records->line_count; i++) {
    LineTotals *known = &records->lines[i];
    if (known->kernel != kernel || known->total.line != record->line.line ||
        strcmp(known->total.file, record->line.file) != 0)
      continue;
    counts_add(&known->total.counts, &record->line.counts);
    return true;
  }
  if (records->line_count == MAX_RECORDED_LINES) {
    records->truncated++;
    return true;
  }
  records->lines = room_for_one_more(records->lines, records->line_count, sizeof(LineTotals));
  records->lines[records->line_count++] = (LineTotals){kernel, .total = record->line};
  return true;
}

static bool take_operation(Records *records, Record *record) {
  TraceOperation *operation = &record->operation;
  TERMINATE(operation->name);
  TERMINATE(operation->place.file);
  if (operation->type >= OPERATION_TYPE_COUNT || operation->space >= SPACE_COUNT ||
      operation->order >= ORDER_COUNT)
    return false;
  if (records->operation_count == MAX_RECORDED_OPERATIONS) {
    records->truncated++;
    return true;
  }
  records->operations =
      room_for_one_more(records->operations, records->operation_count, sizeof *operation);
  records->operations[records->operation_count++] = *operation;
  return true;
}

static bool is_same_cost(const TraceCost *a, const TraceCost *b) {
  return a->kind == b->kind && memcmp(&a->place, &b->place, sizeof a->place) == 0 &&
         strcmp(a->kernel, b->kernel) == 0;
}

static bool take_cost(Records *records, Record *record) {
  TraceCost *cost = &record->cost, *known = records->costs, *end = known + records->cost_count;
  TERMINATE(cost->kernel);
  TERMINATE(cost->place.file);
  if (cost->kind >= COST_LAUNCHES || !(cost->ns > 0 && cost->ns < 1e18) ||
      !(cost->measure >= 0 && cost->measure < 1e18))
    return false;
  while (known < end && !is_same_cost(known, cost)) known++;
  if (known < end) {
    known->ns += cost->ns;
    known->memory_bytes += cost->memory_bytes;
    if (cost_is_counted(cost->kind)) known->measure += cost->measure;
  } else if (records->cost_count < MAX_RECORDED_KERNELS) {
    records->costs = room_for_one_more(records->costs, records->cost_count, sizeof *cost);
    records->costs[records->cost_count++] = *cost;
  } else {
    records->truncated++;
  }
  return true;
}

static bool take_sample(Records *records, Record *record) {
  TraceSample *sample = &record->sample;
  TERMINATE(sample->file);
  TERMINATE(sample->object);
  if (sample->kind >= SAMPLE_KINDS || sample->lanes == 0) return false;
  if (sample->bytes == 0 || sample->bytes > MAX_SAMPLE_BYTES) return false;
  size_t index = 0;
  for (const TraceSample *known = records->samples; index < records->sample_count; index++)
    if (known[index].line == sample->line && known[index].kind == sample->kind &&
        strcmp(known[index].file, sample->file) == 0)
      break;
  if (index == MAX_RECORDED_SAMPLES) return true;
  if (index == records->sample_count)
    records->samples = room_for_one_more(records->samples, records->sample_count++, sizeof *sample);
  records->samples[index] = *sample;
  return true;
}

static bool take_coverage(Records *records, Record *record) {
  TERMINATE(record->coverage.object.name);
  TERMINATE(record->coverage.place.file);
  if (records->coverage_count == MAX_RECORDED_COVERAGE) return false;
  records->coverage[records->coverage_count++] = record->coverage;
  return true;
}

static bool take_end(Records *records, Record *record) {
  (void)record;
  records->ended = true;
  return true;
}

static bool take_no_memory(Records *records, Record *record) {
  (void)record;
  records->lacked_memory = true;
  return true;
}

static bool take_debug(Records *records, Record *record) {
  TERMINATE(record->debug.text);
  if (!records->debugger.take || record->debug.event >= DEBUG_EVENT_COUNT) return false;
  records->debugger.take(records->debugger.context, &record->debug);
  return true;
}

static bool take_key(Records *records, Record *record) {
  records->seal = (TraceSeal){{record->key[0], record->key[1]}, .is_on = true};
  return !records->has_begun;
}

static const struct {
  size_t bytes;
  bool (*take)(Records *, Record *);
} record_types[] = {
    [TRACE_FINDING] = {sizeof(TraceFinding), take_finding},
    [TRACE_LAUNCH] = {sizeof(TraceLaunch), take_launch},
    [TRACE_LINE] = {sizeof(TraceLine), take_line},
    [TRACE_OPERATION] = {sizeof(TraceOperation), take_operation},
    [TRACE_END] = {0, take_end},
    [TRACE_SAMPLE] = {sizeof(TraceSample), take_sample},
    [TRACE_NO_MEMORY] = {0, take_no_memory},
    [TRACE_COVERAGE] = {sizeof(TraceCoverage), take_coverage},
    [TRACE_KEY] = {2 * sizeof(uint64_t), take_key},
    [TRACE_DEBUG] = {sizeof(TraceDebug), take_debug},
    [TRACE_PROGRESS] = {sizeof(TraceProgress), take_progress},
    [TRACE_COST] = {sizeof(TraceCost), take_cost},
    [TRACE_PREVIEW] = {sizeof(TraceFinding), take_preview},
};

// Moves input into the pending record until that has `wanted` bytes.
static bool gather(Records *records, size_t wanted, const char **data, size_t *bytes) {
  size_t missing = wanted > records->pending_bytes ? wanted - records->pending_bytes : 0;
  size_t taken = missing < *bytes ? missing : *bytes;
  memcpy(records->pending + records->pending_bytes, *data, taken);
  records->pending_bytes += taken;
  *data += taken;
  *bytes -= taken;
  return taken == missing;
}

void records_feed(Records *records, const void *data, size_t bytes) {
  const char *next = data;
  while (!records->malformed && gather(records, sizeof(TraceHeader), &next, &bytes)) {
    TraceHeader header;
    memcpy(&header, records->pending, sizeof header);
    records->malformed = header.type >= LENGTH(record_types) || !record_types[header.type].take ||
                         header.bytes != record_types[header.type].bytes;
    uint64_t seal = 0;
    size_t seal_bytes = records->seal.is_on ? sizeof seal : 0;
    if (records->malformed ||
        !gather(records, sizeof header + header.bytes + seal_bytes, &next, &bytes))
      return;
    Record record;
    memcpy(&record, records->pending + sizeof header, header.bytes);
    memcpy(&seal, records->pending + sizeof header + header.bytes, seal_bytes);
    records->pending_bytes = 0;
    records->malformed =
        (seal_bytes && seal != seal_next(&records->seal, header.type, &record, header.bytes)) ||
        !record_types[header.type].take(records, &record);
    records->has_begun = true;
  }
}

size_t records_error_count(const Records *records) {
  size_t count = 0;
  for (size_t i = 0; i < records->finding_count; i++)
    count += records->findings[i].kind < KIND_LEAK;
  return count;
}

void records_clear_counts(Records *records) {
  records->kernel_count = records->line_count = records->cost_count = records->operation_count = 0;
  records->current_kernel = 0;
  records->truncated = 0;
}

void records_free(Records *records) {
  free(records->findings);
  free(records->kernels);
  free(records->lines);
  free(records->costs);
  free(records->operations);
  free(records->samples);
  *records = (Records){0};
}
