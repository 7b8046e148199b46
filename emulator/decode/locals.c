#include "emulator/decode/locals.h"

#include <string.h>

/** What a register may point into: nothing local, the array at (value - 1), or several. */
typedef uint32_t Target;
static const Target SEVERAL = UINT32_MAX;

typedef struct {
  const PtxSymbol *block;   /**< that holds all the arrays */
  Target *targets;          /**< by slot */
  uint32_t *offsets, count; /**< of the arrays in the block */
} Arrays;

static bool is_named(const PtxOperand *operand, const char *name) {
  return operand->kind == PTX_SYMBOL && strcmp(operand->symbol->name, name) == 0;
}

static Target either(Target a, Target b) {
  return !a || a == b ? b : b ? SEVERAL : a;
}

static bool is_made_local(const PtxFunction *source, const PtxOperand *address) {
  for (const PtxStatement *at = source->statements;
       at < source->statements + source->statement_count; at++)
    if (at->operand_count == 2 && strncmp(at->opcode, "cvta.to.local.", 14) == 0 &&
        at->operands[1].kind == PTX_SYMBOL && at->operands[1].symbol == address->symbol &&
        at->operands[1].element == address->element)
      return true;
  return false;
}

/** clang writes `mov %SPL, block`, then `add r, %SPL, offset` for each array. A generic address,
 * from %SP, is known to be an array's start only if it is then made a local one. */
static void find_arrays(Arena *scratch, const Decoder *decoder, const uint32_t *starts,
                        Arrays *arrays) {
  const PtxFunction *source = decoder->function->symbol->function;
  for (uint32_t i = 0; i < source->statement_count; i++) {
    const PtxStatement *statement = &source->statements[i];
    const PtxOperand *operands = statement->operands;
    if (statement->operand_count < 2 || starts[i] == starts[i + 1]) continue;
    Target *target = &arrays->targets[decoder->code[starts[i + 1] - 1].results[0]];
    if (is_named(&operands[0], "%SPL") && operands[1].kind == PTX_SYMBOL &&
        operands[1].symbol->kind == PTX_LOCAL)
      arrays->block = operands[1].symbol;
    if (is_named(&operands[0], "%SP")) continue;
    bool is_generic = is_named(&operands[1], "%SP");
    if (!arrays->block || !(is_generic || is_named(&operands[1], "%SPL"))) continue;
    bool is_start = (!is_generic || is_made_local(source, &operands[0])) &&
                    statement->operand_count == 3 && strncmp(statement->opcode, "add.", 4) == 0 &&
                    operands[2].kind == PTX_NUMBER && operands[2].bits < ptx_bytes(arrays->block);
    *target = either(*target, is_start ? (Target)operands[2].bits + 1 : SEVERAL);
    if (is_start)
      *ARENA_APPEND(scratch, arrays->offsets, arrays->count) = (uint32_t)operands[2].bits;
  }
}

static void follow_addresses(const Decoder *decoder, Target *targets) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Instruction *at = decoder->code; at < decoder->code + decoder->instruction_count;
         at++) {
      if (at->kind != DO_COMPUTE || at->layout == ROW_PREDICATE) continue;
      Target target = targets[at->results[0]];
      for (int i = 0; i < MAX_SOURCES; i++)
        if (at->sources[i] > 0) target = either(target, targets[at->sources[i]]);
      has_grown |= target != targets[at->results[0]];
      targets[at->results[0]] = target;
    }
  }
}

static void bound_access(const DeviceModule *module, const Arrays *arrays, Instruction *access) {
  Target target = arrays->targets[access->sources[0]];
  if (!target || target == SEVERAL) return;
  uint32_t start = target - 1, end = (uint32_t)ptx_bytes(arrays->block);
  for (uint32_t i = 0; i < arrays->count; i++)
    if (arrays->offsets[i] > start && arrays->offsets[i] < end) end = arrays->offsets[i];
  access->array_start = module->bindings[arrays->block->index].number + start;
  access->array_bytes = end - start;
}

void locals_bound(Decoder *decoder, const uint32_t *starts) {
  if (!decoder->function->local_bytes) return;
  Arena scratch = {0};
  Arrays arrays = {.targets = ARENA_ARRAY(&scratch, Target, decoder->function->row_count)};
  find_arrays(&scratch, decoder, starts, &arrays);
  if (arrays.block && arrays.count > 1) {
    follow_addresses(decoder, arrays.targets);
    for (Instruction *at = decoder->code; at < decoder->code + decoder->instruction_count; at++)
      if (at->window == WINDOW_LOCAL && at->sources[0] > 0)
        bound_access(decoder->module, &arrays, at);
  }
  arena_free(&scratch);
}
