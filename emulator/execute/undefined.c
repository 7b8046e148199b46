#include "emulator/execute/undefined.h"

#include "emulator/decode/flow.h"
#include "emulator/execute/observer.h"

#include <endian.h>
#include <string.h>

enum { WORDS_AT_ONCE = 16 };

/** The bits of an aligned run of up to 16 bytes. */
static inline uint32_t bits_at(const uint8_t *map, uint64_t offset, uint32_t bytes) {
  if (bytes == 16) return map[offset / 8] | (uint32_t)map[offset / 8 + 1] << 8;
  return map[offset / 8] >> offset % 8 & ((1u << bytes) - 1);
}

static inline void mark(uint8_t *map, uint64_t offset, uint32_t bytes, bool is_undefined) {
  uint8_t bits = (uint8_t)(((1u << bytes) - 1) << offset % 8);
  map[offset / 8] = is_undefined ? map[offset / 8] | bits : map[offset / 8] & ~bits;
}

static void mark_unwritten(MemoryObject *object, uint64_t offset, uint32_t bytes) {
  mark(object->undefined, offset, bytes, true);
  if (object->written_bytes > offset) object->written_bytes = offset / 64 * 64;
}

/** A map's bits for 64 bytes. Maps are whole words long. */
static inline uint64_t word_at(const uint8_t *map, uint64_t index) {
  uint64_t word;
  memcpy(&word, map + 8 * index, sizeof word);
  return le64toh(word);
}

/** Those bits of a word that stand for bytes in [start, end). */
static inline uint64_t bits_in_range(uint64_t start, uint64_t end, uint64_t index) {
  uint64_t bits = index == start / 64 ? UINT64_MAX << start % 64 : UINT64_MAX;
  return index == (end - 1) / 64 ? bits & UINT64_MAX >> -end % 64 : bits;
}

/** Moves the end of an object's written start on a little, so that later accesses need no look. */
static void extend_written(MemoryObject *object) {
  uint64_t index = object->written_bytes / 64, end = index + WORDS_AT_ONCE;
  while (index < end && 64 * index < object->size && !word_at(object->undefined, index)) index++;
  object->written_bytes = 64 * index;
}

static bool touches_undefined(const Access *access) {
  const uint8_t *map = access->object->undefined;
  uint64_t found = 0;
  if (undefined_is_ruled_out(access)) return false;
  if (!access->object->lane_stride) extend_written(access->object);
  if (bits_at(map, access->offsets[first_lane(access->lanes)], access->bytes)) return true;
  if (access->end - access->start <= 64 * WORDS_AT_ONCE) {
    for (uint64_t index = access->start / 64; 64 * index < access->end; index++)
      found |= word_at(map, index) & bits_in_range(access->start, access->end, index);
    if (!found) return false;
  }
  found = 0;
  FOR_LANES(access->lanes) found |= bits_at(map, access->offsets[lane], access->bytes);
  return found;
}

/** Marks some lanes of a register, and returns the row's origins for the caller to fill in. */
static inline Origin *mark_lanes(Warp *warp, Frame *frame, Slot slot, Lanes lanes) {
  if (!frame->origins[slot])
    frame->origins[slot] = ARENA_ARRAY(&warp->launch->state->arena, Origin, WARP_SIZE);
  frame->has_undefined = true;
  frame->undefined[slot] |= lanes;
  return frame->origins[slot];
}

void undefined_set(Warp *warp, Frame *frame, Slot slot, Lanes lane, Origin origin) {
  if (slot) mark_lanes(warp, frame, slot, 1u << lane)[lane] = origin;
}

