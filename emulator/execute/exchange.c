#include "emulator/execute/exchange.h"

#include "emulator/decode/arithmetic.h"
#include "emulator/execute/observer.h"
#include "emulator/execute/undefined.h"

#include <string.h>

/** What each lane brings. Lanes may have come to different instructions, in different frames. */
typedef struct {
  Warp *warp;
  Lanes lanes, undefined;
  Frame *frames[WARP_SIZE];
  const Instruction *instructions[WARP_SIZE];
  uint64_t values[WARP_SIZE];
  Origin origins[WARP_SIZE];
} Meeting;

static uint64_t operand(const Meeting *meeting, Lanes lane, int index, int layout) {
  Slot slot = meeting->instructions[lane]->sources[index];
  return row_get(source_row(meeting->warp->launch->code, meeting->frames[lane], slot), layout,
                 lane);
}

static Lanes mask_of(const Meeting *meeting, Lanes lane) {
  return (Lanes)operand(meeting, lane, 0, ROW_NARROW);
}

static void arrive(Meeting *meeting, Frame *frame, const Instruction *instruction, Lanes lanes) {
  Slot value = instruction->sources[1];
  const Row *row = source_row(meeting->warp->launch->code, frame, value);
  int layout = layout_of(instruction->source_type);
  FOR_LANES(lanes) {
    meeting->frames[lane] = frame;
    meeting->instructions[lane] = instruction;
    meeting->values[lane] = row_get(row, layout, lane);
  }
  meeting->lanes |= lanes;
  meeting->undefined |= undefined_lanes(frame, value) & lanes;
  FOR_LANES(undefined_lanes(frame, value) & lanes)
  meeting->origins[lane] = frame->origins[value][lane];
}

static void give(const Meeting *meeting, Lanes lane, uint64_t value, bool flag) {
  const Instruction *instruction = meeting->instructions[lane];
  Frame *frame = meeting->frames[lane];
  row_set(&frame->rows[instruction->results[0]], instruction->layout, lane, value);
  undefined_clear(frame, instruction->results[0], 1u << lane);
  if (!instruction->results[1]) return;
  row_set(&frame->rows[instruction->results[1]], ROW_PREDICATE, lane, flag);
  undefined_clear(frame, instruction->results[1], 1u << lane);
}

ALWAYS_INLINE int source_lane(ExchangeVariant variant, int lane, int choice, int packed) {
  choice &= WARP_SIZE - 1;
  int segment = packed >> 8 & (WARP_SIZE - 1);
  int limit = (lane & segment) | (packed & (WARP_SIZE - 1) & ~segment);
  int source = variant == EXCHANGE_UP          ? lane - choice
               : variant == EXCHANGE_DOWN      ? lane + choice
               : variant == EXCHANGE_BUTTERFLY ? lane ^ choice
                                               : (lane & segment) | (choice & ~segment);
  return source | (variant == EXCHANGE_UP ? source - limit : limit - source) >> 31; // or -1
}

int exchange_source_lane(const Code *code, const Frame *frame, const Instruction *shuffle,
                         int lane) {
  return source_lane(shuffle->variant, lane,
                     source_row(code, frame, shuffle->sources[2])->s32[lane],
                     source_row(code, frame, shuffle->sources[3])->s32[lane]);
}

static void shuffle(const Meeting *meeting, Lanes group) {
  Warp *warp = meeting->warp;
  FOR_LANES(group) {
    const Instruction *instruction = meeting->instructions[lane];
    int found =
        exchange_source_lane(warp->launch->code, meeting->frames[lane], instruction, (int)lane);
    Lanes source = found < 0 ? lane : (Lanes)found;
    bool is_there = group >> source & 1;
    give(meeting, lane, is_there ? meeting->values[source] : 0, found >= 0);
    if (is_there && !(meeting->undefined >> source & 1)) continue;
    Origin absent = {.address = source,
                     .instruction = (uint32_t)(instruction - warp->launch->code->instructions),
                     .thread = (uint16_t)(warp->first_thread + lane),
                     .is_set = true};
    undefined_set(warp, meeting->frames[lane], instruction->results[0], lane,
                  is_there ? meeting->origins[source] : absent);
  }
}

static Lanes lanes_holding(const Meeting *meeting, Lanes group, uint64_t value) {
  Lanes found = 0;
  FOR_LANES(group) found |= (Lanes)(meeting->values[lane] == value) << lane;
  return found;
}

/** The result that all lanes of a vote, a reduction or a match of all get. */
static uint64_t common_result(const Meeting *meeting, Lanes group) {
  const Instruction *instruction = meeting->instructions[first_lane(group)];
  uint64_t result = meeting->values[first_lane(group)];
  switch (instruction->variant) {
  case EXCHANGE_BALLOT:
  case EXCHANGE_ANY: return lanes_holding(meeting, group, 1);
  case EXCHANGE_ALL: return lanes_holding(meeting, group, 1) == group;
  case EXCHANGE_MATCH_ALL: return lanes_holding(meeting, group, result) == group ? group : 0;
  default:
    FOR_LANES(group & (group - 1))
    result = arithmetic_combine(instruction->combination, instruction->type, result,
                                meeting->values[lane], 0);
    return result;
  }
}

static void perform(const Meeting *meeting, Lanes group) {
  const Instruction *instruction = meeting->instructions[first_lane(group)];
  meeting->warp->launch->observer->lanes_meet(meeting->warp, group,
                                              instruction->variant == EXCHANGE_SYNC);
  if (instruction->variant == EXCHANGE_SYNC) return;
  if (instruction->variant <= EXCHANGE_BUTTERFLY) {
    shuffle(meeting, group);
    return;
  }
  bool is_own = instruction->variant == EXCHANGE_MATCH_ANY;
  uint64_t common = is_own ? 0 : common_result(meeting, group);
  FOR_LANES(group) {
    give(meeting, lane, is_own ? lanes_holding(meeting, group, meeting->values[lane]) : common,
         common);
    if (meeting->undefined & group)
      undefined_set(meeting->warp, meeting->frames[lane], meeting->instructions[lane]->results[0],
                    lane, meeting->origins[first_lane(meeting->undefined & group)]);
  }
}

