#include "emulator/checks/hangs.h"

#include "emulator/checks/recurrence.h"
#include "emulator/execute/findings.h"

/** The effort after which a kernel in which no thread has ended, and none has reached new memory,
 * is called a hang. It comes to a few seconds, and is the same on every machine. */
static const uint64_t MAX_EFFORT = 400000000;

enum {
  MAX_SAMPLED_POLLS = 2000,   /**< in a row and unanswered, after which a sampled block is stuck */
  MAX_PARTIAL_POLLS = 200000, /**< the same in a partial run, whose blocks may run together */
  GRACE_DIVISOR = 64, /**< so much of its budget is added, to see whether a loop can end at all */
  EXIT_HANG = 1
};

static _Noreturn void give_up_sample(Warp *warp, const Instruction *instruction, Lanes lanes) {
  Launch *launch = warp->launch;
  if (launch->schedule.runs_blocks_alone && launch->idle_polls > MAX_SAMPLED_POLLS)
    findings_add(warp, first_lane(lanes), instruction, KIND_HANG, CAUSE_WAITS_FOR_UNSTARTED, NULL);
  findings_abort(launch, DEVICE_OK);
}

void hangs_check(Warp *warp, const Instruction *instruction, Lanes lanes) {
  Launch *launch = warp->launch;
  if (launch->schedule.is_sampled && launch->steps > launch->sample_steps)
    give_up_sample(warp, instruction, lanes);
  // The block that it waits for may have been left out.
  if (!launch->schedule.is_sampled && launch->schedule.blocks < launch->block_count &&
      launch->idle_polls > MAX_PARTIAL_POLLS)
    findings_abort(launch, DEVICE_OK);
  // A budget beyond that effort is a wish for more patience.
  bool is_stuck = launch->effort > MAX_EFFORT && launch->effort > launch->budget;
  bool is_over_budget = launch->budget && launch->steps > launch->budget;
  bool recurs = is_over_budget && recurrence_is_proven(warp, instruction, lanes);
  if (is_stuck || recurs ||
      (is_over_budget && launch->steps - launch->budget > launch->budget / GRACE_DIVISOR)) {
    KernelCause cause = recurs             ? CAUSE_LOOP_RECURS
                        : warp->has_polled ? CAUSE_ENDLESS_WAIT
                                           : CAUSE_ENDLESS_LOOP;
    findings_add(warp, first_lane(lanes), instruction, KIND_HANG, cause, NULL)->numbers[0] =
        (int64_t)launch->steps;
    findings_stop(launch, EXIT_HANG);
  }
}
