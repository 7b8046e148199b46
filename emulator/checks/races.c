#include "emulator/checks/races.h"

#include "emulator/checks/clocks.h"
#include "emulator/decode/flow.h"
#include "emulator/execute/findings.h"

#include <string.h>

/** Two accesses to one cell that nothing orders. */
typedef struct {
  const Instruction *first, *second;
  bool is_same_block, is_same_warp, has_acquired;
  bool acquired_in_shared; /**< its last atomic was on shared memory, which no other block sees */
  bool has_other_lock;     /**< each thread has taken a lock, but not the same */
} Conflict;

/** Whether a plain read decides if an atomic further on is made, as in `if (*count < room)`. */
static bool checks_ahead(const Code *code, const Instruction *read, const Instruction *atomic) {
  return atomic->kind == DO_ATOMIC && read < atomic && flow_has(code, read, TRAIT_TENTATIVE) &&
         !flow_has_barrier_between(read, atomic);
}

static KernelCause diagnose(const Launch *launch, const Conflict *conflict) {
  const Code *code = launch->code;
  const Instruction *first = conflict->first, *second = conflict->second;
  if (first->kind == DO_ATOMIC && second->kind == DO_ATOMIC) return CAUSE_RACE_ATOMIC_SCOPE;
  if (conflict->has_other_lock) return CAUSE_RACE_TWO_LOCKS;
  bool are_plain = first->kind != DO_ATOMIC && second->kind != DO_ATOMIC;
  bool are_updates = flow_has(code, first, TRAIT_UPDATE) && flow_has(code, second, TRAIT_UPDATE);
  // An atomic that is no lock is most likely a plain counter, unless another block then reads.
  bool hands_over = conflict->has_acquired &&
                    (conflict->is_same_block || !conflict->acquired_in_shared) &&
                    (launch->notes->has_lock ||
                     (!conflict->is_same_block && second->kind == DO_LOAD && !are_updates));
  if (are_plain && hands_over &&
      !launch->notes->has_fence[conflict->is_same_block ? SCOPE_BLOCK : SCOPE_DEVICE])
    return CAUSE_RACE_NO_FENCE;
  if (are_updates) return CAUSE_RACE_LOST_UPDATE;
  if (checks_ahead(code, first, second) || checks_ahead(code, second, first))
    return CAUSE_RACE_STALE_CHECK;
  if (first->kind == DO_STORE && second->kind == DO_STORE && first == second)
    return CAUSE_RACE_TWO_WRITERS;
  // There is a fence, then, but in the wrong place.
  if (hands_over && first->kind == DO_STORE && second->kind == DO_LOAD && !conflict->is_same_block)
    return CAUSE_RACE_NO_FENCE;
  if (!conflict->is_same_block) return CAUSE_RACE_ACROSS_BLOCKS;
  if (flow_reads_copy_before_barrier(code, first, second)) return CAUSE_RACE_COPY;
  if (conflict->is_same_warp) return CAUSE_RACE_LOCKSTEP;
  const Instruction *read = first->kind == DO_LOAD ? first : second;
  const Instruction *write = read == first ? second : first;
  // With a barrier between the two, it is the next round's upper access that conflicts.
  bool reads_first =
      read < write ? !flow_has_barrier_between(read, write) || !flow_share_loop(code, read, write)
                   : flow_has_barrier_between(write, read);
  bool reuses = read->kind == DO_LOAD && launch->notes->has_barrier && reads_first;
  return reuses ? CAUSE_RACE_REUSE : CAUSE_RACE_NO_BARRIER;
}

/** A warp meets its own lanes first and its own block next, but a cure for those may not be enough,
 * so a conflict of wider reach replaces them. */
typedef enum { REACH_WARP, REACH_BLOCK, REACH_FINAL } Reach;

static Reach reach_of(uint32_t cause, const MemoryObject *object) {
  if (cause == CAUSE_RACE_LOCKSTEP) return REACH_WARP;
  bool wants_barrier = cause == CAUSE_RACE_NO_BARRIER || cause == CAUSE_RACE_REUSE;
  return wants_barrier && !is_shared(object) ? REACH_BLOCK : REACH_FINAL;
}

