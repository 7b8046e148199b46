#include "grader/check.h"

enum { SMALL_CHARGES, ANY_CHARGES, RUN_BEFORE };

// Surfaces, and hits in all. The largest case keeps a process under 64 MiB of managed memory.
static const Case cases[] = {
    {.size = {1, 0}},
    {.size = {1, 1}},
    {.size = {2, 33}},
    {.size = {5, 1000}},
    {.size = {67, 4099}},
    {.size = {7, 200003}, .use = CASE_TECHNIQUE},
    {.size = {1031, 700}},
    {{9, 600}, .variant = ANY_CHARGES, .note = "charges and thresholds of 32 bits"},
    {{4, 5000},
     .variant = RUN_BEFORE,
     .note = "the same memory held other numbers in a run before"},
    {.size = {33000, 50}, .use = CASE_LONG},
    {.size = {1, (1 << 29) + 1}, .use = CASE_SHAPES},
    {.size = {65535, 1}, .use = CASE_SHAPES},
    {.size = {300, 3000017}, .use = CASE_LARGE},
    // Each prefetch has a cost of its own that varies much, so the timed case needs few.
    {.size = {2, 14000000}, .use = CASE_TIMED},
};

static void *declare(Trial *trial, const char *name, BufferRole role, ElementType type, int count,
                     bool fixed) {
  BufferPlace place = case_is_sampled(trial_case(trial)) ? ON_HOST : ON_HOST_PINNED;
  return trial_buffer(trial,
                      (Buffer){name, role, type, .count = count, .fixed = fixed, .place = place});
}

// Half of these would be negative as an int. Each surface has one charge at its threshold, and one
// just below. Sums wrap around, as unsigned numbers do.
static void widen(Random *random, int surface_count, const int *hit_counts, unsigned *thresholds,
                  unsigned *charges) {
  for (int s = 0; s < surface_count; charges += hit_counts[s++]) {
    thresholds[s] = s == 0 ? 0 : (unsigned)random_bits(random) >> 1 | (s % 2U) << 31 | 1;
    for (int i = 0; i < hit_counts[s]; i++)
      charges[i] = i < 2 ? thresholds[s] - i : (unsigned)random_bits(random);
  }
}

static void prepare(Trial *trial, const Case *shape) {
  int surface_count = shape->size[0], hits = shape->size[1];
  Random *random = trial_random(trial);
  trial_set_int(trial, "surface_count", surface_count);
  trial_set_int(trial, "hits", hits);
  trial_set_real(trial, "run_before", shape->variant == RUN_BEFORE);
  trial_set_real(trial, "sampled", case_is_sampled(shape));
  trial_set_real(trial, "timed", shape->use == CASE_TIMED);
  int *hit_counts = declare(trial, "hit_counts", BUFFER_INPUT, TYPE_INT, surface_count, true);
  unsigned *thresholds =
      declare(trial, "thresholds", BUFFER_INPUT, TYPE_UNSIGNED, surface_count, true);
  unsigned *totals = declare(trial, "totals", BUFFER_UPDATED, TYPE_UNSIGNED, surface_count, true);
  unsigned *charges = declare(trial, "charges", BUFFER_INPUT, TYPE_UNSIGNED, hits, false);
  for (int i = 0; charges && i < hits; i++) charges[i] = random_int(random, 1, 255);
  // Uneven shares, with an empty surface among them, and what is left for the last.
  for (int s = 0, left = hits; s < surface_count; left -= hit_counts[s++]) {
    int even = left / (surface_count - s);
    hit_counts[s] = s == 2 ? 0 : random_int(random, even / 2, even + even / 2);
    if (s == surface_count - 1) hit_counts[s] = left;
    thresholds[s] = random_int(random, 2, 20);
    totals[s] = random_int(random, 1, 1000);
  }
  if (charges && shape->variant == ANY_CHARGES)
    widen(random, surface_count, hit_counts, thresholds, charges);
}

