#include "emulator/execute/pattern.h"

#include <string.h>

/** Takes the lanes with another key out of each lane's @p equals. Comparing all pairs in vectors is
 * quicker than a hash table, whose branches cannot be predicted. */
static inline void keep_equals(Lanes equals[WARP_SIZE], const uint32_t keys[WARP_SIZE]) {
  Lanes found[WARP_SIZE] = {0};
  _Pragma("GCC unroll 32") for (int other = WARP_SIZE - 1; other >= 0; other--) FOR_ALL_LANES {
    found[lane] += found[lane] + (keys[lane] == keys[other]);
  }
  FOR_ALL_LANES {
    equals[lane] &= found[lane];
  }
}

/** Groups the lanes by their aligned piece of 2 to the power @p bits bytes.
 * @return the first lane of each group; @p trailers gets the last */
VECTORISED static Lanes group(const Pattern *pattern, uint32_t phase, int bits, Lanes *trailers) {
  Lanes equals[WARP_SIZE], leaders = 0, last = 0;
  FOR_ALL_LANES {
    equals[lane] = pattern->lanes;
  }
  bool is_wide = (uint64_t)pattern->highest - (uint64_t)pattern->lowest > INT32_MAX;
  for (int shift = bits; shift <= bits + 32 * is_wide; shift += 32) {
    uint32_t keys[WARP_SIZE];
    FOR_ALL_LANES {
      keys[lane] = (uint32_t)(((uint64_t)pattern->distances[lane] + phase) >> shift);
    }
    keep_equals(equals, keys);
  }
  FOR_ALL_LANES {
    Lanes bit = LANE_BITS[lane];
    leaders |= bit & -(Lanes)((equals[lane] & (bit - 1)) == 0);
    last |= bit & -(Lanes)((equals[lane] & -bit) == bit);
  }
  *trailers = last;
  return leaders & pattern->lanes;
}

/** How many aligned pieces of 2 to the power @p bits bytes the lanes reach; 0 if they lie too far
 * apart to be counted in one word. Idle lanes count as the first. */
ALWAYS_INLINE uint32_t count_near_pieces(const Pattern *pattern, uint32_t phase, int bits) {
  uint64_t base = ((uint64_t)pattern->lowest + phase) >> bits << bits, pieces = 0;
  if (((uint64_t)pattern->highest + phase - base) >> bits >= 64) return 0;
  FOR_ALL_LANES pieces |= (uint64_t)1
                          << (((uint64_t)pattern->distances[lane] + phase - base) >> bits);
  return (uint32_t)__builtin_popcountll(pieces);
}

VECTORISED void pattern_analyse(Pattern *pattern, uint32_t bytes) {
  const int64_t *distances = pattern->distances;
  int64_t lowest = 0, highest = 0;
  uint64_t bits = 0, followers = 0, repeaters = 0;
  FOR_ALL_LANES {
    lowest = distances[lane] < lowest ? distances[lane] : lowest;
    highest = distances[lane] > highest ? distances[lane] : highest;
    bits |= (uint64_t)distances[lane];
  }
  for (int lane = 1; lane < WARP_SIZE; lane++) {
    uint64_t step = (uint64_t)distances[lane] - (uint64_t)distances[lane - 1];
    followers |= LANE_BITS[lane] & -(uint64_t)(step == bytes);
    repeaters |= LANE_BITS[lane] & -(uint64_t)(step == 0);
  }
  Lanes lanes = pattern->lanes;
  pattern->lowest = lowest, pattern->highest = highest, pattern->distance_bits = bits;
  pattern->followers = (Lanes)followers & lanes & lanes << 1;
  pattern->repeaters = (Lanes)repeaters & lanes & lanes << 1;
  memset(pattern->sectors, 0, sizeof pattern->sectors);
  memset(pattern->wavefronts, 0, sizeof pattern->wavefronts);
  if (lowest == highest) {
    pattern->leaders = lanes & -lanes;
    pattern->trailers = 1u << (WARP_SIZE - 1 - __builtin_clz(lanes));
  } else if (is_one_range(lanes, pattern->followers) ||
             count_near_pieces(pattern, 0, __builtin_ctz(bytes)) == lane_count(lanes)) {
    pattern->leaders = pattern->trailers = lanes;
  } else {
    pattern->leaders = group(pattern, 0, 0, &pattern->trailers);
  }
}

/** Whether each two lanes whose numbers differ in @p bit have one address, if both take part. */
static bool is_paired(const Pattern *pattern, Lanes bit) {
  FOR_LANES(pattern->lanes) {
    if (pattern->lanes >> (lane ^ bit) & 1 &&
        pattern->distances[lane] != pattern->distances[lane ^ bit])
      return false;
  }
  return true;
}

/** A bank serves one word a pass, to all of @p lanes that want it. */
static uint8_t count_passes(const Pattern *pattern, Lanes lanes, uint32_t phase) {
  int64_t wanted[BANKS][WARP_SIZE];
  uint8_t counts[BANKS] = {0}, most = 0;
  FOR_LANES(lanes) {
    // Wide values are aligned, so the banks of their first words stand for all.
    int64_t word = (pattern->distances[lane] + phase) >> WORD_BITS;
    uint32_t bank = (uint64_t)word % BANKS, seen = 0;
    while (seen < counts[bank] && wanted[bank][seen] != word) seen++;
    if (seen == counts[bank]) wanted[bank][counts[bank]++] = word;
    most = counts[bank] > most ? counts[bank] : most;
  }
  return most;
}

/** Values of 8 or 16 bytes are served half or a quarter of a warp at a time. A load serves twice as
 * many lanes if they come in pairs with one address. */
void pattern_count_banks(Pattern *pattern, uint32_t phase, uint32_t bytes, bool is_load) {
  uint32_t together = bytes <= 4 ? WARP_SIZE : (BANKS << WORD_BITS) / bytes;
  if (bytes > 4 && is_load && (is_paired(pattern, 1) || is_paired(pattern, 2))) together *= 2;
  // Words that lie within one round of the banks cannot conflict.
  bool is_near = pattern->highest - pattern->lowest + (bytes < 4 ? 4 : bytes) <= BANKS << WORD_BITS;
  pattern->wavefronts[phase] = pattern->ideal_wavefronts[phase] = 0;
  for (uint32_t first = 0; first < WARP_SIZE; first += together) {
    Lanes lanes = pattern->lanes & ALL_LANES >> (WARP_SIZE - together) << first;
    if (!lanes) continue;
    pattern->wavefronts[phase] += is_near ? 1 : count_passes(pattern, lanes, phase);
    pattern->ideal_wavefronts[phase]++;
  }
}

VECTORISED void pattern_count_sectors(Pattern *pattern, uint32_t phase) {
  Lanes unused;
  uint32_t sectors = count_near_pieces(pattern, phase, SECTOR_BITS);
  pattern->sectors[phase] =
      (uint8_t)(sectors ? sectors : lane_count(group(pattern, phase, SECTOR_BITS, &unused)));
}