/** The finding that a conflict belongs to. One mistake makes many pairs of accesses race, so an
 * object has one finding for each phase of the code, from barrier to barrier. */
static PendingFinding *finding_for(const Access *access, const Instruction *earlier) {
  const Instruction *later = access->instruction;
  for (PendingFinding *known = access->warp->launch->findings; known; known = known->next) {
    const FindingNotes *race = known->notes;
    if (race && known->object_address == access->object->address &&
        ((race->phase_start <= later && later < race->phase_end) ||
         (race->phase_start <= earlier && earlier < race->phase_end)))
      return known;
  }
  return NULL;
}

static PendingFinding *add_finding(const Access *access, Lanes lane, KernelCause cause,
                                   const Instruction *upper, const Instruction *lower) {
  Launch *launch = access->warp->launch;
  const Code *code = launch->code;
  findings_add(access->warp, lane, access->instruction, KIND_RACE, cause, access->object);
  PendingFinding *added = launch->findings;
  while (added->next) added = added->next;
  while (upper > code->instructions && upper[-1].kind != DO_BARRIER) upper--;
  while (lower < code->instructions + code->instruction_count && lower->kind != DO_BARRIER) lower++;
  added->notes = ARENA_ARRAY(&launch->arena, FindingNotes, 1);
  *added->notes = (FindingNotes){.phase_start = upper, .phase_end = lower};
  return added;
}

static void report(const Access *access, Lanes lane, AccessRecord earlier, Conflict *conflict) {
  Warp *warp = access->warp;
  Launch *launch = warp->launch;
  PendingFinding *known = finding_for(access, conflict->first);
  KernelCause cause = diagnose(launch, conflict);
  if (known && reach_of(cause, access->object) <= reach_of(known->record.cause, access->object))
    return;
  bool is_in_order = conflict->first < conflict->second;
  const Instruction *upper = is_in_order ? conflict->first : conflict->second;
  const Instruction *lower = is_in_order ? conflict->second : conflict->first;
  if (!known) known = add_finding(access, lane, cause, upper, lower);
  known->notes->upper = upper;
  known->notes->lower = lower;
  known->notes->lower_thread = is_in_order ? warp->first_thread + lane : record_thread(earlier);
  known->notes->block = conflict->is_same_block ? warp->block->number : UINT64_MAX;
  TraceFinding *record = &known->record;
  record->cause = cause;
  record->access =
      findings_thread(launch, warp->block->number, warp->first_thread + lane, access->instruction);
  record->other = findings_thread(launch, clocks_block_of(launch, earlier)->number,
                                  record_thread(earlier), conflict->first);
  record->offset = (int64_t)access->offsets[lane];
  record->numbers[0] =
      cause == CAUSE_RACE_LOCKSTEP ? access->instruction->is_volatile : launch->notes->has_barrier;
  bool is_spread = false;
  for (Lanes other = 0; other < WARP_SIZE; other++)
    is_spread |= access->lanes >> other & 1 && access->offsets[other] != access->offsets[lane];
  record->numbers[2] = is_spread;
  record->numbers[1] = is_spread && record_thread(earlier) == warp->first_thread + lane;
}

static bool stores_what_is_there(const Access *access, Lanes lane) {
  const Instruction *store = access->instruction;
  const uint8_t *cell = access->object->bytes + access->offsets[lane];
  for (int i = 0; i < store->count; i++, cell += store->type.bytes) {
    const Row *row = source_row(access->warp->launch->code, access->frame, store->sources[1 + i]);
    uint64_t value = row_get(row, store->layout, lane);
    if (memcmp(cell, &value, store->type.bytes) != 0) return false;
  }
  return true;
}

static bool unlocks(const Launch *launch, const Instruction *store) {
  return launch->state->notes->unlocks[index_of(launch, store)];
}

