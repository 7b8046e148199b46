#include "emulator/decode/decode_control.h"

#include "emulator/decode/maths.h"
#include "emulator/decode/packed.h"

#include <string.h>

static const PtxType U32 = {'u', 4}, PREDICATE = {'p', 1};

/** The functions of the C library that are not maths, with the layouts of result and arguments. */
static const struct {
  const char *name, *layouts;
} SERVICES[] = {[SERVICE_PRINTF] = {"vprintf", "488"},  [SERVICE_ASSERT] = {"assert", "48848"},
                [SERVICE_MALLOC] = {"malloc", "88"},    [SERVICE_FREE] = {"free", "48"},
                [SERVICE_LAUNCH] = {"launch", "48884"}, [SERVICE_OVERRUN] = {"overrun", "44"}};

static Slot source(Decoder *decoder, uint32_t index, PtxType type) {
  return decoder_source(decoder, decoder_operand(decoder, index), type);
}

void decode_branch(Decoder *decoder) {
  const PtxOperand *label = decoder_operand(decoder, 0);
  decoder_take(decoder, "uni");
  if (!decoder_require(decoder, label->kind == PTX_SYMBOL && label->symbol->kind == PTX_LABEL))
    return;
  Instruction instruction = decoder_instruction(DO_BRANCH, 0);
  instruction.target = label->symbol->statement;
  decoder_emit(decoder, instruction);
}

void decode_end(Decoder *decoder) {
  char first = decoder->opcode[0];
  decoder_take(decoder, "uni");
  decoder_emit(decoder, decoder_instruction(first == 'r'   ? DO_RETURN
                                            : first == 'e' ? DO_EXIT
                                                           : DO_TRAP,
                                            0));
}

static CallValue passed_item(Decoder *decoder, const PtxOperand *list, uint32_t index) {
  const PtxOperand *item = decoder_item(decoder, list, index);
  if (!decoder_require(decoder, item->kind == PTX_SYMBOL && item->symbol->kind == PTX_PARAMETER))
    return (CallValue){0};
  return decoder_parameter(decoder, item->symbol);
}

/** A function without a body must be one that the executor supplies. */
static void call_external(Decoder *decoder, const char *name, const Signature *call) {
  static const char PREFIX[] = "__emulator_";
  if (strncmp(name, PREFIX, sizeof PREFIX - 1) == 0) name += sizeof PREFIX - 1;
  Instruction instruction = decoder_instruction(DO_COMPUTE, FLOW_MIX);
  const char *layouts = maths_bind(name, &instruction);
  if (!layouts) layouts = packed_bind(name, &instruction);
  for (size_t i = 0; i < sizeof SERVICES / sizeof *SERVICES; i++)
    if (strcmp(name, SERVICES[i].name) == 0) {
      instruction = decoder_instruction(DO_SERVICE, (int)i);
      layouts = SERVICES[i].layouts;
    }
  if (!layouts || strlen(layouts) != call->argument_count + 1) {
    decoder->missing = name;
    decoder->failed = true;
    return;
  }
  instruction.is_function = true;
  instruction.opcode = name;
  instruction.layout = (uint8_t)(layouts[0] - '0');
  instruction.results[0] = call->result.slot;
  for (uint32_t i = 0; i < call->argument_count; i++)
    instruction.sources[i] = call->arguments[i].slot;
  decoder_emit(decoder, instruction);
}

void decode_call(Decoder *decoder) {
  Arena *arena = &decoder->module->arena;
  Signature *call = arena_take(arena, sizeof *call);
  uint32_t has_result = decoder_operand(decoder, 0)->kind == PTX_LIST;
  decoder_take(decoder, "uni");
  if (has_result) call->result = passed_item(decoder, decoder_operand(decoder, 0), 0);
  if (decoder->statement->operand_count > has_result + 1) {
    const PtxOperand *list = decoder_operand(decoder, has_result + 1);
    call->argument_count = list->item_count;
    call->arguments = ARENA_ARRAY(arena, CallValue, list->item_count);
    for (uint32_t i = 0; i < list->item_count; i++)
      call->arguments[i] = passed_item(decoder, list, i);
  }
  const PtxOperand *callee = decoder_operand(decoder, has_result);
  if (callee->kind == PTX_SYMBOL && callee->symbol->kind == PTX_FUNCTION &&
      !callee->symbol->function->has_body) {
    call_external(decoder, callee->symbol->name, call);
    return;
  }
  Instruction instruction = decoder_instruction(DO_CALL, 0);
  instruction.sources[0] = decoder_source(decoder, callee, decoder_type(ROW_WIDE));
  instruction.call = call;
  decoder_emit(decoder, instruction);
}

