#include "week02/checking/product_case.h"

// The sizes are rows, inner and columns. Some cases have partial tiles along inner only, and some
// at the edges of c only, which tells those mistakes apart.
static const Case cases[] = {
    {.size = {0, 3, 4}},
    {.size = {3, 4, 0}},
    {.size = {1, 1, 1}},
    {.size = {2, 3, 4}},
    {.size = {3, 0, 4}},
    {.size = {1, 300, 1}},
    {.size = {67, 5, 3}},
    {.size = {3, 5, 67}},
    {.size = {16, 16, 16}},
    {.size = {32, 64, 32}},
    {.size = {32, 61, 32}},
    {.size = {45, 32, 39}},
    {.size = {33, 31, 65}},
    {.size = {211, 7, 131}},
    {.size = {128, 24, 256}},
    {.size = {35, 0, 37}},
    {.size = {33, 1, 34}},
    {.size = {2, 1031, 3}},
    // Many tiles one way and several the other, for answers that renumber their blocks.
    {.size = {1031, 2, 35}},
    {.size = {35, 2, 1031}},
    {.size = {18, 20, 19}, .variant = LONG_A, .note = "a has many digits, and b zeros"},
    {.size = {18, 20, 19}, .variant = LONG_B, .note = "b has many digits, and a zeros"},
    {.size = {18, 20, 19}, .variant = TINY, .note = "tiny values"},
    {.size = {18, 20, 19}, .variant = VAST, .note = "vast values"},
    {.size = {96, 128, 160}, .use = CASE_TECHNIQUE},
    {.size = {3, 32768, 5}, .use = CASE_LARGE},
    {.size = {3, 16385, 5}, .use = CASE_LARGE},
    {.size = {1021, 515, 1543}, .use = CASE_LARGE},
    {.size = {2048, 1536, 2560}, .use = CASE_TIMED},
    {.size = {4096, 4096, 4096}, .use = CASE_BENCH},
    {.size = {32768, 1, 32768}, .use = CASE_SAMPLED},
    {.size = {32768, 32768, 1}, .use = CASE_SAMPLED},
    {.size = {1, 32768, 32768}, .use = CASE_SAMPLED},
    // Long enough to be shared among blocks, and never evenly.
    {.size = {1, 4097, 1}, .use = CASE_LONG},
    {.size = {1, 32768, 1}, .use = CASE_LONG},
};

static void verify(Trial *trial) {
  verify_product(trial, 32);
}

static void technique(Trial *trial) {
  size_t rows = trial_int(trial, "rows"), inner = trial_int(trial, "inner");
  size_t columns = trial_int(trial, "columns");
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, sizeof(float) * inner * (rows + columns));
  double reads = (double)counts->global_load.thread_bytes / sizeof(float) +
                 counts->global_atomic.operations + counts->texture_fetches;
  require_at_most(trial, "reads of global memory per product", ratio(reads, rows * inner * columns),
                  0.4,
                  "Threads of a block fetch the same values separately. Load a tile of a and a "
                  "tile of b into shared memory, and use each value in many products.");
}

const Exercise exercise = {
    .position = 40,
    .title = "reusing tiles: two barriers, and partial tiles",
    .entry_points = {"matmul"},
    CASES(cases),
    .prepare = prepare_product,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.1,
    .skeleton_is_correct = true,
};
