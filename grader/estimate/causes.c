#include "grader/estimate/causes.h"

#include "grader/estimate/cause_wording.h"

#include <math.h>
#include <stdlib.h>

/** A kind of cost is a cause if it adds at least this share of the time. */
static const double LEAST_SHARE = 0.08;

/** In a program, what takes less time than a launch is no cause. */
static const double LEAST_SECONDS = 4e-6;

const char *cost_kind_name(TraceCostKind kind) {
#define COST_NAME(enumerator, name) name,
  static const char *const NAMES[] = {TRACE_COST_KINDS(COST_NAME)};
  return NAMES[kind];
}

/** Without a solution to set them against, calls would hide the kernels, so each have their own
 * measure. */
static bool is_worth_naming(const Estimate *estimate, const Breakdown *breakdown,
                            TraceCostKind kind, double seconds) {
  if (estimate->solution_seconds > 0)
    return estimate_ratio(estimate) >= 1 + LEAST_SHARE &&
           seconds > (estimate->cause_count ? LEAST_SHARE * estimate->seconds : 0);
  // A program has to set itself up once.
  const CostSource *largest = &breakdown->largest[kind];
  if (largest->operation && largest->count < 2 &&
      (kind == COST_ALLOCATION || largest->operation->type == OPERATION_INSTANTIATE))
    return false;
  double whole_ns = 0;
  for (int other = 0; other < (kind < COST_LAUNCHES ? COST_LAUNCHES : COST_KIND_COUNT); other++)
    whole_ns += breakdown->totals.ns[other];
  return 1e9 * seconds > 2 * LEAST_SHARE * whole_ns && seconds > LEAST_SECONDS;
}

/** What each kind of cost adds to the solution's, in seconds.
 * @return whether most of what is charged to launches is overlap that was lost */
static bool find_excess(const CostTotals *own, const CostTotals *solution,
                        double excess[COST_KIND_COUNT]) {
  double lost_overlap = 0;
  for (int kind = 0; kind < COST_KIND_COUNT; kind++) {
    excess[kind] = 1e-9 * (own->ns[kind] - solution->ns[kind]);
    if (!(own->alone_ns[kind] > 0 && solution->alone_ns[kind] > 1.5 * solution->ns[kind])) continue;
    // The solution's kernels do as much, but side by side.
    double common = fmin(own->alone_ns[kind], solution->alone_ns[kind]);
    double lost = 1e-9 * fmax(common * (own->ns[kind] / own->alone_ns[kind] -
                                        solution->ns[kind] / solution->alone_ns[kind]),
                              0);
    excess[kind] -= lost, lost_overlap += lost;
  }
  // Each further pass over the data waits as the solution's one pass does.
  double passes = solution->memory_bytes > 0 ? own->memory_bytes / solution->memory_bytes : 1;
  double repeated =
      fmax(fmin(excess[COST_LATENCY], 1e-9 * (passes - 1) * solution->ns[COST_LATENCY]), 0);
  if (own->ns[COST_MEMORY] > 0) excess[COST_LATENCY] -= repeated, excess[COST_MEMORY] += repeated;
  if (own->ns[COST_LAUNCHES] > 0) excess[COST_LAUNCHES] += lost_overlap;
  return lost_overlap > excess[COST_LAUNCHES] / 2;
}

static void list_causes(const Breakdown *breakdown, const CardConstants *card,
                        const CostTotals *solution, Estimate *estimate) {
  double excess[COST_KIND_COUNT];
  bool lacks_overlap =
      find_excess(&breakdown->totals, solution ? solution : &(CostTotals){{0}, {0}, 0, 0}, excess);
  for (int round = 0; round < COST_KIND_COUNT && estimate->cause_count < MAX_CAUSES; round++) {
    TraceCostKind worst = 0;
    for (TraceCostKind kind = 1; kind < COST_KIND_COUNT; kind++)
      worst = excess[kind] > excess[worst] ? kind : worst;
    if (is_worth_naming(estimate, breakdown, worst, excess[worst])) {
      SpeedCause *cause = &estimate->causes[estimate->cause_count++];
      *cause = cause_from(&breakdown->largest[worst], breakdown, card, solution,
                          lacks_overlap && worst == COST_LAUNCHES);
      cause->seconds = excess[worst];
    }
    excess[worst] = 0;
  }
}

static int by_time(const void *left, const void *right) {
  const KernelUse *a = left, *b = right;
  return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static void list_kernels(const Records *records, const CardConstants *card, Estimate *estimate) {
  KernelUse *kernels = allocate((records->cost_count + 1) * sizeof *kernels), *end = kernels;
  for (const TraceCost *cost = records->costs; cost < records->costs + records->cost_count;
       cost++) {
    KernelUse *kernel = kernels;
    while (kernel < end && strcmp(kernel->name, cost->kernel) != 0) kernel++;
    if (kernel == end) {
      *end++ = (KernelUse){.threads = cost->threads,
                           cost->registers,
                           cost->shared_bytes,
                           cost->resident_warps / card->resident_warps,
                           cost->registers_are_counted};
      SET_TEXT(kernel->name, "%s", cost->kernel);
    }
    kernel->seconds += 1e-9 * cost->ns;
  }
  qsort(kernels, (size_t)(end - kernels), sizeof *kernels, by_time);
  for (const KernelUse *kernel = kernels; kernel < end && kernel < kernels + MAX_ESTIMATED_KERNELS;
       kernel++)
    estimate->kernels[estimate->kernel_count++] = *kernel;
  free(kernels);
}

void estimate_from(const Records *records, const CardConstants *card, const CostTotals *solution,
                   Estimate *estimate) {
  Breakdown breakdown = breakdown_of(records, card);
  estimate->seconds = 1e-9 * totals_ns(&breakdown.totals);
  estimate->solution_seconds = solution ? 1e-9 * totals_ns(solution) : 0;
  SET_TEXT(estimate->card, "%s", card->name);
  list_causes(&breakdown, card, solution, estimate);
  list_kernels(records, card, estimate);
}
