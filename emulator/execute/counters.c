#include "emulator/execute/counters.h"

#include "emulator/execute/objects.h"
#include "emulator/execute/observer.h"
#include "emulator/trace/report.h"

#include <stdio.h>
#include <string.h>

void counters_offer_sample(Launch *launch, const RankedSample *sample) {
  uint32_t *highest = &launch->state->lines[sample->line].sampled[sample->record.kind];
  if (sample->rank <= *highest) return;
  *highest = sample->rank;
  if (launch->observer->sample_is_taken)
    launch->observer->sample_is_taken(sample);
  else
    emulator_record(TRACE_SAMPLE, &sample->record, sizeof sample->record);
}

__attribute__((cold, noinline)) static void record_sample(const Access *access,
                                                          TraceSampleKind kind, uint32_t rank) {
  const Warp *warp = access->warp;
  const SourceLine *line = &warp->launch->code->lines[access->instruction->line];
  TraceSample sample = {.line = line->line,
                        .kind = kind,
                        .warp = warp->first_thread / WARP_SIZE,
                        .lanes = access->lanes,
                        .bytes = access->bytes,
                        .phase = access->object->address % (BANKS << WORD_BITS)};
  snprintf(sample.file, sizeof sample.file, "%s", line->file);
  memcpy(sample.object, object_describe(warp->launch, access->object).name, sizeof sample.object);
  memcpy(sample.block, warp->block->index, sizeof sample.block);
  FOR_LANES(access->lanes) sample.offsets[lane] = access->offsets[lane];
  counters_offer_sample(warp->launch, &(RankedSample){access->instruction->line, rank, sample});
}

/** Of requests that cost the same, the one with more lanes makes the better picture. */
static inline void sample_if_costliest(const Access *access, TraceSampleKind kind, uint32_t cost) {
  LineState *line = &access->warp->launch->state->lines[access->instruction->line];
  uint32_t rank = cost * (WARP_SIZE + 1) + lane_count(access->lanes);
  if (rank > line->sampled[kind]) record_sample(access, kind, rank);
}

static inline void count_shared(const Access *access, Pattern *pattern, uint64_t address,
                                SharedCounts *counts, TraceSampleKind kind) {
  uint32_t phase = address % (1 << WORD_BITS);
  if (!pattern->wavefronts[phase])
    pattern_count_banks(pattern, phase, access->bytes, kind == SAMPLE_SHARED_LOAD);
  counts->requests++;
  counts->wavefronts += pattern->wavefronts[phase];
  counts->ideal_wavefronts += pattern->ideal_wavefronts[phase];
  counts->thread_bytes += lane_count(access->lanes) * access->bytes;
  sample_if_costliest(access, kind, pattern->wavefronts[phase]);
}

static inline void count_global(const Access *access, Pattern *pattern, uint64_t address,
                                GlobalCounts *counts, TraceSampleKind kind) {
  uint32_t phase = address % SECTOR_BYTES;
  if (!pattern->sectors[phase]) pattern_count_sectors(pattern, phase);
  counts->requests++;
  counts->sectors += pattern->sectors[phase];
  counts->useful_bytes += lane_count(pattern->leaders) * access->bytes;
  counts->thread_bytes += lane_count(access->lanes) * access->bytes;
  sample_if_costliest(access, kind, pattern->sectors[phase]);
}

VECTORISED void counters_add_access(const Access *access, Pattern *pattern, uint64_t address) {
  const MemoryObject *object = access->object;
  TraceCounts *counts = counts_of(access->warp, access->instruction);
  InstructionKind kind = access->instruction->kind;
  Lanes lanes = access->lanes;
  bool shared = is_shared(object), loads = kind == DO_LOAD;
  if (!shared && !object->allocation) return;
  if (object->space == SPACE_CONSTANT) {
    counts->constant_requests++;
    counts->constant_addresses += lane_count(pattern->leaders);
    counts->constant_thread_bytes += lane_count(lanes) * access->bytes;
    return;
  }
  uint32_t *accesses = access->warp->accesses;
  if (!shared) FOR_ALL_LANES accesses[lane] += (lanes & LANE_BITS[lane]) != 0;
  if (kind == DO_ATOMIC) {
    AtomicCounts *atomics = shared ? &counts->shared_atomic : &counts->global_atomic;
    atomics->requests++;
    atomics->operations += lane_count(lanes);
    atomics->collisions += lane_count(lanes & ~pattern->leaders);
  } else if (shared) {
    count_shared(access, pattern, address, loads ? &counts->shared_load : &counts->shared_store,
                 loads ? SAMPLE_SHARED_LOAD : SAMPLE_SHARED_STORE);
  } else {
    count_global(access, pattern, address, loads ? &counts->global_load : &counts->global_store,
                 loads ? SAMPLE_GLOBAL_LOAD : SAMPLE_GLOBAL_STORE);
  }
}

