#include "grader/check.h"

#include <math.h>

enum { PLAIN, ANY_FLOAT };

// The sizes are rows and columns. In the technique case, every row of both matrices starts on a
// sector, so a coalesced answer moves no spare bytes.
static const Case cases[] = {
    {.size = {0, 0}},
    {.size = {0, 5}},
    {.size = {5, 0}},
    {.size = {0, 1}},
    {.size = {1, 0}},
    {.size = {1, 1}},
    {.size = {2, 3}},
    {.size = {1, 100}},
    {.size = {100, 1}},
    {.size = {32, 32}},
    {.size = {31, 33}},
    {.size = {33, 31}},
    {.size = {64, 64}},
    {.size = {64, 96}},
    {.size = {67, 101}},
    {.size = {3, 2053}},
    {.size = {2053, 3}},
    {.size = {257, 130}},
    {.size = {40, 36}, .variant = ANY_FLOAT, .note = "zeros, and values of any size"},
    {.size = {35, 35}, .variant = ANY_FLOAT, .note = "zeros, and values of any size"},
    {.size = {1, 32768}},
    {.size = {32768, 1}},
    {.size = {192, 320}, .use = CASE_TECHNIQUE},
    {.size = {32768, 33}, .use = CASE_LARGE},
    {.size = {2003, 3001}, .use = CASE_LARGE},
    {.size = {7168, 9216}, .use = CASE_TIMED},
    {.size = {32767, 32767}, .use = CASE_SAMPLED},
    {.size = {32768, 32768}, .use = CASE_SAMPLED},
};

// All 24 bits are in use, from about 1e-31 to 1e37.
static float draw_any_float(Random *random, size_t i) {
  return i % 11 == 5 ? 0 : ldexpf(random_odd(random, 24), random_int(random, -126, 100));
}

static void prepare(Trial *trial, const Case *shape) {
  int rows = shape->size[0], columns = shape->size[1];
  size_t count = (size_t)rows * columns;
  Random *random = trial_random(trial);
  trial_set_int(trial, "rows", rows);
  trial_set_int(trial, "columns", columns);
  float *in = trial_buffer(
      trial, (Buffer){"in", BUFFER_INPUT, TYPE_FLOAT, .count = count, .columns = columns});
  trial_buffer(trial, (Buffer){"out", BUFFER_OUTPUT, TYPE_FLOAT, .count = count, .columns = rows,
                               .whole = true});
  if (case_is_sampled(shape)) return;
  // Fractions, which a tile of ints would lose.
  for (int i = 0, used = trial_records_used(trial, "in"); i < used; i++)
    in[i] = shape->variant == ANY_FLOAT ? draw_any_float(random, i)
                                        : random_int(random, -9999, 9999) + 0.5F;
}

typedef struct {
  const float *in;
  size_t rows, columns;
  size_t tile; // the side that a mistake's signature assumes
} Inputs;

static Expected input_at(const Inputs *inputs, size_t row, size_t column) {
  return (Expected){inputs->in[row * inputs->columns + column], 0};
}

static Expected right(void *context, size_t i) {
  const Inputs *inputs = context;
  return input_at(inputs, i % inputs->rows, i / inputs->rows);
}

static Expected sizes_swapped(void *context, size_t i) {
  const Inputs *inputs = context;
  return right(&(Inputs){inputs->in, inputs->columns, inputs->rows, 0}, i);
}

static Expected moved_but_not_turned(void *context, size_t i) {
  const Inputs *inputs = context;
  size_t row = i % inputs->rows, column = i / inputs->rows;
  size_t down = row % inputs->tile, across = column % inputs->tile;
  return input_at(inputs, row - down + across, column - across + down);
}

static Expected turned_but_not_moved(void *context, size_t i) {
  const Inputs *inputs = context;
  return moved_but_not_turned(context, i % inputs->rows * inputs->rows + i / inputs->rows);
}

static Expected right_in_whole_tiles(void *context, size_t i) {
  const Inputs *inputs = context;
  bool whole = i % inputs->rows < inputs->rows - inputs->rows % inputs->tile &&
               i / inputs->rows < inputs->columns - inputs->columns % inputs->tile;
  return (Expected){right(context, i).value, whole ? 0 : INFINITY};
}

static void name_tile_mistake(Trial *trial, Inputs *inputs) {
  if (inputs->rows < 2 * inputs->tile || inputs->columns < 2 * inputs->tile) return;
  if (output_matches(trial, "out", right_in_whole_tiles, inputs))
    trial_cause(trial, "Only the partial tiles at the edges are wrong. The grid must cover them, "
                       "with its x and y along the kernel's own axes and rounded up. And the load "
                       "and the store each need a guard for the element that they touch.");
  if (inputs->rows != inputs->columns || inputs->rows % inputs->tile != 0) return;
  if (output_matches(trial, "out", moved_but_not_turned, inputs))
    trial_cause(trial, "Each tile is in the right place, but is not transposed itself: it was read "
                       "from shared memory in the order in which it was written.");
  if (output_matches(trial, "out", turned_but_not_moved, inputs))
    trial_cause(trial, "Each tile is transposed, but has stayed where it was: the row and the "
                       "column of its corner must trade places too.");
}

static void verify(Trial *trial) {
  Inputs inputs = {trial_input(trial, "in"), trial_int(trial, "rows"), trial_int(trial, "columns"),
                   0};
  if (expect_values(trial, "out", right, &inputs)) return;
  if (output_matches(trial, "out", sizes_swapped, &inputs))
    trial_cause(trial, "rows and columns are swapped: a row of in has `columns` values, and a row "
                       "of out has `rows`.");
  for (inputs.tile = 32; inputs.tile >= 16; inputs.tile /= 2) name_tile_mistake(trial, &inputs);
}

static double conflict_factor(SharedCounts counts) {
  return ratio(counts.wavefronts, counts.ideal_wavefronts);
}

static void technique(Trial *trial) {
  size_t bytes = sizeof(float) * trial_int(trial, "rows") * trial_int(trial, "columns");
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, bytes);
  // A store by an atomic operation is charged a sector of its own.
  double stored = 32.0 * (counts->global_store.sectors + counts->global_atomic.operations);
  require_at_most(trial, "bytes moved by global stores per output byte", ratio(stored, bytes), 1.5,
                  "A warp's stores go down a column of out. Turn a tile in shared memory, so that "
                  "a warp can write along a row.");
  require_at_most(trial, "bytes moved by global loads per input byte",
                  ratio(32.0 * counts->global_load.sectors, bytes), 1.5,
                  "A warp's loads go down a column of in, or values are loaded twice. Read along "
                  "rows, once, into a tile in shared memory.");
  require_at_most(trial, "shared-memory passes per pass needed",
                  fmax(conflict_factor(counts->shared_load), conflict_factor(counts->shared_store)),
                  3,
                  "These are bank conflicts: the cells of a column of the tile share a bank. Lay "
                  "the tile out so that they do not.");
}

const Exercise exercise = {
    .position = 30,
    .title = "turning a tile, and bank conflicts",
    .entry_points = {"transpose"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.4,
    .skeleton_is_correct = true,
};