/** Benchmarks often compute on nothing but such values, so a whole row is copied as words. */
VECTORISED static void pass_origins(Origin *to, const Origin *from, Lanes lanes,
                                    bool keeps_padding) {
  typedef uint64_t Pair __attribute__((vector_size(2 * sizeof(Origin))));
  if (lanes != ALL_LANES) {
    FOR_LANES(lanes) to[lane] = from[lane], to[lane].may_be_padding &= keeps_padding;
    return;
  }
  static const union {
    Origin origins[2];
    Pair bits;
  } PADDING = {{{.may_be_padding = true}, {.may_be_padding = true}}};
  Pair pair, dropped = PADDING.bits & -(uint64_t)!keeps_padding;
  for (int lane = 0; lane < WARP_SIZE; lane += 2) {
    memcpy(&pair, from + lane, sizeof pair);
    pair &= ~dropped;
    memcpy(to + lane, &pair, sizeof pair);
  }
}

/** The lanes in which source @p index can affect the result. */
static Lanes relevant_lanes(const Warp *warp, const Frame *frame, const Instruction *instruction,
                            int index) {
  if (index == 2 || instruction->variant < FLOW_SELECT) return ALL_LANES;
  Slot decider = instruction->sources[instruction->variant == FLOW_SELECT ? 2 : 1 - index];
  Lanes value = source_row(warp->launch->code, frame, decider)->predicate;
  bool when_true = instruction->variant == FLOW_SELECT ? !index : instruction->variant == FLOW_AND;
  return (when_true ? value : ~value) | undefined_lanes(frame, decider);
}

void undefined_compute(Warp *warp, Frame *frame, const Instruction *instruction, Lanes lanes) {
  Lanes passed = 0;
  for (int i = 0; i < 3; i++) {
    Slot source = instruction->sources[i];
    Lanes found = undefined_lanes(frame, source) & lanes & ~passed;
    if (!found) continue;
    found &= relevant_lanes(warp, frame, instruction, i);
    if (found && instruction->results[0])
      pass_origins(mark_lanes(warp, frame, instruction->results[0], found), frame->origins[source],
                   found, instruction->variant != FLOW_MIX && i < 2);
    passed |= found;
  }
  undefined_clear(frame, instruction->results[0], lanes & ~passed);
}

VECTORISED void undefined_divide(Warp *warp, Frame *frame, const Instruction *division,
                                 Lanes lanes) {
  const Row *divisor = source_row(warp->launch->code, frame, division->sources[1]);
  Lanes zeros = 0;
  if (division->layout == ROW_WIDE)
    FOR_ALL_LANES zeros |= LANE_BITS[lane] & -(Lanes)!divisor->u64[lane];
  else
    FOR_ALL_LANES zeros |= LANE_BITS[lane] & -(Lanes)!divisor->u32[lane];
  FOR_LANES(zeros & lanes & ~undefined_lanes(frame, division->results[0]))
  undefined_set(warp, frame, division->results[0], lane,
                (Origin){.instruction = index_of(warp->launch, division),
                         .thread = (uint16_t)(warp->first_thread + lane),
                         .is_set = true});
}

Lanes undefined_use(Warp *warp, Frame *frame, const Instruction *user, Slot slot, Lanes lanes) {
  lanes &= undefined_lanes(frame, slot);
  if (lanes)
    warp->launch->observer->undefined_is_used(warp, frame, user, first_lane(lanes),
                                              frame->origins[slot][first_lane(lanes)]);
  return lanes;
}

/** Whether a value that is loaded whole lacks something. An integer that lacks only some of its
 * bytes is most likely a piece of a struct, with padding. */
static bool is_undefined(const Access *access, uint64_t offset) {
  const MemoryObject *object = access->object;
  PtxType type = access->instruction->type;
  if (!bits_at(object->undefined, offset, type.bytes)) return false;
  if (object->space == SPACE_MANAGED || object->space == SPACE_PINNED)
    allocation_settle(object->allocation, offset, type.bytes);
  uint32_t bits = bits_at(object->undefined, offset, type.bytes);
  bool needs_all = type.letter == 'f' || access->instruction->kind == DO_ATOMIC;
  return needs_all ? bits != 0 : bits == (1u << type.bytes) - 1;
}

