/** @file
 * Draws the pixels of one module, for the check of `clusters`.
 */
#ifndef CHECKING_PIXEL_MODULES_H
#define CHECKING_PIXEL_MODULES_H

#include "common/random.h"
#include "week02/clusters/clusters.h"

#include <stdbool.h>
#include <stddef.h>

/** The kinds of module. */
typedef enum {
  LONE_PIXELS, /**< no two touch */
  SQUARES,     /**< all pixels of a cluster touch each other */
  EDGES,       /**< the same, on opposite edges */
  STREAKS,     /**< as particles leave them; they may run into each other */
  HOOKS,       /**< rings, combs and a V, whose arms meet far from their ends */
  SNAKE,       /**< one chain that winds through the module */
  LATTICE,     /**< as many clusters as there can be */
  FULL,        /**< every pixel */
  MIXED,       /**< streaks, with one module in 16 far busier than the others */
  MOSTLY_EMPTY,
  SAME_CORNER, /**< mostly empty; the others have their pixels in the same few places */
} ModuleKind;

/** The pixels that have fired, as row * SIDE + column. */
typedef struct {
  bool has_fired[SIDE * SIDE];
  int places[SIDE * SIDE], count;
} Module;

static inline void fire(Module *module, int row, int column) {
  if (row < 0 || row >= SIDE || column < 0 || column >= SIDE) return;
  int place = row * SIDE + column;
  if (!module->has_fired[place]) module->places[module->count++] = place;
  module->has_fired[place] = true;
}

// The 15 patterns of a square of 2 by 2 take turns, from the pairs on. Squares lie 3 apart.
static inline void draw_squares(Module *module, Random *random, int pixels, bool is_lone) {
  static const int patterns[] = {3, 5, 9, 6, 15, 7, 1, 11, 13, 14, 10, 12, 2, 4, 8};
  enum { PER_ROW = 21, STEP = 100 }; // STEP and PER_ROW have no common factor
  int square = random_int(random, 0, PER_ROW * PER_ROW - 1);
  for (int i = 0; module->count < pixels; i++, square = (square + STEP) % (PER_ROW * PER_ROW)) {
    int pattern = is_lone ? 1 << random_int(random, 0, 3) : patterns[i % 15];
    if (pixels > 2 * PER_ROW * PER_ROW) pattern = 15; // Only whole squares give that many.
    for (int bit = 0; bit < 4; bit++)
      if (pattern >> bit & 1)
        fire(module, 1 + square / PER_ROW * 3 + bit / 2, 1 + square % PER_ROW * 3 + bit % 2);
  }
}

static inline void draw_edges(Module *module) {
  enum { LAST = SIDE - 1 };
  static const int pixels[][2] = {{0, 0},    {0, 1},       {0, LAST},        {1, LAST - 1},
                                  {LAST, 0}, {LAST, LAST}, {LAST - 1, LAST}, {10, LAST},
                                  {11, 0},   {20, LAST},   {20, 0},          {30, LAST},
                                  {32, 0},   {0, 40},      {LAST, 40},       {LAST - 1, 1}};
  for (size_t i = 0; i < sizeof pixels / sizeof pixels[0]; i++)
    fire(module, pixels[i][0], pixels[i][1]);
}

static inline void draw_streaks(Module *module, Random *random, int pixels) {
  while (module->count < pixels) {
    double row = random_real(random, 0, SIDE), column = random_real(random, 0, SIDE);
    double down = random_real(random, -0.6, 0.6), across = random_real(random, -0.9, 0.9);
    for (int step = random_int(random, 2, 10); step > 0; step--)
      fire(module, (int)(row + step * down), (int)(column + step * across));
  }
}

static inline void draw_hooks(Module *module, Random *random) {
  int top = random_int(random, 0, 20), left = random_int(random, 0, 20);
  for (int i = 0; i < 9; i++) {
    fire(module, top, left + i), fire(module, top + 8, left + i);
    fire(module, top + i, left), fire(module, top + i, left + 8);
    fire(module, top + i, left + 12 + i), fire(module, top + i, left + 28 - i);
    fire(module, top + 20, left + i);
    for (int tooth = 0; tooth < 5; tooth++) fire(module, top + 20 - i, left + 2 * tooth);
  }
  fire(module, top + 4, left + 4);
}

static inline void draw_snake(Module *module, int pixels) {
  int length = pixels < 1000 ? 20 : SIDE;
  for (int column = 0; column < SIDE && module->count < pixels; column += 2) {
    for (int row = 0; row < length; row++) fire(module, row, column);
    fire(module, column % 4 ? 0 : length - 1, column + 1);
  }
}

static inline void draw_kind(Module *module, Random *random, ModuleKind kind, int index,
                             int pixels) {
  if (kind == LONE_PIXELS || kind == SQUARES) draw_squares(module, random, pixels, kind != SQUARES);
  if (kind == EDGES) draw_edges(module);
  if (kind == STREAKS) draw_streaks(module, random, pixels);
  if (kind == HOOKS) draw_hooks(module, random);
  if (kind == SNAKE) draw_snake(module, pixels);
  for (int place = 0; (kind == LATTICE || kind == FULL) && place < SIDE * SIDE; place++)
    if (kind == FULL || (place % 2 && place / SIDE % 2)) fire(module, place / SIDE, place % SIDE);
  if (kind == MIXED)
    draw_streaks(module, random,
                 index % 16 == 5 ? random_int(random, 600, 1200) : random_int(random, 20, 200));
  // The first and the last module are empty, and the one before the last is not.
  if (kind == MOSTLY_EMPTY && index % pixels == pixels - 2) draw_streaks(module, random, 5);
  // With a full run and then one module in each, two lie any given distance apart. So whatever the
  // stride of a block's loop, it meets a module where an earlier one has left its traces.
  if (kind == SAME_CORNER && (index < pixels || index % pixels == pixels - 1))
    while (module->count < 5) {
      int place = random_int(random, 0, 15);
      fire(module, place / 4, place % 4);
    }
}

/** Draws module number @p index, with its pixels shuffled.
 * @param pixels about how many to draw; for MOSTLY_EMPTY and SAME_CORNER, the modules for each
 * that is not empty */
static inline void draw_module(Module *module, Random *random, ModuleKind kind, int index,
                               int pixels) {
  for (int i = 0; i < module->count; i++) module->has_fired[module->places[i]] = false;
  module->count = 0;
  draw_kind(module, random, kind, index, pixels);
  for (int i = module->count - 1; i > 0; i--) {
    int other = random_int(random, 0, i), place = module->places[other];
    module->places[other] = module->places[i];
    module->places[i] = place;
  }
}

#endif
