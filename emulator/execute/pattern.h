/** @file
 * The shape of one warp's addresses, and what it costs in sectors and bank conflicts.
 *
 * Most instructions use the same shape every time, at another place. Each keeps its last shape, so
 * bounds, alignment and counters are worked out once, not for every lane of every request.
 */
#ifndef EMULATOR_EXECUTE_PATTERN_H
#define EMULATOR_EXECUTE_PATTERN_H

#include "emulator/execute/state.h"

enum { SECTOR_BITS = 5, SECTOR_BYTES = 1 << SECTOR_BITS, WORD_BITS = 2, BANKS = 32 };

/** The addresses of one request, relative to its first. */
typedef struct Pattern {
  int64_t distances[WARP_SIZE]; /**< from the first lane's address; 0 for idle lanes */
  Lanes lanes;
  Lanes leaders;   /**< the first lane at each address */
  Lanes trailers;  /**< and the last */
  Lanes followers; /**< whose bytes come right after those of the lane before */
  Lanes repeaters; /**< whose address is that of the lane before */
  int64_t lowest, highest;
  int64_t copied_extent[2];  /**< of its load, by flow_copied_extent(); zeros until needed */
  uint64_t distance_bits;    /**< all distances, or-ed together */
  uint64_t last_start, leap; /**< of its last request, and how far that lay beyond the one before */
  MemoryObject *object;      /**< the global object of the last request in this launch */
  /** The costs, by the place of the first lane within a sector or a word. They are 0 until known.
   */
  uint8_t sectors[SECTOR_BYTES], wavefronts[1 << WORD_BITS], ideal_wavefronts[1 << WORD_BITS];
} Pattern;

/** In a block that is 8 or 16 threads wide, the pieces of a warp are regular where the whole is
 * not. */
enum { PIECE_LANES = 8, PIECE_STARTS = 0x01010101 };

/** Runs a statement with `first` set to the first lane of each piece. */
#define FOR_PIECES for (size_t first = 0; first < WARP_SIZE; first += PIECE_LANES)

/** Whether all @p lanes are active, and each either starts a piece or is among @p regular. */
static inline bool fills_pieces(Lanes lanes, Lanes regular) {
  return lanes == ALL_LANES && (regular | PIECE_STARTS) == ALL_LANES;
}

/** Works out all else from the lanes and their distances, for accesses of @p bytes. */
void pattern_analyse(Pattern *pattern, uint32_t bytes);

/** Makes @p pattern that of some lanes' addresses. */
static inline void pattern_update(Pattern *pattern, const Row *addresses, Lanes lanes,
                                  uint32_t bytes) {
  uint64_t first = addresses->u64[first_lane(lanes)], difference = lanes ^ pattern->lanes;
  if (lanes == ALL_LANES) {
    FOR_ALL_LANES {
      difference |= (addresses->u64[lane] - first) ^ (uint64_t)pattern->distances[lane];
    }
    if (!difference) return;
  }
  FOR_ALL_LANES {
    uint64_t distance =
        (addresses->u64[lane] - first) & -(uint64_t)((lanes & LANE_BITS[lane]) != 0);
    difference |= distance ^ (uint64_t)pattern->distances[lane];
    pattern->distances[lane] = (int64_t)distance;
  }
  pattern->lanes = lanes;
  if (difference) pattern_analyse(pattern, bytes);
}

/** Whether a request is one range of global memory, pages beyond the last, as in a loop over the
 * grid. The processor does not foresee those. If so, @p offset gets the start of one soon to come.
 */
static inline bool pattern_foresees(const Pattern *pattern, const Access *access,
                                    uint64_t *offset) {
  enum { LEAST_LEAP = 4096, LEAPS_AHEAD = 3 };
  *offset = access->start + LEAPS_AHEAD * pattern->leap;
  return pattern->leap >= LEAST_LEAP && access->followers == ALL_LANES << 1 &&
         *offset < access->object->size;
}

/** Works out the wavefronts of accesses of @p bytes, the first of them @p phase into a word. */
void pattern_count_banks(Pattern *pattern, uint32_t phase, uint32_t bytes, bool is_load);

/** Works out the sectors, with the first lane @p phase bytes into one. */
void pattern_count_sectors(Pattern *pattern, uint32_t phase);

#endif
