#include "emulator/speed/profile.h"

#include "emulator/memory/sampling.h"
#include "emulator/speed/banks.h"
#include "emulator/speed/caches.h"
#include "emulator/speed/sample.h"
#include "emulator/speed/structure.h"
#include "emulator/speed/work.h"
#include "emulator/trace/report.h"

#include <math.h>

enum {
  FOLLOWED_REQUESTS = 4000,       /**< after these, no further block is followed */
  FOLLOWED_STEPS = 50000,         /**< nor after these, so that other cores can take over */
  MAX_FOLLOWED_REQUESTS = 100000, /**< and after these, not even the rest of one */
  COMPARED_BLOCKS = 4,            /**< in these, the first warp's work is counted apart */
  SHARED_GRANULE = 128,
  RESERVED_SHARED_BYTES = 1024
};

/** A kernel's last launch. */
typedef struct KernelProfile {
  const DeviceKernel *kernel;
  Work work;
  TraceCost record; /**< with all that its kinds of cost have in common */
  struct KernelProfile *next;
} KernelProfile;

/** The running launch. */
static struct {
  InstructionProfile *profiles;
  KernelProfile *kernel;
  double requests, blocks;
  double followed_steps;
} now;

static KernelProfile *profile_of(const DeviceKernel *kernel) {
  static KernelProfile *kernels;
  for (KernelProfile *known = kernels; known; known = known->next)
    if (known->kernel == kernel) return known;
  KernelProfile *added = emulator_allocate(sizeof *added);
  *added = (KernelProfile){kernel, .next = kernels};
  return kernels = added;
}

KernelProfile *profile_copy(const DeviceKernel *kernel) {
  return memcpy(emulator_allocate(sizeof(KernelProfile)), profile_of(kernel),
                sizeof(KernelProfile));
}

void profile_restore(const KernelProfile *copy) {
  *profile_of(copy->kernel) = *copy;
}

uint32_t profile_resident_blocks(uint32_t threads, uint32_t registers, uint64_t shared_bytes) {
  const CardConstants *card = card_constants();
  double warps = ceil((double)threads / WARP_SIZE);
  double bytes =
      ceil((double)(shared_bytes + RESERVED_SHARED_BYTES) / SHARED_GRANULE) * SHARED_GRANULE;
  double blocks = fmin(fmin(card->resident_warps, resources_warps_allowed(registers)) / warps,
                       fmin(card->resident_blocks, card->shared_bytes / bytes));
  return blocks < 1 ? 1 : (uint32_t)blocks;
}

static void begin_launch(Launch *launch) {
  ModuleState *state = launch->state;
  const DeviceKernel *kernel = launch->request->kernel;
  if (!state->profiles) {
    state->profiles =
        ARENA_ARRAY(&state->arena, InstructionProfile, launch->code->instruction_count);
  }
  memset(&now, 0, sizeof now);
  now.profiles = state->profiles;
  now.kernel = profile_of(kernel);
  TraceCost *record = &now.kernel->record;
  *record = (TraceCost){.threads = launch->block_threads,
                        .registers = device_kernel_registers(kernel).likely,
                        .registers_are_counted = device_kernel_registers(kernel).is_reported,
                        .shared_bytes = (uint32_t)launch->totals->shared_bytes};
  uint32_t resident =
      profile_resident_blocks(record->threads, record->registers, record->shared_bytes);
  record->resident_warps = resident * launch->block_warps;
  snprintf(record->kernel, sizeof record->kernel, "%s", kernel->info.name);
  now.kernel->work = (Work){.shape = {(double)launch->block_count, launch->block_warps,
                                      launch->block_threads, resident, 1, 0}};
  caches_begin_launch(launch, &now.kernel->work.shape);
  atomics_begin_launch();
  launch->is_followed = true;
}

static void count_request(Launch *launch, AccessProfile *profile) {
  profile->requests++;
  if (++now.requests < MAX_FOLLOWED_REQUESTS || sample_is_on()) return;
  launch->is_followed = false;
  now.followed_steps = (double)launch->steps;
}

static void follow_access(const Access *access, const Pattern *pattern, uint64_t address) {
  AccessProfile *profile =
      &now.profiles[index_of(access->warp->launch, access->instruction)].access;
  const MemoryObject *object = access->object;
  bool is_atomic = access->instruction->kind == DO_ATOMIC;
  // The kernel's arguments lie in constant memory.
  profile->space = object == &access->warp->launch->arguments ? SPACE_CONSTANT : object->space;
  profile->lane_bytes = access->bytes;
  count_request(access->warp->launch, profile);
  if (is_atomic && is_public(object)) atomics_follow(access, pattern, profile);
  if (profile->space == SPACE_CONSTANT) {
    profile->l1_cycles.actual += 2 * (lane_count(pattern->leaders) - 1);
  } else if (object->allocation) {
    caches_follow(access, pattern, profile);
  } else if (!is_shared(object)) {
    profile->l1_cycles.actual += lane_count(pattern->leaders) * ceil(access->bytes / 4.0);
    profile->moved += profile->requests > 1 && profile->last_offset != address - object->address;
    profile->last_offset = address - object->address;
    profile->scattered += pattern->lowest != pattern->highest;
  } else if (!is_atomic) {
    banks_follow(access, pattern, address, profile);
  }
}

/** A texture unit filters two 32-bit values of a plane in a cycle. */
static void follow_fetch(Warp *warp, const Instruction *fetch, Lanes lanes, uint32_t texel_bytes) {
  AccessProfile *profile = &now.profiles[index_of(warp->launch, fetch)].access;
  count_request(warp->launch, profile);
  profile->lane_bytes = texel_bytes;
  profile->l1_cycles.actual +=
      lane_count(lanes) * ceil(texel_bytes / 4.0) * (fetch->variant == 3 ? 2 : 1) / 2;
}

