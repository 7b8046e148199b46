#include "week02/checking/product_case.h"

// The sizes are rows, inner and columns. Some cases have partial tiles along inner only, and some
// at the edges of c only, which tells those mistakes apart.
static const Case cases[] = {
    {.size = {0, 4, 4}},
    {.size = {3, 4, 0}},
    {.size = {1, 4, 4}},
    {.size = {3, 0, 4}},
    {.size = {5, 12, 8}},
    {.size = {128, 64, 128}},
    {.size = {128, 36, 128}},
    {.size = {131, 32, 140}},
    {.size = {67, 44, 260}},
    {.size = {35, 0, 132}},
    // Many tiles one way and several the other, for answers that renumber their blocks.
    {.size = {1031, 4, 132}},
    {.size = {131, 4, 1028}},
    // Long enough to be shared among blocks, and never evenly.
    {.size = {2, 4100, 4}},
    {.size = {18, 20, 24}, .variant = LONG_A, .note = "a has many digits, and b zeros"},
    {.size = {18, 20, 24}, .variant = LONG_B, .note = "b has many digits, and a zeros"},
    {.size = {18, 20, 24}, .variant = TINY, .note = "tiny values"},
    {.size = {18, 20, 24}, .variant = VAST, .note = "vast values"},
    {.size = {256, 64, 256}, .use = CASE_TECHNIQUE},
    {.size = {3, 32768, 8}, .use = CASE_LARGE},
    {.size = {3, 16388, 8}, .use = CASE_LARGE},
    {.size = {1021, 516, 1540}, .use = CASE_LARGE},
    {.size = {4096, 1024, 4096}, .use = CASE_TIMED},
    {.size = {32768, 4, 32768}, .use = CASE_SAMPLED},
    {.size = {32768, 32768, 4}, .use = CASE_SAMPLED},
    {.size = {1, 32768, 32768}, .use = CASE_SAMPLED},
    {.size = {1, 32768, 4}, .use = CASE_LONG},
};

static Expected last_product_alone(void *context, size_t i) {
  const Inputs *in = context;
  return sum_of_products(in, i, in->inner - 1, in->inner);
}

// A thread's rows are `spacing` apart, and so are its columns.
typedef struct {
  Inputs in;
  size_t side, spacing;
} Patches;

static Expected patches_transposed(void *context, size_t i) {
  Patches *patches = context;
  size_t columns = patches->in.columns, row = i / columns, column = i % columns;
  size_t down = row / patches->spacing % patches->side * patches->spacing;
  size_t across = column / patches->spacing % patches->side * patches->spacing;
  size_t other_row = row - down + across, other_column = column - across + down;
  if (other_row >= patches->in.rows || other_column >= columns) return (Expected){0, 0};
  return right(&patches->in, other_row * columns + other_column);
}

static Expected first_of_each_four(void *context, size_t i) {
  const Inputs *in = context;
  Expected expected = {0, 0};
  for (size_t k = 0; k < in->inner; k += 4)
    expected.value += sum_of_products(in, i, k, k + 1).value;
  return expected;
}

static size_t count_never_written(Trial *trial, size_t count) {
  const float *c = trial_output(trial, "c");
  size_t missing = 0;
  for (size_t i = 0; i < count; i++) missing += never_written(&c[i]);
  return missing;
}

static void name_patch_mistake(Trial *trial) {
  Inputs in = inputs_of(trial);
  if (in.inner == 0) return;
  if (output_matches(trial, "c", last_product_alone, &in))
    trial_cause(trial,
                "c holds the last product of each sum alone: every k must add to the totals, "
                "which are set to 0 just once.");
  if (output_matches(trial, "c", first_of_each_four, &in))
    trial_cause(trial, "The sums hold only every fourth product. A float4 brings four values of k, "
                       "and each needs its own products.");
  for (Patches patches = {in, 2, 1}; patches.side <= 16; patches.side *= 2)
    for (patches.spacing = 1; patches.spacing <= 32; patches.spacing *= 2)
      if (output_matches(trial, "c", patches_transposed, &patches))
        trial_cause(trial, "Each thread's patch is transposed: the two indices of its totals "
                           "change places between the products and the store.");
  if (count_never_written(trial, in.rows * in.columns))
    trial_guess(trial,
                "together, the patches must cover c. A thread's first row and column depend "
                "on the size of its patch, and a block's on the size of its tile. In a patch "
                "that hangs over an edge, some values still belong in c.");
}

static void verify(Trial *trial) {
  if (verify_product(trial, 128)) name_patch_mistake(trial);
}

static void technique(Trial *trial) {
  Inputs in = inputs_of(trial);
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, sizeof(float) * in.inner * (in.rows + in.columns));
  double bytes = counts->global_load.thread_bytes + counts->shared_load.thread_bytes;
  double reads = bytes / sizeof(float) + counts->global_atomic.operations +
                 counts->shared_atomic.operations + counts->texture_fetches;
  require_at_most(trial, "floats read from memory per product",
                  ratio(reads, in.rows * in.inner * in.columns), 0.7,
                  "Reads of shared memory count too. Give each thread a patch of at least 4 x 4 "
                  "values of c, so that a value that it has read serves a whole row or column of "
                  "the patch.");
  require_at_least(trial, "bytes per lane in a load from global memory",
                   ratio(counts->global_load.thread_bytes, 32.0 * counts->global_load.requests), 7,
                   "The loads are narrow. Read both a and b through pointers to float4.");
}

const Exercise exercise = {
    .position = 45,
    .title = "several outputs a thread, wide loads, and the roofline",
    .is_further_work = true,
    .entry_points = {"matmul_registers"},
    CASES(cases),
    .prepare = prepare_product,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.4,
    .skeleton_is_correct = true,
};