/** The usual shuffle, in which all 32 lanes bring proper words. */
ALWAYS_INLINE void shuffle_words(const Code *code, Frame *frame, const Instruction *shuffle,
                                 ExchangeVariant variant) {
  const Row *choices = source_row(code, frame, shuffle->sources[2]);
  const Row *limits = source_row(code, frame, shuffle->sources[3]);
  uint32_t values[WARP_SIZE], sources[WARP_SIZE];
  Lanes found = 0;
  memcpy(values, source_row(code, frame, shuffle->sources[1])->u32, sizeof values);
  FOR_ALL_LANES {
    int source = source_lane(variant, lane, choices->s32[lane], limits->s32[lane]);
    sources[lane] = (uint32_t)((source >> 31 & lane) | (~(source >> 31) & source));
    found |= LANE_BITS[lane] & ~(Lanes)(source >> 31);
  }
  Row *result = &frame->rows[shuffle->results[0]];
  _Pragma("GCC unroll 32") for (int lane = 0; lane < WARP_SIZE; lane++) result->u32[lane] =
      values[sources[lane]];
  if (shuffle->results[1]) frame->rows[shuffle->results[1]].predicate = found;
}

/** Carries out the commonest exchanges of a whole warp. Returns false for the others. */
ALWAYS_INLINE bool exchange_at_once(const Code *code, Frame *frame, const Instruction *exchange) {
  if (undefined_lanes(frame, exchange->sources[1]) || exchange->layout != ROW_NARROW) return false;
  switch (exchange->variant) {
  case EXCHANGE_INDEX: shuffle_words(code, frame, exchange, EXCHANGE_INDEX); break;
  case EXCHANGE_UP: shuffle_words(code, frame, exchange, EXCHANGE_UP); break;
  case EXCHANGE_DOWN: shuffle_words(code, frame, exchange, EXCHANGE_DOWN); break;
  case EXCHANGE_BUTTERFLY: shuffle_words(code, frame, exchange, EXCHANGE_BUTTERFLY); break;
  case EXCHANGE_BALLOT:
    row_fill(&frame->rows[exchange->results[0]], ROW_NARROW,
             source_row(code, frame, exchange->sources[1])->predicate);
    break;
  default: return false;
  }
  for (int i = 0; i < 2; i++) undefined_clear(frame, exchange->results[i], ALL_LANES);
  return true;
}

VECTORISED bool exchange_try(Warp *warp, Frame *frame, const Instruction *instruction,
                             Lanes lanes) {
  const Row *masks = source_row(warp->launch->code, frame, instruction->sources[0]);
  Lanes alive = warp->alive, others = 0;
  FOR_ALL_LANES others |= LANE_BITS[lane] & -(Lanes)((masks->u32[lane] & alive) != lanes);
  if (others & lanes) return false;
  bool only_meets = instruction->variant == EXCHANGE_SYNC;
  if (only_meets ||
      (lanes == ALL_LANES && exchange_at_once(warp->launch->code, frame, instruction))) {
    warp->launch->observer->lanes_meet(warp, lanes, only_meets);
    return true;
  }
  Meeting meeting;
  meeting.warp = warp;
  meeting.lanes = meeting.undefined = 0;
  arrive(&meeting, frame, instruction, lanes);
  perform(&meeting, lanes);
  return true;
}

/** The lanes that wait for the same kind of exchange as @p member, with the same mask. */
static Lanes companions(const Meeting *meeting, Lanes member) {
  Lanes found = 0, alive = meeting->warp->alive, mask = mask_of(meeting, member) & alive;
  FOR_LANES(meeting->lanes)
  if ((mask_of(meeting, lane) & alive) == mask &&
      meeting->instructions[lane]->variant == meeting->instructions[member]->variant)
    found |= 1u << lane;
  return found;
}

Lanes exchange_resolve(Warp *warp) {
  Meeting meeting;
  meeting.warp = warp;
  meeting.lanes = meeting.undefined = 0;
  bool may_still_come = false;
  for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
    may_still_come |= path->state == PATH_YIELDED || path->state == PATH_PAUSED;
    if (path->state == PATH_AT_EXCHANGE)
      arrive(&meeting, path->frame, &warp->launch->code->instructions[path->next - 1], path->lanes);
  }
  Lanes done = 0;
  for (Lanes left = meeting.lanes, group; left; left &= ~group) {
    group = companions(&meeting, first_lane(left));
    Lanes mask = mask_of(&meeting, first_lane(group)) & warp->alive;
    if (group & ~mask)
      warp->launch->observer->mask_fails(warp, group, group & ~mask);
    else if (mask != group)
      continue;
    done |= group;
  }
  if (!done && meeting.lanes && !may_still_come) {
    done = companions(&meeting, first_lane(meeting.lanes));
    warp->launch->observer->mask_fails(warp, done,
                                       mask_of(&meeting, first_lane(done)) & warp->alive & ~done);
  }
  // A result may overwrite a mask, so the groups are fixed before any is served.
  Lanes groups[WARP_SIZE], count = 0;
  for (Lanes left = done; left; left &= ~groups[count++])
    groups[count] = companions(&meeting, first_lane(left));
  for (Lanes i = 0; i < count; i++) perform(&meeting, groups[i]);
  return done;
}
