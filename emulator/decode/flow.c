#include "emulator/decode/flow.h"

/** How far to look for the other parts of one expression, in instructions. */
enum { NEARBY = 96, TIGHT_LOOP = 10, LARGEST_BYTEWISE_STRUCT = 1024 };

typedef struct {
  const Instruction *first, *end;
} Span;

static Span span_around(const Code *code, const Instruction *instruction, int64_t reach) {
  const Function *function = &code->functions[instruction->function];
  int64_t index = instruction - code->instructions;
  return (Span){
      code->instructions + (index - reach > function->first ? index - reach : function->first),
      code->instructions + (index + reach < function->end ? index + reach : function->end)};
}

static bool holds(const bool *reached, Slot slot) {
  return slot > 0 && reached[slot];
}

static bool reads_any(const Instruction *instruction, const bool *reached) {
  bool found = false;
  for (int i = 0; i < MAX_SOURCES; i++) found |= holds(reached, instruction->sources[i]);
  return found;
}

static bool passes_any(const Instruction *at, const bool *reached) {
  bool found = false;
  for (uint32_t i = 0; at->kind == DO_CALL && i < at->call->argument_count; i++)
    found |= holds(reached, at->call->arguments[i].slot);
  return found;
}

/** Marks the registers that are computed from a result, in whatever order the code runs. */
static void spread(Span span, const Instruction *origin, bool *reached) {
  for (int i = 0; i < MAX_RESULTS; i++) reached[origin->results[i]] = true;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Instruction *at = span.first; at < span.end; at++) {
      bool passes_on = at->kind == DO_COMPUTE || at->kind == DO_EXCHANGE || at->kind == DO_BARRIER;
      if (passes_on && !reached[at->results[0]] && reads_any(at, reached))
        has_grown = reached[at->results[0]] = true;
    }
  }
}

static bool same_address(const Instruction *a, const Instruction *b) {
  return a->sources[0] == b->sources[0] && a->offset == b->offset;
}

static int traits_of_result(const Code *code, const Instruction *origin) {
  Arena scratch = {0};
  const Function *function = &code->functions[origin->function];
  bool *reached = ARENA_ARRAY(&scratch, bool, function->row_count);
  Span span = span_around(code, origin, code->instruction_count);
  spread(span, origin, reached);
  int traits = 0;
  bool escapes = false, is_changed = false, feeds_swap = false,
       precedes_atomic = origin->is_volatile;
  for (const Instruction *at = span.first; at < span.end; at++) {
    if (holds(reached, at->guard)) traits |= TRAIT_STEERS | TRAIT_USED;
    precedes_atomic |= at > origin && (at->kind == DO_ATOMIC || at->kind == DO_CALL);
    if (at->kind == DO_MARK || (!reads_any(at, reached) && !passes_any(at, reached))) continue;
    traits |= TRAIT_USED;
    if (at->kind == DO_COMPUTE && at->layout == ROW_PREDICATE) traits |= TRAIT_TESTED;
    if (at->kind == DO_ATOMIC && at->combination == COMBINE_COMPARE_AND_SWAP)
      feeds_swap |= holds(reached, at->sources[1]);
    else
      escapes |= at->kind == DO_STORE || at->kind == DO_LOAD || at->kind == DO_ATOMIC;
    is_changed |= at > origin && at->kind == DO_COMPUTE && at->variant != FLOW_COPY;
    if (is_changed && at->kind == DO_STORE && same_address(at, origin) &&
        holds(reached, at->sources[1]))
      traits |= TRAIT_UPDATE;
  }
  // What a function returns may steer its caller.
  if (holds(reached, function->signature.result.slot)) traits |= TRAIT_STEERS | TRAIT_USED;
  if (origin->kind == DO_LOAD && feeds_swap) traits |= TRAIT_SEEDS_SWAP;
  if (origin->kind == DO_LOAD &&
      (feeds_swap || (traits & TRAIT_STEERS && !escapes && precedes_atomic)))
    traits |= TRAIT_TENTATIVE;
  arena_free(&scratch);
  return traits;
}

/** Whether a read steers a loop that waits for it, and so stores nothing; or a loop that works on
 * until one fixed volatile flag says stop. */