ALWAYS_INLINE Origin origin_at(const Access *access, Lanes lane, uint64_t offset) {
  const MemoryObject *object = access->object;
  if (object->origins && object->origins[offset / 4].is_set) return object->origins[offset / 4];
  return (Origin){.address = object->address + offset - lane * object->lane_stride,
                  .instruction = index_of(access->warp->launch, access->instruction),
                  .thread = (uint16_t)(access->warp->first_thread + lane),
                  .is_set = true,
                  .is_in_flight = object->origins && object->origins[offset / 4].is_in_flight};
}

/** Whether any byte of the struct around a lane's access has been written. */
static bool has_written_neighbour(const Access *access, Lanes lane, int64_t start, int64_t end) {
  const MemoryObject *object = access->object;
  int64_t lowest = (int64_t)(lane * object->lane_stride), highest = lowest + (int64_t)object->size;
  start += (int64_t)access->offsets[lane], end += (int64_t)access->offsets[lane];
  if (end > highest) end = highest;
  for (int64_t at = start > lowest ? start : lowest, step; at < end; at += step) {
    step = at % 8 == 0 && at + 8 <= end ? 8 : 1;
    if (bits_at(object->undefined, (uint64_t)at, (uint32_t)step) != (1u << step) - 1) return true;
  }
  return false;
}

/** Whether nothing in a short range of an object has been written. */
static bool is_unwritten(const MemoryObject *object, int64_t from, int64_t to) {
  uint64_t start = from > 0 ? (uint64_t)from : 0, written = 0;
  uint64_t end = (uint64_t)to < object->size ? (uint64_t)to : object->size;
  for (uint64_t index = start / 64; 64 * index < end; index++)
    written |= ~word_at(object->undefined, index) & bits_in_range(start, end, index);
  return !written;
}

/** The quick way for a load of single values, in whose structs nothing has been written. Benchmarks
 * often work on nothing else. Returns false for any other load. */
static bool load_unwritten(const Access *access, int64_t start, int64_t end) {
  const MemoryObject *object = access->object;
  const Instruction *load = access->instruction;
  if ((object->space != SPACE_GLOBAL && !is_shared(object)) || load->count != 1 ||
      !load->results[0])
    return false;
  if (access->end - access->start <= 64 * WORDS_AT_ONCE) {
    if (!is_unwritten(object, (int64_t)access->start + start,
                      (int64_t)(access->end - access->bytes) + end))
      return false;
  } else {
    FOR_LANES(access->lanes)
    if (!is_unwritten(object, (int64_t)access->offsets[lane] + start,
                      (int64_t)access->offsets[lane] + end))
      return false;
  }
  Origin *origins = mark_lanes(access->warp, access->frame, load->results[0], access->lanes);
  FOR_LANES(access->lanes) {
    origins[lane] = origin_at(access, lane, access->offsets[lane]);
    origins[lane].may_be_padding = false;
  }
  return true;
}

void undefined_load_lanes(const Access *access) {
  const Instruction *load = access->instruction;
  for (int i = 0; i < load->count; i++)
    undefined_clear(access->frame, load->results[i], access->lanes);
  if (!touches_undefined(access)) return;
  const Launch *launch = access->warp->launch;
  int64_t *extent = launch->state->instructions[index_of(launch, load)].pattern->copied_extent;
  if (!extent[1]) flow_copied_extent(launch->code, load, &extent[0], &extent[1]);
  int64_t start = extent[0], end = extent[1];
  if (load_unwritten(access, start, end)) return;
  FOR_LANES(access->lanes)
  for (int i = 0; i < load->count; i++) {
    uint64_t offset = access->offsets[lane] + (uint64_t)i * load->type.bytes;
    if (!is_undefined(access, offset)) continue;
    Origin origin = origin_at(access, lane, offset);
    bool is_quotient = launch->code->instructions[origin.instruction].kind == DO_COMPUTE;
    origin.may_be_padding = !is_quotient && has_written_neighbour(access, lane, start, end);
    undefined_set(access->warp, access->frame, load->results[i], lane, origin);
  }
}