void decode_barrier(Decoder *decoder) {
  // PTX has no barrier.grid: only the emulator's cooperative_groups.h writes it.
  bool is_of_grid = decoder_take(decoder, "cta grid") == 1;
  decoder_take(decoder, "aligned");
  int form = decoder_take(decoder, "warp red");
  Instruction instruction =
      decoder_instruction(DO_BARRIER, is_of_grid ? BARRIER_OF_GRID : BARRIER_OF_BLOCK);
  decoder_require(decoder, decoder_take(decoder, form == 1 ? "popc" : "sync") == 0);
  decoder_require(decoder, decoder->statement->operand_count == (form == 1 ? 3 : 1));
  if (form == 0) {
    instruction = decoder_instruction(DO_EXCHANGE, EXCHANGE_SYNC);
    instruction.sources[0] = source(decoder, 0, U32);
  } else if (form == 1) {
    instruction.results[0] = decoder_result(decoder, decoder_operand(decoder, 0), ROW_NARROW);
    instruction.sources[0] = source(decoder, 2, PREDICATE);
  }
  decoder_emit(decoder, instruction);
}

/** The variant that the modifiers of a shfl, vote, match or redux choose, or a negative number. */
static int take_exchange(Decoder *decoder, Instruction *instruction) {
  static const struct {
    const char *opcode, *modes;
    ExchangeVariant first;
  } FAMILIES[] = {{"shfl", "idx up down bfly", EXCHANGE_INDEX},
                  {"vote", "ballot any all", EXCHANGE_BALLOT},
                  {"match", "any all", EXCHANGE_MATCH_ANY}};
  for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++)
    if (strcmp(decoder->opcode, FAMILIES[i].opcode) == 0) {
      int mode = decoder_take(decoder, FAMILIES[i].modes);
      return mode < 0 ? mode : (int)FAMILIES[i].first + mode;
    }
  int combination = decoder_take(decoder, "add min max and or xor");
  instruction->combination = (uint8_t)combination;
  return combination < 0 ? combination : EXCHANGE_REDUCE;
}

void decode_exchange(Decoder *decoder) {
  Instruction instruction = decoder_instruction(DO_EXCHANGE, 0);
  int variant = take_exchange(decoder, &instruction);
  PtxType type = decoder->types[0];
  if (!decoder_require(decoder, variant >= 0 && type.letter && decoder_take(decoder, "sync") == 0))
    return;
  bool is_shuffle = variant <= EXCHANGE_BUTTERFLY;
  instruction.variant = (uint8_t)variant;
  instruction.type = type;
  instruction.source_type = variant == EXCHANGE_BALLOT ? PREDICATE : type;
  instruction.layout = (uint8_t)(is_shuffle || type.letter == 'p' ? layout_of(type) : ROW_NARROW);
  instruction.sources[0] = source(decoder, is_shuffle ? 4 : 2, U32);
  instruction.sources[1] = source(decoder, 1, instruction.source_type);
  for (uint32_t i = 2; is_shuffle && i < 4; i++) instruction.sources[i] = source(decoder, i, U32);
  const PtxOperand *results = decoder_operand(decoder, 0);
  instruction.results[0] =
      decoder_result(decoder, decoder_item(decoder, results, 0), instruction.layout);
  if (results->kind == PTX_LIST)
    instruction.results[1] =
        decoder_result(decoder, decoder_item(decoder, results, 1), ROW_PREDICATE);
  decoder_emit(decoder, instruction);
}

void decode_active_mask(Decoder *decoder) {
  Instruction instruction = decoder_instruction(DO_SPECIAL, SPECIAL_ACTIVE_LANES);
  instruction.results[0] = decoder_result(decoder, decoder_operand(decoder, 0), ROW_NARROW);
  decoder_emit(decoder, instruction);
}

void decode_mark(Decoder *decoder) {
  int variant = decoder_take(decoder, "line declare value address");
  if (!decoder_require(decoder, variant >= 0)) return;
  Instruction instruction = decoder_instruction(DO_MARK, variant);
  instruction.target = (uint32_t)decoder_operand(decoder, 0)->bits;
  if (variant >= MARK_VALUE) {
    instruction.layout =
        (uint8_t)decoder_layout(decoder_operand(decoder, 1), decoder_type(ROW_WIDE));
    instruction.sources[0] = source(decoder, 1, decoder_type(instruction.layout));
  }
  decoder_emit(decoder, instruction);
}
