// Times are in ms. They follow an H100's: the slow kernels on a free card are worked out from the
// shares that its watches reported.
#include "grader/runner/watch.h"

#include <criterion/criterion.h>

// The share that a watch of that length waits, when its kernels take `first`, `second`, and then
// `rest` each.
static double waited_share(double length, double first, double second, double rest) {
  Watch watch = {0};
  for (int i = 0; watch.seconds < 1e-3 * length; i++)
    watch_add(&watch, 1e-3 * (i == 0 ? first : i == 1 ? second : rest));
  return watch.waited_seconds / watch.seconds;
}

Test(gpu_watch, one_slow_kernel_on_a_free_card_is_no_wait) {
  cr_expect_eq(waited_share(0.116, 0.17, 0.01, 0.01), 0);
  cr_expect_eq(waited_share(1.23, 0.17, 0.01, 0.01), 0);
  cr_expect_eq(waited_share(0.98, 0.01, 0.24, 0.01), 0);
  cr_expect_eq(waited_share(0.2, 0.116, 0.06, 0.01), 0);
}

Test(gpu_watch, a_steady_load_shows_even_in_a_watch_shorter_than_one_wait) {
  cr_expect_eq(waited_share(0.11, 0.27, 0.27, 0.27), 1);
  cr_expect_eq(waited_share(0.11, 0.41, 2.4, 0.41), 1);
}

Test(gpu_watch, another_programs_whole_turn_is_never_forgiven) {
  cr_expect_eq(waited_share(2.33, 2.4, 0.01, 0.01), 1);
  cr_expect_float_eq(waited_share(4.8, 0.01, 2.4, 0.01), 0.5, 0.01);
}