VECTORISED void counters_end_warp(Warp *warp) {
  TraceLaunch *totals = warp->launch->totals;
  uint32_t working = 0, most = 0;
  uint64_t all = 0;
  FOR_ALL_LANES {
    uint32_t accesses = warp->accesses[lane];
    working += accesses > 0;
    all += accesses;
    most = accesses > most ? accesses : most;
  }
  memset(warp->accesses, 0, sizeof warp->accesses);
  totals->working_threads += working;
  totals->all_accesses += all;
  if (most > totals->busiest_thread) totals->busiest_thread = most;
}

/** Moves what an instruction has counted to its line, and readies it for the next launch. */
static void collect(const Instruction *instruction, InstructionState *state, TraceCounts *counts) {
  uint64_t warps = instruction->is_counted ? state->warps : 0;
  uint64_t threads = instruction->is_counted ? state->threads : 0;
  InstructionKind kind = instruction->kind;
  counts->warp_instructions += warps;
  counts->thread_instructions += threads;
  if (instruction->is_float) {
    counts->warp_float_instructions += warps;
    counts->thread_float_instructions += threads;
  }
  if (kind == DO_BRANCH) counts->branches += warps;
  if (kind == DO_BARRIER) counts->barriers += warps;
  if (kind == DO_EXCHANGE && instruction->variant != EXCHANGE_SYNC) counts->warp_exchanges += warps;
  if (state->pattern) state->pattern->object = NULL;
  state->warps = state->threads = 0;
}

void counters_add(TraceCounts *sum, const TraceCounts *more) {
  for (size_t i = 0; i < sizeof *sum / sizeof(uint64_t); i++)
    ((uint64_t *)sum)[i] += ((const uint64_t *)more)[i];
}

void counters_add_threads(TraceLaunch *sum, const TraceLaunch *more) {
  sum->working_threads += more->working_threads;
  sum->all_accesses += more->all_accesses;
  if (more->busiest_thread > sum->busiest_thread) sum->busiest_thread = more->busiest_thread;
}

void counters_clear(Launch *launch) {
  ModuleState *state = launch->state;
  for (uint32_t i = 0; i < launch->code->instruction_count; i++) {
    if (!state->instructions[i].warps) continue;
    state->instructions[i].warps = state->instructions[i].threads = 0;
    state->lines[launch->code->instructions[i].line].counts = (TraceCounts){0};
  }
  launch->totals->working_threads = launch->totals->all_accesses = 0;
}

/** Collects what all instructions have counted. @return the indices of their lines */
static uint32_t *collect_lines(Launch *launch, size_t *count) {
  const Code *code = launch->code;
  ModuleState *state = launch->state;
  uint32_t *used = NULL;
  for (uint32_t function = 0; function < code->function_count; function++) {
    if (!state->functions[function].is_entered) continue;
    state->functions[function].is_entered = false;
    for (uint32_t i = code->functions[function].first; i < code->functions[function].end; i++) {
      if (!state->instructions[i].warps) continue;
      // The instructions of a stretch are counted with its first.
      for (uint32_t more = 1; more < state->instructions[i].stretch; more++) {
        state->instructions[i + more].warps = state->instructions[i].warps;
        state->instructions[i + more].threads = state->instructions[i].threads;
      }
      const Instruction *instruction = &code->instructions[i];
      LineState *line = &state->lines[instruction->line];
      if (!line->is_used) *ARENA_APPEND(&launch->arena, used, *count) = instruction->line;
      line->is_used = true;
      launch->totals->has_signals |= instruction->kind == DO_ATOMIC || instruction->is_volatile;
      collect(instruction, &state->instructions[i], &line->counts);
    }
  }
  return used;
}

void counters_record(Launch *launch) {
  LineState *lines = launch->state->lines;
  size_t count = 0;
  const uint32_t *used = collect_lines(launch, &count);
  for (size_t i = 0; i < count; i++) counters_add(&launch->totals->counts, &lines[used[i]].counts);
  emulator_record(TRACE_LAUNCH, launch->totals, sizeof *launch->totals);
  for (size_t i = 0; i < count; i++) {
    const SourceLine *source = &launch->code->lines[used[i]];
    TraceLine record = {.line = source->line, .counts = lines[used[i]].counts};
    memcpy(record.file, source->file, strnlen(source->file, sizeof record.file - 1));
    if (record.counts.warp_instructions) emulator_record(TRACE_LINE, &record, sizeof record);
    lines[used[i]].counts = (TraceCounts){0};
    lines[used[i]].is_used = false;
  }
}