/** The first warp's counts are the differences across its turns. */
static void see_turn(Warp *warp, bool has_ended) {
  Launch *launch = warp->launch;
  if (!has_ended) banks_begin_turn();
  if (warp->first_thread == 0 && !has_ended) caches_align_warps();
  if (now.blocks >= COMPARED_BLOCKS) return;
  if (warp->first_thread) return;
  FOR_ENTERED_CODE(launch) {
    double runs = (double)launch->state->instructions[i].warps;
    now.profiles[i].in_first_warp += has_ended ? runs : -runs;
  }
}

static void end_block(Launch *launch) {
  caches_end_block();
  if (now.blocks++ < COMPARED_BLOCKS) FOR_ENTERED_CODE(launch)
  now.profiles[i].in_window = (double)launch->state->instructions[i].warps;
  now.followed_steps = (double)launch->steps;
  launch->is_followed = sample_is_on() || now.blocks < 2 ||
                        (now.requests < FOLLOWED_REQUESTS && launch->steps < FOLLOWED_STEPS);
}

/** Works out each instruction's counts for the whole launch. @return their sum */
static double scale_counts(Launch *launch, double scale) {
  double steps = 0, path_steps = 0;
  FOR_ENTERED_FUNCTIONS(launch) {
    if (!now.profiles[function->first].begins_block)
      structure_analyse(launch->code, function, now.profiles);
    // The instructions of a stretch are counted with its first.
    for (uint32_t i = function->first, counted = i; i < function->end; i++) {
      if (i >= counted + launch->state->instructions[counted].stretch) counted = i;
      const InstructionState *state = &launch->state->instructions[counted];
      InstructionProfile *profile = &now.profiles[i];
      profile->lead = now.blocks > 0
                          ? share_of(now.profiles[counted].in_first_warp * launch->block_warps,
                                     now.profiles[counted].in_window)
                          : 1;
      profile->warps = scale * (double)state->warps;
      profile->lanes = share_of((double)state->threads, (double)state->warps);
      profile->on_path = profile->warps / launch->block_warps * fmax(profile->lead, 1);
      steps += profile->warps, path_steps += profile->on_path;
    }
  }
  // The data may give another warp the most work.
  double mean_steps = share_of((double)launch->path_steps.sum, (double)launch->path_steps.blocks);
  double unevenness = share_of(mean_steps * now.kernel->work.shape.blocks, path_steps);
  if (unevenness > 1) FOR_ENTERED_CODE(launch) now.profiles[i].on_path *= unevenness;
  now.kernel->work.shape.longest = fmax(share_of((double)launch->path_steps.most, mean_steps), 1);
  return steps;
}

static void end_launch(Launch *launch) {
  LaunchShape *shape = &now.kernel->work.shape;
  Sample sample = sample_of(launch);
  shape->idle_blocks = shape->blocks - sample.working_blocks;
  shape->blocks = sample.working_blocks;
  double steps = scale_counts(launch, sample.working_blocks / sample.blocks_done);
  shape->longest = fmax(shape->longest, sample.longest);
  double scale = share_of(steps, launch->is_followed ? (double)launch->steps : now.followed_steps);
  sample_touch_arrays(launch, caches_end_launch(scale));
  work_add_up(launch, now.profiles, atomics_longest_queue(now.blocks, scale), &now.kernel->work);
  FOR_ENTERED_CODE(launch) {
    now.profiles[i].access = (AccessProfile){0};
    now.profiles[i].in_first_warp = now.profiles[i].in_window = 0;
  }
}

const Profiler PROFILER = {begin_launch, follow_access, follow_fetch,
                           see_turn,     end_block,     end_launch};

static void record_costs(const DeviceLaunch *launch, const KernelProfile *kernel, const Work *work,
                         double scale) {
  double ns[COST_KIND_COUNT];
  bottlenecks_explain(work, ns);
  const Code *code = device_code(launch->kernel->module);
  for (uint32_t kind = 0; kind < COST_KIND_COUNT; kind++) {
    if (ns[kind] < 1) continue;
    const SourceLine *line = &code->lines[work->worst[kind].line];
    TraceCost record = kernel->record;
    record.kind = kind;
    record.ns = ns[kind];
    record.measure = work->worst[kind].measure * (cost_is_counted(kind) ? scale : 1);
    record.memory_bytes =
        kind == COST_MEMORY ? work->ns[kind][UNIT_MEMORY] * card_constants()->memory_rate : 0;
    record.blocks = (uint64_t)work->shape.blocks;
    record.place = launch->place;
    if (line->line) {
      record.place = (TracePlace){.line = line->line};
      snprintf(record.place.file, sizeof record.place.file, "%s", line->file);
    }
    emulator_record(TRACE_COST, &record, sizeof record);
  }
}

KernelTime profile_time(const DeviceLaunch *launch) {
  const KernelProfile *kernel = profile_of(launch->kernel);
  Work work = kernel->work;
  double blocks = sampling_scale() * launch->grid[0] * launch->grid[1] * launch->grid[2];
  // The larger run is taken to have counters of its own for each part.
  double scale = blocks / (work.shape.blocks + work.shape.idle_blocks);
  for (int kind = 0; kind < COST_KIND_COUNT; kind++)
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
      work.ns[kind][unit] *= unit == UNIT_ATOMIC ? scale / sampling_scale() : scale;
  work.shape.blocks *= scale, work.shape.idle_blocks *= scale;
  if (card_is_chosen()) record_costs(launch, kernel, &work, scale);
  return bottlenecks_time(&work);
}
