#include "emulator/speed/banks.h"

#include <math.h>

enum { GROUP_BITS = 4, TABLE_BITS = 7 };

/** The words of one group that the running warp has accessed in one way. */
typedef struct {
  uint64_t key, turn;
  uint32_t words;
} Group;

static Group table[1 << TABLE_BITS];
static uint64_t turn;

void banks_begin_turn(void) {
  turn++;
}

/** How many words of the group this access follows; 0 if it cannot be joined to any. */
static int words_before(const Access *access, const Pattern *pattern, uint64_t address) {
  if (access->bytes != 1 << WORD_BITS || access->instruction->is_volatile ||
      pattern->distance_bits % (1 << GROUP_BITS))
    return 0;
  uint64_t key = 2 * (address >> GROUP_BITS) + (access->instruction->kind == DO_STORE);
  uint32_t word = 1u << (address >> WORD_BITS & 3);
  Group *group = &table[key * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS)];
  if (group->key != key || group->turn != turn || group->words & word)
    *group = (Group){key, turn, 0};
  group->words |= word;
  return __builtin_popcount(group->words) - 1;
}

void banks_follow(const Access *access, const Pattern *pattern, uint64_t address,
                  AccessProfile *profile) {
  uint32_t phase = address % (1 << WORD_BITS);
  double passes = pattern->wavefronts[phase], fewest = pattern->ideal_wavefronts[phase];
  int before = words_before(access, pattern, address);
  // The first word is charged with all that the whole group may need.
  bool may_lead =
      !before && access->bytes == 1 << WORD_BITS && !(pattern->distance_bits % (1 << GROUP_BITS));
  if (may_lead) fewest = fmin(passes, ceil(4.0 * lane_count(pattern->leaders) / BANKS));
  if (before) passes = fewest = before == 2 && passes < 2;
  profile->merged += before > 0;
  profile->l1_cycles.actual += passes;
  profile->l1_cycles.ideal += fewest;
}