static void store_undefined(const Access *access, Lanes lane, uint64_t offset, Origin origin) {
  MemoryObject *object = access->object;
  Launch *launch = access->warp->launch;
  uint32_t bytes = access->instruction->type.bytes;
  if (object->allocation && !origin.may_be_padding) {
    access->warp->launch->observer->undefined_is_used(access->warp, access->frame,
                                                      access->instruction, lane, origin);
    return;
  }
  if (!object->undefined) return;
  mark_unwritten(object, offset, bytes);
  if (object->allocation) return;
  if (!object->origins) // A frame outlives the launch.
    object->origins =
        object->lane_stride
            ? ARENA_ARRAY(&launch->state->arena, Origin, object->lane_stride * WARP_SIZE / 4)
            : ARENA_ARRAY(&launch->arena, Origin, (object->size + 3) / 4);
  object->origins[offset / 4] = object->origins[(offset + bytes - 1) / 4] = origin;
}

static void mark_written(const Access *access) {
  uint8_t *map = access->object->undefined;
  uint32_t bytes = access->bytes;
  if (!access->object->lane_stride) extend_written(access->object);
  if (access->followers && is_one_range(access->lanes, access->followers)) {
    for (uint64_t index = access->start / 64; 64 * index < access->end; index++) {
      uint64_t word =
          htole64(word_at(map, index) & ~bits_in_range(access->start, access->end, index));
      memcpy(map + 8 * index, &word, sizeof word);
    }
  } else if (bytes == 16) {
    FOR_LANES(access->lanes)
    map[access->offsets[lane] / 8] = map[access->offsets[lane] / 8 + 1] = 0;
  } else {
    FOR_LANES(access->lanes) mark(map, access->offsets[lane], bytes, false);
  }
}

void undefined_store_lanes(const Access *access) {
  const Instruction *store = access->instruction;
  const Frame *frame = access->frame;
  if (!undefined_is_ruled_out(access)) mark_written(access);
  for (int i = 0; frame->has_undefined && i < store->count; i++) {
    Slot value = store->sources[1 + i];
    FOR_LANES(access->lanes & undefined_lanes(frame, value))
    store_undefined(access, lane, access->offsets[lane] + (uint64_t)i * store->type.bytes,
                    frame->origins[value][lane]);
  }
}

void undefined_mark_in_flight(Launch *launch, MemoryObject *object, uint64_t offset, uint32_t bytes,
                              bool is_in_flight) {
  if (!is_in_flight) {
    mark(object->undefined, offset, bytes, false);
    return;
  }
  mark_unwritten(object, offset, bytes);
  if (!object->origins)
    object->origins = ARENA_ARRAY(&launch->arena, Origin, (object->size + 3) / 4);
  object->origins[offset / 4] = (Origin){.is_in_flight = true};
}

void undefined_atomic(const Access *access) {
  const Instruction *atomic = access->instruction;
  for (int i = 1; i <= 2; i++)
    undefined_use(access->warp, access->frame, atomic, atomic->sources[i], access->lanes);
  undefined_clear(access->frame, atomic->results[0], access->lanes);
  if (!touches_undefined(access)) return;
  FOR_LANES(access->lanes) {
    uint64_t offset = access->offsets[lane];
    if (!is_undefined(access, offset)) continue;
    Origin origin = origin_at(access, lane, offset);
    if (atomic->combination == COMBINE_EXCHANGE)
      undefined_set(access->warp, access->frame, atomic->results[0], lane, origin);
    else
      access->warp->launch->observer->undefined_is_used(access->warp, access->frame, atomic, lane,
                                                        origin);
    mark(access->object->undefined, offset, access->bytes, false);
  }
}