static Expected listed(void *values, size_t i) {
  return (Expected){((const unsigned *)values)[i], 0};
}

static void verify(Trial *trial) {
  int surface_count = trial_int(trial, "surface_count");
  const int *hit_counts = trial_input(trial, "hit_counts");
  const unsigned *thresholds = trial_input(trial, "thresholds");
  const unsigned *charge = trial_input(trial, "charges"), *before = trial_input(trial, "totals");
  unsigned *added = trial_scratch(trial, surface_count * sizeof *added);
  unsigned *after = trial_scratch(trial, surface_count * sizeof *after);
  for (int s = 0; s < surface_count; s++) {
    for (int i = 0; i < hit_counts[s]; i++, charge++)
      added[s] += *charge >= thresholds[s] ? *charge : 0;
    after[s] = before[s] + added[s];
  }
  if (expect_values(trial, "totals", listed, after)) return;
  if (output_matches(trial, "totals", listed, (void *)before))
    trial_cause(trial, "Nothing had been added when unified_run returned: either it did not wait "
                       "for its kernel, or the kernel did not run.");
  else if (output_matches(trial, "totals", listed, added))
    trial_cause(trial, "The totals were cleared first, but the charges must be added to them.");
}

static double copied_bytes(const TraceOperation *operation) {
  bool copies = operation->type == OPERATION_UPLOAD || operation->type == OPERATION_DEVICE_COPY;
  return copies ? (double)operation->bytes : 0;
}

static double remote_bytes(const TraceOperation *operation) {
  return (double)operation->remote_bytes;
}

static double faulted_bytes(const TraceOperation *operation) {
  return operation->type == OPERATION_KERNEL ? (double)operation->faulted_bytes : 0;
}

static double kernel_faults(const TraceOperation *operation) {
  return operation->type == OPERATION_KERNEL ? (double)operation->page_faults : 0;
}

static double host_faults(const TraceOperation *operation) {
  return operation->type == OPERATION_HOST_FAULTS ? (double)operation->page_faults : 0;
}

// The caller's code has no line.
static double own_host_faults(const TraceOperation *operation) {
  return operation->place.line ? host_faults(operation) : 0;
}

static void technique(Trial *trial) {
  size_t bytes = sizeof(unsigned) * trial_int(trial, "hits");
  require_parallel_work(trial, bytes);
  require_operations_at_most(trial, "share of the charges that is copied", copied_bytes, bytes, 0.1,
                             "makes a second copy of the charges. Managed memory needs none: give "
                             "the kernel the caller's own pointers.");
  require_operations_at_most(
      trial, "share of the charges read across the link", remote_bytes, bytes, 0.1,
      "reads the charges where they lie, in host memory. Allocate managed memory, which can move "
      "to the device, and prefetch it.");
  require_operations_at_most(
      trial, "share of the charges moved by page faults", faulted_bytes, bytes, 0.01,
      "finds charges still on the host, and stalls for each page. Before it, prefetch all the "
      "bytes of every surface's charges: a prefetch of the surfaces follows no pointer.");
  require_operations_at_most(
      trial, "page faults in your host code", own_host_faults, 1, 0,
      "uses memory that has already been sent to the device, and pulls it back. Let both sides "
      "keep a copy of what they only read, or send it when the host has done with it.");
  require_operations_at_most(trial, "page faults in kernels", kernel_faults, 1, 0,
                             "still stalls for a few pages. It uses the surfaces and the totals "
                             "too: prefetch all of both.");
  require_operations_at_most(trial, "page faults on the host in all", host_faults, 1, 0,
                             "reads the totals, and finds them still on the device. Prefetch them "
                             "to the host after the kernel, in its stream.");
}

const Exercise exercise = {
    .position = 30,
    .title = "one pointer for host and device: managed memory and prefetching",
    .entry_points = {"unified_allocate", "unified_release", "unified_run"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.75,
    .releases_all = true,
};