/** Whether a store opens a lock or raises a flag, and @p other is that lock's or flag's own use. */
static bool is_signal(const Launch *launch, const Instruction *store, const Instruction *other) {
  if (store->kind != DO_STORE) return false;
  if (other->kind == DO_STORE) return unlocks(launch, store) && unlocks(launch, other);
  if (unlocks(launch, store))
    return other->kind == DO_ATOMIC || flow_has(launch->code, other, TRAIT_TENTATIVE | TRAIT_POLLS);
  return store->is_volatile && flow_has(launch->code, other, TRAIT_POLLS) &&
         (other->kind == DO_LOAD || launch->notes->has_fence[SCOPE_BLOCK]);
}

/** Whether a thread has waited for its turn at a flag, and now passes the turn on. */
static bool passes_turn(const Access *access, Lanes lane, const Conflict *conflict) {
  return conflict->first == conflict->second && conflict->first->is_volatile &&
         conflict->has_acquired && access->warp->launch->notes->has_fence[SCOPE_BLOCK] &&
         clocks_acquired(access->warp, lane).address == lane_address(access, lane);
}

/** Whether the two may meet unordered in a sound program. */
static bool is_harmless(const Access *access, Lanes lane, const Conflict *conflict) {
  const Launch *launch = access->warp->launch;
  const Code *code = launch->code;
  const Instruction *first = conflict->first, *second = conflict->second;
  if (is_signal(launch, first, second) || is_signal(launch, second, first)) return true;
  if (first->kind == DO_STORE && second->kind == DO_STORE)
    return stores_what_is_there(access, lane) || passes_turn(access, lane, conflict);
  if (first->kind == DO_ATOMIC && second->kind == DO_ATOMIC)
    return conflict->is_same_block || !(first->is_block_scoped || second->is_block_scoped);
  const Instruction *atomic = first->kind == DO_ATOMIC ? first : second;
  const Instruction *plain = atomic == first ? second : first;
  if (atomic->kind != DO_ATOMIC || !flow_has(code, plain, TRAIT_TENTATIVE | TRAIT_POLLS))
    return false;
  if (flow_has(code, plain, TRAIT_SEEDS_SWAP) && atomic->combination != COMBINE_EXCHANGE)
    return true;
  // A stale value costs a maximum or a swap one needless try, but lets a counter overshoot, unless
  // the value that the counter returns is tested too.
  bool counts = atomic->combination == COMBINE_ADD || atomic->combination == COMBINE_INCREMENT ||
                atomic->combination == COMBINE_DECREMENT;
  // A computed value that is swapped in unseen may replace a better one.
  bool overwrites = atomic->combination == COMBINE_EXCHANGE && atomic->sources[1] > 0 &&
                    !flow_has(code, atomic, TRAIT_USED);
  if (plain->is_volatile)
    return !overwrites || !checks_ahead(code, plain, atomic) ||
           plain->sources[0] != atomic->sources[0];
  return counts ? flow_is_tested_again(code, plain, atomic) : !overwrites;
}

void races_examine(const Access *access, Lanes lane, AccessRecord earlier) {
  const Warp *warp = access->warp;
  const Launch *launch = warp->launch;
  const Instruction *first = &launch->code->instructions[record_instruction(earlier)];
  const PendingFinding *known = finding_for(access, first);
  if (known && reach_of(known->record.cause, access->object) == REACH_FINAL) return;
  if (clocks_happens_before(warp, lane, earlier)) return;
  Conflict conflict = {
      .first = first,
      .second = access->instruction,
      .is_same_block = clocks_block_of(launch, earlier)->number == warp->block->number,
      .is_same_warp = record_thread(earlier) / WARP_SIZE == warp->first_thread / WARP_SIZE,
      .acquired_in_shared = clocks_acquired(warp, lane).address >> 56 == WINDOW_SHARED,
      .has_acquired = clocks_acquired(warp, lane).time > record_time(earlier)};
  if (is_harmless(access, lane, &conflict)) return;
  conflict.has_other_lock =
      launch->notes->has_lock && clocks_is_under_other_lock(warp, lane, earlier);
  report(access, lane, earlier, &conflict);
}
