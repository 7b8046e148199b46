#include "emulator/checks/arithmetic.h"

#include "emulator/checks/notes.h"
#include "emulator/execute/findings.h"
#include "emulator/execute/undefined.h"

#include <math.h>

enum {
  /** An unsigned sum of larger values is most likely a checksum, or takes something away. */
  LARGEST_UNSIGNED_ADDEND = 1 << 24,
  /** A float has stopped growing once it has lost so many addends, and so many thousandths. */
  LEAST_LOST_ADDENDS = 1000,
  LEAST_LOST_THOUSANDTHS = 1,
};

/** One operation of one lane, on values of the source's type. */
typedef struct {
  KernelCause cause; /**< 0 if nothing is wrong with it */
  int64_t left, right;
} Operands;

static bool fits(int64_t value, PtxType type) {
  return (int64_t)extend((uint64_t)value, type) == value;
}

static Operands judge_sum(int64_t a, int64_t b, PtxType type) {
  int64_t sum;
  bool overflows = __builtin_add_overflow(a, b, &sum) || !fits(sum, type);
  return (Operands){overflows ? CAUSE_SUM_OVERFLOWS : 0, a, b};
}

static Operands judge_product(int64_t a, int64_t b, PtxType type) {
  int64_t product;
  bool overflows = __builtin_mul_overflow(a, b, &product) || !fits(product, type);
  return (Operands){overflows ? CAUSE_PRODUCT_OVERFLOWS : 0, a, b};
}

static Operands judge_lane(const Instruction *instruction, const Row *const rows[3], Lanes lane) {
  PtxType type = instruction->source_type;
  int64_t a = (int64_t)extend(row_get(rows[0], instruction->layout, lane), type);
  if (instruction->watched == WATCH_SHIFT)
    return judge_product(a, (int64_t)(1ull << rows[1]->u32[lane] % 64), type);
  int64_t b = (int64_t)extend(row_get(rows[1], instruction->layout, lane), type);
  if (instruction->watched == WATCH_SUM) return judge_sum(a, b, type);
  Operands product = judge_product(a, b, type);
  if (instruction->watched == WATCH_PRODUCT ||
      (instruction->watched == WATCH_SUM_AFTER_PRODUCT && product.cause))
    return product;
  return judge_sum((int64_t)extend((uint64_t)a * (uint64_t)b, type),
                   (int64_t)extend(row_get(rows[2], instruction->layout, lane), type), type);
}

/** The quick test, which clears nearly all work on ints: their sizes leave room for the result. */
VECTORISED static bool is_far_from_overflow(WatchedOperation operation, const Row *const rows[3]) {
  uint32_t a = 1, b = 1, c = 1; // the bits that each operand needs, in any lane
  FOR_ALL_LANES {
    a |= (uint32_t)(rows[0]->s32[lane] ^ rows[0]->s32[lane] >> 31);
    b |= (uint32_t)(rows[1]->s32[lane] ^ rows[1]->s32[lane] >> 31);
    c |= (uint32_t)(rows[2]->s32[lane] ^ rows[2]->s32[lane] >> 31);
  }
  if (operation == WATCH_SUM) return (uint64_t)a + b < INT32_MAX;
  if (operation == WATCH_SHIFT) return b < 31 && ((uint64_t)a + 1) << b < INT32_MAX;
  return ((uint64_t)a + 1) * ((uint64_t)b + 1) + c < INT32_MAX;
}

static void report(Warp *warp, Lanes lane, const Instruction *instruction, Operands operands) {
  if (findings_on_line(warp->launch, KIND_BAD_ARITHMETIC, instruction)) return;
  TraceFinding *record =
      findings_add(warp, lane, instruction, KIND_BAD_ARITHMETIC, operands.cause, NULL);
  record->numbers[0] = operands.left;
  record->numbers[1] = operands.right;
  record->numbers[2] = instruction->source_type.bytes;
  record->numbers[3] = instruction->source_type.letter == 'u';
}

void arithmetic_check(Warp *warp, const Frame *frame, const Instruction *instruction, Lanes lanes) {
  const Row *rows[3];
  for (int i = 0; i < 3; i++) {
    rows[i] = source_row(warp->launch->code, frame, instruction->sources[i]);
    lanes &= ~undefined_lanes(frame, instruction->sources[i]);
  }
  if (instruction->source_type.bytes == 4 && is_far_from_overflow(instruction->watched, rows))
    return;
  FOR_LANES(lanes) {
    Operands operands = judge_lane(instruction, rows, lane);
    if (!operands.cause) continue;
    report(warp, lane, instruction, operands);
    return;
  }
}

/** Any float sum rounds small addends away. It matters once they come to a share of the sum. */
static void count_lost_addend(const Access *access, Lanes lane, float sum, float addend) {
  LostAddends *lost = &access->warp->launch->notes->lost;
  if (addend == 0 || !isfinite(sum)) return;
  if (lost->address != lane_address(access, lane))
    *lost = (LostAddends){.address = lane_address(access, lane)};
  lost->total += addend;
  if (++lost->count >= LEAST_LOST_ADDENDS &&
      1000 * fabs(lost->total) >= LEAST_LOST_THOUSANDTHS * fabsf(sum))
    report(access->warp, lane, access->instruction,
           (Operands){CAUSE_FLOAT_SUM_STALLS, (int64_t)lost->count, 0});
}

static void check_integer_updates(const Access *access, const Row *old, const Row *addend) {
  const Instruction *atomic = access->instruction;
  const Launch *launch = access->warp->launch;
  PtxType type = atomic->source_type;
  if (type.letter == 's' && is_far_from_overflow(WATCH_SUM, (const Row *[]){old, addend, addend}))
    return;
  bool *wraps = &launch->state->notes->wraps[index_of(launch, atomic)];
  FOR_LANES(access->lanes) *wraps |=
      type.letter == 'u' && addend->u32[lane] > LARGEST_UNSIGNED_ADDEND;
  FOR_LANES(*wraps ? 0 : access->lanes) {
    Operands operands = judge_sum((int64_t)extend(old->u32[lane], type),
                                  (int64_t)extend(addend->u32[lane], type), type);
    if (operands.cause) report(access->warp, lane, atomic, operands);
  }
}

void arithmetic_check_updates(const Access *access, Lanes changed) {
  const Instruction *atomic = access->instruction;
  const Row *old = &access->frame->rows[atomic->results[0]];
  const Row *addend = source_row(access->warp->launch->code, access->frame, atomic->sources[1]);
  if (atomic->source_type.letter != 'f') {
    check_integer_updates(access, old, addend);
    return;
  }
  FOR_LANES(access->lanes & ~changed) {
    count_lost_addend(access, lane, old->f32[lane], addend->f32[lane]);
  }
}
