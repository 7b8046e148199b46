#include "grader/check.h"

#include <math.h>

enum { OPENMP, OPENACC, BOTH };

// Sizes are particles and layers. On a GPU, GCC 12's runtime aborts when `acc enter data` is given
// an empty array, so there is always a particle.
#define CASES_OF(model, function)                                                                  \
  {{1, 1}, CASE_SMALL, model, function}, {{2, 2}, CASE_SMALL, model, function},                    \
      {{33, 3}, CASE_SMALL, model, function}, {{5, 300}, CASE_SMALL, model, function},             \
      {{1000, 5}, CASE_SMALL, model, function}, {{1024, 2}, CASE_SMALL, model, function},          \
      {{4096, 1}, CASE_SMALL, model, function}, {{140009, 1}, CASE_SMALL, model, function}, {      \
    {20011, 8}, CASE_TECHNIQUE, model, function                                                    \
  }

static const Case cases[] = {
    CASES_OF(OPENMP, "absorb_openmp"),
    CASES_OF(OPENACC, "absorb_openacc"),
    {{1 << 20, 16}, CASE_TIMED, BOTH, "half of them with each function"},
};

// Both numbers are whole multiples of one power of two, so that every difference is exact. Coarse
// ones often reach exactly 0, or start there, and fine ones need nearly all of a float's digits.
static void draw_particle(Random *random, int layers, float *loss, float *energy) {
  bool is_plain = random_int(random, 0, 1);
  int most = is_plain || random_int(random, 0, 1) ? 40 : (1 << 22) / layers;
  int exponent = is_plain ? -3 : random_int(random, -60, 40);
  *loss = ldexpf(random_int(random, 0, most), exponent);
  *energy = ldexpf(random_int(random, 0, most * layers), exponent);
}

// Each layer stops some particles, and about half get through.
static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0], layers = shape->size[1];
  const int openmp_layers[] = {[OPENMP] = layers, [OPENACC] = 0, [BOTH] = layers / 2};
  trial_set_int(trial, "n", n);
  trial_set_int(trial, "layers", layers);
  trial_set_real(trial, "openmp_layers", openmp_layers[shape->variant]);
  Buffer particles = {"loss", BUFFER_INPUT, TYPE_FLOAT, .count = n, .place = ON_HOST};
  float *loss = trial_buffer(trial, particles);
  particles.name = "energy";
  particles.role = BUFFER_UPDATED;
  float *energy = trial_buffer(trial, particles);
  trial_buffer(trial,
               (Buffer){"survivors", BUFFER_OUTPUT, TYPE_INT, .count = layers, .place = ON_HOST});
  Random *random = trial_random(trial);
  for (int i = 0; i < n; i++) draw_particle(random, layers, &loss[i], &energy[i]);
  // The first and the last particle get through, so that leaving one out shows in every count.
  loss[0] = loss[n - 1] = random_int(random, 1, 40) / 8.0F;
  energy[0] = energy[n - 1] = layers * loss[0] + random_int(random, 1, 40) / 8.0F;
}

typedef struct {
  int layers;
  const float *loss, *energy;
  int *survivors;
} Absorber;

static Expected right_energy(void *context, size_t i) {
  const Absorber *in = context;
  return (Expected){fmax(0, in->energy[i] - (double)in->layers * in->loss[i]), 0};
}

static Expected first_energy(void *context, size_t i) {
  return (Expected){((const Absorber *)context)->energy[i], 0};
}

static Expected right_count(void *context, size_t layer) {
  return (Expected){((const Absorber *)context)->survivors[layer], 0};
}

static Expected nobody(void *context, size_t layer) {
  (void)context, (void)layer;
  return (Expected){0, 0};
}

static void verify(Trial *trial) {
  int n = trial_int(trial, "n"), layers = trial_int(trial, "layers");
  Absorber in = {layers, trial_input(trial, "loss"), trial_input(trial, "energy"),
                 trial_scratch(trial, layers * sizeof(int))};
  for (int layer = 0; layer < layers; layer++) {
    int moving = 0;
    for (int i = 0; i < n; i++) moving += in.energy[i] > (float)(layer + 1) * in.loss[i];
    in.survivors[layer] = moving;
  }
  if (!expect_values(trial, "energy", right_energy, &in)) {
    if (output_matches(trial, "energy", first_energy, &in))
      trial_cause(trial, "The host's energy is as it was: the device's copy never came back.");
  } else if (!expect_values(trial, "survivors", right_count, &in)) {
    if (never_written(trial_output(trial, "survivors")))
      trial_cause(trial, "If the host fills survivors, it belongs in no data clause: the device's "
                         "stale copy would be copied over it.");
    if (output_matches(trial, "survivors", nobody, &in))
      trial_cause(trial, "Every count is 0. Device code gets its own copy of a plain variable, and "
                         "no clause brings the total back.");
  }
}

static const struct {
  const char *reads, *share, *bytes, *unshared;
} words[] = {
    [OPENMP] = {"OpenMP: bytes read on the device per input byte",
                "OpenMP: busiest thread's share of all accesses",
                "OpenMP: bytes copied per particle",
                "A few threads do all the work. Share the loop among teams, and among the threads "
                "of each team."},
    [OPENACC] = {"OpenACC: bytes read on the device per input byte",
                 "OpenACC: busiest thread's share of all accesses",
                 "OpenACC: bytes copied per particle",
                 "A few threads do all the work. The loop is serial, or kept to one gang: in "
                 "`parallel` only `loop` shares it out, and in `kernels` only `loop independent`."},
};

static void technique(Trial *trial) {
  const Effects *effects = trial_effects(trial);
  const TraceLaunch *total = &effects->total;
  int n = trial_int(trial, "n"), model = trial_case(trial)->variant;
  require_at_least(trial, words[model].reads,
                   ratio(total->counts.global_load.thread_bytes, 2 * sizeof(float) * n), 0.9,
                   "The loop ran on the host: no directive sends it to the device.");
  require_at_most(trial, words[model].share, ratio(total->busiest_thread, total->all_accesses),
                  1.0 / 32, words[model].unshared);
  require_at_most(trial, words[model].bytes,
                  ratio(effects->uploaded_bytes + effects->downloaded_bytes, n), 20,
                  "The arrays cross the link again for each layer. Keep them on the device from "
                  "the first layer to the last.");
}

const Exercise exercise = {
    .position = 50,
    .title = "one loop in OpenMP target and in OpenACC",
    .toolchain = TOOLCHAIN_OFFLOAD,
    .entry_points = {"absorb_openmp", "absorb_openacc"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
};
