/** @file
 * What the code shows of an instruction's purpose, by following its result through the registers.
 * Each answer is worked out when first asked for, which for most instructions is never.
 */
#ifndef EMULATOR_DECODE_FLOW_H
#define EMULATOR_DECODE_FLOW_H

#include "emulator/decode/code.h"

typedef enum {
  TRAIT_KNOWN = 1,
  TRAIT_USED = 2,           /**< something reads the result */
  TRAIT_STEERS = 4,         /**< the result decides a branch */
  TRAIT_TENTATIVE = 8,      /**< a plain load that only prepares for an atomic, or awaits one */
  TRAIT_UPDATE = 16,        /**< the load or the store of something like `*sum += x` */
  TRAIT_IN_TIGHT_LOOP = 32, /**< the load of a loop that copies bytes */
  TRAIT_POLLS = 64,         /**< a volatile or atomic read of a flag that a loop waits for */
  TRAIT_TESTED = 128,       /**< the result is compared with something */
  TRAIT_SEEDS_SWAP = 256,   /**< a load whose value a compare-and-swap expects */
} Trait;

/** Works out the traits of a load, store or atomic, and keeps them in Code::known_traits. */
int flow_analyse(const Code *code, const Instruction *instruction);

/** Whether a load, store or atomic has a trait, or one of several. */
static inline bool flow_has(const Code *code, const Instruction *instruction, int trait) {
  int known = code->known_traits[instruction - code->instructions];
  return (known ? known : flow_analyse(code, instruction)) & trait;
}

/** The bytes, relative to a load's own, that the same expression loads: a whole struct's. */
void flow_copied_extent(const Code *code, const Instruction *load, int64_t *start, int64_t *end);

/** Whether the first atomic after a read, of those at the address of @p atomic, has its result
 * tested. That test then decides, and the read only saves a try. */
bool flow_is_tested_again(const Code *code, const Instruction *read, const Instruction *atomic);

/** Whether a block barrier lies between two instructions, in the order of the code. */
bool flow_has_barrier_between(const Instruction *first, const Instruction *last);

/** Whether one loop holds two instructions, which are given in the order of the code. */
bool flow_share_loop(const Code *code, const Instruction *first, const Instruction *last);

/** Whether @p store is an asynchronous copy's, and @p read follows a wait with no barrier between.
 */
bool flow_reads_copy_before_barrier(const Code *code, const Instruction *store,
                                    const Instruction *read);

#endif