static bool waits(const Code *code, const Instruction *read) {
  const Instruction *end = span_around(code, read, code->instruction_count).end, *repeat = read;
  while (repeat < end && (repeat->kind != DO_REPEAT || code->instructions + repeat->target > read))
    repeat++;
  if (repeat == end) return false;
  bool stores = false, moves = false;
  for (const Instruction *at = code->instructions + repeat->target; at < repeat; at++) {
    if (at->kind == DO_BARRIER) return false;
    stores |= at->kind == DO_STORE && at->window != WINDOW_LOCAL;
    moves |= at->results[0] == read->sources[0];
  }
  int traits = traits_of_result(code, read);
  return stores ? !moves && traits & TRAIT_TENTATIVE : traits & TRAIT_STEERS;
}

/** The first look at a flag is often made ahead of the loop, and another after it. */
static bool polls_flag(const Code *code, const Instruction *read) {
  if (!read->is_volatile && read->kind != DO_ATOMIC) return false;
  Span span = span_around(code, read, NEARBY);
  for (const Instruction *at = span.first; at < span.end; at++) {
    bool is_copy = at->line == read->line && at->column == read->column;
    if (at->kind == read->kind && at->is_volatile == read->is_volatile &&
        (is_copy || same_address(at, read)) && waits(code, at))
      return true;
  }
  return false;
}

static bool is_in_tight_loop(const Code *code, const Instruction *instruction) {
  Span span = span_around(code, instruction, TIGHT_LOOP);
  for (const Instruction *at = instruction; at < span.end; at++)
    if (at->kind == DO_REPEAT)
      return code->instructions + at->target >= span.first &&
             code->instructions + at->target <= instruction;
  return false;
}

int flow_analyse(const Code *code, const Instruction *instruction) {
  int traits = TRAIT_KNOWN;
  if (instruction->kind == DO_STORE) {
    for (const Instruction *at = span_around(code, instruction, code->instruction_count).first;
         at < instruction; at++)
      if (at->kind == DO_LOAD && same_address(at, instruction) && flow_has(code, at, TRAIT_UPDATE))
        traits |= TRAIT_UPDATE;
  } else {
    traits |= traits_of_result(code, instruction);
    if (is_in_tight_loop(code, instruction)) traits |= TRAIT_IN_TIGHT_LOOP;
    if (polls_flag(code, instruction)) traits |= TRAIT_POLLS;
  }
  return code->known_traits[instruction - code->instructions] = (uint16_t)traits;
}

void flow_copied_extent(const Code *code, const Instruction *load, int64_t *start, int64_t *end) {
  *start = *end = 0;
  Span span = span_around(code, load, NEARBY);
  for (const Instruction *at = span.first; at < span.end; at++) {
    if (at->kind != DO_LOAD || at->sources[0] != load->sources[0] || at->line != load->line ||
        at->column != load->column)
      continue;
    int64_t from = at->offset - load->offset, to = from + at->count * at->type.bytes;
    if (from < *start) *start = from;
    if (to > *end) *end = to;
  }
  // clang copies a large struct a byte at a time.
  if (*end - *start == 1 && flow_has(code, load, TRAIT_IN_TIGHT_LOOP))
    *start = -(*end = LARGEST_BYTEWISE_STRUCT);
}

bool flow_is_tested_again(const Code *code, const Instruction *read, const Instruction *atomic) {
  if (atomic->function == read->function)
    for (const Instruction *at = read; at < span_around(code, read, code->instruction_count).end;
         at++)
      if (at->kind == DO_ATOMIC && same_address(at, atomic))
        return flow_has(code, at, TRAIT_TESTED);
  return flow_has(code, atomic, TRAIT_TESTED);
}

bool flow_has_barrier_between(const Instruction *first, const Instruction *last) {
  for (; first < last; first++)
    if (first->kind == DO_BARRIER) return true;
  return false;
}

bool flow_share_loop(const Code *code, const Instruction *first, const Instruction *last) {
  for (; last < code->instructions + code->functions[first->function].end; last++)
    if (last->kind == DO_REPEAT && code->instructions + last->target <= first) return true;
  return false;
}

bool flow_reads_copy_before_barrier(const Code *code, const Instruction *store,
                                    const Instruction *read) {
  if (store->kind != DO_STORE || store[1].kind != DO_COPY || store[1].variant != COPY_ISSUE ||
      read->kind != DO_LOAD)
    return false;
  while (read > code->instructions && read->kind != DO_BARRIER && read->kind != DO_COPY) read--;
  return read->kind == DO_COPY && (read->variant == COPY_WAIT || read->variant == COPY_WAIT_ALL);
}
