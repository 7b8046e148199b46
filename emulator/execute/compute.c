#include "emulator/execute/compute.h"

#include "emulator/decode/arithmetic.h"
#include "emulator/execute/observer.h"
#include "emulator/execute/undefined.h"

#include <string.h>

static inline uint64_t uniform_special(const Warp *warp, const Frame *frame,
                                       const Instruction *instruction, Lanes lanes) {
  const DeviceLaunch *request = warp->launch->request;
  int variant = instruction->variant;
  if (variant < SPECIAL_BLOCK_SIZE) return warp->block->index[variant - SPECIAL_BLOCK];
  if (variant < SPECIAL_GRID_SIZE) return request->block[variant - SPECIAL_BLOCK_SIZE];
  if (variant < SPECIAL_LANE) return request->grid[variant - SPECIAL_GRID_SIZE];
  switch (variant) {
  case SPECIAL_WARP: return warp->first_thread / WARP_SIZE;
  case SPECIAL_ACTIVE_LANES: return lanes;
  case SPECIAL_DYNAMIC_BYTES: return request->dynamic_shared_bytes;
  case SPECIAL_IS_COOPERATIVE: return request->is_cooperative;
  case SPECIAL_FRAME: return zone_address(frame->depth) + (uint64_t)instruction->offset;
  default: return 0;
  }
}

/** Each reading moves the clock on, so that a loop which waits for it ends soon. */
static uint64_t read_clock(Launch *launch) {
  static uint64_t ticks;
  observer_reach_out(launch);
  launch->has_side_effects = true;
  return ticks += 1000;
}

/** Reads an argument of the kernel or a special register, for all lanes. */
VECTORISED static void read_input(Warp *warp, Frame *frame, const Instruction *instruction,
                                  Lanes lanes, Row *row) {
  int variant = instruction->variant, layout = instruction->layout;
  uint64_t value;
  if (instruction->kind == DO_PARAMETER) {
    memcpy(&value, warp->launch->arguments.bytes + instruction->offset, sizeof value);
    value = extend(value, instruction->type);
  } else if (variant < SPECIAL_BLOCK) {
    const Row *indices =
        &warp->launch->thread_indices[warp->first_thread / WARP_SIZE * 3 + variant];
    FOR_ALL_LANES row->u32[lane] = indices->u32[lane];
    return;
  } else if (variant == SPECIAL_LANE || variant == SPECIAL_LANES_BELOW) {
    FOR_ALL_LANES row_set(row, layout, lane,
                          variant == SPECIAL_LANE ? (Lanes)lane : LANE_BITS[lane] - 1);
    return;
  } else {
    value = variant == SPECIAL_CLOCK ? read_clock(warp->launch)
                                     : uniform_special(warp, frame, instruction, lanes);
  }
  row_fill(row, layout, value);
}

VECTORISED void compute_commit(Frame *frame, const Instruction *instruction, Lanes lanes) {
  row_blend(&frame->rows[instruction->results[0]], frame->rows, instruction->layout, lanes);
}

void compute_row(Warp *warp, Frame *frame, const Instruction *instruction, Lanes lanes,
                 bool is_in_place) {
  const Slot *sources = instruction->sources;
  Row *row = &frame->rows[is_in_place ? instruction->results[0] : 0];
  if (instruction->kind == DO_COMPUTE) {
    const Code *code = warp->launch->code;
    const bool is_division = instruction->watched == WATCH_DIVISION;
    if (instruction->watched && !is_division)
      warp->launch->observer->arithmetic_begins(warp, frame, instruction, lanes);
    if (frame->has_undefined) undefined_compute(warp, frame, instruction, lanes);
    if (is_division) undefined_divide(warp, frame, instruction, lanes);
    instruction->operation(row, source_row(code, frame, sources[0]),
                           source_row(code, frame, sources[1]), source_row(code, frame, sources[2]),
                           instruction, lanes);
  } else {
    undefined_clear(frame, instruction->results[0], lanes);
    read_input(warp, frame, instruction, lanes, row);
  }
  if (!is_in_place) compute_commit(frame, instruction, lanes);
}
